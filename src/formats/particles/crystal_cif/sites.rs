//! The sites that a CIF lists, and their elements.

use super::block::{Block, FRACTIONS};
use crate::{
    Error, Notice, Result,
    formats::particles::{SYMBOLS, UNKNOWN, elements},
};
use glam::DVec3;

/// Elements from this index on are in no crystal, and `NH1` or `No2` starts with nitrogen.
const FIRST_UNSEEN: usize = 99;

/// An atom of the asymmetric unit.
pub(super) struct Site {
    pub label: String,
    pub element: &'static str,
    /// In fractions of the cell's edges.
    pub place: DVec3,
    pub occupancy: f64,
    pub disorder_group: f64,
}

pub(super) fn read(block: &Block, notices: &mut Vec<Notice>) -> Result<Vec<Site>> {
    let lacking = |tag: &str| Error::new(format!("the atoms have no `_{tag}`")).help("give all three coordinates");
    let axis = |axis: usize| block.item(&[FRACTIONS[axis]]).ok_or_else(|| lacking(FRACTIONS[axis]));
    let axes = [axis(0)?, axis(1)?, axis(2)?];
    let [labels, symbols, flags, occupancies, groups] =
        ["label", "type_symbol", "calc_flag", "occupancy", "disorder_group"]
            .map(|name| block.item(&[&format!("atom_site_{name}")]));
    let formula = block.item(&["chemical_formula_sum"]).map(|item| item.joined()).unwrap_or_default();
    let speller = Speller {
        formula: formula.split(|letter: char| !letter.is_ascii_alphabetic()).filter_map(symbol).collect(),
        has_lower_case: labels.is_some_and(|labels| (0..labels.len()).any(|row| is_spelt_as_symbol(&labels.get(row)))),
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
            disorder_group: groups.and_then(|item| item.number(row).ok()?).unwrap_or(0.0),
        });
    }
    if unplaced > 0 {
        notices.push(Notice::Warning(format!("{unplaced} sites have no coordinates, and are left out")));
    }
    if let Some(site) = sites.iter().find(|site| site.element == UNKNOWN) {
        let label = site.label.escape_debug();
        notices.push(Notice::guess(format!("the site `{label}` is of no known element"), "`types.NAME.element`"));
    }
    Ok(sites)
}

/// The element whose symbol is all the first letters of `name`, as in `Fe3+`.
fn symbol(name: &str) -> Option<&'static str> {
    elements::symbol(elements::letters(name.as_bytes())).filter(|symbol| !SYMBOLS[FIRST_UNSEEN..].contains(symbol))
}

fn is_spelt_as_symbol(name: &str) -> bool {
    symbol(name).is_some_and(|symbol| symbol.len() == 2 && name.starts_with(symbol))
}

/// What tells whether `CA1` is calcium or carbon.
struct Speller {
    formula: Vec<&'static str>,
    /// Whether other labels write symbols of two letters properly.
    has_lower_case: bool,
}

impl Speller {
    /// The element that a label such as `FeM1`, `OH2` or `Wat` starts with.
    fn element(&self, label: &str) -> Option<&'static str> {
        let letters = str::from_utf8(elements::letters(label.as_bytes())).ok()?;
        if letters.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("wat")) {
            return Some("O");
        }
        let [short, long] = [1, 2].map(|length| symbol(letters.get(..length)?));
        let (Some(short), Some(long)) = (short, long) else { return long.or(short) };
        let is_long = match [short, long].map(|symbol| self.formula.contains(&symbol)) {
            [true, false] => false,
            [false, true] => true,
            _ => letters.starts_with(long) || !self.has_lower_case && long != "Ho",
        };
        Some(if is_long { long } else { short })
    }
}
