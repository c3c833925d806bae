//! A movie's frames, read one ahead of the renderer and passed over if they are finished.

use super::{Options, fingerprint, frames::Pattern, ledger::Record};
use crate::{
    Error, Notice, Result,
    figure::Legend,
    load::Loader,
    output::Look,
    stage::{Camera, Stage},
};
use std::{
    fs,
    os::unix::fs::MetadataExt,
    path::PathBuf,
    sync::mpsc::{Receiver, sync_channel},
    time::Duration,
};

/// What the reader found out about one frame.
pub(super) struct Delivery {
    /// The frame to render, unless it is finished.
    pub(super) work: Option<Work>,
    pub(super) notices: Vec<Notice>,
    pub(super) inputs: Vec<PathBuf>,
}

pub(super) struct Work {
    /// The stage, unless it is that of the frame delivered before.
    pub(super) stage: Option<Stage>,
    pub(super) camera: Camera,
    pub(super) look: Look,
    /// The fingerprint of the stage, the camera and the settings.
    pub(super) view: String,
    pub(super) record: Record,
}

struct Feed {
    loader: Loader,
    stamps: Stamps,
    pattern: Pattern,
    /// The noise level and the time limit.
    limits: (Option<f32>, Option<Duration>),
    /// A frame that is delivered even if it is finished.
    forced: Option<usize>,
    current: Option<Current>,
}

/// The stage read last.
struct Current {
    undelivered: Option<Stage>,
    fingerprint: String,
    legends: Vec<Legend>,
    sources: String,
}

/// Delivers `frames` in order. The reader has threads of its own, or its work would queue behind the renderer's.
pub(super) fn start(
    loader: Loader,
    stamps: Stamps,
    frames: Vec<usize>,
    forced: Option<usize>,
    pattern: Pattern,
    options: &Options,
) -> Result<Receiver<Result<Delivery>>> {
    let mut feed = Feed { loader, stamps, pattern, limits: (options.noise, options.time), forced, current: None };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).build().map_err(Error::new)?;
    // With no room in the channel, memory holds the frame being rendered and one more.
    let (sender, receiver) = sync_channel(0);
    std::thread::Builder::new().spawn(move || {
        frames.into_iter().try_for_each(|frame| sender.send(pool.install(|| feed.deliver(frame))).ok());
    })?;
    Ok(receiver)
}

impl Feed {
    fn deliver(&mut self, frame: usize) -> Result<Delivery> {
        Ok(Delivery { work: self.work(frame)?, notices: self.loader.take_notices(), inputs: self.loader.inputs() })
    }

    fn work(&mut self, frame: usize) -> Result<Option<Work>> {
        let path = self.pattern.path(frame);
        let old = Record::of(&path).filter(|_| self.forced != Some(frame));
        if self
            .current
            .as_ref()
            .zip(old.as_ref())
            .is_some_and(|(now, old)| old.sources == of_frame(&now.sources, frame))
        {
            return Ok(None);
        }
        let (current, camera) = match self.current.take() {
            Some(current) if !self.loader.stage_changes()? => (current, self.loader.camera(frame)?),
            before => {
                let known = before.map(|before| before.sources);
                let shot = self.loader.frame(frame)?;
                let (fingerprint, sources) = (
                    fingerprint::of_stage(&shot.stage),
                    known.unwrap_or_else(|| sources(&self.loader, &self.stamps, self.limits)),
                );
                (Current { undelivered: Some(shot.stage), fingerprint, legends: shot.legends, sources }, shot.camera)
            }
        };
        let (current, scene) = (self.current.insert(current), self.loader.scene());
        let view = fingerprint::of_view(&current.fingerprint, &camera, &self.loader.settings());
        let look = Look::new(&scene.image, &current.legends);
        let content =
            serde_json::json!([view, scene.image.width, scene.image.height, scene.render.samples, look, self.limits]);
        let content = fingerprint::of_bytes(content.to_string().as_bytes());
        let record = Record { content, sources: of_frame(&current.sources, frame) };
        if let Some(old) = old.filter(|old| old.content == record.content) {
            return if old == record { Ok(None) } else { record.keep(&path).map(|()| None) };
        }
        Ok(Some(Work { stage: current.undelivered.take(), camera, look, view, record }))
    }
}

/// The real paths, sizes and dates of a scene's files at one moment.
pub(super) struct Stamps(Vec<(Option<PathBuf>, Option<[i64; 5]>)>);

impl Stamps {
    pub(super) fn of(loader: &Loader) -> Self {
        // `cp -p`, `rsync` and `tar` set the date of modification back, but not that of the last change of status.
        let stamp = |it: fs::Metadata| [it.len() as i64, it.mtime(), it.mtime_nsec(), it.ctime(), it.ctime_nsec()];
        Self(
            loader.inputs().iter().map(|path| (path.canonicalize().ok(), fs::metadata(path).ok().map(stamp))).collect(),
        )
    }
}

/// The fingerprint of the scene as written, and of its files both `before` they were read and now. So frames made
/// from a file that changed while it was read never pass for those of the new file.
pub(super) fn sources(loader: &Loader, before: &Stamps, limits: (Option<f32>, Option<Duration>)) -> String {
    let all = (env!("CARGO_PKG_VERSION"), loader.scene(), limits, &before.0, Stamps::of(loader).0);
    fingerprint::of_bytes(format!("{all:?}").as_bytes())
}

/// The [`sources`] of one frame.
pub(super) fn of_frame(sources: &str, frame: usize) -> String {
    fingerprint::of_bytes(format!("{sources} {frame}").as_bytes())
}
