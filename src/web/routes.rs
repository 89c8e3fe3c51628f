//! Every route, and the checks that all requests pass.
//!
//! A route needs the token unless [`is_public`] says otherwise, so a new one is guarded by default.

use std::net::IpAddr;
use std::time::Instant;

use axum::Router;
use axum::body::HttpBody;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, Method, StatusCode};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post, put};

use super::assets::{self, ASSETS};
use super::guard::Offer;
use super::reply::{self, ApiError};
use super::state::WebState;
use super::{clean, health, hint, job_list, plan, preview, reports, rule_view, upload};

const LOGOUT: &str = "/api/logout";

pub fn router(state: WebState) -> Router {
    let mut router = Router::new()
        .route("/healthz", get(health::health))
        .route("/metrics", get(health::metrics))
        .route("/api/status", get(health::status))
        .route("/api/login", post(login))
        .route(LOGOUT, post(logout))
        .route("/api/plan", post(plan::plan))
        .route("/api/preview", post(preview::preview))
        .route("/api/rules", post(rule_view::show))
        .route("/api/hint", post(hint::give))
        .route("/api/jobs", get(job_list::list));
    let by_name = [
        ("/api/inbox/", put(upload::receive)),
        ("/api/jobs/", get(reports::job)),
        ("/api/view/", get(reports::view)),
        ("/api/facts/", get(reports::facts)),
        ("/api/downloads/", get(reports::downloads)),
        ("/api/clean/", get(clean::download)),
        ("/api/outbox/", get(reports::download)),
    ];
    for (prefix, handler) in by_name {
        // A wildcard does not match an empty name, and that should get the same error as any bad name.
        router = router.route(prefix, handler.clone()).route(&format!("{prefix}{{*name}}"), handler);
    }
    for asset in ASSETS {
        router = router.route(asset.path, get(async || reply::content(asset.content_type, asset.bytes)));
    }
    router
        .fallback(no_route)
        .method_not_allowed_fallback(wrong_method)
        .layer(middleware::from_fn_with_state(state.clone(), check_and_run))
        .with_state(state)
}

fn is_public(request: &Request) -> bool {
    let path = request.uri().path();
    ["/healthz", LOGOUT].contains(&path)
        || [Method::GET, Method::HEAD].contains(request.method()) && assets::is_asset(path)
}

async fn check_and_run(State(state): State<WebState>, request: Request, next: Next) -> Response {
    reply::with_security_headers(run_if_allowed(&state, request, next).await.into_response())
}

async fn run_if_allowed(state: &WebState, request: Request, next: Next) -> Result<Response, ApiError> {
    state.guard.check_origin(&request)?;
    if !is_public(&request) {
        let address = request.extensions().get().copied().unwrap_or(IpAddr::from([0; 4]));
        check_token(state, state.guard.offer_in(request.headers()), address).await?;
    }
    if request.body().is_end_stream() {
        return Ok(next.run(request).await);
    }
    let busy = |_| {
        ApiError::new(
            StatusCode::SERVICE_UNAVAILABLE,
            "Too many uploads are going on. Send it again shortly.",
        )
    };
    let _place = state.senders.try_acquire().map_err(busy)?;
    let _turn = state.sender_turns.acquire().await;
    Ok(next.run(request).await)
}

async fn check_token(state: &WebState, offer: Offer, address: IpAddr) -> Result<(), ApiError> {
    if offer != Offer::Nothing {
        let refused = || {
            ApiError::new(
                StatusCode::TOO_MANY_REQUESTS,
                "Too many wrong tokens have come from this address. Wait a few seconds.",
            )
        };
        let wait =
            state.throttle.wait_for(address, offer == Offer::Wrong, Instant::now()).ok_or_else(refused)?;
        if !wait.is_zero() {
            tokio::time::sleep(wait).await;
        }
    }
    let message = "The token is missing or wrong. Send it as `Authorization: Bearer TOKEN`.";
    if offer == Offer::Right { Ok(()) } else { Err(ApiError::new(StatusCode::UNAUTHORIZED, message)) }
}

async fn login(State(state): State<WebState>, headers: HeaderMap) -> Response {
    ([("set-cookie", state.guard.cookie(&headers))], reply::json(StatusCode::OK, &serde_json::json!({})))
        .into_response()
}

async fn logout(State(state): State<WebState>, headers: HeaderMap) -> Response {
    (
        [("set-cookie", state.guard.expired_cookie(&headers))],
        reply::json(StatusCode::OK, &serde_json::json!({})),
    )
        .into_response()
}

async fn no_route() -> ApiError {
    ApiError::new(StatusCode::NOT_FOUND, "There is no such route.")
}

/// axum adds the `Allow` header.
async fn wrong_method() -> ApiError {
    ApiError::new(
        StatusCode::METHOD_NOT_ALLOWED,
        "This route does not take this method. See the Allow header.",
    )
}
