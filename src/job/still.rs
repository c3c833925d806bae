//! One picture, or one part of it.

use super::{
    Job, Report, Shard,
    archive::{self, Header},
    canvas::Canvas,
    fingerprint,
};
use crate::{
    Error, Result, World,
    load::{Loader, Shot},
    output::{Destination, Look, PictureFile},
    render::Renderer,
};

impl Job<'_> {
    /// Renders the scene's one picture to the output, or with a shard its share of it to a part file.
    pub fn still(mut self, mut loader: Loader) -> Result<Report> {
        let options = self.options;
        if options.shard.is_some() && options.time.is_some() {
            return Err(Error::new("the shards of a still need one sample count, so they cannot have a time limit")
                .help("give --samples, and --checkpoint to spread a shard over several runs"));
        }
        let look = Look::new(&loader.scene().image, &[]);
        let picture = options.shard.is_none().then(|| PictureFile::new(&options.output, &look)).transpose()?;
        let output =
            picture.as_ref().map_or_else(|| Destination::new(&options.output), |it| Ok(it.destination().clone()))?;
        picture.iter().for_each(|picture| self.warn_of_ignored_tone(picture, &look));
        let mut canvas = Canvas::new(loader.scene(), options, options.shard.unwrap_or(Shard::WHOLE))?;
        self.open_checkpoint()?;

        let shot = loader.still()?;
        self.tell(&loader.take_notices());
        let (inputs, settings) = (loader.inputs(), loader.settings());
        self.check_outputs(&output, &inputs)?;
        let header = header_of(&loader, &shot, &canvas, self.checkpoint.is_some() || picture.is_none());
        let part = header.to_part();
        self.report.written = Some(options.output.clone());
        if picture.is_none() && output.is_file() && archive::is_finished(output.path(), &part) {
            self.report.skipped = 1;
            self.lap(|report| &mut report.load_s);
            return self.finish();
        }
        if picture.is_none() {
            archive::check_replaceable(&output, &part)?;
        }
        self.resume(&mut canvas, &header)?;
        // A reader's buffers would add to the peak of memory, which building sets.
        drop(loader);
        self.lap(|report| &mut report.load_s);

        let world = World::compile(shot.stage)?;
        let renderer = Renderer::new(&world, &shot.camera, &settings)?.with_simd(options.simd);
        self.lap(|report| &mut report.build_s);

        self.expose(&renderer, &mut canvas, &header, self.began);
        if self.report.interrupted {
            self.salvage(&renderer, &mut canvas, &header, picture.as_ref(), &inputs)?;
        } else {
            let write = || match &picture {
                Some(picture) => picture.write(&canvas.film, &header.look),
                None => archive::write(&output, &part, &canvas.film),
            };
            let (written, saved) = rayon::join(write, || self.save_checkpoint(&canvas, &header));
            written.and(saved)?;
            self.report.rendered = 1;
        }
        // Giving gigabytes back takes time that nobody should wait for.
        std::thread::Builder::new().spawn(move || drop((world, canvas))).ok();
        self.finish()
    }
}

/// The header of a still's checkpoint. The scene is hashed only if that `is_stored`.
pub(super) fn header_of(loader: &Loader, shot: &Shot, canvas: &Canvas, is_stored: bool) -> Header {
    let view = || fingerprint::of_view(&fingerprint::of_stage(&shot.stage), &shot.camera, &loader.settings());
    let look = Look::new(&loader.scene().image, &shot.legends);
    Header::new(canvas, is_stored.then(view).unwrap_or_default(), None, look)
}
