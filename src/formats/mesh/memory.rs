//! A mesh in memory as a model.

use super::{Model, checked, plain_material, polygon::Triangulator, textured_material};
use crate::{
    Error, ErrorKind, Result,
    data::{Array, Triangles},
    formats::{
        array::{Kind, View},
        origin::{ORIGIN_SAMPLE, origin_near},
        particles::colors::Channels,
    },
    limits, parallel,
    stage::{Mesh, Part, Picture, Shapes, Texels, color},
};
use glam::{DVec3, Vec3};
use std::{iter, ops::RangeInclusive, sync::Arc};

/// The most corners of a face. A wider array is more likely the wrong way round.
const MAX_CORNERS: usize = 64;

/// The model that a PLY file of `given` would hold.
pub(crate) fn from_memory(given: &Triangles) -> Result<Model> {
    read(given).and_then(|model| checked(model, "mesh")).map_err(|error| error.or_kind(ErrorKind::Data))
}

fn read(given: &Triangles) -> Result<Model> {
    let mut model = Model::default();
    let vertices = rows("vertices", &given.vertices, None, 3..=3)?;
    let faces = rows("faces", &given.faces, None, 3..=MAX_CORNERS)?;
    let count = vertices.shape[0];
    let triangles_each = faces.shape[1] - 2;
    limits::check_shapes(count as u64, size_of::<Vec3>() as u64, "vertices")?;
    limits::check_shapes(
        faces.shape[0].saturating_mul(triangles_each) as u64,
        limits::BYTES_PER_TRIANGLE,
        "triangles",
    )?;

    let origin = origin_of(&vertices);
    let positions = vertices.map_rows(|point| (DVec3::from_array(point) - origin).as_vec3());
    let triangles = triangulate(faces.indices(count, "vertices")?, faces.shape[1], &positions);
    let mut mesh = Mesh { positions, triangles, ..Mesh::default() };
    if let Some(normals) = &given.normals {
        mesh.normals = rows("normals", normals, Some(count), 3..=3)?.map_rows(|it| DVec3::from_array(it).as_vec3());
    }
    if let Some(uvs) = &given.uvs {
        mesh.uvs = rows("uvs", uvs, Some(count), 2..=2)?.map_rows(|uv| uv.map(|value| value as f32));
    }
    if let Some(colors) = &given.vertex_colors {
        let codes = colors_of("vertex_colors", colors, count, &mut model.warnings)?;
        mesh.colors = parallel::mapped(&codes, |&codes| color::from_srgb8(codes));
    }
    let mut colors = Vec::new();
    if let Some(given) = &given.face_colors {
        let codes = colors_of("face_colors", given, faces.shape[0], &mut model.warnings)?;
        colors.extend(codes.into_iter().flat_map(|codes| iter::repeat_n(codes, triangles_each)));
    }
    model.materials.push(match &given.texture {
        Some(_) if given.uvs.is_none() => return Err(Error::new("a texture needs `uvs`").help("give each vertex one")),
        Some(pixels) => textured_material(Arc::new(picture(&View::new("texture", pixels)?)?)),
        None => plain_material(!mesh.colors.is_empty() || !colors.is_empty()),
    });
    model.parts.push(Part { origin, colors, ..Part::new(Shapes::Mesh(mesh), 0) });
    Ok(model)
}

/// `array` as `count` rows of numbers, or as any number of them.
fn rows<'a>(name: &'a str, array: &'a Array, count: Option<usize>, widths: RangeInclusive<usize>) -> Result<View<'a>> {
    let view = View::new(name, array)?;
    match (&view.kind, view.shape) {
        (Kind::Number(_), [rows, width]) if widths.contains(width) && count.is_none_or(|it| it == *rows) => Ok(view),
        _ => {
            let count = count.map_or("N".into(), |count| count.to_string());
            Err(view.mismatch(&format!("numbers of shape ({count}, {})", widths.start())))
        }
    }
}

