//! The file that holds the cameras of a run's pictures.

use super::{Job, Options, default_names, frames::Pattern, record::Record};
use crate::{
    Error, ErrorKind, Result,
    formats::cameras::{self, Calibration},
    load::path_from,
    output::{Destination, Format},
    scene::Image,
    stage::Camera,
};
use std::{
    fs,
    path::{Path, PathBuf},
};

/// The camera of each picture, and its file if it has one.
pub(super) type Pictures<'a> = &'a mut dyn Iterator<Item = Result<(Camera, Option<PathBuf>)>>;

impl Job<'_> {
    /// Writes the file of cameras if one is asked for, but over none of `inputs` and no other output.
    pub(super) fn write_cameras(&self, image: &Image, pictures: Pictures, inputs: &[PathBuf]) -> Result<()> {
        let Some(path) = &self.options.cameras else { return Ok(()) };
        let destination = destination(path, &self.options.output)?;
        self.check_outputs(&destination, inputs)?;
        let text = text(path, image, pictures)?;
        if !destination.is_file() || !fs::read(path).is_ok_and(|old| old == text.as_bytes()) {
            if self.options.is_in_batch && path.exists() && !default_names::is_ours(path) {
                return Err(Error::new("the cameras would replace this file, which spherule did not write")
                    .in_file(path)
                    .help("move it away, or give --write-cameras another name"));
            }
            destination.write_bytes(text)?;
        }
        if self.options.is_in_batch { Record::default().keep(path) } else { Ok(()) }
    }

    /// The same for one `camera`, and the `picture` that it takes.
    pub(super) fn write_camera(
        &self,
        image: &Image,
        camera: Camera,
        picture: Option<&Destination>,
        inputs: &[PathBuf],
    ) -> Result<()> {
        let file = picture.filter(|picture| picture.is_file()).map(|picture| picture.path().to_owned());
        self.write_cameras(image, &mut [Ok((camera, file))].into_iter(), inputs)
    }
}

/// The frames that a file of cameras lists, if one is asked for: the run's own, and those of the same `movie` that
/// earlier runs finished. Shards add only to the former, so all of them list the same.
pub(super) fn listed_frames(
    options: &Options,
    own: &[usize],
    count: usize,
    pattern: &Pattern,
    movie: &str,
) -> Vec<usize> {
    if options.cameras.is_none() {
        return Vec::new();
    }
    let is_finished = |frame| Record::last_kept(&pattern.path(frame)).is_some_and(|record| record.movie == movie);
    let mut frames = pattern.existing();
    frames.retain(|&frame| frame < count && own.binary_search(&frame).is_err() && is_finished(frame));
    frames.extend(own);
    frames.sort_unstable();
    frames
}

/// Refuses a name that the `output` has, or that one of its frames might.
pub(super) fn destination(path: &Path, output: &Path) -> Result<Destination> {
    let both_print = [path, output].into_iter().all(Destination::names_standard_output);
    let is_output = std::path::absolute(path).ok() == std::path::absolute(output).ok();
    if both_print || is_output || Format::named_by(path).is_some() || Destination::is_among(path, &[output]) {
        return Err(Error::new("the cameras need a file of their own")
            .with_kind(ErrorKind::Io)
            .in_file(path)
            .help("give --write-cameras a name such as transforms.json"));
    }
    Destination::new(path)
}

/// What the file at `path` is to hold.
pub(super) fn text(path: &Path, image: &Image, pictures: Pictures) -> Result<String> {
    let folder = path.with_file_name("");
    let mut frames = Vec::new();
    for picture in pictures {
        let (camera, file) = picture?;
        let file = file.map(|file| path_from(&folder, &file)).transpose()?;
        frames.push((calibration(&camera, image)?, file.map(|file| file.to_string_lossy().into_owned())));
    }
    Ok(cameras::to_text(&frames))
}

pub(super) fn calibration(camera: &Camera, image: &Image) -> Result<Calibration> {
    Calibration::new(camera, image.size(), image.crop).ok_or_else(|| {
        Error::new("no matrix describes a camera with an angular projection")
            .with_kind(ErrorKind::Unsupported)
            .help("choose a perspective or orthographic one")
    })
}
