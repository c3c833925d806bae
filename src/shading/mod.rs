//! Cameras, samplers, materials, textures and lights, in lanes: one concept in each file.

pub(crate) mod bsdf;
mod camera;
#[cfg(test)]
mod harness;
mod interior;
pub(crate) mod lights;
mod materials;
mod noise;
mod parameters;
mod points;
mod sampler;
mod sobol;
mod space;
mod texture;
mod transmission;
mod volume;

pub(crate) use camera::Lens;
pub(crate) use interior::{Interior, are_parallel};
pub(crate) use materials::{Kind, MaterialTag, Materials};
pub(crate) use points::Points;
pub(crate) use sampler::{Dimension, Sampler, hashed, pixel_key};
pub(crate) use space::Space;
pub(crate) use volume::{Medium, MediumLanes};
