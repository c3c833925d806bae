//! `spherule render` with several inputs, or with a folder for its output.

use super::{args::Given, expanded, progress::Progress, render, signals::Signals, tell};
use crate::{
    Error, Result,
    job::{Batch, Frames, Report, Shard},
    limits, load,
    output::{Destination, Format, Look},
    scene::Scene,
};
use std::{
    fs,
    panic::{AssertUnwindSafe, catch_unwind},
    path::{Path, PathBuf},
    process::ExitCode,
    sync::Arc,
    time::Instant,
};

/// The arguments that change no picture, or that each input's own fingerprint covers.
const UNSEEN: [&str; 12] = [
    "path",
    "more",
    "output",
    "quiet",
    "preview",
    "stats_json",
    "checkpoint",
    "checkpoint_every",
    "shard",
    "threads",
    "tile",
    "simd",
];
/// The keys that not every format can follow.
const FORMAT_KEYS: [&str; 3] = ["image.layers", "image.transparent", "image.bit_depth"];
/// The summary names at most this many inputs that failed.
const MOST_NAMED: usize = 20;
/// What a list's paths and their names take, for each of its bytes.
const MEMORY_PER_BYTE: u64 = 16;

/// What became of a run's inputs.
#[derive(Default)]
struct Tally {
    rendered: usize,
    skipped: usize,
    failed: Vec<(PathBuf, Error)>,
    rays: u64,
}

/// The file that `argument` names if it is `@FILE`, and no file itself.
pub fn list_in(argument: &Path) -> Option<&Path> {
    argument.to_str()?.strip_prefix('@').filter(|_| !argument.exists()).map(Path::new)
}

/// The batch that `args` ask for. It reads no input and makes no file.
pub fn open(args: &Given<render::Args>) -> Result<Batch> {
    let mut inputs = Vec::new();
    for argument in args.inputs() {
        match list_in(argument) {
            Some(list) => inputs.extend(read_list(list).map_err(|error| error.in_file(list))?),
            None => inputs.push(argument.to_owned()),
        }
    }
    let options = args.options();
    if options.output_is_default || !may_be_folder(&options.output) {
        return Err(without_folder(args));
    }
    let settings = format!("{:?}", args.words(&UNSEEN));
    let extension = args.format.as_deref().unwrap_or("png");
    check_format(args, extension)?;
    Batch::new(inputs, options, extension, args.frames().is_some(), &settings)
}

/// Refuses flags that ask for more than the format holds, which would fail for every input.
fn check_format(args: &render::Args, extension: &str) -> Result<()> {
    let is_of_format = |change: &String| FORMAT_KEYS.iter().any(|key| change.starts_with(key));
    let overrides: Vec<_> = args.scene.overrides().filter(is_of_format).collect();
    let look = Look::new(&Scene::parse("", Path::new(""), &overrides)?.image, &[]);
    let check = |extension: &str| {
        Format::named_by(&Path::new("picture").with_extension(extension)).map_or(Ok(()), |format| format.check(&look))
    };
    let fitting = if check("png").is_ok() { "png" } else { "exr" };
    check(extension).map_err(|error| error.help(format!("give --format {fitting}")))
}

fn read_list(list: &Path) -> Result<Vec<PathBuf>> {
    let unreadable = |error| Error::from(error).reworded(|cause| format!("this list cannot be read: {cause}"));
    let bytes = list.metadata().map_err(unreadable)?.len();
    limits::check_memory(bytes.saturating_mul(MEMORY_PER_BYTE), "this list of inputs")?;
    let text = fs::read_to_string(list).map_err(unreadable)?;
    let lines = text.trim_start_matches('\u{feff}').lines().filter(|line| !line.trim().is_empty());
    let path_in = |line: &str| PathBuf::from(if Path::new(line).exists() { line } else { line.trim() });
    let inputs: Vec<_> = lines.map(path_in).collect();
    if inputs.is_empty() || text.contains('\0') {
        return Err(Error::new("this is no list of inputs").help("write one path on each line"));
    }
    Ok(inputs)
}

fn may_be_folder(output: &Path) -> bool {
    let names_file = Format::named_by(output).is_some() || Frames::are_implied_by(output) || output.is_file();
    render::ends_as_folder(output) || output.is_dir() || !(names_file || Destination::names_standard_output(output))
}

fn without_folder(args: &render::Args) -> Error {
    let help = "name a folder for a picture of each, as with -o out/";
    let names: Vec<_> = args.inputs().map(|input| input.to_string_lossy()).collect();
    match expanded::series_of(&names).filter(|_| args.inputs().all(Path::is_file)) {
        Some(series) => expanded::refusal(names.len(), &format!("{series}; or {help}")),
        None => Error::new("several inputs need a folder for their pictures").help(help),
    }
}

