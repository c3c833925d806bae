//! Hall's symbols of space groups, which spell out their generators (International Tables B, appendix 1.4.2).

use super::operator::{self, parse_map};
use glam::{DAffine3, DVec3};

/// No symbol has more rotations than this.
const MOST_ROTATIONS: usize = 5;

/// The operators of a symbol such as `-P 2ybc` or `P 31 2 (0 0 4)`.
pub(super) fn operators(symbol: &str) -> Option<Vec<DAffine3>> {
    let symbol = symbol.to_lowercase().replace('_', " ");
    let (symbol, change) = symbol.split_once('(').unwrap_or((&symbol, "0 0 0"));
    let mut words = symbol.split_whitespace();
    let lattice = words.next()?;
    let shifts = DVec3::AXES.into_iter().chain(centring(lattice.trim_start_matches('-'))?);
    let mut generators: Vec<_> = shifts.map(DAffine3::from_translation).collect();
    generators.extend(lattice.starts_with('-').then(|| DAffine3::from_scale(DVec3::NEG_ONE)));
    let mut before = Vec::new();
    for word in words {
        (before.len() < MOST_ROTATIONS).then_some(())?;
        generators.push(rotation(word, &mut before)?);
    }
    let change = change_of_basis(change.trim_end().trim_end_matches(')')).filter(|_| !before.is_empty())?;
    generators.iter_mut().for_each(|generator| *generator = change * *generator * change.inverse());
    operator::group(&generators)
}

fn centring(lattice: &str) -> Option<Vec<DVec3>> {
    let sixths: &[[u8; 3]] = match lattice {
        "p" => &[],
        "a" => &[[0, 3, 3]],
        "b" => &[[3, 0, 3]],
        "c" => &[[3, 3, 0]],
        "i" => &[[3, 3, 3]],
        "f" => &[[0, 3, 3], [3, 0, 3]],
        "r" => &[[4, 2, 2]],
        "s" => &[[2, 2, 4]],
        "t" => &[[2, 4, 2]],
        _ => return None,
    };
    Some(sixths.iter().map(|shift| DVec3::from(shift.map(f64::from)) / 6.0).collect())
}

/// The generator of a word such as `-2yac` or `61`. The orders and axes of the words `before` imply its axis.
fn rotation(word: &str, before: &mut Vec<(u32, usize)>) -> Option<DAffine3> {
    let mut letters = word.trim_start_matches('-').chars();
    let order = letters.next()?.to_digit(10)?;
    let mut axis = None;
    let mut diagonal = None;
    let mut screw = 0;
    let mut shift = DVec3::ZERO;
    for letter in letters {
        match letter {
            'x'..='z' => axis = Some(letter as usize - 'x' as usize),
            '\'' | '"' | '*' => diagonal = Some(letter),
            '1'..='5' => screw = letter.to_digit(10)?,
            'a'..='c' => shift[letter as usize - 'a' as usize] += 0.5,
            'u'..='w' => shift[letter as usize - 'u' as usize] += 0.25,
            'n' => shift += 0.5,
            'd' => shift += 0.25,
            _ => return None,
        }
    }
    match (&before[..], order, axis, diagonal) {
        ([(2 | 4, _)], 2, None, None) => axis = Some(0),
        ([(3 | 6, _)], 2, None, None) => diagonal = Some('\''),
        ([_, _], 3, None, None) => diagonal = Some('*'),
        _ => {}
    }
    let axis = axis.or(before.last().filter(|_| diagonal.is_some()).map(|&(_, axis)| axis)).unwrap_or(2);
    before.push((order, axis));
    let about_z = match (order, diagonal) {
        (1, None) => "x,y,z",
        (2, None) => "-x,-y,z",
        (3, None) => "-y,x-y,z",
        (4, None) => "-y,x,z",
        (6, None) => "x-y,x,z",
        (2, Some('\'')) => "-y,-x,-z",
        (2, Some('"')) => "y,x,-z",
        (3, Some('*')) => "z,x,y",
        _ => return None,
    };
    let from_z = parse_map(["z,x,y", "y,z,x", "x,y,z"][axis])?.matrix3;
    let matrix = from_z * parse_map(about_z)?.matrix3 * from_z.transpose();
    shift[axis] += f64::from(screw) / f64::from(order);
    Some(DAffine3::from_mat3_translation(if word.starts_with('-') { -matrix } else { matrix }, shift))
}

/// An operator, or a shift in twelfths.
fn change_of_basis(text: &str) -> Option<DAffine3> {
    if text.contains(',') {
        return parse_map(text).filter(|change| change.matrix3.determinant().abs() > 1e-3);
    }
    let twelfths: Vec<_> = text.split_whitespace().map(operator::fraction).collect::<Option<_>>()?;
    Some(DAffine3::from_translation(DVec3::from_array(twelfths.try_into().ok()?) / 12.0))
}
