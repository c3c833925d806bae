//! A vector at each particle.

mod magnitudes;

pub(in crate::figure) use magnitudes::Magnitudes;

use super::{
    Look, Told, ellipsoids,
    glyphs::{self, find_columns, row},
};
use crate::{
    Error, Notice, Result,
    figure::{
        Context,
        data::{center, contents, is_flat, position},
        error::{brief, list},
        model::Kept,
        palette,
        sizes::Sizes,
        spacing::sample,
    },
    formats::particles::Frame,
    parallel,
    scene::{Arrows, Representation, Style, components},
    stage::{Form, Materials, Rgb, Stage},
};
use glam::{DVec3, Vec3};

/// The arrow of a long vector, in distances between neighbours.
const LENGTH: f64 = 1.5;
/// The radius of a shaft as a share of that length.
const SHAFT: f64 = 0.06;
/// It is at most this share of its particle's least radius, so that not even the head is wider than the particle.
const THICKEST: f32 = 0.4;
/// A disc counts as this share of its width thick.
const DISC: f32 = 0.1;
/// The radius and the length of a head, in radii of its shaft.
const HEAD: [f64; 2] = [2.4, 6.0];
/// A head takes at most this share of its arrow. A shorter arrow is thinner.
const HEAD_SHARE: f64 = 0.6;
/// Arrows are cut off at this many times the usual length, under the default scale and under a given one.
const LONGEST: [f64; 2] = [4.0, 1000.0];
/// Those under this share of it are specks.
const SHORTEST: f64 = 1e-3;
/// Spheres that fill more than this share of the way to their neighbours would hide arrows.
const DENSE: f32 = 0.7;
/// They are then drawn this share of that way wide.
const SHRUNK: f32 = 0.5;
/// No common element and none of the first types has it, and it shows on white and on black.
const MAGENTA: Rgb = Rgb::new(0.72, 0.02, 0.42);

/// The columns of the vector that `style` draws. Flat data has two.
pub(super) fn columns(frame: &Frame, style: &Style) -> Option<Vec<usize>> {
    let name = Arrows::name(style)?;
    let spellings = Arrows::spellings(name);
    if is_list(name) {
        return find_columns(frame, &spellings[0]).filter(|places| places.len() <= 3);
    }
    [3, 2].into_iter().find_map(|count| spellings.iter().find_map(|names| find_columns(frame, &names[..count])))
}

fn is_list(name: &str) -> bool {
    name.contains(',')
}

/// The mean radius of a few particles. An ellipsoid counts as the sphere of its volume.
fn typical_radius(context: &Context, sizes: &Sizes) -> f32 {
    let frame = context.frame;
    let Some(shapes) = ellipsoids::Columns::find(frame, context.style) else { return sizes.typical(frame) };
    let radius = |at: usize| shapes.axes(frame, sizes, at).map(|axis| libm::cbrtf(axis.length())).iter().product();
    let radii: Vec<f32> = sample(frame.spheres.len(), 64).map(radius).collect();
    radii.iter().sum::<f32>() / radii.len().max(1) as f32
}

/// Shrinks spheres that would hide their arrows, unless their size is given.
pub(in crate::figure) fn make_room(context: &Context, sizes: &mut Sizes, told: &mut Told) {
    let style = context.style;
    let are_spheres = style.style.unwrap_or_default() == Representation::Spheres;
    if style.arrows.arrows.is_none() || !are_spheres || style.radius.is_some() || style.radius_scale.is_some() {
        return;
    }
    sizes.scale = *told.fixed.room_for_arrows.get_or_insert_with(|| {
        let spacing = context.spacing();
        let filled = 2.0 * typical_radius(context, sizes) / spacing.diameter;
        if spacing.is_measured && filled > DENSE { ((20.0 * SHRUNK / filled).round() / 20.0).max(0.1) } else { 1.0 }
    });
    if sizes.scale < 1.0 {
        let chosen = format!("the particles are drawn at {} of their size, so that the arrows show", sizes.scale);
        told.notes.push(Notice::guess(chosen, "`radius_scale`"));
    }
}

