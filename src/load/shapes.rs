//! Shapes that the scene itself spells out.

use super::materials::MaterialTable;
use crate::{
    scene::{self, KeyError, Scene},
    stage::{Bounds, Stage, Volume, VolumeShape},
};
use glam::{DAffine3, DVec3};

/// Adds the scene's spheres, quads, boxes and volumes.
pub(super) fn add(scene: &Scene, table: &mut MaterialTable, stage: &mut Stage) -> Result<(), KeyError> {
    for (key, entries) in scene.shape_tables() {
        KeyError::each(key, &entries, |entry| {
            let material = table.id(entry.material().as_ref(), stage)?;
            entry.add_to(stage, material);
            Ok(())
        })?;
    }
    stage.volumes.extend(scene.volumes.iter().filter_map(volume));
    Ok(())
}

fn volume(given: &scene::Volume) -> Option<Volume> {
    let (shape, center, reach) = match given.center.zip(given.radius) {
        Some((center, radius)) => (VolumeShape::Sphere, center.into(), DVec3::splat(radius)),
        None => {
            let bounds = Bounds::around([given.min?.into(), given.max?.into()]);
            (VolumeShape::Box, bounds.center(), bounds.size() / 2.0)
        }
    };
    let transform = given.transform.affine() * DAffine3::from_translation(center) * DAffine3::from_scale(reach);
    let is_there = given.density > 0.0 && reach.min_element() > 0.0;
    is_there.then_some(Volume { shape, transform, density: given.density, color: given.color.into() })
}
