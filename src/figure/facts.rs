//! What `info` says of a figure beside its counts.

use super::{Context, styles};
use crate::{
    formats::particles::{Frame, Grid},
    parallel,
    scene::Representation,
    stage::{Mesh, Part, Shapes},
};
use std::sync::Arc;

/// What a figure knows that its parts do not show.
#[derive(Debug, Clone, Default)]
pub struct Facts {
    /// With a cartoon, a letter for each amino acid.
    pub secondary: Option<String>,
    /// That of its surfaces and isosurfaces, in the file's unit.
    pub area: Option<f64>,
    /// The file's grid.
    pub grid: Option<Arc<Grid>>,
}

impl Facts {
    pub(super) fn new(frame: &Frame, isosurfaces: &[Part]) -> Self {
        Self { secondary: None, area: frame.grid.as_ref().map(|_| area(isosurfaces)), grid: frame.grid.clone() }
    }

    /// Adds those of the layer that has these `parts`.
    pub(super) fn add(&mut self, context: &Context, parts: &[Part]) {
        match context.style.style {
            Some(Representation::Cartoon) => self.secondary = Some(styles::secondary(context)),
            Some(Representation::Surface) => *self.area.get_or_insert(0.0) += area(parts),
            _ => {}
        }
    }
}

/// That of all triangles but the flat caps where a grid ends. Copies are only moved and turned.
fn area(parts: &[Part]) -> f64 {
    let of_part = |part: &Part| {
        let Shapes::Mesh(mesh @ Mesh { normals, .. }) = &part.shapes else { return 0.0 };
        if normals.is_empty() {
            return 0.0;
        }
        let of_triangle = |corners: &[u32; 3]| {
            let [a, b, c] = corners.map(|corner| mesh.positions[corner as usize].as_dvec3());
            (b - a).cross(c - a).length() / 2.0
        };
        let runs = parallel::map(mesh.triangles.len(), |run| mesh.triangles[run].iter().map(of_triangle).sum::<f64>());
        runs.iter().sum::<f64>() * part.placements.len() as f64
    };
    parts.iter().map(of_part).sum()
}
