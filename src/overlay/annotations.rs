//! What a frame wants written on its picture, and what that comes to for one camera and size.

use super::{
    Caption, Clock, Insets, Key, Label, Overlay, Ruler, Stroke, Theme, Timing, color_bar, label, panels, placement,
    text, view::View,
};
use crate::{
    Notice,
    figure::Legend,
    scene::{Corner, Image, Scene, Text},
    stage::Camera,
};
use glam::{DVec3, UVec2, Vec4};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// The size of text in points, once a resolution is given.
const USUAL_POINTS: f64 = 8.0;
/// Otherwise an em is this share of the side of a square as large as the picture, and at least this many pixels.
const USUAL_SHARE: f32 = 1.0 / 38.0;
const USUAL_LEAST_EM: f32 = 13.0;
/// What does not fit shrinks by this factor at a time, and is left out below this em.
const SHRINK: f32 = 0.93;
const LEAST_EM: f32 = 4.0;
/// The space that is kept around the subject, in ems.
const GAP: f32 = 0.4;
/// The most of the picture's width that is kept for labels at each side of the subject.
const MOST_FOR_LABELS: f32 = 0.16;

/// What a frame wants written on its picture. It serves any camera and size, through
/// [`Look::annotated`](crate::output::Look::annotated).
#[derive(Debug, Clone, Default)]
pub struct Annotations {
    /// None unless the scene asks for more than colour bars, which then keep their own size and colours.
    theme: Option<Theme>,
    /// The em that the user asks for.
    given_em: Option<f32>,
    /// The em of all frames of a movie.
    settled_em: Option<f32>,
    texts: Vec<(Corner, String)>,
    pub(crate) timing: Timing,
    pub(crate) clock: Clock,
    pub(crate) legends: Vec<Legend>,
    pub(crate) keys: Vec<Key>,
    pub(crate) axes: Option<[DVec3; 3]>,
    pub(crate) ruler: Option<Ruler>,
    pub(crate) labels: Vec<Label>,
    /// What the labels keep off.
    pub(crate) subject: Vec<Stroke>,
}

/// What all frames of a movie share, so that nothing jumps.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Settled {
    em: f32,
    keys: Vec<Key>,
    decimals: Option<usize>,
}

impl Annotations {
    /// What `scene` says by itself.
    pub(crate) fn new(scene: &Scene) -> Self {
        let image = &scene.image;
        let Image { dpi, font_size, time_step, .. } = *image;
        let is_styled = scene.is_annotated() || dpi.or(font_size).is_some() || image.text_color.is_some();
        let pixels = dpi.map(|dpi| font_size.unwrap_or(USUAL_POINTS) * dpi / 72.0).or(font_size);
        let placed = |text: &Text| (text.corner.unwrap_or(image.text_corner), text.text.clone());
        Self {
            theme: is_styled.then(|| Theme::of(scene)),
            given_em: pixels.map(|pixels| pixels as f32 * text::EM_PER_FONT_SIZE),
            texts: image.text.iter().map(placed).collect(),
            timing: Timing { time_step, unit: image.time_unit.clone(), decimals: None },
            ..Self::default()
        }
    }

    /// Gives `{frame}` another number, for a movie in which only the camera moves.
    pub fn set_frame(&mut self, frame: usize) {
        self.clock.frame = frame;
    }

    /// Whether there is nothing to draw.
    pub(crate) fn is_empty(&self) -> bool {
        let has_symbols = self.axes.is_some() || self.ruler.is_some();
        !has_symbols
            && self.texts.is_empty()
            && self.legends.is_empty()
            && self.keys.is_empty()
            && self.labels.is_empty()
    }

    /// Makes it as large as it gets in a movie with these `clocks`, and gives what every frame must keep to.
    pub(crate) fn settle(&mut self, clocks: &[Clock], size: [u32; 2]) -> Settled {
        self.clock = self.timing.settle(clocks);
        Settled { em: self.fit(size).0, keys: self.keys.clone(), decimals: self.timing.decimals }
    }

    pub(crate) fn keep_to(&mut self, settled: &Settled) {
        self.settled_em = Some(settled.em);
        self.keys = settled.keys.clone();
        self.timing.decimals = settled.decimals;
    }

    /// Every way for the framing to leave room in a picture of `size`; none if it need not.
    pub(crate) fn insets(&self, size: [u32; 2]) -> Vec<Insets> {
        if self.is_empty() {
            return Vec::new();
        }
        let (em, mut choices) = self.fit(size);
        let widths = self.labels.iter().map(|label| 2.0 * label::half_size(&label.shown_text(), em).x + em);
        let beside = (widths.fold(0.0, f32::max) / size[0] as f32).min(MOST_FOR_LABELS);
        choices.iter_mut().for_each(|insets| *insets = insets.max(Vec4::new(beside, beside, 0.0, 0.0)));
        choices
    }

