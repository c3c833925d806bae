//! Many inputs with the same settings, each to a picture or a folder of its own.

mod names;
mod owner;

use super::{
    Frames, Job, Observer, Options, Report, Shard, fingerprint,
    frames::Pattern,
    record::{self, Record},
    sources,
};
use crate::{Error, ErrorKind, Result, formats::particles::series, load::Loader, output::Destination, scene::Scene};
use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
    time::Instant,
};

/// Gives the scene of an input, and its frames unless it is a still.
type Open<'a> = &'a dyn Fn(&Path) -> Result<(Scene, Option<Frames>)>;

/// Inputs, and where their pictures go.
pub struct Batch {
    inputs: Vec<PathBuf>,
    names: Vec<String>,
    /// Its `output` is the folder, and its `cameras` a name in the folder of each input.
    options: Options,
    extension: String,
    /// Whether each input has numbered pictures.
    is_numbered: bool,
    /// The fingerprint of all that is the same for every input.
    settings: String,
}

impl Batch {
    /// `settings` is any text that differs when the pictures might. An input that is listed twice counts once.
    pub fn new(
        mut inputs: Vec<PathBuf>,
        options: Options,
        extension: &str,
        is_numbered: bool,
        settings: &str,
    ) -> Result<Self> {
        if let Some(cameras) = options.cameras.as_ref().filter(|path| !is_bare_name(path)) {
            return Err(Error::new("each input's cameras go into its own folder, so this must be a bare name")
                .in_file(cameras)
                .help("write --write-cameras transforms.json"));
        }
        let mut seen = BTreeSet::new();
        let absolute = |path: &PathBuf| std::path::absolute(path).unwrap_or_else(|_| path.clone());
        inputs.retain(|input| seen.insert(absolute(input)));
        let names = names::distinct(&Vec::from_iter(inputs.iter().map(absolute)));
        let settings = fingerprint::of_bytes(format!("{} {settings}", env!("CARGO_PKG_VERSION")).as_bytes());
        Ok(Self { inputs, names, options, extension: extension.to_owned(), is_numbered, settings })
    }

    /// Its inputs. The other methods take a number in this list.
    pub fn inputs(&self) -> &[PathBuf] {
        &self.inputs
    }

    /// The numbers of a shard's inputs.
    pub fn share(&self, shard: Shard) -> Vec<usize> {
        (shard.index() as usize..self.inputs.len()).step_by(shard.count() as usize).collect()
    }

    /// Makes the folder for the records, and the one above it that was asked for.
    pub fn make_folder(&self) -> Result<()> {
        super::frames::make_folder(&self.options.output)?;
        super::frames::make_folder(&self.options.output.join(record::FOLDER))
    }

    /// Whether an input's pictures are as a run with these settings left them, and so are the files that it read.
    pub fn is_finished(&self, index: usize) -> bool {
        let Ok(text) = fs::read(self.seal_path(index)) else { return false };
        let lines = serde_json::from_slice::<Vec<String>>(&text).unwrap_or_default();
        let Some((seal, read)) = lines.split_first() else { return false };
        *seal == self.seal(index, &self.key(index), &Vec::from_iter(read.iter().map(PathBuf::from)))
    }

    /// Renders the scene that `open` gives for an input.
    pub fn render(&self, index: usize, observer: &dyn Observer, open: Open) -> Result<Report> {
        let began = Instant::now();
        let key = self.key(index);
        let options = self.options_of(index, &key);
        self.check_owner(index)?;
        let (scene, frames) = open(&self.inputs[index])?;
        let loader = Loader::new(scene)?;
        self.claim(index)?;
        let job = Job::new(&options, observer, began)?;
        let folder = self.own_folder(index);
        folder.iter().try_for_each(|folder| super::frames::make_folder(folder))?;
        let outcome = match frames {
            Some(frames) => job.movie(loader, frames),
            None => job.still(loader),
        };
        // Only an empty folder is removed.
        let report = outcome.inspect_err(|_| drop(folder.map(fs::remove_dir)))?;
        if report.interrupted || report.written.as_ref() != Some(&options.output) {
            return Ok(report);
        }
        if !self.is_numbered {
            // Only a PNG says who wrote it.
            Record::default().keep(&options.output)?;
        }
        let read = report.inputs.iter().map(|path| path.to_string_lossy().into_owned());
        let lines: serde_json::Value = [self.seal(index, &key, &report.inputs)].into_iter().chain(read).collect();
        let path = self.seal_path(index);
        // A seal that is lost or torn only costs rendering again, so it is not synced.
        fs::write(&path, lines.to_string()).map_err(|error| Error::from(error).in_file(&path))?;
        options.checkpoint.map(fs::remove_file);
        Ok(report)
    }

