//! Where all but the labels stands, and what that leaves for the subject.
//!
//! Colour bars and the legend stand side by side at the right edge. The rest is stacked in the corners.

use super::{
    Overlay,
    bitmap::{self, Bitmap},
    caption, color_bar, key, tripod,
};
use crate::{figure::Legend, scene::Corner};
use glam::{IVec2, Vec4};

/// The most of the picture's width or height that is given up at one edge, and at two opposite ones.
const MOST_AT_ONE: f32 = 0.42;
const MOST_AT_TWO: f32 = 0.6;
const CORNERS: [Corner; 4] = [Corner::TopLeft, Corner::TopRight, Corner::BottomLeft, Corner::BottomRight];

/// The shares of a picture's width or height that the subject must leave free: right, left, top and bottom.
pub(crate) type Insets = Vec4;

/// Something that can be measured without being drawn.
pub(super) struct Drawing<'a> {
    size: IVec2,
    draw: Box<dyn Fn() -> Bitmap + 'a>,
}

/// The pixels from `min` up to `max`.
#[derive(Clone, Copy)]
pub(super) struct Area {
    pub min: IVec2,
    pub max: IVec2,
}

/// A drawing in its place.
pub(super) struct Panel<'a> {
    pub area: Area,
    /// None at the right edge.
    corner: Option<Corner>,
    pub draw: Box<dyn Fn() -> Bitmap + 'a>,
}

impl<'a> Drawing<'a> {
    pub fn new(size: IVec2, draw: impl Fn() -> Bitmap + 'a) -> Self {
        Self { size, draw: Box::new(draw) }
    }

    fn at(self, min: IVec2, corner: Option<Corner>) -> Panel<'a> {
        Panel { area: Area { min, max: min + self.size }, corner, draw: self.draw }
    }
}

impl Overlay {
    /// Equal colour bars are drawn once.
    pub(super) fn panels<'a>(&'a self, legends: &'a [Legend], size: IVec2, em: f32) -> Vec<Panel<'a>> {
        let theme = self.theme;
        let distinct = legends.iter().enumerate().filter(|&(at, legend)| !legends[..at].contains(legend));
        let bars = distinct.map(|(_, legend)| color_bar::drawing(legend, em, size.y, theme));
        let key = (!self.keys.is_empty()).then(|| key::drawing(&self.keys, em, size.y, theme));
        let mut left = size.x - (em / 2.0) as i32;
        let at_right = bars.chain(key).map_while(|drawing| {
            let is_seen = left > 0;
            left -= drawing.size.x;
            let min = IVec2::new(left, (size.y - drawing.size.y) / 2);
            is_seen.then(|| drawing.at(min, None))
        });
        let mut panels: Vec<_> = at_right.collect();

        let margin = bitmap::pixels(0.7, em);
        let symbol = |corner| match corner {
            Corner::BottomLeft => self.tripod.map(|axes| tripod::drawing(axes, em, theme)),
            Corner::BottomRight => self.scale_bar.as_ref().map(|bar| bar.drawing(em, theme)),
            _ => None,
        };
        let is_taken = |corner| symbol(corner).is_some() || self.captions.iter().any(|it| it.corner == corner);
        for corner in CORNERS {
            let sharing = CORNERS.into_iter().filter(|&other| other.is_top() == corner.is_top() && is_taken(other));
            let most_width = (size.x - margin) / sharing.count().max(1) as i32 - margin;
            let caption = caption::drawing(&self.captions, corner, em, most_width, theme);
            // The tripod has a margin of its own.
            let has_tripod = corner == Corner::BottomLeft && self.tripod.is_some();
            let mut from_edge = IVec2::splat(if has_tripod { margin / 4 } else { margin });
            for drawing in symbol(corner).into_iter().chain(caption) {
                let far = size - from_edge - drawing.size;
                let min = IVec2::select([corner.is_right(), !corner.is_top()].into(), far, from_edge);
                from_edge = IVec2::new(margin, from_edge.y + drawing.size.y + margin / 3);
                panels.push(drawing.at(min, Some(corner)));
            }
        }
        panels
    }
}

/// Every way to keep the subject `gap` pixels off `panels` that leaves it enough of the picture; none if they do not fit.
///
/// What stands in a corner is passed at its side, or above or below it. A panel in the corner `of_unknown_width` can
/// only be passed that second way.
pub(super) fn insets(panels: &[Panel], size: IVec2, gap: f32, of_unknown_width: Option<Corner>) -> Vec<Insets> {
    let overlap = |a: &Area, b: &Area| a.min.cmplt(b.max).all() && b.min.cmplt(a.max).all();
    let fits = |(at, Panel { area, .. }): (usize, &Panel)| {
        let is_inside = area.min.cmpge(IVec2::ZERO).all() && area.max.cmple(size).all();
        is_inside && !panels[..at].iter().any(|other| overlap(area, &other.area))
    };
    if !panels.iter().enumerate().all(fits) {
        return Vec::new();
    }
    let sides = Vec4::new(size.x as f32, size.x as f32, size.y as f32, size.y as f32);
    let mut choices = vec![Insets::ZERO];
    for Panel { area, corner, .. } in panels {
        let depths = [size.x - area.min.x, area.max.x, area.max.y, size.y - area.min.y];
        let passing = |side: usize| Vec4::AXES[side] * (depths[side] as f32 + gap) / sides;
        let beside = usize::from(corner.is_some_and(|corner| !corner.is_right()));
        let beside = (corner.is_none() || *corner != of_unknown_width).then(|| passing(beside));
        let past = corner.map(|corner| passing(if corner.is_top() { 2 } else { 3 }));
        choices = choices.iter().flat_map(|old| beside.into_iter().chain(past).map(|more| old.max(more))).collect();
    }
    // Of those that leave the subject equally large, the framing takes the first: the most even.
    let unevenness = |it: &Insets| (it.x - it.y).abs() + (it.z - it.w).abs();
    choices.sort_by(|a, b| unevenness(a).total_cmp(&unevenness(b)));
    choices.retain(|it| it.max_element() <= MOST_AT_ONE && (it.x + it.y).max(it.z + it.w) <= MOST_AT_TWO);
    choices
}
