//! The statements in one chunk of an OBJ file.

use crate::{
    Error, Result,
    formats::{
        mesh::{
            chunk::{self, Chunk},
            weld::{Corner, NONE},
        },
        text,
    },
    stage::Rgb,
};
use glam::{DVec3, Vec3};
use std::sync::Arc;

/// Numbers of positions, UVs and normals.
pub(super) type Counts = [usize; 3];

/// What a chunk holds. Its corners index the whole file's columns.
#[derive(Default)]
pub(super) struct Piece {
    pub positions: Vec<Vec3>,
    /// It ends at the last position that has a colour.
    pub colors: Vec<Option<Rgb>>,
    pub uvs: Vec<[f32; 2]>,
    pub normals: Vec<Vec3>,
    pub corners: Vec<Corner>,
    /// How many corners each face has.
    pub sizes: Vec<u32>,
    /// How many triangles the faces will give.
    pub triangles: usize,
    /// Each `usemtl`, after the number of triangles before it. Names stay bytes, as they may be in any encoding.
    pub materials: Vec<(usize, Vec<u8>)>,
    /// Each smoothing group, or [`NONE`] for `s off`, after the number of corners before it.
    pub groups: Vec<(usize, u32)>,
    /// Each `o` and each `g`, after the number of triangles before it.
    pub names: [Vec<(usize, Arc<str>)>; 2],
    pub libraries: Vec<String>,
    /// The line and keyword of the first statement that is not drawn.
    pub skipped: Option<(u64, String)>,
}

/// Calls `visit` with the keyword, the rest and the line of each statement, joining lines that end in a backslash.
#[inline]
pub(super) fn for_each(chunk: Chunk, mut visit: impl FnMut(&[u8], &[u8], u64) -> Result<()>) -> Result<()> {
    let mut lines = chunk.lines();
    let mut joined = Vec::new();
    while let Some((mut line, number)) = lines.next() {
        if matches!(line, [] | [b'#', ..]) {
            continue;
        }
        if line.ends_with(b"\\") {
            joined.clear();
            while let Some(start) = line.strip_suffix(b"\\") {
                joined.extend(start.iter().chain(b" "));
                line = lines.next().map_or(&[], |(line, _)| line);
            }
            joined.extend(line);
            line = joined.trim_ascii();
        }
        let (keyword, rest) = chunk::keyword(line);
        visit(keyword, rest, number).map_err(|error| error.at_line(number))?;
    }
    Ok(())
}

/// Which of the [`Counts`] a keyword adds to.
#[inline]
fn vertex_kind(keyword: &[u8]) -> Option<usize> {
    match keyword {
        [b'v' | b'V'] => Some(0),
        [b'v' | b'V', b't' | b'T'] => Some(1),
        [b'v' | b'V', b'n' | b'N'] => Some(2),
        _ => None,
    }
}

pub(super) fn count(chunk: Chunk) -> Counts {
    let mut counts = Counts::default();
    let counted = for_each(chunk, |keyword, _, _| {
        vertex_kind(keyword).into_iter().for_each(|kind| counts[kind] += 1);
        Ok(())
    });
    counted.map_or(Counts::default(), |()| counts)
}

/// The words of a statement, up to any comment.
#[inline]
pub(super) fn arguments(rest: &[u8]) -> impl Iterator<Item = &[u8]> {
    text::words(rest).take_while(|word| word[0] != b'#')
}

/// A name without a trailing ` # comment`. A `#` with no space after it is part of the name, as in `Material #25`.
pub(super) fn without_comment(name: &[u8]) -> &[u8] {
    let is_mark = |it: &[u8]| it[0].is_ascii_whitespace() && it[1] == b'#' && it[2].is_ascii_whitespace();
    name.windows(3).position(is_mark).map_or(name, |at| name[..at].trim_ascii_end())
}

/// The name of a file, without any comment that follows its extension.
pub(super) fn file_name(rest: &[u8]) -> String {
    let bare = without_comment(rest);
    let has_extension = text::words(bare).last().is_some_and(|word| word.contains(&b'.'));
    text::string(if has_extension { bare } else { rest }).into_owned()
}

impl Piece {
    /// Parses a chunk that follows `before` vertices, in a file that has `totals`.
    pub fn parse(chunk: Chunk, origin: DVec3, before: Counts, totals: Counts) -> Result<Self> {
        let mut piece = Self::default();
        for_each(chunk, |keyword, rest, line| {
            match (vertex_kind(keyword), keyword) {
                (Some(0), _) => piece.add_position(rest, origin)?,
                (Some(1), _) => piece.uvs.push(attribute(rest, 1)?),
                (Some(_), _) => piece.normals.push(attribute(rest, 3)?.into()),
                (None, b"f" | b"F" | b"fo") => piece.add_face(rest, line, before, totals)?,
                (None, _) => match &keyword.to_ascii_lowercase()[..] {
                    b"usemtl" => piece.materials.push((piece.triangles, rest.to_vec())),
                    b"mtllib" => piece.libraries.push(file_name(rest)),
                    b"s" => piece.groups.push((piece.corners.len(), smoothing_group(rest))),
                    b"o" => piece.names[0].push((piece.triangles, text::string(rest).into())),
                    b"g" => piece.names[1].push((piece.triangles, text::string(rest).into())),
                    b"vp" | b"mg" | b"usemap" | b"maplib" | b"" | b"\x1a" => {}
                    _ => piece.skip(line, keyword),
                },
            }
            Ok(())
        })?;
        Ok(piece)
    }

