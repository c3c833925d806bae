//! The columns of the Atoms section under each `atom_style`.

use super::{
    guess,
    header::Header,
    sections::{Heading, uncommented},
};
use crate::{
    Error, ErrorKind, Notice, Result,
    formats::{
        input::{Input, Mark},
        particles::{
            hints::Hints,
            labels::Label,
            layout::{Field, Role},
        },
        text,
    },
};

pub(super) const KEY: &str = "`atom_style`";
pub(super) const IMAGE_FLAGS: [&str; 3] = ["ix", "iy", "iz"];
const HYBRID: &str = "hybrid";

const STYLES: [(&str, &str); 31] = [
    ("amoeba", "id mol type q x y z"),
    ("angle", "id mol type x y z"),
    ("atomic", "id type x y z"),
    ("body", "id type bodyflag mass x y z"),
    ("bond", "id mol type x y z"),
    ("bpm/sphere", "id mol type diameter density x y z"),
    ("charge", "id type q x y z"),
    ("dielectric", "id type q x y z mux muy muz area ed em epsilon curvature"),
    ("dipole", "id type q x y z mux muy muz"),
    ("dpd", "id type theta x y z"),
    ("edpd", "id type edpd_temp edpd_cv x y z"),
    ("electron", "id type q espin eradius x y z"),
    ("ellipsoid", "id type ellipsoidflag density x y z"),
    ("full", "id mol type q x y z"),
    ("granular", "id type diameter density x y z"),
    (HYBRID, "id type x y z"),
    ("line", "id mol type lineflag density x y z"),
    ("mdpd", "id type rho x y z"),
    ("meso", "id type rho esph cv x y z"),
    ("molecular", "id mol type x y z"),
    ("oxdna", "id type x y z"),
    ("peri", "id type volume density x y z"),
    ("rheo", "id type status rho x y z"),
    ("rheo/thermal", "id type status rho esph x y z"),
    ("smd", "id type mol volume mass kradius cradius x0 y0 z0 x y z"),
    ("sph", "id type rho esph cv x y z"),
    ("sphere", "id type diameter density x y z"),
    ("spin", "id type x y z spx spy spz sp"),
    ("template", "id mol template_index template_atom type x y z"),
    ("tri", "id mol type triangleflag density x y z"),
    ("wavepacket", "id type q espin eradius etag cs_re cs_im x y z"),
];

fn named(word: &str) -> Option<&'static str> {
    let word = word.trim_end_matches("/kk");
    STYLES.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|&(_, columns)| columns)
}

/// The columns of `style`, as the command `atom_style` takes it, before any image flags.
pub(super) fn columns(style: &str) -> Option<Vec<&'static str>> {
    let mut words = style.split_whitespace();
    let first = words.next()?;
    let mut columns: Vec<_> = named(first)?.split(' ').collect();
    // Other words are the arguments of a style.
    for name in words.filter(|_| first == HYBRID).filter_map(named).flat_map(|names| names.split(' ')) {
        if !columns.contains(&name) {
            columns.push(name);
        }
    }
    Some(columns)
}

/// The columns of `style` in rows of `width` words, if it has such rows.
pub(super) fn fitted(style: &str, width: usize) -> Option<Vec<&'static str>> {
    let mut columns = columns(style)?;
    if columns.len() < width {
        columns.extend(IMAGE_FLAGS);
    }
    (columns.len() == width).then_some(columns)
}

/// The columns of the rows that follow `heading`: as the user says, or as its comment does, or else as is guessed from
/// all sections, which begin at `start`.
pub(super) fn choose(
    input: &mut Input,
    start: Mark,
    header: &Header,
    heading: &Heading,
    hints: &Hints,
    notices: &mut Vec<Notice>,
) -> Result<Vec<String>> {
    let width = input.peek_row()?.map_or(0, |line| text::words(uncommented(line.text).0).count());
    let owned = |columns: Vec<&str>| columns.into_iter().map(String::from).collect();
    if let Some(style) = &hints.atom_style {
        return fitted(style, width).map(owned).ok_or_else(|| heading.blame(misfit(style, width)));
    }
    if heading.comment == HYBRID && (5..100).contains(&width) {
        let columns = guess::hybrid(input, header, width)?;
        let chosen =
            format!("the parts of the hybrid style are not named, and its columns are taken as {}", columns.join(" "));
        notices.push(Notice::guess(chosen, KEY));
        return Ok(columns);
    }
    if let Some(columns) = fitted(&heading.comment, width) {
        return Ok(owned(columns));
    }
    let (style, columns) = guess::style(input, start, header, width).map_err(|error| heading.blame(error))?;
    notices.push(Notice::guess(format!("the atoms are read in the style `{style}`, which fits them"), KEY));
    Ok(owned(columns))
}

fn misfit(style: &str, width: usize) -> Error {
    let error = match columns(style) {
        Some(columns) => Error::new(format!("the style `{style}` has the columns {}", columns.join(" ")))
            .reworded(|text| format!("{text}, and perhaps three image flags, but these rows have {width}"))
            .help("give the `atom_style` of the simulation, with the parts of a hybrid one"),
        None => Error::new(format!("`{style}` is no atom style"))
            .help(format!("use one of {}", STYLES.map(|(name, _)| name).join(", "))),
    };
    error.with_kind(ErrorKind::Scene)
}

/// What the columns `names` are for, given the `first` row.
pub(super) fn fields(names: &[String], first: &[u8]) -> Vec<Field> {
    let field = |(name, word): (&String, &[u8])| match name.as_str() {
        "x" => Field::new(name, Role::Axis(0), true),
        "y" => Field::new(name, Role::Axis(1), true),
        "z" => Field::new(name, Role::Axis(2), true),
        "diameter" => Field::new(name, Role::Diameter, true),
        "type" => Field::new(name, Role::Label(Label::Type), text::number(word).is_some()),
        _ => Field::new(name, Role::None, true),
    };
    names.iter().zip(text::words(first)).map(field).collect()
}
