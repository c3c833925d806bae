//! How far two pictures are apart.

use super::{Destination, Format, Look};
use crate::{
    Error, ErrorKind, Result,
    formats::picture,
    limits, parallel,
    stage::{Picture, color::linear_to_srgb},
};
use glam::{DVec4, Vec4};
use serde::Serialize;
use std::path::Path;

/// Two pictures of one size, read for comparing.
///
/// Integer formats are compared by their codes, scaled to 0..=1, and float formats by their radiance. Where
/// there is one of each, the radiance is first clamped and put on the sRGB curve.
pub struct Comparison {
    size: [u32; 2],
    /// The first less the second, with colours premultiplied.
    errors: Vec<Vec4>,
    has_alpha: bool,
}

/// Figures of error over every channel of every pixel.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Difference {
    /// The pictures' width and height.
    pub size: [u32; 2],
    /// How many pixels are not the same.
    pub differing_pixels: u64,
    /// The root of the mean squared error.
    pub rmse: f64,
    /// The peak signal-to-noise ratio in decibels, for a peak of 1; infinite if the pictures are the same.
    pub psnr: f64,
    /// The mean absolute error.
    pub mean_error: f64,
    /// The largest absolute error.
    pub max_error: f64,
    /// The x and y of the first pixel that has it.
    pub max_error_at: [u32; 2],
    /// The mean red, green and blue of the first less those of the second. Noise alone leaves it near 0.
    pub bias: [f64; 3],
}

impl Comparison {
    /// Reads both files.
    pub fn read(first: &Path, second: &Path) -> Result<Self> {
        let sides = parallel::try_each([first, second], Side::read)?;
        let a = &sides[0];
        let b = &sides[1];
        let size = [a.picture.width, a.picture.height];
        let [width, height] = [b.picture.width, b.picture.height];
        if size != [width, height] {
            let first = first.display();
            let second = second.display();
            return Err(Error::new(format!("{first} is {}x{}, and {second} is {width}x{height}", size[0], size[1]))
                .with_kind(ErrorKind::Data)
                .help("render both at one size"));
        }
        let pixels = 0..width as usize * height as usize;
        let mixed = a.is_radiance != b.is_radiance;
        // The errors, and then a heat map of them.
        limits::check_memory(32 * pixels.len() as u64, &format!("comparing pictures of {width}x{height}"))?;
        let has_alpha = pixels.clone().any(|at| a.picture.texel(at).w != 1.0 || b.picture.texel(at).w != 1.0);
        let errors = parallel::tabulate(pixels.len(), |at| {
            let a = a.value(at, mixed);
            let b = b.value(at, mixed);
            // Equal infinities agree, and NaN is as wrong as can be.
            let error = Vec4::select(a.cmpeq(b), Vec4::ZERO, a - b);
            Vec4::select(error.is_nan_mask(), Vec4::INFINITY, error)
        });
        Ok(Self { size, errors, has_alpha })
    }

    /// The figures.
    pub fn difference(&self) -> Difference {
        let mut signed = DVec4::ZERO;
        let mut absolute = 0.0;
        let mut squared = 0.0;
        let mut differing_pixels = 0;
        let mut max_error = 0.0;
        let mut worst = 0;
        for (at, error) in self.errors.iter().copied().map(Vec4::as_dvec4).enumerate() {
            let largest = error.abs().max_element();
            signed += error;
            absolute += error.abs().element_sum();
            squared += error.length_squared();
            differing_pixels += u64::from(largest > 0.0);
            if largest > max_error {
                max_error = largest;
                worst = at;
            }
        }
        let pixels = self.errors.len() as f64;
        let width = self.size[0] as usize;
        let values = pixels * if self.has_alpha { 4.0 } else { 3.0 };
        Difference {
            size: self.size,
            differing_pixels,
            rmse: (squared / values).sqrt(),
            psnr: -10.0 * libm::log10(squared / values),
            mean_error: absolute / values,
            max_error,
            max_error_at: [(worst % width) as u32, (worst / width) as u32],
            bias: (signed.truncate() / pixels).to_array(),
        }
    }

    /// Writes each pixel's largest error as a colour from black to yellow, and returns the error that yellow stands for.
    pub fn write_heat_map(&self, destination: &Destination) -> Result<f32> {
        let errors: Vec<f32> = self.errors.iter().map(|error| error.abs().max_element()).collect();
        // One firefly must not turn the rest black.
        let mut ranked: Vec<f32> = errors.iter().copied().filter(|error| *error > 0.0 && error.is_finite()).collect();
        let rank = ranked.len() * 99 / 100;
        let top = if ranked.is_empty() { 1.0 } else { *ranked.select_nth_unstable_by(rank, f32::total_cmp).1 };
        let color = |error: &f32| colorous::INFERNO.eval_continuous((error / top).min(1.0).into()).into_array();
        let codes: Vec<[u8; 3]> = errors.iter().map(color).collect();
        let format = Format::of(destination)?;
        destination.write(|out| format.encode_codes(codes.as_flattened(), self.size, &Look::default(), out))?;
        Ok(top)
    }
}

struct Side {
    picture: Picture,
    is_radiance: bool,
}

impl Side {
    fn read(path: &Path) -> Result<Self> {
        // A pipe can be compared too, and has no length.
        let length = path.metadata().map_or(0, |metadata| metadata.len());
        limits::check_memory(length, "this file").map_err(|error| error.in_file(path))?;
        let bytes = std::fs::read(path).map_err(|error| Error::from(error).in_file(path))?;
        let picture = picture::decode_values(&bytes).map_err(|error| error.in_file(path))?;
        Ok(Self { picture, is_radiance: picture::holds_floats(&bytes) })
    }

    fn value(&self, at: usize, as_codes: bool) -> Vec4 {
        let texel = self.picture.texel(at);
        let color = match (self.is_radiance, as_codes) {
            (true, false) => return texel,
            (true, true) if texel.w == 0.0 => return Vec4::ZERO,
            (true, true) => (texel.truncate() / texel.w).map(|value| linear_to_srgb(value.clamp(0.0, 1.0))),
            (false, _) => texel.truncate(),
        };
        (color * texel.w).extend(texel.w)
    }
}
