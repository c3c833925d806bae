//! The curve along a chain, and the way that its ribbon lies.

use super::forms::Form;
use crate::{
    figure::polymers::{Monomer, NamedAtoms},
    formats::particles::Structure,
};
use glam::Vec3;

/// A quintic Hermite spline with a node for each residue, and one more beyond each end. Lengths are in ångström.
pub(super) struct Path {
    nodes: Vec<Node>,
}

struct Node {
    place: Vec3,
    velocity: Vec3,
    acceleration: Vec3,
    tangent: Vec3,
    side: Vec3,
}

/// A place on a path, with unit vectors along it and across the width of its ribbon.
#[derive(Clone, Copy)]
pub(super) struct Station {
    pub place: Vec3,
    pub tangent: Vec3,
    pub side: Vec3,
}

impl Path {
    pub fn new(atoms: &NamedAtoms, monomers: &[Monomer], forms: &[Form]) -> Self {
        let guides: Vec<Vec3> = monomers.iter().map(|monomer| atoms.place(monomer.guide)).collect();
        let places = without_pleats(&guides, forms);
        let structure = |at: isize| forms.get(at as usize).map_or(Structure::Coil, |form| form.structure());
        let nodes = (-1..=guides.len() as isize).map(|at| Node::new(&places, at, structure(at)));
        let mut path = Self { nodes: nodes.collect() };

        let mut sides = vec![None];
        for forms in forms.chunk_by(|last, next| {
            last.structure() == next.structure() && !matches!(last, Form::HelixEnd | Form::Arrowhead)
        }) {
            let start = sides.len() - 1;
            let segment = start..start + forms.len();
            match forms[0].structure() {
                Structure::Helix => sides.extend(helix_axes(&path.nodes[start + 1..=segment.end])),
                Structure::Strand => sides.extend(strand_sides(atoms, monomers, segment)),
                Structure::Coil => sides.extend(segment.map(|_| None)),
            }
        }
        sides.push(None);
        path.orient(&sides);
        path
    }

    /// The station `offset` residues, from -1 to 1, past the node of `residue`.
    pub fn at(&self, residue: usize, offset: f32) -> Station {
        let (first, t) = if offset < 0.0 { (residue, 1.0 + offset) } else { (residue + 1, offset) };
        let from = &self.nodes[first];
        let to = &self.nodes[first + 1];
        let rest = to.place - from.place - from.velocity - from.acceleration / 2.0;
        let faster = to.velocity - from.velocity - from.acceleration;
        let sharper = to.acceleration - from.acceleration;
        let cubic = 10.0 * rest - 4.0 * faster + sharper / 2.0;
        let quartic = -15.0 * rest + 7.0 * faster - sharper;
        let quintic = 6.0 * rest - 3.0 * faster + sharper / 2.0;
        let way = from.velocity + t * (from.acceleration / 2.0 + t * (cubic + t * (quartic + t * quintic)));
        let velocity =
            from.velocity + t * (from.acceleration + t * (3.0 * cubic + t * (4.0 * quartic + t * 5.0 * quintic)));
        let tangent = velocity.normalize_or(from.tangent);
        let side = from.side_along(tangent).lerp(to.side_along(tangent), t);
        Station { place: from.place + t * way, tangent, side: across(side, tangent) }
    }

    /// Lays each node's ribbon along its `wanted` direction or the opposite, whichever twists less. The others follow.
    fn orient(&mut self, wanted: &[Option<Vec3>]) {
        for at in 1..self.nodes.len() {
            let tangent = self.nodes[at].tangent;
            let carried = self.nodes[at - 1].side_along(tangent);
            let side = across(wanted[at].unwrap_or(carried), tangent);
            self.nodes[at].side = if side.dot(carried) < 0.0 { -side } else { side };
            // A twist does not show in a round loop, so it is made there and not where the ribbon starts.
            if wanted[at].is_some() && wanted[at - 1].is_none() {
                self.nodes[at - 1].side = self.nodes[at].side_along(self.nodes[at - 1].tangent);
            }
        }
    }
}

