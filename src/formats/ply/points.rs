//! PLY vertices as particles.

use super::{
    document::{Document, column, piece},
    vertices::{Colors, Positions},
};
use crate::{
    Error, Notice, Result,
    formats::{
        mesh::all_finite,
        particles::{Column, Frame, Labels},
    },
    limits, parallel,
};
use std::{collections::BTreeSet, path::Path};

/// Reads the vertices of a PLY file as particles, with those of `columns` that it has, in any letter case.
///
/// A point whose x, y and z are all NaN is left out: that is how scanners mark a ray that met nothing.
/// `white` is the value of a full channel, if it is known.
pub(crate) fn read_colored_points(
    path: &Path,
    columns: &[String],
    white: Option<f64>,
    notices: &mut Vec<Notice>,
) -> Result<Frame> {
    Document::open(path)
        .and_then(|document| read(&document, columns, white, notices))
        .map_err(|error| error.in_file(path))
}

fn read(document: &Document, wanted: &[String], white: Option<f64>, notices: &mut Vec<Notice>) -> Result<Frame> {
    let vertices = document.header.vertices()?;
    let element = &document.header.elements[vertices];
    limits::check_shapes(element.count as u64, limits::BYTES_PER_SPHERE, "points")?;
    let table = document.table(vertices)?;
    notices.extend(document.surplus(vertices, table.end())?.map(Notice::Warning));
    let positions = Positions::find(&table)?;
    let palette = match white {
        Some(white) => Colors::with_white(element, white),
        None => Colors::find(&table)?,
    };
    let radius = element.scalar(&["radius", "rad", "pscale"]).map(|property| (property, 1.0));
    let radius = radius.or_else(|| element.scalar(&["diameter"]).map(|property| (property, 0.5)));
    let kind = element.scalar(&["type", "particle_type", "type_id"]);
    let extras: BTreeSet<usize> = wanted.iter().filter_map(|name| element.scalar(&[name])).collect();

    let mut spheres: Vec<[f32; 4]> = column(true, element.count);
    let mut colors = column(palette.is_some(), element.count);
    let mut kinds: Vec<u32> = column(kind.is_some(), element.count);
    let mut columns: Vec<Vec<f64>> = extras.iter().map(|_| column(true, element.count)).collect();
    let mut rest = (&mut spheres[..], &mut colors[..], &mut kinds[..]);
    let mut rest_of_columns: Vec<_> = columns.iter_mut().map(Vec::as_mut_slice).collect();
    let outputs = (0..table.block_count()).map(|_| {
        let columns: Vec<_> = rest_of_columns.iter_mut().map(piece).collect();
        (piece(&mut rest.0), piece(&mut rest.1), piece(&mut rest.2), columns)
    });
    let gaps = table.visit(outputs.collect(), |block, first, (spheres, colors, kinds, columns)| {
        positions.fill(block, spheres);
        if let Some((property, factor)) = radius {
            block.fill(property, &mut *spheres, |sphere, value| sphere[3] = (value * factor) as f32);
        }
        palette.iter().for_each(|palette| palette.fill(block, colors));
        if let Some(property) = kind {
            block.fill(property, kinds, |kind, value| *kind = (value as i32).cast_unsigned());
        }
        for (&property, values) in extras.iter().zip(columns) {
            block.fill(property, values, |slot, value| *slot = value);
        }
        has_gaps(spheres, first)
    })?;

    if gaps.contains(&true) {
        close_gaps(&mut colors, &spheres);
        close_gaps(&mut kinds, &spheres);
        columns.iter_mut().for_each(|values| close_gaps(values, &spheres));
        spheres.retain(|sphere| !is_gap(sphere));
    }
    let name = |property: usize| element.properties[property].name.clone();
    let scalars = element.properties.iter().filter(|property| property.length.is_none());
    Ok(Frame {
        origin: positions.origin,
        spheres,
        has_radius: radius.is_some(),
        types: kind.map(|_| labels(kinds)),
        columns: extras
            .iter()
            .zip(columns)
            .map(|(&property, values)| Column { name: name(property), values })
            .collect(),
        column_names: scalars.map(|property| property.name.clone()).collect(),
        colors,
        color_scale: palette.and_then(|palette| palette.guess),
        ..Frame::default()
    })
}

fn is_gap(sphere: &[f32; 4]) -> bool {
    sphere[..3].iter().all(|value| value.is_nan())
}

/// Whether any of these points is a gap. Any other number that is not finite is an error.
fn has_gaps(spheres: &[[f32; 4]], first: usize) -> Result<bool> {
    if all_finite(spheres.as_flattened()) {
        return Ok(false);
    }
    match spheres.iter().position(|sphere| !all_finite(sphere) && !is_gap(sphere)) {
        Some(row) => Err(Error::new(format!("point {} has a position or radius that is not finite", first + row + 1))
            .help("remove that point, or export the data again")),
        None => Ok(true),
    }
}

fn close_gaps<T>(column: &mut Vec<T>, spheres: &[[f32; 4]]) {
    let mut spheres = spheres.iter();
    column.retain(|_| !spheres.next().is_some_and(is_gap));
}

/// Names numeric types, in rising order.
fn labels(mut kinds: Vec<u32>) -> Labels {
    let distinct = |kinds: &[u32]| {
        // Collecting would sort them all first.
        let mut distinct = BTreeSet::new();
        distinct.extend(kinds.chunk_by(u32::eq).map(|run| run[0].cast_signed()));
        distinct
    };
    let numbers: BTreeSet<_> = parallel::each(kinds.chunks(1 << 16), distinct).into_iter().flatten().collect();
    let numbers = Vec::from_iter(numbers);
    parallel::update(&mut kinds, |_, kind| *kind = numbers.partition_point(|&it| it < kind.cast_signed()) as u32);
    Labels { names: numbers.iter().map(i32::to_string).collect(), indices: kinds }
}
