//! Signals: the first asks for the work so far to be saved, and a second Ctrl-C or SIGTERM quits.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

pub use system::with_failing_writes;

use crate::Result;
use signal_hook::low_level;
use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU8, Ordering::SeqCst},
    },
    time::{Duration, Instant},
};
use system::NOTICES;

/// `timeout` and batch scripts signal both a process and its group, so two signals this close are one.
const ECHO: Duration = Duration::from_millis(50);

#[derive(Default)]
pub struct Signals {
    /// 128 plus the first signal; 0 until there is one.
    exit_status: AtomicU8,
    at_risk: AtomicBool,
}

impl Signals {
    pub fn listen() -> Result<Arc<Self>> {
        let incoming = system::incoming()?;
        let signals = Arc::new(Self::default());
        let shared = signals.clone();
        std::thread::Builder::new().spawn(move || {
            let mut first = None;
            for signal in incoming {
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
