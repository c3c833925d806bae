//! The solvent-excluded surface. Within this folder, the unit of length is the radius of a typical particle.

mod accessible;
mod balls;
mod borders;
mod field;

use super::{Look, Told};
use crate::{
    Error, ErrorKind, Notice, Result,
    figure::{Context, contour, data::center, error::brief, model::Kept, spacing::sample},
    formats::particles::residues,
    limits, math, parallel,
    scene::Selection,
    stage::{MaterialId, Materials, Part, Shapes, Stage},
};
use accessible::Accessible;
use balls::Balls;
use borders::{Paint, Painted};
use field::Field;
use glam::{Vec3, Vec4};

/// A water molecule's radius, in ångström.
const PROBE: f32 = 1.4;
/// The probe for other particles than atoms. It is to them as water is to carbon.
const RELATIVE_PROBE: f32 = 0.82;
const LARGEST_PROBE: f32 = 20.0;
/// The finest step that is chosen, which a small molecule gets, and the coarsest, at which an atom still shows.
const STEPS: [f32; 2] = [0.07, 0.7];
/// From this area on, the step grows with its fourth root. So the triangles grow with its square root.
const SMALL_AREA: f64 = 100.0;
/// Beyond this step, triangles are too many to be cut along the borders of colours, and too small to show it.
const COARSEST_SHARP_STEP: f32 = 0.45;
/// About how many triangles cover the square of a step.
const TRIANGLES_PER_SQUARE: f64 = 3.0;
/// Farther from the frame's origin, f32 has no digits left for a surface.
const FARTHEST: f32 = 1e5;
/// About a minute of looking for neighbours.
const MOST_PAIRS: usize = 20_000_000_000;

pub(super) fn draw(look: &Look, kept: &Kept, told: &mut Told, stage: &mut Stage) -> Result<()> {
    let Context { frame, style, .. } = *look.context;
    let has_size = |at: usize| kept.has(at) && look.radius(at).is_normal();
    let mut particles = parallel::gather(frame.spheres.len(), |at| has_size(at).then_some(at as u32));
    let radius = |particle: u32| look.radius(particle as usize).abs();
    let radii = sample(particles.len(), 1024).map(|at| radius(particles[at]).into());
    let Some(typical) = math::median(radii) else { return Ok(()) };
    let unit = steadied(&mut told.fixed.surface_unit, typical as f32);
    let probe = probe(look.context, unit, told)?;

    let ball =
        |particle: u32| (center(&frame.spheres[particle as usize]) / unit).extend(radius(particle) / unit + probe);
    let count = particles.len();
    particles.retain(|&particle| ball(particle).abs().max_element() < FARTHEST);
    if particles.len() < count {
        let far = count - particles.len();
        look.context
            .warn(format!("the surface leaves out {far} particles that are over {FARTHEST} radii away or across"));
    }
    let atoms = Balls::new(&parallel::mapped(&particles, |&particle| ball(particle)), 1.0 + probe);
    check_overlap(&atoms)?;
    let accessible = Accessible::new(atoms);
    let step = match style.surface_spacing {
        Some(spacing) => spacing as f32 / unit,
        None => steadied(&mut told.fixed.surface_step, step_for(accessible.area, probe)),
    };
    check_size(&accessible, step)?;

    let finishes: Vec<MaterialId> = look.finishes().into_iter().map(|finish| stage.add_material(finish)).collect();
    let paints = parallel::mapped(&accessible.atoms.sources, |&source| {
        let particle = particles[source as usize] as usize;
        Paint { color: look.color(particle), material: finishes[look.finish(particle)] }
    });
    let field = Field::new(&accessible, probe, step);
    let blocks = parallel::each(field.blocks(), |first| {
        let (vertices, triangles) = field.surface(first);
        let mut painted = Painted::new(&field, &vertices, &triangles, &paints, step <= COARSEST_SHARP_STEP);
        painted.mesh.positions.iter_mut().for_each(|position| *position *= unit);
        (painted.mesh, if finishes.len() > 1 { painted.materials } else { Vec::new() })
    });
    let (meshes, materials) = blocks.into_iter().unzip();
    let mesh = contour::join(meshes);
    if mesh.triangles.is_empty() {
        return match style.surface_spacing {
            Some(spacing) => Err(Error::new(format!("a `surface_spacing` of {spacing} misses every particle"))
                .help(format!("keep it below their radius, which is about {}", brief(unit.into())))),
            None => Ok(()),
        };
    }
    let mut part = Part { origin: frame.origin, ..Part::new(Shapes::Mesh(mesh), finishes[0]) };
    if finishes.len() > 1 {
        part.materials = Materials::Each(parallel::join(materials));
    }
    stage.parts.push(part);
    Ok(())
}

