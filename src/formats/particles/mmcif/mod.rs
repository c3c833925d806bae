//! PDBx/mmCIF. Each model of the `atom_site` loop is a frame.

mod entry;
pub(super) mod lexer;
mod orders;
mod proteins;

use super::{
    Frame, ParticleFormat, elements,
    molecule::{Atom, Molecule, key},
    reader::{Reader, Request, Step, Stop},
    recognise::below,
};
use crate::{
    Error, Notice, Result,
    formats::{
        Content, Format, Sign,
        input::Input,
        text::{self, expected},
    },
    scene::Axis,
};
use entry::{Categories, Category, Entry, number};
use lexer::{Kind, Lexer, Values};

pub(super) const FORMAT: Format = Format {
    name: "mmCIF",
    extensions: &["cif", "mmcif"],
    up: Axis::Z,
    sign: Sign::Line(is_cif),
    content: Content::Particles(ParticleFormat::new(|input, _| Ok(Box::new(Mmcif::open(input)?)))),
};

/// An mmCIF file being read.
pub(super) struct Mmcif {
    sites: Sites,
    categories: Categories,
    /// Made once the first model has been passed.
    entry: Option<Entry>,
    first_count: u64,
    /// The number of models, once the end of their loop has been met.
    models: Option<usize>,
}

/// Where each item is in a row of `atom_site`. A pair is the authors' item and then the archive's.
struct Sites {
    width: usize,
    position: [Option<usize>; 3],
    name: [Option<usize>; 2],
    residue: [Option<usize>; 2],
    chain: [Option<usize>; 2],
    sequence: [Option<usize>; 2],
    insertion: Option<usize>,
    alternate: Option<usize>,
    element: Option<usize>,
    model: Option<usize>,
    /// Occupancy, B-factor and charge.
    values: [Option<usize>; 3],
}

impl Mmcif {
    /// Reads up to the first atom.
    pub fn open(input: &mut Input) -> Result<Self> {
        let mut lexer = Lexer::default();
        let mut categories = Categories::default();
        let Some(sites) = read_categories(&mut lexer, input, &mut categories, false)? else {
            return Err(Error::new("there is no `_atom_site` loop").help("use a file of coordinates"));
        };
        let sites = Sites::new(&sites).map_err(|error| error.at_line(lexer.line_number()))?;
        input.seek(lexer.mark())?;
        Ok(Self { sites, categories, entry: None, first_count: 0, models: None })
    }
}

impl Reader for Mmcif {
    fn next(&mut self, input: &mut Input, request: Request<'_>) -> Step<Frame> {
        if self.models == Some(request.index) {
            return Err(Stop::End);
        }
        let mut lexer = Lexer::default();
        let mut row = Values::default();
        let mut model = Vec::new();
        // Whether a model has a confidence may be said after its atoms.
        let may_have_plddt = self.entry.as_ref().map_or(self.categories.is_model, |entry| entry.proteins.has_plddt);
        let mut molecule = request.wanted.map(if may_have_plddt { Molecule::with_b_factors } else { Molecule::new });
        let mut count = 0;
        let mut last_line = 0;
        let next_model = loop {
            if lexer.peek(input)? != Kind::Value {
                break None;
            }
            let mark = lexer.mark();
            let line = lexer.line_number();
            row.clear();
            let found = lexer.values(input, self.sites.width, &mut row)?;
            if found < self.sites.width && lexer.peek(input)? == Kind::End {
                // After a whole model, the cut row belongs to the next.
                if count > 0 && count == self.first_count {
                    break Some(mark);
                }
                return Err(Stop::cut(input, "within an atom's row"));
            }
            if found < self.sites.width || !lexer.is_at_line_end() {
                let error = Error::new(format!("this atom does not have the {} values of its loop", self.sites.width));
                return Err(error
                    .at_line(line)
                    .help("quote any value that has a space, and write `?` for none")
                    .into());
            }
            if count == 0 {
                model = row.get(self.sites.model).to_vec();
            } else if row.get(self.sites.model) != model {
                break Some(mark);
            }
            count += 1;
            last_line = line;
            if let Some(molecule) = &mut molecule {
                self.sites.add_atom(&row, molecule).map_err(|error| error.at_line(line))?;
            }
        };
        if let Some(mark) = next_model {
            input.seek(mark)?;
        } else if lexer.peek(input)? == Kind::End
            && (input.is_cut_off() || count < self.first_count && input.unterminated_line() == Some(last_line))
        {
            return Err(Stop::cut(input, "within a model"));
        } else if count == 0 {
            return Err(Stop::End);
        } else {
            // The archive closes every loop with a comment.
            if count < self.first_count && lexer.peek(input)? == Kind::End && input.mark().lines == last_line {
                let first = self.first_count;
                let warning = format!("the last model has {count} atoms and the first {first}; it may be cut off");
                request.notices.push(Notice::Warning(warning));
            }
            if self.entry.is_none() {
                read_categories(&mut lexer, input, &mut self.categories, true)?;
            } else if has_late_categories(&mut lexer, input) {
                let warning = "the cell, bonds or assemblies after the last model are not read\n\
                               help: move them above `_atom_site`";
                request.notices.push(Notice::Warning(warning.into()));
            }
            self.models = Some(request.index + 1);
        }
        let entry = self.entry.get_or_insert_with(|| {
            self.first_count = count;
            std::mem::take(&mut self.categories).interpret(request.notices)
        });
        let Some(molecule) = molecule else { return Ok(Frame::default()) };
        let assemblies = entry.assemblies.clone();
        let mut frame = Frame {
            cell: entry.cell,
            cell_is_crystal: entry.cell.is_some(),
            assemblies,
            proteins: entry.proteins.clone(),
            ..molecule.finish(&entry.links, &entry.link_orders)?
        };
        frame.proteins.has_plddt &= may_have_plddt;
        if !request.hints.skips_bonds {
            orders::add_to(&mut frame, &entry.component_bonds);
        }
        Ok(frame)
    }
}

