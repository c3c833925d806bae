//! The results, as JSON has them and as a table.

use super::{machine, measure::Subject};
use crate::{Error, Result};
use serde::Serialize;

#[derive(Serialize)]
pub struct Report {
    version: &'static str,
    /// The version of the standard set, if that is what was run.
    standard_set: Option<u32>,
    cpu: String,
    /// The CPUs that affinity and the cgroup allow.
    pub cores: usize,
    /// Whether other programs were seen to take enough of them to spoil the figures.
    pub busy: bool,
    pub runs: Vec<Run>,
}

/// One scene on one number of threads, with one tile and instruction set.
#[derive(Default, Serialize)]
pub struct Run {
    pub scene: String,
    pub width: u32,
    pub height: u32,
    pub samples: u32,
    pub threads: usize,
    pub tile: String,
    pub simd: &'static str,
    pub load_s: f64,
    pub build_s: f64,
    /// The median of `times_s`.
    pub render_s: f64,
    pub times_s: Vec<f64>,
    pub rays: u64,
    pub mrays_per_s: f64,
    pub mrays_per_s_stddev: Option<f64>,
    pub speedup: f64,
    pub efficiency: f64,
    pub image_hash: String,
    pub repeats_agree: bool,
    /// The mean number of CPUs that other programs kept busy meanwhile, if that is known.
    pub other_cpus: Option<f64>,
}

impl Report {
    pub fn new(standard_set: Option<u32>) -> Self {
        Self {
            version: env!("CARGO_PKG_VERSION"),
            standard_set,
            cpu: machine::cpu_name().filter(|name| !name.is_empty()).unwrap_or_else(|| std::env::consts::ARCH.into()),
            cores: std::thread::available_parallelism().map_or(1, usize::from),
            busy: false,
            runs: Vec::new(),
        }
    }

    /// One line on what was run, and where.
    pub fn machine(&self) -> String {
        let Self { version, cpu, cores, .. } = self;
        let set = self.standard_set.map_or(String::new(), |set| format!(", standard set {set}"));
        format!("spherule {version}{set}, {cpu}, {cores} logical CPU{}", if *cores == 1 { "" } else { "s" })
    }

    /// Adds a run, with its speed-up over the first of its series.
    pub fn add(&mut self, mut run: Run) -> &Run {
        let first = self.runs.iter().find(|other| other.series() == run.series()).unwrap_or(&run);
        run.speedup = first.threads as f64 * (first.render_s / run.render_s);
        run.efficiency = run.speedup / run.threads as f64;
        self.runs.push(run);
        &self.runs[self.runs.len() - 1]
    }
}

/// Fails unless every render of each scene gave the same picture.
pub fn check_hashes(runs: &[Run]) -> Result<()> {
    let setup = |run: &Run| format!("--threads {} --tile {} --simd {}", run.threads, run.tile, run.simd);
    let fault = runs.chunk_by(|a, b| a.scene == b.scene).find_map(|runs| {
        let first = &runs[0];
        let odd = runs.iter().find(|run| !run.repeats_agree || run.image_hash != runs[0].image_hash)?;
        Some(match odd.repeats_agree {
            true => format!("{} gave another picture with {} than with {}", odd.scene, setup(odd), setup(first)),
            false => format!("{} gave different pictures when repeated with {}", odd.scene, setup(odd)),
        })
    });
    let help = "unless its files changed meanwhile, this machine or spherule has a fault; please report it";
    fault.map_or(Ok(()), |fault| Err(Error::new(fault).help(help)))
}

pub fn heading(subject: &Subject) -> String {
    let Subject { name, size: [width, height], samples, .. } = subject;
    let names = ["threads", "tile", "SIMD", "load s", "build s", "render s", "Mrays/s", "spread", "speed-up"];
    let names = names.into_iter().chain(["efficiency", "image hash"]);
    format!("\n{name}, {width}x{height}, {samples} samples\n{}", line(names))
}

impl Run {
    /// What runs that differ only in their threads have in common.
    pub fn series(&self) -> [&str; 3] {
        [&self.scene, &self.tile, self.simd]
    }

    pub fn row(&self) -> String {
        let [load, build, render] = [self.load_s, self.build_s, self.render_s].map(|seconds| format!("{seconds:.3}"));
        let spread = self.mrays_per_s_stddev.map(|spread| format!("±{:.1}%", 100.0 * spread / self.mrays_per_s));
        line([
            &self.threads.to_string(),
            &self.tile,
            self.simd,
            &load,
            &build,
            &render,
            &format!("{:.1}", self.mrays_per_s),
            spread.as_deref().unwrap_or("-"),
            &format!("{:.2}", self.speedup),
            &format!("{:.0}%", 100.0 * self.efficiency),
            &self.image_hash,
        ])
    }
}

fn line<'a>(cells: impl IntoIterator<Item = &'a str>) -> String {
    let widths = [7, 7, 7, 7, 8, 9, 8, 7, 9, 11, 17];
    cells.into_iter().zip(widths).map(|(cell, width)| format!("{cell:>width$}")).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(scene: &str, threads: usize, image_hash: &str) -> Run {
        Run { scene: scene.into(), threads, image_hash: image_hash.into(), repeats_agree: true, ..Run::default() }
    }

    #[test]
    fn only_another_picture_of_the_same_scene_is_a_failure() {
        let mut runs = [run("a", 1, "x"), run("a", 2, "x"), run("b", 1, "y"), run("b", 4, "y")];
        assert_eq!(check_hashes(&runs), Ok(()));
        runs[3].image_hash = "x".into();
        assert!(check_hashes(&runs).unwrap_err().to_string().starts_with("b gave another picture with --threads 4"));
        runs[0].repeats_agree = false;
        assert!(check_hashes(&runs).unwrap_err().to_string().starts_with("a gave different pictures when repeated"));
    }
}
