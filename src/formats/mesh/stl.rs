//! STL, as text or binary. Its normals are not read: the order of the corners gives them.

use super::{
    Model,
    chunk::{self, Chunk},
    plain_material,
    polygon::{self, Triangulator},
};
use crate::{
    Error, Result,
    formats::{
        Content, Format, Sign,
        input::Input,
        source::{self, Source},
        text,
    },
    parallel,
    scene::Axis,
    stage::{Mesh, Part, Shapes},
};
use glam::{DVec3, Vec3};
use std::path::Path;

pub(in crate::formats) const FORMAT: Format =
    Format { name: "STL", extensions: &["stl"], up: Axis::Z, sign: Sign::Start(is_stl), content: Content::Mesh(read) };

const HEADER: u64 = 84;
const FACET: usize = 50;
const BLOCK_FACETS: usize = 1 << 12;

fn read(path: &Path) -> Result<Model> {
    let mut input = Input::text(path)?;
    let len = input.remaining().unwrap_or(0);
    let head = input.peek(1024)?;
    // Many binary files start with `solid` too, but text has no zero byte.
    if is_binary_stl(head, len) || head.contains(&0) {
        read_binary(&Source::new(Input::binary(path)?, path)?)
    } else {
        read_text(&source::read_all(input)?)
    }
}

fn model(positions: Vec<Vec3>, origin: DVec3, colors: Vec<[u8; 3]>) -> Model {
    let mesh = Mesh { triangles: polygon::unshared(positions.len() / 3), positions, ..Mesh::default() };
    let materials = vec![plain_material(!colors.is_empty())];
    Model { parts: vec![Part { origin, colors, ..Part::new(Shapes::Mesh(mesh), 0) }], materials, ..Model::default() }
}

fn cut_off(message: impl std::fmt::Display) -> Error {
    Error::new(message).help("the file may be cut off: copy or export it again")
}

fn read_binary(source: &Source) -> Result<Model> {
    let room = source.len().checked_sub(HEADER).ok_or_else(|| cut_off("the file ends within its header"))?;
    let header = source.read(0..HEADER, &mut Vec::new())?.to_vec();
    let held = room / FACET as u64;
    let count = match u32::from_le_bytes(bytemuck::pod_read_unaligned(&header[80..])).into() {
        // An exporter that streams may never go back to write the count.
        0 => held,
        count if count <= held => count,
        count => return Err(cut_off(format!("the header promises {count} triangles, and the file holds {held}"))),
    };
    polygon::check_unshared(count)?;
    let mut corners: Vec<[Vec3; 3]> = crate::memory::zeroed(count as usize);
    let mut attributes: Vec<u16> = crate::memory::zeroed(count as usize);
    let blocks = corners.chunks_mut(BLOCK_FACETS).zip(attributes.chunks_mut(BLOCK_FACETS)).enumerate();
    let results = parallel::each_with_buffer(blocks, |(block, (corners, attributes)), buffer| {
        let start = HEADER + (block * BLOCK_FACETS * FACET) as u64;
        let facets = source.read(start..start + (corners.len() * FACET) as u64, buffer)?.as_chunks::<FACET>().0;
        for ((facet, corners), attribute) in facets.iter().zip(corners).zip(attributes) {
            let numbers: [[u8; 4]; 9] = bytemuck::pod_read_unaligned(&facet[12..48]);
            *corners = bytemuck::cast(numbers.map(f32::from_le_bytes));
            *attribute = u16::from_le_bytes([facet[48], facet[49]]);
        }
        Ok(())
    });
    results.into_iter().collect::<Result<()>>()?;
    Ok(model(corners.into_flattened(), DVec3::ZERO, colors(&header, &attributes)))
}

