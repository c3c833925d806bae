//! The time of a whole run on many workers, from a recording of how many had work at each moment.

use super::{
    Workload, os,
    slow_motion::{self, Mark},
};
use rayon::{ThreadPoolBuilder, prelude::*};
use spherule::{
    internals::job::{Job, Options},
    load::{self, Loader},
};
use std::time::{Duration, Instant};

const WORKERS: [usize; 5] = [16, 32, 64, 128, 256];
/// The size of the pool that is recorded.
const RECORDED: usize = WORKERS[WORKERS.len() - 1];
/// A stretch in which fewer workers than this are busy is listed.
const FEW: f64 = 64.0;
/// A step spans this many marks, since not every thread has its turn between any two.
const MARKS_PER_STEP: usize = 5;

/// A short stretch of the recording, in seconds.
#[derive(Clone, Copy)]
struct Step {
    start: f64,
    time: f64,
    work: f64,
}

struct Phase {
    name: &'static str,
    /// Its seconds in a plain run on one thread.
    alone: f64,
    steps: Vec<Step>,
}

impl Step {
    fn busy(&self) -> f64 {
        self.work / self.time
    }

    fn spanning(steps: &[Self]) -> Self {
        let (time, work) = steps.iter().fold((0.0, 0.0), |(time, work), step| (time + step.time, work + step.work));
        Self { start: steps.first().map_or(0.0, |first| first.start), time, work }
    }
}

impl Phase {
    fn new(name: &'static str, alone: f64, marks: &[Mark], [from, to]: [Instant; 2]) -> Self {
        let [first, last] = [from, to].map(|at| marks.partition_point(|mark| mark.at < at).min(marks.len() - 1));
        let steps = (first..last).step_by(MARKS_PER_STEP).map(|at| {
            let start = marks[at];
            let end = marks[last.min(at + MARKS_PER_STEP)];
            Step { start: start.time - marks[first].time, time: end.time - start.time, work: end.work - start.work }
        });
        Self { name, alone, steps: steps.collect() }
    }

    /// Taking turns adds to the recorded work, and other programs add to the plain run. Less work is the harder test.
    fn work(&self) -> f64 {
        self.alone.min(Step::spanning(&self.steps).work)
    }

    /// An even share of the work, plus the time that the average worker has none.
    fn time_on(&self, workers: usize) -> f64 {
        let idle: f64 = self.steps.iter().map(|step| (step.time - step.work / workers as f64).max(0.0)).sum();
        // Threads start one by one, so a smaller pool starts sooner.
        let share = if self.name == "start" { workers as f64 / RECORDED as f64 } else { 1.0 };
        self.work() / workers as f64 + idle * share
    }

    /// A lower bound, since idle workers search for some milliseconds before they sleep.
    fn serial(&self) -> f64 {
        self.steps.iter().filter(|step| step.busy() < 1.5).fold(0.0, |sum, step| sum + step.time)
    }

    /// The stretches in which few workers are busy: serial code, or the longest tasks of a parallel loop.
    fn stalls(&self) -> impl Iterator<Item = Step> {
        let runs = self.steps.chunk_by(|a, b| (a.busy() < FEW) == (b.busy() < FEW));
        runs.map(Step::spanning).filter(|stretch| stretch.busy() < FEW)
    }
}

/// Predicts a job whose answer is known, to show how far this machine's scheduler can be trusted.
pub fn check_method() {
    const STAGES: [(usize, f64); 3] = [(1, 0.02), (8, 0.02), (1024, 0.001)];
    let burn = |seconds: f64| {
        let until = os::thread_cpu_seconds() + seconds;
        while os::thread_cpu_seconds() < until {}
    };
    let (span, marks) = in_slow_motion(|| {
        let began = Instant::now();
        for (tasks, seconds) in STAGES {
            (0..tasks).into_par_iter().with_max_len(1).for_each(|_| burn(seconds));
        }
        [began, Instant::now()]
    });
    let phase = Phase::new("check", STAGES.iter().map(|&(tasks, each)| tasks as f64 * each).sum(), &marks, span);
    println!("A job of known tasks, in ms (the prediction is good if these are within a few ms):");
    for workers in WORKERS {
        let exact: f64 = STAGES.iter().map(|&(tasks, each)| tasks.div_ceil(workers) as f64 * each).sum();
        println!("{workers:5} workers: predicted {:5.1}, ideal {:5.1}", phase.time_on(workers) * 1e3, exact * 1e3);
    }
}

