//! Many frames, to numbered pictures or to a video.

use super::{
    Frames, Job, Report, Shard,
    archive::Header,
    cameras,
    checkpoint::foreign_checkpoint,
    default_names, lock,
    preflight::Preflight,
    reader::{FrameReader, Work},
    stale::FrameFiles,
    writer::{RenderedFrame, Writing},
};
use crate::{Error, Notice, Result, World, load::Loader, output::PictureFile, render::Renderer, scene::Scene};
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::{
    fs,
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};

/// A frame that took longer is written before the next begins, so that a full disk wastes little work.
const LONGEST_OVERLAPPED: Duration = Duration::from_secs(5);
/// So is one of more pixels, so that memory holds one large film at a time.
const LARGEST_OVERLAPPED: u64 = 1 << 22;

/// What is carried from frame to frame.
struct MovieState<'a> {
    movie: &'a Preflight,
    scene: Scene,
    inputs: Vec<PathBuf>,
    world: Option<World>,
    /// For reading and writing, which would otherwise queue behind the renderer's work.
    pool: Arc<ThreadPool>,
    /// Whether each frame follows the last at once. An interruption waits for one that is being written.
    has_one_stage: bool,
    writing: Option<Writing>,
}

impl Job<'_> {
    /// Renders those of `frames` that are not finished, then encodes them if the output is an MP4 file.
    ///
    /// A shard takes every Nth frame and encodes nothing.
    pub fn movie(mut self, mut loader: Loader, frames: Frames) -> Result<Report> {
        let options = self.options;
        let fps = loader.scene().animation.frames_per_second();
        let mut movie = Preflight::new(&mut loader, options, frames)?;
        let count = movie.count;
        if movie.run.viewpoints.is_none() {
            self.tell_of_length(&movie, count, loader.longest_trajectory()?);
        }
        movie.pattern.make_folders(options.cameras.as_deref())?;
        let first = PictureFile::new(movie.pattern.path(movie.frames[0]), &movie.look)?;
        self.warn_of_ignored_look(&first, &movie.look, loader.scene());
        let mut share: Vec<_> = options.shard.unwrap_or(Shard::WHOLE).share_of(&movie.frames).collect();
        movie.check_names(&share, &loader.inputs(), true)?;
        movie.check_room(&first, &share)?;
        let resumed = self.resumed_frame(&share)?;
        share.sort_by_key(|&frame| Some(frame) != resumed);
        resumed.map_or(Ok(()), |frame| self.choose_form(&mut loader, &movie.run, frame))?;

        let (identity, _lock) = lock::acquire(&movie.run, &mut loader, &movie.pattern)?;
        self.tell(&loader.take_notices());
        let name = identity.movie.clone();
        let trajectories = std::mem::take(&mut movie.trajectories);
        let pool = ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).build().map_err(Error::new)?;
        let mut state = MovieState {
            movie: &movie,
            scene: loader.scene().clone(),
            inputs: loader.inputs(),
            world: None,
            pool: pool.into(),
            has_one_stage: identity.unchanging.is_some(),
            writing: None,
        };
        let video = movie.video.as_ref();
        self.check_outputs(video.map_or(first.destination(), |video| &video.destination), &state.inputs)?;
        let picture =
            |&frame: &usize| Ok((identity.source.camera(&mut loader, frame)?, Some(movie.pattern.path(frame))));
        let listed = cameras::listed_frames(options, &movie.frames, count, &movie.pattern, &name);
        self.write_cameras(&state.scene.image, &mut listed.iter().map(picture), &state.inputs)?;
        let reader = FrameReader::new(loader, identity, trajectories, movie.pattern.clone(), options);
        let rendered = self.render_frames(&mut state, reader, &share, resumed);
        self.await_writing(state.writing, &state.inputs).and(rendered)?;
        self.report.inputs = state.inputs;
        if self.report.interrupted {
            return self.finish();
        }
        self.report.written = Some(movie.pattern.to_path());

        let files = FrameFiles { pattern: &movie.pattern, movie: &name };
        self.tell(files.past_the_end(count, options.shard.is_some()).as_slice());
        if let Some(video) = video {
            self.observer.at_risk(true);
            files.check_unmixed(&movie.frames)?;
            let paths: Vec<_> = movie.frames.iter().map(|&frame| movie.pattern.path(frame)).collect();
            let encoded = video.encode(&paths, movie.size, fps, || self.observer.interrupted());
            self.report.interrupted = encoded.is_err() && self.observer.interrupted();
            self.report.written =
                if self.report.interrupted { None } else { encoded.map(|()| Some(options.output.clone()))? };
        } else if !movie.is_for_video {
            self.tell(files.of_other_movies(count).as_slice());
        }
        self.finish()
    }

    fn tell_of_length(&self, movie: &Preflight, count: usize, trajectory: usize) {
        if movie.video.is_some() && count == 1 {
            self.observer.warn(
                "the scene has one frame; a movie needs a trajectory, an animation, --turntable or camera keyframes",
            );
        }
        if trajectory > count {
            let chosen = format!("the movie shows the first {count} of the trajectory's {trajectory} frames");
            self.tell(&[Notice::guess(chosen, format!("--set animation.frames={trajectory}"))]);
        }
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

    fn render_frames(
        &mut self,
        state: &mut MovieState,
        reader: FrameReader,
        share: &[usize],
        resumed: Option<usize>,
    ) -> Result<()> {
        let deliveries = reader.start(share.to_vec(), resumed, state.pool.clone())?;
        for (done, &frame) in share.iter().enumerate() {
            self.observer.at_risk(state.writing.is_some());
            if self.observer.interrupted() {
                self.report.interrupted = true;
                break;
            }
            let delivery = deliveries.recv().map_err(|_| Error::new(format!("reading frame {frame} failed")))??;
            self.tell(&delivery.notices);
            state.inputs = delivery.inputs;
            self.lap(|report| &mut report.load_s);
            let Some(work) = delivery.work else {
                self.report.skipped += 1;
                continue;
            };
            let later = &share[done + 1..];
            self.observer.frame_begins(frame, later.len());
            self.render_frame(state, frame, work)?;
            if self.report.interrupted {
                break;
            }
            if self.report.rendered == 1 && state.writing.is_none() {
                self.tell(state.movie.room_warning(frame, later).as_slice());
            }
        }
        Ok(())
    }

    fn render_frame(&mut self, state: &mut MovieState, frame: usize, work: Work) -> Result<()> {
        let began = Instant::now();
        let path = state.movie.pattern.path(frame);
        let picture = PictureFile::new(&path, &work.look)?;
        self.check_outputs(picture.destination(), &state.inputs)?;
        if state.movie.has_default_names {
            default_names::check(&path, &state.inputs, self.options.is_in_batch)?;
        }
        let mut progressive = self.empty_film(&state.scene, Shard::WHOLE)?;
        let header_of = |view| Header::new(&progressive, view, Some(frame), work.look.clone());
        let mut header = header_of(work.view);
        if let Some(older) = work.whole_view.map(header_of)
            && self.open_checkpoint()?.is_some_and(|saved| saved.header.other_film_than(&older).is_none())
        {
            header = older;
        }
        self.check_checkpoint_room(&header)?;
        self.resume(&mut progressive, &header)?;
        self.lap(|report| &mut report.load_s);

        if let Some(stage) = work.stage {
            // The old trees go before the new ones are built.
            state.world = None;
            state.world = Some(World::compile(stage)?);
        }
        let world = state.world.as_ref().expect("the first frame to render brings its stage");
        let renderer = Renderer::new(world, &work.camera, &work.settings)?.with_simd(self.options.simd);
        self.lap(|report| &mut report.build_s);

        self.render_passes(&renderer, &mut progressive, &header, began);
        self.await_writing(state.writing.take(), &state.inputs)?;
        if self.report.interrupted {
            return self.save_interrupted(&renderer, &mut progressive, &header, Some(&picture), &state.inputs);
        }
        let checkpoint = self.options.checkpoint.as_ref().filter(|path| path.is_file());
        let pixels = u64::from(state.movie.size[0]) * u64::from(state.movie.size[1]);
        let is_light = began.elapsed() < LONGEST_OVERLAPPED && pixels <= LARGEST_OVERLAPPED;
        // The first frame shows whether there is room, and a frame with a time limit needs all of the CPUs.
        let may_overlap = self.report.rendered > 0 && self.options.time.is_none() && checkpoint.is_none();
        let samples = self.report.samples;
        let rendered =
            RenderedFrame { picture, film: progressive.film, look: header.look, record: work.record, samples };
        if state.has_one_stage && is_light && may_overlap {
            state.writing = Some(rendered.write_behind(state.pool.clone())?);
            return Ok(());
        }
        let written = rendered.write()?;
        checkpoint
            .iter()
            .try_for_each(|path| fs::remove_file(path).map_err(|error| Error::new(error).in_file(path)))?;
        self.count_written(written, &state.inputs);
        Ok(())
    }

    fn await_writing(&mut self, writing: Option<Writing>, inputs: &[PathBuf]) -> Result<()> {
        writing.map_or(Ok(()), |writing| writing.wait().map(|written| self.count_written(written, inputs)))
    }

    fn count_written(&mut self, (picture, samples): (PictureFile, u32), inputs: &[PathBuf]) {
        self.remove_partial(&picture, inputs);
        self.report.rendered += 1;
        self.observer.frame_written(picture.destination().path(), samples);
        self.lap(|report| &mut report.write_s);
    }
}
