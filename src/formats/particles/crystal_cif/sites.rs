//! The sites that a CIF lists, and their elements.

use super::{
    block::{Block, FRACTIONS, Item},
    formula::{self, Formula},
};
use crate::{
    Error, Notice, Result,
    formats::particles::{SYMBOLS, UNKNOWN, elements},
};
use glam::DVec3;
use std::collections::{BTreeMap, BTreeSet};

/// Elements from this index on are in no crystal, and `NH1` or `No2` starts with nitrogen.
const FIRST_UNSEEN: usize = 99;
/// The tags whose values start with a site's multiplicity, as `16` and `16d` do.
const MULTIPLICITY: [&str; 3] =
    ["atom_site_site_symmetry_multiplicity", "atom_site_symmetry_multiplicity", "atom_site_wyckoff_symbol"];
/// Names that only the atoms of amino acids have,
const ONLY_IN_PEPTIDES: [&str; 3] = ["CB", "CG", "CZ"];
/// and those of theirs that spell another element.
const ALSO_IN_PEPTIDES: [&str; 7] = ["CA", "CD", "CE", "ND", "NE", "HE", "HG"];

/// An atom of the asymmetric unit.
pub(super) struct Site {
    pub label: String,
    pub element: &'static str,
    /// In fractions of the cell's edges.
    pub place: DVec3,
    pub occupancy: f64,
    pub disorder_group: f64,
    /// As the file states it.
    pub multiplicity: Option<usize>,
}

pub(super) fn read(block: &Block, notices: &mut Vec<Notice>) -> Result<Vec<Site>> {
    let lacking = |tag: &str| Error::new(format!("the atoms have no `_{tag}`")).help("give all three coordinates");
    let axis = |axis: usize| block.item(&[FRACTIONS[axis]]).ok_or_else(|| lacking(FRACTIONS[axis]));
    let axes = [axis(0)?, axis(1)?, axis(2)?];
    let [labels, symbols, flags, occupancies, groups] =
        ["label", "type_symbol", "calc_flag", "occupancy", "disorder_group"]
            .map(|name| block.item(&[&format!("atom_site_{name}")]));
    let multiplicities = block.item(&MULTIPLICITY);
    let groups = groups.map(disorder_groups).unwrap_or_default();
    let has_label =
        |is_meant: fn(&str) -> bool| labels.is_some_and(|it| (0..it.len()).any(|row| is_meant(&it.get(row))));
    let mut speller = Speller {
        formula: formula::read(block),
        has_lower_case: has_label(is_spelt_as_symbol),
        is_peptide: has_label(|label| ONLY_IN_PEPTIDES.iter().any(|name| label.starts_with(name))),
        guesses: BTreeMap::new(),
    };
    let mut sites = Vec::new();
    let mut unplaced = 0;
    for row in 0..axes[0].len() {
        let [label, stated, flag] =
            [labels, symbols, flags].map(|item| item.map(|item| item.get(row)).unwrap_or_default());
        let [Some(x), Some(y), Some(z)] = [axes[0].number(row)?, axes[1].number(row)?, axes[2].number(row)?] else {
            unplaced += 1;
            continue;
        };
        if flag.eq_ignore_ascii_case("dum") {
            continue;
        }
        sites.push(Site {
            element: symbol(&stated)
                .or_else(|| speller.element(&stated))
                .or_else(|| speller.element(&label))
                .unwrap_or(UNKNOWN),
            label: if label.is_empty() { stated } else { label }.into_owned(),
            place: DVec3::new(x, y, z),
            occupancy: occupancies.map(|item| item.number(row)).transpose()?.flatten().unwrap_or(1.0),
            disorder_group: groups.get(row).copied().unwrap_or(0.0),
            multiplicity: multiplicities
                .and_then(|item| item.get(row).trim_end_matches(char::is_alphabetic).parse().ok()),
        });
    }
    if unplaced > 0 {
        notices.push(Notice::Warning(format!("{unplaced} sites have no coordinates, and are left out")));
    }
    if let Some(site) = sites.iter().find(|site| site.element == UNKNOWN) {
        let label = site.label.escape_debug();
        notices.push(Notice::guess(format!("the site `{label}` is of no known element"), "`types.NAME.element`"));
    }
    if !speller.guesses.is_empty() {
        let each: Vec<_> = speller.guesses.iter().map(|(letters, element)| format!("{letters} as {element}")).collect();
        let chosen = format!("labels in capitals are read so: {}", each.join(", "));
        notices.push(Notice::guess(chosen, "`types.NAME.element`"));
    }
    Ok(sites)
}

/// The group of each row, or 0. Codes that are not numbers count on from the greatest that is, in their own order.
fn disorder_groups(item: &Item) -> Vec<f64> {
    let rows = || (0..item.len()).map(|row| item.number(row).map(Option::unwrap_or_default).map_err(|_| item.get(row)));
    let greatest = rows().flatten().fold(0.0, f64::max);
    let codes = Vec::from_iter(rows().filter_map(Result::err).collect::<BTreeSet<_>>());
    rows().map(|row| row.unwrap_or_else(|code| greatest + codes.partition_point(|own| *own <= code) as f64)).collect()
}

/// The element whose symbol is all the first letters of `name`, as in `Fe3+`.
pub(super) fn symbol(name: &str) -> Option<&'static str> {
    elements::symbol(elements::letters(name.as_bytes())).filter(|symbol| !SYMBOLS[FIRST_UNSEEN..].contains(symbol))
}

fn is_spelt_as_symbol(name: &str) -> bool {
    symbol(name).is_some_and(|symbol| symbol.len() == 2 && name.starts_with(symbol))
}

/// What tells whether `CA1` is calcium or carbon.
struct Speller {
    formula: Formula,
    /// Whether other labels write symbols of two letters properly.
    has_lower_case: bool,
    is_peptide: bool,
    /// The two capitals that neither the formula nor letter case explained, and what they were taken for.
    guesses: BTreeMap<String, &'static str>,
}

impl Speller {
    /// The element that a label such as `FeM1`, `OH2` or `Wat` starts with.
    fn element(&mut self, label: &str) -> Option<&'static str> {
        let letters = str::from_utf8(elements::letters(label.as_bytes())).ok()?;
        if letters.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("wat")) {
            return Some("O");
        }
        let [short, long] = [1, 2].map(|length| symbol(letters.get(..length)?));
        let (Some(short), Some(long)) = (short, long) else { return long.or(short) };
        Some(match [short, long].map(|symbol| self.formula.contains_key(symbol)) {
            [true, false] => short,
            [false, true] => long,
            _ if letters.starts_with(long) => long,
            _ if self.has_lower_case => short,
            _ => {
                let start = &letters[..2];
                let is_short = long == "Ho" || self.is_peptide && ALSO_IN_PEPTIDES.contains(&start);
                *self.guesses.entry(start.to_owned()).or_insert(if is_short { short } else { long })
            }
        })
    }
}
