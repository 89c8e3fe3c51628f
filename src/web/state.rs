//! What every request handler can use.

use std::sync::Arc;

use axum::http::StatusCode;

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
    tokio::task::spawn_blocking(work).await.map_err(std::io::Error::other)?
}
