//! A level of the file's grid.

mod cell;
mod clip;
mod level;
mod solid;
mod spline;

pub(super) use cell::{corners, settle_cell};
pub(super) use clip::clip;
pub(super) use level::Level;

use super::{
    Context,
    copies::{self, Copies},
    error::{AtKey, list},
    palette,
    styles::Told,
};
use crate::{
    Error, Notice, Result,
    formats::particles::Grid,
    parallel,
    scene::{Isosurface, KeyError, MaterialRef, Name, Particles},
    stage::{Material, Part, Rgb, Shapes, Stage, color::from_srgb8},
};
use glam::IVec3;
use solid::{Skin, Solid};
use spline::Spline;

/// For the positive level and the negative one, in sRGB: a blue and an orange that no common element has.
const COLORS: [[u8; 3]; 2] = [[0x3f, 0x8f, 0xdc], [0xf5, 0x9a, 0x32]];
/// The opacity of a surface that has particles inside.
const AROUND_PARTICLES: f64 = 0.7;
/// Values of this many times the level are spikes.
const SPIKE: f32 = 4.0;
/// The box is drawn around a surface that has fewer triangles than this for each of its caps'.
const SURFACE_PER_CAP: usize = 20;
/// Glass shows its colour over this share of the box.
const THICKNESS: f32 = 0.2;
/// How much of the way to white a cap's colour goes.
const CAP_TINT: f32 = 0.3;

/// All copies of the surface, if the frame has a grid. Their materials are added to `stage`.
pub(super) fn draw(
    context: &Context,
    given: &Particles,
    copies: &Copies,
    resolve: &mut dyn FnMut(&MaterialRef) -> Result<Material>,
    told: &mut Told,
    stage: &mut Stage,
) -> Result<Vec<Part>, KeyError> {
    let keys = &given.isosurface;
    let Some(grid) = &context.frame.grid else {
        let Some(key) = keys.first_given() else { return Ok(Vec::new()) };
        return Err(Error::new("the file has no grid of numbers to draw a level of")
            .help(format!("`{key}` is for cube and CHGCAR files and 3D arrays; `--style surface` wraps atoms")))
        .at(&[key]);
    };
    if grid.size.contains(&1) {
        return Err(Error::new(format!("the grid has {:?} points, so it is flat", grid.size))
            .help("a surface needs two or more along each axis"))
        .at(&[]);
    }
    let field = field(grid, keys, told).at(&["iso_field"])?;
    let levels = levels(context, grid, field, keys, told).at(&["iso"])?;

    let material = keys.iso_material.as_ref().map(resolve).transpose().at(&["iso_material"])?;
    let is_seen_through = !context.frame.spheres.is_empty() && material.is_none();
    let opacity = keys.iso_opacity.or(given.style.opacity).or(is_seen_through.then_some(AROUND_PARTICLES));
    let opacity = opacity.unwrap_or(1.0) as f32;
    let thickness = THICKNESS * grid.edges()[0].length() as f32;
    let mut parts = Vec::new();
    let mut is_cut_by_box = false;
    for &level in &levels {
        let is_negative = level < 0.0;
        let given_color = keys.iso_colors.get(usize::from(is_negative)).or(keys.iso_colors.first());
        // A material keeps its colour, but the two signs must differ.
        let default_color =
            (material.is_none() || levels.len() > 1).then(|| from_srgb8(COLORS[usize::from(is_negative)]));
        let color = given_color.map(|&color| Rgb::from(color)).or(default_color);
        let finish = material.clone().unwrap_or_else(|| palette::finish(true));
        let Skin { surface, caps } = skin(grid, field, level);
        is_cut_by_box |= caps.triangles.len() > surface.triangles.len() / SURFACE_PER_CAP;
        for (mesh, tint) in [(surface, 0.0), (caps, CAP_TINT)].into_iter().filter(|it| !it.0.triangles.is_empty()) {
            let recolored = color.map(|color| palette::recolored(&finish, color.lerp(Rgb::ONE, tint), thickness));
            let material = stage.add_material(recolored.unwrap_or_else(|| finish.clone()));
            parts.push(Part { origin: grid.corner, opacity, ..Part::new(Shapes::Mesh(mesh), material) });
        }
    }
    if context.frame.cell.is_some_and(|cell| cell.periodic == [false; 3]) {
        told.fixed.shows_cell.get_or_insert(is_cut_by_box);
    }
    copies::multiply(&mut parts, &copies.moves(IVec3::ZERO));
    Ok(parts)
}

/// The index of the field that is drawn.
fn field(grid: &Grid, keys: &Isosurface, told: &mut Told) -> Result<usize> {
    let Some(Name(name)) = &keys.iso_field else {
        if let [first, _, ..] = &grid.names[..] {
            let chosen = format!("the grid has the fields {}, and {first} is drawn", list(&grid.names));
            told.notes.push(Notice::guess(chosen, "`iso_field`"));
        }
        return Ok(0);
    };
    grid.names.iter().position(|own| own.eq_ignore_ascii_case(name)).ok_or_else(|| {
        let help = match grid.names.is_empty() {
            true => "it has only one, so leave out `iso_field`".into(),
            false => format!("it has {}", list(&grid.names)),
        };
        Error::new(format!("the grid has no field `{name}`")).help(help)
    })
}

/// The level, and its mirror image, as far as the values reach them.
fn levels(context: &Context, grid: &Grid, field: usize, keys: &Isosurface, told: &mut Told) -> Result<Vec<f32>> {
    let range @ [least, most] = grid.range_of(field);
    let settled = keys.iso.map(|value| Level { value, is_mirrored: true }).or(told.fixed.iso);
    let Some(level @ Level { value, is_mirrored }) = settled.or_else(|| level::choose(grid, field, range)) else {
        context.warn(format!("all of the grid is {least:?}, so it has no surface"));
        return Ok(Vec::new());
    };
    // Adding zero takes the sign off a zero.
    let mut levels = vec![value as f32 + 0.0];
    levels.extend(is_mirrored.then_some(0.0 - value as f32));
    levels.dedup();
    levels.retain(|&level| least < level && level < most || level == 0.0 && (least == 0.0) != (most == 0.0));
    let span = format!("the values run from {least:?} to {most:?}");
    if settled.is_none() {
        let shown = match levels[..] {
            [] => {
                context.warn(format!("{span}, too close for a surface in single precision; subtract their offset"));
                return Ok(levels);
            }
            [only] => format!("{only:?}"),
            [one, ..] => format!("±{:?}", one.abs()),
        };
        told.fixed.iso = Some(level);
        told.notes.push(Notice::guess(format!("{span}, and the isosurface is at {shown}"), "--iso"));
    } else if levels.is_empty() && keys.iso.is_some() && context.strict {
        let hint = level::choose(grid, field, range).map(|level| format!("; try {:?}", level.value));
        let error = Error::new(format!("the grid does not cross the level {value:?}"));
        return Err(error.help(span + &hint.unwrap_or_default()));
    }
    Ok(levels)
}

/// A density's spikes would make a spline ring, so it is about logarithmic above the level while it is interpolated.
fn skin(grid: &Grid, field: usize, level: f32) -> Skin {
    let values = grid.field(field);
    let [one, other] = grid.range_of(field).map(|end| end / level);
    if level == 0.0 || one.min(other) < -1.0 || one.max(other) < SPIKE {
        return Solid::new(Spline { grid, values }, level).skin();
    }
    let compress = |&value: &f32| libm::asinhf((value / level.abs()).clamp(-1e30, 1e30));
    Solid::new(Spline { grid, values: &parallel::mapped(values, compress) }, compress(&level)).skin()
}
