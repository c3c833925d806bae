//! Connections on loopback, within limits that other users of the machine cannot get past.

use super::routes::Site;
use crate::{Error, Result};
use hyper::{server::conn::http1, service::service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use std::{
    convert::Infallible,
    net::Ipv4Addr,
    pin::pin,
    process::ExitCode,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};
use tokio::{
    net::{TcpListener, TcpStream},
    runtime::{self, Runtime},
    task::JoinHandle,
    time::{sleep, timeout},
};

const MOST_CONNECTIONS: usize = 64;
/// Browsers send along the cookies of every other program on 127.0.0.1.
const MOST_HEADER_BYTES: usize = 64 * 1024;
/// The time in which a request's headers must come, and then its body.
pub const REQUEST_TIME: Duration = Duration::from_secs(10);
/// A client has at least this long to take an answer, which may be a large picture on a slow link.
const ANSWER_TIME: Duration = Duration::from_secs(300);
const ACCEPT_AGAIN: Duration = Duration::from_millis(50);

pub struct Server {
    listener: TcpListener,
    runtime: Runtime,
    pub port: u16,
}

struct Connection {
    task: JoinHandle<()>,
    /// How many of its requests had the token.
    admitted: Arc<AtomicU64>,
}

impl Server {
    pub fn bind(port: u16) -> Result<Self> {
        let runtime =
            runtime::Builder::new_current_thread().enable_all().max_blocking_threads(MOST_CONNECTIONS).build()?;
        let listener = runtime.block_on(TcpListener::bind((Ipv4Addr::LOCALHOST, port))).map_err(|error| {
            Error::new(format!("cannot listen on port {port}: {error}")).help("leave out --port to get a free one")
        })?;
        Ok(Self { port: listener.local_addr()?.port(), listener, runtime })
    }

    pub fn serve(&self, site: &Arc<Site>) -> Result<ExitCode> {
        let mut open: Vec<Connection> = Vec::new();
        self.runtime.block_on(async {
            loop {
                let Ok((stream, _)) = self.listener.accept().await else {
                    sleep(ACCEPT_AGAIN).await;
                    continue;
                };
                open.retain(|connection| !connection.task.is_finished());
                if open.len() == MOST_CONNECTIONS {
                    // Refusing the new one would let anybody lock the user out with idle connections.
                    let stranger = open.iter().position(|connection| connection.admitted.load(Relaxed) == 0);
                    open.remove(stranger.unwrap_or(0)).task.abort();
                }
                let admitted = Arc::<AtomicU64>::default();
                open.push(Connection {
                    task: tokio::spawn(converse(stream, site.clone(), admitted.clone())),
                    admitted,
                });
                // It gets to show its token before a burst of later ones can push it out.
                tokio::task::yield_now().await;
            }
        })
    }
}

/// Answers the requests of one connection until it ends or stalls.
async fn converse(stream: TcpStream, site: Arc<Site>, admitted: Arc<AtomicU64>) {
    // Without this, the end of a picture waits 40 ms for an acknowledgement.
    stream.set_nodelay(true).ok();
    let service = service_fn(|request| async {
        let Some(request) = site.admit(request) else { return Ok::<_, Infallible>(Site::refusal()) };
        admitted.fetch_add(1, Relaxed);
        Ok(site.respond(request).await)
    });
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(REQUEST_TIME).max_buf_size(MOST_HEADER_BYTES);
    let mut connection = pin!(http.serve_connection(TokioIo::new(stream), service));
    // How it ends is of no interest: the page hangs up on a request whenever the user moves.
    let mut before = 0;
    while timeout(ANSWER_TIME, &mut connection).await.is_err() && admitted.load(Relaxed) > before {
        before = admitted.load(Relaxed);
    }
}
