//! What every step of drawing reads.

use super::{
    Fixed,
    classes::{self, ResidueClass},
    polymers::Polymers,
    residues::Residues,
    spacing::Spacing,
    water,
};
use crate::{Notice, formats::particles::Frame, scene::Style};
use std::sync::{Mutex, OnceLock, PoisonError};

/// A frame, and the keys of one of its styles.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub frame: &'a Frame,
    pub style: &'a Style,
    /// Whether a selection must find something. In a movie, particles come and go.
    pub strict: bool,
    pub known: &'a Known,
}

/// What has been found out about a frame. Each is worked out only if something needs it.
#[derive(Default)]
pub(super) struct Known {
    pub spacing: OnceLock<Spacing>,
    water: OnceLock<Vec<bool>>,
    residues: OnceLock<Option<Residues>>,
    classes: OnceLock<Vec<ResidueClass>>,
    /// Whether each particle is an alpha carbon.
    is_trace: bool,
    polymers: OnceLock<Polymers>,
    warnings: Mutex<Vec<Notice>>,
    scale_notices: Mutex<Vec<Notice>>,
}

impl<'a> Context<'a> {
    pub fn new(frame: &'a Frame, style: &'a Style, strict: bool, known: &'a Known) -> Self {
        Self { frame, style, strict, known }
    }

    pub fn spacing(&self) -> Spacing {
        *self.known.spacing.get_or_init(|| Spacing::of(self.frame, self.style.unit))
    }

    /// For each name of a residue, whether it is water.
    pub fn water(&self) -> &'a [bool] {
        self.known.water.get_or_init(|| water::by_residue(self.frame))
    }

    /// None if the file has none.
    pub fn residues(&self) -> Option<&'a Residues> {
        self.known.residues.get_or_init(|| Residues::of(self.frame)).as_ref()
    }

    /// What each of the [`residues`](Self::residues) is.
    pub fn classes(&self) -> &'a [ResidueClass] {
        self.known.classes.get_or_init(|| classes::of_residues(self))
    }

    pub fn polymers(&self) -> &'a Polymers {
        self.known.polymers.get_or_init(|| Polymers::of(self, self.known.is_trace))
    }

    /// Tells of a scale, which other frames of a movie may yet change.
    pub fn tell_scale(&self, notice: Notice) {
        self.known.scale_notices.lock().unwrap_or_else(PoisonError::into_inner).push(notice);
    }

    pub fn warn(&self, warning: String) {
        self.known.warnings.lock().unwrap_or_else(PoisonError::into_inner).push(Notice::Warning(warning));
    }
}

impl Known {
    pub fn of(fixed: &Fixed) -> Self {
        let spacing = fixed.spacing.map_or_else(OnceLock::new, OnceLock::from);
        Self { spacing, is_trace: fixed.is_trace == Some(true), ..Self::default() }
    }

    pub fn take_scale_notices(&self) -> Vec<Notice> {
        std::mem::take(&mut self.scale_notices.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub fn into_warnings(self) -> Vec<Notice> {
        self.warnings.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}
