//! `GET /api/jobs`, which lists the jobs, and `GET /api/jobs/NAME`, which gives one.

use std::path::Path;

use axum::extract::{Query, State};
use axum::http::StatusCode;
use axum::response::Response;
use serde::Serialize;

use super::name::{self, UrlPath};
use super::reply::{self, ApiError};
use super::state::{WebState, blocking};
use crate::config::Settings;
use crate::daemon::{DaemonQuery, ReportedJob, StatusSnapshot};
use crate::spell::{path_text, utc_time};
use crate::store::{Folder, ReportKind, outbox};
use sudokud_read::Stem;

const DEFAULT_LIMIT: usize = 50;
const MAX_LIMIT: usize = 1000;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum ListedState {
    Queued,
    Running,
    Ok,
    Error,
}

#[derive(Serialize)]
struct ListedJob {
    name: String,
    /// The name as it goes into a URL.
    path: String,
    state: ListedState,
    #[serde(skip_serializing_if = "Option::is_none")]
    finished: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    percent: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    puzzles: Option<u64>,
}

impl ListedJob {
    fn unfinished(path: &Path, status: &StatusSnapshot) -> Self {
        let name = path_text(path);
        let running = status.running.iter().find(|job| job.input == name);
        let state = if running.is_some() { ListedState::Running } else { ListedState::Queued };
        Self {
            name,
            path: name::encode(path),
            state,
            finished: None,
            percent: running.map(|job| job.percent),
            puzzles: running.map(|job| job.puzzles),
        }
    }

    fn reported(job: &ReportedJob) -> Self {
        let finished = jiff::Timestamp::try_from(job.at).ok().map(utc_time);
        let state = if job.failed { ListedState::Error } else { ListedState::Ok };
        Self {
            name: path_text(&job.path),
            path: name::encode(&job.path),
            state,
            finished,
            percent: None,
            puzzles: None,
        }
    }
}

/// The part of the list that a request asks for.
struct ListQuery {
    offset: usize,
    limit: usize,
    only_failed: bool,
}

impl ListQuery {
    fn parse(parameters: &[(String, String)]) -> Result<Self, ApiError> {
        let mut query = Self { offset: 0, limit: DEFAULT_LIMIT, only_failed: false };
        for (key, value) in parameters {
            match (key.as_str(), value.parse()) {
                ("offset", Ok(offset)) => query.offset = offset,
                ("limit", Ok(limit @ 1..=MAX_LIMIT)) => query.limit = limit,
                ("state", _) if value == "error" => query.only_failed = true,
                _ => {
                    let message = format!("Use offset=N, limit=N up to {MAX_LIMIT}, or state=error.");
                    return Err(ApiError::new(StatusCode::BAD_REQUEST, message));
                }
            }
        }
        Ok(query)
    }
}

/// Unfinished jobs come first, and then the newest reports.
pub async fn list(
    State(web): State<WebState>,
    Query(parameters): Query<Vec<(String, String)>>,
) -> Result<Response, ApiError> {
    let ListQuery { offset, limit, only_failed } = ListQuery::parse(&parameters)?;
    let daemon = web.ask(DaemonQuery::AllJobs).await?;
    blocking(move || {
        let list = web.jobs.list(daemon.settings.outbox.clone());
        let mut reported = list.jobs(daemon.history.latest.iter(), &daemon.unfinished);
        reported.retain(|job| job.failed || !only_failed);
        let unfinished = if only_failed { &[][..] } else { &daemon.unfinished };
        let first = unfinished.iter().skip(offset).map(|path| ListedJob::unfinished(path, &daemon.status));
        let later =
            reported.iter().skip(offset.saturating_sub(unfinished.len())).map(|job| ListedJob::reported(job));
        let jobs: Vec<_> = first.chain(later).take(limit).collect();
        let total = unfinished.len() + reported.len();
        Ok(reply::json(
            StatusCode::OK,
            &serde_json::json!({ "total": total, "offset": offset, "limit": limit, "jobs": jobs }),
        ))
    })
    .await
}

/// The job's JSON report, or its progress if it is unfinished.
pub async fn one(State(web): State<WebState>, name: UrlPath) -> Result<Response, ApiError> {
    let daemon = web.ask(DaemonQuery::Job(name.0.clone())).await?;
    blocking(move || {
        if daemon.unfinished.is_empty() {
            let folder = Folder::open(&daemon.settings.outbox, name.folder()).ok();
            if let Some(report) =
                folder.and_then(|folder| outbox::read(&folder, &ReportKind::Json.name_for(name.file())))
            {
                return Ok(reply::content("application/json", report));
            } else if !is_new_input(&name, &daemon.settings) {
                return Err(ApiError::no_such_job());
            }
        }
        Ok(reply::json(StatusCode::ACCEPTED, &ListedJob::unfinished(&name.0, &daemon.status)))
    })
    .await
}

/// Whether the inbox has a puzzle file of this name, which the daemon may not have noticed yet.
fn is_new_input(name: &UrlPath, settings: &Settings) -> bool {
    !settings.ignores(&name.0)
        && Stem::of_map(name.file()).is_none()
        && Folder::open(&settings.inbox, name.folder())
            .is_ok_and(|folder| folder.stamp(name.file()).is_some())
}
