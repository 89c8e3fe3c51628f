//! What every request handler can use.

use std::sync::Arc;

use axum::http::StatusCode;
use tokio::sync::{Semaphore, oneshot};

use super::guard::Guard;
use super::reply::ApiError;
use super::report_index::ReportIndex;
use super::throttle::Throttle;
use crate::config::Settings;
use crate::daemon::{DaemonHandle, DaemonQuery, DaemonState};

#[derive(Clone)]
pub struct WebState {
    pub guard: Arc<Guard>,
    pub throttle: Arc<Throttle>,
    pub daemon: DaemonHandle,
    /// The places for requests with a body, which may be slow.
    pub senders: Arc<Semaphore>,
    /// The turns among those to be read.
    pub sender_turns: Arc<Semaphore>,
    pub reports: Arc<ReportIndex>,
    /// Lets one request at a time rate a puzzle, since that work is outside the daemon's pool.
    pub rating_turn: Arc<Semaphore>,
    /// Lets only a few requests at a time make a clean copy, since each takes room on the outbox's disk.
    pub cleaning_turn: Arc<Semaphore>,
}

impl WebState {
    pub async fn ask<T>(&self, query: impl FnOnce(oneshot::Sender<T>) -> DaemonQuery) -> Result<T, ApiError> {
        self.daemon
            .ask(query)
            .await
            .ok_or_else(|| ApiError::new(StatusCode::SERVICE_UNAVAILABLE, "The server is stopping."))
    }

    pub async fn daemon_state(&self) -> Result<DaemonState, ApiError> {
        self.ask(DaemonQuery::State).await
    }

    /// The settings as of the last reload.
    pub async fn settings(&self) -> Result<Arc<Settings>, ApiError> {
        Ok(self.daemon_state().await?.settings)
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
