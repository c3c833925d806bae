//! The radii of spheres and sticks.

use super::{
    Context,
    elements::{Atoms, Element},
    error::brief,
    overrides::{Lookup, Overrides},
    spacing::sample,
};
use crate::{Notice, formats::particles::Frame, parallel, scene::Representation};

/// The radius of a stick between atoms in ångström, with balls and without.
pub(super) const STICK: [f32; 2] = [0.14, 0.24];
/// The same between other particles, as a share of their spacing.
const STICK_SHARE: [f32; 2] = [0.09, 0.15];
/// A ball's radius as a share of the particle's full one.
const BALL_SHARE: f32 = 0.5;
/// A joint is a little wider than its sticks, so that their caps do not coincide with it.
const JOINT: f32 = 1.01;

/// How to find each particle's radius.
pub(super) struct Sizes {
    source: Source,
    /// The radii that the tables of overrides give.
    pub overrides: Lookup<f32>,
    /// A factor on every radius.
    pub scale: f32,
    /// The radius of the sticks, if there are any.
    pub stick: f32,
    /// Says so if the radius is estimated.
    pub note: Option<Notice>,
}

enum Source {
    /// A factor on the file's radii.
    File(f32),
    Same(f32),
    /// A radius for each of the frame's elements.
    Element(Vec<f32>),
}

impl Sizes {
    pub fn new(context: &Context, overrides: &Overrides) -> Self {
        let frame = context.frame;
        let style = context.style;
        let representation = style.style.unwrap_or_default();
        let stick = match representation {
            Representation::Spheres | Representation::Surface | Representation::Arrows => 0.0,
            _ => style.bond_radius.map_or_else(|| stick_radius(context, representation), |radius| radius as f32),
        };
        let is_ball = matches!(representation, Representation::BallAndStick | Representation::Polyhedra);
        let share = if is_ball { BALL_SHARE } else { 1.0 };
        let of_atom = |kind: &&Element| {
            context.spacing().angstrom * if is_ball { 0.18 + 0.33 * kind.covalent_radius } else { kind.radius }
        };
        // Half of a force field's radius would still hide the sticks.
        let has_radii = frame.has_radius && !(is_ball && frame.in_angstrom && frame.residues.is_some());
        let mut estimate = None;
        let source = match (style.radius, &frame.elements) {
            (Some(radius), _) => Source::Same(radius as f32),
            _ if representation == Representation::Sticks => Source::Same(stick * JOINT),
            _ if has_radii && frame.spheres.iter().any(|sphere| sphere[3] != 0.0) => Source::File(share),
            (None, Some(elements)) if context.spacing().atomic => {
                let ions = (representation == Representation::Spheres).then(|| super::crystal::ionic_radii(frame));
                Source::Element(match ions.flatten() {
                    Some(radii) => radii.iter().map(|radius| radius * context.spacing().angstrom).collect(),
                    None => Atoms::new(elements).kinds.iter().map(of_atom).collect(),
                })
            }
            _ => Source::Same(*estimate.insert(share * context.spacing().diameter / 2.0)),
        };
        let overrides = overrides.lookup(|entry| entry.keys.radius.map(|radius| radius as f32));
        let is_seen = || sample(frame.spheres.len(), 1024).any(|at| overrides.of(frame, at).is_none());
        let note = estimate.filter(|_| is_seen()).map(|radius| {
            let chosen = format!("the radius {} is estimated from the spacing", brief(radius.into()));
            if frame.elements.is_some() && !frame.elements_guessed {
                Notice::guess(format!("{chosen}, which does not fit atoms in ångström"), "`radius` or `unit`")
            } else {
                Notice::guess(chosen, "`radius`")
            }
        });
        Self { source, overrides, scale: style.radius_scale.unwrap_or(1.0) as f32, stick, note }
    }

    /// The mean radius of a few of the spheres.
    pub fn typical(&self, frame: &Frame) -> f32 {
        let spheres = &frame.spheres;
        let radii: Vec<_> = sample(spheres.len(), 64).map(|at| self.of(frame, at, spheres[at][3]).abs()).collect();
        radii.iter().sum::<f32>() / radii.len().max(1) as f32
    }

    /// Writes the radii into the spheres that were taken from `frame`.
    pub fn apply(&self, frame: &Frame, spheres: &mut [[f32; 4]]) {
        if !(matches!(self.source, Source::File(1.0)) && self.overrides.is_empty() && self.scale == 1.0) {
            parallel::update(spheres, |at, sphere| sphere[3] = self.of(frame, at, sphere[3]));
        }
    }

    #[inline]
    pub fn of(&self, frame: &Frame, particle: usize, stated: f32) -> f32 {
        let radius = self.overrides.of(frame, particle).unwrap_or_else(|| match &self.source {
            Source::File(factor) => stated * factor,
            Source::Same(radius) => *radius,
            Source::Element(radii) => {
                radii[frame.elements.as_ref().map_or(0, |names| names.indices[particle] as usize)]
            }
        });
        radius * self.scale
    }
}

fn stick_radius(context: &Context, representation: Representation) -> f32 {
    let spacing = context.spacing();
    let alone = usize::from(representation == Representation::Sticks);
    if spacing.atomic { STICK[alone] * spacing.angstrom } else { STICK_SHARE[alone] * spacing.diameter }
}
