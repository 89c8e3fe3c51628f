//! A job's reports: as JSON, as a page to show, and as files to download.

use std::ffi::OsStr;
use std::fs::File;
use std::time::Duration;

use axum::body::Body;
use axum::extract::State;
use axum::http::StatusCode;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_LENGTH};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use sudokud_faults::Audience;
use tokio::io::AsyncReadExt;
use tokio_util::io::ReaderStream;

use super::freshness::read_current;
use super::listed_job::ListedJob;
use super::name::{self, UrlPath};
use super::reply::{self, ApiError};
use super::state::{WebState, blocking};
use crate::pipeline;
use crate::report::{html, phrases, steps};
use crate::store::{Folder, ReportKind, outbox};

/// The budget of each search behind a puzzle's facts.
const FACT_BUDGET: Duration = Duration::from_secs(2);

pub fn unfinished() -> ApiError {
    let message = "The job is not finished, so it has no report for its present input. Ask again shortly.";
    ApiError::new(StatusCode::CONFLICT, message)
}

/// `GET /api/jobs/NAME`: the job's JSON report, or its progress if it is unfinished.
pub async fn job(State(web): State<WebState>, name: UrlPath) -> Result<Response, ApiError> {
    let read =
        |folder: &Folder, name: &UrlPath| outbox::read(folder, &ReportKind::Json.name_for(name.file()));
    Ok(match read_current(&web, name.clone(), read).await? {
        Some(report) => reply::content("application/json", report),
        None => reply::json(
            StatusCode::ACCEPTED,
            &ListedJob::unfinished(&name.0, &web.daemon_state().await?.status),
        ),
    })
}

/// `GET /api/view/NAME`: the job's HTML report. A lone puzzle has none in the outbox, so one is made from
/// its JSON report.
pub async fn view(State(web): State<WebState>, name: UrlPath) -> Result<Response, ApiError> {
    let page = read_current(&web, name, |folder, name| {
        let stored = outbox::read(folder, &ReportKind::Html.name_for(name.file()));
        let from_json = || Some(html::page(&outbox::read_report(folder, name.file())?.into_outcome()));
        let page = stored.map(|page| String::from_utf8_lossy(&page).into()).or_else(from_json)?;
        Some(html::for_audience(&page, Audience::Page))
    });
    Ok(reply::content("text/html; charset=utf-8", page.await?.ok_or_else(unfinished)?))
}

/// `GET /api/facts/NAME`: a lone puzzle's rating and steps. Few want them, so they are found on request.
pub async fn facts(State(web): State<WebState>, name: UrlPath) -> Result<Response, ApiError> {
    let bands = web.settings().await?.for_folder(name.folder()).bands.clone();
    let report = read_current(&web, name, |folder, name| outbox::read_report(folder, name.file()));
    let mut outcome = report.await?.ok_or_else(unfinished)?.into_outcome();
    let turn = web.rating_turn.acquire_owned().await;
    blocking(move || {
        pipeline::study_lone_puzzle(&mut outcome, &bands, FACT_BUDGET);
        drop(turn);
        let facts =
            outcome.lone.as_ref().map(|lone| phrases::facts(lone, Audience::Page)).unwrap_or_default();
        let steps = steps::lines(&outcome, Audience::Page).unwrap_or_default();
        Ok(reply::json(StatusCode::OK, &serde_json::json!({ "facts": facts, "steps": steps })))
    })
    .await
}

#[derive(Serialize)]
struct Download {
    /// The end of its name, such as `results.csv`.
    kind: &'static str,
    url: String,
}

/// `GET /api/downloads/NAME`: the job's report files.
pub async fn downloads(State(web): State<WebState>, name: UrlPath) -> Result<Response, ApiError> {
    let downloads = read_current(&web, name, |folder, name| {
        let download = |kind: ReportKind| {
            let file = Some(kind.name_for(name.file())).filter(|file| folder.stamp(file).is_some())?;
            let url = format!("/api/outbox/{}", name::encode(&name.folder().join(file)));
            Some(Download { kind: kind.suffix().trim_start_matches('.'), url })
        };
        Some(ReportKind::ALL.into_iter().filter_map(download).collect::<Vec<_>>())
            .filter(|all| !all.is_empty())
    });
    Ok(reply::json(StatusCode::OK, &downloads.await?.ok_or_else(unfinished)?))
}

/// `GET /api/outbox/FILE`.
pub async fn download(State(web): State<WebState>, name: UrlPath) -> Result<Response, ApiError> {
    let (settings, report, file_name) = (web.settings().await?, name.clone(), name.file().to_owned());
    let input = blocking(move || {
        let input = outbox::input_of(report.file(), || Folder::open(&settings.outbox, report.folder()).ok());
        // The JSON report, which has the whole name, is away while it is replaced.
        let missing =
            if outbox::may_be_shortened(report.file()) { unfinished } else { ApiError::no_such_job };
        input.map(|(input, _)| UrlPath(report.folder().join(input))).ok_or_else(missing)
    });
    let file = read_current(&web, input.await?, move |folder, _| folder.read(name.file()).ok());
    attachment(file.await?.ok_or_else(unfinished)?, &file_name).await
}

/// A file is always sent as an attachment, because anyone who shares the outbox can put any content in it.
pub async fn attachment(file: File, name: &OsStr) -> Result<Response, ApiError> {
    let disposition = format!("attachment; filename*=UTF-8''{}", name::encode(name.as_ref()));
    let file = tokio::fs::File::from_std(file);
    let len = file.metadata().await?.len();
    let body = Body::from_stream(ReaderStream::with_capacity(file.take(len), 64 << 10));
    let headers = [(CONTENT_LENGTH, len.to_string()), (CONTENT_DISPOSITION, disposition)];
    Ok((headers, reply::content("application/octet-stream", body)).into_response())
}
