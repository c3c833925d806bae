//! PLY vertices and faces as a model.

use super::{
    document::{Document, Table, column, piece},
    faces,
    vertices::{Colors, Positions},
};
use crate::{
    Error, Result,
    formats::{
        mesh::{Model, companions::Companions, plain_material, polygon, textured_material, weld::gather},
        picture::Encoding,
    },
    limits,
    stage::{Materials, Mesh, Part, Shapes, color},
};
use glam::{DVec3, Vec3};
use std::path::Path;

pub(crate) fn read_mesh(path: &Path) -> Result<Model> {
    let document = Document::open(path)?;
    let header = &document.header;
    let vertices = header.vertices()?;
    let of_faces = header.faces().ok_or_else(|| {
        Error::new("this PLY file has no faces").help("it is a point cloud: put it under [[particles]]")
    })?;
    limits::check_shapes(header.elements[of_faces].count as u64, limits::BYTES_PER_TRIANGLE, "faces")?;
    limits::check_shapes(header.elements[vertices].count as u64, size_of::<Vec3>() as u64, "vertices")?;
    let table = document.table(vertices)?;
    let (mut mesh, origin) = read_vertices(&table)?;
    let mut model = Model::default();
    // Exporters that have no opacity write a constant, which may be 0.
    let alphas = std::mem::take(&mut mesh.opacities);
    if alphas.iter().any(|&alpha| alpha != alphas[0]) {
        model.warnings.push("it is drawn without the alpha of its vertices".into());
    }
    if header.elements.iter().any(|element| element.name == "edge" && element.count > 0) {
        model.warnings.push("its edges are left out".into());
    }
    let start = if of_faces == vertices + 1 { table.end() } else { document.start_of(of_faces)? };
    let faces = faces::read(&document, of_faces, start, &mesh.positions)?;
    model.warnings.extend(document.surplus(of_faces, faces.end)?);
    mesh.triangles = faces.triangles;
    if !faces.uvs.is_empty() {
        mesh = with_corner_uvs(&mesh, faces.uvs.into_flattened())?;
    }

    let plain = plain_material(!mesh.colors.is_empty() || !faces.colors.is_empty());
    if !mesh.uvs.is_empty() {
        let mut companions = Companions::beside(path);
        let pictures = companions.pictures(header.textures.iter().map(|name| (name.as_str(), Encoding::Srgb)));
        let textured = |name: &String| pictures.get(name, Encoding::Srgb).map(textured_material);
        model.materials.extend(header.textures.iter().map(|name| textured(name).unwrap_or_else(|| plain.clone())));
        companions.report(&mut model);
    }
    if model.materials.is_empty() {
        model.materials.push(plain);
    }
    let last = model.materials.len() as u32 - 1;
    let mut part = Part { origin, colors: faces.colors, ..Part::new(Shapes::Mesh(mesh), 0) };
    if last > 0 && !faces.textures.is_empty() {
        part.materials = Materials::Each(faces.textures.iter().map(|&number| number.min(last)).collect());
    }
    model.parts.push(part);
    Ok(model)
}

fn read_vertices(table: &Table) -> Result<(Mesh, DVec3)> {
    let element = table.element;
    let positions = Positions::find(table)?;
    let palette = Colors::find(table)?;
    let normal = element.group(&[["nx", "ny", "nz"], ["normal_x", "normal_y", "normal_z"]]);
    let uv = element.group(&[["s", "t"], ["u", "v"], ["texture_u", "texture_v"], ["texture_s", "texture_t"]]);
    let alpha = element.scalar(&["alpha", "diffuse_alpha"]);
    let mut mesh = Mesh {
        positions: column(true, element.count),
        normals: column(normal.is_some(), element.count),
        uvs: column(uv.is_some(), element.count),
        colors: column(palette.is_some(), element.count),
        opacities: column(alpha.is_some(), element.count),
        ..Mesh::default()
    };
    let mut rest = (
        &mut mesh.positions[..],
        &mut mesh.normals[..],
        &mut mesh.uvs[..],
        &mut mesh.colors[..],
        &mut mesh.opacities[..],
    );
    let outputs = (0..table.block_count())
        .map(|_| (piece(&mut rest.0), piece(&mut rest.1), piece(&mut rest.2), piece(&mut rest.3), piece(&mut rest.4)));
    table.visit(outputs.collect(), |block, _, (points, normals, uvs, colors, alphas)| {
        positions.fill::<3>(block, bytemuck::cast_slice_mut(points));
        for (axis, property) in normal.into_iter().flatten().enumerate() {
            block.fill(property, &mut *normals, |normal, value| normal[axis] = value as f32);
        }
        for (axis, property) in uv.into_iter().flatten().enumerate() {
            block.fill(property, &mut *uvs, |uv, value| uv[axis] = value as f32);
        }
        if let Some(property) = alpha {
            block.fill(property, alphas, |alpha, value| *alpha = value as f32);
        }
        if let Some(palette) = &palette {
            let mut codes = vec![[0; 3]; colors.len()];
            palette.fill(block, &mut codes);
            colors.iter_mut().zip(codes).for_each(|(color, codes)| *color = color::from_srgb8(codes));
        }
        Ok(())
    })?;
    Ok((mesh, positions.origin))
}

/// Gives each corner a vertex of its own, to hold its UV.
fn with_corner_uvs(mesh: &Mesh, uvs: Vec<[f32; 2]>) -> Result<Mesh> {
    let corners = mesh.triangles.as_flattened();
    polygon::check_unshared(mesh.triangles.len() as u64)?;
    Ok(Mesh {
        positions: gather(&mesh.positions, corners),
        triangles: polygon::unshared(mesh.triangles.len()),
        normals: gather(&mesh.normals, corners),
        uvs,
        colors: gather(&mesh.colors, corners),
        ..Mesh::default()
    })
}
