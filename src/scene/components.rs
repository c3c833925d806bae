//! The ways in which files name the columns of a vector or a quaternion.

/// What follows the stem, best first. Those from 0 come before those from 1, which they would also match.
const VECTORS: [[&str; 3]; 12] = [
    ["x", "y", "z"],
    ["_x", "_y", "_z"],
    [".x", ".y", ".z"],
    [" x", " y", " z"],
    ["[0]", "[1]", "[2]"],
    ["[1]", "[2]", "[3]"],
    ["_0", "_1", "_2"],
    ["_1", "_2", "_3"],
    [":0", ":1", ":2"],
    ["0", "1", "2"],
    ["1", "2", "3"],
    ["_i", "_j", "_k"],
];
/// Quaternions whose names say which part is the real one, with that first.
const NAMED_QUATERNIONS: [[&str; 4]; 4] =
    [["w", "i", "j", "k"], ["w", "x", "y", "z"], ["_w", "_x", "_y", "_z"], [".w", ".x", ".y", ".z"]];
const NUMBERED_QUATERNIONS: [[&str; 4]; 3] =
    [["[1]", "[2]", "[3]", "[4]"], ["_0", "_1", "_2", "_3"], ["_1", "_2", "_3", "_4"]];

/// The columns that the vector `name` may have: it is a stem, or lists them between commas.
pub(crate) fn of_vector(name: &str) -> Vec<Vec<String>> {
    spell(name, &VECTORS)
}

/// The same for a quaternion whose real part is known to come first.
pub(crate) fn of_named_quaternion(name: &str) -> Vec<Vec<String>> {
    spell(name, &NAMED_QUATERNIONS)
}

/// The same for a quaternion whose columns are only numbered.
pub(crate) fn of_numbered_quaternion(name: &str) -> Vec<Vec<String>> {
    spell(name, &NUMBERED_QUATERNIONS)
}

/// The stem of the vector whose first column is `name`.
pub(crate) fn stems_of(name: &str) -> impl Iterator<Item = &str> {
    VECTORS.iter().filter_map(|[first, ..]| {
        let (stem, ending) = name.split_at_checked(name.len().checked_sub(first.len())?)?;
        ending.eq_ignore_ascii_case(first).then_some(stem)
    })
}

fn spell<const N: usize>(name: &str, endings: &[[&str; N]]) -> Vec<Vec<String>> {
    if name.contains(',') {
        return vec![name.split(',').map(|column| column.trim().to_owned()).collect()];
    }
    endings.iter().map(|endings| endings.iter().map(|ending| format!("{name}{ending}")).collect()).collect()
}
