//! `GET /api/clean/NAME`: a collection less what fails. If the outbox does not have it, it is made now.

use std::io::Seek;

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Response;
use tokio::sync::oneshot;

use super::freshness::read_current;
use super::name::UrlPath;
use super::reply::ApiError;
use super::reports::{attachment, unfinished};
use super::state::WebState;
use crate::daemon::{CleanRefusal, DaemonQuery};
use crate::pool::PoolJob;
use crate::store::outbox;

/// Stops the work if its client has gone.
struct CancelOnDrop(PoolJob);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.progress().cancel();
    }
}

impl From<CleanRefusal> for ApiError {
    fn from(refusal: CleanRefusal) -> Self {
        let status = match refusal {
            CleanRefusal::Gone | CleanRefusal::NoGoodPuzzle => StatusCode::NOT_FOUND,
            CleanRefusal::Later => StatusCode::CONFLICT,
            CleanRefusal::Failed(_) => StatusCode::UNPROCESSABLE_ENTITY,
        };
        Self::new(status, refusal.to_string())
    }
}

pub async fn download(State(web): State<WebState>, name: UrlPath) -> Result<Response, ApiError> {
    let found = read_current(&web, name.clone(), |folder, name| {
        let report = outbox::read_report(folder, name.file())?;
        let stored = report.stored_copy().map(|copy| outbox::clean_name(name.file(), &copy.extension));
        Some((stored.and_then(|name| Some((folder.read(&name).ok()?, name))), report))
    });
    let report = match found.await?.ok_or_else(unfinished)? {
        (Some((file, name)), _) => return attachment(file, &name).await,
        (None, report) if report.clean.is_some() => report,
        (None, _) => {
            let message = "This job has no clean copy. That takes a collection with a good puzzle, all of which was judged.";
            return Err(ApiError::new(StatusCode::NOT_FOUND, message));
        }
    };
    let _turn = web.cleaning_turn.acquire().await;
    let request =
        web.ask(|reply| DaemonQuery::Clean(name.0.clone(), reply)).await?.ok_or(CleanRefusal::Later)?;
    let (job, input, (sender, made)) =
        (CancelOnDrop(request.job.clone()), name.0.clone(), oneshot::channel());
    job.0.spawn(move |_| drop(sender.send(request.run(&input, report.archived_as.as_deref()))));
    let mut copy = made.await.map_err(std::io::Error::other)??;
    copy.output.0.rewind()?;
    attachment(copy.output.0, &outbox::clean_name(name.file(), &copy.extension)).await
}
