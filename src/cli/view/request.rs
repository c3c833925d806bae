//! All that a page can ask, and its limits.

use crate::{Error, Result};
use serde::Deserialize;

/// The most pixels that a request may ask for along a side.
const MOST_SIDE: u32 = 4096;
/// The longest drag in one request, in heights of the picture, and the most doublings in one zoom.
const MOST_MOVE: f64 = 100.0;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Request {
    /// The number that the browser's window gave itself.
    pub window: u32,
    /// The `serial` of the last answer. If nothing has happened since, the answer waits.
    pub after: u64,
    pub orbit: Option<[f64; 2]>,
    pub pan: Option<[f64; 2]>,
    /// Doublings of the magnification.
    pub zoom: Option<f64>,
    /// Goes back to the scene's camera.
    pub reset: bool,
    /// Backs the camera out of the solid that it is in.
    pub step_out: bool,
    pub size: Option<Size>,
    pub frame: Option<usize>,
    /// The window is going away.
    pub close: bool,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Size {
    Scene,
    Window([u32; 2]),
}

impl Request {
    pub fn moves(&self) -> impl Iterator<Item = f64> {
        self.orbit.into_iter().chain(self.pan).flatten().chain(self.zoom)
    }

    /// Whether it does more than wait for news.
    pub fn has_orders(&self) -> bool {
        self.moves().next().is_some() || self.reset || self.step_out || self.size.is_some() || self.frame.is_some()
    }

    pub fn check(&self, frames: usize) -> Result<()> {
        if self.moves().any(|amount| amount.abs() > MOST_MOVE) {
            return Err(Error::new(format!("a move must be from -{MOST_MOVE} to {MOST_MOVE}")));
        }
        if matches!(self.size, Some(Size::Window(size)) if size.iter().any(|side| !(1..=MOST_SIDE).contains(side))) {
            return Err(Error::new(format!("each side must be from 1 to {MOST_SIDE}")));
        }
        if self.frame.is_some_and(|frame| frame >= frames) {
            return Err(Error::new(format!("the frame must be from 0 to {}", frames - 1)));
        }
        Ok(())
    }
}
