//! Goes on from a checkpoint of the first release, with particles drawn as they were then.

use super::{Job, Shard, archive::Header, fingerprint, identity::Run, progressive::ProgressiveFilm, still};
use crate::{
    Result,
    load::{Loader, Shot},
    output::Look,
};

impl Job<'_> {
    /// The still, in the form that the checkpoint has.
    pub(super) fn load_still(&self, loader: &mut Loader, progressive: &ProgressiveFilm) -> Result<Shot> {
        let shot = loader.still()?;
        if loader.scene().particles.is_empty()
            || !self.has_other_checkpoint(|| Ok(still::header_of(loader, &shot, progressive, true)))?
        {
            return Ok(shot);
        }
        drop(shot);
        loader.draw_as_before();
        loader.still()
    }

    /// Gives a movie the form that the checkpoint of its `frame` has.
    pub(super) fn choose_form(&self, loader: &mut Loader, run: &Run, frame: usize) -> Result<()> {
        if loader.scene().particles.is_empty() {
            return Ok(());
        }
        let header = || {
            run.settle(loader, false)?;
            let shot = loader.frame(frame)?;
            let view = fingerprint::of_view(&fingerprint::of_stage(&shot.stage), &shot.camera, &loader.settings());
            let progressive = self.empty_film(loader.scene(), Shard::WHOLE)?;
            Ok(Header::new(&progressive, view, Some(frame), Look::new(&loader.scene().image, &shot.legends)))
        };
        if self.has_other_checkpoint(header)? {
            loader.draw_as_before();
        }
        Ok(())
    }

    /// Whether the first release began the checkpoint, and it is not of the film with this `header`.
    fn has_other_checkpoint(&self, header: impl FnOnce() -> Result<Header>) -> Result<bool> {
        let Some(saved) = self.open_checkpoint()? else { return Ok(false) };
        Ok(saved.header.is_from_first_release() && saved.header.other_film_than(&header()?).is_some())
    }
}
