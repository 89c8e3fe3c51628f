//! `PUT /api/inbox/NAME`.
//!
//! An upload appears in the inbox whole or not at all, and never replaces a file.

use std::fs::File;
use std::io;
use std::path::Path;

use axum::body::{Body, HttpBody};
use axum::extract::State;
use axum::http::header::CONTENT_RANGE;
use axum::http::{HeaderMap, StatusCode};
use axum::response::Response;
use http_body_util::BodyExt;
use tokio::io::AsyncWriteExt;

use super::inbox_name;
use super::name::{self, UrlPath};
use super::reply::{self, ApiError};
use super::state::{WebState, blocking};
use crate::config::Settings;
use crate::daemon::DaemonQuery;
use crate::spell::path_text;
use crate::store::{Folder, FolderEntry, TempFile, TempKind};

pub async fn receive(
    State(web): State<WebState>,
    name: UrlPath,
    headers: HeaderMap,
    body: Body,
) -> Result<Response, ApiError> {
    if headers.contains_key(CONTENT_RANGE) {
        let message = "A part of a file cannot be stored. Send the whole file, with no Content-Range.";
        return Err(ApiError::new(StatusCode::BAD_REQUEST, message));
    }
    let settings = web.settings().await?;
    inbox_name::check(&name.0, &settings)?;
    check_size(body.size_hint().lower(), &settings)?;
    // A client that waits for `100 Continue` gets that only when the body is first read.
    let (root, wanted) = (settings.inbox.clone(), name.clone());
    let (inbox, (temp, file)) = blocking(move || {
        let inbox = Folder::root(&root)?;
        check_free(&inbox, &wanted)?;
        // The temporary file is in the inbox's root, so that a broken upload leaves not even a folder.
        let created = TempFile::create(&inbox, TempKind::Upload)?;
        Ok((inbox, created))
    })
    .await?;
    write_body(body, file, &settings).await?;
    let created = serde_json::json!({ "name": path_text(&name.0), "job": format!("/api/jobs/{}", name::encode(&name.0)) });
    let path = name.0.clone();
    blocking(move || place(temp, &inbox, &name)).await?;
    web.daemon.tell(DaemonQuery::Arrived(path)).await;
    Ok(reply::json(StatusCode::CREATED, &created))
}

pub fn check_size(len: u64, settings: &Settings) -> Result<(), ApiError> {
    if len > settings.max_upload_size.0 {
        let message = format!(
            "The upload is past the limit of {} (max_upload_size).",
            sudokud_faults::Bytes(settings.max_upload_size.0)
        );
        return Err(ApiError::new(StatusCode::PAYLOAD_TOO_LARGE, message));
    }
    Ok(())
}

async fn write_body(mut body: Body, file: File, settings: &Settings) -> Result<(), ApiError> {
    let (mut file, mut len) = (tokio::fs::File::from_std(file), 0);
    let stalled = |_| ApiError::new(StatusCode::REQUEST_TIMEOUT, "The upload stalled. Send it again.");
    while let Some(frame) =
        tokio::time::timeout(settings.client_timeout, body.frame()).await.map_err(stalled)?
    {
        let frame = frame
            .map_err(|_| ApiError::new(StatusCode::BAD_REQUEST, "The upload broke off. Send it again."))?;
        let bytes = frame.into_data().unwrap_or_default();
        len += bytes.len() as u64;
        check_size(len, settings)?;
        file.write_all(&bytes).await?;
    }
    file.flush().await?;
    Ok(file.sync_data().await?)
}

fn taken() -> ApiError {
    ApiError::new(StatusCode::CONFLICT, "That name is taken in the inbox. Choose another.")
}

/// Making the folders would replace a link, and an upload must replace nothing.
fn check_free(inbox: &Folder, name: &UrlPath) -> Result<(), ApiError> {
    let is_in_the_way = |path: &Path| {
        let (Some(parent), Some(last)) = (path.parent(), path.file_name()) else { return false };
        match Folder::open(inbox.path(), parent).and_then(|parent| parent.entry(last)) {
            Ok(FolderEntry::File(_) | FolderEntry::Other) => true,
            Ok(FolderEntry::Folder) => path == name.0,
            Ok(FolderEntry::Nothing) | Err(_) => false,
        }
    };
    if name.0.ancestors().any(is_in_the_way) { Err(taken()) } else { Ok(()) }
}

fn place(temp: TempFile, inbox: &Folder, name: &UrlPath) -> Result<(), ApiError> {
    check_free(inbox, name)?;
    let folder = Folder::make(inbox.path(), name.folder())?;
    match temp.move_new(inbox, &folder, name.file()) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Err(taken()),
        moved => Ok(moved.and_then(|()| folder.sync())?),
    }
}
