//! The title, the counts and the box.

use super::{not_a_data_file, sections::Heading};
use crate::{
    Result,
    formats::{
        input::Input,
        particles::{
            Cell, Frame,
            lammps::{Units, tilted_edges},
        },
        text::{self, expected},
    },
};
use glam::DVec3;

/// The keywords of the box, and how many numbers stand before each.
const BOX: [(&str, usize); 8] = [
    ("xlo xhi", 2),
    ("ylo yhi", 2),
    ("zlo zhi", 2),
    ("xy xz yz", 3),
    ("avec", 3),
    ("bvec", 3),
    ("cvec", 3),
    ("abc origin", 3),
];

#[derive(Default)]
pub(super) struct Header {
    pub atoms: u64,
    pub atoms_line: u64,
    pub atom_types: u64,
    pub bonds: u64,
    pub ellipsoids: u64,
    /// Whether it counts any bonds, angles or torsions, or types of them.
    pub has_molecules: bool,
    /// The atom style that alone has the shapes that it counts.
    pub shaped_style: Option<&'static str>,
    pub step: Option<i64>,
    pub units: Units,
    /// Whether LAMMPS wrote the file, and so gave it image flags.
    pub is_by_lammps: bool,
    /// The numbers of each line of [`BOX`].
    box_lines: [Option<DVec3>; 8],
}

/// The words of a line of the header before its keyword, and that keyword in lower case.
fn split(line: &[u8]) -> (Vec<&[u8]>, String) {
    let words: Vec<&[u8]> = text::words(super::sections::uncommented(line).0).take(8).collect();
    let values = words.iter().take_while(|word| !word[0].is_ascii_alphabetic()).count();
    (words[..values].to_vec(), text::string(&words[values..].join(&b' ')).to_lowercase())
}

/// Whether `lines` start with a header, whose title has been passed.
pub(super) fn is_header(lines: &[&[u8]]) -> bool {
    let is_telling = |line: &&[u8]| {
        let (values, keyword) = split(line);
        BOX.contains(&(keyword.as_str(), values.len())) || keyword == "atom types" && values.len() == 1
    };
    is_telling(&lines[0]) || split(lines[0]).1 == "atoms" && lines.iter().take(30).any(is_telling)
}

impl Header {
    /// Reads up to the first section.
    pub fn read(input: &mut Input) -> Result<Self> {
        let mut header = Self::default();
        header.read_title(input.peek(1 << 10)?.split(|&byte| byte == b'\n').next().unwrap_or_default());
        while let Some(line) = input.peek_row()? {
            // The title may be anything.
            if header.atoms_line > 0 && Heading::of(line).is_some() {
                break;
            }
            let outcome = header.read_line(line.text, line.number);
            if line.number > 1 {
                outcome.map_err(|error| error.at_line(line.number))?;
            }
            input.line()?;
        }
        if header.atoms_line == 0 { Err(not_a_data_file()) } else { Ok(header) }
    }

    fn read_title(&mut self, title: &[u8]) {
        let mut moment = Frame::default();
        moment.read_moment(&text::string(title));
        self.step = moment.step;
        self.is_by_lammps = text::holds(title, "write_data");
        let mut from_units = text::words(title).skip_while(|&word| word != b"units");
        self.units = from_units.nth(2).map(Units::named).unwrap_or_default();
    }

    fn read_line(&mut self, line: &[u8], number: u64) -> Result<()> {
        let (values, keyword) = split(line);
        if let Some(at) = BOX.iter().position(|&(name, _)| name == keyword) {
            let (_, needed) = BOX[at];
            let numbers = text::finite_numbers(values.into_iter()).filter(|numbers| numbers.len() == needed);
            let mut numbers = numbers.ok_or_else(|| expected(&format!("{needed} numbers before `{keyword}`"), line))?;
            numbers.push(0.0);
            self.box_lines[at] = Some(DVec3::from_slice(&numbers));
            return Ok(());
        }
        let stated = values.first().filter(|_| values.len() == 1).and_then(|word| text::count(word));
        let count = || stated.ok_or_else(|| expected(&format!("a whole number before `{keyword}`"), line));
        let mut has_shapes =
            |style| count().inspect(|&count| self.shaped_style = (count > 0).then_some(style).or(self.shaped_style));
        match keyword.as_str() {
            "atoms" if !values.is_empty() => {
                self.atoms = count()?;
                self.atoms_line = number;
            }
            "atom types" => self.atom_types = count()?,
            "bonds" => {
                self.bonds = count()?;
                self.has_molecules |= self.bonds > 0;
            }
            "bond types" | "angles" | "angle types" | "dihedrals" | "impropers" => self.has_molecules |= count()? > 0,
            "ellipsoids" => self.ellipsoids = has_shapes("ellipsoid")?,
            "lines" => _ = has_shapes("line")?,
            "triangles" => _ = has_shapes("tri")?,
            "bodies" => _ = has_shapes("body")?,
            _ => {}
        }
        Ok(())
    }

    /// The box, if any of it is stated. The file does not say where it is periodic, and by default LAMMPS is everywhere.
    pub fn cell(&self) -> Option<Cell> {
        let [x, y, z, tilts, a, b, c, origin] = self.box_lines;
        if a.or(b).or(c).is_some() {
            let edges = [a.unwrap_or(DVec3::X), b.unwrap_or(DVec3::Y), c.unwrap_or(DVec3::Z)];
            return Some(Cell { corner: origin.unwrap_or_default(), ..Cell::new(edges)? });
        }
        x.or(y).or(z)?;
        let bounds = [x, y, z].map(|bounds| bounds.unwrap_or(DVec3::new(-0.5, 0.5, 0.0)));
        let corner = DVec3::from(bounds.map(|bounds| bounds.x));
        let size = DVec3::from(bounds.map(|bounds| bounds.y)) - corner;
        Some(Cell { corner, ..Cell::new(tilted_edges(size, tilts.unwrap_or_default().into()))? })
    }
}