    /// What it comes to in a picture of `size` from `camera`, and what the user should be told of that.
    pub(crate) fn lay_out(&self, camera: &Camera, size: [u32; 2]) -> (Overlay, Vec<Notice>) {
        if self.is_empty() {
            return Default::default();
        }
        let em = self.settled_em.unwrap_or_else(|| self.fit(size).0);
        let mut notices = Vec::from_iter(self.size_notice(em, size));
        if em == 0.0 {
            return (Overlay { em: Some(em), ..Overlay::default() }, notices);
        }
        let view = View::new(camera, size);
        let seen = |axis: DVec3| (view.rotation * axis * DVec3::new(1.0, 1.0, -1.0)).as_vec3().to_array();
        let mut overlay = Overlay {
            em: Some(em).filter(|&em| self.theme.is_some() || em != self.wanted_em(size)),
            tripod: self.axes.map(|axes| axes.map(seen)),
            scale_bar: self.ruler.as_ref().map(|ruler| ruler.bar(&view, em)),
            ..self.without_camera()
        };
        if overlay.scale_bar.take_if(|bar| !(1.0..view.size.x - 2.0 * em).contains(&bar.pixels)).is_some() {
            notices.push(Notice::Warning(
                "the scale bar is left out, as it is longer than the picture or shorter than a pixel\n\
                 help: change image.scale_bar_length, or leave it out for a round length that fits"
                    .into(),
            ));
        }
        let panels = overlay.panels(&self.legends, view.size.as_ivec2(), em);
        let areas: Vec<_> = panels.into_iter().map(|panel| panel.area).collect();
        let (labels, left_out) = placement::place(&self.labels, &self.subject, &areas, &view, em);
        overlay.labels = labels;
        notices.extend((left_out > 0).then(|| {
            Notice::Warning(
                "some labels are left out for lack of room\nhelp: lower image.font_size, or label fewer".into(),
            )
        }));
        notices.extend(self.missing_glyphs(&overlay));
        (overlay, notices)
    }

    /// All that no camera changes, with stand-ins for the tripod and the scale bar.
    fn without_camera(&self) -> Overlay {
        let filled =
            |(corner, text): &(Corner, String)| Caption { corner: *corner, text: self.timing.fill(text, self.clock) };
        Overlay {
            theme: self.theme.unwrap_or_default(),
            keys: self.keys.clone(),
            captions: self.texts.iter().map(filled).collect(),
            tripod: self.axes.map(|_| Default::default()),
            scale_bar: self.ruler.as_ref().map(Ruler::widest_bar),
            ..Overlay::default()
        }
    }

    fn wanted_em(&self, size: [u32; 2]) -> f32 {
        let size = UVec2::from(size);
        self.given_em.unwrap_or_else(|| match self.theme {
            Some(_) => (size.as_vec2().element_product().sqrt() * USUAL_SHARE).max(USUAL_LEAST_EM),
            None => color_bar::usual_em(size.as_ivec2()),
        })
    }

    /// The largest em, up to the one that is wanted, at which all fits beside a subject, and the ways in which it does.
    fn fit(&self, size: [u32; 2]) -> (f32, Vec<Insets>) {
        let overlay = self.without_camera();
        let pixels = UVec2::from(size).as_ivec2();
        let of_unknown_width = self.ruler.as_ref().and_then(|ruler| ruler.length).map(|_| Corner::BottomRight);
        let wanted = self.wanted_em(size).min(pixels.min_element() as f32 / 3.0);
        let ems = std::iter::successors(Some(wanted), |em| Some(em * SHRINK)).take_while(|&em| em >= LEAST_EM);
        // The card of a colour bar by itself may touch the subject.
        let gap = if self.theme.is_some() { GAP } else { 0.0 };
        let insets =
            |em| panels::insets(&overlay.panels(&self.legends, pixels, em), pixels, gap * em, of_unknown_width);
        ems.map(|em| (em, insets(em))).find(|(_, choices)| !choices.is_empty()).unwrap_or_default()
    }

    fn size_notice(&self, em: f32, size: [u32; 2]) -> Option<Notice> {
        let [width, height] = size;
        let share = 100.0 * em / self.wanted_em(size);
        let problem = match self.given_em {
            Some(given) if given < LEAST_EM => {
                let advice = "help: raise image.font_size or --dpi";
                return Some(Notice::Warning(format!("text of that size cannot be read, and is left out\n{advice}")));
            }
            _ if em == 0.0 && self.theme.is_none() => {
                return Some(Notice::Note(format!("a picture of {width}x{height} has no room for the colour bar")));
            }
            _ if em == 0.0 => "the annotations are left out".to_owned(),
            Some(given) if em < given => format!("text is set at {share:.0}% of its size"),
            _ => return None,
        };
        Some(Notice::Warning(format!(
            "{problem}, as a picture of {width}x{height} has no room beside the subject\nhelp: raise --size, or write less on it"
        )))
    }

    fn missing_glyphs(&self, overlay: &Overlay) -> Option<Notice> {
        let texts = (overlay.captions.iter().flat_map(Caption::lines))
            .chain(overlay.keys.iter().flat_map(Key::rows).map(|(name, _)| name))
            .chain(overlay.labels.iter().map(|label| label.text.clone()))
            .chain(overlay.scale_bar.iter().map(|bar| bar.text.clone()))
            .chain(self.legends.iter().map(|legend| legend.label.clone()));
        let missing: BTreeSet<_> = text::missing(&texts.collect::<String>()).collect();
        let named: Vec<_> =
            missing.iter().take(5).map(|&letter| format!("{letter:?} (U+{:04X})", letter as u32)).collect();
        let more = if missing.len() > named.len() { " and more" } else { "" };
        (!missing.is_empty()).then(|| {
            Notice::Warning(format!(
                "the font lacks {}{more}, and draws a box for each\n\
                 help: it has Latin, Greek and Cyrillic letters, and most mathematical signs",
                named.join(", ")
            ))
        })
    }
}