impl Sites {
    fn new(category: &Category) -> Result<Self> {
        let find = |item: &str| category.items.get(item).copied();
        let pair = |item: &str| ["auth", "label"].map(|scheme| find(&format!("{scheme}_{item}")));
        let position = ["cartn_x", "cartn_y", "cartn_z"].map(find);
        if position.contains(&None) {
            return Err(Error::new("`_atom_site` has no Cartn_x, Cartn_y and Cartn_z, as a macromolecule's has")
                .help("give these, or fract_x, fract_y and fract_z with the cell of a crystal"));
        }
        Ok(Self {
            width: category.width,
            position,
            name: pair("atom_id"),
            residue: pair("comp_id"),
            chain: pair("asym_id"),
            sequence: pair("seq_id"),
            insertion: find("pdbx_pdb_ins_code"),
            alternate: find("label_alt_id"),
            element: find("type_symbol"),
            model: find("pdbx_pdb_model_num"),
            values: ["occupancy", "b_iso_or_equiv", "pdbx_formal_charge"].map(find),
        })
    }

    fn add_atom(&self, row: &Values, molecule: &mut Molecule) -> Result<()> {
        let either = |first, second| Some(row.get(first)).filter(|value| !value.is_empty()).unwrap_or(row.get(second));
        let authors = |[authors, archive]: [Option<usize>; 2]| either(authors, archive);
        let archive = |[authors, archive]: [Option<usize>; 2]| either(archive, authors);
        let mut position = [0.0; 3];
        for (axis, name) in ["Cartn_x", "Cartn_y", "Cartn_z"].into_iter().enumerate() {
            let word = row.get(self.position[axis]);
            position[axis] = number(word).ok_or_else(|| expected(&format!("a number for {name}"), word))?;
        }
        let atom = Atom {
            position,
            radius: 0.0,
            name: authors(self.name),
            residue: authors(self.residue),
            chain: authors(self.chain),
            subunit: row.get(self.chain[1]),
            sequence: [authors(self.sequence), row.get(self.insertion)],
            alternate: row.get(self.alternate),
            element: elements::symbol(elements::letters(row.get(self.element))),
            likely_element: None,
            key: key(&[archive(self.chain), archive(self.sequence), archive(self.name)]),
        };
        molecule
            .add(&atom, |column| number(if column == 0 { atom.sequence[0] } else { row.get(self.values[column - 1]) }))
    }
}

/// Whether the rest of the entry has something that the models before it should have been given.
fn has_late_categories(lexer: &mut Lexer, input: &mut Input) -> bool {
    let mut late = Categories::default();
    read_categories(lexer, input, &mut late, true).ok();
    let entry = late.interpret(&mut Vec::new());
    entry.cell.is_some() || !entry.links.is_empty() || !entry.assemblies.is_empty()
}

/// Reads categories up to the values of `atom_site`, whose items it returns, or to the end of the entry.
fn read_categories(
    lexer: &mut Lexer,
    input: &mut Input,
    categories: &mut Categories,
    is_past_atoms: bool,
) -> Result<Option<Category>> {
    let mut unused = Values::default();
    loop {
        match lexer.peek(input)? {
            Kind::End => return Ok(None),
            Kind::Block if is_past_atoms => return Ok(None),
            Kind::Block => {
                *categories = Categories::default();
                lexer.take();
            }
            // The values of a loop that is not kept.
            Kind::Value => _ = lexer.take(),
            Kind::Tag => {
                let (name, item) = split_tag(lexer.take());
                unused.clear();
                let values = categories.get_mut(&name).map_or(&mut unused, |category| {
                    category.add_item(&item);
                    &mut category.values
                });
                lexer.values(input, 1, values)?;
            }
            Kind::Loop => {
                lexer.take();
                let mut name = String::new();
                let mut category = Category::default();
                while lexer.peek(input)? == Kind::Tag {
                    let item;
                    (name, item) = split_tag(lexer.take());
                    category.add_item(&item);
                }
                if name == "atom_site" && !is_past_atoms {
                    return Ok(Some(category));
                }
                if let Some(kept) = categories.get_mut(&name) {
                    lexer.values(input, usize::MAX, &mut category.values)?;
                    *kept = category;
                }
            }
        }
    }
}

/// The category and item of a tag, in lower case. Small-molecule CIF has no dot between them.
fn split_tag(tag: &[u8]) -> (String, String) {
    let tag = text::string(&tag[1..]).to_lowercase();
    let undotted = || tag.strip_prefix("atom_site_").map(|item| ("atom_site", item));
    let (category, item) = tag.split_once('.').or_else(undotted).unwrap_or_default();
    (category.to_owned(), item.to_owned())
}

pub(super) fn is_cif(lines: &[&[u8]]) -> bool {
    let start = lines[0].trim_ascii_start();
    let is_block = text::after(start, "data_").is_some() || start.eq_ignore_ascii_case(b"loop_");
    is_block && below(lines).any(|line| line.trim_ascii_start().starts_with(b"_"))
}
