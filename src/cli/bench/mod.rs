//! `spherule bench`.

mod machine;
mod measure;
mod plot;
mod report;
mod workload;

use super::{
    args::{SceneArgs, too_many_threads, values},
    print, tell, warn,
};
use crate::{Error, Result, SimdLevel, output::Destination, render::Tile};
use machine::{Load, Usage};
use measure::Subject;
use report::Report;
use std::{path::PathBuf, process::ExitCode};
use workload::{STANDARD, Workload};

#[derive(clap::Args)]
#[group(skip)]
#[command(mut_arg("path", |input| input.required(false).default_value(STANDARD).help(
    "A scene file, a particle or mesh file, a built-in scene, or the standard set of workloads"
)))]
pub struct Args {
    /// Thread counts [default: 1, 2, 4 and so on, and all that affinity and the cgroup allow]
    #[arg(long, value_name = "N,N", value_delimiter = ',', value_parser = values::threads())]
    threads: Vec<u16>,
    /// Tile shapes, such as 8x8,32x32,rows [default: by the sample count]
    #[arg(long, value_name = "WxH,WxH", value_delimiter = ',', value_parser = values::tile)]
    tile: Vec<Tile>,
    /// Instruction sets: auto, baseline, or levels such as avx2
    #[arg(long, value_name = "LEVEL,LEVEL", value_delimiter = ',', default_value = "auto", value_parser = SimdLevel::named)]
    simd: Vec<SimdLevel>,
    /// Renders behind each row [default: at least 3, and as many as take a second]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    repeats: Option<u16>,
    /// The spheres in the standard set's large workload [default: 16000000]
    #[arg(long, value_name = "N", conflicts_with = "path", value_parser = clap::value_parser!(u32).range(1..))]
    spheres: Option<u32>,
    /// Write the results to this file, or with - to standard output
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Plot them against ideal scaling in this .svg file
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    scene: SceneArgs,
}

impl Args {
    /// In rising order, so that the count which the others are compared with comes first.
    fn thread_counts(&self, cores: usize) -> Vec<usize> {
        let mut counts: Vec<_> = self.threads.iter().map(|&count| usize::from(count)).collect();
        if counts.is_empty() {
            counts.extend((0..=cores.ilog2()).map(|doublings| 1 << doublings).chain([cores]));
        }
        counts.sort_unstable();
        counts.dedup();
        counts
    }

    /// Each instruction set with each tile, once.
    fn variants(&self, samples: u32) -> Vec<(SimdLevel, Tile)> {
        let tiles = if self.tile.is_empty() { &[Tile::for_samples(samples)] } else { &self.tile[..] };
        let mut variants = Vec::<(SimdLevel, Tile)>::new();
        for (simd, tile) in self.simd.iter().flat_map(|&simd| tiles.iter().map(move |&tile| (simd, tile))) {
            if !variants.iter().any(|seen| (seen.0.name(), seen.1) == (simd.name(), tile)) {
                variants.push((simd, tile));
            }
        }
        variants
    }
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let json = args.json.as_ref().map(Destination::new).transpose()?;
    let plot = args.plot.as_deref().map(plot_file).transpose()?;
    let outputs: Vec<_> = json.iter().chain(&plot).collect();
    let output_is_taken = outputs.iter().any(|output| output.is_standard_output());
    let show = |text: &str| {
        if output_is_taken {
            tell(text);
            return Ok(());
        }
        print(text).map(drop)
    };

    let (workloads, set) = Workload::choose(&args.scene, args.spheres);
    let mut report = Report::new(set);
    let counts = args.thread_counts(report.cores);
    for workload in &workloads {
        for &threads in &counts {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(too_many_threads)?;
            let subject = pool.install(|| Subject::prepare(workload, &outputs))?;
            if report.runs.is_empty() {
                show(&report.machine())?;
                warn_if_busy(&mut report, Load::measure());
            }
            if threads == counts[0] {
                subject.warnings.iter().for_each(warn);
                show(&report::heading(&subject))?;
            }
            for (simd, tile) in args.variants(subject.samples) {
                let before = Usage::now();
                let mut run = pool.install(|| subject.measure(simd, tile, args.repeats))?;
                let load = before.and_then(|usage| usage.load_since());
                run.other_cpus = load.map(|load| load.other_cpus);
                show(&report.add(run).row())?;
                warn_if_busy(&mut report, load);
            }
        }
    }
    if let least @ 2.. = counts[0] {
        show(&format!("\nOne thread was not measured, so {least} threads count as a speed-up of {least}."))?;
    }
    json.iter().try_for_each(|json| json.write_bytes(format!("{:#}\n", serde_json::json!(report))))?;
    plot.iter().try_for_each(|plot| plot.write_bytes(plot::draw(&report)?))?;
    report::check_hashes(&report.runs).map(|()| ExitCode::SUCCESS)
}

/// Warns the first time that `load` is high enough to spoil the figures.
fn warn_if_busy(report: &mut Report, load: Option<Load>) {
    if let Some(Load { other_cpus, allowed_cpus }) = load.filter(|load| load.is_busy() && !report.busy) {
        report.busy = true;
        warn(format_args!(
            "this machine is busy: other programs use {other_cpus:.1} of {allowed_cpus} CPUs, so the figures will be \
             too low; measure on an idle one"
        ));
    }
}

fn plot_file(path: &std::path::Path) -> Result<Destination> {
    if path.extension().is_some_and(|extension| !extension.eq_ignore_ascii_case("svg")) {
        return Err(Error::new("a plot is an SVG file").in_file(path).help("give it a name that ends in .svg"));
    }
    Destination::new(path)
}
