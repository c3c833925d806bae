//! Filling the holes of an interrupted picture.

use super::progressive::ProgressiveFilm;
use crate::{
    Result,
    render::{Film, Renderer, Tile, Window},
};
use std::{
    ops::ControlFlow,
    time::{Duration, Instant},
};

/// How long an interrupted job goes on, for the sake of the pixels that have no sample.
const GRACE: Duration = Duration::from_millis(400);
/// The coarse picture has no more pixels than this, so that even a slow scene finishes it in time.
const MOST_PIXELS: u64 = 1 << 15;
const SAMPLES: u32 = 2;

/// Gives each empty pixel its first sample or, once time is up, the value of a coarse picture. Returns the rays traced.
///
/// The film is then only good to look at.
pub(super) fn fill(progressive: &mut ProgressiveFilm, renderer: &Renderer) -> Result<u64> {
    if progressive.tally().least != Some(0) {
        return Ok(0);
    }
    let until = Instant::now() + GRACE;
    let watch = |_| if Instant::now() < until { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
    let size = progressive.film.size();
    let Window { x, y, width, height } = progressive.film.window();
    let shrink = (u64::from(width) * u64::from(height) / MOST_PIXELS).isqrt() as u32 + 1;
    let small = size.map(|side| side.div_ceil(shrink));
    let shrunk = |x: u32, y: u32| (x * small[0] / size[0], y * small[1] / size[1]);
    let (left, top) = shrunk(x, y);
    let (right, bottom) = shrunk(x + width - 1, y + height - 1);
    let window = Window { x: left, y: top, width: right - left + 1, height: bottom - top + 1 };
    let mut coarse = Film::new(small, Some(window), Tile::for_samples(SAMPLES), progressive.film.planes())?;
    let rays =
        renderer.render_with(&mut coarse, |_, _| SAMPLES, watch).rays + progressive.pass(renderer, 1, watch).rays;
    for y in y..y + height {
        let holes: Vec<_> =
            (x..).zip(progressive.film.row(y)).filter(|(_, it)| it.samples() == 0).map(|(x, _)| x).collect();
        for x in holes {
            let (across, down) = shrunk(x, y);
            progressive.film.sums_mut(x, y).copy_from_slice(coarse.pixel(across, down).sums());
        }
    }
    Ok(rays)
}
