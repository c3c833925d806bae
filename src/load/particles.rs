//! Particle files on a stage.

use super::{check_file, materials::MaterialTable, selection_check::SelectionCheck};
use crate::{
    Error, Notice, Result,
    figure::{self, Annotations, CutForm, Facts, Figure, Fixed, Occasion, Sight, Steadier},
    formats::particles::{self, Frame, FrameSource, Paired, Wanted},
    scene::{Ellipsoids, ID_COLUMN, IMAGE_COLUMNS, KeyError, MOLECULE_COLUMNS, Particles},
    stage::{Part, Shapes, Stage},
};
use std::{
    collections::{BTreeMap, BTreeSet},
    mem::take,
    path::Path,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

type Source = Arc<Mutex<Box<dyn FrameSource>>>;

/// The files that tables have opened. One that is pinned to a frame shares its reader, which knows where frames start,
/// with the others. Those that move each have their own, so that none has to go back.
#[derive(Default)]
pub(super) struct Sources<'a> {
    /// With a table that says how it is read, and whether any that moves has it.
    open: BTreeMap<&'a Path, Vec<(&'a Particles, bool, Source)>>,
}

/// One `[[particles]]` table's file or data, kept open from frame to frame.
pub(super) struct ParticleFile {
    source: Source,
    frames: Option<usize>,
    /// Whether the frame at which it rests is kept for the next stage.
    pub keeps: bool,
    kept: Option<Frame>,
    steadier: Steadier,
    /// The radii, colours and range that the surveyed frames have settled.
    pub fixed: Fixed,
    /// Whether its frames have the form of those in older checkpoints.
    is_as_before: bool,
    /// What to frame of the frame drawn last, if it has a focus.
    pub focus: Option<Part>,
    /// Those of the frame drawn last, if its sight was [`Sight::Counted`].
    pub facts: Facts,
    check: SelectionCheck,
    /// Whether any surveyed frame showed a particle.
    has_drawn: bool,
    notices: Vec<Notice>,
    /// The notes of a movie so far, without their numbers.
    noted: BTreeSet<String>,
    /// The particles and points of a grid in the frame read last, before any selection.
    pub size: usize,
}

/// What a frame is drawn for, which decides what its radii and colour range follow.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// The frame by itself.
    Still,
    /// The frame by itself, but with the extent that it has in the movie, whose look is widened to suit it.
    Survey,
    /// The frame in the look that the survey settled.
    Movie,
}

impl<'a> Sources<'a> {
    fn open(&mut self, given: &'a Particles) -> Result<Source> {
        let moves = given.frame.is_none();
        let open = self.open.entry(&given.file).or_default();
        let mut free = open.iter_mut().filter(|(_, is_taken, _)| !(moves && *is_taken));
        if let Some((_, is_taken, source)) = free.find(|(other, ..)| particles::are_read_alike(given, other)) {
            *is_taken |= moves;
            return Ok(source.clone());
        }
        let source = Arc::new(Mutex::new(particles::open(given)?));
        open.push((given, moves, source.clone()));
        Ok(source)
    }
}

