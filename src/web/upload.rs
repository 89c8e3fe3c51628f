//! `PUT /api/inbox/NAME`.

use std::ffi::OsString;
use std::io;
use std::path::Path;

use http_body_util::BodyExt;
use hyper::StatusCode;
use hyper::body::Body;
use tokio::io::AsyncWriteExt;

use super::name::{self, Name};
use super::reply::{self, Refusal, Reply};
use super::{Request, blocking};
use crate::config::Settings;
use crate::daemon::folder::{Folder, Found};
use crate::daemon::outbox::temporary_name;
use crate::job::naming::display;

const PREFIX: &str = ".upload";

/// An upload's hidden file. It is in the inbox's root, so that a broken upload leaves not even a folder.
struct Partial {
    inbox: Folder,
    name: OsString,
}

impl Drop for Partial {
    fn drop(&mut self) {
        let _ = self.inbox.remove(&self.name);
    }
}

/// Removes the uploads that a stop or a crash cut short.
pub fn sweep(inbox: &Path) {
    let is_ours = |entry: &std::fs::DirEntry| {
        entry.file_name().to_string_lossy().starts_with(&format!("{PREFIX}.sudokud-"))
    };
    inbox
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .filter(is_ours)
        .for_each(|entry| drop(std::fs::remove_file(entry.path())));
}

fn taken() -> Refusal {
    Refusal::new(StatusCode::CONFLICT, "That name is taken in the inbox. Choose another.")
}

pub async fn receive(settings: &Settings, name: Name, request: Request) -> Result<Reply, Refusal> {
    let web = &settings.web;
    let is_odd = |part: &std::ffi::OsStr| {
        settings.ignore.matches(part)
            || part.as_encoded_bytes().iter().any(|&byte| byte.is_ascii_control() || byte == b'\\')
    };
    if name.0.iter().any(is_odd) || name.0.iter().count() > settings.read.limits.depth + 1 {
        return Err(Refusal::new(
            StatusCode::BAD_REQUEST,
            "The daemon would ignore this name, or it has a control character or a backslash. Choose another.",
        ));
    }
    let too_large = || {
        Refusal::new(
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("The upload is past the limit of {} (max_upload_size).", web.max_upload_size),
        )
    };
    let mut body = request.into_body();
    if body.size_hint().lower() > web.max_upload_size.0 {
        return Err(too_large());
    }
    let root = settings.inbox.clone();
    let (partial, file) = blocking(move || {
        let partial = Partial {
            inbox: Folder::root(&root)?,
            name: format!("{PREFIX}{}", temporary_name().display()).into(),
        };
        let file = partial.inbox.create(&partial.name)?;
        Ok((partial, file))
    })
    .await?;

    let (mut file, mut len) = (tokio::fs::File::from_std(file), 0);
    let silent = |_| Refusal::new(StatusCode::REQUEST_TIMEOUT, "The upload stalled. Send it again.");
    while let Some(frame) = tokio::time::timeout(web.client_timeout, body.frame()).await.map_err(silent)? {
        let frame = frame
            .map_err(|_| Refusal::new(StatusCode::BAD_REQUEST, "The upload broke off. Send it again."))?;
        let bytes = frame.into_data().unwrap_or_default();
        len += bytes.len() as u64;
        if len > web.max_upload_size.0 {
            return Err(too_large());
        }
        file.write_all(&bytes).await?;
    }
    file.flush().await?;
    file.sync_data().await?;

    let (root, target) = (settings.inbox.clone(), name.clone());
    blocking(move || place(&partial, &root, &target)).await?;
    Ok(reply::json(
        StatusCode::CREATED,
        &serde_json::json!({ "name": display(&name.0), "job": format!("/api/jobs/{}", name::encode(&name.0)) }),
    ))
}

fn place(partial: &Partial, root: &Path, name: &Name) -> Result<(), Refusal> {
    for folder in name
        .folder()
        .ancestors()
        .filter(|folder| !folder.as_os_str().is_empty())
        .map(|folder| Name(folder.into()))
    {
        if let Ok(Found::File(_) | Found::Other) =
            Folder::open(root, folder.folder()).and_then(|parent| parent.look(folder.file()))
        {
            return Err(taken());
        }
    }
    let folder = Folder::make(root, name.folder())?;
    match partial.inbox.move_new(&partial.name, &folder, name.file()) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Err(taken()),
        moved => Ok(moved.and_then(|()| folder.sync())?),
    }
}
