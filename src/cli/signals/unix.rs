//! The signals of Unix.

use crate::{Error, Result, output::Destination};
use signal_hook::{
    consts::{SIGHUP, SIGINT, SIGPIPE, SIGTERM, SIGXCPU, SIGXFSZ},
    flag, iterator,
};
use std::{
    process::ExitCode,
    sync::{Arc, atomic::Ordering::SeqCst},
};

/// A lost terminal and a limit on CPU time. Both come more than once, with nobody asking for haste.
pub(super) const NOTICES: [i32; 2] = [SIGHUP, SIGXCPU];

/// Catches the signals that stop a job, and waits for each.
pub(super) fn incoming() -> Result<impl Iterator<Item = i32>> {
    let heeded = NOTICES.into_iter().filter(|&signal| !is_ignored(signal)).chain([SIGINT, SIGTERM]);
    let mut signals = iterator::Signals::new(heeded)?;
    Ok(std::iter::from_fn(move || signals.forever().next()))
}

/// Whether the program was started with orders to ignore `signal`, as `nohup` does.
#[allow(unsafe_code, reason = "a foreign call")]
fn is_ignored(signal: i32) -> bool {
    // SAFETY: `sigaction` is plain data for which zeros are valid, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

/// Runs a command whose failed writes are errors, not deaths. If the reader of standard output leaves, as `head`
/// does, it ends quietly with the status that a shell expects.
pub fn with_failing_writes(command: impl FnOnce() -> Result<ExitCode>) -> Result<ExitCode> {
    let pipe_broke = Arc::default();
    flag::register(SIGPIPE, Arc::clone(&pipe_broke))?;
    flag::register(SIGXFSZ, Arc::default())?;
    let is_of_output = |error: &Error| error.file().is_some_and(Destination::names_standard_output);
    match command() {
        Err(error) if pipe_broke.load(SeqCst) && is_of_output(&error) => Ok((128 + SIGPIPE as u8).into()),
        outcome => outcome,
    }
}
