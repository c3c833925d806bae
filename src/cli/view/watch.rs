//! Loads the frame that the slider asks for, and loads again when a file is saved.

use super::{Args, paint, session::Session, shown::Loaded};
use crate::cli::tell;
use crate::{
    Notice, Result, World,
    load::{Loader, Shot},
    scene::Scene,
};
use glam::DVec3;
use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};
use toml::{Table, Value};

/// Files are polled, since network file systems send no notice of what other machines write.
const POLL: Duration = Duration::from_millis(150);

/// What changes when a file is written or replaced, if it exists.
type Stamp = Option<(file_id::FileId, crate::stamp::Stamp)>;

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
    /// Whether the slider has been moved, after which its frame 0 is the start of the models' animations.
    has_slid: bool,
    /// The place that the user has taken the camera to, if the scene has a focus.
    eye: Option<DVec3>,
    /// What that loader has said.
    notices: Vec<Notice>,
    /// What standard error has had.
    told: BTreeSet<Notice>,
}

impl Watcher {
    /// Reads everything anew, at the same frame unless the scene names another than it did.
    pub fn open(&mut self, args: &Args) -> Result<Loaded> {
        self.loader = None;
        self.notices.clear();
        self.watch(&args.scene.input.path);
        let scene = args.scene.open([])?;
        paint::check_look(&scene.image)?;
        // `--frame -1` names a later frame whenever a trajectory grows, which must not take the slider from the user.
        let has_left_flag = args.scene.input.frame.is_some() && self.frame != self.own_frame;
        if scene.animation.frame != self.own_frame && !has_left_flag {
            self.frame = scene.animation.frame;
        }
        self.own_frame = scene.animation.frame;
        Value::try_from(&scene).iter().for_each(|keys| self.watch_named(keys));
        self.build(args, Loader::new(scene.clone())?, Arc::new(scene))
    }

    /// Goes from `old` to another frame of the same files.
    fn slide(&mut self, args: &Args, old: &Loaded) -> Result<Loaded> {
        let Some(mut loader) = self.loader.take() else { return self.open(args) };
        if loader.scene().has_focus() || loader.stage_changes()? {
            return self.build(args, loader, old.scene.clone());
        }
        let camera = self.loader.insert(loader).camera(self.frame)?;
        let mut loaded = Loaded { frame: self.frame, camera, ..old.clone() };
        loaded.annotations.set_frame(self.frame);
        Ok(loaded)
    }

    fn build(&mut self, args: &Args, mut loader: Loader, scene: Arc<Scene>) -> Result<Loaded> {
        if self.has_slid {
            loader.pose_stills();
        }
        let shot = loader.still_from(self.frame, self.eye);
        loader.inputs().iter().for_each(|file| self.watch(file));
        let Shot { stage, camera, legends, annotations } = shot?;
        let settings = loader.settings();
        self.keep_notices(args, loader.take_notices());
        let world = Arc::new(World::compile(stage)?);
        let is_posed = loader.has_animation().then_some(loader.scene().animation.posed);
        self.loader = Some(loader);
        let eye = self.eye.unwrap_or(camera.from);
        Ok(Loaded { scene, frame: self.frame, is_posed, world, camera, eye, settings, legends, annotations })
    }

    fn keep_notices(&mut self, args: &Args, notices: Vec<Notice>) {
        let untold = notices.iter().filter(|&notice| self.told.insert(notice.clone()));
        untold.filter(|notice| !(args.quiet && notice.is_note())).for_each(tell);
        self.notices.extend(notices);
    }

    pub fn follow(mut self, session: &Session) {
        self.count_frames(session);
        let mut before = self.files.clone();
        let mut last_eye = None;
        loop {
            let state = session.wait(POLL, |state| state.loading);
            let has_slid = state.loading;
            let eye = state.unserved_eye();
            drop(state);
            // The way to a focus is opened again once the camera has come to rest.
            let has_settled = std::mem::replace(&mut last_eye, eye) == eye && eye.is_some() && eye != self.eye;
            let now: BTreeMap<_, _> = self.files.keys().map(|file| (file.clone(), stamp(file))).collect();
            // A file that is still changing may be half written, and many editors empty it first.
            let is_emptied = || session.args.scene.input.path.metadata().is_ok_and(|found| found.len() == 0);
            let is_saved = now != self.files && now == before && !is_emptied();
            before = now;
            if is_saved {
                self.files.clone_from(&before);
            } else if !has_slid && !has_settled {
                continue;
            }
            self.eye = eye.or(self.eye);
            let (frame, old) = session.update(|state| {
                state.loading = true;
                (state.frame, state.loaded.clone())
            });
            self.has_slid |= frame != self.frame;
            self.frame = frame;
            match if is_saved { self.open(&session.args) } else { self.slide(&session.args, &old) } {
                Ok(loaded) => session.update(|state| state.show(loaded)),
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
            self.count_frames(session);
        }
    }

    /// Counting passes over a whole trajectory, so it comes after the picture, and may find more to say. The loader
    /// keeps the count.
    fn count_frames(&mut self, session: &Session) {
        let Some(loader) = &mut self.loader else { return };
        session.update(|state| state.notices.clone_from(&self.notices));
        let count = loader.frame_count();
        let notices = loader.take_notices();
        self.keep_notices(&session.args, notices);
        session.update(|state| {
            state.notices.clone_from(&self.notices);
            match count {
                Ok(frames) => state.frames = frames.max(1),
                Err(error) => state.error = Some(error.to_string()),
            }
        });
    }

    /// Watches each file that a part of a scene names. A loader knows only those that it could read.
    fn watch_named(&mut self, part: &Value) {
        let files = ["file", "topology"].into_iter().filter_map(|key| part.get(key)?.as_str());
        files.for_each(|file| self.watch(file.as_ref()));
        let entries = part.as_array().into_iter().flatten();
        let values = part.as_table().into_iter().flat_map(Table::values);
        entries.chain(values).for_each(|inner| self.watch_named(inner));
    }

    fn watch(&mut self, file: &Path) {
        self.files.entry(file.to_owned()).or_insert_with(|| stamp(file));
    }
}

fn stamp(file: &Path) -> Stamp {
    // A series grows by files.
    let file = &crate::formats::particles::series::files_of(file).pop()?;
    file_id::get_file_id(file).ok().zip(crate::stamp::of(file))
}
