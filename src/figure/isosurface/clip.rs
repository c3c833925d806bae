//! What cuts and the opening before a focus leave of an isosurface. It is left open, so that they show what is inside.

use crate::{
    Result,
    figure::{cut::Plane, focus::Opening},
    limits,
    stage::{Material, Mesh, Part, Placement, Shapes},
};
use glam::Vec3;

/// Trims `parts`, which are meshes. The copies that lose nothing stay instances.
pub(in crate::figure) fn clip(
    parts: Vec<Part>,
    planes: &[Plane],
    opening: Option<&Opening>,
    materials: &[Material],
) -> Result<Vec<Part>> {
    if planes.is_empty() && opening.is_none() {
        return Ok(parts);
    }
    let mut left = Vec::new();
    for mut part in parts {
        let Shapes::Mesh(mesh) = &part.shapes else { continue };
        let is_glass = matches!(materials[part.materials.of(0) as usize], Material::Glass { .. });
        let opening = opening.filter(|_| part.opacity >= 1.0 && !is_glass);
        let bounds = part.shapes.bounds();
        let corners = Vec::from_iter(bounds.corners());
        let depths = |copy: &Placement, plane: &Plane| {
            Vec::from_iter(
                corners.iter().map(|&corner| plane.depth(copy.transform.transform_point3(part.origin + corner))),
            )
        };
        let is_gone =
            |copy: &Placement| planes.iter().any(|plane| depths(copy, plane).iter().all(|&depth| depth > 0.0));
        let is_whole = |copy: &Placement| {
            let center = copy.transform.transform_point3(part.origin + bounds.center());
            opening.is_none_or(|opening| opening.depth(center) + opening.slack() < -bounds.size().length() / 2.0)
                && planes.iter().all(|plane| depths(copy, plane).iter().all(|&depth| depth <= 0.0))
        };
        let (whole, crossed): (Vec<Placement>, Vec<Placement>) =
            part.placements.iter().filter(|copy| !is_gone(copy)).partition(|copy| is_whole(copy));
        let count = crossed.len() * mesh.triangles.len();
        limits::check_shapes(count as u64, limits::BYTES_PER_TRIANGLE, "triangles in the copies that are cut")?;
        for copy in crossed {
            let mut mesh = mesh.clone();
            let place = |at: Vec3| copy.transform.transform_point3(part.origin + at.as_dvec3());
            for plane in planes {
                trim(&mut mesh, &|at| plane.depth(place(at)) as f32);
            }
            if let Some(opening) = opening {
                trim(&mut mesh, &|at| opening.depth(place(at)) as f32);
            }
            let trimmed = Part::new(Shapes::Mesh(mesh), part.materials.of(0));
            left.push(Part { origin: part.origin, opacity: part.opacity, placements: vec![copy], ..trimmed });
        }
        part.placements = whole;
        left.push(part);
    }
    left.retain(|part| part.shapes.count() > 0 && !part.placements.is_empty());
    Ok(left)
}

/// Keeps what has no positive `depth`.
fn trim(mesh: &mut Mesh, depth: &dyn Fn(Vec3) -> f32) {
    let depths: Vec<_> = mesh.positions.iter().map(|&position| depth(position)).collect();
    let mut polygon = Vec::new();
    for triangle in std::mem::take(&mut mesh.triangles) {
        polygon.clear();
        for edge in [[0, 1], [1, 2], [2, 0]] {
            let [from, to] = edge.map(|corner| triangle[corner] as usize);
            let stays = depths[from] <= 0.0;
            polygon.extend(stays.then_some(from as u32));
            if stays != (depths[to] <= 0.0) {
                let [inside, outside] = if stays { [from, to] } else { [to, from] };
                let share = depths[inside] / (depths[inside] - depths[outside]);
                polygon.push(mesh.positions.len() as u32);
                for column in [&mut mesh.positions, &mut mesh.normals].into_iter().filter(|column| !column.is_empty()) {
                    column.push(column[inside].lerp(column[outside], share));
                }
            }
        }
        mesh.triangles.extend(polygon.windows(2).skip(1).map(|pair| [polygon[0], pair[0], pair[1]]));
    }
}
