//! The least room that a job's files need, so that a disk that is plainly too full is found before rendering.

use super::{Job, archive::Header};
use crate::{
    Result,
    output::{Format, Look},
    scene::Image,
};

/// Only a nearly blank picture is compressed to less than one part in this many.
const BEST_COMPRESSION: u64 = 100;

/// The width and height of the picture as it is written.
pub(super) fn picture_size(image: &Image) -> [u32; 2] {
    image.crop.map_or([image.width, image.height], |[_, _, width, height]| [width, height])
}

/// What a picture's file takes at least.
pub(super) fn least_bytes(format: Format, [width, height]: [u32; 2], look: &Look) -> u64 {
    let values = 3 * u64::from(width) * u64::from(height);
    match format {
        Format::Pfm => 4 * values,
        Format::Ppm | Format::TextPpm => values * u64::from(look.bit_depth / 8),
        Format::Png | Format::Jpeg | Format::Exr => values / BEST_COMPRESSION,
    }
}

impl Job<'_> {
    pub(super) fn check_checkpoint_room(&self, header: &Header) -> Result<()> {
        self.checkpoint.iter().try_for_each(|checkpoint| checkpoint.check_room(header.bytes_of_sums(), 1))
    }
}
