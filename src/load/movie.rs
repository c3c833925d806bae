//! What stays the same throughout a movie, settled on a survey of its frames.

use super::{
    Loader,
    annotations::Met,
    framing::{self, Layout, Survey},
    loader::{Contents, Extract},
    materials::MaterialTable,
    particles::{ParticleFile, Purpose, shows_particles},
    reach,
};
use crate::{
    Result,
    figure::{Fixed, Sight},
    formats::mesh::Subset,
    scene::KeyError,
    stage::{Part, Shapes, Stage},
};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// The survey takes as many frames as hold this many shapes together.
const SURVEYED_SHAPES: usize = 100_000_000;
/// It takes this many however large they are.
const FEWEST_FRAMES: usize = 17;
/// Reading a frame costs as much as this many shapes, however few it has.
const SHAPES_PER_FRAME: usize = 2_000;
/// Posing and measuring a triangle of a model costs as much as this many.
const SHAPES_PER_POSED_TRIANGLE: usize = 4;
/// A simulation has blown up if a frame is this many times the typical size, and no more particles explain it.
const BLOWN_UP: f64 = 20.0;
/// Then so have the frames of this many times that size.
const BLOWING_UP: f64 = 4.0;
/// After a leap by this factor from one frame to the next, no frame is typical.
const LEAP: f64 = 100.0;

/// How large a surveyed frame is.
#[derive(Clone, Copy)]
struct Extent {
    diagonal: f64,
    particles: usize,
}

/// Some of the particles of a surveyed frame.
struct Measured {
    reach: Vec<f64>,
    particles: usize,
}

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
        Ok(self.longest_data()?.min(self.frame_count()?))
    }

    /// Gives the frames a layout that an earlier run settled.
    pub(crate) fn set_movie_layout(&mut self, movie: MovieLayout) {
        self.keep_what_is_read(true);
        self.resting = None;
        self.files.iter_mut().zip(movie.figures).for_each(|(file, fixed)| file.fixed = fixed);
        self.layout = Some(movie.layout);
    }

    /// Settles the layout on the first `frames` of the data, and gives it to the frames.
    pub(crate) fn survey_movie(&mut self, frames: usize) -> Result<MovieLayout> {
        let (movie, extents) = self.survey_without(frames, Vec::new())?;
        let blown_up = if self.scene.camera.frame_outliers { Vec::new() } else { blown_up(&extents) };
        if blown_up.is_empty() { Ok(movie) } else { Ok(self.survey_without(frames, blown_up)?.0) }
    }

    /// The same without the frames that are `blown_up`. It also gives the extent of each frame that it looks at.
    fn survey_without(
        &mut self,
        frames: usize,
        blown_up: Vec<usize>,
    ) -> Result<(MovieLayout, BTreeMap<usize, Extent>)> {
        let last = frames - 1;
        let stage_changes = self.data_frames()? > 1;
        self.keep_what_is_read(stage_changes || self.has_focus());
        self.resting = None;
        self.files.iter_mut().for_each(ParticleFile::begin_survey);
        self.has_overflowed = false;
        self.notices = Vec::from_iter(self.length_note()?);

        let mut seen = BTreeSet::from_iter(blown_up.iter().copied());
        let (first, contents) = self.first_surveyed(last, &mut seen)?;
        let mut survey = self.survey(&contents)?;
        let is_written_on = self.scene.is_annotated() || contents.has_color_bar();
        let mut met = Met::default();
        contents.annotations.iter().for_each(|(table, own)| met.add(first, *table, own));
        let mut extents = BTreeMap::new();
        if stage_changes {
            extents
                .extend(Measured::new(&mut survey, contents.framed_particles()).extent().map(|extent| (first, extent)));
        }
        let posed = self.survey_models(first, &mut survey);
        let size = self.size_of(contents.particles()).saturating_add(posed * SHAPES_PER_POSED_TRIANGLE);
        let steps = (SURVEYED_SHAPES / size).max(FEWEST_FRAMES) - 1;
        self.unchanging = (!stage_changes && !self.has_focus()).then_some(contents);
        let mut ended = BTreeMap::new();
        for frame in (0..=steps).map(|step| last * step / steps).filter(|&frame| seen.insert(frame)) {
            extents.extend(self.survey_frame(frame, &mut survey, &mut met, &mut ended).map(|extent| (frame, extent)));
            if posed > 0 {
                self.survey_models(frame, &mut survey);
            }
        }
        for frame in 0..frames {
            if self.files.iter().any(ParticleFile::awaits_match) && seen.insert(frame) {
                self.survey_frame(frame, &mut survey, &mut met, &mut ended);
            }
        }
        for (at, file) in self.files.iter_mut().enumerate() {
            let blame = |error: KeyError| self.scene.source.blame(error.under(at).under("particles"));
            file.end_survey(seen.len() == frames).map_err(blame)?;
        }
        let (settled, insets) = is_written_on.then(|| self.settle_annotations(first, met)).transpose()?.unzip();
        let mut layout = survey.finish(&self.scene, &insets.unwrap_or_default());
        layout.annotations = settled;
        layout.blown_up = blown_up;
        self.layout = Some(layout.clone());
        let figures = self.files.iter().map(|file| file.fixed.clone()).collect();
        Ok((MovieLayout { frames, layout, figures }, extents))
    }

    /// The frame that chooses the view and the radii: the middle one, unless that is empty, damaged or already `seen`.
    fn first_surveyed(&mut self, last: usize, seen: &mut BTreeSet<usize>) -> Result<(usize, Contents)> {
        let enough = seen.len() + 3;
        let middle = (0..=last.div_ceil(2)).rev().find(|frame| !seen.contains(frame)).unwrap_or(last);
        seen.insert(middle);
        let has_trajectory = self.longest_trajectory()? > 1;
        let mut read = |frame: usize| Ok((frame, self.contents(frame, Purpose::Survey, Extract::All, Sight::Open)?));
        let mut best: Result<_> = read(middle);
        for frame in [last].into_iter().chain(0..last) {
            // What fails at the middle and at both ends is the scene's fault, and not a frame's.
            if best.as_ref().map_or(seen.len() >= enough, |(_, contents)| !has_trajectory || contents.has_particles()) {
                break;
            }
            if seen.insert(frame) {
                best = read(frame).or(best);
            }
        }
        best
    }

    /// Makes room for what moves in `frame`. A damaged frame fails when it is rendered, and keeps no other from it.
    /// The last frame of a table that has `ended` is measured once.
    fn survey_frame(
        &mut self,
        frame: usize,
        survey: &mut Survey,
        met: &mut Met,
        ended: &mut BTreeMap<usize, Measured>,
    ) -> Option<Extent> {
        let mut table = MaterialTable::new(&self.scene.materials, &mut self.pictures).ok()?;
        let mut stage = Stage::default();
        let mut held = Vec::new();
        let has_focus = self.scene.has_focus();
        let sight = if has_focus { Sight::Framing } else { Sight::Measured };
        for (at, (file, given)) in self.files.iter_mut().zip(&self.scene.particles).enumerate() {
            let Ok(count @ 2..) = file.frame_count(given) else { continue };
            let mut draw = |stage: &mut Stage| {
                let first = stage.parts.len();
                if let Ok(annotations) = file.draw(given, frame, Purpose::Survey, sight, &mut table, stage) {
                    met.add(frame, at, &annotations);
                }
                if has_focus {
                    stage.parts.splice(first.., file.focus.take());
                }
            };
            if frame < count {
                draw(&mut stage);
                continue;
            }
            ended.entry(at).or_insert_with(|| {
                let mut stage = Stage::default();
                draw(&mut stage);
                Measured::new(survey, &stage.parts)
            });
            held.push(at);
        }
        held.iter().map(|at| &ended[at]).fold(Measured::new(survey, &stage.parts), Measured::and).extent()
    }

    /// Makes room for the parts of models that move, as they are in `frame`, and counts their triangles. It
    /// counts none if the survey has no use for them.
    fn survey_models(&mut self, frame: usize, survey: &mut Survey) -> usize {
        if self.has_focus() || !self.models.files.has_motion() {
            return 0;
        }
        let moment = self.moment(frame, Purpose::Survey);
        let mut stage = Stage::default();
        let posed = MaterialTable::new(&self.scene.materials, &mut self.pictures)
            .and_then(|mut table| self.models.add(&self.scene, moment, Subset::Moving, &mut table, &mut stage));
        if posed.is_err() || survey.include(&stage.parts).is_empty() {
            return 0;
        }
        stage.parts.iter().map(|part| part.shapes.count() + part.placements.len()).sum()
    }

    /// The work of reading and measuring the frame that gave these `parts`, in shapes.
    fn size_of(&self, parts: &[Part]) -> usize {
        // Spheres stand in for the triangles of other frames.
        let measured = parts.iter().filter(|part| !matches!(part.shapes, Shapes::Mesh(_)));
        let drawn = measured.map(|part| part.shapes.count().saturating_mul(part.placements.len()));
        let read = self.files.iter().map(|file| file.size).sum();
        drawn.fold(0, usize::saturating_add).max(read).max(SHAPES_PER_FRAME)
    }
}

