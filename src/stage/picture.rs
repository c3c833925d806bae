//! Decoded images, for textures and backgrounds.

use super::color::SRGB_TO_LINEAR;
use crate::{Error, ErrorKind, Result, limits::MAX_SIDE};
use glam::Vec4;
use std::{
    collections::BTreeMap,
    sync::{Arc, Weak},
};

/// A decoded image of at least one texel.
#[derive(Debug, Clone, PartialEq)]
pub struct Picture {
    /// Texels in a row.
    pub width: u32,
    /// Rows.
    pub height: u32,
    /// `width * height` texels, top row first.
    pub texels: Texels,
}

/// RGBA texels. Alpha is always linear and straight.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Texels {
    /// Colours on the sRGB curve, kept as bytes so that four times as many stay in cache.
    Srgb8(Vec<[u8; 4]>),
    /// Data such as normals or roughness: 255 is 1.
    Linear8(Vec<[u8; 4]>),
    /// Linear values of any range.
    Float(Vec<[f32; 4]>),
}

/// What a pass over each picture's texels found, since many materials and frames may share one.
#[derive(Clone)]
pub(crate) struct PerPicture<T> {
    /// By address, which the weak pointer keeps from passing to another picture.
    found: BTreeMap<usize, (Weak<Picture>, T)>,
}

impl<T> Default for PerPicture<T> {
    fn default() -> Self {
        Self { found: BTreeMap::new() }
    }
}

impl<T: Clone> PerPicture<T> {
    pub fn get(&mut self, picture: &Arc<Picture>, find: impl FnOnce(&Picture) -> T) -> T {
        let entry = self.found.entry(Arc::as_ptr(picture).addr());
        entry.or_insert_with(|| (Arc::downgrade(picture), find(picture))).1.clone()
    }
}

impl Picture {
    /// Refuses a size that is empty or past the limit.
    pub(crate) fn check_sides(width: u64, height: u64) -> Result<()> {
        if [width, height].iter().all(|side| (1..=u64::from(MAX_SIDE)).contains(side)) {
            return Ok(());
        }
        Err(Error::new(format!("a picture of {width}x{height} is empty or too large"))
            .with_kind(ErrorKind::Data)
            .help(format!("each side must have from 1 to {MAX_SIDE} pixels")))
    }

    /// The linear value of the texel at `y * width + x`.
    #[inline]
    pub fn texel(&self, index: usize) -> Vec4 {
        let unit = |code: u8| f32::from(code) / 255.0;
        match &self.texels {
            Texels::Srgb8(texels) => {
                let [r, g, b, a] = texels[index];
                let [r, g, b] = [r, g, b].map(|code| SRGB_TO_LINEAR[usize::from(code)]);
                Vec4::new(r, g, b, unit(a))
            }
            Texels::Linear8(texels) => Vec4::from_array(texels[index].map(unit)),
            Texels::Float(texels) => Vec4::from_array(texels[index]),
        }
    }
}
