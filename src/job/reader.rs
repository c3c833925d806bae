//! A movie's frames, read one ahead of the renderer and passed over if they are finished.

use super::{Options, fingerprint, frames::Pattern, identity::Identity, record::Record, sources::Watched};
use crate::{
    Notice, Result,
    figure::Legend,
    load::{Loader, Shot},
    output::{Annotations, Look},
    render::Settings,
    stage::{Camera, Stage},
};
use rayon::ThreadPool;
use std::{
    path::PathBuf,
    sync::{
        Arc,
        mpsc::{Receiver, sync_channel},
    },
    time::Duration,
};

/// Begins the content in the record of a frame with a shared stage. Without it, that is of the whole stage.
const SHARED: &str = "shared ";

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
    pub(super) settings: Settings,
    pub(super) look: Look,
    /// The fingerprint of the stage, the camera and the settings.
    pub(super) view: String,
    /// The same with nothing shared, as an older checkpoint of the frame has it.
    pub(super) whole_view: Option<String>,
    pub(super) record: Record,
}

/// A frame's stage until it is delivered, and what is still needed of it afterwards.
pub(super) struct LoadedFrame {
    stage: Option<Stage>,
    pub(super) fingerprint: String,
    legends: Vec<Legend>,
    annotations: Annotations,
    /// As [`fingerprint::is_lit_anew`].
    is_lit_anew: bool,
    shares_shapes: bool,
}

pub(super) struct FrameReader {
    loader: Loader,
    identity: Identity,
    trajectories: Vec<Watched>,
    pattern: Pattern,
    /// The noise level and the time limit.
    limits: (Option<f32>, Option<Duration>),
}

impl LoadedFrame {
    pub(super) fn new(loader: &mut Loader, frame: usize, stages: &mut fingerprint::Stages) -> Result<Self> {
        Ok(Self::of(loader.frame(frame)?, stages))
    }

    pub(super) fn of(shot: Shot, stages: &mut fingerprint::Stages) -> Self {
        Self {
            is_lit_anew: fingerprint::is_lit_anew(&shot.stage),
            shares_shapes: fingerprint::shares_shapes(&shot.stage),
            fingerprint: stages.of(&shot.stage),
            stage: Some(shot.stage),
            legends: shot.legends,
            annotations: shot.annotations,
        }
    }
}

impl FrameReader {
    pub(super) fn new(
        loader: Loader,
        identity: Identity,
        trajectories: Vec<Watched>,
        pattern: Pattern,
        options: &Options,
    ) -> Self {
        Self { loader, identity, trajectories, pattern, limits: (options.noise, options.time) }
    }

    /// Delivers `frames` in order, and `forced` even if it is finished. It works on `pool`.
    pub(super) fn start(
        mut self,
        frames: Vec<usize>,
        forced: Option<usize>,
        pool: Arc<ThreadPool>,
    ) -> Result<Receiver<Result<Delivery>>> {
        // With no room in the channel, memory holds the frame being rendered and one more.
        let (sender, receiver) = sync_channel(0);
        std::thread::Builder::new().spawn(move || {
            let mut deliver = |frame| pool.install(|| self.deliver(frame, forced == Some(frame)));
            frames.into_iter().try_for_each(|frame| sender.send(deliver(frame)).ok());
        })?;
        Ok(receiver)
    }

    fn deliver(&mut self, frame: usize, is_forced: bool) -> Result<Delivery> {
        let work = self.work(frame, is_forced)?;
        Ok(Delivery { work, notices: self.loader.take_notices(), inputs: self.loader.inputs() })
    }

    fn work(&mut self, frame: usize, is_forced: bool) -> Result<Option<Work>> {
        let path = self.pattern.path(frame);
        let sources = self.identity.sources_of(frame);
        let old = Record::of(&path).filter(|_| !is_forced);
        if old.as_ref().is_some_and(|old| old.sources == sources) {
            return Ok(None);
        }
        let loaded = match &mut self.identity.unchanging {
            Some(unchanging) => unchanging,
            None => &mut {
                let loaded = LoadedFrame::new(&mut self.loader, frame, &mut self.identity.stages);
                // A rewritten file also explains why the frame could not be read.
                self.trajectories.iter().try_for_each(Watched::check)?;
                loaded?
            },
        };
        let camera = self.identity.source.camera(&mut self.loader, frame)?;
        let settings = self.loader.settings();
        let mut whole = None;
        if loaded.shares_shapes && (is_forced || old.as_ref().is_some_and(|old| !old.content.starts_with(SHARED))) {
            let stage = self.loader.whole_stage(frame)?;
            let view = fingerprint::of_view(&self.identity.stages.of(&stage), &camera, &settings);
            whole = Some((view, fingerprint::is_lit_anew(&stage)));
        }
        let scene = self.loader.scene();
        let view = fingerprint::of_view(&loaded.fingerprint, &camera, &settings);
        if !scene.has_views() {
            loaded.annotations.set_frame(frame);
        }
        let look = Look::annotated(&scene.image, &loaded.legends, &loaded.annotations, &camera);
        let planes = look.planes_for(scene);
        let content_of = |view: &str, is_lit_anew: bool| {
            let content = serde_json::json!([
                view,
                scene.image.width,
                scene.image.height,
                scene.render.samples,
                look,
                self.limits
            ]);
            let adaptive = if scene.render.adaptive && planes.guides { " adaptive" } else { "" };
            // A stored frame without this mark has other lighting, an opaque floor or fewer layers, and must not match.
            let revision = if is_lit_anew || planes.shadow || planes.centers { " 2" } else { "" };
            fingerprint::of_bytes(format!("{content}{adaptive}{revision}").as_bytes())
        };
        let content =
            format!("{}{}", if loaded.shares_shapes { SHARED } else { "" }, content_of(&view, loaded.is_lit_anew));
        let whole_content = whole.as_ref().map(|(view, is_lit_anew)| content_of(view, *is_lit_anew));
        let record = Record { content, sources, movie: self.identity.movie.clone() };
        if old.is_some_and(|old| old.content == record.content || Some(old.content) == whole_content) {
            return record.keep(&path).map(|()| None);
        }
        let whole_view = whole.map(|(view, _)| view);
        Ok(Some(Work { stage: loaded.stage.take(), camera, settings, look, view, whole_view, record }))
    }
}
