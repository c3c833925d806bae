//! Runs many threads on one core as they would run on a core each, only slower.
//!
//! A fair scheduler gives every runnable thread the same share of the core. So the CPU time of one more thread,
//! which is always runnable, is the time that would have passed if each thread had a core of its own. Rayon splits,
//! steals and sleeps as it would there, and the program needs no instruments.

use super::os;
use std::{
    sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    thread,
    time::{Duration, Instant},
};

/// A thread's turn on the core, and so the resolution of the recording.
const TURN: Duration = Duration::from_micros(100);
/// The kernel ends a turn only at its own tick, milliseconds apart, or when a thread wakes. So threads wake for
/// nothing else. One would not do, as it may have to wait for the core before it can sleep again.
const TICKERS: u32 = 32;

/// One reading of the clocks.
#[derive(Clone, Copy)]
pub struct Mark {
    pub at: Instant,
    /// Seconds that would have passed with a core for each thread.
    pub time: f64,
    /// CPU seconds of all the threads.
    pub work: f64,
}

/// Runs `job` and all the threads that it starts, and returns a mark for about every turn.
pub fn record<T: Send>(job: impl FnOnce() -> T + Send) -> (T, Vec<Mark>) {
    let began = Instant::now();
    let done = &AtomicBool::new(false);
    let ticker_nanos = &AtomicU64::new(0);
    let on_one_core = || {
        os::stay_on_this_core();
        os::schedule(TURN, 0);
        thread::scope(|scope| {
            for ticker in 0..TICKERS {
                scope.spawn(move || tick(began + ticker * TURN, done, ticker_nanos));
            }
            // The tickers now outweigh all else, so they seldom wait.
            os::schedule(TURN, 19);
            let clock = scope.spawn(|| keep_time(done, ticker_nanos));
            let outcome = scope.spawn(job).join();
            done.store(true, Relaxed);
            (outcome.unwrap(), clock.join().unwrap())
        })
    };
    thread::scope(|scope| scope.spawn(on_one_core).join().unwrap())
}

fn tick(mut due: Instant, done: &AtomicBool, ticker_nanos: &AtomicU64) {
    let mut counted = 0;
    while !done.load(Relaxed) {
        let nanos = (os::thread_cpu_seconds() * 1e9) as u64;
        ticker_nanos.fetch_add(nanos - counted, Relaxed);
        counted = nanos;
        let now = Instant::now();
        while due <= now {
            due += TICKERS * TURN;
        }
        thread::sleep(due - now);
    }
}

fn keep_time(done: &AtomicBool, ticker_nanos: &AtomicU64) -> Vec<Mark> {
    let mut marks = Vec::<Mark>::new();
    loop {
        let time = os::thread_cpu_seconds();
        let is_last = done.load(Relaxed);
        if is_last || marks.last().is_none_or(|last| time - last.time >= TURN.as_secs_f64()) {
            let work = os::process_cpu_seconds() - time - ticker_nanos.load(Relaxed) as f64 * 1e-9;
            marks.push(Mark { at: Instant::now(), time, work });
        }
        if is_last {
            return marks;
        }
    }
}
