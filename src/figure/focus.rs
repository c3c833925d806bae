//! The particles that a picture is of, and what the opening before them leaves of the others.

use super::{
    Context,
    clearing::Clearing,
    copies::Copies,
    cut::Plane,
    data::center,
    error::AtKey,
    funnel::{Funnel, SeenFocus},
    layers::{self, Layer},
    model::Kept,
    overrides::Overrides,
    selection,
    sizes::Sizes,
};
use crate::{
    Error, parallel,
    scene::{Expression, KeyError, Representation, Style},
    stage::{Part, Placement, Shapes},
};
use glam::{DAffine3, DVec3, Vec3};
use std::collections::HashSet;

/// A focused particle is framed as if it had this many times its radius, to show a little of its surroundings.
pub(super) const FRAMED: f64 = 1.5;

/// The degrees by which a funnel through spheres or a surface leans outward, to let in the light.
const SOLID_WALL: f64 = 45.0;
/// The same among sticks and ribbons, which light passes anyway.
const OPEN_WALL: f64 = 18.0;

/// The focused particles, in the first copy that has any.
pub(super) struct Focus {
    members: Vec<bool>,
    copy: DAffine3,
    /// What to frame.
    pub part: Part,
}

/// A funnel, as one table of particles meets it.
pub(super) struct Opening<'a> {
    funnel: Funnel,
    to_scene: DAffine3,
    scale: f64,
    first_copy: DAffine3,
    focus: Option<&'a Focus>,
    /// With copies, the bits of the focused centres, by which they are known in a model that has lost their numbers.
    centers: HashSet<[u32; 3]>,
}

pub(super) fn greatest_scale(transform: &DAffine3) -> f64 {
    DVec3::AXES.map(|axis| transform.transform_vector3(axis).length()).into_iter().fold(0.0, f64::max)
}

/// The radii that the particles have as spheres, whatever their style.
fn full_sizes(context: &Context) -> Result<Sizes, KeyError> {
    let style = Style { style: None, ..context.style.clone() };
    let context = Context { style: &style, strict: false, ..*context };
    Ok(Sizes::new(&context, &Overrides::new(&context, &mut Vec::new())?))
}

fn is_solid(style: Representation) -> bool {
    matches!(style, Representation::Spheres | Representation::Surface)
}

fn bits(center: Vec3) -> [u32; 3] {
    center.to_array().map(f32::to_bits)
}

impl Focus {
    /// None if a frame of a movie has no such particles among those that are `drawn`.
    pub fn new(
        context: &Context,
        expression: &Expression,
        drawn: &Kept,
        planes: &[Plane],
        copies: &Copies,
    ) -> Result<Option<Self>, KeyError> {
        let frame = context.frame;
        let count = frame.spheres.len();
        let mut members = selection::matching(context, expression).at(&["focus"])?;
        parallel::update(&mut members, |at, is_member| *is_member &= drawn.has(at));
        let cut = |group| Clearing { planes, opening: None }.split(&frame.spheres, frame.origin, group);
        let mut groups = copies.groups(&Kept::Only(members), count).into_iter().flat_map(cut);
        let Some((Kept::Only(members), copies)) = groups.find(|(members, _)| !members.is_empty()) else {
            let error = Error::new("none of these particles is drawn")
                .help("no selection or cut may leave them out, and water may need a style of its own");
            return if context.strict { Err(error).at(&["focus"]) } else { Ok(None) };
        };
        let sizes = full_sizes(context)?;
        let framed = |at: usize| {
            let sphere = &frame.spheres[at];
            center(sphere).extend(FRAMED as f32 * sizes.of(frame, at, sphere[3]).abs()).to_array()
        };
        let spheres = Shapes::Cloud(parallel::gather(count, |at| members[at].then(|| framed(at))));
        let copy = copies.first().copied().unwrap_or_default();
        let placements = vec![Placement { transform: copy, ..Placement::default() }];
        Ok(Some(Self { members, copy, part: Part { origin: frame.origin, placements, ..Part::new(spheres, 0) } }))
    }
}

impl<'a> Opening<'a> {
    /// For a table that `to_scene` places.
    pub fn new(
        context: &Context,
        seen: &SeenFocus,
        layers: &[Layer],
        to_scene: DAffine3,
        focus: Option<&'a Focus>,
        copies: &Copies,
    ) -> Result<Self, KeyError> {
        let scale = greatest_scale(&to_scene);
        let radius = scale * f64::from(full_sizes(context)?.typical(context.frame));
        let count = context.frame.spheres.len();
        let size = |kept: Kept| parallel::count(count, |at| kept.has(at));
        let solid = layers.iter().filter(|layer| is_solid(layer.style.style.unwrap_or_default()));
        let is_solid = 2 * size(layers::union(solid, count)) > size(layers::union(layers, count));
        let funnel =
            if is_solid { Funnel::new(seen, radius, SOLID_WALL) } else { Funnel::new(seen, radius / 2.0, OPEN_WALL) };
        let focused = focus.filter(|_| copies.count() > 1).and_then(|focus| focus.part.shapes.spheres());
        let centers = focused.into_iter().flatten().map(|sphere| bits(center(sphere))).collect();
        let first_copy =
            copies.groups(&Kept::All, 0).into_iter().flat_map(|(_, copies)| copies).next().unwrap_or_default();
        Ok(Self { funnel, to_scene, scale, first_copy, focus, centers })
    }

    /// About how far a particle at `place` reaches into it, in the file's unit.
    #[inline]
    pub fn depth(&self, place: DVec3) -> f64 {
        self.funnel.depth(self.to_scene.transform_point3(place)) / self.scale
    }

    /// By how much [`Self::depth`] may be off.
    pub fn slack(&self) -> f64 {
        self.funnel.slack() / self.scale
    }

    pub fn has_focus_in(&self, copy: &DAffine3) -> bool {
        self.focus.is_some_and(|focus| focus.copy == *copy)
    }

    pub fn is_focused(&self, center: Vec3) -> bool {
        self.centers.contains(&bits(center))
    }

    /// What it leaves of `kept` in the only copy. Among sticks and ribbons, a residue that has none of the focus goes
    /// whole, so that no stumps of it hang in the air.
    pub fn clear(&self, context: &Context, kept: &Kept) -> Kept {
        let frame = context.frame;
        let count = frame.spheres.len();
        let is_focused = |at: usize| self.focus.is_some_and(|focus| focus.members[at]);
        let place = |at: usize| self.first_copy.transform_point3(frame.origin + center(&frame.spheres[at]).as_dvec3());
        let mut goes = parallel::tabulate(count, |at| kept.has(at) && !is_focused(at) && self.depth(place(at)) > 0.0);
        let style = context.style.style.unwrap_or_default();
        if style == Representation::Cartoon {
            for monomer in &context.polymers().monomers {
                let hides = !monomer.atoms.clone().any(is_focused) && self.depth(place(monomer.guide)) > 0.0;
                goes[monomer.atoms.clone()].fill(hides);
            }
        }
        for atoms in context.residues().filter(|_| !is_solid(style)).iter().flat_map(|residues| residues.iter()) {
            if goes[atoms.clone()].contains(&true) && !atoms.clone().any(is_focused) {
                goes[atoms].fill(true);
            }
        }
        Kept::Only(parallel::tabulate(count, |at| kept.has(at) && !goes[at]))
    }
}
