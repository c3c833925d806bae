//! What the floor is made of.

use super::materials::MaterialTable;
use crate::{
    scene::{Color, KeyError, Material, Scene},
    stage::{MaterialId, Stage},
};

/// Adds the material of the scene's floor to `stage`, if it has one.
pub(super) fn material(
    scene: &Scene,
    table: &mut MaterialTable,
    stage: &mut Stage,
) -> Result<Option<MaterialId>, KeyError> {
    let Some(floor) = &scene.floor else { return Ok(None) };
    let material = floor.material.clone().unwrap_or_else(|| Material::diffuse(Color::grey(0.8)).into());
    let id = table.id(Some(&material), stage).map_err(|error| error.under("floor"))?;
    stage.material_names.entry(id).or_insert_with(|| "floor".into());
    Ok(Some(id))
}