/// The colours in the facets' spare bytes, by either of the two conventions; or none.
fn colors(header: &[u8], attributes: &[u16]) -> Vec<[u8; 3]> {
    const FLAG: u16 = 1 << 15;
    const UNPAINTED: [u8; 3] = [200; 3];
    let unpack = |bits: u16, shifts: [u16; 3]| shifts.map(|shift| (((bits >> shift & 31) * 255 + 15) / 31) as u8);
    let overall = memchr::memmem::find(&header[..80], b"COLOR=").and_then(|at| header[at + 6..].first_chunk());
    match overall {
        // Materialise: a clear flag marks a facet with its own colour, red lowest.
        Some(&overall) => {
            let is_painted = attributes.iter().any(|&bits| bits != 0);
            let color = |&bits: &u16| if is_painted && bits < FLAG { unpack(bits, [0, 5, 10]) } else { overall };
            parallel::mapped(attributes, color)
        }
        // VisCAM: a set flag does, blue lowest.
        None if attributes.iter().any(|&bits| bits >= FLAG) => {
            parallel::mapped(attributes, |&bits| if bits >= FLAG { unpack(bits, [10, 5, 0]) } else { UNPAINTED })
        }
        None => Vec::new(),
    }
}

fn read_text(text: &[u8]) -> Result<Model> {
    let origin = chunk::origin_of(text, b"vertex");
    let ends_facet = |line: &[u8]| line.last_chunk::<8>().is_some_and(|word| word.eq_ignore_ascii_case(b"endfacet"));
    let pieces = parallel::try_each(Chunk::cut(text, ends_facet), |chunk| parse(chunk, origin))?;
    polygon::check_unshared(pieces.iter().map(|piece| piece.len() as u64 / 3).sum())?;
    let mut model = model(pieces.concat(), origin, Vec::new());
    let tail = text[text.len().saturating_sub(1024)..].to_ascii_lowercase();
    let last = |word: &[u8]| memchr::memmem::rfind(&tail, word);
    if last(b"solid") < last(b"endfacet") {
        model.warnings.push("the STL file has no closing `endsolid`, so it may be cut off".into());
    }
    Ok(model)
}

/// The corners of the triangles in a chunk.
fn parse(chunk: Chunk, origin: DVec3) -> Result<Vec<Vec3>> {
    let mut corners = Vec::new();
    let mut outline = Vec::new();
    let mut triangulator = Triangulator::default();
    let mut open_facet = None;
    for (line, number) in chunk.lines() {
        let mut words = text::words(line);
        while let Some(word) = words.next() {
            let is = |keyword: &str| word.eq_ignore_ascii_case(keyword.as_bytes());
            if is("vertex") {
                outline.push((chunk::point(&mut words).map_err(|error| error.at_line(number))? - origin).as_vec3());
                open_facet.get_or_insert(number);
            } else if is("facet") && open_facet.is_none() {
                open_facet = Some(number);
            } else if is("endfacet") || is("facet") && !outline.is_empty() {
                if outline.len() < 3 {
                    return Err(Error::new(format!("this facet has {} of 3 vertices", outline.len())).at_line(number));
                }
                triangulator.split(outline.len(), |at| outline[at], |it| corners.extend(it.map(|at| outline[at])));
                outline.clear();
                open_facet = is("facet").then_some(number);
            } else if is("solid") || is("endsolid") || word[0] == b'#' {
                // A name or a comment follows, unless the whole file is on one line.
                if memchr::memmem::find(line, b"endfacet").is_none() {
                    break;
                }
            }
        }
    }
    match open_facet {
        Some(line) => Err(cut_off("this facet has no `endfacet`").at_line(line)),
        None => Ok(corners),
    }
}

fn is_stl(head: &[u8], len: u64) -> bool {
    is_binary_stl(head, len)
        || text::starts_with_word(head, "solid") && text::holds(head, "facet") && text::holds(head, "vertex")
}

/// Whether the count in the header of a binary STL file accounts for its length exactly.
fn is_binary_stl(head: &[u8], len: u64) -> bool {
    let count = head.get(80..).and_then(<[u8]>::first_chunk).map(|&bytes| u32::from_le_bytes(bytes));
    count.is_some_and(|count| count > 0 && len == 84 + 50 * u64::from(count))
}
