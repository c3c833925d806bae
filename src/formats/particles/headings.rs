//! What the heading of a column says that it holds.

use super::{
    hints::Hints,
    labels::Label,
    layout::{Doubt, Field, Role},
    units::Unit,
};
use crate::{Error, Notice, Result};

/// Headings of a coordinate, best first, with `#` for the letter of its axis.
const AXES: [&str; 22] = [
    "#",
    "pos#",
    "#pos",
    "position#",
    "#position",
    "coord#",
    "#coord",
    "coords#",
    "coordinate#",
    "#coordinate",
    "coordinates#",
    "center#",
    "centre#",
    "#center",
    "#centre",
    "centroid#",
    "location#",
    "point#",
    "#u",
    "r#",
    "c#",
    "#c",
];
/// Stems that ParaView and others follow with the number of the axis.
const NUMBERED: [&str; 4] = ["points", "position", "pos", "coordinates"];
const SURVEY: [&[&str]; 3] = [&["easting"], &["northing"], &["elevation", "height", "altitude"]];
/// Headings of a size that also stand for a distance, a density or an angle.
const DOUBTFUL: [&str; 3] = ["r", "rad", "d"];
const OTHERS: [(Role, &[&str]); 10] = [
    (Role::Mass, &["mass", "masses"]),
    (Role::Radius, &["radius", "radii", "rad", "r", "particleradius", "pscale"]),
    (Role::Diameter, &["diameter", "diam", "dia", "d", "particlediameter"]),
    (Role::Label(Label::Element), &["element", "elem", "symbol", "species", "atom"]),
    (Role::Label(Label::Type), &["type", "particletype", "atomtype", "typeid", "kind"]),
    (Role::Label(Label::Chain), &["chain", "chainid"]),
    (Role::Label(Label::Residue), &["residue", "resname"]),
    (Role::Color(0), &["red", "colorr", "colourr"]),
    (Role::Color(1), &["green", "colorg", "colourg"]),
    (Role::Color(2), &["blue", "colorb", "colourb"]),
];

/// The columns under `headings`, if two of them are x and y. `is_numeric` tells of the values at an index.
pub(super) fn fields(headings: &[String], is_numeric: impl Fn(usize) -> bool) -> Option<Vec<Field>> {
    let keys: Vec<String> = headings.iter().map(|heading| key(heading)).collect();
    let mut roles = vec![Role::None; keys.len()];
    let mut assign = |role, is_known: &dyn Fn(usize) -> bool| {
        let found = (0..keys.len()).find(|&index| roles[index] == Role::None && is_known(index));
        found.map(|index| roles[index] = role).is_some()
    };
    for (axis, letter) in ["x", "y", "z"].into_iter().enumerate() {
        // Beside x, y and z, a capital Z is the atomic number.
        let is_exact = |index: usize| headings[index] == letter;
        let mut known = (AXES.iter().map(|pattern| pattern.replace('#', letter)))
            .chain(NUMBERED.iter().map(|stem| format!("{stem}{axis}")))
            .chain(SURVEY[axis].iter().map(|&name| name.to_owned()));
        let found = assign(Role::Axis(axis), &is_exact)
            || known.any(|name| assign(Role::Axis(axis), &|index| keys[index] == name));
        if !found && axis < 2 {
            return None;
        }
    }
    // A lone r is a radius, but one before g and b is red.
    if let Some(red) = keys.windows(3).position(|three| three == ["r", "g", "b"]) {
        (0..3).for_each(|channel| _ = assign(Role::Color(channel), &|index| index == red + channel));
    }
    for (role, names) in OTHERS {
        let fits = |index| role != Role::Label(Label::Element) || keys[index] != "atom" || !is_numeric(index);
        _ = names.iter().any(|name| assign(role, &|index| keys[index] == *name && fits(index)));
    }
    if !keys.iter().any(|key| key.contains("type")) {
        let is_name = |index: usize| ["name", "label", "class", "group", "material", "phase"].contains(&&*keys[index]);
        assign(Role::Label(Label::Type), &|index| is_name(index) && !is_numeric(index));
    }
    let field = |index: usize| Field {
        role: roles[index],
        doubt: if DOUBTFUL.contains(&keys[index].as_str()) { Doubt::Heading } else { Doubt::None },
        ..unassigned(&headings[index], is_numeric(index))
    };
    Some((0..keys.len()).map(field).collect())
}

/// As [`fields`], or all with no role if the user has said which is x.
pub(super) fn fields_or_unassigned(
    headings: &[String],
    is_numeric: &dyn Fn(usize) -> bool,
    hints: &Hints,
) -> Option<Vec<Field>> {
    let each = headings.iter().enumerate().map(|(at, heading)| unassigned(heading, is_numeric(at)));
    fields(headings, is_numeric).or_else(|| hints.has(Role::Axis(0)).then(|| each.collect()))
}

/// The column under `heading`, with no role yet.
pub(super) fn unassigned(heading: &str, is_numeric: bool) -> Field {
    Field { unit: Unit::in_heading(heading), ..Field::new(heading, Role::None, is_numeric) }
}

/// Refuses a coordinate that is named twice, and gives a note if z is not named at all.
pub(super) fn check(fields: &[Field], hints: &Hints) -> Result<Option<Notice>> {
    let mut fields = fields.to_vec();
    hints.assign(&mut fields)?;
    for axis in
        fields.iter().filter(|field| matches!(field.role, Role::Axis(_) | Role::Radius) && !hints.has(field.role))
    {
        if fields.iter().any(|other| other.role == Role::None && other.name == axis.name) {
            return Err(Error::new(format!("two columns are named {}", axis.name)).help("rename or remove one"));
        }
    }
    let is_flat = !fields.iter().any(|field| field.role == Role::Axis(2));
    Ok(is_flat.then(|| Notice::guess("no column is named z, so the particles lie at z = 0", "`columns.z`")))
}

/// `heading` in lower case, without its unit or punctuation: `Position X (mm)` gives `positionx`.
fn key(heading: &str) -> String {
    let lower = heading.to_lowercase();
    let (name, bracketed) = lower.split_once(['(', '[']).unwrap_or((&lower, ""));
    let mut words: Vec<&str> = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.len() > 1 && words.last().is_some_and(|last| Unit::named(last).is_some()) {
        words.pop();
    }
    words.extend(bracketed.strip_suffix(']').filter(|index| ["0", "1", "2"].contains(index)));
    words.concat()
}
