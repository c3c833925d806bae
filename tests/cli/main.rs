//! The program, driven as its users drive it.

mod annotations;
mod default_names;
mod degrain;
mod files;
mod flags;
mod formats;
mod growing;
mod movies;
mod passes;
mod selections;
mod series;
mod shards;
mod stopping;
mod support;
mod tools;