    /// Differs between batches of other inputs or settings.
    pub(super) fn fingerprint(&self) -> String {
        fingerprint::of_bytes(format!("{} {:?}", self.settings, self.inputs).as_bytes())
    }

    /// Refuses a folder that cannot be written, or made.
    pub(super) fn check_folder(&self) -> Result<()> {
        let folder = &self.options.output;
        if folder.is_file() {
            return Err(Error::new("this is a file, and no folder").with_kind(ErrorKind::Io).in_file(folder));
        }
        let probe = if folder.is_dir() { folder.join("probe") } else { folder.with_added_extension("probe") };
        Destination::new(probe).map(drop)
    }

    fn own_folder(&self, index: usize) -> Option<PathBuf> {
        (self.is_numbered || self.options.cameras.is_some()).then(|| self.options.output.join(&self.names[index]))
    }

    fn output(&self, index: usize) -> PathBuf {
        let stem = if self.is_numbered { "frame_####" } else { &self.names[index] };
        let folder = self.own_folder(index).unwrap_or_else(|| self.options.output.clone());
        folder.join(format!("{stem}.{}", self.extension))
    }

    /// The file of a still, or the numbered ones that exist.
    fn pictures(&self, index: usize) -> Vec<PathBuf> {
        let output = self.output(index);
        match Pattern::new(&output).ok().filter(|_| self.is_numbered) {
            Some(pattern) => pattern.existing().into_iter().map(|frame| pattern.path(frame)).collect(),
            None => vec![output],
        }
    }

    fn cameras(&self, index: usize) -> Option<PathBuf> {
        Some(self.own_folder(index)?.join(self.options.cameras.as_ref()?))
    }

    /// The checkpoint is named by the `key`, so that no other input meets it, nor this one after a change.
    fn options_of(&self, index: usize, key: &str) -> Options {
        Options {
            output: self.output(index),
            output_is_default: true,
            is_in_batch: true,
            cameras: self.cameras(index),
            checkpoint: self.options.checkpoint.as_ref().map(|path| path.with_added_extension(&key[..12])),
            stats: None,
            shard: None,
            ..self.options.clone()
        }
    }

    /// The fingerprint of the settings and the input itself, before it is read.
    fn key(&self, index: usize) -> String {
        let input = &self.inputs[index];
        let stamp = sources::stamp_of(&series::files_of(input));
        fingerprint::of_bytes(format!("{} {} {stamp}", self.settings, self.names[index]).as_bytes())
    }

    /// The fingerprint of that, of all files that were `read` for the input, and of those that it has now.
    fn seal(&self, index: usize, key: &str, read: &[PathBuf]) -> String {
        let mut written = self.pictures(index);
        written.extend(self.cameras(index));
        fingerprint::of_bytes(format!("{key} {} {}", sources::stamp_of(read), sources::stamp_of(&written)).as_bytes())
    }

    /// Each format has its own, so that rendering one does not unseal another.
    fn seal_path(&self, index: usize) -> PathBuf {
        self.options.output.join(record::FOLDER).join(format!("{}.{}.finished", self.names[index], self.extension))
    }
}

fn is_bare_name(path: &Path) -> bool {
    path.file_name() == Some(path.as_os_str()) && !Destination::names_standard_output(path)
}
