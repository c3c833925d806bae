//! The program, driven as its users drive it.

mod files;
mod flags;
mod formats;
mod movies;
mod passes;
mod shards;
mod stopping;
mod support;
mod tools;
