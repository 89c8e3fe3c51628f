//! What every request handler can use.

use std::sync::Arc;

use axum::http::StatusCode;
use tokio::sync::oneshot;

use super::guard::Guard;
use super::job_list::JobListCache;
use super::reply::ApiError;
use crate::config::Settings;
use crate::daemon::{DaemonHandle, DaemonQuery, DaemonState};

#[derive(Clone)]
pub struct WebState {
    pub guard: Arc<Guard>,
    pub daemon: DaemonHandle,
    pub jobs: Arc<JobListCache>,
}

impl WebState {
    pub async fn ask(&self, query: DaemonQuery) -> Result<DaemonState, ApiError> {
        self.daemon
            .ask(query)
            .await
            .ok_or_else(|| ApiError::new(StatusCode::SERVICE_UNAVAILABLE, "The daemon is stopping."))
    }

    /// The settings as of the last reload.
    pub async fn settings(&self) -> Result<Arc<Settings>, ApiError> {
        Ok(self.ask(DaemonQuery::Status).await?.settings)
    }
}

/// Runs `work` off the server's thread, because file access may hang on a share.
pub async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, ApiError> + Send + 'static,
) -> Result<T, ApiError> {
    let (sender, result) = oneshot::channel();
    // tokio's task code is compiled once for each type of closure, so all are given the same type.
    let task: Box<dyn FnOnce() + Send> = Box::new(move || drop(sender.send(work())));
    tokio::task::spawn_blocking(task);
    result.await.map_err(std::io::Error::other)?
}
