//! Pictures that are named like a movie's frames and are not its own.

use super::{frames::Pattern, record::Record};
use crate::{Error, Notice, Result};

const MOST_NAMED: usize = 6;

/// The frames of one movie as they lie on disk.
pub(super) struct FrameFiles<'a> {
    pub(super) pattern: &'a Pattern,
    pub(super) movie: &'a str,
}

impl FrameFiles<'_> {
    /// Names the files past the end of a movie of `count` frames. Another shard may have seen it grow longer.
    pub(super) fn past_the_end(&self, count: usize, is_shard: bool) -> Option<Notice> {
        let is_stale = |frame| frame >= count && !(is_shard && self.belongs(frame) == Some(true));
        self.warning(
            is_stale,
            &format!("left from a longer run, as this movie ends at frame {}", count - 1),
            "delete them",
        )
    }

    /// Names the files within the movie that another one left.
    pub(super) fn of_other_movies(&self, count: usize) -> Vec<Notice> {
        let left_by = |is_movie: &dyn Fn(&str) -> bool, reason| {
            let is_stale = |frame| frame < count && self.movie_of(frame).is_some_and(|movie| is_movie(&movie));
            self.warning(is_stale, reason, "render them too, or delete them")
        };
        let known =
            left_by(&|movie| !movie.is_empty() && movie != self.movie, "from a run with other settings or data");
        // A run renews the record of each frame that it finds right, so these are frames that none has looked at.
        let unknown = left_by(&str::is_empty, "from an earlier release, and perhaps with other settings or data");
        known.into_iter().chain(unknown).collect()
    }

    /// Refuses to encode `frames` if another movie has replaced one.
    pub(super) fn check_unmixed(&self, frames: &[usize]) -> Result<()> {
        let Some(&frame) = frames.iter().find(|&&frame| self.belongs(frame) == Some(false)) else { return Ok(()) };
        Err(Error::new("another run, with other settings or data, has replaced this frame")
            .in_file(self.pattern.path(frame))
            .help("stop that run, and repeat this command"))
    }

    /// Whether a frame is of this movie, if its record says.
    fn belongs(&self, frame: usize) -> Option<bool> {
        Some(self.movie_of(frame)? == self.movie)
    }

    /// The movie in the record of a frame. It is empty in version 1.
    fn movie_of(&self, frame: usize) -> Option<String> {
        Some(Record::last_kept(&self.pattern.path(frame))?.movie)
    }

    fn warning(&self, is_stale: impl Fn(usize) -> bool, reason: &str, help: &str) -> Option<Notice> {
        let stale: Vec<_> = self.pattern.existing().into_iter().filter(|&frame| is_stale(frame)).collect();
        let name = |&frame: &usize| self.pattern.path(frame).display().to_string();
        let last = name(stale.last()?);
        let mut names = stale.iter().take(MOST_NAMED).map(name).collect::<Vec<_>>().join(", ");
        if stale.len() > MOST_NAMED {
            names += &format!(" and {} more up to {last}", stale.len() - MOST_NAMED);
        }
        Some(Notice::Warning(format!("stale frames, {reason}: {names}\nhelp: {help}")))
    }
}
