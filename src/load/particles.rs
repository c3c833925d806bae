//! Particle files on a stage.

use super::{check_file, materials::Palette};
use crate::{
    Notice, Result,
    figure::{self, Fixed, Legend},
    formats::particles::{Frame, Trajectory, Wanted},
    scene::{KeyError, Particles},
    stage::Stage,
};

/// One `[[particles]]` table's file, kept open from frame to frame.
pub(super) struct Feed {
    trajectory: Trajectory,
    frames: Option<usize>,
    /// What the frames drawn while the look was open have settled.
    fixed: Option<Fixed>,
    notes: Vec<Notice>,
    /// The particles in the frame read last, before any selection.
    pub size: usize,
}

/// Which frame to draw, and what its radii and colour range follow.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Take {
    /// This frame by itself. A file that is too short holds its last frame.
    Still(usize),
    /// This frame by itself, and the look of later frames is widened to suit it.
    Reference(usize),
    /// This frame in the look that the references settled.
    Movie(usize),
}

impl Feed {
    pub fn open(given: &Particles) -> Result<Self, KeyError> {
        check_file(&given.file).map_err(|error| KeyError::new(&["file"], error))?;
        let topology = given.topology.as_deref();
        topology.map_or(Ok(()), check_file).map_err(|error| KeyError::new(&["topology"], error))?;
        Ok(Self {
            trajectory: Trajectory::open(&given.file, topology)?,
            frames: None,
            fixed: None,
            notes: Vec::new(),
            size: 0,
        })
    }

    /// How many frames it adds to a movie.
    pub fn frame_count(&mut self, given: &Particles) -> Result<usize> {
        Ok(match (given.frame, self.frames) {
            (Some(_), _) => 1,
            (None, Some(count)) => count,
            (None, None) => *self.frames.insert(self.trajectory.frame_count()?),
        })
    }

    /// Whether it was found to end before `frame`.
    pub fn lacks(&self, given: &Particles, frame: usize) -> bool {
        given.frame.is_some() || self.frames.is_some_and(|count| frame >= count)
    }

    pub fn take_notices(&mut self) -> Vec<Notice> {
        [self.trajectory.take_notices(), std::mem::take(&mut self.notes)].concat()
    }

    /// Adds a frame's figure to `stage`, and returns the legend of its colours.
    pub fn draw(
        &mut self,
        given: &Particles,
        take: Take,
        palette: &mut Palette,
        stage: &mut Stage,
    ) -> Result<Option<Legend>, KeyError> {
        let (Take::Still(index) | Take::Reference(index) | Take::Movie(index)) = take;
        let frame = self.read(given, index)?;
        self.size = frame.spheres.len();
        let material = given.material.as_ref().map(|material| palette.resolve(material)).transpose()?;
        let lenient = Fixed::default();
        let fixed = match take {
            Take::Still(_) => None,
            Take::Reference(_) => self.fixed.as_ref().map(|_| &lenient),
            Take::Movie(_) => self.fixed.as_ref(),
        };
        let first_part = stage.parts.len();
        let mut resolve = |material: &_| palette.resolve(material).map_err(|fault| fault.error);
        let figure = figure::draw(frame, &given.style, material, &mut resolve, fixed, stage)?;
        if let Take::Reference(_) = take {
            self.fixed.get_or_insert_default().widen(&figure.fixed);
        }
        let transform = given.transform.affine();
        for copy in stage.parts[first_part..].iter_mut().flat_map(|part| &mut part.placements) {
            copy.transform = transform * copy.transform;
        }
        self.notes.extend(figure.notices);
        Ok(figure.legend)
    }

    fn read(&mut self, given: &Particles, index: usize) -> Result<Frame> {
        let wanted = Wanted { columns: given.style.columns(), ..Wanted::default() };
        if let Some(pinned) = given.frame {
            return self.trajectory.frame(pinned, &wanted);
        }
        // Counting frames passes over the whole file, so it waits until a frame turns out to be missing.
        let held = |count: usize| index.min(count.saturating_sub(1));
        match self.trajectory.frame(self.frames.map_or(index, held), &wanted) {
            Err(error) if index > 0 && self.frames.is_none() => match self.frame_count(given) {
                Ok(count) if index >= count => self.trajectory.frame(held(count), &wanted),
                _ => Err(error),
            },
            read => read,
        }
    }
}
