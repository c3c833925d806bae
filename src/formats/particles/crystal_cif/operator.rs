//! Symmetry operators, which act on fractions of the cell's edges.

use glam::{DAffine3, DMat3, DVec3, DVec4};

/// The translations of space groups are multiples of one over this.
const STEPS: f64 = 24.0;
/// A translation this near such a multiple has been rounded, as 0.33 has.
const ROUNDING: f64 = 0.004;

/// The symmetry operator written as `1/2-x, y, z+0.5`.
pub(super) fn parse(text: &str) -> Option<DAffine3> {
    parse_map(text).filter(|operator| operator.matrix3.determinant().abs() == 1.0)
}

/// Any map of three coordinates that is written so. A fourth part, which is a magnetic group's, is passed.
pub(super) fn parse_map(text: &str) -> Option<DAffine3> {
    let text = text.to_lowercase().replace('\u{2212}', "-").replace([' ', '\t', '*', '\'', '"'], "");
    let mut parts = text.split(',');
    let mut next_row = || row(parts.next()?);
    let rows = [next_row()?, next_row()?, next_row()?];
    let exact = |shift: f64| {
        let nearest = (shift * STEPS).round() / STEPS;
        if (shift - nearest).abs() < ROUNDING { nearest } else { shift }
    };
    let [x, y, z] = rows.map(DVec4::truncate);
    let translation = DVec3::from(rows.map(|row| exact(row.w)));
    Some(DAffine3::from_mat3_translation(DMat3::from_cols(x, y, z).transpose(), translation))
}

/// The factors on x, y, z and 1 in a sum such as `x-y+1/3`.
fn row(sum: &str) -> Option<DVec4> {
    let mut factors = DVec4::ZERO;
    for term in sum.as_bytes().chunk_by(|_, next| !matches!(next, b'+' | b'-')) {
        let term = str::from_utf8(term).ok()?;
        let sign = if term.starts_with('-') { -1.0 } else { 1.0 };
        let term = term.trim_start_matches(['+', '-']);
        let axis = "xyz".chars().position(|letter| term.contains(letter));
        // `x` is `1`, `x/2` is `1/2` and `2x` is `2`.
        let is_alone = term.starts_with(['x', 'y', 'z']);
        factors[axis.unwrap_or(3)] +=
            sign * fraction(&term.replacen(['x', 'y', 'z'], if is_alone { "1" } else { "" }, 1))?;
    }
    Some(factors).filter(|factors| factors.abs().max_element() < 1e3)
}

/// A finite number, which may be written as `1/3`.
pub(super) fn fraction(text: &str) -> Option<f64> {
    let number = |text: &str| crate::formats::text::number(text.as_bytes());
    let (above, below) = text.split_once('/').unwrap_or((text, "1"));
    Some(number(above)? / number(below)?).filter(|value| value.is_finite())
}

/// The shortest way, in fractions, from zero to a periodic image of `place`.
#[inline]
pub(super) fn nearest(place: DVec3) -> DVec3 {
    place - place.round()
}

/// All products of `generators`, without whole translations, unless there are more than a space group has.
pub(super) fn group(generators: &[DAffine3]) -> Option<Vec<DAffine3>> {
    const MOST: usize = 8 * 192;
    let is_same = |a: &DAffine3, b: &DAffine3| {
        a.matrix3.abs_diff_eq(b.matrix3, 1e-6) && nearest(a.translation - b.translation).length() < 1e-6
    };
    let mut all = vec![DAffine3::IDENTITY];
    for at in 0..MOST {
        let Some(&known) = all.get(at) else { return Some(all) };
        for product in generators.iter().map(|&generator| generator * known) {
            if !all.iter().any(|other| is_same(other, &product)) {
                all.push(product);
            }
        }
        (all.len() <= MOST).then_some(())?;
    }
    None
}