    fn skip(&mut self, line: u64, keyword: &[u8]) {
        self.skipped.get_or_insert_with(|| (line, keyword[..keyword.len().min(20)].escape_ascii().to_string()));
    }

    fn add_position(&mut self, rest: &[u8], origin: DVec3) -> Result<()> {
        let mut words = arguments(rest);
        let position = chunk::point(&mut words)? - origin;
        // One more number is a weight, which only curves use; three more are a colour.
        let mut channel = || Some(text::number(words.next()?).filter(|it| it.is_finite())? as f32);
        if let Some(color) = channel().and_then(|red| Some(Rgb::new(red, channel()?, channel()?))) {
            self.colors.resize(self.positions.len(), None);
            self.colors.push(Some(color));
        }
        self.positions.push(position.as_vec3());
        Ok(())
    }

    fn add_face(&mut self, rest: &[u8], line: u64, before: Counts, totals: Counts) -> Result<()> {
        let so_far = [before[0] + self.positions.len(), before[1] + self.uvs.len(), before[2] + self.normals.len()];
        let start = self.corners.len();
        for word in arguments(rest) {
            let mut corner = [NONE; 3];
            let indices =
                indices(word).ok_or_else(|| text::expected("a corner such as `7`, `7/2` or `7/2/5`", word))?;
            for (kind, index) in indices.into_iter().enumerate() {
                // Exporters write 0 for an absent UV or normal, and index ones that they never wrote.
                if kind > 0 && (index == 0 || totals[kind] == 0) {
                    continue;
                }
                let at = if index < 0 { so_far[kind] as i64 + index } else { index - 1 };
                if !(0..totals[kind] as i64).contains(&at) {
                    return Err(out_of_range(kind, index, if index < 0 { so_far[kind] } else { totals[kind] }));
                }
                corner[kind] = at as u32;
            }
            self.corners.push(corner);
        }
        match self.corners.len() - start {
            size @ 3.. => {
                self.sizes.push(size as u32);
                self.triangles += size - 2;
            }
            _ => {
                self.corners.truncate(start);
                self.skip(line, b"f");
            }
        }
        Ok(())
    }
}

fn smoothing_group(rest: &[u8]) -> u32 {
    let word = arguments(rest).next().unwrap_or_default();
    let number = if word.eq_ignore_ascii_case(b"on") { Some(1.0) } else { text::number(word) };
    number.filter(|&number| number >= 1.0).map_or(NONE, |number| (number as u32).min(NONE - 1))
}

/// The numbers in `v`, `v/t`, `v//n` or `v/t/n`, with 0 for each that is absent.
#[inline]
fn indices(word: &[u8]) -> Option<[i64; 3]> {
    let mut indices = [0i64; 3];
    let mut kind = 0;
    let mut sign = 1;
    for &byte in word {
        match byte {
            b'0'..=b'9' => indices[kind] = indices[kind].checked_mul(10)?.checked_add(sign * i64::from(byte - b'0'))?,
            b'/' if kind < 2 => (kind, sign) = (kind + 1, 1),
            b'-' if indices[kind] == 0 => sign = -1,
            b'+' if indices[kind] == 0 => {}
            _ => return None,
        }
    }
    Some(indices)
}

#[cold]
fn out_of_range(kind: usize, index: i64, count: usize) -> Error {
    let name = ["v", "vt", "vn"][kind];
    Error::new(format!("this face uses `{name}` number {index}, and there are {count}"))
        .help("OBJ counts from 1, or back from -1; the file may be damaged")
}

/// A UV or a normal, of at least `least` numbers. Exporters print failed ones as `nan` or `-1.#IND`; these become 0.
fn attribute<const N: usize>(rest: &[u8], least: usize) -> Result<[f32; N]> {
    let mut words = arguments(rest);
    let mut numbers = [0.0; N];
    for (at, slot) in numbers.iter_mut().enumerate() {
        let word = words.next().unwrap_or_default();
        match text::number(word) {
            Some(number) if (number as f32).is_finite() => *slot = number as f32,
            None if !(word.is_empty() && at >= least || word.contains(&b'#') || word.ends_with(b")")) => {
                return Err(text::expected("a number", word));
            }
            _ => {}
        }
    }
    Ok(numbers)
}
