//! Every route, and the checks that all requests pass.
//!
//! A route needs the token unless [`is_public`] says otherwise, so a new one is guarded by default.

use axum::Router;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, Method, StatusCode};
use axum::middleware::{self, Next};
use axum::response::{AppendHeaders, IntoResponse, Response};
use axum::routing::{get, post, put};

use super::assets::{self, ASSETS};
use super::reply::{self, ApiError};
use super::state::WebState;
use super::{health, job_list, plan, preview, reports, rule_view, upload};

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
        .route("/api/jobs", get(job_list::list));
    let by_name = [
        ("/api/inbox/", put(upload::receive)),
        ("/api/jobs/", get(reports::job)),
        ("/api/view/", get(reports::view)),
        ("/api/facts/", get(reports::facts)),
        ("/api/downloads/", get(reports::downloads)),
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
    let mut checked = state.guard.check_origin(&request);
    if checked.is_ok() && !is_public(&request) {
        checked = state.guard.check_token(request.headers());
    }
    reply::with_security_headers(match checked {
        Ok(()) => next.run(request).await,
        Err(error) => error.into_response(),
    })
}

async fn login(State(state): State<WebState>, headers: HeaderMap) -> Response {
    ([("set-cookie", state.guard.cookie(&headers))], reply::json(StatusCode::OK, &serde_json::json!({})))
        .into_response()
}

async fn logout(State(state): State<WebState>, headers: HeaderMap) -> Response {
    let cookies = state.guard.expired_cookies(&headers).map(|cookie| ("set-cookie", cookie));
    (AppendHeaders(cookies), reply::json(StatusCode::OK, &serde_json::json!({}))).into_response()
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
