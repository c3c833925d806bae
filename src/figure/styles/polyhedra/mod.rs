//! The polyhedron of each cation's neighbours.

mod chemistry;
mod hull;
mod neighbours;
mod shells;

use super::{Companion, Look, Told};
use crate::{
    Notice, Result,
    figure::{Context, data::center, elements::Atoms, error::list, model::Kept, select},
    parallel,
    scene::{Representation, Style},
    stage::{Materials, Mesh, Part, Shapes, Stage, Sticks, color::linear_to_srgb},
};
use chemistry::Size;
use glam::{IVec3, Vec3};
use shells::Shell;

/// The size of a polyhedron, so that a face which two of them share is not drawn twice in one place.
const SHRUNK: f32 = 0.9995;
/// The radius of an edge, as a share of the distance from a centre to a corner.
const EDGE: f32 = 0.011;
/// How much darker than its faces an edge is.
const EDGE_SHADE: f32 = 0.3;
/// A centre's ball fills at most this share of the way to the nearest face.
const INSIDE: f32 = 0.8;
/// A centre is the apex of a pyramid, as in a sulphite, if its bonds leave a flat shell at a greater sine than this.
const PYRAMID: f32 = 0.25;
/// The size of the balls beside those of `ball-and-stick`.
const BALL: f32 = 0.75;
/// A ball beyond a face of the cell is a little smaller, since a periodic copy may have its own in that place.
const IMAGE: f32 = 0.995;

/// Shapes of one kind, each with the particle that it takes its look from.
struct Painted<T> {
    shapes: Vec<T>,
    particles: Vec<u32>,
}

#[derive(Default)]
struct Geometry {
    triangles: Painted<[Vec3; 3]>,
    edges: Painted<[Vec3; 2]>,
    balls: Painted<[f32; 4]>,
}

pub(super) fn draw(look: &Look, kept: &Kept, told: &mut Told, stage: &mut Stage) -> Result<()> {
    let context = look.context;
    let shells = shells::find(context, kept)?;
    let note = note(context, &shells).filter(|note| !told.notes.contains(note));
    told.notes.extend(note);
    let Some(first) = shells.first() else { return Ok(()) };
    let mut all = Geometry::default();
    for more in parallel::each(shells.chunks(1024), |shells| Geometry::of(shells, look)) {
        all.triangles.append(more.triangles);
        all.edges.append(more.edges);
        all.balls.append(more.balls);
    }
    add_corners(&shells, look, kept, &mut all.balls)?;

    let finishes: Vec<_> = look.finishes().into_iter().map(|finish| stage.add_material(finish)).collect();
    let mut add = |shapes: Shapes, particles: &[u32], shade: f32, opacity: f32| {
        let color = |&particle: &u32| {
            (look.color(particle as usize) * shade).to_array().map(|share| (255.0 * linear_to_srgb(share) + 0.5) as u8)
        };
        let mut part = Part { origin: context.frame.origin, opacity, ..Part::new(shapes, finishes[0]) };
        part.colors = parallel::mapped(particles, color);
        if finishes.len() > 1 {
            part.materials = Materials::Each(parallel::mapped(particles, |&at| finishes[look.finish(at as usize)]));
        }
        stage.parts.extend((!particles.is_empty()).then_some(part));
    };
    let Geometry { triangles, edges, balls } = all;
    let indices = parallel::tabulate(triangles.shapes.len(), |at| [0, 1, 2].map(|corner| (3 * at + corner) as u32));
    let mesh = Mesh { positions: triangles.shapes.into_flattened(), triangles: indices, ..Mesh::default() };
    let opacity = context.style.opacity.unwrap_or(1.0) as f32;
    add(Shapes::Mesh(mesh), &triangles.particles, 1.0, opacity);
    let radius = match context.spacing() {
        spacing if spacing.atomic => 2.0 * EDGE * spacing.angstrom,
        _ => EDGE * first.corners[0].place.distance(center(&context.frame.spheres[first.centre])),
    };
    add(
        Shapes::Sticks(Sticks { ends: edges.shapes, radius, _non_exhaustive: () }),
        &edges.particles,
        EDGE_SHADE,
        opacity,
    );
    add(Shapes::Cloud(balls.shapes), &balls.particles, 1.0, 1.0);
    Ok(())
}

