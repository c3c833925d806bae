//! The operators of a block: those that it lists, or else those of the space group that it names.

use super::{
    block::{Block, Item},
    hall, operator, origin,
    settings::{self, Setting},
    sites::Site,
};
use crate::{Error, ErrorKind, Notice, Result, formats::text::expected};
use glam::{DAffine3, DMat3};

const OPERATORS: [&str; 4] = [
    "space_group_symop_operation_xyz",
    "symmetry_equiv_pos_as_xyz",
    "space_group_symop_magn_operation_xyz",
    "space_group_symop_magn_centering_xyz",
];
const HALL: [&str; 2] = ["space_group_name_hall", "symmetry_space_group_name_hall"];
/// From the most telling to the least.
const NAMES: [&str; 6] = [
    "space_group_name_h-m_alt",
    "symmetry_space_group_name_h-m",
    "space_group_name_h-m_full",
    "space_group_name_h-m_ref",
    "space_group_it_number",
    "symmetry_int_tables_number",
];
const CHOICE: [&str; 1] = ["space_group_it_coordinate_system_code"];
/// A space group has up to 192, and its supercell more.
const MAX_OPERATORS: usize = 10_000;
/// By this share an operator may change the lengths of a cell that suits it.
const STRAIN: f64 = 0.002;

/// `edges` has the cell's as its columns.
pub(super) fn operators(
    block: &Block,
    sites: &[Site],
    edges: DMat3,
    notices: &mut Vec<Notice>,
) -> Result<Vec<DAffine3>> {
    if let Some(item) = block.item(&OPERATORS[..3]) {
        let operators = listed(item)?;
        let shifts = block.item(&OPERATORS[3..]).map_or(Ok(vec![DAffine3::IDENTITY]), listed)?;
        if operators.len() * shifts.len() > MAX_OPERATORS {
            let error = Error::new(format!("there are more than the limit of {MAX_OPERATORS} symmetry operators"));
            return Err(error.with_kind(ErrorKind::Limit).at_line(item.line(0)));
        }
        return Ok(shifts.iter().flat_map(|&shift| operators.iter().map(move |&operator| shift * operator)).collect());
    }
    let operators = match block.item(&HALL).and_then(|item| hall::operators(&item.joined())) {
        Some(operators) => operators,
        None => of_name(block, sites, edges, notices)?,
    };
    if !suit(&operators, edges) {
        let warning = "the cell lacks the symmetry of the space group, so atoms may be misplaced\n\
                       help: check the cell, or list the operators";
        notices.push(Notice::Warning(warning.into()));
    }
    Ok(operators)
}

/// The operators among the values of their loop. The identity comes first, even if it is left out.
fn listed(item: &Item) -> Result<Vec<DAffine3>> {
    let mut operators = vec![DAffine3::IDENTITY];
    let rows: Vec<_> = (0..item.len()).collect();
    for rows in rows.chunk_by(|&a, &b| item.line(a) == item.line(b)) {
        let mut words: Vec<_> = rows.iter().map(|&row| item.get(row)).collect();
        if words.iter().any(|word| word.matches(',').count() >= 2) {
            words.retain(|word| word.contains(','));
        } else {
            // Unquoted, and perhaps after its number.
            let is_number = |word: &str| word.is_empty() || word.parse::<i64>().is_ok();
            let rest = words[usize::from(is_number(&words[0]))..].concat();
            words = Vec::from_iter((!rest.is_empty()).then(|| rest.into()));
        }
        for word in words {
            let fault =
                || expected("a symmetry operator such as `-x, y+1/2, z`", word.as_bytes()).at_line(item.line(rows[0]));
            operators.extend(Some(operator::parse(&word).ok_or_else(fault)?).filter(|&it| it != DAffine3::IDENTITY));
        }
    }
    Ok(operators)
}

fn of_name(block: &Block, sites: &[Site], edges: DMat3, notices: &mut Vec<Notice>) -> Result<Vec<DAffine3>> {
    let Some(first) = block.item(&NAMES).or(block.item(&HALL)) else {
        notices.push(Notice::guess("the file gives no symmetry, so P 1 is taken", "`_space_group_name_H-M_alt` in it"));
        return Ok(vec![DAffine3::IDENTITY]);
    };
    let names = NAMES.iter().filter_map(|&tag| block.item(&[tag])).map(|item| (settings::named(&item.joined()), item));
    let Some((found, item)) = names.into_iter().find(|(found, _)| !found.is_empty()) else {
        return Err(expected("the symbol or number of a space group", first.joined().as_bytes())
            .at_line(first.line(0))
            .help(
                "write it as `P 21/c` or `F d -3 m :2`, or list the operators in `_space_group_symop_operation_xyz`",
            ));
    };
    let code = block.item(&CHOICE).map(Item::joined).unwrap_or_default();
    let found = settings::with_choice(found, code.get(..1).unwrap_or_default());
    let mut found: Vec<(&Setting, _)> =
        found.into_iter().filter_map(|setting| Some((setting, hall::operators(setting.hall)?))).collect();
    // The cell tells the unique axis, and rhombohedral axes from hexagonal ones.
    if found.iter().any(|(_, operators)| suit(operators, edges)) {
        found.retain(|(_, operators)| suit(operators, edges));
    }
    let is_open = found.len() > 1 || !std::ptr::eq(first, item);
    let likeliest = match &found[..] {
        [(one, first), (two, second), ..] if [one.choice, two.choice] == ["1", "2"] => {
            origin::choose(block, sites, [first, second].map(Vec::as_slice), edges)
        }
        _ => Some(0),
    };
    // The second origin is the standard one.
    let (setting, operators) = found.swap_remove(likeliest.unwrap_or(1));
    let name = setting.name;
    if likeliest.is_none() {
        notices.push(Notice::Warning(format!(
            "the two origins of {name} give different crystals, and nothing tells which is meant; origin 2 is taken\n\
             help: write the space group as `{name} :1` or `{name} :2`, or give `_chemical_formula_sum`"
        )));
    } else if is_open {
        let origin = if matches!(setting.choice, "1" | "2") {
            format!(" with origin {}", setting.choice)
        } else {
            String::new()
        };
        let chosen = format!("the space group is taken as {name}{origin}");
        notices.push(Notice::guess(chosen, "a full symbol such as `F d -3 m :1` in the file"));
    }
    Ok(operators)
}

/// Whether all `operators` keep the lengths and angles of the cell.
fn suit(operators: &[DAffine3], edges: DMat3) -> bool {
    let inverse = edges.inverse();
    operators.iter().all(|operator| {
        let turn = edges * operator.matrix3 * inverse;
        (turn.transpose() * turn).abs_diff_eq(DMat3::IDENTITY, 2.0 * STRAIN)
    })
}