/// Takes the water of a macromolecule from `kept`, unless it is asked for by name or there is nothing else.
pub(super) fn narrow(context: &Context, kept: &mut Kept, notes: &mut Vec<Notice>) {
    let Context { frame, style, .. } = *context;
    let is_asked_for = style.hide_water.is_some() || style.select.as_ref().is_some_and(names_water);
    let has_polymer = residues::polymers(frame).contains(&true);
    let Some(names) = frame.residues.as_ref().filter(|_| has_polymer && !is_asked_for) else { return };
    let water = context.water();
    let count = frame.spheres.len();
    let dry = parallel::tabulate(count, |at| kept.has(at) && !water[names.indices[at] as usize]);
    if (1..parallel::count(count, |at| kept.has(at))).contains(&parallel::count(count, |at| dry[at])) {
        notes.push(Notice::guess("the surface leaves out water", "`hide_water = false`"));
        *kept = Kept::Only(dry);
    }
}

fn names_water(selection: &Selection) -> bool {
    let words = selection.expression.iter().flat_map(|text| text.0.split(|letter: char| !letter.is_alphanumeric()));
    let mut names = words.chain(selection.residues.iter().map(|name| name.0.as_str()));
    names.any(|name| residues::is_water(name) || name.eq_ignore_ascii_case("waters"))
}

/// What a movie has `settled`, unless this surface is so unlike that one that it needs its `own`.
fn steadied(settled: &mut Option<f32>, own: f32) -> f32 {
    Some(*settled.get_or_insert(own)).filter(|settled| (0.6..1.6).contains(&(settled / own))).unwrap_or(own)
}

fn probe(context: &Context, unit: f32, told: &mut Told) -> Result<f32> {
    let probe = match context.style.probe {
        Some(probe) => probe as f32 / unit,
        None if context.spacing().atomic => (PROBE * context.spacing().angstrom / unit).min(LARGEST_PROBE),
        None => {
            let radius = brief((RELATIVE_PROBE * unit).into());
            told.notes.push(Notice::guess(
                format!("the particles are no atoms, so the probe's radius is {radius}"),
                "`probe`",
            ));
            RELATIVE_PROBE
        }
    };
    if probe > LARGEST_PROBE {
        let most = brief((LARGEST_PROBE * unit).into());
        return Err(Error::new(format!("the probe is over {LARGEST_PROBE} times as large as the particles"))
            .with_kind(ErrorKind::Limit)
            .help(format!("`probe` is in the file's unit, and can be up to {most}")));
    }
    Ok(probe)
}

fn step_for(area: f64, probe: f32) -> f32 {
    let [finest, coarsest] = STEPS;
    let by_area = finest * (area / SMALL_AREA).max(1.0).sqrt().sqrt() as f32;
    // The work grows with the cube of the steps that an atom reaches.
    by_area.max((1.0 + probe) / 30.0).min(coarsest)
}

fn check_overlap(atoms: &Balls) -> Result<()> {
    const SAMPLES: usize = 64;
    let mut pairs = 0;
    for ball in sample(atoms.all.len(), SAMPLES).map(|at| atoms.all[at]) {
        atoms.near(ball.truncate() - ball.w, ball.truncate() + ball.w, &mut |run| pairs += run.len());
    }
    let each = pairs / SAMPLES;
    if each.saturating_mul(atoms.all.len()) > MOST_PAIRS {
        return Err(Error::new(format!("the particles are too crowded for a surface: each has {each} others near it"))
            .with_kind(ErrorKind::Limit)
            .help("give a smaller `radius` or `probe`"));
    }
    Ok(())
}

fn check_size(accessible: &Accessible, step: f32) -> Result<()> {
    // Every block within an exposed particle is looked at, so a giant counts by its volume.
    let largest = accessible.atoms.all.iter().fold(Vec4::ZERO, |most, &ball| most.max(ball)).w;
    let points = Vec3::splat(2.0 * largest / step).as_dvec3().element_product();
    let triangles = (TRIANGLES_PER_SQUARE * accessible.area / f64::from(step * step)).max(points / 100.0);
    limits::check_shapes(triangles as u64, limits::BYTES_PER_TRIANGLE, "triangles of a surface")
        .map_err(|error| error.help("give a larger `surface_spacing`, or select fewer particles"))
}
