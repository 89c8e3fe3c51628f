//! Checks the daemon's folders at its start, and makes those that are missing.
//!
//! No folder that the daemon writes to may be inside the inbox, or it would read its own output.

use std::path::{Component, Path, PathBuf};
use std::{fmt, io};

use crate::config::Settings;
use crate::spell::path_text;
use crate::store::OutboxLock;

/// Why the daemon cannot start. Once it runs, it waits for any fault to pass.
#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error("cannot use the {} {}: {error}", folder.role, path_text(&folder.path))]
    Folder { folder: NamedFolder, error: io::Error },
    #[error(
        "the {inner} is inside the {outer}, or is the same folder; the daemon would read its own output. Put them side by side"
    )]
    Nested { inner: NamedFolder, outer: NamedFolder },
    #[error(
        "another sudokud is already using the outbox {0}, and holds its lock; stop it, or give this one another outbox"
    )]
    Locked(String),
    #[error("cannot listen for signals: {0}")]
    Signals(io::Error),
}

#[derive(Clone, Copy, Debug)]
enum FolderRole {
    Inbox,
    Outbox,
    Archive,
}

impl fmt::Display for FolderRole {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Inbox => "inbox",
            Self::Outbox => "outbox",
            Self::Archive => "archive",
        })
    }
}

#[derive(Clone, Debug)]
pub struct NamedFolder {
    role: FolderRole,
    path: PathBuf,
}

impl fmt::Display for NamedFolder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.role, path_text(&self.path))
    }
}

impl NamedFolder {
    fn error(&self, error: io::Error) -> StartError {
        StartError::Folder { folder: self.clone(), error }
    }

    fn must_be_outside(&self, outer: &Self) -> Result<(), StartError> {
        let resolved = |folder: &Self| resolve(&folder.path).map_err(|error| folder.error(error));
        match resolved(self)?.starts_with(resolved(outer)?) {
            true => Err(StartError::Nested { inner: self.clone(), outer: outer.clone() }),
            false => Ok(()),
        }
    }

    fn make(&self) -> Result<(), StartError> {
        std::fs::create_dir_all(&self.path)
            .and_then(|()| self.path.read_dir().map(drop))
            .map_err(|error| self.error(error))
    }
}

pub fn prepare(settings: &Settings) -> Result<(), StartError> {
    let inbox = NamedFolder { role: FolderRole::Inbox, path: settings.inbox.clone() };
    let mut others = vec![NamedFolder { role: FolderRole::Outbox, path: settings.outbox.clone() }];
    others.extend(
        settings.archive_folders().into_iter().map(|path| NamedFolder { role: FolderRole::Archive, path }),
    );
    for other in &others {
        other.must_be_outside(&inbox)?;
        inbox.must_be_outside(other)?;
    }
    [inbox].iter().chain(&others).try_for_each(NamedFolder::make)
}

pub fn lock_outbox(settings: &Settings) -> Result<OutboxLock, StartError> {
    let outbox = NamedFolder { role: FolderRole::Outbox, path: settings.outbox.clone() };
    let lock = OutboxLock::take(&outbox.path).map_err(|error| outbox.error(error))?;
    lock.ok_or_else(|| StartError::Locked(path_text(&outbox.path)))
}

/// Where a path leads, or would lead once it is made.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    let absolute = std::path::absolute(path)?;
    match (absolute.canonicalize(), absolute.parent(), absolute.components().next_back()) {
        (Err(_), Some(parent), Some(Component::ParentDir)) => {
            resolve(parent).map(|parent| parent.parent().map_or(parent.clone(), Into::into))
        }
        (Err(_), Some(parent), Some(name)) => Ok(resolve(parent)?.join(name)),
        (resolved, ..) => resolved,
    }
}
