//! What is done to a frame before any style: it is made whole, centred, fitted and smoothed, in that order.
//!
//! A frame's result depends only on the file, so it is the same in any shard and in any order of asking.

mod adsorbates;
mod complexes;
mod fit;
mod forest;
mod gather;
mod groups;
mod ids;
mod lattice;
mod molecules;
mod rotation;
mod search;
mod shapes;
mod smooth;
mod whole;

pub(super) use adsorbates::release as release_adsorbates;
pub(super) use forest::{Forest, Link};
pub(super) use lattice::Lattice;

use super::{Context, Fixed, Known, elements::Element, error::AtKey, identity, selection};
use crate::{
    Error, Notice, Result,
    formats::particles::{Cell, Frame, VIRTUAL},
    limits,
    scene::{Expression, KeyError, Particles, Style},
};
use fit::Reference;
use gather::gather;
use glam::DAffine3;
use ids::Ids;
use molecules::Molecules;
use std::{borrow::Cow, collections::BTreeMap};

/// About what a frame that waits to be averaged holds for each particle.
const BYTES_IN_WINDOW: u64 = 64;

/// Gives the frame with a number, or none past the last.
pub(crate) type Read<'a> = dyn FnMut(usize) -> Result<Option<Frame>, KeyError> + 'a;

/// Steadies the frames of one table, and keeps what the next frame will need.
#[derive(Default)]
pub(crate) struct Steadier {
    reference: Option<Reference>,
    /// The frames that the last one was averaged from.
    window: BTreeMap<usize, Posed>,
    /// Whether `center` has matched in any frame that was asked for.
    has_centred: bool,
    /// Why it did not in the first.
    center_miss: Option<Error>,
}

/// A frame that lacks only the smoothing.
struct Posed {
    frame: Frame,
    molecules: Molecules,
    ids: Ids,
    notices: Vec<Notice>,
    /// Why it is not centred or not fitted, under that key.
    misses: Vec<(&'static str, Error)>,
}

impl Steadier {
    /// The frame `index`, or none past the last. If `strict`, its selections must match.
    pub fn frame(
        &mut self,
        given: &Particles,
        index: usize,
        strict: bool,
        read: &mut Read,
        notices: &mut Vec<Notice>,
    ) -> Result<Option<Frame>, KeyError> {
        let reach = smooth::reach(given.steady.smooth.unwrap_or(1));
        let needed = index.saturating_sub(reach)..=index.saturating_add(reach);
        self.window.retain(|at, _| needed.contains(at));
        if given.steady.fit.is_some() && self.reference.is_none() {
            let Some(frame) = read(0)? else { return Ok(None) };
            let first = self.pose(frame, given)?;
            self.window.extend(needed.contains(&0).then_some((0, first)));
        }
        for at in needed {
            if self.window.contains_key(&at) {
                continue;
            }
            match read(at) {
                Ok(Some(frame)) => {
                    let bytes = if reach > 0 { frame.spheres.len() as u64 * BYTES_IN_WINDOW } else { 0 };
                    limits::check_memory(bytes, "one more frame to average").at(&["smooth"])?;
                    let posed = self.pose(frame, given)?;
                    self.window.insert(at, posed);
                }
                Ok(None) => break,
                Err(error) if at == index => return Err(error),
                Err(_) => notices.push(Notice::Warning(format!("frame {at} is damaged, and is left out of the mean"))),
            }
        }
        let Some(posed) = self.window.get(&index) else { return Ok(None) };
        notices.extend(posed.notices.iter().cloned());
        match posed.misses.iter().find(|(key, _)| *key == "center") {
            Some((_, miss)) => self.center_miss = self.center_miss.take().or_else(|| Some(miss.clone())),
            None => self.has_centred |= !posed.frame.spheres.is_empty(),
        }
        for (key, miss) in &posed.misses {
            if strict {
                return Err(miss.clone()).at(&[key]);
            }
            notices.push(Notice::Warning(format!("`{key}` finds no particle in some frames, and does not move those")));
        }
        if reach == 0 {
            return Ok(self.window.remove(&index).map(|posed| posed.frame));
        }
        let molecules = posed.all_molecules(&given.style)?;
        smooth::mean(&self.window, index, &molecules, &given.steady).at(&["smooth"]).map(Some)
    }

