//! The flags that ask for many views of one scene.

use super::scene::{number, text};
use crate::{Error, ErrorKind, Result, formats::cameras};
use clap::{ValueHint, value_parser};

#[derive(clap::Args)]
#[command(next_help_heading = "Data sets")]
pub struct ViewsArgs {
    /// Render N views from all around the subject, numbered as frames are
    #[arg(long, value_name = "N", conflicts_with_all = ["cameras", "turntable"])]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    orbit: Option<u32>,
    /// Render each view of this NeRF-style transforms.json
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, conflicts_with = "turntable")]
    cameras: Option<String>,
}

impl ViewsArgs {
    pub fn are_given(&self) -> bool {
        self.orbit.is_some() || self.cameras.is_some()
    }

    pub fn overrides(&self) -> Vec<Option<String>> {
        vec![number("views.orbit", self.orbit), text("views.file", self.cameras.as_ref())]
    }

    /// The overrides that give pictures the size that `--cameras` states, or else the usual one.
    pub fn stated_size(&self) -> Result<Vec<String>> {
        let Some(file) = &self.cameras else { return Ok(Vec::new()) };
        let mut sizes: Vec<_> = cameras::read(file.as_ref())?.iter().filter_map(|entry| entry.size).collect();
        sizes.dedup();
        let overrides =
            |[width, height]: [u32; 2]| vec![format!("image.width={width}"), format!("image.height={height}")];
        match sizes[..] {
            [] => Ok(overrides(cameras::USUAL_SIZE)),
            [size] => Ok(overrides(size)),
            _ => Err(Error::new("its pictures differ in size, and those of one run cannot")
                .with_kind(ErrorKind::Unsupported)
                .in_file(file)
                .help("give --size, to which each view is scaled, or make a file for each size")),
        }
    }
}
