//! PNG, filtered and deflated in bands on all cores.
//!
//! The `png` crate compresses on one core. For a render of 1920x1080, its fast level gives a file 10% larger than this
//! does, and its next level takes 0.2 s, where this takes less than 0.1 s divided by the cores.

use super::{
    Look,
    checksum::{self, HashingWriter},
};
use crate::{Error, Result, parallel, scene::Transfer};
use png::{PixelDimensions, ScaledFloat, SrgbRenderingIntent, Unit};
use std::{cell::RefCell, io::Write};
use zlib_rs::{
    Deflate, DeflateConfig, DeflateFlush, Strategy,
    adler32::{adler32, adler32_combine},
};

/// Bands depend on the picture alone, so the bytes do not depend on the threads.
const BAND_BYTES: usize = 1 << 15;
const METRES_PER_INCH: f64 = 0.0254;
const PAETH_FILTER: u8 = 4;
/// Deflate with a 32 KiB window, at its fastest.
const ZLIB_HEADER: [u8; 2] = [0x78, 0x01];

/// Some rows as deflate blocks that end on a byte, so that the next band's can follow.
struct Band {
    deflated: Vec<u8>,
    checksum: u32,
    length: usize,
}

/// Writes `codes`, laid out as [`Image::codes`](super::Image::codes) gives them for `look`.
pub(super) fn encode(codes: &[u8], [width, height]: [u32; 2], look: &Look, out: &mut dyn Write) -> Result<()> {
    let row_length = codes.len() / height as usize;
    let pixel_length = row_length / width as usize;
    let band_length = BAND_BYTES.next_multiple_of(row_length);
    let blank = vec![0; row_length];
    // Rendered noise has no long repeats to find, and looking only for runs is several times faster.
    let config = DeflateConfig { level: 1, window_bits: -15, strategy: Strategy::Rle, ..DeflateConfig::default() };
    let band = |start: usize, deflate: &mut Deflate| {
        let end = codes.len().min(start + band_length);
        let above = if start == 0 { &blank } else { &codes[start - row_length..start] };
        Band::new(&filter(&codes[start..end], above, pixel_length), end == codes.len(), deflate)
    };
    let starts: Vec<_> = (0..codes.len()).step_by(band_length).collect();
    // A compressor is costly to make, so each serves several bands.
    let tasks = starts.chunks(starts.len().div_ceil(4 * rayon::current_num_threads()));
    let groups = parallel::try_each(tasks, |starts| {
        let mut deflate = Deflate::new_with_config(config);
        starts.iter().map(|&start| band(start, &mut deflate)).collect::<Result<Vec<_>>>()
    })?;
    let mut bands: Vec<_> = groups.into_iter().flatten().collect();
    let checksum = bands.iter().fold(1, |sum, band| adler32_combine(sum, band.checksum, band.length as u64));
    bands[0].deflated.splice(..0, ZLIB_HEADER);
    bands.last_mut().expect("a picture has a row").deflated.extend(checksum.to_be_bytes());

    let hasher = RefCell::default();
    let mut encoder = png::Encoder::new(HashingWriter { out, hasher: &hasher }, width, height);
    encoder.set_color(if look.transparent { png::ColorType::Rgba } else { png::ColorType::Rgb });
    encoder.set_depth(if look.bit_depth == 16 { png::BitDepth::Sixteen } else { png::BitDepth::Eight });
    match look.transfer {
        Transfer::Srgb => encoder.set_source_srgb(SrgbRenderingIntent::Perceptual),
        Transfer::Gamma2 => encoder.set_source_gamma(ScaledFloat::new(0.5)),
        Transfer::Linear => encoder.set_source_gamma(ScaledFloat::new(1.0)),
    }
    let per_metre = look.dpi.map(|dpi| (dpi / METRES_PER_INCH).round() as u32);
    encoder.set_pixel_dims(per_metre.map(|pixels| PixelDimensions { xppu: pixels, yppu: pixels, unit: Unit::Meter }));
    encoder.add_text_chunk("Software".into(), "spherule".into()).map_err(Error::new)?;
    let mut writer = encoder.write_header().map_err(Error::new)?;
    bands.iter().try_for_each(|band| writer.write_chunk(png::chunk::IDAT, &band.deflated)).map_err(Error::new)?;
    let hash = hasher.borrow().digest();
    writer.write_chunk(checksum::CHUNK, &hash.to_be_bytes()).map_err(Error::new)?;
    writer.finish().map_err(Error::new)
}

impl Band {
    fn new(filtered: &[u8], last: bool, deflate: &mut Deflate) -> Result<Self> {
        let mut deflated = vec![0; zlib_rs::compress_bound(filtered.len()) + 16];
        let flush = if last { DeflateFlush::Finish } else { DeflateFlush::SyncFlush };
        deflate.reset();
        deflate.compress(filtered, &mut deflated, flush).map_err(|error| Error::new(error.as_str()))?;
        deflated.truncate(deflate.total_out() as usize);
        deflated.shrink_to_fit();
        Ok(Self { deflated, checksum: adler32(1, filtered), length: filtered.len() })
    }
}

fn filter<'a>(rows: &'a [u8], mut above: &'a [u8], pixel: usize) -> Vec<u8> {
    let mut filtered = Vec::with_capacity(rows.len() + rows.len() / above.len());
    for row in rows.chunks_exact(above.len()) {
        filtered.push(PAETH_FILTER);
        filtered.extend(row[..pixel].iter().zip(above).map(|(code, &up)| code.wrapping_sub(up)));
        let neighbours = row.iter().zip(&above[pixel..]).zip(above);
        let rest = row[pixel..].iter().zip(neighbours);
        filtered.extend(rest.map(|(code, ((&left, &up), &corner))| code.wrapping_sub(paeth(left, up, corner))));
        above = row;
    }
    filtered
}

/// The neighbour nearest to `left + up - corner`.
#[inline]
fn paeth(left: u8, up: u8, corner: u8) -> u8 {
    let down = i16::from(left) - i16::from(corner);
    let across = i16::from(up) - i16::from(corner);
    let to_left = across.abs();
    let to_up = down.abs();
    let to_corner = (down + across).abs();
    let other = if to_up <= to_corner { up } else { corner };
    if to_left <= to_up.min(to_corner) { left } else { other }
}
