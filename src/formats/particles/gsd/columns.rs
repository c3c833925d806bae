//! The numbers of each particle, under the names that LAMMPS gives them.

use super::snapshot::Snapshot;
use crate::{
    Result,
    formats::particles::{Column, Frame, Wanted},
};

/// Each array under `particles/`, its columns, and the default of the first. That of the others is zero.
const ARRAYS: [(&str, &[&str], f64); 8] = [
    ("typeid", &["typeid"], 0.0),
    ("mass", &["mass"], 1.0),
    ("charge", &["q"], 0.0),
    ("diameter", &["diameter"], 1.0),
    ("body", &["body"], -1.0),
    ("image", &["ix", "iy", "iz"], 0.0),
    ("velocity", &["vx", "vy", "vz"], 0.0),
    ("orientation", &["quatw", "quati", "quatj", "quatk"], 1.0),
];
const LOGGED: &str = "log/particles/";
const MOST_LOGGED_COLUMNS: u32 = 64;

/// Offers the columns that any frame of the file has, since one that holds only defaults is left out of a frame.
pub(super) fn add(snapshot: &mut Snapshot<'_>, frame: &mut Frame, wanted: &Wanted) -> Result<()> {
    let index = snapshot.index;
    for (array, names, default) in ARRAYS {
        let path = format!("particles/{array}");
        // An ellipsoid needs an orientation.
        let is_needed = array == "orientation" && frame.column_names.iter().any(|name| name == "shapex");
        if is_needed || index.names.contains(&path) {
            add_array(snapshot, &path, names.iter().map(|&name| name.to_owned()).collect(), default, frame, wanted)?;
        }
    }
    let count = frame.spheres.len() as u64;
    for path in index.names.iter().filter(|path| path.starts_with(LOGGED)) {
        let Some(chunk) = snapshot.find(path).filter(|it| it.rows == count && it.width <= MOST_LOGGED_COLUMNS) else {
            continue;
        };
        let stem = path[LOGGED.len()..].replace('/', "_");
        let names = match chunk.width {
            1 => vec![stem],
            3 => ["x", "y", "z"].map(|axis| format!("{stem}_{axis}")).into(),
            width => (1..=width).map(|place| format!("{stem}_{place}")).collect(),
        };
        add_array(snapshot, path, names, 0.0, frame, wanted)?;
    }
    Ok(())
}

fn add_array(
    snapshot: &mut Snapshot<'_>,
    path: &str,
    names: Vec<String>,
    default: f64,
    frame: &mut Frame,
    wanted: &Wanted,
) -> Result<()> {
    let count = frame.spheres.len();
    for (place, name) in names.iter().enumerate().filter(|(_, name)| wanted.has_column(name)) {
        let values = match snapshot.table(path, count as u64, names.len())? {
            Some(chunk) => chunk.every(snapshot.input, place, names.len())?,
            None => vec![if place == 0 { default } else { 0.0 }; count],
        };
        frame.columns.push(Column { name: name.clone(), values });
    }
    frame.column_names.extend(names);
    Ok(())
}
