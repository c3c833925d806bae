//! The picture so far, which an interrupted render leaves and a finished one removes.

use super::{Job, archive::Header, default_names, holes, progressive::ProgressiveFilm, record::Record};
use crate::{
    Result,
    output::{Destination, Look, PictureFile},
    render::Renderer,
};
use std::{fs, path::PathBuf};

impl Job<'_> {
    /// After an interruption, saves the checkpoint and writes the picture so far beside `finished`.
    pub(super) fn save_interrupted(
        &mut self,
        renderer: &Renderer,
        progressive: &mut ProgressiveFilm,
        header: &Header,
        finished: Option<&PictureFile>,
        inputs: &[PathBuf],
    ) -> Result<()> {
        let saved = self.save_checkpoint(progressive, header);
        self.report.written = None;
        if let Some(usual) = finished.and_then(usual_name) {
            self.report.rays += holes::fill(progressive, renderer)?;
            let look = Look { denoise: false, ..header.look.clone() };
            let path = default_names::first_free(&usual, inputs);
            let partial = PictureFile::new(&path, &look)?;
            self.check_outputs(partial.destination(), inputs)?;
            partial.write(&progressive.film, &look)?;
            if !default_names::is_ours(&path) {
                // Only a PNG says who wrote it. Without its record, another is merely never removed.
                Record::default().keep(&path).ok();
            }
            self.report.written = Some(path);
        }
        saved
    }

    /// Removes what interrupted renders of `finished` left, which `frame_*.png` would sweep into a video.
    pub(super) fn remove_partial(&self, finished: &PictureFile, inputs: &[PathBuf]) {
        let Some(usual) = usual_name(finished) else { return };
        for path in default_names::alternatives(&usual).take_while(|path| path.exists()) {
            if default_names::is_ours(&path) && !Destination::is_among(&path, inputs) {
                match fs::remove_file(&path) {
                    Ok(()) => Record::forget(&path),
                    Err(error) => self.observer.warn(&format!("{} cannot be removed: {error}", path.display())),
                }
            }
        }
    }
}

/// `NAME.partial.png` for `NAME.png`.
fn usual_name(finished: &PictureFile) -> Option<PathBuf> {
    let destination = finished.destination();
    if destination.is_standard_output() {
        return Some("stdout.partial.ppm".into());
    }
    let extension = destination.path().extension().filter(|_| destination.is_file())?;
    Some(destination.path().with_extension("partial").with_added_extension(extension))
}
