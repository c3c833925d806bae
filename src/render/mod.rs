//! Tiles on rayon, the stages of a wave, and the film.

mod accumulate;
mod direct;
mod emit;
mod film;
mod generate;
mod layers;
mod panes;
mod refraction;
mod renderer;
mod scatter;
mod settings;
mod terminate;
mod tile;
mod wave;

pub use film::{Film, Layers, Pixel, Planes, Tile, Window};
pub use renderer::{Progress, Renderer};
pub use settings::{Integrator, Settings};