impl Node {
    fn new(places: &[Vec3], at: isize, structure: Structure) -> Self {
        // The weight of the second neighbours, and a factor on the bend. Those of a helix are exact at 100° a residue.
        let (far, bend) = match structure {
            Structure::Helix => (-0.164, 1.298),
            Structure::Coil => (-1.0 / 12.0, 1.15),
            Structure::Strand => (0.0, 1.0),
        };
        let place = |step: isize| extended(places, at + step);
        let velocity = (0.5 - 2.0 * far) * (place(1) - place(-1)) + far * (place(2) - place(-2));
        let acceleration = bend * (place(1) - place(0) + (place(-1) - place(0)));
        let tangent = velocity.normalize_or(Vec3::X);
        Self { place: place(0), velocity, acceleration, tangent, side: tangent.any_orthonormal_vector() }
    }

    /// Its side after the least rotation that takes its tangent to `tangent`.
    fn side_along(&self, tangent: Vec3) -> Vec3 {
        self.side - (self.tangent + tangent) * (self.side.dot(tangent) / (1.0 + self.tangent.dot(tangent)).max(1e-3))
    }
}

/// The unit vector at right angles to `tangent` that is nearest to `side`.
fn across(side: Vec3, tangent: Vec3) -> Vec3 {
    side.reject_from_normalized(tangent).try_normalize().unwrap_or_else(|| tangent.any_orthonormal_vector())
}

/// One of `places`, which go straight on beyond their ends.
fn extended(places: &[Vec3], at: isize) -> Vec3 {
    let last = places.len() as isize - 1;
    let end = at.clamp(0, last);
    if at == end {
        return places[at as usize];
    }
    let step = |start: isize| if last == 0 { Vec3::X } else { places[start as usize + 1] - places[start as usize] };
    places[end as usize] + step(end.min(last - 1)) * (at - end) as f32
}

/// The alpha carbons of a strand lie in turn above and below its sheet.
fn without_pleats(guides: &[Vec3], forms: &[Form]) -> Vec<Vec3> {
    let place = |at: usize| match forms[at].structure() {
        Structure::Strand => {
            guides[at].midpoint(extended(guides, at as isize - 1).midpoint(extended(guides, at as isize + 1)))
        }
        _ => guides[at],
    };
    (0..guides.len()).map(place).collect()
}

/// The direction of a helix at each of its nodes. The path bends towards the axis, so two bends span a plane across it.
fn helix_axes(nodes: &[Node]) -> impl Iterator<Item = Option<Vec3>> {
    // Files count the residue at each end, where the chain already turns away.
    let margin = usize::from(nodes.len() > 4);
    let inner = &nodes[margin..nodes.len() - margin];
    (0..nodes.len()).map(move |at| {
        let at = at.saturating_sub(margin).min(inner.len() - 1);
        let near = &inner[at.saturating_sub(2)..inner.len().min(at + 3)];
        near.windows(2).map(|pair| pair[0].acceleration.cross(pair[1].acceleration)).sum::<Vec3>().try_normalize()
    })
}

/// The direction across a strand at each of its residues: that of its carbonyl groups, which point both ways in turn.
fn strand_sides(atoms: &NamedAtoms, monomers: &[Monomer], strand: std::ops::Range<usize>) -> Vec<Option<Vec3>> {
    let mut last = Vec3::ZERO;
    let mut carbonyl = |at: usize| {
        if let Some([carbon, oxygen]) = atoms.carbonyl(&monomers[at].atoms) {
            let carbon = atoms.place(carbon);
            let own = (atoms.place_near(oxygen, carbon) - carbon).normalize_or_zero();
            last = if own.dot(last) < 0.0 { -own } else { own };
        }
        last
    };
    // One before each residue, and one after the last.
    let peptides: Vec<_> = (strand.start..=strand.end).map(|at| carbonyl(at.saturating_sub(1))).collect();
    let near = |at: usize| peptides[at.min(strand.len())];
    let side = |at: usize| near(at.saturating_sub(1)) + 3.0 * (near(at) + near(at + 1)) + near(at + 2);
    (0..strand.len()).map(|at| side(at).try_normalize()).collect()
}
