//! Signals: the first asks for the work so far to be saved, and a second Ctrl-C or SIGTERM quits.

use crate::{Error, Result, output::Destination};
use signal_hook::{
    consts::{SIGHUP, SIGINT, SIGPIPE, SIGTERM, SIGXCPU, SIGXFSZ},
    flag, iterator, low_level,
};
use std::{
    process::ExitCode,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU8, Ordering::SeqCst},
    },
    time::{Duration, Instant},
};

/// `timeout` and batch scripts signal both a process and its group, so two signals this close are one.
const ECHO: Duration = Duration::from_millis(50);

/// A lost terminal and a limit on CPU time. Both come more than once, with nobody asking for haste.
const NOTICES: [i32; 2] = [SIGHUP, SIGXCPU];

#[derive(Default)]
pub struct Signals {
    /// 128 plus the first signal; 0 until there is one.
    exit_status: AtomicU8,
    at_risk: AtomicBool,
}

impl Signals {
    pub fn listen() -> Result<Arc<Self>> {
        let heeded = NOTICES.into_iter().filter(|&signal| !is_ignored(signal)).chain([SIGINT, SIGTERM]);
        let mut incoming = iterator::Signals::new(heeded)?;
        let signals = Arc::new(Self::default());
        let shared = signals.clone();
        std::thread::Builder::new().spawn(move || {
            let mut first = None;
            for signal in incoming.forever() {
                let status = 128 + signal;
                shared.exit_status.compare_exchange(0, status as u8, SeqCst, SeqCst).ok();
                let insists = !NOTICES.contains(&signal) && first.get_or_insert_with(Instant::now).elapsed() > ECHO;
                if insists || !shared.at_risk.load(SeqCst) {
                    low_level::exit(status);
                }
            }
        })?;
        Ok(signals)
    }

    /// While no work is at risk, the first signal already quits.
    pub fn set_at_risk(&self, at_risk: bool) {
        self.at_risk.store(at_risk, SeqCst);
    }

    /// 128 plus the signal that came, or 0.
    pub fn exit_status(&self) -> u8 {
        self.exit_status.load(SeqCst)
    }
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
