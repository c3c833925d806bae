//! `spherule view`: a page on which the picture refines while the user looks for a view.
//!
//! A request changes the [`Session`] and paints a rough picture of it at once. One thread then refines that
//! picture, and another loads frames and saved files. Neither holds up the next request. Browser windows share the
//! camera and the frame, and each has its own size and pictures.

mod command;
mod enclosure;
mod orbit;
mod paint;
mod request;
mod routes;
mod server;
mod session;
mod shown;
mod state;
mod watch;

use super::{
    args::{Given, MachineArgs, SceneArgs},
    print, shell,
    signals::Signals,
};
use crate::{Error, Result};
use rayon::{ThreadPool, ThreadPoolBuilder};
use routes::Site;
use server::Server;
use session::Session;
use std::{env, process::ExitCode, sync::Arc, thread};
use watch::Watcher;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// The port to listen on, on loopback only [default: a free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Print no notes on standard error
    #[arg(short, long)]
    quiet: bool,
    #[command(flatten)]
    scene: SceneArgs,
    #[command(flatten)]
    machine: MachineArgs,
}

pub fn run(args: Given<Args>) -> Result<ExitCode> {
    Signals::listen()?;
    args.machine.start_threads()?;
    let server = Server::bind(args.port.unwrap_or(0))?;
    let mut watcher = Watcher::default();
    let loaded = watcher.open(&args)?;
    let session = Arc::new(Session::new(args, loaded, background_pool()?));
    let site = Arc::new(Site::new(session.clone()));
    let loading_pool = background_pool()?;
    thread::Builder::new().spawn(move || loading_pool.install(|| watcher.follow(&session)))?;
    print(format_args!(
        "http://127.0.0.1:{}/?{}\nTo open it on another computer, first run there:\n{}\nCtrl-C stops it.",
        server.port,
        site.query,
        tunnel(server.port)
    ))?;
    server.serve(&site)
}

/// A pool for long work. On the global one, a rough picture would queue behind it.
fn background_pool() -> Result<ThreadPool> {
    ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).build().map_err(Error::new)
}

/// The command that brings `port` to the user's own computer.
fn tunnel(port: u16) -> String {
    let host = gethostname::gethostname().to_string_lossy().into_owned();
    let user = env::var(if cfg!(windows) { "USERNAME" } else { "USER" });
    let login = |host: &str| user.as_ref().map_or(host.to_owned(), |user| format!("{user}@{host}"));
    let mut words = vec!["ssh".to_owned(), "-L".into(), format!("{port}:127.0.0.1:{port}"), "-N".into()];
    // A compute node is reached through the node that its job came from.
    if let Some(gateway) = env::var("SLURM_SUBMIT_HOST").ok().filter(|gateway| *gateway != host) {
        words.extend(["-J".into(), login(&gateway)]);
    }
    words.push(login(&host));
    shell::quote(&words)
}
