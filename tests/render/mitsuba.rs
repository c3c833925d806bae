//! Agreement within noise with the pictures that `mitsuba/references.py` made with Mitsuba 3.

use crate::{Loaded, scenes_in};
use spherule::{
    glam::Vec3,
    internals::formats::picture::{self, Encoding},
    render::Planes,
    stage::color::luminance,
};

const REFERENCE_SAMPLES: f64 = 32_768.0;

#[test]
fn pictures_agree_with_mitsuba() {
    for path in scenes_in("mitsuba") {
        let reference = picture::read(&path.with_extension("pfm"), Encoding::Linear).unwrap();
        let film = Loaded::open(&path).render(Planes { variance: true, ..Planes::default() });
        // Under a map with a sun, a sample of Mitsuba's varies by this share of its square even where ours hardly do.
        let least_variance = if path.ends_with("sharp-sun.toml") { 0.3 } else { 0.0 };
        let mut ours = Vec3::ZERO;
        let mut theirs = Vec3::ZERO;
        let mut outliers = 0;
        for (index, pixel) in (0..32).flat_map(|y| film.row(y)).enumerate() {
            let expected = reference.texel(index).truncate();
            let found = f64::from(luminance(pixel.color()));
            let wanted = f64::from(luminance(expected));
            // Both pictures are noisy; a sample of Mitsuba's is taken to vary as much as one of ours.
            let variance = (pixel.mean_square().unwrap() - found * found).max(0.0);
            let of_reference = variance.max(least_variance * wanted * wanted);
            let deviation = (variance / f64::from(pixel.samples()) + of_reference / REFERENCE_SAMPLES).sqrt();
            outliers += u32::from((found - wanted).abs() > 4.0 * deviation + 0.005 * wanted + 1e-4);
            ours += pixel.color();
            theirs += expected;
        }
        assert!(outliers <= 3, "{path:?} has {outliers} pixels more than four deviations off");
        assert!((ours / theirs).abs_diff_eq(Vec3::ONE, 0.004), "{path:?} has {} of the light", ours / theirs);
    }
}