    /// An error if `center` has missed in every frame so far.
    pub fn check_center(&self) -> Result<(), KeyError> {
        self.center_miss.clone().filter(|_| !self.has_centred).map_or(Ok(()), Err).at(&["center"])
    }

    /// Lets go of the frames that it has kept.
    pub fn forget(&mut self) {
        self.window.clear();
    }

    fn pose(&mut self, frame: Frame, given: &Particles) -> Result<Posed, KeyError> {
        let keys = &given.steady;
        let ids = if keys.follows_particles() { Ids::of(&frame) } else { Ids::default() };
        let mut posed = Posed { frame, molecules: Molecules::default(), ids, notices: Vec::new(), misses: Vec::new() };
        let frame = &mut posed.frame;
        let moves = keys.center.is_some() || keys.fit.is_some();
        if moves && frame.grid.is_some() {
            let key = if keys.center.is_some() { "center" } else { "fit" };
            return Err(KeyError::at(
                &[key],
                "a grid of numbers cannot move with its atoms",
                format!("leave out `{key}`"),
            ));
        }
        // A crystal's cell is completed later, and a grid would not follow the atoms.
        let is_left =
            given.style.complete_cell.unwrap_or(frame.is_unit_cell) || frame.grid.is_some() || frame.is_unwrapped;
        let joins = keys.whole.unwrap_or(moves || !is_left) && whole::may_have_molecules(frame, &given.style);
        let lattice = Lattice::of(frame, keys).filter(|lattice| joins && lattice.periodic.any());
        if !moves && (lattice.is_none() || frame.spheres.is_empty()) {
            return Ok(posed);
        }

        // Drawing settles the elements again, in the way that the whole movie has them.
        let as_read = (frame.elements.clone(), frame.types.clone(), frame.elements_guessed);
        let known = settle(frame, &given.style)?;
        if let Some(lattice) = lattice.filter(|_| !frame.spheres.is_empty()) {
            posed.make_whole(given, &lattice, &known);
        }
        if let Some(expression) = &keys.center {
            posed.center(given, expression, &known).at(&["center"])?;
        }
        if let Some(expression) = &keys.fit {
            posed.fit(given, expression, &known, &mut self.reference).at(&["fit"])?;
        }
        (posed.frame.elements, posed.frame.types, posed.frame.elements_guessed) = as_read;
        posed.notices.extend(known.into_warnings());
        Ok(posed)
    }
}

impl Posed {
    /// Its molecules, even where there was no need to make them whole.
    fn all_molecules(&self, style: &Style) -> Result<Cow<'_, Molecules>, KeyError> {
        if self.molecules.are_known() || self.frame.spheres.is_empty() || !whole::may_have_molecules(&self.frame, style)
        {
            return Ok(Cow::Borrowed(&self.molecules));
        }
        let mut frame = self.frame.clone();
        let known = settle(&mut frame, style)?;
        let found = whole::find(&Context::new(&frame, style, false, &known), &Lattice::OPEN, false);
        Ok(Cow::Owned(found.map(|(molecules, _)| molecules).unwrap_or_default()))
    }

    fn make_whole(&mut self, given: &Particles, lattice: &Lattice, known: &Known) {
        let context = Context::new(&self.frame, &given.style, false, known);
        let Some((molecules, steps)) = whole::find(&context, lattice, given.steady.whole.is_some()) else { return };
        let chosen = match whole::join(&mut self.frame, lattice, &molecules, &steps) {
            0 => None,
            1 => Some("a molecule that the cell's faces split is made whole".to_owned()),
            count => Some(format!("{count} molecules that the cell's faces split are made whole")),
        };
        let chosen = chosen.filter(|_| given.steady.whole.is_none());
        self.notices.extend(chosen.map(|chosen| Notice::guess(chosen, "--no-whole")));
        self.molecules = molecules;
    }

