//! One picture that is handed back to the caller.

use super::{Job, Report, Shard, still};
use crate::{
    Error, ErrorKind, Rendering, Result, World,
    load::Loader,
    output::{Destination, Look, PictureFile},
    render::Renderer,
};

impl Job<'_> {
    /// Renders the scene's one picture, and writes it only to an output that the user chose.
    ///
    /// An interruption saves the checkpoint, writes nothing else, and is an error.
    pub fn picture(mut self, mut loader: Loader) -> Result<(Rendering, Report)> {
        let options = self.options;
        let look = Look::new(&loader.scene().image, &[]);
        let file = (!options.output_is_default).then(|| PictureFile::new(&options.output, &look)).transpose()?;
        if let Some(file) = &file {
            self.warn_of_ignored_look(file, &look, loader.scene());
            still::check_picture(file, &loader, options)?;
        }
        let mut progressive = self.empty_film(loader.scene(), Shard::WHOLE)?;

        let shot = self.load_still(&mut loader, &progressive)?;
        let notices = loader.take_notices();
        self.tell(&notices);
        let inputs = loader.inputs();
        let settings = loader.settings();
        let outputs = file.iter().map(PictureFile::destination).chain(&self.stats).chain(&self.checkpoint);
        Destination::check_apart(&outputs.collect::<Vec<_>>(), &inputs)?;
        self.write_camera(&loader.scene().image, shot.camera, file.as_ref().map(PictureFile::destination), &inputs)?;
        let header = still::header_of(&loader, &shot, &progressive, self.checkpoint.is_some());
        self.check_checkpoint_room(&header)?;
        self.resume(&mut progressive, &header)?;
        drop(loader);
        self.lap(|report| &mut report.load_s);
        self.check_uninterrupted()?;

        let world = World::compile(shot.stage)?;
        let renderer = Renderer::new(&world, &shot.camera, &settings)?.with_simd(options.simd);
        self.lap(|report| &mut report.build_s);
        // The caller may have left during the build, and a later run may be using the checkpoint.
        self.check_uninterrupted()?;

        self.render_passes(&renderer, &mut progressive, &header, self.began);
        self.save_checkpoint(&progressive, &header)?;
        self.check_uninterrupted()?;
        file.iter().try_for_each(|file| file.write(&progressive.film, &header.look))?;
        self.report.rendered = 1;
        Ok((Rendering::new(progressive.film, header.look, notices, inputs), self.finish()?))
    }

    pub(super) fn check_uninterrupted(&self) -> Result<()> {
        if self.observer.interrupted() { Err(Report::interruption()) } else { Ok(()) }
    }
}

impl Report {
    /// The error for a caller that needs a job's result, if the job was interrupted.
    pub(crate) fn interruption() -> Error {
        Error::new("the render was stopped").with_kind(ErrorKind::Cancelled)
    }
}
