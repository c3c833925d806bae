//! Which of a space group's two origins the sites refer to, where the file does not say.

use super::{
    block::Block,
    expand,
    formula::{self, Formula},
    sites::Site,
};
use glam::{DAffine3, DMat3};

/// Compositions whose shares differ by less than this in all fit a formula equally well.
const SAME_COMPOSITION: f64 = 0.02;
/// In ångström.
const SAME_ROOM: f64 = 1e-3;

/// The likelier of two sets of `operators`. None if they give different crystals, and nothing favours either.
pub(super) fn choose(block: &Block, sites: &[Site], operators: [&[DAffine3]; 2], edges: DMat3) -> Option<usize> {
    let counts = operators
        .map(|operators| sites.iter().map(|site| expand::multiplicity(site, operators, edges)).collect::<Vec<_>>());
    let contents = counts.each_ref().map(|counts| contents(sites, counts));
    let stated = formula::read(block);
    let by_multiplicities = counts.each_ref().map(|counts| {
        sites.iter().zip(counts).filter(|&(site, &count)| site.multiplicity.is_some_and(|own| own != count)).count()
            as f64
    });
    let by_formula = contents.each_ref().map(|contents| misfit(contents, &stated));
    // A formula that neither comes near is not that of the sites.
    let formula_margin = by_formula[0].min(by_formula[1]).max(SAME_COMPOSITION);
    lesser(by_multiplicities, 0.5)
        .or_else(|| lesser(by_formula, formula_margin))
        .or_else(|| lesser(operators.map(|operators| -expand::room(sites, operators, edges)), SAME_ROOM))
        .or_else(|| lesser(contents.each_ref().map(|contents| f64::from(!may_be_neutral(contents))), 0.5))
        .or((counts[0] == counts[1]).then_some(1))
}

/// The place of the score that is less than the other by over `margin`.
fn lesser([first, second]: [f64; 2], margin: f64) -> Option<usize> {
    ((first - second).abs() > margin).then_some(usize::from(second < first))
}

fn contents(sites: &[Site], counts: &[usize]) -> Formula {
    let mut contents = Formula::new();
    for (site, &count) in sites.iter().zip(counts) {
        *contents.entry(site.element).or_default() += site.occupancy * count as f64;
    }
    contents
}

/// How far the shares of the elements that both have differ. Hydrogen often has no sites, or only some.
fn misfit(contents: &Formula, stated: &Formula) -> f64 {
    let heavy = contents.iter().filter(|&(&element, _)| element != "H");
    let pairs: Vec<_> = heavy.filter_map(|(element, &amount)| Some([amount, *stated.get(element)?])).collect();
    let totals = [0, 1].map(|side| pairs.iter().map(|pair| pair[side]).sum::<f64>());
    pairs.iter().map(|pair| (pair[0] / totals[0] - pair[1] / totals[1]).abs()).sum()
}

/// Whether the usual charges of the ions can add up to nothing.
fn may_be_neutral(contents: &Formula) -> bool {
    let [least, most] =
        [0, 1].map(|end| contents.iter().map(|(element, amount)| amount * charges(element)[end]).sum::<f64>());
    least < 0.1 && most > -0.1
}

/// The least and the greatest that is usual.
fn charges(element: &str) -> [f64; 2] {
    match element {
        "N" => [-3.0; 2],
        "O" | "S" | "Se" | "Te" => [-2.0; 2],
        "F" | "Cl" | "Br" | "I" => [-1.0; 2],
        "H" | "Li" | "Na" | "K" | "Rb" | "Cs" | "Ag" => [1.0; 2],
        "Cu" | "Hg" => [1.0, 2.0],
        "Au" | "Tl" => [1.0, 3.0],
        "Be" | "Mg" | "Ca" | "Sr" | "Ba" | "Zn" | "Cd" => [2.0; 2],
        "B" | "Al" | "Ga" | "In" | "Sc" | "Y" | "La" => [3.0; 2],
        "C" | "Si" | "Ge" | "Zr" | "Hf" | "Th" => [4.0; 2],
        _ => [2.0, 6.0],
    }
}
