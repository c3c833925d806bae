//! The machine that is measured: its CPU, and what other programs take of it.

use std::{
    fs,
    time::{Duration, Instant},
};

/// Linux counts CPU time in hundredths of a second, so a shorter span tells little.
const SHORTEST_SPAN: Duration = Duration::from_millis(250);
const TICKS_PER_SECOND: f64 = 100.0;
/// A machine is busy if other programs take half a CPU, and a twentieth of all that may be used.
const BUSY_CPUS: f64 = 0.5;
const BUSY_SHARE: f64 = 0.05;

#[cfg(target_os = "linux")]
pub fn cpu_name() -> Option<String> {
    field(&fs::read_to_string("/proc/cpuinfo").ok()?, "model name").map(String::from)
}

#[cfg(not(target_os = "linux"))]
pub fn cpu_name() -> Option<String> {
    let mut system = sysinfo::System::new();
    system.refresh_cpu_list(sysinfo::CpuRefreshKind::nothing());
    system.cpus().first().map(|cpu| cpu.brand().trim().to_owned())
}

/// What other programs took, over some time, of the CPUs that this process may run on.
#[derive(Clone, Copy)]
pub struct Load {
    /// The mean number of CPUs that they kept busy.
    pub other_cpus: f64,
    pub allowed_cpus: usize,
}

/// The CPU time that had been used at one moment.
pub struct Usage {
    at: Instant,
    other_ticks: i64,
    allowed_cpus: usize,
}

impl Load {
    /// Watches for a moment. Only Linux tells.
    pub fn measure() -> Option<Self> {
        let before = Usage::now()?;
        std::thread::sleep(SHORTEST_SPAN);
        before.load_since()
    }

    pub fn is_busy(self) -> bool {
        self.other_cpus >= BUSY_CPUS.max(BUSY_SHARE * self.allowed_cpus as f64)
    }
}

impl Usage {
    pub fn now() -> Option<Self> {
        let [all, own, status] = ["/proc/stat", "/proc/self/stat", "/proc/self/status"].map(fs::read_to_string);
        Self::parse(&all.ok()?, &own.ok()?, &status.ok()?)
    }

    /// The load from then until now, if that is long enough to tell.
    pub fn load_since(&self) -> Option<Load> {
        let now = Self::now().filter(|now| now.at - self.at >= SHORTEST_SPAN)?;
        let seconds = (now.other_ticks - self.other_ticks).max(0) as f64 / TICKS_PER_SECOND;
        Some(Load { other_cpus: seconds / (now.at - self.at).as_secs_f64(), allowed_cpus: now.allowed_cpus })
    }

    fn parse(all: &str, own: &str, status: &str) -> Option<Self> {
        let allowed = field(status, "Cpus_allowed_list")?.split(',').map(|run| {
            let (first, last) = run.split_once('-').unwrap_or((run, run));
            Some(first.parse::<usize>().ok()?..=last.parse().ok()?)
        });
        let allowed = allowed.collect::<Option<Vec<_>>>()?;
        let busy_ticks = |line: &str| {
            let (cpu, ticks) = line.strip_prefix("cpu")?.split_once(' ')?;
            let cpu = cpu.parse().ok()?;
            // User, nice, system, and what the host of a virtual machine gave to other guests.
            allowed.iter().any(|run| run.contains(&cpu)).then(|| sum_of_columns(ticks, &[0, 1, 2, 7]))
        };
        let busy: Vec<_> = all.lines().filter_map(busy_ticks).collect();
        // The user and system time, counted from the end of the program's name, which may hold anything.
        let own_ticks = sum_of_columns(own.rsplit_once(')')?.1, &[11, 12]);
        Some(Self { at: Instant::now(), other_ticks: busy.iter().sum::<i64>() - own_ticks, allowed_cpus: busy.len() })
    }
}

fn sum_of_columns(row: &str, columns: &[usize]) -> i64 {
    columns.iter().filter_map(|&column| row.split_whitespace().nth(column)?.parse::<i64>().ok()).sum()
}

/// The value in the first line of the form `name: value`.
fn field<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    text.lines().find_map(|line| line.strip_prefix(name)?.trim_start().strip_prefix(':')).map(str::trim)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_work_of_others_on_our_cpus_counts() {
        let all = "cpu  9 9 9 9 9 9 9 9 9 9\n\
                   cpu0 100 20 3 7000 500 0 0 4 0 0\n\
                   cpu1 9000 0 0 0 0 0 0 0 0 0\n\
                   cpu2 200 0 0 7000 0 0 0 0 0 0\n\
                   cpu3 400 0 0 7000 0 0 0 0 0 0\n\
                   intr 12345\n";
        let own = "77 (a) b) R 1 77 77 0 -1 4194304 90 0 0 0 600 20 0 0 20 0 1";
        let usage = Usage::parse(all, own, "Cpus_allowed:\td\nCpus_allowed_list:\t0,2-3\n").unwrap();
        assert_eq!((usage.other_ticks, usage.allowed_cpus), (107, 3));
    }

    #[test]
    fn a_daemon_does_not_make_a_machine_busy() {
        let is_busy = |other_cpus, allowed_cpus| Load { other_cpus, allowed_cpus }.is_busy();
        assert!(is_busy(0.9, 2) && is_busy(16.0, 128));
        assert!(!is_busy(0.1, 1) && !is_busy(2.0, 128));
    }
}
