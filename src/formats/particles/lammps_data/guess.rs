//! The atom style of a file that names none: the one that its header, its rows and its other sections allow.

use super::{
    header::Header,
    sections::{Heading, next_row, uncommented},
    styles::{self, IMAGE_FLAGS, KEY},
};
use crate::{
    Error, ErrorKind, Result,
    formats::{
        input::{Input, Mark},
        particles::layout::Field,
        text,
    },
    notice::undecided,
};

/// The styles that are considered. `molecular` also stands for `bond` and `angle`, whose columns are the same.
const COMMON: [&str; 5] = ["atomic", "charge", "molecular", "full", "sphere"];
/// Those that are taken only if no common one fits.
const RARE: [&str; 2] = ["dipole", "bpm/sphere"];
/// It has the rows of `sphere`, and is taken only if the other sections rule out the rest.
const PERI: &str = "peri";
/// Those that a hybrid style joins to one of particles with a size.
const PARTNERS: [&str; 4] = ["molecular", "full", "charge", "dipole"];
const HOW: &str = "as in `--set particles.atom_style=full`, or after the heading, as in `Atoms # full`";

/// A style's name and columns.
type Style = (String, Vec<&'static str>);

/// The style of the rows of `width` words that come next. The sections begin at `start`. The input does not move.
pub(super) fn style(input: &mut Input, start: Mark, header: &Header, width: usize) -> Result<Style> {
    let rows = input.mark();
    let names = header.shaped_style.map_or_else(|| [&COMMON[..], &RARE, &[PERI]].concat(), |style| vec![style]);
    let mut left = fitting(names.into_iter().map(String::from).collect(), input, header, width)?;
    prefer(&mut left, |(name, _)| !RARE.contains(&name.as_str()));
    if left.len() > 1 {
        input.seek(start)?;
        narrow_by_sections(&mut left, input, header)?;
        prefer(&mut left, |(name, _)| name != PERI);
    }
    input.seek(rows)?;
    match &left[..] {
        [only] => Ok(only.clone()),
        [] => Err(Error::new(format!(
            "these rows of {width} columns are in no common atom style, and the file names none that fits"
        ))
        .with_kind(ErrorKind::Ambiguous)
        .help(format!("check the rows, and give the style with {KEY}, {HOW}"))),
        [first, second, ..] => {
            let [first, second] = [first, second].map(|(name, columns)| format!("`{name}` ({})", columns.join(" ")));
            Err(undecided("the atom style", [&first, &second], format!("{KEY}, {HOW}")))
        }
    }
}

/// The columns of a hybrid style whose parts are not named. One has a name if all pairs of styles that fit agree on it.
/// The input does not move.
pub(super) fn hybrid(input: &mut Input, header: &Header, width: usize) -> Result<Vec<String>> {
    let rows = input.mark();
    let sized = header.shaped_style.unwrap_or("sphere");
    let pairs =
        PARTNERS.iter().flat_map(|other| [format!("hybrid {sized} {other}"), format!("hybrid {other} {sized}")]);
    let mut left = fitting(pairs.collect(), input, header, width)?;
    input.seek(rows)?;
    // LAMMPS always writes image flags.
    left.retain(|(_, columns)| !header.is_by_lammps || columns.ends_with(&IMAGE_FLAGS));
    let name = |at: usize| {
        let agreed =
            left.first().map(|(_, first)| first[at]).filter(|&name| left.iter().all(|(_, own)| own[at] == name));
        let flag =
            || IMAGE_FLAGS.get((at + IMAGE_FLAGS.len()).checked_sub(width)?).copied().filter(|_| header.is_by_lammps);
        let known = ["id", "type", "x", "y", "z"].get(at).copied().or(agreed).or_else(flag);
        known.map_or_else(|| Field::by_place(at, true).name, String::from)
    };
    Ok((0..width).map(name).collect())
}

/// The styles among `names` that the header and the next rows, of `width` words, allow.
fn fitting(names: Vec<String>, input: &mut Input, header: &Header, width: usize) -> Result<Vec<Style>> {
    let with_columns = |name: String| styles::fitted(&name, width).map(|columns| (name, columns));
    let mut left: Vec<Style> = names.into_iter().filter_map(with_columns).collect();
    // Programs also state types of bonds that no atom has.
    prefer(&mut left, |(_, columns)| !header.has_molecules || columns.contains(&"mol"));
    left.retain(|(_, columns)| header.bonds == 0 || columns.contains(&"mol"));
    narrow_by_rows(&mut left, input, header)?;
    Ok(left)
}

/// Keeps the styles that are `likely`, if there are any.
fn prefer(styles: &mut Vec<Style>, is_likely: impl Fn(&Style) -> bool) {
    if styles.iter().any(&is_likely) {
        styles.retain(is_likely);
    }
}

/// Drops the styles that a row rules out, until enough rows have borne out the last one.
fn narrow_by_rows(styles: &mut Vec<Style>, input: &mut Input, header: &Header) -> Result<()> {
    const ENOUGH: usize = 1000;
    let is_settled =
        |styles: &[Style]| styles.iter().filter(|(name, _)| name != PERI && !RARE.contains(&name.as_str())).count() < 2;
    let mut seen = 0;
    while (seen < ENOUGH || !is_settled(styles))
        && let Some(line) = next_row(input)?
    {
        let words = text::words(uncommented(line.text).0);
        styles.retain(|(_, columns)| columns.iter().zip(words.clone()).all(|(name, word)| allows(name, word, header)));
        seen += 1;
    }
    Ok(())
}

/// Whether LAMMPS would take `word` in the column `name`.
fn allows(name: &str, word: &[u8], header: &Header) -> bool {
    let is_label = word[0].is_ascii_alphabetic();
    match name {
        "type" => {
            is_label || text::count(word).is_some_and(|n| n > 0 && (n <= header.atom_types || header.atom_types == 0))
        }
        "mol" => text::count(word).is_some(),
        "q" => !is_label,
        "diameter" => text::number(word).is_some_and(|diameter| diameter >= 0.0),
        "density" | "volume" => text::number(word).is_some_and(|amount| amount > 0.0),
        _ if IMAGE_FLAGS.contains(&name) => text::count(word.strip_prefix(b"-").unwrap_or(word)).is_some(),
        _ => true,
    }
}

fn narrow_by_sections(styles: &mut Vec<Style>, input: &mut Input, header: &Header) -> Result<()> {
    let has_own_mass = |(_, columns): &Style| columns.contains(&"density");
    let mut has_masses = false;
    let is_sphere = |(_, columns): &Style| columns.contains(&"diameter");
    while let Some(heading) = Heading::next(input)? {
        match heading.name.as_str() {
            "masses" => {
                has_masses = true;
                prefer(styles, |style| !has_own_mass(style));
            }
            "velocities" => {
                let spins = input.peek_row()?.is_some_and(|line| text::words(uncommented(line.text).0).count() == 7);
                prefer(styles, |style| is_sphere(style) == spins);
            }
            "pair coeffs" | "pairij coeffs" if heading.comment.contains("coul") => {
                prefer(styles, |(_, columns)| columns.contains(&"q"));
            }
            _ => {}
        }
    }
    // LAMMPS writes the masses of every style that has them by type.
    if header.is_by_lammps && !has_masses {
        prefer(styles, has_own_mass);
    }
    Ok(())
}