pub fn run(args: &Given<render::Args>, signals: &Arc<Signals>, began: Instant) -> Result<ExitCode> {
    let batch = open(args)?;
    let overrides: Vec<_> = args.defaults()?.into_iter().chain(args.scene.overrides()).collect();
    batch.make_folder()?;
    let stats = args.options().stats.map(Destination::new).transpose()?;
    let read: Vec<_> = args.inputs().filter_map(list_in).chain(batch.inputs().iter().map(PathBuf::as_path)).collect();
    stats.iter().try_for_each(|stats| stats.spare(&read))?;
    let scene_of = |input: &Path| {
        let scene = args.suited_to_output(args.scene.input.with_frame_numbered(load::open(input, &overrides)?)?)?;
        let frames = args.frames_of(&scene);
        Ok((scene, frames))
    };

    let share = batch.share(args.long.shard.unwrap_or(Shard::WHOLE));
    let mut tally = Tally::default();
    for (done, &index) in share.iter().enumerate() {
        signals.set_at_risk(false);
        if signals.exit_status() != 0 {
            break;
        }
        if batch.is_finished(index) {
            tally.skipped += 1;
            continue;
        }
        let progress = Progress::start(signals.clone(), args.quiet, false)?;
        let outcome = catch_unwind(AssertUnwindSafe(|| batch.render(index, &progress, &scene_of)));
        drop(progress);
        let outcome = outcome.unwrap_or_else(|_| Err(Error::new("internal error").help("please report this bug")));
        let place = format!("[{}/{}]", done + 1, share.len());
        match tally.add(&batch.inputs()[index], outcome) {
            Some(report) if !args.quiet => tell(format_args!("{place} {}", render::outcome(args, &report, None))),
            _ => {}
        }
    }
    let is_interrupted = tally.rendered + tally.skipped + tally.failed.len() < share.len();
    stats.iter().try_for_each(|stats| stats.write_bytes(tally.to_json(is_interrupted, began)))?;
    if !args.quiet || is_interrupted || !tally.failed.is_empty() {
        tell(format_args!("{}: {}", args.output().display(), tally.summary(began)));
    }
    if is_interrupted {
        tell("interrupted\nhelp: run the same command again to go on");
        return Ok(signals.exit_status().into());
    }
    Ok(if tally.failed.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// The first few of `inputs`, each on a line of its own.
pub fn named(inputs: &mut dyn ExactSizeIterator<Item = &PathBuf>) -> String {
    let more = inputs.len().saturating_sub(MOST_NAMED);
    let lines = inputs.take(MOST_NAMED).map(|input| format!("\n  {}", input.display()));
    lines.chain((more > 0).then(|| format!("\n  and {more} more"))).collect()
}

impl Tally {
    /// Counts an input, and tells why it failed or gives the report of one that is finished.
    fn add(&mut self, input: &Path, outcome: Result<Report>) -> Option<Report> {
        match outcome {
            Ok(report) => {
                self.rays += report.rays;
                self.rendered += usize::from(!report.interrupted);
                (!report.interrupted).then_some(report)
            }
            Err(error) => {
                let owner = if error.file() == Some(input) { String::new() } else { format!("{}: ", input.display()) };
                tell(format_args!("error: {owner}{error}"));
                self.failed.push((input.to_owned(), error));
                None
            }
        }
    }

    fn summary(&self, began: Instant) -> String {
        let Self { rendered, skipped, failed, .. } = self;
        let seconds = began.elapsed().as_secs_f64();
        let rendered = render::counted(*rendered, "input");
        let summary =
            format!("{rendered} rendered, {skipped} already finished, {} failed, {seconds:.2} s", failed.len());
        match failed.is_empty() {
            true => summary,
            false => format!("{summary}\nfailed:{}", named(&mut failed.iter().map(|(input, _)| input))),
        }
    }

    fn to_json(&self, is_interrupted: bool, began: Instant) -> String {
        let failure = |(input, error): &(PathBuf, Error)| serde_json::json!({ "input": input.to_string_lossy(), "error": error.to_string() });
        let stats = serde_json::json!({
            "rendered": self.rendered,
            "skipped": self.skipped,
            "failed": serde_json::Value::from_iter(self.failed.iter().map(failure)),
            "rays": self.rays,
            "total_s": began.elapsed().as_secs_f64(),
            "interrupted": is_interrupted,
        });
        format!("{stats:#}\n")
    }
}
