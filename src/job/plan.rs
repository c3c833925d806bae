//! What a job would make and how much of it is there, found without rendering and without leaving a file.

use super::{
    Batch, Frames, Options, Shard,
    archive::{self, Header},
    cameras, fingerprint,
    frames::Pattern,
    identity::Identity,
    preflight::Preflight,
    progressive::ProgressiveFilm,
    record::Record,
    still,
};
use crate::{
    Result,
    load::Loader,
    output::{Destination, Look, PictureFile},
};
use std::path::{Path, PathBuf};

/// A job whose input can be read and whose output can be written.
pub struct Plan {
    fingerprint: String,
    is_video: bool,
    pieces: Pieces,
    /// The file of cameras, and what it is to hold.
    cameras: Option<(PathBuf, String)>,
}

enum Pieces {
    Parts(Box<Header>),
    Frames { frames: Vec<usize>, pattern: Pattern, identity: Box<Identity> },
    Inputs(Box<Batch>),
}

impl Plan {
    /// Reads the scene of a still.
    pub fn still(loader: &mut Loader, options: &Options) -> Result<Self> {
        let picture = PictureFile::new(&options.output, &Look::new(&loader.scene().image, &[]))?;
        let progressive = ProgressiveFilm::new(loader.scene(), options, Shard::WHOLE, None)?;
        still::check_picture(&picture, loader, options)?;
        let shot = loader.still()?;
        picture.destination().spare(&loader.inputs())?;
        let part = still::header_of(loader, &shot, &progressive, true).to_part();
        let fingerprint = fingerprint::of_bytes(serde_json::json!(part).to_string().as_bytes());
        let cameras =
            planned_cameras(options, loader, &mut [Ok((shot.camera, Some(options.output.clone())))].into_iter())?;
        Ok(Self { fingerprint, is_video: false, pieces: Pieces::Parts(part.into()), cameras })
    }

    /// Reads the frames that settle a movie's framing.
    pub fn movie(loader: &mut Loader, options: &Options, frames: Frames) -> Result<Self> {
        let fps = loader.scene().animation.frames_per_second();
        let movie = Preflight::new(loader, options, frames)?;
        let first = movie.pattern.path(movie.frames[0]);
        // A folder that is yet to be made can be, if a picture can be written in its place.
        let probe = match first.parent().filter(|folder| !Path::new(".").join(folder).exists()) {
            Some(folder) => folder.with_added_extension(first.extension().unwrap_or_default()),
            None => first,
        };
        let picture = PictureFile::new(probe, &movie.look)?;
        movie.check_names(&movie.frames, &loader.inputs(), false)?;
        movie.check_room(&picture, &movie.frames)?;
        let Preflight { frames, count, pattern, video, run, .. } = movie;
        let mut identity = Box::new(run.settle(loader, false)?);
        identity.unchanging = None;
        let outputs: Vec<_> = video.iter().map(|video| &video.destination).chain([picture.destination()]).collect();
        Destination::check_apart(&outputs, &loader.inputs())?;
        let listed = cameras::listed_frames(options, &frames, count, &pattern, &identity.movie);
        let pictures =
            Vec::from_iter(listed.iter().map(|&it| Ok((identity.source.camera(loader, it)?, Some(pattern.path(it))))));
        let cameras = planned_cameras(options, loader, &mut pictures.into_iter())?;
        let all = serde_json::json!([identity.sources_of(0), frames, video.as_ref().map(|_| fps)]);
        let fingerprint = fingerprint::of_bytes(all.to_string().as_bytes());
        Ok(Self {
            fingerprint,
            is_video: video.is_some(),
            pieces: Pieces::Frames { frames, pattern, identity },
            cameras,
        })
    }

    /// Reads none of the inputs of a batch.
    pub fn batch(batch: Batch) -> Result<Self> {
        batch.check_folder()?;
        Ok(Self {
            fingerprint: batch.fingerprint(),
            is_video: false,
            pieces: Pieces::Inputs(batch.into()),
            cameras: None,
        })
    }

    /// Writes the file of cameras, if one is asked for.
    pub fn write_cameras(&self) -> Result<()> {
        self.cameras.iter().try_for_each(|(path, text)| Destination::new(path)?.write_bytes(text))
    }

    /// The inputs, if it is a batch.
    pub fn inputs(&self) -> Option<&[PathBuf]> {
        if let Pieces::Inputs(batch) = &self.pieces { Some(batch.inputs()) } else { None }
    }

    /// Hexadecimal digits that differ between jobs whose results may differ.
    pub fn fingerprint(&self) -> &str {
        &self.fingerprint
    }

    /// How many frames or inputs it has, unless it is a still.
    pub fn piece_count(&self) -> Option<usize> {
        match &self.pieces {
            Pieces::Parts(_) => None,
            Pieces::Frames { frames, .. } => Some(frames.len()),
            Pieces::Inputs(batch) => Some(batch.inputs().len()),
        }
    }

    /// Whether its frames are to be encoded.
    pub fn is_video(&self) -> bool {
        self.is_video
    }

    /// Which of `count` shards have work left. A still's are finished if `part_of` names their own part, whole.
    pub fn unfinished_shards(&self, count: u32, part_of: impl Fn(u32) -> PathBuf) -> Result<Vec<usize>> {
        let mut shards = (0..count).map(|index| Shard::new(index, count)).collect::<Result<Vec<_>>>()?;
        if let Pieces::Parts(part) = &self.pieces {
            let mut part = part.clone();
            shards.retain(|&shard| {
                part.shard = shard;
                !archive::is_finished(&part_of(shard.index()), &part)
            });
        } else {
            shards.retain(|&shard| !self.missing(shard).is_empty());
        }
        Ok(shards.iter().map(|shard| shard.index() as usize).collect())
    }

    /// A shard's frames or inputs that are not known to be finished. Only reading can tell if a touched file changed one.
    pub fn missing(&self, shard: Shard) -> Vec<usize> {
        if let Pieces::Inputs(batch) = &self.pieces {
            return batch.share(shard).into_iter().filter(|&index| !batch.is_finished(index)).collect();
        }
        let Pieces::Frames { frames, pattern, identity } = &self.pieces else { return Vec::new() };
        let is_missing = |&frame: &usize| {
            Record::of(&pattern.path(frame)).is_none_or(|old| old.sources != identity.sources_of(frame))
        };
        shard.share_of(frames).filter(is_missing).collect()
    }
}

fn planned_cameras(
    options: &Options,
    loader: &Loader,
    pictures: cameras::Pictures,
) -> Result<Option<(PathBuf, String)>> {
    let Some(path) = &options.cameras else { return Ok(None) };
    // The tasks make the folder of the frames.
    if path.parent() != options.output.parent() || Path::new(".").join(path).with_file_name("").exists() {
        cameras::destination(path, &options.output)?.spare(&loader.inputs())?;
    }
    Ok(Some((path.clone(), cameras::text(path, &loader.scene().image, pictures)?)))
}
