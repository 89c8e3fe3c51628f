//! The inbox daemon.
//!
//! The outbox is a function of the inbox: a job is due whenever no complete
//! report carries the hash of its files and settings. Start-up, crashes, lost
//! events and late maps are therefore one case. Events and scans only tell the
//! [`index`] where to look, and the [`scheduler`] when.

mod archive;
mod events;
pub mod folder;
mod index;
pub mod logging;
pub mod outbox;
mod publisher;
mod scan;
mod scheduler;
mod service;
pub mod status;
mod suspects;
mod task;
#[cfg_attr(not(feature = "web"), expect(dead_code, reason = "only the web page asks"))]
pub mod window;

use std::io;
use std::path::{Path, PathBuf};

pub use service::{Mode, run};

use crate::config::{After, Settings};
use crate::job::naming::display;

/// Why the daemon cannot start. Once it runs, it waits out every fault.
#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error("cannot use the {role} {path}: {error}")]
    Folder { role: &'static str, path: String, error: io::Error },
    #[error(
        "the {inner} is inside the {outer}, or is the same folder; the daemon would read its own output. Put them side by side"
    )]
    Nested { inner: String, outer: String },
    #[error(
        "another sudokud is already using the outbox {0}, and holds its lock; stop it, or give this one another outbox"
    )]
    Locked(String),
    #[error("cannot listen for signals: {0}")]
    Signals(io::Error),
}

/// Where a path leads, or would lead once it is made.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    let absolute = std::path::absolute(path)?;
    match (absolute.canonicalize(), absolute.parent(), absolute.components().next_back()) {
        (Err(_), Some(parent), Some(std::path::Component::ParentDir)) => {
            resolve(parent).map(|parent| parent.parent().map_or(parent.clone(), Into::into))
        }
        (Err(_), Some(parent), Some(name)) => Ok(resolve(parent)?.join(name)),
        (resolved, ..) => resolved,
    }
}

/// Checks that the folders are apart, and makes those that are missing.
fn prepare_folders(settings: &Settings) -> Result<(), StartError> {
    let mut folders = vec![("inbox", settings.inbox.clone()), ("outbox", settings.outbox.clone())];
    folders.extend((settings.after == After::Archive).then(|| ("archive", settings.archive())));
    let unusable = |role, path: &Path, error| StartError::Folder { role, path: display(path), error };
    let resolved =
        folders.iter().map(|(role, path)| resolve(path).map_err(|error| unusable(*role, path, error)));
    let resolved = resolved.collect::<Result<Vec<_>, _>>()?;
    for (inner, outer) in [(1, 0), (0, 1), (2, 0), (0, 2)] {
        if resolved.get(inner).zip(resolved.get(outer)).is_some_and(|(inner, outer)| inner.starts_with(outer))
        {
            let name = |index: usize| format!("{} ({})", folders[index].0, display(&folders[index].1));
            return Err(StartError::Nested { inner: name(inner), outer: name(outer) });
        }
    }
    folders.iter().try_for_each(|(role, path)| {
        std::fs::create_dir_all(path)
            .and_then(|()| path.read_dir().map(drop))
            .map_err(|error| unusable(role, path, error))
    })
}
