//! Work on threads of its own, while the calling thread watches for Ctrl-C.
//!
//! Only the calling thread ever runs Python. So a user's objects stay on the thread that they came from, and work that
//! was given up cannot run into an interpreter that is shutting down.

use crate::exception;
use pyo3::prelude::*;
use spherule::{Error, Result, cli::embedded::thread_pool};
use std::{
    any::Any,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::mpsc,
    thread,
    time::{Duration, Instant},
};

/// The time between looks at Python's signals.
const TICK: Duration = Duration::from_millis(25);

/// Work in progress. Dropping it leaves the work to end by itself.
pub struct Task<T> {
    outcome: mpsc::Receiver<Result<T>>,
}

impl<T: Send + 'static> Task<T> {
    /// Each task has a new pool, as the threads of an old one would be missing after a `fork`.
    pub fn start(threads: Option<u16>, work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<Self> {
        let pool = thread_pool(threads)?;
        let (sender, receiver) = mpsc::channel();
        let caller = thread::current();
        thread::Builder::new().spawn(move || {
            let outcome = catch_unwind(AssertUnwindSafe(|| pool.install(work)));
            sender.send(outcome.unwrap_or_else(|panic| Err(internal_error(&*panic)))).ok();
            caller.unpark();
        })?;
        Ok(Self { outcome: receiver })
    }

    /// Waits for the outcome. `tend` is called now and then, and whenever the calling thread is unparked.
    pub fn wait(&self, py: Python<'_>, tend: &mut dyn FnMut() -> PyResult<()>) -> PyResult<Result<T>> {
        loop {
            if let Some(outcome) = self.poll(py)? {
                return Ok(outcome);
            }
            tend()?;
        }
    }

    /// Waits for the end, but past `patience` only while the work `is_saving`.
    pub fn abandon(self, py: Python<'_>, patience: Duration, is_saving: &dyn Fn() -> bool) -> PyResult<()> {
        let began = Instant::now();
        while self.poll(py)?.is_none() && (began.elapsed() < patience || is_saving()) {}
        Ok(())
    }

    fn poll(&self, py: Python<'_>) -> PyResult<Option<Result<T>>> {
        py.detach(|| thread::park_timeout(TICK));
        py.check_signals()?;
        Ok(self.outcome.try_recv().ok())
    }
}

/// Does `work` that needs no tending.
pub fn run<T: Send + 'static>(
    py: Python<'_>,
    threads: Option<u16>,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> PyResult<T> {
    let task = Task::start(threads, work).map_err(|error| exception(py, &error))?;
    task.wait(py, &mut || Ok(()))?.map_err(|error| exception(py, &error))
}

fn internal_error(panic: &(dyn Any + Send)) -> Error {
    let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    Error::new(format!("internal error: {}", message.unwrap_or("a panic")))
        .help("this is a bug in spherule; please report it with the call that met it")
}
