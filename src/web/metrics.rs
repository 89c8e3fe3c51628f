//! `/healthz` and `/metrics`.

use hyper::StatusCode;

use super::reply::{self, Reply};
use crate::daemon::status::Watching;
use crate::daemon::window::View;
use crate::job::Verdict;

/// It needs no token, so it says nothing about the folders.
pub fn health(view: &View) -> Reply {
    let is_well = view.status.warnings.is_empty();
    let status = if is_well { StatusCode::OK } else { StatusCode::SERVICE_UNAVAILABLE };
    reply::json(status, &serde_json::json!({ "status": if is_well { "ok" } else { "error" } }))
}

pub fn metrics(View { status, history, .. }: &View) -> Reply {
    let family = |name: &str, kind: &str, help: &str, samples: &[(String, u64)]| {
        let samples: String =
            samples.iter().map(|(labels, value)| format!("sudokud_{name}{labels} {value}\n")).collect();
        format!("# HELP sudokud_{name} {help}\n# TYPE sudokud_{name} {kind}\n{samples}")
    };
    let gauge = |name, help, value: usize| family(name, "gauge", help, &[(String::new(), value as u64)]);
    let jobs = [("ok", history.passed), ("error", history.failed)]
        .map(|(status, count)| (format!("{{status=\"{status}\"}}"), count));
    let puzzles = Verdict::ALL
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
    reply::whole("text/plain; version=0.0.4; charset=utf-8", families.concat())
}
