//! `/healthz`, and `/metrics` in the text format of Prometheus.

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Response;

use super::reply::{self, ApiError};
use super::state::WebState;
use crate::daemon::{DaemonQuery, DaemonState, Watching};
use crate::outcome::{Status, Verdict};

/// It needs no token, so it says nothing about the folders.
pub async fn health(State(web): State<WebState>) -> Result<Response, ApiError> {
    let is_well = web.ask(DaemonQuery::Status).await?.status.warnings.is_empty();
    let status = if is_well { StatusCode::OK } else { StatusCode::SERVICE_UNAVAILABLE };
    Ok(reply::json(status, &serde_json::json!({ "status": Status::of(is_well) })))
}

pub async fn metrics(State(web): State<WebState>) -> Result<Response, ApiError> {
    let DaemonState { status, history, .. } = web.ask(DaemonQuery::Status).await?;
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
