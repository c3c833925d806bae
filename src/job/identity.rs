//! Which movie a run's frames belong to. Later runs and other shards keep its layout as its trajectory grows.

use super::{Options, fingerprint, frames::Pattern, reader::LoadedFrame, record::Record, sources, stored};
use crate::{
    Result,
    load::{Loader, MovieLayout, Viewpoints},
    output::Destination,
    stage::Camera,
};
use serde::{Deserialize, Serialize};
use std::{fs, path::PathBuf};

/// What the first run of a movie settled, as it is stored beside the frames.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Settled {
    /// The stamp of the files. While it stays, the layout needs no check.
    files: String,
    /// The fingerprint of the last stage that was surveyed, which tells one trajectory from another.
    stage: String,
    layout: MovieLayout,
}

/// The settings and files of a run, before anything is read.
pub(super) struct Run {
    /// The fingerprint of the scene without its paths, which may differ from machine to machine.
    scene: String,
    /// The sample count and what else ends a frame. They may change under a checkpoint, so the layout outlasts them.
    effort: String,
    files_before: String,
    has_checkpoint: bool,
    pattern: Pattern,
    /// What it renders in place of frames.
    pub(super) viewpoints: Option<Viewpoints>,
}

/// A movie whose layout is settled.
pub(super) struct Identity {
    /// The same for all runs whose frames may stand in one movie.
    pub(super) movie: String,
    /// The fingerprint of that and of the files. While it stays, a finished frame need not even be read.
    sources: String,
    pub(super) source: FrameSource,
    pub(super) stages: fingerprint::Stages,
    /// The stage of all frames, if only the camera moves.
    pub(super) unchanging: Option<LoadedFrame>,
}

/// What decides a movie's frames.
pub(super) enum FrameSource {
    Timeline(Box<Settled>),
    /// The cameras of one still, which needs no layout.
    Views(Vec<Camera>),
}

impl Run {
    pub(super) fn new(loader: &mut Loader, options: &Options, pattern: &Pattern) -> Result<Self> {
        let mut scene = loader.scene().clone();
        let effort = format!("{:?}", (env!("CARGO_PKG_VERSION"), scene.render.samples, options.noise, options.time));
        scene.render.samples = 1;
        scene.animation.frame = 0;
        scene.animation.posed = false;
        // Without an animation, another rate only encodes the same frames again.
        if !scene.meshes.iter().any(|mesh| crate::formats::mesh::may_move(&mesh.file)) {
            scene.animation.fps = None;
        }
        Ok(Self {
            scene: fingerprint::of_bytes(scene.to_toml_with(|_| Ok(PathBuf::new()))?.as_bytes()),
            effort,
            files_before: sources::stamp(loader),
            has_checkpoint: options.checkpoint.as_ref().is_some_and(|path| path.exists()),
            pattern: pattern.clone(),
            viewpoints: loader.viewpoints()?,
        })
    }

    /// Gives `loader` the stored layout if that still holds and saves work or `is_in_use`, and otherwise a new one.
    pub(super) fn settle(&self, loader: &mut Loader, is_in_use: bool) -> Result<Identity> {
        if let Some(viewpoints) = &self.viewpoints {
            return self.identify_views(loader, viewpoints);
        }
        let frames = loader.data_frames()?;
        let stored = self.stored().filter(|old| frames > 1 && (1..=frames).contains(&old.layout.frames));
        if let Some(old) = stored.filter(|old| is_in_use || self.has_checkpoint || self.has_frames_of(old)) {
            loader.set_movie_layout(old.layout.clone());
            if let Ok(kept) = self.identify(loader, old.layout.clone())
                && let FrameSource::Timeline(settled) = &kept.source
                && settled.stage == old.stage
                && (settled.files == old.files || loader.survey_movie(old.layout.frames).as_ref() == Ok(&old.layout))
            {
                return Ok(kept);
            }
        }
        let layout = loader.survey_movie(frames)?;
        self.identify(loader, layout)
    }

