//! Goes on from a checkpoint whose cut copies each had particles of their own, in that same form.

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
        if !loader.cuts_copies()
            || !self.has_other_checkpoint(|| Ok(still::header_of(loader, &shot, progressive, true)))?
        {
            return Ok(shot);
        }
        drop(shot);
        loader.cut_copies_apart();
        loader.still()
    }

    /// Gives a movie the form that the checkpoint of its `frame` has.
    pub(super) fn choose_cut_form(&self, loader: &mut Loader, run: &Run, frame: usize) -> Result<()> {
        if !loader.cuts_copies() {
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
            loader.cut_copies_apart();
        }
        Ok(())
    }

    /// Whether there is a checkpoint, and it is not of the film with this `header`.
    fn has_other_checkpoint(&self, header: impl FnOnce() -> Result<Header>) -> Result<bool> {
        let Some(saved) = self.open_checkpoint()? else { return Ok(false) };
        Ok(saved.header.other_film_than(&header()?).is_some())
    }
}