pub(super) fn draw(look: &Look, kept: &Kept, told: &mut Told, stage: &mut Stage) -> Result<()> {
    let context = look.context;
    let Context { frame, style, .. } = *context;
    let keys = &style.arrows;
    let name = Arrows::name(style).unwrap_or_default();
    let places = columns(frame, style).ok_or_else(|| no_such_vector(frame, name))?;
    if let [x, y] = places[..]
        && !is_list(name)
        && !is_flat(frame)
    {
        let [x, y] = [x, y].map(|place| &frame.columns[place].name);
        let chosen = format!("`{name}` has only the columns `{x}` and `{y}`, so the arrows have no part along z");
        told.notes.push(Notice::guess(chosen, "`arrows`"));
    }
    let vector = |particle: usize| DVec3::from(row(frame, &places, particle));
    let count = frame.spheres.len();
    let size = |at: usize| Some(vector(at).length()).filter(|size| kept.has(at) && size.is_normal());

    let is_alone = style.style == Some(Representation::Arrows);
    let usual = *told.fixed.arrow_length.get_or_insert_with(|| {
        let diameter = if is_alone { 0.0 } else { 2.0 * typical_radius(context, look.sizes) };
        LENGTH * f64::from(context.spacing().diameter.max(diameter))
    });
    if keys.arrow_scale.is_none() && told.fixed.magnitudes.is_empty() {
        told.fixed.magnitudes = Magnitudes::of_frame(parallel::gather(count, size));
    }
    let Some(scale) = keys.arrow_scale.or(told.fixed.magnitudes.long().map(|long| usual / long)) else {
        context
            .tell_scale(Notice::Warning(format!("no arrows are drawn, as `{name}` is zero or undefined everywhere")));
        return Ok(());
    };
    let longest = usual * LONGEST[usize::from(keys.arrow_scale.is_some())];
    if keys.arrow_scale.is_none() {
        let chosen = format!("an arrow is {} times as long as `{name}`", brief(scale));
        context.tell_scale(Notice::guess(chosen, "`arrow_scale`"));
    }
    if let cut @ 1.. = parallel::count(count, |at| size(at).is_some_and(|size| size * scale > longest)) {
        let chosen = format!("the longest arrows ({cut}) are cut off at a length of {}", brief(longest));
        context.tell_scale(Notice::guess(chosen, "`arrow_scale`"));
    }
    let is_seen = |at: usize| size(at).is_some_and(|size| size * scale >= SHORTEST * usual);
    let particles = parallel::gather(count, |at| is_seen(at).then_some(at as u32));
    if particles.is_empty() {
        return Ok(());
    }

    let shapes = ellipsoids::Columns::find(frame, style);
    let has_spheres = !is_alone && !matches!(style.style, Some(Representation::Cartoon));
    let arrow = |at: usize| {
        let direction = vector(at).normalize().as_vec3();
        let length = (vector(at).length() * scale).min(longest);
        let (buried, thickness) = match shapes.as_ref().map(|shapes| shapes.axes(frame, look.sizes, at)) {
            Some(axes) => (reach_in(axes, direction), least_radius(axes)),
            None if has_spheres => (look.radius(at), look.radius(at)),
            None => (0.0, 0.0),
        };
        let thickest = if thickness > 0.0 { f64::from(THICKEST * thickness) } else { f64::INFINITY };
        let radius = keys.arrow_radius.unwrap_or(thickest.min(SHAFT * usual)).min(HEAD_SHARE * length / HEAD[1]);
        Arrow { tail: center(&frame.spheres[at]), direction, length: buried + length as f32, radius: radius as f32 }
    };
    let follows_particles = is_alone || style.color_by.is_some();
    let coat = match keys.arrow_color.map(Rgb::from).or((!follows_particles).then_some(MAGENTA)) {
        Some(color) => {
            let finish = palette::finish(told.fixed.glossy.unwrap_or(true));
            (Materials::Same(stage.add_material(palette::recolored(&finish, color, 1.0))), Vec::new())
        }
        None => glyphs::coat_of(look, &particles, stage),
    };
    stage.parts.push(glyphs::part(frame, Form::Cylinder, &particles, coat.clone(), &|at| arrow(at).shaft()));
    stage.parts.push(glyphs::part(frame, Form::Cone, &particles, coat, &|at| arrow(at).head()));
    Ok(())
}

struct Arrow {
    tail: Vec3,
    direction: Vec3,
    /// From the tail to the tip.
    length: f32,
    /// That of the shaft.
    radius: f32,
}

impl Arrow {
    /// It ends inside the head, so that no two faces coincide.
    fn shaft(&self) -> (Vec3, [Vec3; 3]) {
        self.between(0.0, self.length - 0.9 * HEAD[1] as f32 * self.radius, self.radius)
    }

    fn head(&self) -> (Vec3, [Vec3; 3]) {
        self.between(self.length - HEAD[1] as f32 * self.radius, self.length, HEAD[0] as f32 * self.radius)
    }

    fn between(&self, from: f32, to: f32, radius: f32) -> (Vec3, [Vec3; 3]) {
        let (x, y) = self.direction.any_orthonormal_pair();
        (self.tail + self.direction * from.midpoint(to), [x * radius, y * radius, self.direction * (to - from) / 2.0])
    }
}

/// How far it is from the centre of an ellipsoid with these half `axes` to its surface.
fn reach_in(axes: [Vec3; 3], direction: Vec3) -> f32 {
    let local = Vec3::from(axes.map(|axis| axis.normalize_or_zero().dot(direction) / axis.length()));
    if local.is_finite() { local.length_recip() } else { 0.0 }
}

fn least_radius(axes: [Vec3; 3]) -> f32 {
    let mut radii = axes.map(Vec3::length);
    radii.sort_by(f32::total_cmp);
    radii[0].max(DISC * radii[1])
}

fn no_such_vector(frame: &Frame, name: &str) -> Error {
    let has = |name: &String| position(frame.column_names.iter(), name).is_some();
    if is_list(name) {
        return match Arrows::spellings(name)[0].iter().find(|column| !has(column)) {
            Some(column) => Error::new(format!("the file has no numeric column `{column}`")).help(contents(frame)),
            None => Error::new(format!("`{name}` is no vector")).help("name two or three columns"),
        };
    }
    let is_vector = |stem: &&str| components::of_vector(stem).iter().any(|names| names.iter().take(2).all(has));
    let mut stems: Vec<_> = frame.column_names.iter().flat_map(|name| components::stems_of(name)).collect();
    stems.retain(is_vector);
    stems.dedup_by(|later, earlier| later.starts_with(*earlier) && later.len() == earlier.len() + 1);
    let help = if stems.is_empty() { contents(frame) } else { format!("its vectors are {}", list(&stems)) };
    Error::new(format!("the file has no vector `{name}`")).help(help)
}