    /// With no cell, the selection goes to zero.
    fn center(&mut self, given: &Particles, expression: &Expression, known: &Known) -> Result<()> {
        let context = Context::new(&self.frame, &given.style, true, known);
        let chosen = match selection::matching(&context, expression) {
            Ok(chosen) => chosen,
            Err(miss) => {
                if !self.frame.spheres.is_empty() {
                    selection::matching_any(&Context { strict: false, ..context }, expression)?;
                    self.misses.push(("center", miss));
                }
                return Ok(());
            }
        };
        let frame = &mut self.frame;
        let lattice = Lattice::of(frame, &given.steady);
        let gathered = gather(frame, lattice.as_ref(), &self.molecules, &chosen);
        let way = match &lattice {
            Some(lattice) => {
                gathered.wrap_others(frame, lattice, &self.molecules, &chosen, leaves_cell(frame, given));
                -(lattice.edges * gathered.offset(lattice))
            }
            None => -(frame.origin + gathered.centre),
        };
        frame.origin += way;
        fit::move_assemblies(frame, DAffine3::from_translation(way));
        Ok(())
    }

    /// The first frame that comes here becomes the `reference`.
    fn fit(
        &mut self,
        given: &Particles,
        expression: &Expression,
        known: &Known,
        reference: &mut Option<Reference>,
    ) -> Result<()> {
        let frame = &mut self.frame;
        let targets = reference.as_ref().map(|reference| reference.targets(&self.ids)).transpose()?;
        let mut chosen = vec![false; frame.spheres.len()];
        match &targets {
            Some(targets) if targets.is_empty() => {
                let miss = Error::new("this frame has none of the particles that are selected in frame 0");
                self.misses.push(("fit", miss.help("select some that stay")));
                return Ok(());
            }
            Some(targets) => targets.iter().for_each(|&(row, _)| chosen[row] = true),
            None => chosen = selection::matching(&Context::new(frame, &given.style, true, known), expression)?,
        }
        let lattice = Lattice::of(frame, &given.steady);
        let gathered = gather(frame, lattice.as_ref(), &self.molecules, &chosen);
        if let Some(lattice) = lattice.filter(|_| given.steady.center.is_none()) {
            gathered.wrap_others(frame, &lattice, &self.molecules, &chosen, leaves_cell(frame, given));
            let way = lattice.edges * lattice.periodic_part(gathered.offset(&lattice));
            frame.cell.iter_mut().for_each(|cell| cell.corner += way);
        }
        // The first frame is fitted too, so that it is rounded as when it is read again.
        let reference = reference.get_or_insert_with(|| Reference::new(frame, self.ids.clone(), &chosen));
        let targets = targets.map_or_else(|| reference.targets(&self.ids), Ok)?;
        fit::superpose(frame, given, lattice.as_ref(), &gathered, &targets);
        Ok(())
    }
}

/// Whether the solvent is wrapped to its images nearest the selection, and the cell is then not drawn. A fitted cell
/// tumbles, and a tilted one would cut into a molecule's shell of water.
pub(super) fn leaves_cell(frame: &Frame, given: &Particles) -> bool {
    let is_tilted = |Cell { edges: [a, b, c], .. }| a.dot(b) != 0.0 || b.dot(c) != 0.0 || c.dot(a) != 0.0;
    let is_centred = given.steady.center.is_some() && frame.residues.is_some() && frame.cell.is_some_and(is_tilted);
    given.style.cell != Some(true) && (given.steady.fit.is_some() || is_centred)
}

/// Gives `frame` the elements that it would have as a still, and keeps all its rows.
fn settle(frame: &mut Frame, style: &Style) -> Result<Known, KeyError> {
    let mut fixed = Fixed::default();
    if !frame.spheres.is_empty() {
        identity::settle_elements(frame, style, &mut fixed, &mut Vec::new())?;
        let with_sites = Style { virtual_sites: Some(true), unit: style.unit, ..Style::default() };
        identity::drop_sites(frame, &with_sites, &mut fixed, &mut Vec::new());
    }
    Ok(Known::of(&fixed))
}

fn is_heavy(element: &Element) -> bool {
    !matches!(element.symbol, "H" | VIRTUAL)
}
