//! What stays the same throughout a movie, settled on a survey of its frames.

use super::{
    Loader,
    framing::{Layout, Survey},
    loader::Contents,
    materials::MaterialTable,
    particles::{ParticleFile, Purpose},
};
use crate::{
    Result,
    figure::Fixed,
    scene::KeyError,
    stage::{Part, Stage},
};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// The survey takes as many frames as hold this many shapes together.
const SURVEYED_SHAPES: usize = 100_000_000;
/// It takes this many however large they are.
const FEWEST_FRAMES: usize = 17;
/// Reading a frame costs as much as this many shapes, however few it has.
const SHAPES_PER_FRAME: usize = 2_000;

/// A movie's framing, floor, radii and colour ranges.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct MovieLayout {
    /// It was settled on this many frames from the start of the trajectories.
    pub frames: usize,
    pub(super) layout: Layout,
    /// One for each `[[particles]]` table.
    figures: Vec<Fixed>,
}

impl Loader {
    /// How many frames of the movie have data of their own.
    pub(crate) fn data_frames(&mut self) -> Result<usize> {
        Ok(self.longest_trajectory()?.min(self.frame_count()?))
    }

    /// Gives the frames a layout that an earlier run settled.
    pub(crate) fn set_movie_layout(&mut self, movie: MovieLayout) {
        self.models.keeps = true;
        self.files.iter_mut().zip(movie.figures).for_each(|(file, fixed)| file.fixed = fixed);
        self.layout = Some(movie.layout);
    }

    /// Settles the layout on the first `frames` of the data, and gives it to the frames.
    pub(crate) fn survey_movie(&mut self, frames: usize) -> Result<MovieLayout> {
        let last = frames - 1;
        let stage_changes = self.data_frames()? > 1;
        self.models.keeps = stage_changes;
        self.files.iter_mut().for_each(ParticleFile::begin_survey);
        self.has_overflowed = false;
        self.notices.clear();

        let mut seen = BTreeSet::new();
        let contents = self.first_surveyed(last, &mut seen)?;
        let mut survey = self.survey(&contents)?;
        let steps = (SURVEYED_SHAPES / self.size_of(contents.particles())).max(FEWEST_FRAMES) - 1;
        self.unchanging = (!stage_changes).then_some(contents);
        for frame in (0..=steps).map(|step| last * step / steps).filter(|&frame| seen.insert(frame)) {
            self.survey_frame(frame, &mut survey);
        }
        for frame in 0..frames {
            if self.files.iter().any(ParticleFile::awaits_match) && seen.insert(frame) {
                self.survey_frame(frame, &mut survey);
            }
        }
        for (at, file) in self.files.iter_mut().enumerate() {
            let blame = |error: KeyError| self.scene.source.blame(error.under(at).under("particles"));
            file.end_survey(seen.len() == frames).map_err(blame)?;
        }
        let layout = self.layout.insert(survey.finish(&self.scene)).clone();
        Ok(MovieLayout { frames, layout, figures: self.files.iter().map(|file| file.fixed.clone()).collect() })
    }

    /// The frame that chooses the view and the radii: the middle one, unless that is empty or damaged.
    fn first_surveyed(&mut self, last: usize, seen: &mut BTreeSet<usize>) -> Result<Contents> {
        let middle = last.div_ceil(2);
        seen.insert(middle);
        let mut best = self.contents(middle, Purpose::Survey);
        for frame in [last].into_iter().chain(0..last) {
            // What fails at the middle and at both ends is the scene's fault, and not a frame's.
            if best.as_ref().map_or(seen.len() >= 3, Contents::has_particles) {
                break;
            }
            if seen.insert(frame) {
                best = self.contents(frame, Purpose::Survey).or(best);
            }
        }
        best
    }

    /// Makes room for what moves in `frame`. A damaged frame fails when it is rendered, and keeps no other from it.
    fn survey_frame(&mut self, frame: usize, survey: &mut Survey) {
        let Ok(mut table) = MaterialTable::new(&self.scene.materials, &mut self.pictures) else { return };
        let mut stage = Stage::default();
        for (file, given) in self.files.iter_mut().zip(&self.scene.particles) {
            if file.frame_count(given).is_ok_and(|count| count > 1) {
                file.draw(given, frame, Purpose::Survey, &mut table, &mut stage).ok();
            }
        }
        survey.include(&stage.parts);
    }

    /// The work of reading and measuring the frame that gave these `parts`, in shapes.
    fn size_of(&self, parts: &[Part]) -> usize {
        let drawn = parts.iter().map(|part| part.shapes.count().saturating_mul(part.placements.len()));
        let read = self.files.iter().map(|file| file.size).sum();
        drawn.fold(0, usize::saturating_add).max(read).max(SHAPES_PER_FRAME)
    }
}
