//! The colours and the finish of the default look.

use super::elements::Element;
use crate::{
    scene::ColorMap,
    stage::{
        Material, Principled, Rgb,
        color::{from_srgb8, luminance, srgb_to_linear},
    },
};

/// How many names get colours of their own before these repeat.
pub(super) const DISTINCT: usize = 256;
/// The first colours for names, in sRGB. The first few differ in lightness too, for eyes that confuse hues.
const NAMED: [u32; 12] = [
    0x5b9bd5, 0xf2a154, 0x62bf9c, 0xe0646e, 0xa68ad6, 0xf0d45c, 0x7fd3e6, 0xf2a7c8, 0xa9c95e, 0xb98d6f, 0x5f74c9,
    0xb4bcc4,
];
/// The highest luminance of an element's colour. A brighter hydrogen would melt into a white page.
const BRIGHTEST: f32 = 0.66;
/// For the water around a protein, which in oxygen's red would draw the eye from the ligands.
pub(super) const WATER: Rgb = Rgb::new(0.54, 0.63, 0.7);
/// For a value that is not a number.
pub(super) const NO_VALUE: Rgb = Rgb::splat(0.35);
/// For the edges of the cell; it shows on white and on black.
pub(super) const CELL: Rgb = Rgb::splat(0.12);
/// What multiplies a file's own colours. Light would never fade among spheres of pure white.
pub(super) const UNDER_FILE_COLORS: Rgb = Rgb::splat(0.9);

/// The colour of the name in this place of the order.
pub(super) fn named(place: usize) -> Rgb {
    NAMED.get(place).map_or_else(|| generated(place), |&code| from_code(code))
}

/// The same in sRGB, for one of the first places.
pub(super) fn named_code(place: u32) -> [u8; 3] {
    let [_, rgb @ ..] = NAMED[place as usize % NAMED.len()].to_be_bytes();
    rgb
}

/// An element's colour as a pigment could give it: never quite white, with no channel quite black, and a
/// little lighter, to make up for the shadows among atoms.
pub(super) fn of_element(element: &Element) -> Rgb {
    let color = as_pigment(from_code(element.color).map(|share| libm::powf(share, 0.82)));
    color * (BRIGHTEST / luminance(color)).min(1.0)
}

/// `color` with no channel quite black or full, so that light fades between its surfaces and shadows keep some.
pub(super) fn as_pigment(color: Rgb) -> Rgb {
    0.02 + 0.84 * color
}

/// From blue at 0 through green and yellow to red at 1, all about equally light.
pub(super) fn rainbow(share: f32) -> Rgb {
    const STOPS: [u32; 7] = [0x4a62d8, 0x3fa0e8, 0x3fc8b4, 0x7ccd58, 0xecd440, 0xf2963c, 0xe04848];
    let place = share * (STOPS.len() - 1) as f32;
    let first = (place as usize).min(STOPS.len() - 2);
    from_code(STOPS[first]).lerp(from_code(STOPS[first + 1]), place - first as f32)
}

/// The colour at `share` of the way along a map, in sRGB.
pub(super) fn mapped(map: ColorMap, share: f64) -> [u8; 3] {
    let (gradient, share) = match map {
        ColorMap::Viridis => (colorous::VIRIDIS, share),
        ColorMap::Plasma => (colorous::PLASMA, share),
        ColorMap::Inferno => (colorous::INFERNO, share),
        ColorMap::Magma => (colorous::MAGMA, share),
        ColorMap::Cividis => (colorous::CIVIDIS, share),
        ColorMap::Turbo => (colorous::TURBO, share),
        ColorMap::BlueRed => (colorous::RED_BLUE, 1.0 - share),
        ColorMap::PurpleOrange => (colorous::PURPLE_ORANGE, share),
    };
    gradient.eval_continuous(share).into_array()
}

/// The material of particles that were given none.
pub(super) fn finish(glossy: bool) -> Material {
    if glossy {
        Principled { roughness: 0.3.into(), ior: 1.65, ..Principled::default() }.into()
    } else {
        Material::default()
    }
}

/// `material` in another colour. Glass shows it over a path of `thickness`.
pub(super) fn recolored(material: &Material, new: Rgb, thickness: f32) -> Material {
    let mut material = material.clone();
    match &mut material {
        Material::Diffuse { color } | Material::Metal { color, .. } => color.value = new,
        Material::Principled(principled) => principled.color.value = new,
        Material::Light { emission } => emission.value = new * emission.value.max_element(),
        Material::Glass { absorption, .. } => {
            *absorption = new.map(|share| -libm::logf(share.clamp(1e-3, 1.0)) / thickness.max(1e-30));
        }
    }
    material
}

/// The colour that [`recolored`] replaces.
pub(super) fn color_of(material: &Material) -> Rgb {
    match material {
        Material::Diffuse { color } | Material::Metal { color, .. } => color.value,
        Material::Principled(principled) => principled.color.value,
        Material::Light { emission } => emission.value / emission.value.max_element().max(f32::MIN_POSITIVE),
        Material::Glass { .. } => Rgb::ONE,
    }
}

pub(super) fn from_code(code: u32) -> Rgb {
    let [_, rgb @ ..] = code.to_be_bytes();
    from_srgb8(rgb)
}

/// Hues a golden angle apart, in three lightnesses.
fn generated(place: usize) -> Rgb {
    let hue = place as f32 * 0.381_966;
    let wave = Rgb::new(0.0, 1.0, 2.0).map(|channel| libm::cosf(std::f32::consts::TAU * (hue - channel / 3.0)));
    ([0.68, 0.56, 0.76][place % 3] + 0.22 * wave).map(srgb_to_linear)
}
