//! Linear colours and the sRGB curve.

use std::sync::LazyLock;

/// A colour or a radiance in linear RGB.
pub type Rgb = glam::Vec3;

/// The linear value of each 8-bit sRGB code.
pub static SRGB_TO_LINEAR: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|code| srgb_to_linear(code as f32 / 255.0)));

/// Decodes one sRGB channel in 0..=1.
pub fn srgb_to_linear(encoded: f32) -> f32 {
    if encoded <= 0.04045 { encoded / 12.92 } else { libm::powf((encoded + 0.055) / 1.055, 2.4) }
}

/// Encodes one linear channel in 0..=1.
pub fn linear_to_srgb(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * libm::powf(linear, 1.0 / 2.4) - 0.055 }
}

/// The linear colour of three 8-bit sRGB codes.
pub fn from_srgb8(codes: [u8; 3]) -> Rgb {
    Rgb::from_array(codes.map(|code| SRGB_TO_LINEAR[usize::from(code)]))
}

/// How bright a colour looks, by the weights of Rec. 709.
pub fn luminance(color: Rgb) -> f32 {
    color.dot(Rgb::new(0.2126, 0.7152, 0.0722))
}
