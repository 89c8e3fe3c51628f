//! How the daemon is: `/healthz` for a monitor, `/api/status` for the page, and `/metrics` for Prometheus.

use std::time::Duration;

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Response;

use super::reply::{self, ApiError};
use super::state::WebState;
use crate::daemon::{DaemonState, Watching};
use crate::outcome::{Status, Verdict};

/// The daemon's loop answers within milliseconds, unless it hangs.
const HANG_TIME: Duration = Duration::from_secs(4);

async fn state_unless_hanging(web: &WebState) -> Result<DaemonState, ApiError> {
    let message = "The server hangs, perhaps on a share that does not answer. Tell whoever runs it.";
    let state = tokio::time::timeout(HANG_TIME, web.daemon_state()).await;
    state.map_err(|_| ApiError::new(StatusCode::SERVICE_UNAVAILABLE, message))?
}

/// It needs no token, so it says nothing about the folders. No one user's file can make it fail.
pub async fn health(State(web): State<WebState>) -> Response {
    let is_well = state_unless_hanging(&web).await.is_ok_and(|state| !state.has_fault);
    let status = if is_well { StatusCode::OK } else { StatusCode::SERVICE_UNAVAILABLE };
    reply::json(status, &serde_json::json!({ "status": Status::of(is_well) }))
}

pub async fn status(State(web): State<WebState>) -> Result<Response, ApiError> {
    let DaemonState { status, settings, is_paused, .. } = state_unless_hanging(&web).await?;
    let has_token = settings.token.is_some();
    let answer =
        serde_json::json!({ "paused": is_paused, "warnings": status.warnings, "has_token": has_token });
    Ok(reply::json(StatusCode::OK, &answer))
}

pub async fn metrics(State(web): State<WebState>) -> Result<Response, ApiError> {
    let DaemonState { status, history, .. } = state_unless_hanging(&web).await?;
    let family = |name: &str, kind: &str, help: &str, samples: &[(String, u64)]| {
        let samples: String =
            samples.iter().map(|(labels, value)| format!("sudokud_{name}{labels} {value}\n")).collect();
        format!("# HELP sudokud_{name} {help}\n# TYPE sudokud_{name} {kind}\n{samples}")
    };
    let gauge = |name, help, value: usize| family(name, "gauge", help, &[(String::new(), value as u64)]);
    let jobs = [("ok", history.passed), ("error", history.failed)]
        .map(|(status, count)| (format!("{{status=\"{status}\"}}"), count));
    let puzzles = Verdict::COUNTED
        .map(|verdict| (format!("{{verdict=\"{}\"}}", verdict.name()), history.counts.of(verdict)));
    let families = [
        family("jobs_total", "counter", "Jobs published since the start.", &jobs),
        family("puzzles_total", "counter", "Puzzles in those jobs.", &puzzles),
        gauge("jobs_queued", "Jobs that wait to settle or for a worker.", status.queued),
        gauge("jobs_running", "Jobs in progress.", status.running.len()),
        gauge("inputs_failed", "Files in the inbox with an error report.", status.failed),
        gauge("workers", "Size of the pool.", status.workers),
        gauge("warnings", "Lasting faults, such as a missing folder.", status.warnings.len()),
        gauge(
            "has_events",
            "1 unless files are found by scans only.",
            usize::from(status.watching == Watching::Events),
        ),
    ];
    Ok(reply::content("text/plain; version=0.0.4; charset=utf-8", families.concat()))
}