impl ParticleFile {
    pub fn open<'a>(given: &'a Particles, sources: &mut Sources<'a>) -> Result<Self, KeyError> {
        for file in given.files() {
            let key = if Some(file) == given.topology.as_ref() && *file != given.file { "topology" } else { "file" };
            check_file(file).map_err(|error| KeyError::new(&[key], error))?;
        }
        Ok(Self {
            source: sources.open(given).map_err(|error| of_source(given, error))?,
            frames: None,
            keeps: false,
            kept: None,
            steadier: Steadier::default(),
            fixed: Fixed::default(),
            is_as_before: false,
            focus: None,
            facts: Facts::default(),
            check: SelectionCheck::default(),
            has_drawn: false,
            notices: Vec::new(),
            noted: BTreeSet::new(),
            size: 0,
        })
    }

    /// How many frames it adds to a movie.
    pub fn frame_count(&mut self, given: &Particles) -> Result<usize> {
        Ok(match (given.frame, self.frames) {
            (Some(_), _) => 1,
            (None, Some(count)) => count,
            (None, None) => {
                let count = self.source().frame_count()?;
                *self.frames.insert(count)
            }
        })
    }

    /// Whether it was found to end before `frame`.
    pub fn lacks(&self, given: &Particles, frame: usize) -> bool {
        given.frame.is_some() || self.frames.is_some_and(|count| frame >= count)
    }

    /// Whether it was found to show the same in `frame` as in all later ones.
    pub fn rests(&self, given: &Particles, frame: usize) -> bool {
        self.lacks(given, frame.max(1))
    }

    /// Lets go of the frame that it has kept.
    pub fn forget(&mut self) {
        self.kept = None;
    }

    /// Cuts and colours the frames from now on as older checkpoints have them.
    pub fn draw_as_before(&mut self) {
        self.is_as_before = true;
        self.kept = None;
        self.steadier = Steadier::default();
    }

    pub fn take_notices(&mut self) -> Vec<Notice> {
        let of_source = self.source().take_notices();
        [of_source, take(&mut self.notices)].concat()
    }

    /// Forgets what an earlier survey found.
    pub fn begin_survey(&mut self) {
        self.fixed = Fixed::default();
        self.check = SelectionCheck::default();
        self.has_drawn = false;
        self.notices.clear();
        self.noted.clear();
    }

    /// Whether its selections have left nothing of any surveyed frame, or have centred none.
    pub fn awaits_match(&self) -> bool {
        !self.has_drawn && self.check.has_failed() || self.steadier.check_center().is_err()
    }

    /// Refuses or warns of selections and overrides that the surveyed frames did not match.
    pub fn end_survey(&mut self, saw_every_frame: bool) -> Result<(), KeyError> {
        self.steadier.check_center()?;
        self.notices.extend(take(&mut self.check).finish(self.has_drawn, saw_every_frame)?);
        Ok(())
    }

    /// Adds a frame's figure to `stage`, and returns what to write on the picture. A short file holds its last frame.
    pub fn draw(
        &mut self,
        given: &Particles,
        index: usize,
        purpose: Purpose,
        sight: Sight,
        table: &mut MaterialTable,
        stage: &mut Stage,
    ) -> Result<Annotations, KeyError> {
        let frame = self.read_or_reuse(given, index, purpose)?;
        self.size = frame.spheres.len() + frame.grid.as_ref().map_or(0, |grid| grid.values.len());
        let first_part = stage.parts.len();
        let mut figure = match purpose {
            Purpose::Still => draw_figure(frame, given, self.occasion(sight, None), table, stage),
            Purpose::Survey => self.draw_for_survey(frame, given, sight, table, stage),
            Purpose::Movie => draw_figure(frame, given, self.occasion(sight, Some(&self.fixed)), table, stage),
        }?;
        let parts = &mut stage.parts[first_part..];
        if purpose == Purpose::Survey {
            self.fixed.widen(&figure.fixed);
            figure.notices.retain(|notice| !figure.scale_notices.contains(notice));
            self.has_drawn |= parts.iter().any(shows_particles);
        }
        let transform = given.transform.affine();
        for copy in parts.iter_mut().chain(&mut figure.focus).flat_map(|part| &mut part.placements) {
            copy.transform = transform * copy.transform;
        }
        if purpose != Purpose::Still {
            figure.notices.retain(|notice| is_news(&mut self.noted, notice));
        }
        self.notices.extend(figure.notices);
        self.focus = figure.focus;
        self.facts = figure.facts;
        Ok(figure.annotations)
    }

    fn occasion<'a>(&self, sight: Sight<'a>, fixed: Option<&'a Fixed>) -> Occasion<'a> {
        let cut_form = if self.is_as_before { CutForm::Apart } else { CutForm::Shared };
        Occasion { fixed, surveyed: None, cut_form, sight }
    }

    /// Draws strictly until some frame has matched every selection and override, and leniently where that fails.
    fn draw_for_survey(
        &mut self,
        frame: Frame,
        given: &Particles,
        sight: Sight,
        table: &mut MaterialTable,
        stage: &mut Stage,
    ) -> Result<Figure, KeyError> {
        let unsettled = Fixed::default();
        let strict = Occasion { surveyed: (!self.is_as_before).then_some(&self.fixed), ..self.occasion(sight, None) };
        let lenient = Occasion { fixed: Some(&unsettled), ..strict };
        if self.check.has_passed() || frame.spheres.is_empty() && frame.grid.is_none() {
            return draw_figure(frame, given, lenient, table, stage);
        }
        let style = &given.style;
        let selects = style.select.is_some() || style.hide.is_some() || style.hide_water == Some(true);
        let picks = !given.show.is_empty() || given.focus.is_some() || given.labelling.label.is_some();
        let spare = (selects || picks || frame.grid.is_some() || !style.cut.is_empty()).then(|| frame.clone());
        let parts_before = stage.parts.len();
        let materials_before = stage.materials.len();
        match (draw_figure(frame, given, strict, table, stage), spare) {
            (Ok(mut figure), _) => {
                self.check.add_success(figure.notices.extract_if(.., |notice| !notice.is_note()).collect());
                Ok(figure)
            }
            (Err(failure), Some(frame)) => {
                stage.parts.truncate(parts_before);
                stage.materials.truncate(materials_before);
                let figure = draw_figure(frame, given, lenient, table, stage)?;
                self.check.add_failure(failure);
                Ok(figure)
            }
            (Err(failure), None) => Err(failure),
        }
    }

    fn source(&self) -> MutexGuard<'_, Box<dyn FrameSource>> {
        self.source.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn read_or_reuse(&mut self, given: &Particles, index: usize, purpose: Purpose) -> Result<Frame, KeyError> {
        if let Some(frame) = self.kept.as_ref().filter(|_| self.rests(given, index)) {
            return Ok(frame.clone());
        }
        let mut frame = self.read(given, index, purpose)?;
        frame.proteins.has_plddt &= !self.is_as_before;
        // A still with a focus is drawn twice.
        if (self.keeps || given.focus.is_some()) && self.rests(given, index) {
            self.kept = Some(frame.clone());
        }
        if self.rests(given, index) || !self.keeps && given.focus.is_none() {
            self.steadier.forget();
        }
        Ok(frame)
    }

    /// The steadied frame that the table shows at `index`.
    fn read(&mut self, given: &Particles, index: usize, purpose: Purpose) -> Result<Frame, KeyError> {
        let Self { source, frames, steadier, notices, .. } = self;
        let mut source = source.lock().unwrap_or_else(PoisonError::into_inner);
        let wanted = wanted(given);
        let mut own = Vec::new();
        let mut at = given.frame.unwrap_or_else(|| frames.map_or(index, |count| index.min(count.saturating_sub(1))));
        let frame = loop {
            let mut read = |at: usize| match frames.is_none_or(|count| at < count).then(|| source.frame(at, &wanted)) {
                Some(Ok(frame)) => Ok(Some(frame)),
                // Counting frames passes over the whole file, so it waits until a frame turns out to be missing.
                Some(Err(error)) => match (at > 0 && given.frame != Some(at)).then(|| source.frame_count()) {
                    Some(Ok(count)) if at >= count => {
                        *frames = Some(count);
                        Ok(None)
                    }
                    _ => Err(of_source(given, error)),
                },
                None => Ok(None),
            };
            match (steadier.frame(given, at, purpose == Purpose::Still, &mut read, &mut own)?, *frames) {
                (Some(frame), _) => break frame,
                (None, Some(count @ 1..)) if given.frame.is_none() && at >= count => at = count - 1,
                // The reader says why it has no such frame.
                (None, _) => break source.frame(at, &wanted).map_err(|error| of_source(given, error))?,
            }
        };
        own.retain(|notice| purpose == Purpose::Still || is_news(&mut self.noted, notice));
        notices.extend(own);
        Ok(frame)
    }
}

