//! The user's text in a corner.

use super::{
    Theme,
    bitmap::{self, Bitmap},
    panels::Drawing,
    text,
};
use crate::scene::Corner;
use glam::IVec2;
use serde::{Deserialize, Serialize};

/// From one baseline to the next, in ems.
const LINE_PITCH: f32 = 1.1;

/// Text whose fields are filled in.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Caption {
    pub corner: Corner,
    pub text: String,
}

impl Caption {
    /// Its lines, with a space for each tab.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        self.text.lines().map(|line| line.replace('\t', " "))
    }
}

/// Those of `captions` that stand in `corner`, wrapped at `most_width` pixels; none if they are blank.
pub(super) fn drawing(
    captions: &[Caption],
    corner: Corner,
    em: f32,
    most_width: i32,
    theme: Theme,
) -> Option<Drawing<'static>> {
    let room = bitmap::halo_room(em);
    let pitch = bitmap::pixels(LINE_PITCH, em);
    let given = captions.iter().filter(|caption| caption.corner == corner).flat_map(Caption::lines);
    let lines: Vec<_> = given.flat_map(|line| wrapped(&line, em, (most_width - 2 * room) as f32)).collect();
    let width_of = move |line: &String| text::width(line, em).ceil() as i32;
    let width = lines.iter().map(width_of).max().filter(|&width| width > 0)?;
    let size = IVec2::new(width, pitch * lines.len() as i32) + 2 * room;
    Some(Drawing::new(size, move || {
        let shape = |(line, number): (&String, i32)| {
            let left = if corner.is_right() { width - width_of(line) } else { 0 };
            let baseline = IVec2::new(left, number * pitch + bitmap::pixels(text::ASCENT, em)) + room;
            (text::mask(line, em).moved(baseline), theme.ink)
        };
        Bitmap::with_halo(size, em, theme.paper, &Vec::from_iter(lines.iter().zip(0..).map(shape)))
    }))
}

/// Breaks `line` at spaces, and within a word that is too long by itself.
fn wrapped(line: &str, em: f32, most_width: f32) -> Vec<String> {
    let mut lines = Vec::new();
    let mut rest = line;
    while let Some(end) = text::overflow(rest, em, most_width) {
        let end = rest[..end].rfind(' ').filter(|&space| space > 0 && !rest[end..].starts_with(' ')).unwrap_or(end);
        lines.push(rest[..end].to_owned());
        rest = rest[end..].trim_start_matches(' ');
    }
    lines.push(rest.to_owned());
    lines
}
