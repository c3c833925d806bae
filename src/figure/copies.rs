//! Where the copies of a frame stand: in a biological assembly, and in the periodic images of the cell.

use super::{
    Context,
    bonds::{Bonds, shift},
    data::center,
    error::{AtKey, list},
    model::{Kept, Model, Piece},
};
use crate::{
    Error, Result,
    formats::particles::{Assembly, AssemblyUnit, Cell, Frame},
    parallel,
    scene::{KeyError, Name, Style},
    stage::{Bounds, Part, Placement},
};
use glam::{DAffine3, DVec3, IVec3, UVec3};
use std::collections::HashSet;

/// The most copies of one frame.
const MAX_COPIES: u64 = 1_000_000;

/// The copies that a style asks for.
pub(super) struct Copies {
    /// The atoms and operators of each piece of the assembly, if there is one.
    units: Vec<(Kept, Vec<DAffine3>)>,
    total: usize,
    cell: Option<Cell>,
    /// The periodic images along each edge.
    counts: IVec3,
    /// Whether the frame holds the particles of all images, as a completed crystal does.
    is_written_out: bool,
}

/// How many atoms the assembly `id` has, and a box around their centres.
pub fn assembly_extent(frame: &Frame, id: &str) -> Result<(u64, Bounds)> {
    let mut count = 0;
    let mut bounds = Bounds::EMPTY;
    for unit in &assembly(frame, id)?.units {
        let members = members(frame, unit);
        let place = |atom: usize| frame.origin + center(&frame.spheres[atom]).as_dvec3();
        let places = parallel::gather(frame.spheres.len(), |atom| members.has(atom).then(|| place(atom)));
        let around = |copy: &DAffine3| Bounds::around(places.iter().map(|&place| copy.transform_point3(place)));
        count += (places.len() * unit.operators.len()) as u64;
        bounds = parallel::each(&unit.operators, around).into_iter().fold(bounds, Bounds::union);
    }
    Ok((count, bounds))
}

/// The assembly called `id`.
fn assembly<'a>(frame: &'a Frame, id: &str) -> Result<&'a Assembly> {
    frame.assemblies.iter().find(|assembly| assembly.id.eq_ignore_ascii_case(id)).ok_or_else(|| {
        let ids: Vec<_> = frame.assemblies.iter().map(|assembly| &assembly.id).collect();
        let help = if ids.is_empty() { "it describes none".into() } else { format!("it has {}", list(&ids)) };
        Error::new(format!("the file has no assembly `{id}`")).help(help)
    })
}

/// Says so if the file's first assembly is not simply the atoms that it lists.
pub(super) fn assembly_note(&Context { frame, style, .. }: &Context) -> Option<String> {
    let Assembly { id, units } = frame.assemblies.first().filter(|_| style.assembly.is_none())?;
    let size = |unit: &AssemblyUnit| {
        let members = members(frame, unit);
        parallel::count(frame.spheres.len(), |atom| members.has(atom)) * unit.operators.len()
    };
    let whole = units.iter().map(size).sum::<usize>();
    let listed = frame.spheres.len();
    (whole != listed && whole > 0).then(|| {
        format!("the file lists {listed} atoms, and its biological assembly has {whole}; --assembly {id} draws that")
    })
}

/// Places `parts` once for each of `copies`.
pub(super) fn multiply(parts: &mut [Part], copies: &[DAffine3]) {
    for part in parts.iter_mut().filter(|_| copies != [DAffine3::IDENTITY]) {
        let moved = |&copy: &DAffine3| {
            part.placements.iter().map(move |own| Placement { transform: copy * own.transform, ..*own })
        };
        part.placements = copies.iter().flat_map(moved).collect();
    }
}

/// The atoms of one piece of an assembly.
fn members(frame: &Frame, unit: &AssemblyUnit) -> Kept {
    let Some(groups) = frame.subunits.as_ref().or(frame.chains.as_ref()) else { return Kept::All };
    let names: HashSet<_> = unit.members.iter().collect();
    let is_member: Vec<_> = groups.names.iter().map(|name| names.contains(name)).collect();
    Kept::Only(parallel::tabulate(groups.indices.len(), |atom| is_member[groups.indices[atom] as usize]))
}

