//! Scenes with a focus, which are drawn twice: to place the camera, and then without what stands in its way.

use super::{
    Loader,
    framing::Layout,
    loader::{Contents, Extract},
    particles::Purpose,
};
use crate::{
    Result,
    figure::{SeenFocus, Sight},
    stage::Part,
};
use glam::DVec3;

impl Loader {
    pub(super) fn has_focus(&self) -> bool {
        self.scene.has_focus()
    }

    /// Enough of a still to frame it. A floor lies under all of it.
    pub(super) fn sight_for_framing(&self) -> Sight<'static> {
        if self.has_focus() && self.scene.floor.is_none() { Sight::Framing } else { Sight::Open }
    }

    /// The contents of `frame`, without what hides `focus` from a camera at `eye`.
    pub(super) fn opened(&mut self, frame: usize, purpose: Purpose, focus: &[Part], eye: DVec3) -> Result<Contents> {
        let seen = SeenFocus::new(focus, eye);
        self.contents(frame, purpose, Extract::All, seen.as_ref().map_or(Sight::Open, Sight::Through))
    }

    /// Those of a frame of the movie.
    pub(super) fn opened_frame(&mut self, frame: usize, layout: &Layout) -> Result<Contents> {
        let focus = self.contents(frame, Purpose::Movie, Extract::All, Sight::Framing)?.focus;
        let eye = self.camera_in(layout, frame)?.from;
        self.opened(frame, Purpose::Movie, &focus.unwrap_or_default(), eye)
    }
}
