//! A film's mean values, row by row.

use super::{Look, degrain::Degrained, denoise::Denoiser, shadow, tone::Tone};
use crate::{
    Error, ErrorKind, Result, overlay, parallel,
    render::{Film, IdNames, Pixel, Window},
    scene::Degrain,
};
use glam::{Vec3, Vec4};

/// A film ready for encoding. Rows are worked out as encoders ask for them, so that no copy of it is made.
pub struct Image<'a> {
    film: &'a Film,
    window: Window,
    degrained: Option<Degrained>,
    denoised: Option<Vec<Vec3>>,
    /// What the shadows on an unseen floor add to each pixel's alpha.
    shadows: Option<Vec<f32>>,
    radiance_scale: f32,
}

impl<'a> Image<'a> {
    /// Crops and filters `film` as `look` asks.
    pub fn develop(film: &'a Film, look: &Look) -> Result<Self> {
        let held = film.window();
        let window = look.window().unwrap_or(film.window());
        let within = |start: u32, length: u32, first: u32, all: u32| {
            length > 0 && start >= first && start.saturating_add(length) <= first + all
        };
        if !within(window.x, window.width, held.x, held.width) || !within(window.y, window.height, held.y, held.height)
        {
            return Err(Error::new("the crop is empty or outside the film").with_kind(ErrorKind::Scene));
        }
        if look.planes().layers && !film.planes().layers {
            return Err(Error::new("the film has no layers")
                .with_kind(ErrorKind::Scene)
                .help("make it with the planes that the look names"));
        }
        if look.degrain == Degrain::On && !film.planes().guides {
            return Err(Error::new("the film has no guides for the noise filter")
                .with_kind(ErrorKind::Scene)
                .help("make it with `Look::film`"));
        }
        let degrained = (look.degrain != Degrain::Off && film.planes().guides).then(|| Degrained::new(film, window));
        let shadows = film.planes().shadow.then(|| shadow::alpha(film, window, look.shadow_fade));
        let mut image = Self {
            film,
            window,
            degrained,
            denoised: None,
            shadows,
            radiance_scale: look.radiance_scale.unwrap_or(1.0),
        };
        if look.denoise {
            let guide = |pixel: Pixel| pixel.layers().expect("checked above");
            let albedo = image.plane(&|at| guide(at).albedo);
            let normal = image.plane(&|at| guide(at).normal);
            let colors = (0..window.height).flat_map(|y| image.radiance(y)).map(Vec4::truncate).collect();
            image.denoised = Some(Denoiser::get()?.filter(image.size(), colors, &albedo, &normal)?);
        }
        Ok(image)
    }

    /// Its width and height.
    pub fn size(&self) -> [u32; 2] {
        [self.window.width, self.window.height]
    }

    /// The column and row of its top left pixel in the whole picture.
    pub(super) fn corner(&self) -> [u32; 2] {
        [self.window.x, self.window.y]
    }

    /// The width and height of the picture before any crop.
    pub(super) fn whole_size(&self) -> [u32; 2] {
        self.film.size()
    }

    /// Every pixel as `look` shows it: RGB or RGBA codes, big-endian if they have 16 bits, top row first.
    pub fn codes(&self, look: &Look) -> Vec<u8> {
        let tone = Tone::new(look);
        let painted = look.overlay.paint(&look.legends, self.film.size());
        let row_length = self.window.width as usize * tone.pixel_bytes();
        let mut codes = vec![0; row_length * self.window.height as usize];
        parallel::each(codes.chunks_mut(row_length).enumerate(), |(y, codes)| {
            let mut row = self.radiance(y as u32);
            tone.expose(&mut row);
            let y = self.window.y + y as u32;
            if let Some(outline) = &look.outline {
                for (pixel, &share) in row.iter_mut().zip(self.film.outline_from(self.window.x, y)) {
                    overlay::cover(pixel, outline.color.into(), f32::from(share) / 255.0);
                }
            }
            painted.blend(self.window.x, y, &mut row);
            tone.quantize(&row, codes);
        });
        codes
    }

    /// Row `y` as float formats hold it.
    pub(super) fn floats(&self, y: u32) -> Vec<Vec4> {
        let factors = Vec3::splat(self.radiance_scale).extend(1.0);
        self.radiance(y).into_iter().map(|pixel| pixel * factors).collect()
    }

    /// The linear, premultiplied RGBA of row `y`.
    fn radiance(&self, y: u32) -> Vec<Vec4> {
        let mut row = Vec::new();
        if let Some(degrained) = &self.degrained {
            row = degrained.row(y as usize);
        } else {
            row.reserve(self.window.width as usize);
            self.pixels(y).for_each(|pixel| row.push(pixel.color().extend(pixel.alpha())));
        }
        if let Some(denoised) = &self.denoised {
            let colors = &denoised[y as usize * self.window.width as usize..];
            for ((pixel, color), rendered) in row.iter_mut().zip(colors).zip(self.pixels(y)) {
                // The filter shifts the colour of the backdrop, which has no noise, and bleeds into it.
                if pixel.w > 0.0 && rendered.layers().is_some_and(|layers| layers.depth.is_finite()) {
                    *pixel = color.extend(pixel.w);
                }
            }
        }
        if let Some(shadows) = &self.shadows {
            let alphas = &shadows[y as usize * self.window.width as usize..];
            row.iter_mut().zip(alphas).for_each(|(pixel, alpha)| pixel.w = (pixel.w + alpha).min(1.0));
        }
        row
    }

    /// What its ids stand for, if it has any.
    pub(super) fn names(&self) -> Option<&IdNames> {
        self.film.names()
    }

    /// The film's pixels in row `y`.
    pub(super) fn pixels(&self, y: u32) -> impl Iterator<Item = Pixel<'a>> {
        self.film.part_of_row(self.window.x, self.window.y + y, self.window.width)
    }

    fn plane(&self, value: &dyn Fn(Pixel<'a>) -> Vec3) -> Vec<Vec3> {
        (0..self.window.height).flat_map(|y| self.pixels(y).map(value)).collect()
    }
}
