//! What an mmCIF entry says besides its atoms: cell, bonds, assemblies and secondary structure.

use super::{
    lexer::Values,
    orders::{self, ComponentBond},
    proteins,
};
use crate::Notice;
use crate::formats::{
    particles::{
        Assembly, AssemblyUnit, Cell, Proteins,
        molecule::{key, operator},
    },
    text,
};
use glam::DAffine3;
use std::collections::{BTreeMap, HashMap};

/// The most operators in all the assemblies of a file. The largest capsids have a few thousand.
const MAX_OPERATORS: usize = 1_000_000;
const KEPT: [&str; 8] = [
    "cell",
    "struct_conn",
    "pdbx_struct_assembly_gen",
    "pdbx_struct_oper_list",
    "chem_comp_bond",
    "struct_conf",
    "struct_sheet_range",
    "ma_qa_metric",
];

/// The items of one category, such as `length_a` of `_cell`, and their values row by row.
#[derive(Default)]
pub(super) struct Category {
    /// The index of each item, by its name in lower case.
    pub items: BTreeMap<String, usize>,
    pub width: usize,
    pub values: Values,
}

impl Category {
    pub fn add_item(&mut self, item: &str) {
        self.items.insert(item.to_owned(), self.width);
        self.width += 1;
    }

    /// For each row, a function from an item's name to its value.
    pub fn rows<'a>(&'a self) -> impl Iterator<Item = impl Fn(&str) -> &'a [u8]> {
        (0..self.values.len() / self.width.max(1))
            .map(move |row| move |item: &str| self.values.get(self.items.get(item).map(|at| row * self.width + at)))
    }
}

/// The categories that matter to a picture.
#[derive(Default)]
pub(super) struct Categories {
    kept: [Category; KEPT.len()],
    /// Whether any category is ModelCIF's, which describes predictions.
    pub is_model: bool,
}

/// What they say.
#[derive(Default)]
pub(super) struct Entry {
    pub cell: Option<Cell>,
    pub links: Vec<[u64; 2]>,
    pub link_orders: Vec<u8>,
    pub component_bonds: Vec<ComponentBond>,
    pub proteins: Proteins,
    pub assemblies: Vec<Assembly>,
}

/// `word` as a number, without any uncertainty in brackets.
#[inline]
pub(super) fn number(word: &[u8]) -> Option<f64> {
    let bare = || text::number(&word[..word.strip_suffix(b")")?.iter().position(|&byte| byte == b'(')?]);
    text::number(word).or_else(bare).filter(|value| value.abs() < 1e30)
}

impl Categories {
    /// The category `name`, if it is one that is kept.
    pub fn get_mut(&mut self, name: &str) -> Option<&mut Category> {
        self.is_model |= name.starts_with("ma_");
        KEPT.iter().position(|&kept| kept == name).map(|index| &mut self.kept[index])
    }

    pub fn interpret(&self, notices: &mut Vec<Notice>) -> Entry {
        let [cell, connections, generators, operators, components, conformations, strands, metrics] = &self.kept;
        let cell = cell.rows().next().and_then(|row| {
            let [a, b, c] = ["length_a", "length_b", "length_c"].map(|item| number(row(item)));
            let angles = ["angle_alpha", "angle_beta", "angle_gamma"].map(|item| number(row(item)).unwrap_or(90.0));
            Cell::from_angles([a?, b?, c?], angles)
        });
        let assemblies = assemblies(generators, operators).unwrap_or_else(|fault| {
            notices.push(Notice::Warning(format!("the assemblies are left out: {fault}")));
            Vec::new()
        });
        let (links, link_orders) = links(connections);
        let component_bonds = orders::component_bonds(components);
        let proteins = proteins::interpret(conformations, strands, metrics);
        Entry { cell, links, link_orders, component_bonds, proteins, assemblies }
    }
}

/// The covalent and metal bonds within one copy of the molecule, and their orders.
fn links(connections: &Category) -> (Vec<[u64; 2]>, Vec<u8>) {
    let bonds = connections.rows().filter(|row| {
        let is_kind = |kind| text::after(row("conn_type_id"), kind).is_some();
        ["covale", "disulf", "metalc"].into_iter().any(is_kind) && row("ptnr1_symmetry") == row("ptnr2_symmetry")
    });
    let link = bonds.map(|row| {
        let ends = [1, 2].map(|side| {
            let item = |name: &str| row(&format!("ptnr{side}_{name}"));
            // Waters and ligands have only the authors' numbers.
            let number = Some(item("label_seq_id")).filter(|id| !id.is_empty()).unwrap_or_else(|| item("auth_seq_id"));
            key(&[item("label_asym_id"), number, item("label_atom_id")])
        });
        (ends, orders::order(row("pdbx_value_order")))
    });
    link.collect()
}

fn assemblies(generators: &Category, operators: &Category) -> Result<Vec<Assembly>, String> {
    let mut known = HashMap::new();
    for row in operators.rows() {
        let id = text::printable(row("id"));
        let mut rows = [[0.0; 4]; 3];
        for (i, j) in (1..=3).flat_map(|i| (1..=4).map(move |j| (i, j))) {
            let item = if j == 4 { format!("vector[{i}]") } else { format!("matrix[{i}][{j}]") };
            rows[i - 1][j - 1] = number(row(&item)).ok_or_else(|| format!("operator {id} has no number for {item}"))?;
        }
        known.insert(id, operator(rows));
    }
    let mut assemblies = Vec::new();
    let mut places = HashMap::new();
    let mut room = MAX_OPERATORS;
    for row in generators.rows() {
        let compact = |item| text::printable(row(item)).replace(' ', "");
        let operators = product(&compact("oper_expression"), &known, &mut room)?;
        let members = compact("asym_id_list").split(',').map(String::from).collect();
        let place = *places.entry(row("assembly_id")).or_insert_with_key(|id| {
            assemblies.push(Assembly { id: text::printable(id), units: Vec::new() });
            assemblies.len() - 1
        });
        assemblies[place].units.push(AssemblyUnit { members, operators });
    }
    Ok(assemblies)
}

/// The operators of an expression such as `1,2`, `(1-60)` or `(1-60)(61-88)`, whose last factor acts first.
fn product(expression: &str, known: &HashMap<String, DAffine3>, room: &mut usize) -> Result<Vec<DAffine3>, String> {
    let mut product = vec![DAffine3::IDENTITY];
    for factor in expression.split(['(', ')']).filter(|factor| !factor.is_empty()) {
        let mut operators = Vec::new();
        let mut add = |id: &str| -> Result<(), String> {
            operators.push(*known.get(id).ok_or_else(|| format!("operator {id} is not defined"))?);
            let too_many = || format!("they have more than the limit of {MAX_OPERATORS} operators");
            *room = room.checked_sub(product.len()).ok_or_else(too_many)?;
            Ok(())
        };
        for term in factor.split(',').filter(|term| !term.is_empty()) {
            match term.split_once('-').map(|(first, last)| (first.parse::<u32>(), last.parse::<u32>())) {
                Some((Ok(first), Ok(last))) if first <= last => {
                    (first..=last).try_for_each(|id| add(&id.to_string()))?
                }
                _ => add(term)?,
            }
        }
        product = product.iter().flat_map(|&outer| operators.iter().map(move |&inner| outer * inner)).collect();
    }
    Ok(product)
}
