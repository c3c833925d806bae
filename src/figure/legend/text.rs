//! Lines of antialiased text in DejaVu Sans.

use glam::IVec2;
use skrifa::{
    FontRef, GlyphId, MetadataProvider,
    instance::{LocationRef, Size},
    outline::pen::PathElement,
    raw::{TableProvider, tables::kern::SubtableKind},
};
use zeno::{Command, Mask, PathBuilder, Placement, Point};

/// A line of text, whose baseline starts at zero.
pub(super) struct Text {
    /// How much of each pixel of `bounds` the letters cover, top row first.
    coverage: Vec<u8>,
    bounds: Placement,
    pub width: f32,
}

impl Text {
    /// `text` in letters of `height` pixels from ascent to descent.
    pub fn new(text: &str, height: f32) -> Self {
        let font = FontRef::new(dejavu::sans::regular()).expect("the font that is compiled in is valid");
        let metrics = font.metrics(Size::unscaled(), LocationRef::default());
        let scale = height / (metrics.ascent - metrics.descent);
        let advances = font.glyph_metrics(Size::unscaled(), LocationRef::default());
        let outlines = font.outline_glyphs();
        let letters = font.charmap();
        let mut path = Vec::new();
        let mut advance = 0.0;
        let mut previous = None;
        for glyph in text.chars().map(|letter| letters.map(letter).unwrap_or(GlyphId::NOTDEF)) {
            advance += previous.replace(glyph).and_then(|previous| kerning(&font, previous, glyph)).unwrap_or(0.0);
            let mut outline = Vec::new();
            if outlines.get(glyph).is_some_and(|found| found.draw(Size::unscaled(), &mut outline).is_ok()) {
                append(&mut path, &outline, |x, y| Point::new((advance + x) * scale, -y * scale));
            }
            advance += advances.advance_width(glyph).unwrap_or(0.0);
        }
        let (coverage, bounds) = Mask::new(&path[..]).render();
        Self { coverage, bounds, width: advance * scale }
    }

    /// Each pixel's place along and below the baseline, and the share of it that is covered.
    pub fn pixels(&self) -> impl Iterator<Item = (IVec2, f32)> {
        let corner = IVec2::new(self.bounds.left, self.bounds.top);
        let width = self.bounds.width as i32;
        let place = move |at: i32| corner + IVec2::new(at % width, at / width);
        self.coverage.iter().zip(0..).map(move |(&cover, at)| (place(at), f32::from(cover) / 255.0))
    }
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
    use super::Text;

    /// DejaVu Sans has this many units from ascent to descent, so a unit is a tenth of a pixel.
    const HEIGHT: f32 = 238.4;

    #[test]
    fn a_letter_covers_the_area_of_its_outline() {
        // `I` is a box from 201 to 403 across, and 1493 high.
        let text = Text::new("I", HEIGHT);
        let area: f32 = text.pixels().map(|(_, cover)| cover).sum();
        assert!((area / (20.2 * 149.3) - 1.0).abs() < 0.01, "{area}");
        assert!(text.pixels().all(|(at, _)| (20..=40).contains(&at.x) && (-150..0).contains(&at.y)));
    }

    #[test]
    fn pairs_are_kerned_and_blanks_draw_nothing() {
        let width = |text| Text::new(text, HEIGHT).width;
        assert!(width("AV") < width("A") + width("V") - 10.0);
        assert_eq!(width(""), 0.0);
        assert_eq!(Text::new(" ", HEIGHT).pixels().count(), 0);
        assert!(Text::new("\u{10FFFF}", HEIGHT).pixels().any(|(_, cover)| cover > 0.0));
    }
}
