//! A job's reports: as a page to show, and as files to download.

use axum::body::Body;
use axum::extract::State;
use axum::http::StatusCode;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_LENGTH};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use tokio::io::AsyncReadExt;
use tokio_util::io::ReaderStream;

use super::name::{self, UrlPath};
use super::reply::{self, ApiError};
use super::state::{WebState, blocking};
use crate::report::html;
use crate::store::{Folder, ReportKind, outbox};

/// Runs `work` on the folder of the outbox that holds the reports for `name`.
async fn in_outbox<T: Send + 'static>(
    web: &WebState,
    name: UrlPath,
    work: impl FnOnce(&Folder, &UrlPath) -> Option<T> + Send + 'static,
) -> Result<T, ApiError> {
    let settings = web.settings().await?;
    blocking(move || {
        let folder = Folder::open(&settings.outbox, name.folder()).ok();
        folder.and_then(|folder| work(&folder, &name)).ok_or_else(ApiError::no_such_job)
    })
    .await
}

/// `GET /api/view/NAME`: the job's HTML report. A lone puzzle has none in the outbox, so one is made from
/// its JSON report.
pub async fn view(State(web): State<WebState>, name: UrlPath) -> Result<Response, ApiError> {
    let page = in_outbox(&web, name, |folder, name| {
        let from_json =
            || Some(html::page(&outbox::read_report(folder, name.file())?.into_outcome()).into_bytes());
        outbox::read(folder, &ReportKind::Html.name_for(name.file())).or_else(from_json)
    });
    Ok(reply::content("text/html; charset=utf-8", page.await?))
}

#[derive(Serialize)]
struct Download {
    /// The end of its name, such as `results.csv`.
    kind: &'static str,
    url: String,
}

/// `GET /api/downloads/NAME`: the job's report files.
pub async fn downloads(State(web): State<WebState>, name: UrlPath) -> Result<Response, ApiError> {
    let downloads = in_outbox(&web, name, |folder, name| {
        let download = |kind: ReportKind| {
            let file = Some(kind.name_for(name.file())).filter(|file| folder.stamp(file).is_some())?;
            let url = format!("/api/outbox/{}", name::encode(&name.folder().join(file)));
            Some(Download { kind: kind.suffix().trim_start_matches('.'), url })
        };
        Some(ReportKind::ALL.into_iter().filter_map(download).collect::<Vec<_>>())
            .filter(|all| !all.is_empty())
    });
    Ok(reply::json(StatusCode::OK, &downloads.await?))
}

/// `GET /api/outbox/FILE`. It is always sent as an attachment, because anyone who shares the outbox can
/// put any content in such a file.
pub async fn download(State(web): State<WebState>, name: UrlPath) -> Result<Response, ApiError> {
    let disposition = format!("attachment; filename*=UTF-8''{}", name::encode(name.file().as_ref()));
    let file = in_outbox(&web, name, |folder, name| {
        let is_report = ReportKind::ALL
            .iter()
            .any(|kind| name.file().as_encoded_bytes().ends_with(kind.suffix().as_bytes()));
        folder.read(name.file()).ok().filter(|_| is_report)
    });
    let file = tokio::fs::File::from_std(file.await?);
    let len = file.metadata().await?.len();
    let body = Body::from_stream(ReaderStream::with_capacity(file.take(len), 64 << 10));
    let headers = [(CONTENT_LENGTH, len.to_string()), (CONTENT_DISPOSITION, disposition)];
    Ok((headers, reply::content("application/octet-stream", body)).into_response())
}
