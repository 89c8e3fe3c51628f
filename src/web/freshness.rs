//! Decides whether a job's reports are for the files that the inbox has now. No other report is served.

use std::io;
use std::path::Path;

use super::name::UrlPath;
use super::reply::ApiError;
use super::state::{WebState, blocking};
use crate::config::Settings;
use crate::daemon::{DaemonQuery, KnownJob};
use crate::store::Folder;

/// Runs `read` on the outbox's folder for `input`. `None` if the job is unfinished.
pub async fn read_current<T: Send + 'static>(
    web: &WebState,
    input: UrlPath,
    read: impl FnOnce(&Folder, &UrlPath) -> Option<T> + Send + 'static,
) -> Result<Option<T>, ApiError> {
    let settings = web.settings().await?;
    let known = web.ask(|reply| DaemonQuery::Job(input.0.clone(), reply)).await?;
    blocking(move || {
        let folder = Folder::open(&settings.outbox, input.folder());
        let found = folder.ok().and_then(|folder| read(&folder, &input));
        // The inbox is looked at last. A report that was read before a change is then never served after it.
        let inbox = Folder::open(&settings.inbox, input.folder());
        if is_unfinished(&known, &input, inbox, &settings) {
            return Ok(None);
        }
        found.map(Some).ok_or_else(ApiError::no_such_job)
    })
    .await
}

/// The daemon may not have noticed the latest change yet. The reports of an input that is gone stay valid.
fn is_unfinished(known: &KnownJob, input: &UrlPath, inbox: io::Result<Folder>, settings: &Settings) -> bool {
    let Some(inbox) = inbox.ok().filter(|inbox| inbox.stamp(input.file()).is_some()) else { return false };
    match known {
        KnownJob::Unfinished => true,
        KnownJob::Finished(files) => files.iter().any(|file| inbox.stamp(&file.key.name) != Some(file.stamp)),
        KnownJob::Unknown => will_be_read(&input.0, settings),
    }
}

pub fn will_be_read(path: &Path, settings: &Settings) -> bool {
    !settings.ignores(path) && path.iter().count() <= settings.max_depth + 1
}
