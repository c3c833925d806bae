//! The colours of text and of what lies behind it.

use crate::{
    scene::{Background, Scene},
    stage::{
        Rgb,
        color::{from_srgb8, linear_to_srgb, luminance},
    },
};
use serde::{Deserialize, Serialize};

const DARK_INK: [u8; 3] = [24; 3];
const LIGHT_INK: [u8; 3] = [240; 3];
/// On a grey of this luminance, black and white have the same contrast.
const MIDDLE_GREY: f32 = 0.18;

/// Two sRGB colours.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Theme {
    /// Of text and lines.
    pub ink: [u8; 3],
    /// Of halos and cards.
    pub paper: [u8; 3],
}

impl Theme {
    /// On a plain backdrop the paper has its colour, and so shows only where it clears something away.
    pub fn of(scene: &Scene) -> Self {
        let image = &scene.image;
        let exposed = |color: Rgb| color * libm::exp2f(image.exposure);
        let plain = match scene.background {
            Background::Color { color } => Some(color.into()),
            Background::Studio { .. } => Some(Rgb::ONE),
            _ => None,
        };
        let backdrop = image.backdrop.map(Rgb::from).or(plain).filter(|_| !image.transparent).map(exposed);
        let is_dark = |color: Rgb| luminance(color) < MIDDLE_GREY;
        let on_dark = match (image.text_color, backdrop, &scene.background) {
            (Some(ink), ..) => !is_dark(ink.into()),
            (_, Some(backdrop), _) => is_dark(backdrop),
            (.., &Background::Gradient { bottom, top }) => {
                !image.transparent && is_dark(exposed(Rgb::from(bottom).midpoint(top.into())))
            }
            _ => false,
        };
        let usual_ink = if on_dark { LIGHT_INK } else { DARK_INK };
        Self {
            ink: image.text_color.map_or(usual_ink, |ink| srgb8(ink.into())),
            paper: srgb8(backdrop.unwrap_or(if on_dark { Rgb::ZERO } else { Rgb::ONE })),
        }
    }

    pub fn is_dark(self) -> bool {
        luminance(from_srgb8(self.paper)) < MIDDLE_GREY
    }
}

impl Default for Theme {
    fn default() -> Self {
        Self { ink: DARK_INK, paper: [255; 3] }
    }
}

pub(super) fn srgb8(color: Rgb) -> [u8; 3] {
    color.to_array().map(|linear| (255.0 * linear_to_srgb(linear.clamp(0.0, 1.0))).round() as u8)
}
