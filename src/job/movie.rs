//! Many frames, to numbered pictures or to a video.

use super::{
    Frames, Job, Options, Report, Shard,
    archive::Header,
    canvas::Canvas,
    exposure::{foreign_checkpoint, partial_name},
    feed::{self, Stamps, Work},
    frames::Pattern,
};
use crate::{
    Error, Result, World,
    load::Loader,
    output::{Look, PictureFile, Video},
    render::{Renderer, Settings},
    scene::Scene,
};
use std::{fs, path::PathBuf, time::Instant};

/// What is known and checked of a movie before any frame is read or any file is made.
pub(super) struct Outline {
    pub(super) frames: Vec<usize>,
    pub(super) pattern: Pattern,
    /// The video, if this run is to encode one.
    pub(super) video: Option<Video>,
    pub(super) look: Look,
    pub(super) stamps: Stamps,
    size: [u32; 2],
}

impl Outline {
    pub(super) fn new(loader: &mut Loader, options: &Options, frames: Frames) -> Result<Self> {
        let (pattern, look) = (Pattern::new(&options.output)?, Look::new(&loader.scene().image, &[]));
        let video = Video::is_named_by(&options.output).then(|| Video::new(&options.output, &look)).transpose()?;
        let video = video.filter(|_| options.shard.is_none());
        video.as_ref().map(|_| Video::find_encoder()).transpose()?;
        let size = Canvas::new(loader.scene(), options, Shard::WHOLE)?.film.size();
        let stamps = Stamps::of(loader);
        Ok(Self { frames: frames.list(loader.frame_count()?)?, pattern, video, look, stamps, size })
    }
}

/// What the frames of a movie share.
struct Reel {
    scene: Scene,
    settings: Settings,
    pattern: Pattern,
    inputs: Vec<PathBuf>,
    world: Option<World>,
}

impl Job<'_> {
    /// Renders those of `frames` that are not finished, then encodes them at `fps` if the output is an MP4 file.
    ///
    /// A shard takes every Nth frame and encodes nothing.
    pub fn movie(mut self, mut loader: Loader, frames: Frames, fps: f64) -> Result<Report> {
        let (options, shard) = (self.options, self.options.shard.unwrap_or(Shard::WHOLE));
        let Outline { frames, pattern, video, look, size, stamps } = Outline::new(&mut loader, options, frames)?;
        if video.is_some() && loader.frame_count()? == 1 {
            self.observer.warn("the scene has one frame; a movie needs a trajectory, --turntable or camera keyframes");
        }
        pattern.make_folder()?;
        self.warn_of_ignored_tone(&PictureFile::new(pattern.path(frames[0]), &look)?, &look);
        let mut share: Vec<_> = shard.share_of(&frames).collect();
        let resumed = self.resumed_frame(&share)?;
        share.sort_by_key(|&frame| Some(frame) != resumed);

        let (scene, settings) = (loader.scene().clone(), loader.settings());
        let inputs = loader.inputs();
        let deliveries = feed::start(loader, stamps, share.clone(), resumed, pattern.clone(), options)?;
        let mut reel = Reel { scene, settings, pattern, inputs, world: None };
        for (left, &frame) in (0..share.len()).rev().zip(&share) {
            self.observer.at_risk(false);
            if self.observer.interrupted() {
                self.report.interrupted = true;
                break;
            }
            let delivery = deliveries.recv().map_err(|_| Error::new(format!("reading frame {frame} failed")))??;
            self.tell(&delivery.notices);
            reel.inputs = delivery.inputs;
            video.iter().try_for_each(|video| self.check_outputs(&video.destination, &reel.inputs))?;
            self.lap(|report| &mut report.load_s);
            let Some(work) = delivery.work else {
                self.report.skipped += 1;
                continue;
            };
            self.observer.frame_begins(frame, left);
            self.frame(&mut reel, frame, work)?;
            if self.report.interrupted {
                break;
            }
        }
        // A run that rendered nothing has not checked this yet.
        self.stats.iter().try_for_each(|stats| stats.spare(&reel.inputs))?;
        if self.report.interrupted {
            return self.finish();
        }
        self.report.written = Some(reel.pattern.to_path());

        if let Some(video) = video {
            self.observer.at_risk(true);
            let paths: Vec<_> = frames.iter().map(|&frame| reel.pattern.path(frame)).collect();
            let size = look.window().map_or(size, |crop| [crop.width, crop.height]);
            let encoded = video.encode(&paths, size, fps, || self.observer.interrupted());
            self.report.interrupted = encoded.is_err() && self.observer.interrupted();
            self.report.written =
                if self.report.interrupted { None } else { encoded.map(|()| Some(options.output.clone()))? };
        }
        self.finish()
    }

    /// The frame that the checkpoint holds. It goes first, as any other would overwrite the checkpoint.
    fn resumed_frame(&self, share: &[usize]) -> Result<Option<usize>> {
        let Some(saved) = self.open_checkpoint()? else { return Ok(None) };
        match saved.header.frame {
            Some(frame) if share.contains(&frame) => Ok(Some(frame)),
            Some(frame) => {
                Err(foreign_checkpoint(&saved.path, &format!("frame {frame}, which this run does not render")))
            }
            None => Err(foreign_checkpoint(&saved.path, "a still")),
        }
    }

    fn frame(&mut self, reel: &mut Reel, frame: usize, work: Work) -> Result<()> {
        let (began, path) = (Instant::now(), reel.pattern.path(frame));
        let picture = PictureFile::new(&path, &work.look)?;
        self.check_outputs(picture.destination(), &reel.inputs)?;
        let mut canvas = Canvas::new(&reel.scene, self.options, Shard::WHOLE)?;
        let header = Header::new(&canvas, work.view, Some(frame), work.look);
        self.resume(&mut canvas, &header)?;
        self.lap(|report| &mut report.load_s);

        if let Some(stage) = work.stage {
            // The old trees go before the new ones are built.
            reel.world = None;
            reel.world = Some(World::compile(stage)?);
        }
        let world = reel.world.as_ref().expect("the first frame to render brings its stage");
        let renderer = Renderer::new(world, &work.camera, &reel.settings)?.with_simd(self.options.simd);
        self.lap(|report| &mut report.build_s);

        self.expose(&renderer, &mut canvas, &header, began);
        if self.report.interrupted {
            return self.salvage(&renderer, &mut canvas, &header, Some(&picture), &reel.inputs);
        }
        picture.write(&canvas.film, &header.look)?;
        work.record.keep(&path)?;
        // Left there, the picture so far would be swept into a video by `frame_*.png`.
        let partial = partial_name(&picture).filter(|partial| !reel.inputs.contains(partial));
        for leftover in partial.iter().chain(&self.options.checkpoint).filter(|path| path.is_file()) {
            fs::remove_file(leftover).map_err(|error| Error::new(error).in_file(leftover))?;
        }
        self.report.rendered += 1;
        self.observer.frame_written(&path, self.report.samples);
        self.lap(|report| &mut report.write_s);
        Ok(())
    }
}