    /// The movie whose layout is stored now, if any.
    pub(super) fn stored_movie(&self) -> Option<String> {
        self.stored().map(|stored| self.movie_of(&stored))
    }

    pub(super) fn store(&self, identity: &Identity) -> Result<()> {
        match &identity.source {
            FrameSource::Timeline(settled) if self.stored().as_ref() != Some(settled) => {
                Destination::new(self.path())?.write_bytes(stored::to_text(&**settled)?)
            }
            _ => Ok(()),
        }
    }

    /// Each scene has a file of its own, so that trying another does not cost this one its layout.
    fn path(&self) -> PathBuf {
        self.pattern.hidden_file(&format!("{}.toml", &self.scene[..12]))
    }

    fn stored(&self) -> Option<Settled> {
        stored::from_text(&fs::read(self.path()).ok()?).ok()
    }

    fn movie_of(&self, settled: &Settled) -> String {
        let all = (&self.scene, &self.effort, &settled.stage, &settled.layout);
        fingerprint::of_bytes(format!("{all:?}").as_bytes())
    }

    fn has_frames_of(&self, settled: &Settled) -> bool {
        let movie = self.movie_of(settled);
        let mut records =
            self.pattern.existing().into_iter().filter_map(|it| Record::last_kept(&self.pattern.path(it)));
        records.any(|record| record.movie == movie)
    }

    fn identify(&self, loader: &mut Loader, layout: MovieLayout) -> Result<Identity> {
        let last = layout.frames - 1;
        // A damaged frame fails when it is rendered, and keeps no other from it.
        let mut stages = fingerprint::Stages::default();
        let mut load = |frame| LoadedFrame::new(loader, frame, &mut stages);
        let loaded = load(last).or_else(|error| (0..last).rev().take(2).find_map(|it| load(it).ok()).ok_or(error))?;
        let settled = Settled { files: self.files(loader), stage: loaded.fingerprint.clone(), layout };
        let movie = self.movie_of(&settled);
        let sources = fingerprint::of_bytes(format!("{movie} {}", settled.files).as_bytes());
        let unchanging = (!loader.stage_changes()?).then_some(loaded);
        Ok(Identity { movie, sources, source: FrameSource::Timeline(settled.into()), stages, unchanging })
    }

    fn identify_views(&self, loader: &mut Loader, viewpoints: &Viewpoints) -> Result<Identity> {
        let (shot, cameras) = loader.views(viewpoints)?;
        let mut stages = fingerprint::Stages::default();
        let loaded = LoadedFrame::of(shot, &mut stages);
        let settings = loader.settings();
        let start = format!("{} {} {}", self.scene, self.effort, loaded.fingerprint);
        let movie = cameras.iter().fold(start, |earlier, camera| fingerprint::of_view(&earlier, camera, &settings));
        let sources = fingerprint::of_bytes(format!("{movie} {}", self.files(loader)).as_bytes());
        Ok(Identity { movie, sources, source: FrameSource::Views(cameras), stages, unchanging: Some(loaded) })
    }

    /// With the stamps from before and after, a file that changed while it was read never passes for the new file.
    fn files(&self, loader: &Loader) -> String {
        fingerprint::of_bytes((self.files_before.clone() + &sources::stamp(loader)).as_bytes())
    }
}

impl FrameSource {
    pub(super) fn camera(&self, loader: &mut Loader, frame: usize) -> Result<Camera> {
        match self {
            Self::Timeline(_) => loader.camera(frame),
            Self::Views(cameras) => Ok(cameras[frame]),
        }
    }
}

impl Identity {
    /// What the record of `frame` holds if it was made from these very files.
    pub(super) fn sources_of(&self, frame: usize) -> String {
        fingerprint::of_bytes(format!("{} {frame}", self.sources).as_bytes())
    }
}
