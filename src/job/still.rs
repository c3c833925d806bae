//! One picture, or one part of it.

use super::{
    Job, Options, Report, Shard,
    archive::{self, Header},
    default_names, fingerprint,
    progressive::ProgressiveFilm,
    room,
};
use crate::{
    Error, Result, World,
    load::{Loader, Shot},
    output::{Destination, Look, PictureFile},
    render::Renderer,
};
use std::path::PathBuf;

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
        picture.iter().for_each(|picture| self.warn_of_ignored_look(picture, &look, loader.scene()));
        let mut progressive = self.empty_film(loader.scene(), options.shard.unwrap_or(Shard::WHOLE))?;
        if let Some(picture) = &picture {
            check_picture(picture, &loader, options)?;
        }

        let shot = self.load_still(&mut loader, &progressive)?;
        self.tell(&loader.take_notices());
        let inputs = loader.inputs();
        let settings = loader.settings();
        self.check_outputs(&output, &inputs)?;
        self.write_camera(&loader.scene().image, shot.camera, picture.as_ref().map(|_| &output), &inputs)?;
        self.report.inputs = inputs.clone();
        let header = header_of(&loader, &shot, &progressive, self.checkpoint.is_some() || picture.is_none());
        let part = header.to_part();
        self.report.written = Some(options.output.clone());
        if picture.is_none() && output.is_file() && archive::is_finished(output.path(), &part) {
            self.report.skipped = 1;
            self.lap(|report| &mut report.load_s);
            return self.finish();
        }
        if picture.is_none() {
            archive::check_replaceable(&output, options.output_is_default, &part)?;
            output.check_room(part.bytes_of_sums(), 1)?;
        }
        self.check_checkpoint_room(&header)?;
        self.resume(&mut progressive, &header)?;
        // A reader's buffers would add to the peak of memory, which building sets.
        drop(loader);
        self.lap(|report| &mut report.load_s);

        let world = World::compile(shot.stage)?;
        let renderer = Renderer::new(&world, &shot.camera, &settings)?.with_simd(options.simd);
        self.lap(|report| &mut report.build_s);

        self.render_passes(&renderer, &mut progressive, &header, self.began);
        if self.report.interrupted {
            self.save_interrupted(&renderer, &mut progressive, &header, picture.as_ref(), &inputs)?;
        } else {
            let moved = picture.as_ref().and_then(|_| self.move_aside(&look, &inputs)).transpose()?;
            let write = || match moved.as_ref().or(picture.as_ref()) {
                Some(picture) => picture.write(&progressive.film, &header.look),
                None => archive::write(&output, &part, &progressive),
            };
            let (written, saved) = crate::parallel::both(write, || self.save_checkpoint(&progressive, &header));
            written.and(saved)?;
            picture.iter().for_each(|picture| self.remove_partial(picture, &inputs));
            self.report.rendered = 1;
        }
        // Giving gigabytes back takes time that nobody should wait for.
        std::thread::Builder::new().spawn(move || drop((world, progressive))).ok();
        self.finish()
    }

    /// Another name for the picture, if somebody's file has taken its default one during the render.
    fn move_aside(&mut self, look: &Look, inputs: &[PathBuf]) -> Option<Result<PictureFile>> {
        let usual = &self.options.output;
        if !self.options.output_is_default || default_names::is_replaceable(usual) {
            return None;
        }
        let path = default_names::first_free(usual, inputs);
        self.observer.warn(&format!("another file is now called {}, so this is {}", usual.display(), path.display()));
        Some(PictureFile::new(self.report.written.insert(path), look))
    }
}

/// Refuses a still that would replace somebody's file, or that plainly does not fit on the disk.
pub(super) fn check_picture(picture: &PictureFile, loader: &Loader, options: &Options) -> Result<()> {
    if options.output_is_default {
        default_names::check(&options.output, &loader.inputs(), options.is_in_batch)?;
    }
    let image = &loader.scene().image;
    let bytes = room::least_bytes(picture.format(), room::picture_size(image), &Look::new(image, &[]));
    picture.destination().check_room(bytes, 1)
}

/// The header of a still's checkpoint. The scene is hashed only if that `is_stored`.
pub(super) fn header_of(loader: &Loader, shot: &Shot, progressive: &ProgressiveFilm, is_stored: bool) -> Header {
    let view = || fingerprint::of_view(&fingerprint::of_stage(&shot.stage), &shot.camera, &loader.settings());
    let look = Look::of(&loader.scene().image, shot);
    Header::new(progressive, is_stored.then(view).unwrap_or_default(), None, look)
}
