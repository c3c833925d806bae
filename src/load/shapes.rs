//! Shapes that the scene itself spells out.

use super::materials::Palette;
use crate::{
    scene::{self, KeyError, Scene},
    stage::{Bounds, MaterialId, Quad, Sphere, Stage, Volume, VolumeShape},
};
use glam::{DAffine3, DVec3};

/// Adds the scene's spheres, quads, boxes and volumes.
pub(super) fn add(scene: &Scene, palette: &mut Palette, stage: &mut Stage) -> Result<(), KeyError> {
    KeyError::each("sphere", &scene.spheres, |&scene::Sphere { center, radius, motion, ref material }| {
        let material = palette.id(material.as_ref(), stage)?;
        stage.spheres.push(Sphere { center: center.into(), radius, motion: motion.into(), material });
        Ok(())
    })?;
    KeyError::each("quad", &scene.quads, |&scene::Quad { corner, u, v, ref material }| {
        let material = palette.id(material.as_ref(), stage)?;
        stage.quads.push(Quad { corner: corner.into(), u: u.into(), v: v.into(), material });
        Ok(())
    })?;
    KeyError::each("box", &scene.boxes, |cuboid| {
        let material = palette.id(cuboid.material.as_ref(), stage)?;
        stage.quads.extend(faces(cuboid, material));
        Ok(())
    })?;
    stage.volumes.extend(scene.volumes.iter().filter_map(volume));
    Ok(())
}

/// The sides of a box, facing outward, and on the upright ones with v upward.
fn faces(cuboid: &scene::Cuboid, material: MaterialId) -> [Quad; 6] {
    let bounds = Bounds::around([cuboid.min.into(), cuboid.max.into()]);
    let [x, y, z] = DVec3::AXES.map(|axis| axis * bounds.size());
    let transform = cuboid.transform.affine();
    let is_mirrored = transform.matrix3.determinant() < 0.0;
    [(z, x, y), (x + z, -z, y), (x, -x, y), (DVec3::ZERO, z, y), (y + z, x, -z), (DVec3::ZERO, x, z)].map(
        |(start, u, v)| {
            let (start, u) = if is_mirrored { (start + u, -u) } else { (start, u) };
            let [u, v] = [u, v].map(|edge| transform.transform_vector3(edge));
            Quad { corner: transform.transform_point3(bounds.min + start), u, v, material }
        },
    )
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