/// The periodic images that `repeat` asks for along each edge.
pub(super) fn cell_counts(frame: &Frame, style: &Style) -> Result<IVec3, KeyError> {
    let counts = style.repeat.unwrap_or([1; 3]);
    check_count(counts.iter().fold(1, |total, &count| total.saturating_mul(count.into())), style)?;
    let lacks_edge = |axis: usize| frame.cell.is_none_or(|cell| cell.edges[axis] == DVec3::ZERO);
    if let Some(axis) = (0..3).find(|&axis| counts[axis] > 1 && lacks_edge(axis)) {
        let edge = ["first", "second", "third"][axis];
        return Err(Error::new(format!("the file gives no {edge} edge of a cell to repeat along"))
            .help("use a format that stores the cell, such as extended XYZ, or place copies with `instances`"))
        .at(&["repeat"]);
    }
    Ok(UVec3::from(counts).as_ivec3())
}

fn check_count(total: u64, style: &Style) -> Result<usize, KeyError> {
    if total == 0 || total > MAX_COPIES {
        let error = Error::new(format!("{total} copies are asked for, and there can be 1 to {MAX_COPIES}"));
        return Err(error).at(&[style.repeat.map_or("assembly", |_| "repeat")]);
    }
    Ok(total as usize)
}

impl Copies {
    pub fn new(&Context { frame, style, .. }: &Context) -> Result<Self, KeyError> {
        let assembly = style.assembly.as_ref().map(|Name(id)| assembly(frame, id)).transpose().at(&["assembly"])?;
        let units = assembly.map_or(&[][..], |assembly| &assembly.units);
        let counts = cell_counts(frame, style)?;
        let operators = units.iter().map(|unit| unit.operators.len() as u64).sum::<u64>().max(1);
        let total = check_count(operators.saturating_mul(counts.element_product() as u64), style)?;
        let units = units.iter().map(|unit| (members(frame, unit), unit.operators.clone())).collect();
        let is_written_out = !frame.originals.is_empty();
        let of_block = |cell: Cell| Cell { edges: [0, 1, 2].map(|at| cell.edges[at] / f64::from(counts[at])), ..cell };
        let cell = if is_written_out { frame.cell.map(of_block) } else { frame.cell };
        Ok(Self { units, cell, counts, total: if is_written_out { 1 } else { total }, is_written_out })
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.total
    }

    /// The edges of the cell along which bonds join one copy to the next.
    pub fn joined(&self) -> [bool; 3] {
        self.counts.to_array().map(|count| count > 1 && self.units.is_empty() && !self.is_written_out)
    }

    /// The kept particles of `model` with their bonds, in pieces that each have their own copies.
    pub fn place(&self, mut model: Model, kept: &Kept, bonds: Vec<Bonds>) -> Vec<Piece> {
        let mut pieces = Vec::new();
        for Bonds { step, pairs } in bonds {
            match self.cell.filter(|_| step != IVec3::ZERO) {
                Some(cell) => {
                    let model = model.seam(&pairs, shift(&cell, step).as_vec3());
                    pieces.push(Piece { model, copies: self.moves(step) });
                }
                None => model.bonds = pairs,
            }
        }
        if self.units.is_empty() {
            model.retain(kept);
            pieces.insert(0, Piece { model, copies: self.moves_of_particles() });
            return pieces;
        }
        for (members, copies) in self.groups(kept, model.spheres.len()) {
            let mut unit = model.clone();
            unit.retain(&members);
            pieces.push(Piece { model: unit, copies });
        }
        pieces
    }

    /// The kept ones of `count` particles, in groups that each have their own copies.
    pub fn groups(&self, kept: &Kept, count: usize) -> Vec<(Kept, Vec<DAffine3>)> {
        let moves = self.moves_of_particles();
        if self.units.is_empty() {
            return vec![(kept.clone(), moves)];
        }
        let group = |(members, operators): &(Kept, Vec<DAffine3>)| {
            let copies = moves.iter().flat_map(|&image| operators.iter().map(move |&copy| image * copy)).collect();
            (Kept::Only(parallel::tabulate(count, |at| kept.has(at) && members.has(at))), copies)
        };
        self.units.iter().map(group).collect()
    }

    fn moves_of_particles(&self) -> Vec<DAffine3> {
        if self.is_written_out { vec![DAffine3::IDENTITY] } else { self.moves(IVec3::ZERO) }
    }

    /// Moves to each image whose neighbour `step` cells away is drawn too.
    pub fn moves(&self, step: IVec3) -> Vec<DAffine3> {
        let Some(cell) = &self.cell else { return vec![DAffine3::IDENTITY] };
        let IVec3 { x, y, z } = self.counts;
        let images = (0..x * y * z).map(|at| IVec3::new(at % x, at / x % y, at / (x * y)));
        let is_drawn = |image: IVec3| image.cmpge(IVec3::ZERO).all() && image.cmplt(self.counts).all();
        images
            .filter(|&image| is_drawn(image + step))
            .map(|image| DAffine3::from_translation(shift(cell, image)))
            .collect()
    }
}