fn origin_of(vertices: &View) -> DVec3 {
    // Moving numbers that f32 holds exactly could only round them.
    if vertices.has_type("f4") {
        return DVec3::ZERO;
    }
    let [x, y, z] = [0, 1, 2].map(|axis| vertices.column(axis).numbers(0..vertices.shape[0].min(ORIGIN_SAMPLE)));
    origin_near(&(0..x.len()).map(|at| DVec3::new(x[at], y[at], z[at])).collect::<Vec<_>>())
}

fn triangulate(corners: Vec<u32>, width: usize, positions: &[Vec3]) -> Vec<[u32; 3]> {
    if width == 3 {
        return bytemuck::cast_vec(corners);
    }
    parallel::join(parallel::each(corners.chunks(width * parallel::RUN), |run| {
        let mut triangulator = Triangulator::default();
        let mut triangles = Vec::new();
        for face in run.chunks(width) {
            triangulator.split(width, |at| positions[face[at] as usize], |ear| triangles.push(ear.map(|at| face[at])));
        }
        triangles
    }))
}

fn colors_of(name: &str, array: &Array, count: usize, warnings: &mut Vec<String>) -> Result<Vec<[u8; 3]>> {
    let view = rows(name, array, Some(count), 3..=4)?;
    let channels = [0, 1, 2].map(|channel| view.column(channel));
    let to_code = factor_to_bytes(&view, &channels)?;
    if view.shape[1] == 4 && view.column(3).numbers(0..count).windows(2).any(|pair| pair[0] != pair[1]) {
        warnings.push(format!("the mesh is drawn without the alpha of its `{name}`"));
    }
    Ok(view.map_rows(|color| color.map(|value| (value * to_code + 0.5) as u8)))
}

fn picture(pixels: &View) -> Result<Picture> {
    let (&Kind::Number(_), &[height, width] | &[height, width, 1..=4]) = (&pixels.kind, pixels.shape) else {
        return Err(pixels.mismatch("numbers of shape (height, width, 3)"));
    };
    Picture::check_sides(width as u64, height as u64)?;
    limits::check_memory(4 * width as u64 * height as u64, "the texture")?;
    let channel = |y: usize, channel: usize| match pixels.shape.get(2) {
        None => pixels.row(y),
        Some(1 | 2) => pixels.row(y).column(0),
        Some(_) => pixels.row(y).column(channel),
    };
    let lines: Vec<_> = (0..height).flat_map(|y| [0, 1, 2].map(|at| channel(y, at))).collect();
    let to_code = factor_to_bytes(pixels, &lines)?;
    let mut texels = vec![[u8::MAX; 4]; width * height];
    parallel::each(texels.chunks_mut(width).zip(lines.chunks(3)), |(row, channels)| {
        for (at, channel) in channels.iter().enumerate() {
            iter::zip(&mut *row, channel.numbers(0..width))
                .for_each(|(texel, it)| texel[at] = (it * to_code + 0.5) as u8);
        }
    });
    Ok(Picture { width: width as u32, height: height as u32, texels: Texels::Srgb8(texels) })
}

/// What takes the colours of `array`, which lie in `channels`, to the range of a byte.
fn factor_to_bytes(array: &View, channels: &[View]) -> Result<f64> {
    if array.has_type("u1") {
        return Ok(1.0);
    }
    let seen = parallel::try_each(channels, |channel| {
        let values = channel.numbers(0..channel.shape[0]);
        match values.iter().find(|value| !(0.0..f64::INFINITY).contains(*value)) {
            Some(value) => Err(Error::new(format!("`{}` holds {value}", array.name))
                .help("a colour is three numbers from 0 to 1, or from 0 to 255")),
            None => Ok(Channels::of(values.into_iter())),
        }
    })?;
    // `[1, 0, 0]` in code means red, though its numbers are integers.
    Ok(255.0 / f64::from(seen.into_iter().fold(Channels::default(), Channels::and).scale(false).white))
}
