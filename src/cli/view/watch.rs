//! Loads the frame that the slider asks for, and loads again when a file is saved.

use super::{Args, session::Session, shown::Loaded};
use crate::cli::{tell, warn};
use serde_json::{Map, Value};
use spherule::{Result, World, load::Loader};
use std::{
    collections::{BTreeMap, BTreeSet},
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    time::Duration,
};

/// Files are polled, since network file systems send no notice of what other machines write.
const POLL: Duration = Duration::from_millis(150);

/// What changes when a file is written or replaced, if it exists.
type Stamp = Option<(u64, u64, i64, i64)>;

#[derive(Default)]
pub struct Watcher {
    /// The loader of the files as they are, unless they failed.
    loader: Option<Loader>,
    /// Each file as it was when it was read.
    files: BTreeMap<PathBuf, Stamp>,
    /// The frame that was loaded or tried last.
    frame: usize,
    /// The frame that the scene named when it was last read.
    own_frame: usize,
    warned: BTreeSet<String>,
}

impl Watcher {
    /// Reads and builds `frame`, or the scene's own if that has changed.
    pub fn load(&mut self, args: &Args, frame: usize) -> Result<Loaded> {
        (self.loader, self.frame) = (None, frame);
        self.watch(&args.scene.input.path);
        let scene = args.scene.open([])?;
        if scene.animation.frame != self.own_frame {
            (self.frame, self.own_frame) = (scene.animation.frame, scene.animation.frame);
        }
        self.watch_named(&serde_json::to_value(&scene).unwrap_or_default());
        let mut at_frame = scene.clone();
        at_frame.animation.frame = self.frame;
        let mut loader = Loader::new(at_frame)?;
        let shot = loader.still();
        loader.inputs().iter().for_each(|file| self.watch(file));
        let (shot, settings, warnings) = (shot?, loader.settings(), loader.take_warnings());
        warnings.iter().filter(|&warning| self.warned.insert(warning.clone())).for_each(warn);
        let world = World::compile(shot.stage)?;
        self.loader = Some(loader);
        Ok(Loaded { scene, frame: self.frame, world, camera: shot.camera, settings, legends: shot.legends, warnings })
    }

    pub fn follow(mut self, session: &Session) {
        self.count_frames(session);
        let mut before = self.files.clone();
        loop {
            let frame = session.wait(POLL, |state| state.loading).frame;
            let now: BTreeMap<_, _> = self.files.keys().map(|file| (file.clone(), stamp(file))).collect();
            // A file that is still changing may be half written.
            let is_saved = now != self.files && now == before;
            before = now;
            if is_saved {
                self.files.clone_from(&before);
            } else if !session.state().loading {
                continue;
            }
            session.update(|state| state.loading = true);
            match self.load(&session.args, frame) {
                Ok(loaded) => session.show(loaded),
                Err(error) => {
                    tell(format_args!("error: {error}"));
                    session.update(|state| state.error = Some(error.to_string()));
                }
            }
            session.update(|state| {
                // The slider may have moved on meanwhile.
                state.loading = state.frame != frame;
                state.frame = if state.loading { state.frame } else { self.frame };
            });
            if is_saved {
                self.count_frames(session);
            }
        }
    }

    /// Counting passes over a whole trajectory, so it comes after the picture.
    fn count_frames(&mut self, session: &Session) {
        match self.loader.as_mut().map(Loader::frame_count) {
            Some(Ok(frames)) => session.update(|state| state.frames = frames.max(1)),
            Some(Err(error)) => session.update(|state| state.error = Some(error.to_string())),
            None => {}
        }
    }

    /// Watches each file that a part of a scene names. A loader knows only those that it could read.
    fn watch_named(&mut self, part: &Value) {
        let files = ["file", "topology"].into_iter().filter_map(|key| part[key].as_str());
        files.for_each(|file| self.watch(file.as_ref()));
        let (entries, values) =
            (part.as_array().into_iter().flatten(), part.as_object().into_iter().flat_map(Map::values));
        entries.chain(values).for_each(|inner| self.watch_named(inner));
    }

    fn watch(&mut self, file: &Path) {
        self.files.entry(file.to_owned()).or_insert_with(|| stamp(file));
    }
}

fn stamp(file: &Path) -> Stamp {
    file.metadata().ok().map(|found| (found.ino(), found.len(), found.ctime(), found.ctime_nsec()))
}
