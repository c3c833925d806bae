//! The styles that are not spheres and sticks. Each is a function from some particles to parts of a stage.

mod arrows;
mod cartoon;
mod ellipsoids;
mod glyphs;
mod polyhedra;
mod surface;

pub(super) use arrows::{Magnitudes, make_room};
pub(super) use cartoon::secondary;
pub(super) use glyphs::turn as turn_glyphs;

use super::{Context, Fixed, model::Kept, paint::Paint, scheme::Scheme, sizes::Sizes};
use crate::{
    Notice, Result,
    scene::{Representation, Style},
    stage::{Material, Rgb, Stage},
};

/// Appends one copy of the kept particles to the stage, in the file's coordinates. It is called once for each piece
/// of an assembly, and for each copy that a cut passes through.
pub(super) type Draw = fn(&Look, &Kept, &mut Told, &mut Stage) -> Result<()>;

/// The size, colour and finish of each particle of a frame.
pub(super) struct Look<'a> {
    pub context: &'a Context<'a>,
    pub scheme: &'a Scheme<'a>,
    pub paint: &'a Paint<'a>,
    pub sizes: &'a Sizes,
}

/// What drawing settles for the other frames of a movie, and its guesses.
pub(super) struct Told<'a> {
    pub fixed: &'a mut Fixed,
    pub notes: &'a mut Vec<Notice>,
}

/// Particles that a style leaves to another, as a cartoon leaves its ligands to balls and sticks.
pub(super) struct Companion {
    pub style: Style,
    pub kept: Kept,
}

/// What colours stand for.
pub(super) struct Key {
    pub title: String,
    /// In the order in which people list them.
    pub entries: Vec<(String, Rgb)>,
}

impl Look<'_> {
    /// None unless the colours of the `kept` particles stand for names.
    pub fn key(&self, kept: &Kept) -> Option<Key> {
        let (title, entries) = self.scheme.key(self.context, kept)?;
        let entries = entries.into_iter().map(|(name, particle)| (name, self.color(particle))).collect();
        Some(Key { title: self.context.style.color_label.as_deref().unwrap_or(title).to_owned(), entries })
    }

    /// The radius of the particle's sphere.
    #[inline]
    pub fn radius(&self, particle: usize) -> f32 {
        self.sizes.of(self.context.frame, particle, self.context.frame.spheres[particle][3])
    }

    #[inline]
    pub fn color(&self, particle: usize) -> Rgb {
        self.paint.color(particle)
    }

    /// The finishes in white, for a mesh whose vertices have the colours.
    pub fn finishes(&self) -> Vec<Material> {
        self.paint.white_finishes(2.0 * self.sizes.typical(self.context.frame))
    }

    /// The particle's index into [`Self::finishes`].
    #[inline]
    pub fn finish(&self, particle: usize) -> usize {
        self.paint.finish(particle)
    }
}

/// What draws the particles in place of spheres and sticks.
pub(super) fn body(context: &Context) -> Option<Draw> {
    match context.style.style.unwrap_or_default() {
        Representation::Spheres => ellipsoids::apply(context).then_some(ellipsoids::draw),
        Representation::BallAndStick | Representation::Sticks => None,
        Representation::Cartoon => Some(cartoon::draw),
        Representation::Surface => Some(surface::draw),
        Representation::Polyhedra => Some(polyhedra::draw),
        Representation::Arrows => Some(arrows::draw),
    }
}

/// The key that an error of the [`body`] is about.
pub(super) fn body_key(context: &Context) -> &'static str {
    match context.style.style.unwrap_or_default() {
        Representation::Spheres => ellipsoids::key(context),
        Representation::Arrows if context.style.arrows.arrows.is_some() => "arrows",
        _ => "style",
    }
}

/// What is drawn on the particles, whatever their style.
pub(super) fn glyphs(context: &Context) -> Option<Draw> {
    (context.style.arrows.arrows.is_some() && context.style.style != Some(Representation::Arrows))
        .then_some(arrows::draw)
}

/// Takes from `kept` what the style does not draw itself, once its companions are known.
pub(super) fn narrow(context: &Context, kept: &mut Kept, notes: &mut Vec<Notice>) {
    match context.style.style {
        Some(Representation::Cartoon) => cartoon::narrow(context, kept, notes),
        Some(Representation::Surface) => surface::narrow(context, kept, notes),
        _ => {}
    }
}

pub(super) fn companions(context: &Context, kept: &Kept) -> Result<Vec<Companion>> {
    match context.style.style.unwrap_or_default() {
        Representation::Cartoon => cartoon::companions(context, kept),
        Representation::Polyhedra => polyhedra::companions(context, kept),
        _ => Ok(Vec::new()),
    }
}