/// Records `workload` while another core runs it on one thread, and prints the predictions.
pub fn run(workload: &Workload) {
    let record = || {
        let began = Instant::now();
        let options = Options { output: workload.folder.join("recorded.png"), ..Options::default() };
        let job = Job::new(&options, &(), began)?;
        let report = job.still(Loader::new(load::open(&workload.input, &workload.overrides)?)?)?;
        Ok::<_, spherule::Error>((began, [report.load_s, report.build_s, report.render_s, report.write_s]))
    };
    let (alone, (outcome, marks)) = std::thread::scope(|scope| {
        let alone = scope.spawn(|| workload.run(1));
        let recording = in_slow_motion(record);
        (alone.join().unwrap(), recording)
    });
    let (mut at, laps) = outcome.unwrap_or_else(|error| panic!("{error}"));
    let mut phases = vec![Phase::new("start", 0.0, &marks, [marks[0].at, at])];
    for ((name, alone), lap) in super::PHASES.into_iter().zip(alone.seconds).zip(laps) {
        let from = at;
        at += Duration::from_secs_f64(lap);
        phases.push(Phase::new(name, alone, &marks, [from, at]));
    }
    println!("\n{}", workload.title);
    print_times(&phases);
    print_stalls(&phases);
}

fn in_slow_motion<T: Send>(job: impl FnOnce() -> T + Send) -> (T, Vec<Mark>) {
    slow_motion::record(|| {
        let pool = ThreadPoolBuilder::new().num_threads(RECORDED).build().unwrap();
        // The program, too, waits until every worker has started.
        pool.broadcast(|_| ());
        pool.install(job)
    })
}

fn print_times(phases: &[Phase]) {
    let columns = |cell: &dyn Fn(usize) -> String| WORKERS.map(|workers| format!("{:>9}", cell(workers))).concat();
    let heads = columns(&|workers| format!("on {workers}"));
    println!("{:10}{:>10}{:>9}{:>9}{:>9}{heads}", "ms", "work", "serial", "stalled", "longest");
    for phase in phases {
        let longest = phase.stalls().map(|stall| stall.time).fold(0.0, f64::max);
        let stalled = phase.stalls().fold(0.0, |sum, stall| sum + stall.time);
        let [work, serial, stalled, longest] = [phase.work(), phase.serial(), stalled, longest].map(|time| time * 1e3);
        let times = columns(&|workers| format!("{:.1}", phase.time_on(workers) * 1e3));
        println!("{:10}{work:10.1}{serial:9.1}{stalled:9.1}{longest:9.1}{times}", phase.name);
    }
    let work: f64 = phases.iter().map(Phase::work).sum();
    let time = |workers| phases.iter().map(|phase| phase.time_on(workers)).sum::<f64>();
    println!("{:10}{:10.1}{:27}{}", "all", work * 1e3, "", columns(&|workers| format!("{:.1}", time(workers) * 1e3)));
    let efficiency = |workers| format!("{:.0}%", 100.0 * work / (workers as f64 * time(workers)));
    println!("{:47}{}", "efficiency", columns(&efficiency));
}

fn print_stalls(phases: &[Phase]) {
    let mut stalls: Vec<_> = phases.iter().flat_map(|phase| phase.stalls().map(move |stall| (phase, stall))).collect();
    stalls.sort_by(|(_, a), (_, b)| b.time.total_cmp(&a.time));
    println!("The longest stalls, in which fewer than {FEW} of {RECORDED} workers are busy:");
    for (phase, stall) in stalls.iter().take(12) {
        let [time, start, all] = [stall.time, stall.start, Step::spanning(&phase.steps).time].map(|time| time * 1e3);
        println!("{time:8.1} ms with {:4.1} busy, from {start:.1} of the {all:.1} ms of {}", stall.busy(), phase.name);
    }
}