impl Measured {
    /// Makes room in `survey` for `parts`, and measures them.
    fn new(survey: &mut Survey, parts: &[Part]) -> Self {
        let clouds = parts.iter().filter(|part| shows_particles(part));
        Self { reach: survey.include(parts), particles: clouds.map(|part| part.shapes.count()).sum() }
    }

    fn and(self, other: &Self) -> Self {
        Self { reach: reach::greatest(&self.reach, &other.reach), particles: self.particles + other.particles }
    }

    fn extent(&self) -> Option<Extent> {
        Some(Extent { diagonal: framing::diagonal(&self.reach)?, particles: self.particles })
    }
}

/// The frames beside which the others would be specks. A steady expansion has none.
fn blown_up(extents: &BTreeMap<usize, Extent>) -> Vec<usize> {
    let mut sound: Vec<_> = extents.values().copied().collect();
    let leap = (2..sound.len()).find(|&at| sound[at].dwarfs(sound[at - 1], LEAP));
    sound.truncate(leap.unwrap_or(sound.len()));
    sound.sort_by(|a, b| a.diagonal.total_cmp(&b.diagonal));
    let Some(&typical) = sound.get(sound.len().saturating_sub(1) / 2) else { return Vec::new() };
    let beyond = |factor: f64| extents.iter().filter(move |(_, extent)| extent.dwarfs(typical, factor));
    let has_blown_up = beyond(BLOWN_UP).next().is_some();
    beyond(BLOWING_UP).filter(|_| has_blown_up).map(|(&frame, _)| frame).collect()
}

impl Extent {
    /// Whether it is `factor` times as large as `other`, without many more particles.
    fn dwarfs(self, other: Self, factor: f64) -> bool {
        self.diagonal > factor * other.diagonal && self.particles < 2 * other.particles
    }
}
