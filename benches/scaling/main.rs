//! Whole runs on many cores: predicted for 16 to 256 workers, or measured on the cores at hand.
//!
//! docs/bench.md explains the method and its limits.

#[cfg(target_os = "linux")]
mod os;
#[cfg(target_os = "linux")]
mod predict;
#[path = "../scenes/mod.rs"]
mod scenes;
#[cfg(target_os = "linux")]
mod slow_motion;

use clap::Parser;
use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    thread,
    time::Duration,
};

const PHASES: [&str; 4] = ["load", "build", "render", "write"];
/// Far more threads than cores.
const CROWD: usize = 256;
const ROUNDS: usize = 3;

/// Predict the time of whole runs on 16 to 256 workers
#[derive(Parser)]
struct Args {
    /// Any input of `spherule render`, or `particles` for a generated binary PLY
    #[arg(default_values = ["cover", "particles"])]
    inputs: Vec<PathBuf>,
    /// Instead, measure runs on one thread, on all cores and on 256 threads
    #[arg(long)]
    measure: bool,
    /// Pixels across and down
    #[arg(long, value_name = "WxH", value_delimiter = 'x', default_value = "1920x1080")]
    size: Vec<u32>,
    /// [default: 256 for particles and 500 for all else; a sixteenth of that with --measure]
    #[arg(long)]
    samples: Option<u32>,
    /// How many particles to generate
    #[arg(long, default_value_t = 10_000_000)]
    particles: usize,
    /// `cargo bench` passes this, and `cargo test` does not
    #[arg(long, hide = true)]
    bench: bool,
}

struct Workload {
    title: String,
    input: PathBuf,
    overrides: Vec<String>,
    folder: PathBuf,
}

/// A plain run of the program.
struct Run {
    /// Of each of the [`PHASES`].
    seconds: [f64; 4],
    peak_megabytes: f64,
}

impl Workload {
    fn new(name: &Path, args: &Args, folder: &Path) -> Self {
        let [width, height] = args.size[..] else { panic!("expected a size such as 1920x1080") };
        let mut input = name.to_owned();
        let mut title = name.display().to_string();
        let mut samples = 500;
        if name == "particles" {
            input = folder.join("particles.ply");
            title = format!("{} particles", args.particles);
            samples = 256;
            fs::write(&input, scenes::ply(&scenes::porous_metal(args.particles))).unwrap();
        }
        let samples = args.samples.unwrap_or(if args.measure { samples / 16 } else { samples });
        let overrides = [("image.width", width), ("image.height", height), ("render.samples", samples)];
        Self {
            title: format!("{title}, {width}x{height}, {samples} samples"),
            input,
            overrides: overrides.map(|(key, value)| format!("{key}={value}")).into(),
            folder: folder.to_owned(),
        }
    }

    fn run(&self, threads: usize) -> Run {
        let mut command = Command::new(env!("CARGO_BIN_EXE_spherule"));
        command.arg("render").arg(&self.input).arg("-o").arg(self.folder.join("plain.png"));
        command.args(["--quiet", "--stats-json=-", &format!("--threads={threads}")]);
        command.args(self.overrides.iter().map(|assignment| format!("--set={assignment}")));
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut peak_megabytes = 0.0;
        while child.try_wait().unwrap().is_none() {
            peak_megabytes = peak_megabytes_of(child.id()).unwrap_or(peak_megabytes);
            thread::sleep(Duration::from_millis(10));
        }
        let output = child.wait_with_output().unwrap();
        let stats: serde_json::Value = serde_json::from_slice(&output.stdout).expect("the render failed");
        Run { seconds: PHASES.map(|phase| stats[format!("{phase}_s")].as_f64().unwrap()), peak_megabytes }
    }
}

impl Run {
    fn total(&self) -> f64 {
        self.seconds.iter().sum()
    }
}

fn peak_megabytes_of(process: u32) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kibibytes: f64 = status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()?;
    Some(kibibytes * 1024.0 / 1e6)
}

fn measure(workload: &Workload) {
    let cores = thread::available_parallelism().unwrap().get();
    let counts = [1, cores, CROWD];
    let rounds = [(); ROUNDS].map(|()| counts.map(|threads| workload.run(threads)));
    let fastest = |at: usize| rounds.iter().map(|round| &round[at]).min_by(|a, b| a.total().total_cmp(&b.total()));
    let runs @ [one, all, crowd] = [0, 1, 2].map(|at| fastest(at).unwrap());

    println!("\n{}, the fastest of {ROUNDS} runs", workload.title);
    println!("threads{}   all s  peak MB", PHASES.map(|phase| format!("{phase:>7} s")).concat());
    for (threads, run) in counts.into_iter().zip(runs) {
        let phases = run.seconds.map(|seconds| format!("{seconds:9.3}")).concat();
        println!("{threads:7}{phases}{:8.3}{:9.1}", run.total(), run.peak_megabytes);
    }
    let efficiency = |alone: f64, together: f64| 100.0 * alone / (together * cores as f64);
    let whole = efficiency(one.total(), all.total());
    let rendering = efficiency(one.seconds[2], all.seconds[2]);
    println!("Efficiency on {cores} threads: {whole:.1}% in all, {rendering:.1}% in rendering");
    if cores < CROWD {
        let time = 100.0 * (crowd.total() / all.total() - 1.0);
        let memory = (crowd.peak_megabytes - all.peak_megabytes) / (CROWD - cores) as f64;
        println!("{CROWD} threads on {cores} cores: {time:+.1}% time, and {memory:+.2} MB for each further thread");
    }
}

fn main() {
    let args = Args::parse();
    if !args.bench {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let workloads = args.inputs.iter().map(|name| Workload::new(name, &args, folder.path()));
    if args.measure {
        return workloads.for_each(|workload| measure(&workload));
    }
    #[cfg(target_os = "linux")]
    {
        predict::check_method();
        workloads.for_each(|workload| predict::run(&workload));
    }
    #[cfg(not(target_os = "linux"))]
    eprintln!("Predictions need Linux; --measure works here.");
}
