//! From film to pixels to files.
//!
//! ```no_run
//! # use spherule::{output::{self, Look}, render::Film};
//! # fn keep(film: &Film) -> spherule::Result<()> {
//! output::save(film, &Look::default(), "picture.png")
//! # }
//! ```

pub(crate) mod checksum;
mod compare;
mod degrain;
mod denoise;
mod destination;
mod exr;
pub(crate) mod format;
pub(crate) mod image;
mod jpeg;
mod look;
mod png;
mod shadow;
mod thumbnail;
mod tone;
mod tone_maps;
#[cfg(feature = "cli")]
mod video;

pub use crate::{
    figure::Legend,
    overlay::{Annotations, Overlay},
};
pub(crate) use checksum::is_own_picture;
pub(crate) use compare::{Comparison, Difference};
pub(crate) use destination::Destination;
pub(crate) use format::Format;
pub(crate) use image::Image;
pub use look::{Look, Outline};
pub(crate) use thumbnail::thumbnail;
#[cfg(feature = "cli")]
pub(crate) use video::Video;

use crate::{Result, render::Film, scene::Degrain};
use std::path::Path;

/// A picture file that is known to be writable, in a format that can hold what a look asks for.
#[derive(Debug, Clone)]
pub(crate) struct PictureFile {
    destination: Destination,
    format: Format,
}

impl PictureFile {
    /// Finds, before any work is done, every reason why a picture with this look could not be written to `path`.
    pub fn new(path: impl AsRef<Path>, look: &Look) -> Result<Self> {
        let destination = Destination::new(path)?;
        let format = Format::of(&destination)?;
        format.check(look).map_err(|error| error.in_file(destination.path()))?;
        if look.denoise {
            denoise::Denoiser::get()?;
        }
        Ok(Self { destination, format })
    }

    /// Where it goes.
    pub fn destination(&self) -> &Destination {
        &self.destination
    }

    /// What its name asks for.
    pub fn format(&self) -> Format {
        self.format
    }

    /// Develops `film` and replaces the file with it.
    pub fn write(&self, film: &Film, look: &Look) -> Result<()> {
        let is_raw = look.degrain == Degrain::Auto && self.format.holds_radiance();
        let look = &Look { degrain: if is_raw { Degrain::Off } else { look.degrain }, ..look.clone() };
        let image = Image::develop(film, look)?;
        self.destination.write(|out| self.format.encode(&image, look, out))
    }
}

/// Writes `film` to `path`, in the format that its extension names.
pub fn save(film: &Film, look: &Look, path: impl AsRef<Path>) -> Result<()> {
    PictureFile::new(path, look)?.write(film, look)
}
