//! The items of a CIF's data block that describe a crystal.

use super::operator::fraction;
use crate::{
    Error, Result,
    formats::{
        input::Input,
        particles::mmcif::lexer::{Kind, Lexer, Values},
        text::{self, expected},
    },
};
use std::{borrow::Cow, collections::BTreeMap};

/// The starts of the tags that are kept.
const KEPT: [&str; 5] = ["atom_site_", "cell_", "chemical_formula_sum", "space_group_", "symmetry_"];
/// The coordinates of the sites.
pub(super) const FRACTIONS: [&str; 3] = ["atom_site_fract_x", "atom_site_fract_y", "atom_site_fract_z"];

/// Items by their tags in lower case, with no first underscore, and with underscores for dots.
#[derive(Default)]
pub(super) struct Block(BTreeMap<String, Item>);

/// A column of a loop, or what follows a tag.
#[derive(Default)]
pub(super) struct Item {
    tag: String,
    values: Values,
    lines: Vec<u64>,
}

/// The name under which a [`Block`] keeps a tag.
pub(super) fn tag_name(tag: &[u8]) -> String {
    text::printable(&tag[1..]).to_lowercase().replace('.', "_")
}

impl Block {
    /// Reads the next block that has atoms, and stops at the start of the one after it.
    pub fn read(input: &mut Input) -> Result<Option<Self>> {
        let start = input.mark();
        let mut lexer = Lexer::default();
        let mut block = Self::default();
        loop {
            let has_atoms = |block: &Self| block.item(&FRACTIONS[..1]).is_some();
            match lexer.peek(input)? {
                Kind::End => return Ok(Some(block).filter(has_atoms)),
                Kind::Block if has_atoms(&block) && lexer.mark() != start => {
                    input.seek(lexer.mark())?;
                    return Ok(Some(block));
                }
                Kind::Block => {
                    block.0.clear();
                    lexer.take();
                }
                Kind::Value => _ = lexer.take(),
                Kind::Tag => {
                    let tag = tag_name(lexer.take());
                    block.read_values(vec![tag], &mut lexer, input)?;
                }
                Kind::Loop => {
                    lexer.take();
                    let mut tags = Vec::new();
                    while lexer.peek(input)? == Kind::Tag {
                        tags.push(tag_name(lexer.take()));
                    }
                    block.read_values(tags, &mut lexer, input)?;
                }
            }
        }
    }

    /// Deals the values that follow out to `tags`, if any of these is kept.
    fn read_values(&mut self, tags: Vec<String>, lexer: &mut Lexer, input: &mut Input) -> Result<()> {
        let is_kept = |tag: &String| KEPT.iter().any(|start| tag.starts_with(start)) && !tag.contains("_aniso");
        if !tags.iter().any(is_kept) {
            return Ok(());
        }
        let has_atoms = tags.iter().any(|tag| tag == FRACTIONS[0]);
        // An operator with spaces in it often lacks its quotes, so all values of its loop go to it.
        let operators = tags.iter().find(|tag| tag.starts_with('s') && tag.ends_with("xyz")).cloned();
        let tags = operators.map_or(tags, |tag| vec![tag]);
        let mut items: Vec<_> = tags.into_iter().map(|tag| Item { tag, ..Item::default() }).collect();
        let width = items.len();
        let mut count = 0;
        let mut first_uneven = None;
        while lexer.peek(input)? == Kind::Value {
            let item = &mut items[count % width];
            item.lines.push(lexer.line_number());
            lexer.values(input, 1, &mut item.values)?;
            count += 1;
            if lexer.is_at_line_end() != (count % width == 0) {
                first_uneven.get_or_insert(lexer.line_number());
            }
        }
        if let Some(line) = first_uneven.filter(|_| has_atoms && count % width != 0) {
            return Err(Error::new(format!("this atom does not have the {width} values of its loop"))
                .at_line(line)
                .help("quote any value that has a space, write `?` for none, and check that the file is whole"));
        }
        self.0.extend(items.into_iter().map(|item| (item.tag.clone(), item)));
        Ok(())
    }

    /// The first of `tags` that has a value.
    pub fn item(&self, tags: &[&str]) -> Option<&Item> {
        let has_value = |item: &&Item| (0..item.len()).any(|row| !item.get(row).is_empty());
        tags.iter().find_map(|&tag| self.0.get(tag).filter(has_value))
    }
}

impl Item {
    pub fn len(&self) -> usize {
        self.values.len()
    }

    /// Empty if the value is unknown.
    pub fn get(&self, row: usize) -> Cow<'_, str> {
        text::string(self.values.get(Some(row)))
    }

    /// All its values, for a name whose quotes may have been forgotten.
    pub fn joined(&self) -> String {
        text::printable((0..self.len()).map(|row| self.get(row)).collect::<Vec<_>>().join(" ").as_bytes())
    }

    /// The number in `row` without its uncertainty, as in `5.640(2)`, unless it is unknown.
    pub fn number(&self, row: usize) -> Result<Option<f64>> {
        let value = self.get(row);
        let digits = value.split('(').next().unwrap_or_default();
        let number = || fraction(digits).filter(|number| number.abs() < 1e9).ok_or_else(|| self.fault(row, "a number"));
        (!value.is_empty()).then(number).transpose()
    }

    /// The error for a value that is not `what` it should be.
    pub fn fault(&self, row: usize, what: &str) -> Error {
        expected(&format!("{what} for `_{}`", self.tag), self.values.get(Some(row))).at_line(self.line(row))
    }

    pub fn line(&self, row: usize) -> u64 {
        self.lines.get(row).copied().unwrap_or(1)
    }
}
