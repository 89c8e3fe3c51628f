//! Accepts connections, and bounds how many there are and how long each may last.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use axum::Router;
use hyper::Request;
use hyper::body::Incoming;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpSocket};
use tokio::sync::{Semaphore, mpsc};

use super::guard::Guard;
use super::report_index::ReportIndex;
use super::routes;
use super::state::WebState;
use crate::config::Settings;
use crate::daemon::{DaemonHandle, DaemonQuery};
use crate::store::TempKind;

/// Further clients wait until one leaves.
const MAX_CONNECTIONS: usize = 512;
/// Further requests with a body are refused, so that slow uploads leave room for `/healthz` and the page.
const MAX_SENDERS: usize = 384;
/// The others wait, since an upload that is being read holds two more files open.
const MAX_READ_AT_ONCE: usize = 192;
/// This ends a client that sends its upload very slowly, or never reads its download.
const MAX_REQUEST_TIME: Duration = Duration::from_secs(600);

pub fn start(address: SocketAddr, settings: &Settings, daemon: DaemonHandle) -> anyhow::Result<()> {
    let guard = Arc::new(Guard::new(address, settings)?);
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_all().max_blocking_threads(16).build()?;
    let listener =
        runtime.block_on(async { listen(address) }).with_context(|| format!("cannot listen on {address}"))?;
    tracing::info!(address = %listener.local_addr()?, "listening");
    let header_timeout = settings.client_timeout;
    let (inbox, outbox) = (settings.inbox.clone(), settings.outbox.clone());
    std::thread::spawn(move || {
        runtime.block_on(async {
            let (follower, changes) = mpsc::unbounded_channel();
            daemon.tell(DaemonQuery::Follow(follower)).await;
            // The daemon answers only once it has its lock. Any upload that is left is then not another's.
            if daemon.ask(DaemonQuery::State).await.is_some() {
                TempKind::Upload.remove_leftovers(&inbox, 1, std::time::SystemTime::now());
            }
            let reports = ReportIndex::start(outbox, changes);
            let [senders, sender_turns, rating_turn] =
                [MAX_SENDERS, MAX_READ_AT_ONCE, 1].map(|places| Arc::new(Semaphore::new(places)));
            let state = WebState {
                guard,
                throttle: Arc::default(),
                daemon,
                senders,
                sender_turns,
                reports,
                rating_turn,
                cleaning_turn: Arc::new(Semaphore::new(2)),
            };
            serve(listener, routes::router(state), header_timeout).await
        })
    });
    Ok(())
}

fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(true)?;
    socket.bind(address)?;
    socket.listen(1024)
}

/// `axum::serve` has no limit on connections and no timeout for headers, so this drives hyper itself.
async fn serve(listener: TcpListener, router: Router, header_timeout: Duration) {
    let connections = Arc::new(Semaphore::new(MAX_CONNECTIONS));
    while let Ok(permit) = connections.clone().acquire_owned().await {
        let Ok((stream, peer)) = listener.accept().await else {
            tokio::time::sleep(Duration::from_millis(100)).await;
            continue;
        };
        let routes = TowerToHyperService::new(router.clone());
        let service = service_fn(move |mut request: Request<Incoming>| {
            request.extensions_mut().insert(peer.ip());
            routes.call(request)
        });
        tokio::spawn(async move {
            let mut http = hyper::server::conn::http1::Builder::new();
            // Each connection serves one request, so that an idle client does not count against the limit.
            http.timer(TokioTimer::new())
                .header_read_timeout(header_timeout)
                .keep_alive(false)
                .max_buf_size(128 << 10);
            let _ =
                tokio::time::timeout(MAX_REQUEST_TIME, http.serve_connection(TokioIo::new(stream), service))
                    .await;
            drop(permit);
        });
    }
}
