//! The legend: the names that colours stand for.

use super::{
    Theme,
    bitmap::{self, Bitmap, Mask},
    panels::Drawing,
    text, theme,
};
use crate::stage::Rgb;
use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

/// The most names under one title that are drawn.
const MOST_ENTRIES: usize = 40;
/// The most characters of a name that are drawn.
const LONGEST_NAME: usize = 32;
/// The most of the picture's height that a column takes.
const HEIGHT_SHARE: f32 = 0.7;

/// Some names with their sRGB colours.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Key {
    title: String,
    /// One more than [`MOST_ENTRIES`] tells that there are too many.
    entries: Vec<(String, [u8; 3])>,
}

/// A name with its swatch, or a title or remark with none.
type Row = (String, Option<[u8; 3]>);

impl Key {
    pub fn new(title: &str, entries: Vec<(String, Rgb)>) -> Self {
        let mut letters = title.chars();
        let title = if title.contains(char::is_uppercase) {
            title.to_owned()
        } else {
            letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
        };
        let entries = entries.into_iter().take(MOST_ENTRIES + 1);
        Self { title, entries: entries.map(|(name, color)| (name, theme::srgb8(color))).collect() }
    }

    /// Adds to `keys` the entries that they lack under its title. Sorted lists stay so, and in others each entry comes
    /// after the one that it follows here.
    pub fn merge_into(&self, keys: &mut Vec<Self>) {
        let Some(Self { entries, .. }) = keys.iter_mut().find(|key| key.title == self.title) else {
            return keys.push(self.clone());
        };
        let order = |(name, _): &(String, [u8; 3])| (name.parse::<i64>().ok(), name.clone());
        let are_sorted = entries.is_sorted_by_key(order) && self.entries.is_sorted_by_key(order);
        let mut next = self.entries.iter().find_map(|entry| entries.iter().position(|known| known == entry));
        for entry in &self.entries {
            let at = entries.iter().position(|known| known == entry).unwrap_or_else(|| {
                let at = next.unwrap_or(entries.len());
                entries.insert(at, entry.clone());
                at
            });
            next = Some(at + 1);
        }
        if are_sorted {
            entries.sort_by_key(order);
        }
        entries.truncate(MOST_ENTRIES + 1);
    }

    /// The same names in black, for a survey of frames whose colours are not settled yet.
    pub fn uncolored(&self) -> Self {
        Self::new(&self.title, self.entries.iter().map(|(name, _)| (name.clone(), Rgb::ZERO)).collect())
    }

    pub(super) fn rows(&self) -> Vec<Row> {
        let title = Some((text::shortened(&self.title, LONGEST_NAME), None)).filter(|_| !self.title.is_empty());
        let entries = self.entries.iter().take(MOST_ENTRIES);
        let entries = entries.map(|(name, color)| (text::shortened(name, LONGEST_NAME), Some(*color)));
        let remark = (self.entries.len() > MOST_ENTRIES).then(|| ("and more".to_owned(), None));
        title.into_iter().chain(entries).chain(remark).collect()
    }
}

/// The keys one under the other, in as many columns as they need.
pub(super) fn drawing(keys: &[Key], em: f32, picture_height: i32, theme: Theme) -> Drawing<'_> {
    let pixels = move |ems: f32| bitmap::pixels(ems, em);
    let margin = pixels(0.6);
    let pitch = pixels(1.2);
    let indent = pixels(1.2);
    let em_of = move |(_, color): &Row| if color.is_some() { 0.9 * em } else { em };
    let groups: Vec<_> = keys.iter().map(Key::rows).collect();
    let count: usize = groups.iter().map(Vec::len).sum();
    let most_rows = ((HEIGHT_SHARE * picture_height as f32) as i32 / pitch).max(3) as usize;
    let below_title = count.saturating_sub(1).max(1);
    let column_rows = 1 + below_title.div_ceil(below_title.div_ceil(most_rows - 1));

    let mut rows = Vec::new();
    let mut at = IVec2::splat(margin);
    let mut far = at;
    let mut filled = 0;
    for (number, row) in groups.into_iter().flat_map(|rows| rows.into_iter().enumerate()) {
        // A title does not end a column.
        if filled + usize::from(number == 0) >= column_rows {
            // Names that go on in the next column start below the title's line.
            filled = usize::from(number > 0);
            at = IVec2::new(far.x + pixels(0.9), margin + pitch * filled as i32);
        } else if number == 0 && filled > 0 {
            at.y += pixels(0.6);
        }
        let width = text::width(&row.0, em_of(&row)).ceil() as i32 + if row.1.is_some() { indent } else { 0 };
        far = far.max(at + IVec2::new(width, pitch));
        rows.push((at, row));
        at.y += pitch;
        filled += 1;
    }
    let size = far + margin;
    Drawing::new(size, move || {
        let mut bitmap = Bitmap::card(size, em, theme.paper);
        for (corner, row) in &rows {
            let radius = 0.4 * em;
            let baseline = *corner + IVec2::new(0, pitch / 2 + pixels(text::HALF_CAPITAL * em_of(row) / em));
            if let Some(color) = row.1 {
                // The rim shows a swatch that has the colour of the paper.
                let rim = std::array::from_fn(|channel| color[channel].midpoint(theme.ink[channel]));
                let center = corner.as_vec2() + Vec2::new(radius, (pitch / 2) as f32);
                bitmap.draw(&Mask::disc(center, radius), rim);
                bitmap.draw(&Mask::disc(center, radius - (0.04 * em).max(0.7)), color);
            }
            let start = baseline + IVec2::X * if row.1.is_some() { indent } else { 0 };
            bitmap.draw(&text::mask(&row.0, em_of(row)).moved(start), theme.ink);
        }
        bitmap
    })
}
