//! The picture formats, what each can hold, and the simple ones' encoders.

use super::{Destination, Image, Look, exr, jpeg, png};
use crate::{Error, ErrorKind, Result, parallel, scene::ToneMap};
use std::{io::Write, path::Path};

/// A kind of picture file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// 8 or 16 bits, with or without straight alpha.
    Png,
    /// 8 bits, lossy.
    Jpeg,
    /// Binary PPM (P6) of 8 or 16 bits.
    Ppm,
    /// Text PPM (P3), one pixel to a line.
    TextPpm,
    /// Linear radiance.
    Pfm,
    /// Linear radiance, with premultiplied alpha and layers if asked for.
    Exr,
}

impl Format {
    /// The format that a destination's extension names. Standard output gets text PPM, and other devices PNG.
    pub fn of(destination: &Destination) -> Result<Self> {
        match Self::named_by(destination.path()) {
            Some(format) => Ok(format),
            None if destination.is_standard_output() => Ok(Self::TextPpm),
            None if destination.path().extension().is_none() && !destination.is_file() => Ok(Self::Png),
            None => Err(Error::new("the name does not end in a picture format")
                .with_kind(ErrorKind::Unsupported)
                .in_file(destination.path())
                .help("end it in .png, .jpg, .ppm, .pfm or .exr")),
        }
    }

    /// The format of this extension.
    pub fn named_by(path: &Path) -> Option<Self> {
        match path.extension()?.to_string_lossy().to_lowercase().as_str() {
            "png" => Some(Self::Png),
            "jpg" | "jpeg" => Some(Self::Jpeg),
            "ppm" => Some(Self::Ppm),
            "pfm" => Some(Self::Pfm),
            "exr" => Some(Self::Exr),
            _ => None,
        }
    }

    /// Whether it is no integer format.
    pub fn holds_radiance(self) -> bool {
        matches!(self, Self::Pfm | Self::Exr)
    }

    /// Whether it holds radiance, which `look` would have changed in any other format.
    pub fn ignores_tone_of(self, look: &Look) -> bool {
        self.holds_radiance() && (look.exposure != 0.0 || look.tone_map != ToneMap::None)
    }

    /// Refuses a look that asks for more than it can hold.
    pub fn check(self, look: &Look) -> Result<()> {
        let (missing, help) = if look.transparent && !matches!(self, Self::Png | Self::Exr) {
            ("transparency", "write a .png or .exr file")
        } else if look.layers && self != Self::Exr {
            ("layers", "write an .exr file")
        } else if look.bit_depth == 16 && self == Self::Jpeg {
            ("16 bits", "write a .png or .ppm file")
        } else {
            return Ok(());
        };
        Err(Error::new(format!("this format cannot hold {missing}")).with_kind(ErrorKind::Unsupported).help(help))
    }

    /// Writes `image` in this format.
    pub fn encode(self, image: &Image, look: &Look, out: &mut dyn Write) -> Result<()> {
        self.check(look)?;
        match self {
            Self::Pfm => pfm(image, out),
            Self::Exr => exr::encode(image, look, out),
            _ => self.encode_codes(&image.codes(look), image.size(), look, out),
        }
    }

    /// Writes what [`Image::codes`] gave for `look`.
    pub(super) fn encode_codes(self, codes: &[u8], size: [u32; 2], look: &Look, out: &mut dyn Write) -> Result<()> {
        match self {
            Self::Png => png::encode(codes, size, look, out),
            Self::Jpeg => jpeg::encode(codes, size, look, out),
            Self::Ppm | Self::TextPpm => ppm(codes, size, look.bit_depth == 16, self == Self::TextPpm, out),
            Self::Pfm | Self::Exr => Err(Error::new("this format holds radiance")
                .with_kind(ErrorKind::Unsupported)
                .help("write a .png file")),
        }
    }
}

fn ppm(codes: &[u8], [width, height]: [u32; 2], deep: bool, text: bool, out: &mut dyn Write) -> Result<()> {
    write!(out, "P{}\n{width} {height}\n{}\n", if text { 3 } else { 6 }, if deep { 65535 } else { 255 })?;
    if !text {
        return Ok(out.write_all(codes)?);
    }
    let code_length = 1 + usize::from(deep);
    let rows = parallel::each(codes.chunks(codes.len() / height as usize), |row| {
        let mut text = Vec::with_capacity(4 * row.len());
        let mut digits = itoa::Buffer::new();
        for (code, separator) in row.chunks_exact(code_length).zip(b"  \n".iter().cycle()) {
            let code = code.iter().fold(0, |high: u16, &byte| high << 8 | u16::from(byte));
            text.extend(digits.format(code).bytes().chain([*separator]));
        }
        text
    });
    Ok(rows.iter().try_for_each(|row| out.write_all(row))?)
}

fn pfm(image: &Image, out: &mut dyn Write) -> Result<()> {
    let [width, height] = image.size();
    let mut values = vec![[[0; 4]; 3]; width as usize * height as usize];
    // The bottom row comes first, and a negative scale means little-endian.
    parallel::each(values.rchunks_mut(width as usize).enumerate(), |(y, values)| {
        for (value, pixel) in values.iter_mut().zip(image.floats(y as u32)) {
            *value = pixel.truncate().to_array().map(f32::to_le_bytes);
        }
    });
    write!(out, "PF\n{width} {height}\n-1.0\n")?;
    Ok(out.write_all(values.as_flattened().as_flattened())?)
}
