//! What is known and checked of a movie before any frame is read or any file is made.

use super::{
    Frames, Options, Shard, default_names, frames::Pattern, identity::Run, progressive::ProgressiveFilm,
    record::Record, room, sources::Watched,
};
use crate::{
    Notice, Result,
    load::Loader,
    output::{Destination, Look, PictureFile, Video},
};
use std::path::PathBuf;

pub(super) struct Preflight {
    pub(super) frames: Vec<usize>,
    /// How many frames or views the scene has.
    pub(super) count: usize,
    pub(super) pattern: Pattern,
    /// Whether the frames are kept for a video, which this run or a later one encodes.
    pub(super) is_for_video: bool,
    /// The video, if this run is to encode one.
    pub(super) video: Option<Video>,
    /// Whether the user has not named the frames.
    pub(super) has_default_names: bool,
    is_in_batch: bool,
    pub(super) look: Look,
    /// The width and height of a frame's file.
    pub(super) size: [u32; 2],
    pub(super) run: Run,
    pub(super) trajectories: Vec<Watched>,
}

impl Preflight {
    pub(super) fn new(loader: &mut Loader, options: &Options, frames: Frames) -> Result<Self> {
        let scene = loader.scene();
        let pattern = Pattern::new(&options.output)?;
        let look = Look::new(&scene.image, &[]);
        ProgressiveFilm::new(scene, options, Shard::WHOLE, None)?;
        let size = room::picture_size(&scene.image);
        let is_for_video = Video::is_named_by(&options.output);
        let video = is_for_video.then(|| Video::new(&options.output, &look)).transpose()?;
        let video = video.filter(|_| options.shard.is_none());
        let fps = loader.scene().animation.frames_per_second();
        video.iter().try_for_each(|video| video.try_encoder(size, fps))?;
        let trajectories = scene.particles.iter().filter_map(|given| Watched::new(&given.file)).collect();
        let run = Run::new(loader, options, &pattern)?;
        let count = run.viewpoints.as_ref().map_or_else(|| loader.frame_count(), |views| Ok(views.count()))?;
        let frames = frames.list(count)?;
        let has_default_names = is_for_video || options.output_is_default;
        Ok(Self {
            frames,
            count,
            pattern,
            is_for_video,
            video,
            has_default_names,
            is_in_batch: options.is_in_batch,
            look,
            size,
            run,
            trajectories,
        })
    }

    /// Refuses `frames` whose default names somebody's files have. With `trusts_records`, one that spherule once wrote
    /// is not read: the run that comes to render it checks it then.
    pub(super) fn check_names(&self, frames: &[usize], inputs: &[PathBuf], trusts_records: bool) -> Result<()> {
        if !self.has_default_names {
            return Ok(());
        }
        let taken = self.pattern.existing().into_iter().filter(|frame| frames.binary_search(frame).is_ok());
        let is_unknown = |path: &PathBuf| !trusts_records || Record::last_kept(path).is_none();
        let mut unknown = taken.map(|frame| self.pattern.path(frame)).filter(is_unknown);
        unknown.try_for_each(|path| default_names::check(&path, inputs, self.is_in_batch))
    }

    /// Refuses `frames` that plainly do not fit on the disk of `first`.
    pub(super) fn check_room(&self, first: &PictureFile, frames: &[usize]) -> Result<()> {
        first.destination().check_room(room::least_bytes(first.format(), self.size, &self.look), self.missing(frames))
    }

    /// Warns if the `later` frames will not fit, should they be about as large as the one `written`.
    pub(super) fn room_warning(&self, written: usize, later: &[usize]) -> Option<Notice> {
        let path = self.pattern.path(written);
        let error = Destination::new(&path).ok()?.check_room(path.metadata().ok()?.len(), self.missing(later)).err()?;
        Some(Notice::Warning(error.reworded(|text| format!("going by this frame, {text}")).to_string()))
    }

    /// How many of `frames` have no file yet.
    fn missing(&self, frames: &[usize]) -> u64 {
        let existing = self.pattern.existing();
        frames.iter().filter(|frame| existing.binary_search(frame).is_err()).count() as u64
    }
}