/// Whether `part` is more than the edges of a cell, or bonds.
pub(super) fn shows_particles(part: &Part) -> bool {
    !matches!(part.shapes, Shapes::Sticks(_))
}

/// A note that only counts differently is not repeated for every frame of a movie.
fn is_news(noted: &mut BTreeSet<String>, notice: &Notice) -> bool {
    !notice.is_note() || noted.insert(notice.text().chars().filter(|letter| letter.is_alphabetic()).collect())
}

/// The columns to read. Image flags cost nothing in a file without molecules, nor quaternions in one without shapes.
fn wanted(given: &Particles) -> Wanted {
    let of_molecules = (given.steady.whole != Some(false)).then(|| Paired {
        columns: IMAGE_COLUMNS.into_iter().chain([ID_COLUMN]).map(str::to_owned).collect(),
        beside: MOLECULE_COLUMNS.map(str::to_owned).into(),
    });
    let of_shapes = given.styles().map(|style| Paired {
        columns: style.ellipsoids.quaternions().into_iter().flat_map(|(names, _)| names).collect(),
        beside: Ellipsoids::shapes(&style).concat(),
    });
    let shapes = given.styles().flat_map(|style| Ellipsoids::shapes(&style).concat());
    Wanted {
        columns: given.columns().into_iter().chain(shapes).collect(),
        paired: of_shapes.chain(of_molecules).collect(),
        ..Wanted::default()
    }
}

/// An error of reading. Data in memory has no file to name, so its key stands for it.
fn of_source(given: &Particles, error: Error) -> KeyError {
    KeyError::new(if given.data.is_some() { &["data"] } else { &[] }, error)
}

fn draw_figure(
    frame: Frame,
    given: &Particles,
    occasion: Occasion,
    table: &mut MaterialTable,
    stage: &mut Stage,
) -> Result<Figure, KeyError> {
    let material = given.material.as_ref().map(|material| table.resolve(material)).transpose()?;
    let mut resolve = |material: &_| table.resolve(material).map_err(|fault| fault.error);
    figure::draw(frame, given, material, &mut resolve, occasion, stage)
}
