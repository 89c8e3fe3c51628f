//! A window on the inbox and outbox: an upload becomes a file, and what is shown
//! comes from the reports. It has a thread of its own, so no client can hold up a job.

mod assets;
mod catalog;
mod guard;
mod jobs;
mod metrics;
mod name;
mod reply;
mod upload;
mod view;

use std::convert::Infallible;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use hyper::body::Incoming;
use hyper::{Method, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::sync::Semaphore;

use self::catalog::Catalog;
use self::guard::Guard;
use self::reply::{Refusal, Reply};
use crate::config::Settings;
use crate::daemon::window::{Ask, View, Window};

/// Further clients wait until one leaves.
const MAX_CONNECTIONS: usize = 256;
/// Ends a client that trickles its upload or never reads its download.
const MAX_REQUEST_TIME: Duration = Duration::from_secs(600);

type Request = hyper::Request<Incoming>;

struct Server {
    guard: Guard,
    window: Window,
    catalog: Arc<Catalog>,
}

pub fn start(address: SocketAddr, settings: &Settings, window: Window) -> anyhow::Result<()> {
    let server =
        Arc::new(Server { guard: Guard::new(address, &settings.web)?, window, catalog: Arc::default() });
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_all().max_blocking_threads(16).build()?;
    let listener =
        runtime.block_on(async { listen(address) }).with_context(|| format!("cannot listen on {address}"))?;
    tracing::info!(address = %listener.local_addr()?, "listening");
    let (patience, inbox) = (settings.web.client_timeout, settings.inbox.clone());
    std::thread::spawn(move || {
        runtime.block_on(async {
            // An answer means that the daemon has the lock, so these are no other daemon's uploads.
            server.window.ask(Ask::Status).await.inspect(|_| upload::sweep(&inbox));
            serve(listener, server, patience).await
        })
    });
    Ok(())
}

fn listen(address: SocketAddr) -> std::io::Result<tokio::net::TcpListener> {
    let socket =
        if address.is_ipv4() { tokio::net::TcpSocket::new_v4() } else { tokio::net::TcpSocket::new_v6() }?;
    socket.set_reuseaddr(true)?;
    socket.bind(address)?;
    socket.listen(1024)
}

async fn serve(listener: tokio::net::TcpListener, server: Arc<Server>, patience: Duration) {
    let places = Arc::new(Semaphore::new(MAX_CONNECTIONS));
    while let Ok(place) = places.clone().acquire_owned().await {
        let Ok((stream, _)) = listener.accept().await else {
            tokio::time::sleep(Duration::from_millis(100)).await;
            continue;
        };
        let server = server.clone();
        tokio::spawn(async move {
            let service = hyper::service::service_fn(|request| async {
                Ok::<_, Infallible>(server.route(request).await.unwrap_or_else(Refusal::into_reply))
            });
            let mut http = hyper::server::conn::http1::Builder::new();
            // One request a connection: an idle client then holds no place.
            http.timer(TokioTimer::new())
                .header_read_timeout(patience)
                .keep_alive(false)
                .max_buf_size(128 << 10);
            let _ =
                tokio::time::timeout(MAX_REQUEST_TIME, http.serve_connection(TokioIo::new(stream), service))
                    .await;
            drop(place);
        });
    }
}

impl Server {
    async fn ask(&self, ask: Ask) -> Result<View, Refusal> {
        self.window
            .ask(ask)
            .await
            .ok_or_else(|| Refusal::new(StatusCode::SERVICE_UNAVAILABLE, "The daemon is stopping."))
    }

    async fn route(&self, request: Request) -> Result<Reply, Refusal> {
        self.guard.check_origin(&request)?;
        let uri = request.uri().clone();
        let path = uri.path();
        let method = if request.method() == Method::HEAD { Method::GET } else { request.method().clone() };
        if let Some(asset) = assets::get(path).filter(|_| method == Method::GET) {
            return Ok(asset);
        }
        if path != "/healthz" {
            self.guard.check_token(&request)?;
        }
        let named = |prefix: &str| path.strip_prefix(prefix).map(name::decode);
        match (method, path) {
            (Method::GET, "/healthz") => Ok(metrics::health(&self.ask(Ask::Status).await?)),
            (Method::GET, "/metrics") => Ok(metrics::metrics(&self.ask(Ask::Status).await?)),
            (Method::POST, "/api/login") => Ok(self.guard.login(&request)),
            (Method::GET, "/api/jobs") => jobs::list(self, uri.query().unwrap_or("")).await,
            (Method::GET, _) if let Some(name) = named("/api/jobs/") => jobs::one(self, name?).await,
            (Method::GET, _) if let Some(name) = named("/api/view/") => view::report(self, name?).await,
            (Method::GET, _) if let Some(name) = named("/api/outbox/") => view::download(self, name?).await,
            (Method::PUT, _) if let Some(name) = named("/api/inbox/") => {
                upload::receive(&self.ask(Ask::Status).await?.settings, name?, request).await
            }
            _ => Err(Refusal::new(StatusCode::NOT_FOUND, "There is no such route, or not for this method.")),
        }
    }
}

/// File access may hang on a share, so it stays off the server's thread.
async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Refusal> + Send + 'static,
) -> Result<T, Refusal> {
    tokio::task::spawn_blocking(work).await.map_err(std::io::Error::other)?
}
