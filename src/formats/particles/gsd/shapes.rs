//! The sizes of particles: their own diameters, or the shapes of their types.

use super::{file::damaged, snapshot::Snapshot};
use crate::{
    Notice, Result,
    formats::particles::{Column, Frame, Wanted, builder::MAX_LENGTH},
    parallel,
};
use serde_json::Value;
use std::{f64::consts::FRAC_PI_6, iter, ops::Range};

const SHAPE_COLUMNS: [&str; 3] = ["shapex", "shapey", "shapez"];
const DEFAULT_DIAMETER: f64 = 1.0;
/// If spheres of the default diameter fill another share of the box, the file's unit is not their diameter.
const PACKING: Range<f64> = 1e-6..2.0;

/// The three diameters of a sphere or an ellipsoid.
fn diameters(shape: &Value) -> Option<[f64; 3]> {
    let length = |key: &str| shape[key].as_f64().filter(|length| (0.0..MAX_LENGTH).contains(length));
    match shape["type"].as_str()? {
        "Sphere" | "Disk" => Some([length("diameter")?; 3]),
        "Ellipsoid" => Some([length("a")?, length("b")?, length("c")?].map(|radius| 2.0 * radius)),
        _ => None,
    }
}

/// Gives `frame` its radii, and the diameters of any ellipsoids. `types` are the indices of its particles' types.
pub(super) fn add(
    snapshot: &mut Snapshot<'_>,
    frame: &mut Frame,
    types: &[u32],
    wanted: &Wanted,
    notices: &mut Vec<Notice>,
) -> Result<()> {
    let parse = |text: &String| serde_json::from_str(text).unwrap_or(Value::Null);
    let shapes: Vec<Value> = snapshot.strings("particles/type_shapes")?.iter().map(parse).collect();
    let sizes: Vec<_> = shapes.iter().map(diameters).collect();
    if iter::zip(&shapes, &sizes).any(|(shape, size)| shape["type"].is_string() && size.is_none()) {
        notices.push(Notice::Warning("shapes other than spheres and ellipsoids are drawn as spheres".into()));
    }
    let size_of = |index: u32| sizes.get(index as usize).copied().flatten();
    if shapes.iter().any(|shape| shape["type"] == "Ellipsoid") {
        frame.column_names.extend(SHAPE_COLUMNS.map(String::from));
        for (axis, name) in SHAPE_COLUMNS.into_iter().enumerate().filter(|(_, name)| wanted.has_column(name)) {
            let values = parallel::mapped(types, |&index| size_of(index).map_or(0.0, |size| size[axis]));
            frame.columns.push(Column { name: name.into(), values });
        }
    }
    if let Some(chunk) = snapshot.table("particles/diameter", types.len() as u64, 1)? {
        let own = chunk.every(snapshot.input, 0, 1)?;
        if let Some(at) = own.iter().position(|diameter| !(0.0..MAX_LENGTH).contains(diameter)) {
            return Err(damaged(format!("particle {at} of frame {} has the diameter {}", snapshot.frame, own[at])));
        }
        parallel::update(&mut frame.spheres, |at, sphere| sphere[3] = (own[at] / 2.0) as f32);
    } else if sizes.iter().any(Option::is_some) || suits_default(frame) {
        let diameter = |at: usize| size_of(types[at]).map_or(DEFAULT_DIAMETER, |[a, b, c]| a.min(b).min(c));
        parallel::update(&mut frame.spheres, |at, sphere| sphere[3] = (diameter(at) / 2.0) as f32);
    } else {
        return Ok(());
    }
    frame.has_radius = true;
    Ok(())
}

/// Whether the default diameter can be meant. A file leaves it out both where it is right and where nobody has set one.
fn suits_default(frame: &Frame) -> bool {
    let volume = frame.cell.map(|cell| cell.edges[0].x * cell.edges[1].y * cell.edges[2].z.max(DEFAULT_DIAMETER));
    let packing = volume.map(|volume| frame.spheres.len() as f64 * FRAC_PI_6 / volume);
    frame.elements.is_none() && packing.is_none_or(|packing| PACKING.contains(&packing))
}
