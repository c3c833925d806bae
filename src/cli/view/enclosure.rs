//! Whether the camera is shut in, and the way out.
//!
//! It goes by what is traced, not by the shapes: from inside glass or behind single-sided faces, one can see.

use super::{orbit::Orbit, shown::Loaded};
use crate::{
    Result, SimdLevel,
    render::{Film, Pixel, Planes, Renderer, Tile},
    stage::{Camera, FieldOfView, Projection},
};

/// The pixels of a look all around.
const PANORAMA: [u32; 2] = [32, 16];
/// Radiance that is black in any picture.
const BLACK: f32 = 1e-6;
/// The share of pixels that may be lit, through a crack, in a picture that still counts as black.
const MOST_LIT: f64 = 0.005;
/// Each step out multiplies the distance by this.
const STEP: f64 = 1.25;
/// Enough to undo the deepest zoom many times over.
const MOST_STEPS: i32 = 100;

pub fn is_black(film: &Film) -> bool {
    let allowed = (f64::from(film.window().width * film.window().height) * MOST_LIT) as usize;
    pixels(film).filter(|pixel| pixel.color().max_element() > BLACK).nth(allowed).is_none()
}

/// Whether `camera` has a surface on every side, and light on none.
pub fn is_enclosed(loaded: &Loaded, camera: &Camera, simd: SimdLevel) -> Result<bool> {
    let projection = Projection::Angular(FieldOfView::Horizontal(360.0));
    let all_around = Camera { projection, aperture: 0.0, near: 0.0, far: None, ..*camera };
    let mut film = Film::new(PANORAMA, None, Tile::Size(8, 8), Planes { layers: true, ..Planes::default() })?;
    Renderer::new(&loaded.world, &all_around, &loaded.settings)?.with_simd(simd).render(&mut film, 1);
    Ok(is_black(&film) && pixels(&film).filter_map(Pixel::layers).all(|first_hit| first_hit.depth.is_finite()))
}

/// The factor on the camera's distance that takes it into the open and a step further, or 1 if none does.
pub fn way_out(loaded: &Loaded, orbit: Orbit, simd: SimdLevel) -> Result<f64> {
    let mut was_open = false;
    for factor in (1..=MOST_STEPS).map(|steps| STEP.powi(steps)) {
        let mut further = orbit;
        further.dolly(factor);
        let is_open = !is_enclosed(loaded, &further.camera(PANORAMA), simd)?;
        if was_open && is_open {
            return Ok(factor);
        }
        was_open = is_open;
    }
    Ok(1.0)
}

fn pixels(film: &Film) -> impl Iterator<Item = Pixel<'_>> {
    let window = film.window();
    (window.y..window.y + window.height).flat_map(|y| film.row(y))
}
