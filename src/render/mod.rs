//! Tiles on rayon, the stages of a wave, and the film.

mod accumulate;
mod centers;
mod direct;
mod emit;
mod empty;
mod film;
mod generate;
mod goals;
mod grid;
mod guides;
mod layers;
mod layout;
mod outline;
mod panes;
mod pinhole;
mod refraction;
mod regularize;
mod renderer;
mod scatter;
mod settings;
mod shadow_catcher;
mod terminate;
mod tile;
mod translucent;
mod wave;

pub use crate::world::IdNames;
pub use film::{Film, Layers, Pixel, Planes, Tile, Window};
pub(crate) use goals::{Goals, PILOT_SAMPLES, Plan};
pub(crate) use grid::{BLOCK, Grid};
pub(crate) use guides::Guides;
pub use renderer::{Progress, Renderer};
pub use settings::{Integrator, Settings};
pub(crate) use shadow_catcher::Shadow;
