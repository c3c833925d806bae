//! The CIF of minerals and small molecules: fractional coordinates and symmetry. Each block of atoms is a frame.

mod block;
mod expand;
mod formula;
mod hall;
mod operator;
mod origin;
mod settings;
mod sites;
mod symmetry;

use super::{
    Cell, Frame, ParticleFormat, Wanted,
    builder::{Builder, Rows},
    labels::Label,
    mmcif::is_cif,
    reader::{Request, Step, Stop},
};
use crate::{
    Error, Notice, Result,
    formats::{Content, Format, Sign, input::Input, text},
    limits::check_shapes,
    scene::{Axis, DISORDER_COLUMN},
};
use block::{Block, FRACTIONS, tag_name};

pub(super) const FORMAT: Format = Format {
    name: "CIF",
    extensions: &["mcif"],
    up: Axis::Z,
    sign: Sign::Line(is_crystal),
    content: Content::Particles(ParticleFormat::new(|_, _| Ok(Box::new(read)))),
};

const COLUMNS: [&str; 2] = ["occupancy", DISORDER_COLUMN];
/// What an atom takes while the cell is filled.
const BYTES_PER_ATOM: u64 = 250;

/// Whether a CIF is not that of a macromolecule, which has Cartesian coordinates and a dot in every tag.
fn is_crystal(lines: &[&[u8]]) -> bool {
    if !is_cif(lines) {
        return false;
    }
    let tags: Vec<_> = lines.iter().flat_map(|line| text::words(line)).filter(|word| word[0] == b'_').collect();
    let has = |name: &str| tags.iter().any(|tag| tag_name(tag) == name);
    let is_dotted = |tag: &&[u8]| tag.contains(&b'.');
    match [has(FRACTIONS[0]), has("atom_site_cartn_x")] {
        [true, true] => !tags.iter().all(is_dotted),
        // The atoms come later.
        [false, false] => 2 * tags.iter().copied().filter(is_dotted).count() < tags.len(),
        [has_fractions, _] => has_fractions,
    }
}

fn read(input: &mut Input, request: Request<'_>) -> Step<Frame> {
    let block = Block::read(input)?.ok_or(Stop::End)?;
    if input.is_cut_off() {
        return Err(Stop::cut(input, "within a data block"));
    }
    Ok(request.wanted.map(|wanted| unit_cell(&block, wanted, request.notices)).transpose()?.unwrap_or_default())
}

fn unit_cell(block: &Block, wanted: &Wanted, notices: &mut Vec<Notice>) -> Result<Frame> {
    let cell = cell(block)?;
    let sites = sites::read(block, notices)?;
    let operators = symmetry::operators(block, &sites, cell.matrix(), notices)?;
    check_shapes((sites.len() * operators.len()) as u64, BYTES_PER_ATOM, "images of sites")?;
    let atoms = expand::atoms(&sites, &operators, cell.matrix());
    if let mixed @ 1.. = atoms.iter().filter(|atom| atom.is_mixed(&sites)).count() {
        let subject = if mixed == 1 { "1 position is".into() } else { format!("{mixed} positions are") };
        notices.push(Notice::Note(format!("{subject} shared by several elements, of which the commonest is shown")));
    }
    let mut builder = Builder::new(&COLUMNS, wanted);
    let mut rows = Rows::new(builder.kept.len(), atoms.len() as u64);
    for atom in &atoms {
        let site = atom.shown(&sites);
        rows.spheres.push((cell.matrix() * atom.place).extend(0.0).to_array());
        rows.label(Label::Element, site.element.as_bytes());
        rows.label(Label::Type, site.label.as_bytes());
        for (values, &column) in rows.columns.iter_mut().zip(&builder.kept) {
            values.push([atom.occupancy(&sites), site.disorder_group][column]);
        }
    }
    builder.append(rows)?;
    Ok(Frame { in_angstrom: true, cell: Some(cell), cell_is_crystal: true, is_unit_cell: true, ..builder.finish() })
}

fn cell(block: &Block) -> Result<Cell> {
    let mut lengths = [0.0; 3];
    let mut angles = [90.0; 3];
    let mut line = 1;
    for (axis, (edge, angle)) in [("a", "alpha"), ("b", "beta"), ("c", "gamma")].into_iter().enumerate() {
        let tag = format!("cell_length_{edge}");
        let lacking = || Error::new(format!("the crystal has no `_{tag}`")).help("give the three lengths of its cell");
        let length = block.item(&[&tag]).ok_or_else(lacking)?;
        lengths[axis] = length.number(0)?.filter(|&length| length > 0.0).ok_or_else(|| length.fault(0, "a length"))?;
        if let Some(angle) = block.item(&[&format!("cell_angle_{angle}")]) {
            let degrees = angle.number(0)?.filter(|degrees| (1.0..179.0).contains(degrees));
            angles[axis] = degrees.ok_or_else(|| angle.fault(0, "an angle in degrees"))?;
        }
        line = length.line(0);
    }
    let flat =
        || Error::new("these lengths and angles make no cell").at_line(line).help("give them in ångström and degrees");
    Cell::from_angles(lengths, angles).ok_or_else(flat)
}