/// The other atoms as balls and sticks, but large cations as balls alone.
pub(super) fn companions(context: &Context, kept: &Kept) -> Result<Vec<Companion>> {
    let frame = context.frame;
    let mut is_left = parallel::tabulate(frame.spheres.len(), |at| kept.has(at));
    shells::find(context, kept)?.iter().for_each(|shell| is_left[shell.centre] = false);
    let atoms = frame.elements.as_ref().map(Atoms::new);
    let is_large: Vec<_> =
        atoms.iter().flat_map(|atoms| &atoms.kinds).map(|kind| chemistry::size(kind) != Size::Small).collect();
    let is_alone = |at: usize| atoms.as_ref().is_none_or(|atoms| is_large[atoms.kind(at)]);
    let companion = |alone: bool| {
        let members = parallel::tabulate(is_left.len(), |at| is_left[at] && is_alone(at) == alone);
        let scale = if alone && atoms.is_some() { 1.0 } else { ball_scale(context.style) };
        let style = Style {
            style: Some(Representation::BallAndStick),
            bond_cutoff: alone.then_some(0.0),
            radius_scale: Some(context.style.radius_scale.unwrap_or(1.0) * f64::from(scale)),
            ..context.style.clone()
        };
        members.contains(&true).then_some(Companion { style, kept: Kept::Only(members) })
    };
    Ok([false, true].into_iter().filter_map(companion).collect())
}

/// A radius that the user gives is kept.
fn ball_scale(style: &Style) -> f32 {
    let mut overrides = crate::figure::data::Kind::overrides(style).flat_map(|(_, table)| table.values());
    if style.radius.is_some() || overrides.any(|keys| keys.radius.is_some()) { 1.0 } else { BALL }
}

/// Adds the corners that no companion draws: those beyond the cell, the selection or a cut, unless they are hidden.
fn add_corners(shells: &[Shell], look: &Look, kept: &Kept, balls: &mut Painted<[f32; 4]>) -> Result<()> {
    let unselected = Style { select: None, ..look.context.style.clone() };
    let context = Context { style: &unselected, strict: false, ..*look.context };
    let shown = select::kept(&context).map_err(|fault| fault.error)?;
    let mut corners: Vec<_> = shells.iter().flat_map(|shell| &shell.corners).collect();
    corners.retain(|it| shown.has(it.particle as usize) && (it.step != IVec3::ZERO || !kept.has(it.particle as usize)));
    corners.sort_unstable_by_key(|corner| (corner.particle, corner.step.to_array()));
    corners.dedup_by_key(|corner| (corner.particle, corner.step));
    let scale = ball_scale(context.style);
    for corner in corners {
        let radius = look.radius(corner.particle as usize) * if corner.step == IVec3::ZERO { 1.0 } else { IMAGE };
        balls.push(corner.place.extend(scale * radius).into(), corner.particle as usize);
    }
    Ok(())
}

/// Says what was chosen.
fn note(context: &Context, shells: &[Shell]) -> Option<Notice> {
    if shells.is_empty() {
        let chosen = "no selected atom has three or more anions beside it, so there are no polyhedra";
        return context.style.cut.is_empty().then(|| Notice::guess(chosen, "`select` or `bond_cutoff`"));
    }
    let atoms = Atoms::new(context.frame.elements.as_ref().filter(|_| context.style.bond_cutoff.is_none())?);
    let kinds = atoms.kinds.iter().zip(shells::commonest_corners(shells, &atoms));
    let centres: Vec<_> =
        kinds.filter_map(|(kind, count)| Some(format!("{} ({} corners)", kind.symbol, count?))).collect();
    Some(Notice::guess(format!("polyhedra are drawn around {}", list(&centres)), "`select` or `bond_cutoff`"))
}

impl Geometry {
    fn of(shells: &[Shell], look: &Look) -> Self {
        let mut all = Self::default();
        let scale = ball_scale(look.context.style);
        for &Shell { centre, ref corners } in shells {
            let place = center(&look.context.frame.spheres[centre]);
            let mut ways: Vec<_> = corners.iter().map(|corner| (corner.place - place) * SHRUNK).collect();
            let mut faces = hull::faces(&ways);
            if matches!(&faces[..], [base] if base.normal.dot(ways[0].normalize()).abs() > PYRAMID) {
                ways.push(Vec3::ZERO);
                faces = hull::faces(&ways);
            }
            for corners in faces.iter().map(|face| &face.corners) {
                for pair in corners[1..].windows(2) {
                    all.triangles.push([corners[0], pair[0], pair[1]].map(|at| place + ways[at]), centre);
                }
            }
            hull::edges(&faces).into_iter().for_each(|ends| all.edges.push(ends.map(|at| place + ways[at]), centre));
            // A centre that lies in a face or beyond one shows in full.
            let depth = faces.iter().map(|face| face.normal.dot(ways[face.corners[0]])).fold(f32::INFINITY, f32::min);
            let full = scale * look.radius(centre);
            let is_inside = faces.len() > 1 && depth > full / 2.0;
            all.balls.push(place.extend(if is_inside { full.min(INSIDE * depth) } else { full }).into(), centre);
        }
        all
    }
}

impl<T> Painted<T> {
    fn push(&mut self, shape: T, particle: usize) {
        self.shapes.push(shape);
        self.particles.push(particle as u32);
    }

    fn append(&mut self, more: Self) {
        self.shapes.extend(more.shapes);
        self.particles.extend(more.particles);
    }
}

impl<T> Default for Painted<T> {
    fn default() -> Self {
        Self { shapes: Vec::new(), particles: Vec::new() }
    }
}
