//! JPEG, encoded in bands on all cores.
//!
//! Each band is encoded as a picture of its own. They share their tables, and the start of a picture resets
//! the decoder just as a restart marker does, so their data can be joined with such markers.

use crate::{Error, Result, parallel};
use image::{ExtendedColorType, codecs::jpeg::JpegEncoder};
use std::io::Write;

/// The side of the encoder's unit, as it keeps colour at full resolution. A band is one row of units.
const UNIT: u32 = 8;
const START_OF_FRAME: u8 = 0xC0;
const FIRST_RESTART: u8 = 0xD0;
const END_OF_IMAGE: [u8; 2] = [0xFF, 0xD9];
const START_OF_SCAN: u8 = 0xDA;
const RESTART_INTERVAL: u8 = 0xDD;

/// Writes 8-bit RGB `codes`.
pub(super) fn encode(codes: &[u8], [width, height]: [u32; 2], quality: u8, out: &mut dyn Write) -> Result<()> {
    let row_length = 3 * width as usize;
    let mut bands = parallel::try_each(codes.chunks(row_length * UNIT as usize), |rows| {
        let mut band = Vec::new();
        let rows_down = (rows.len() / row_length) as u32;
        let mut encoder = JpegEncoder::new_with_quality(&mut band, quality);
        encoder.encode(rows, width, rows_down, ExtendedColorType::Rgb8).map_err(Error::new)?;
        Ok(band)
    })?;
    let frame = find(&bands[0], START_OF_FRAME);
    let scan = find(&bands[0], START_OF_SCAN);
    // The height follows the marker, the segment's length and the precision.
    bands[0][frame + 5..][..2].copy_from_slice(&(height as u16).to_be_bytes());
    let [high, low] = (width.div_ceil(UNIT) as u16).to_be_bytes();
    let data = skip(&bands[0], scan);
    out.write_all(&[&bands[0][..scan], &[0xFF, RESTART_INTERVAL, 0, 4, high, low], &bands[0][scan..data]].concat())?;
    for (index, band) in bands.iter().enumerate() {
        out.write_all(&band[data..band.len() - END_OF_IMAGE.len()])?;
        out.write_all(&if index + 1 < bands.len() { [0xFF, FIRST_RESTART + index as u8 % 8] } else { END_OF_IMAGE })?;
    }
    Ok(())
}

/// Where the segment with this marker begins. The first one follows the two bytes that start the file.
fn find(file: &[u8], marker: u8) -> usize {
    let mut at = 2;
    while file[at + 1] != marker {
        at = skip(file, at);
    }
    at
}

/// Where the segment that begins `at` ends.
fn skip(file: &[u8], at: usize) -> usize {
    at + 2 + usize::from(u16::from_be_bytes([file[at + 2], file[at + 3]]))
}
