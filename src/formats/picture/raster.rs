//! Decoded samples to texels, turned as EXIF says.

use super::{Encoding, Purpose};
use crate::{
    parallel,
    stage::{Picture, Texels, color},
};
use bytemuck::{Pod, Zeroable};
use image::{ColorType, metadata::Orientation};

/// A picture as its decoder gives it.
pub(super) struct Raster {
    pub width: u32,
    pub height: u32,
    pub kind: ColorType,
    /// In the machine's byte order, top row first.
    pub samples: Vec<u8>,
    pub exif: Option<Vec<u8>>,
}

/// The size of a turned picture, and where its pixels are among the stored ones.
struct Layout {
    width: u32,
    height: u32,
    top_left: isize,
    step_right: isize,
    step_down: isize,
}

impl Raster {
    pub fn into_picture(self, encoding: Encoding, purpose: Purpose) -> Picture {
        let orientation = self.orientation().filter(|_| purpose != Purpose::Mapping);
        let layout = self.layout(orientation.unwrap_or(Orientation::NoTransforms));
        let texels = match self.kind.bytes_per_pixel() / self.kind.channel_count() {
            1 => {
                let texels = self.texels(&layout, |pixel| rgba(pixel, u8::MAX));
                if encoding == Encoding::Srgb { Texels::Srgb8(texels) } else { Texels::Linear8(texels) }
            }
            2 => {
                let unit = |code: u16| f32::from(code) / 65535.0;
                let curve = if encoding == Encoding::Srgb { color::srgb_to_linear } else { std::convert::identity };
                let linear: Vec<f32> = (0..=u16::MAX).map(|code| curve(unit(code))).collect();
                Texels::Float(self.texels(&layout, |pixel| {
                    let [r, g, b, a] = rgba(pixel, u16::MAX);
                    let [r, g, b] = [r, g, b].map(|code| linear[usize::from(code)]);
                    [r, g, b, unit(a)]
                }))
            }
            _ => Texels::Float(self.texels(&layout, |pixel| rgba(pixel, 1.0))),
        };
        Picture { width: layout.width, height: layout.height, texels }
    }

    /// Damaged EXIF says nothing.
    fn orientation(&self) -> Option<Orientation> {
        let exif = self.exif.as_deref()?;
        // Some writers of PNG and WebP keep the label that it has in JPEG.
        Orientation::from_exif_chunk(exif.strip_prefix(b"Exif\0\0").unwrap_or(exif))
    }

    fn layout(&self, orientation: Orientation) -> Layout {
        let row = self.width as isize;
        let last_row = row * (self.height as isize - 1);
        let (top_left, step_right, step_down) = match orientation {
            Orientation::NoTransforms => (0, 1, row),
            Orientation::FlipHorizontal => (row - 1, -1, row),
            Orientation::FlipVertical => (last_row, 1, -row),
            Orientation::Rotate180 => (last_row + row - 1, -1, -row),
            Orientation::Rotate90FlipH => (0, row, 1),
            Orientation::Rotate270 => (row - 1, row, -1),
            Orientation::Rotate90 => (last_row, -row, 1),
            Orientation::Rotate270FlipH => (last_row + row - 1, -row, -1),
        };
        // EXIF numbers the four that lie on their side last.
        let [width, height] =
            if orientation.to_exif() > 4 { [self.height, self.width] } else { [self.width, self.height] };
        Layout { width, height, top_left, step_right, step_down }
    }

    fn texels<T: Zeroable + Send>(&self, layout: &Layout, texel: impl Fn(&[u8]) -> T + Sync) -> Vec<T> {
        let pixel_bytes = usize::from(self.kind.bytes_per_pixel());
        let mut texels = crate::memory::zeroed(layout.width as usize * layout.height as usize);
        parallel::each(texels.chunks_mut(layout.width as usize).zip(0..), |(row, y): (_, isize)| {
            for (x, slot) in (0..).zip(row) {
                let stored = layout.top_left + x * layout.step_right + y * layout.step_down;
                *slot = texel(&self.samples[stored as usize * pixel_bytes..][..pixel_bytes]);
            }
        });
        texels
    }
}

/// The channels of a grey or coloured pixel, with or without alpha.
#[inline]
fn rgba<Sample: Pod>(pixel: &[u8], opaque: Sample) -> [Sample; 4] {
    let size = size_of::<Sample>();
    let channel = |at: usize| bytemuck::pod_read_unaligned(&pixel[at * size..][..size]);
    match pixel.len() / size {
        1 => [channel(0), channel(0), channel(0), opaque],
        2 => [channel(0), channel(0), channel(0), channel(1)],
        3 => [channel(0), channel(1), channel(2), opaque],
        _ => [channel(0), channel(1), channel(2), channel(3)],
    }
}
