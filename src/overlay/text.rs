//! Lines of antialiased text in DejaVu Sans.

use super::bitmap::Mask;
use skrifa::{
    FontRef, GlyphId, MetadataProvider,
    instance::{LocationRef, Size},
    outline::pen::PathElement,
    raw::{TableProvider, tables::kern::SubtableKind},
};
use zeno::{Command, PathBuilder, Point};

/// The font's units from ascent to descent, which is what all lengths here call an em.
const LINE_UNITS: f32 = 2384.0;
/// That over the size by which the font is named.
pub(super) const EM_PER_FONT_SIZE: f32 = LINE_UNITS / 2048.0;
/// How far below the top of a line its baseline lies, in ems.
pub(super) const ASCENT: f32 = 1901.0 / LINE_UNITS;
/// Half the height of capitals and digits, in ems.
pub(super) const HALF_CAPITAL: f32 = 0.5 * 1493.0 / LINE_UNITS;

/// `text` in letters of `em` pixels, on a baseline that starts at zero.
pub(super) fn mask(text: &str, em: f32) -> Mask {
    let scale = em / LINE_UNITS;
    let outlines = font().outline_glyphs();
    let mut path = Vec::new();
    for (glyph, advance, _) in glyphs(text) {
        let mut outline = Vec::new();
        if outlines.get(glyph).is_some_and(|found| found.draw(Size::unscaled(), &mut outline).is_ok()) {
            append(&mut path, &outline, |x, y| Point::new((advance + x) * scale, -y * scale));
        }
    }
    Mask::of(&path)
}

pub(super) fn width(text: &str, em: f32) -> f32 {
    glyphs(text).last().map_or(0.0, |(_, _, end)| end) * (em / LINE_UNITS)
}

/// Where in `text` the first character after the first starts that reaches past `most_width`.
pub(super) fn overflow(text: &str, em: f32, most_width: f32) -> Option<usize> {
    let mut letters = text.char_indices().zip(glyphs(text)).skip(1);
    letters.find(|(_, (_, _, end))| end * (em / LINE_UNITS) > most_width).map(|((at, _), _)| at)
}

/// The characters of `text` that the font lacks, and draws as boxes.
pub(super) fn missing(text: &str) -> impl Iterator<Item = char> {
    let letters = font().charmap();
    text.chars().filter(move |&letter| letters.map(letter).is_none())
}

/// `text`, with an ellipsis in place of all past `most` characters.
pub(super) fn shortened(text: &str, most: usize) -> String {
    text.char_indices().nth(most).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

fn font() -> FontRef<'static> {
    FontRef::new(dejavu::sans::regular()).expect("the font that is compiled in is valid")
}

/// The glyph of each character of `text`, with where it starts and ends in the font's units.
fn glyphs(text: &str) -> impl Iterator<Item = (GlyphId, f32, f32)> {
    let font = font();
    let advances = font.glyph_metrics(Size::unscaled(), LocationRef::default());
    let letters = font.charmap();
    let mut end = 0.0;
    let mut previous = None;
    text.chars().map(move |letter| {
        let glyph = letters.map(letter).unwrap_or(GlyphId::NOTDEF);
        let start = end + previous.replace(glyph).and_then(|previous| kerning(&font, previous, glyph)).unwrap_or(0.0);
        end = start + advances.advance_width(glyph).unwrap_or(0.0);
        (glyph, start, end)
    })
}

/// What the font adds to the space between two glyphs, in its own units.
fn kerning(font: &FontRef, left: GlyphId, right: GlyphId) -> Option<f32> {
    let SubtableKind::Format0(pairs) = font.kern().ok()?.subtables().next()?.ok()?.kind().ok()? else { return None };
    Some(pairs.kerning(left, right)? as f32)
}

fn append(path: &mut Vec<Command>, outline: &[PathElement], place: impl Fn(f32, f32) -> Point) {
    for &element in outline {
        match element {
            PathElement::MoveTo { x, y } => path.move_to(place(x, y)),
            PathElement::LineTo { x, y } => path.line_to(place(x, y)),
            PathElement::QuadTo { cx0, cy0, x, y } => path.quad_to(place(cx0, cy0), place(x, y)),
            PathElement::CurveTo { cx0, cy0, cx1, cy1, x, y } => {
                path.curve_to(place(cx0, cy0), place(cx1, cy1), place(x, y))
            }
            PathElement::Close => path.close(),
        };
    }
}

#[cfg(test)]
mod tests {
    use super::{mask, width};

    /// DejaVu Sans has this many units from ascent to descent, so a unit is a tenth of a pixel.
    const HEIGHT: f32 = 238.4;

    #[test]
    fn a_letter_covers_the_area_of_its_outline() {
        // `I` is a box from 201 to 403 across, and 1493 high.
        let text = mask("I", HEIGHT);
        let area: f32 = text.pixels().map(|(_, cover)| cover).sum();
        assert!((area / (20.2 * 149.3) - 1.0).abs() < 0.01, "{area}");
        assert!(text.pixels().all(|(at, _)| (20..=40).contains(&at.x) && (-150..0).contains(&at.y)));
    }

    #[test]
    fn pairs_are_kerned_and_blanks_draw_nothing() {
        let width = |text| width(text, HEIGHT);
        assert!(width("AV") < width("A") + width("V") - 10.0);
        assert_eq!(width(""), 0.0);
        assert_eq!(mask(" ", HEIGHT).pixels().count(), 0);
        assert!(mask("\u{10FFFF}", HEIGHT).pixels().any(|(_, cover)| cover > 0.0));
    }
}
