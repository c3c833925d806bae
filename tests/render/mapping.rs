//! Which UVs a texture reads, and which way a normal map points.

use crate::{
    Loaded,
    closed_forms::{BLACK, FLOOR, WHITE, expect, load},
    hard_cases::{plate, with},
};
use spherule::{
    glam::{DAffine3, DMat3, DVec3, Vec3, Vec4},
    render::Planes,
    stage::{ImageTexture, Material, Mesh, Picture, Placement, Principled, Rgb, Shapes, Texels, Texture, Textured},
};
use std::sync::Arc;

/// What the two sets of [`twice_mapped`] find in [`halves`].
const FOUND: [f64; 2] = [0.25, 0.75];

fn texture(texels: Vec<[f32; 4]>, uses_second_uvs: bool) -> Option<Texture> {
    let picture = Arc::new(Picture { width: texels.len() as u32, height: 1, texels: Texels::Float(texels) });
    Some(Texture::Image(ImageTexture { uses_second_uvs, nearest: true, ..ImageTexture::new(picture) }))
}

fn halves<T>(value: T, set: usize) -> Textured<T> {
    Textured { value, texture: texture(FOUND.map(|it| [it as f32; 4]).into(), set == 1) }
}

/// A plate whose first set of UVs lies in the left half of a picture, and whose second in the right.
fn twice_mapped(half: f32, y: f32, strips: u32) -> Mesh {
    let Shapes::Mesh(mesh) = plate(half, y, strips) else { unreachable!() };
    let around = |u: f32| Vec::from_iter(mesh.positions.iter().map(|at| [u + 0.2 * at.x / half, at.z]));
    Mesh { uvs: around(0.25), second_uvs: around(0.75), ..mesh }
}

/// Shows so many `copies` of the last part with this `transform`, all but one far away. Many triangles make instances.
fn placed(mut loaded: Loaded, transform: DMat3, copies: u32) -> Loaded {
    let copy = |number: u32| Placement {
        transform: DAffine3::from_mat3_translation(
            transform,
            DVec3::X * if number == 0 { 0.0 } else { 1e3 + f64::from(number) },
        ),
        material: None,
        _non_exhaustive: (),
    };
    loaded.shot.stage.parts.last_mut().unwrap().placements = (0..copies).map(copy).collect();
    loaded
}

#[test]
fn colour_and_opacity_read_their_own_sets() {
    for (set, found) in FOUND.into_iter().enumerate() {
        let sheet = || Shapes::Mesh(twice_mapped(1.0, 0.0, 1));
        expect(with(load(true, &[WHITE]), sheet(), Material::Diffuse { color: halves(Rgb::ONE, set) }), found);
        let veil =
            Principled { color: Rgb::ZERO.into(), unlit: true, opacity: halves(1.0, set), ..Principled::default() };
        expect(with(load(true, &[WHITE]), sheet(), veil.into()), 1.0 - found);
    }
}

#[test]
fn a_mesh_with_one_set_reads_it_for_both() {
    let paint = || Material::Diffuse { color: halves(Rgb::ONE, 1) };
    let single = || Shapes::Mesh(Mesh { second_uvs: Vec::new(), ..twice_mapped(1.0, 0.0, 1) });
    let alone = || with(load(true, &[WHITE]), single(), paint());
    expect(alone(), FOUND[0]);
    expect(with(alone(), Shapes::Mesh(twice_mapped(0.5, -1.0, 1)), paint()), FOUND[0]);
}

#[test]
fn a_sampled_lamp_reads_each_set() {
    for ([emission, opacity], strips, copies) in [([0, 1], 1, 1), ([1, 0], 1, 1), ([1, 0], 1100, 1000)] {
        let lamp = Principled {
            color: Rgb::ZERO.into(),
            emission: halves(Rgb::splat(1e4), emission),
            opacity: halves(1.0, opacity),
            emits_both_sides: true,
            ..Principled::default()
        };
        // Bounces hardly ever find it.
        let lit = with(load(false, &[BLACK, FLOOR]), Shapes::Mesh(twice_mapped(0.02, 4.0, strips)), lamp.into());
        expect(placed(lit, DMat3::IDENTITY, copies), 0.5 * FOUND[emission] * FOUND[opacity] / std::f64::consts::PI);
    }
}

#[test]
fn stored_tangents_turn_a_normal_map_through_any_transform() {
    let tilt = Vec3::new(0.48, 0.36, 0.8);
    let map = || Textured { value: 1.0, texture: texture(vec![(tilt * 0.5 + 0.5).extend(1.0).into()], false) };
    let tangent = Vec3::new(0.6, 0.0, 0.8);
    let uneven = DMat3::from_diagonal(DVec3::new(2.0, 1.0, 0.5));
    let mirrored = DMat3::from_diagonal(DVec3::new(-2.0, 1.0, 0.5));
    for (transform, sign) in [(DMat3::IDENTITY, 1.0), (uneven, -1.0), (mirrored, 1.0), (mirrored, -1.0)] {
        for strips in [1, 17_001] {
            let mut sheet = twice_mapped(1.0, 0.0, strips);
            sheet.normals = vec![Vec3::Y; sheet.positions.len()];
            sheet.tangents = vec![Vec4::from((tangent, sign)); sheet.positions.len()];
            let bumpy = Principled { normal: map(), ..Principled::default() };
            let mut loaded = placed(with(load(true, &[WHITE]), Shapes::Mesh(sheet), bumpy.into()), transform, 2);
            loaded.samples = 1;
            let film = loaded.render(Planes { layers: true, ..Planes::default() });
            let found = film.row(3).nth(3).unwrap().layers().unwrap().normal;

            let red = (transform.as_mat3() * tangent).normalize();
            let green = (transform.as_mat3() * Vec3::Y.cross(tangent) * sign).reject_from(red).normalize();
            let expected = red * tilt.x + green * tilt.y + Vec3::Y * tilt.z;
            assert!(found.abs_diff_eq(expected, 1e-3), "{found}, expected {expected}: {transform} {sign} {strips}");
        }
    }
}
