//! Ctrl-C, which is the only signal on Windows.

use crate::Result;
use signal_hook::{consts::SIGINT, flag};
use std::{
    process::ExitCode,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
    time::Duration,
};

/// `signal_hook` can only set a flag on Windows, not wake a thread.
const POLL: Duration = Duration::from_millis(20);

pub(super) const NOTICES: [i32; 0] = [];

/// Catches the signals that stop a job, and waits for each.
pub(super) fn incoming() -> Result<impl Iterator<Item = i32>> {
    let pressed = Arc::new(AtomicBool::new(false));
    flag::register(SIGINT, pressed.clone())?;
    Ok(std::iter::repeat_with(move || {
        while !pressed.swap(false, SeqCst) {
            std::thread::sleep(POLL);
        }
        SIGINT
    }))
}

/// Runs a command. Its failed writes are errors already.
pub fn with_failing_writes(command: impl FnOnce() -> Result<ExitCode>) -> Result<ExitCode> {
    command()
}
