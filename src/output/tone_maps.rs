//! Curves from radiance to what a display can show. Both are linear, with the primaries of sRGB.

use glam::{Mat3, Vec3};

/// Every curve is white from here on, and none overflows below.
const BRIGHTEST: Vec3 = Vec3::splat(1e6);

/// Narkowicz's rational fit of the ACES film curve.
pub(super) fn filmic(color: Vec3) -> Vec3 {
    let x = (color * 0.6).clamp(Vec3::ZERO, BRIGHTEST);
    (x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14)).min(Vec3::ONE)
}

/// Khronos PBR Neutral. In an even light of 1, a shiny surface shows its base colour.
pub(super) fn neutral(color: Vec3) -> Vec3 {
    /// What a surface of index 1.5 reflects, face on.
    const FRESNEL: f32 = 0.04;
    const KNEE: f32 = 0.8 - FRESNEL;
    const DESATURATION: f32 = 0.15;
    let color = color.clamp(Vec3::ZERO, BRIGHTEST);
    let least = color.min_element();
    let color = color - if least < 2.0 * FRESNEL { least - least * least / (4.0 * FRESNEL) } else { FRESNEL };
    let peak = color.max_element();
    if peak <= KNEE {
        return color;
    }
    let new_peak = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
    let saturation = 1.0 / (DESATURATION * (peak - new_peak) + 1.0);
    color * (new_peak / peak * saturation) + new_peak * (1.0 - saturation)
}

/// Sobotka's AgX, in the closed form that Filament and three.js give Blender's version of it.
pub(super) fn agx(color: Vec3) -> Vec3 {
    const TO_REC_2020: Mat3 =
        Mat3::from_cols_array(&[0.6274, 0.0691, 0.0164, 0.3293, 0.9195, 0.0880, 0.0433, 0.0113, 0.8956]);
    const FROM_REC_2020: Mat3 =
        Mat3::from_cols_array(&[1.6605, -0.1246, -0.0182, -0.5876, 1.1329, -0.1006, -0.0728, -0.0083, 1.1187]);
    // Mixing the primaries before the curve lets a bright colour fade to white.
    const INSET: Mat3 = Mat3::from_cols(
        Vec3::new(0.856_627, 0.137_319, 0.111_898),
        Vec3::new(0.095_121, 0.761_242, 0.076_799),
        Vec3::new(0.048_252, 0.101_439, 0.811_302),
    );
    const OUTSET: Mat3 = Mat3::from_cols(
        Vec3::new(1.127_101, -0.141_330, -0.141_330),
        Vec3::new(-0.110_607, 1.157_824, -0.110_607),
        Vec3::new(-0.016_494, -0.016_494, 1.251_936),
    );
    const DISPLAY_GAMMA: f32 = 2.2;
    let encoded = (INSET * (TO_REC_2020 * color.clamp(Vec3::ZERO, BRIGHTEST))).map(agx_sigmoid);
    let linear = (OUTSET * encoded).map(|value| libm::powf(value.max(0.0), DISPLAY_GAMMA));
    (FROM_REC_2020 * linear).clamp(Vec3::ZERO, Vec3::ONE)
}

/// Wrensch's polynomial for AgX's contrast, over the stops around middle grey.
fn agx_sigmoid(value: f32) -> f32 {
    const MIDDLE_GREY: f32 = 0.18;
    const STOPS_BELOW: f32 = 10.0;
    const STOPS_ABOVE: f32 = 6.5;
    const COEFFICIENTS: [f32; 7] = [15.5, -40.14, 31.96, -6.868, 0.4298, 0.1191, -0.00232];
    let x = ((libm::log2f(value / MIDDLE_GREY) + STOPS_BELOW) / (STOPS_BELOW + STOPS_ABOVE)).clamp(0.0, 1.0);
    COEFFICIENTS.into_iter().fold(0.0, |sum, coefficient| sum * x + coefficient)
}
