//! Wavefront OBJ.
//!
//! Chunks are parsed in parallel. A first pass counts each one's vertices, so that the second can resolve
//! relative indices and name the line of a wrong one.

mod blender;
mod library;
mod material;
mod statements;

use super::{
    Model,
    chunk::{self, Chunk},
    companions::Companions,
    normals,
    polygon::Triangulator,
    weld::{self, Corner, NONE},
};
use crate::{
    Result,
    formats::{Content, Format, Sign, input::Input, source, text},
    limits, parallel,
    scene::Axis,
    stage::{MaterialId, Materials, Mesh, Names, Part, Rgb, Shapes, color},
};
use glam::Vec3;
use statements::{Counts, Piece};
use std::{collections::BTreeMap, path::Path, sync::Arc};

pub(super) const FORMAT: Format = Format {
    name: "OBJ",
    extensions: &["obj"],
    up: Axis::Y,
    sign: Sign::Start(|head, _| is_obj(head)),
    content: Content::Mesh(read),
};

fn read(path: &Path) -> Result<Model> {
    let text = source::read_all(Input::text(path)?)?;
    let origin = chunk::origin_of(&text, b"v");
    let chunks = Chunk::cut(&text, |line| !line.ends_with(b"\\"));
    let mut totals = Counts::default();
    let mut counts = parallel::each(chunks.iter().copied(), statements::count);
    for counts in &mut counts {
        let before = totals;
        totals = std::array::from_fn(|kind| before[kind] + counts[kind]);
        *counts = before;
    }
    limits::check_shapes(totals.into_iter().max().unwrap_or(0) as u64, 2 * size_of::<Vec3>() as u64, "vertices")?;
    let jobs = chunks.into_iter().zip(counts);
    let mut pieces = parallel::try_each(jobs, |(chunk, before)| Piece::parse(chunk, origin, before, totals))?;
    drop(text);
    let triangles = pieces.iter().map(|piece| piece.triangles as u64).sum();
    limits::check_shapes(triangles, limits::BYTES_PER_TRIANGLE, "triangles")?;

    let is_grouped = totals[2] == 0 && mark_groups(&mut pieces);
    let mesh = assemble(&pieces, is_grouped);
    let (names, materials) = assign_materials(&pieces);
    let mut companions = Companions::beside(path);
    let libraries = pieces.iter().flat_map(|piece| &piece.libraries);
    let library = library::Library::read(path, libraries, &mut companions);
    let mut model =
        Model { materials: library.materials(&names, !mesh.colors.is_empty(), &mut companions), ..Model::default() };
    model.material_names = names.iter().map(|name| text::string(name).into_owned()).collect();
    model.warnings.extend(pieces.iter().find_map(|piece| piece.skipped.as_ref()).map(|(line, word)| {
        format!("line {line}: `{word}` is left out, as is all else that is not a polygon of three or more corners")
    }));
    model.parts.push(Part { origin, materials, names: object_names(&pieces), ..Part::new(Shapes::Mesh(mesh), 0) });
    companions.report(&mut model);
    Ok(model)
}

fn joined<T: Copy>(pieces: &[Piece], column: impl Fn(&Piece) -> &[T]) -> Vec<T> {
    pieces.iter().map(column).collect::<Vec<_>>().concat()
}

fn any_corner(pieces: &[Piece], holds: impl Fn(&Corner) -> bool + Sync) -> bool {
    parallel::each(pieces, |piece| piece.corners.iter().any(&holds)).contains(&true)
}

/// Puts each corner's smoothing group in the place of its normal, and tells whether there is any.
fn mark_groups(pieces: &mut [Piece]) -> bool {
    if pieces.iter().flat_map(|piece| &piece.groups).all(|&(_, group)| group == NONE) {
        return false;
    }
    let mut current = NONE;
    for Piece { corners, groups, .. } in pieces {
        let mut start = 0;
        for &(end, next) in &*groups {
            corners[start..end].iter_mut().for_each(|corner| corner[2] = current);
            start = end;
            current = next;
        }
        corners[start..].iter_mut().for_each(|corner| corner[2] = current);
    }
    true
}

