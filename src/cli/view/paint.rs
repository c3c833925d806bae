//! Pictures for the page: a rough one at once, better ones while it stays the same, and last the one of `render`.

use super::{
    session::{Session, State},
    shown::Shown,
};
use spherule::{
    Result,
    output::{Format, Image, Look},
    render::{Film, Tile},
};
use std::{
    ops::ControlFlow,
    thread,
    time::{Duration, Instant},
};

/// The pixels of the first rough picture. Those of later ones follow from the time that it took.
pub const FIRST_BUDGET: f64 = 20_000.0;
/// The time that a rough picture should take, with its encoding.
const ROUGH_TIME: Duration = Duration::from_millis(30);
/// The fewest and the most pixels of a rough picture. More would be late over a slow link.
const ROUGH_PIXELS: [f64; 2] = [1_000.0, 150_000.0];
const ROUGH_SAMPLES: u32 = 8;
const ROUGH_QUALITY: u8 = 60;
const QUALITY: u8 = 80;
/// Refining waits this long for the next move of a drag, which would make it useless.
const DRAG_GAP: Duration = Duration::from_millis(40);
/// The shortest and the longest time between better pictures.
const INTERVAL: [Duration; 2] = [Duration::from_millis(300), Duration::from_secs(2)];

pub struct Picture {
    pub shown: Shown,
    /// The samples in a pixel; 0 if it is rough.
    pub samples: u32,
    /// JPEG or PNG.
    pub bytes: Vec<u8>,
}

/// Paints and publishes a small picture. Nothing cancels it, so that a long drag still gets pictures.
pub fn rough(session: &Session, shown: Shown) {
    let (began, budget) = (Instant::now(), session.state().rough_budget);
    let [fewest, most] = ROUGH_PIXELS;
    let shrink = (budget / shown.size.map(f64::from).iter().product::<f64>()).sqrt().min(1.0);
    let size = shown.size.map(|side| (f64::from(side) * shrink).ceil() as u32);
    let mut spare = Duration::ZERO;
    // A colour bar's text does not shrink with the picture.
    let look = Look { legends: Vec::new(), ..draft(&finished(&shown), ROUGH_QUALITY) };
    let bytes = Film::new(size, None, Tile::Size(32, 16), look.planes()).and_then(|mut film| {
        let renderer = shown.renderer(session.args.machine.simd)?;
        renderer.render(&mut film, 1);
        // A quick scene or a large machine has time for less noise.
        let first = began.elapsed();
        renderer.render(&mut film, ((ROUGH_TIME / 2).div_duration_f64(first) as u32).min(ROUGH_SAMPLES));
        spare = began.elapsed() - first;
        encode(&film, &look, false)
    });
    let speedup = ROUGH_TIME.div_duration_f64(began.elapsed() - spare).clamp(0.25, 1.5);
    session.update(|state| {
        state.rough_budget = (budget * speedup).clamp(fewest, most);
        state.publish(bytes.map(|bytes| Picture { shown, samples: 0, bytes }));
    });
}

/// Refines each view that has its rough picture, and sleeps when that is finished.
pub fn keep_refining(session: &Session) {
    let mut done = None;
    loop {
        let is_due = |state: &State| done != Some(state.shown.version) && state.has_picture_of(&state.shown);
        let shown = session.wait(Duration::MAX, is_due).shown.clone();
        done = Some(shown.version);
        thread::sleep(DRAG_GAP);
        if let Err(error) = refine(session, &shown) {
            session.update(|state| state.publish(Err(error)));
        }
    }
}

fn refine(session: &Session, shown: &Shown) -> Result<()> {
    let (machine, look, goal) = (&session.args.machine, finished(shown), shown.loaded.scene.render.samples);
    let renderer = shown.renderer(machine.simd)?;
    let mut film = Film::new(shown.size, None, machine.tile.unwrap_or(Tile::for_samples(4)), look.planes())?;
    let watch = |_| if session.is_current(shown) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
    let (mut reached, mut step, mut show_at) = (0, 1, Instant::now());
    while reached < goal {
        drop(session.wait(Duration::MAX, |state| !session.is_current(shown) || state.is_watched() && !state.loading));
        let began = Instant::now();
        reached = goal.min(reached + step);
        if session.is_current(shown) {
            renderer.render_with(&mut film, |_, _| reached, watch);
        }
        if !session.is_current(shown) {
            break;
        }
        step = ((f64::from(step) * INTERVAL[1].div_duration_f64(began.elapsed())) as u32).clamp(1, reached);
        let is_last = reached == goal;
        if is_last || Instant::now() >= show_at {
            let bytes =
                if is_last { encode(&film, &look, true) } else { encode(&film, &draft(&look, QUALITY), false) }?;
            session.update(|state| state.publish(Ok(Picture { shown: shown.clone(), samples: reached, bytes })));
            show_at = Instant::now() + INTERVAL[0];
        }
    }
    Ok(())
}

/// The look of the picture that the copied command writes.
fn finished(shown: &Shown) -> Look {
    Look { crop: None, layers: false, ..Look::new(&shown.loaded.scene.image, &shown.loaded.legends) }
}

fn draft(look: &Look, quality: u8) -> Look {
    Look { denoise: false, bit_depth: 8, quality, ..look.clone() }
}

fn encode(film: &Film, look: &Look, is_exact: bool) -> Result<Vec<u8>> {
    let (format, mut bytes) = (if is_exact || look.transparent { Format::Png } else { Format::Jpeg }, Vec::new());
    format.encode(&Image::develop(film, look)?, look, &mut bytes)?;
    Ok(bytes)
}
