//! The program, driven as its users drive it.

mod animations;
mod annotations;
mod batches;
mod default_names;
mod degrain;
mod files;
mod flags;
mod formats;
mod growing;
mod layers;
mod movies;
mod passes;
mod selections;
mod series;
mod shards;
mod stopping;
mod support;
mod tools;
mod views;