fn assemble(pieces: &[Piece], is_grouped: bool) -> Mesh {
    let positions = joined(pieces, |piece| &piece.positions);
    let colors = colors(pieces);
    let uses = |kind: usize| any_corner(pieces, |corner| corner[kind] != NONE);
    let uvs = if uses(1) { joined(pieces, |piece| &piece.uvs) } else { Vec::new() };
    let normals = if uses(2) { joined(pieces, |piece| &piece.normals) } else { Vec::new() };
    // If every corner has one index for all it uses, the columns already line up.
    let lines_up = |kind: usize, len: usize| {
        len == 0 || len == positions.len() && !any_corner(pieces, |corner| corner[kind] != corner[0])
    };
    if !is_grouped && lines_up(1, uvs.len()) && lines_up(2, normals.len()) {
        let each = parallel::each(pieces, |piece| triangulate(piece, &positions, |corner| corner[0]));
        return Mesh { triangles: parallel::join(each), positions, normals, uvs, colors, ..Mesh::default() };
    }
    let each = parallel::each(pieces, |piece| triangulate(piece, &positions, |corner| corner));
    let ([at_position, at_uv, at_normal], triangles) = weld::weld(positions.len(), each.iter().flatten());
    let mut mesh = Mesh {
        positions: weld::gather(&positions, &at_position),
        triangles,
        normals: weld::gather(&normals, &at_normal),
        uvs: weld::gather(&uvs, &at_uv),
        colors: weld::gather(&colors, &at_position),
        ..Mesh::default()
    };
    if is_grouped {
        mesh.normals = normals::smooth(&mesh, &|at| [at_position[at], at_normal[at], 0]);
        // A zero normal leaves a face flat.
        parallel::update(&mut mesh.normals, |at, normal| {
            *normal = if at_normal[at] == NONE { Vec3::ZERO } else { *normal }
        });
    }
    mesh
}

fn triangulate<T>(piece: &Piece, positions: &[Vec3], keep: impl Fn(Corner) -> T) -> Vec<[T; 3]> {
    let mut triangles = Vec::with_capacity(piece.triangles);
    let mut triangulator = Triangulator::default();
    let mut rest = &piece.corners[..];
    for face in piece.sizes.iter().filter_map(|&size| rest.split_off(..size as usize)) {
        let position = |at: usize| positions[face[at][0] as usize];
        triangulator.split(face.len(), position, |triangle| triangles.push(triangle.map(|at| keep(face[at]))));
    }
    triangles
}

/// The linear colour of every position, or none. Files give sRGB from 0 to 1, or from 0 to 255.
fn colors(pieces: &[Piece]) -> Vec<Rgb> {
    let given = pieces.iter().flat_map(|piece| piece.colors.iter().flatten());
    let Some(peak) = given.map(|color| color.max_element()).reduce(f32::max) else { return Vec::new() };
    let white = if peak < 2.0 { 1.0 } else { 255.0 };
    let linear = move |given: Rgb| (given / white).clamp(Rgb::ZERO, Rgb::ONE).map(color::srgb_to_linear);
    let each = parallel::each(pieces, |piece| {
        (0..piece.positions.len()).map(|at| piece.colors.get(at).copied().flatten().map_or(Rgb::ONE, linear)).collect()
    });
    parallel::join(each)
}

/// The names of the materials that faces use, and each triangle's number among them. No name is an empty one.
fn assign_materials(pieces: &[Piece]) -> (Vec<&[u8]>, Materials) {
    let mut starts = vec![(0, &b""[..])];
    let mut total = 0;
    for piece in pieces {
        starts.extend(piece.materials.iter().map(|(first, name)| (total + first, &name[..])));
        total += piece.triangles;
    }
    let ends = starts.iter().skip(1).map(|&(start, _)| start).chain([total]);
    let mut names = Vec::new();
    let mut numbers = BTreeMap::new();
    let mut runs = Vec::new();
    for (&(start, name), end) in starts.iter().zip(ends).filter(|((start, _), end)| end > start) {
        let number = *numbers.entry(name).or_insert_with(|| {
            names.push(name);
            (names.len() - 1) as MaterialId
        });
        runs.push((number, end - start));
    }
    (names, super::materials_of(&runs))
}

/// The file's objects, or its groups where all is one object.
fn object_names(pieces: &[Piece]) -> Names {
    let runs_of = |kind: usize| {
        let mut runs = vec![(0, Arc::from(""))];
        let mut total = 0;
        for piece in pieces {
            for (first, name) in &piece.names[kind] {
                let first = (total + first) as u32;
                runs.pop_if(|(start, _)| *start == first);
                runs.push((first, name.clone()));
            }
            total += piece.triangles;
        }
        runs.pop_if(|(start, _)| *start as usize == total);
        runs
    };
    let [objects, groups] = [0, 1].map(runs_of);
    let is_named = |runs: &[(u32, Arc<str>)]| runs.iter().any(|(_, name)| !name.is_empty());
    let runs = if objects.len() > 1 || groups.len() == 1 && is_named(&objects) { objects } else { groups };
    if is_named(&runs) { Names::Runs(runs) } else { Names::None }
}

/// Whether a vertex comes before any line that OBJ does not have.
fn is_obj(head: &[u8]) -> bool {
    for line in head.split(|byte| matches!(byte, b'\n' | b'\r')) {
        let mut words = text::words(line);
        match words.next() {
            Some(b"v") => return words.filter_map(text::number).count() >= 3,
            None | Some([b'#', ..] | b"mtllib" | b"usemtl" | b"o" | b"g" | b"s" | b"vn" | b"vt") => {}
            Some(_) => return false,
        }
    }
    false
}
