//! PLY polygons and strips as triangles.

use super::{
    block::Block,
    document::{BLOCK_ROWS, Document, column},
    header::Element,
    vertices::Colors,
};
use crate::{
    Error, Result,
    formats::mesh::polygon::{self, Triangulator},
    parallel,
};
use glam::Vec3;

/// Triangles. Each other column is empty or has an entry for each triangle.
#[derive(Default)]
pub(super) struct Faces {
    pub triangles: Vec<[u32; 3]>,
    pub colors: Vec<[u8; 3]>,
    /// The UVs of the corners.
    pub uvs: Vec<[[f32; 2]; 3]>,
    /// Numbers in the header's list of textures.
    pub textures: Vec<u32>,
    /// Where the rows stop in the file.
    pub end: u64,
}

/// Where the rows keep each part of a face.
struct Schema {
    corners: usize,
    is_strips: bool,
    colors: Option<Colors>,
    uvs: Option<usize>,
    texture: Option<usize>,
}

/// Reads the element of faces, whose rows are at `start`.
pub(super) fn read(document: &Document, faces: usize, start: u64, positions: &[Vec3]) -> Result<Faces> {
    let element = &document.header.elements[faces];
    let corners =
        element.list(&["vertex_indices", "vertex_index", "vertex_ids", "indices", "verts"]).ok_or_else(|| {
            Error::new("the faces have no list named `vertex_indices`").help("rename the list in the header")
        })?;
    let is_strips = element.name == "tristrips";
    let uvs = element.list(&["texcoord"]);
    let texture = element.scalar(&["texnumber"]);
    let is_plain = !is_strips && uvs.is_none() && texture.is_none() && Colors::channels(element).is_none();
    if is_plain && let Some(faces) = only_triangles(document, element, corners, start, positions.len())? {
        return Ok(faces);
    }
    let table = document.table_at(faces, start)?;
    let schema = Schema { corners, is_strips, colors: Colors::find(&table)?, uvs, texture };
    let blocks =
        table.visit(vec![(); table.block_count()], |block, first, ()| schema.decode(block, first, positions))?;
    Ok(Faces {
        triangles: blocks.iter().map(|faces| &faces.triangles[..]).collect::<Vec<_>>().concat(),
        colors: blocks.iter().flat_map(|faces| &faces.colors).copied().collect(),
        uvs: blocks.iter().flat_map(|faces| &faces.uvs).copied().collect(),
        textures: blocks.iter().flat_map(|faces| &faces.textures).copied().collect(),
        end: table.end(),
    })
}

/// Reads binary faces on the guess that all are sound triangles, which puts every row at a known place.
fn only_triangles(
    document: &Document,
    element: &Element,
    corners: usize,
    start: u64,
    vertices: usize,
) -> Result<Option<Faces>> {
    let layout = document.likely_layout(element, start)?;
    let Some(layout) = layout.filter(|layout| layout.fields[corners].count == 3) else { return Ok(None) };
    let mut triangles: Vec<[u32; 3]> = column(true, element.count);
    let blocks = triangles.chunks_mut(BLOCK_ROWS).enumerate();
    let are_right = parallel::each_with_buffer(blocks, |(block, triangles), buffer| {
        let start = start + (block * BLOCK_ROWS * layout.stride) as u64;
        let range = start..start + (triangles.len() * layout.stride) as u64;
        let Ok(bytes) = document.source.read(range, buffer) else { return false };
        for corner in 0..3 {
            let put =
                |triangle: &mut [u32; 3], index| triangle[corner] = if index < 0.0 { u32::MAX } else { index as u32 };
            layout.fill(bytes, (corners, corner), triangles.iter_mut(), put);
        }
        layout.fits(bytes) && (triangles.as_flattened().iter().fold(0, |top, &at| at.max(top)) as usize) < vertices
    });
    let end = start + element.count as u64 * layout.stride as u64;
    Ok((!are_right.contains(&false)).then_some(Faces { triangles, end, ..Faces::default() }))
}

impl Schema {
    fn decode(&self, block: &Block, first: usize, positions: &[Vec3]) -> Result<Faces> {
        let mut colors = column(self.colors.is_some(), BLOCK_ROWS);
        self.colors.iter().for_each(|palette| palette.fill(block, &mut colors));
        let textures = self.texture.map(|property| block.column(property)).unwrap_or_default();
        let mut uv_lists = self.uvs.map(|property| block.lists(property));
        let mut faces = Faces::default();
        let mut triangulator = Triangulator::default();
        let mut corners = Vec::new();
        for (row, list) in block.lists(self.corners).enumerate() {
            let uvs = uv_lists.as_mut().and_then(Iterator::next).map(|uvs| uvs.as_chunks::<2>().0);
            // -1 ends one strip and starts the next.
            for run in list.split(|&index| self.is_strips && index == -1.0) {
                corners.clear();
                for &index in run {
                    if f64::from(index as u32) != index || index as usize >= positions.len() {
                        let face = first + row + 1;
                        let count = positions.len();
                        return Err(Error::new(format!("face {face} uses vertex {index}, and there are {count}"))
                            .help("PLY counts vertices from 0; check the counts in the header"));
                    }
                    corners.push(index as u32);
                }
                let mut add = |triangle: [usize; 3]| {
                    faces.triangles.push(triangle.map(|at| corners[at]));
                    faces.colors.extend(colors.get(row));
                    faces.textures.extend(textures.get(row).map(|&number| number as u32));
                    let uv = |uvs: &[[f64; 2]], at: usize| uvs.get(at).map_or([0.0; 2], |uv| uv.map(|it| it as f32));
                    faces.uvs.extend(uvs.map(|uvs| triangle.map(|at| uv(uvs, at))));
                };
                if self.is_strips {
                    polygon::strip(corners.len()).for_each(&mut add);
                } else {
                    triangulator.split(corners.len(), |at| positions[corners[at] as usize], &mut add);
                }
            }
        }
        Ok(faces)
    }
}
