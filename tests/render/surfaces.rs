//! Coarse smooth meshes, faces that lie back to back, cut planes and glowing instances.

use crate::{
    Loaded, World,
    closed_forms::{BLACK, FLOOR, SUN, WHITE, expect, load},
    hard_cases::{level, plate, with},
    mean,
};
use spherule::{
    glam::{DAffine3, DQuat, DVec3, Vec3},
    render::Planes,
    stage::{
        FieldOfView, ImageTexture, Material, Mesh, Picture, Placement, Principled, Projection, Rgb, Shapes, Sticks,
        Texels, Texture, Textured,
    },
};
use std::{f32::consts::TAU, sync::Arc};

/// A unit ball with this many faces around its equator, and the normals of a true one.
fn coarse_ball(around: u32) -> Shapes {
    let rings = around / 2;
    let place = |ring: u32, step: u32| {
        let [down, across] = [ring, step].map(|count| count as f32 / around as f32 * TAU);
        Vec3::new(down.sin() * across.sin(), down.cos(), down.sin() * across.cos())
    };
    let positions: Vec<_> = (0..=rings).flat_map(|ring| (0..around).map(move |step| place(ring, step))).collect();
    let quad = |first: u32| {
        let next = first - first % around + (first + 1) % around;
        [[first, first + around, next + around], [first, next + around, next]]
    };
    let triangles = (0..rings * around).flat_map(quad).collect();
    Shapes::Mesh(Mesh { normals: positions.clone(), positions, triangles, ..Mesh::default() })
}

fn widened(mut loaded: Loaded, height: f64) -> Loaded {
    loaded.shot.camera.projection = Projection::Orthographic { height };
    loaded
}

#[test]
fn a_coarse_smooth_mesh_loses_no_light() {
    let glass = Material::Glass { ior: 1.5, absorption: Rgb::ZERO };
    for around in [4, 8] {
        for (material, expected) in [(Material::default(), 0.5), (glass.clone(), 1.0)] {
            expect(widened(with(load(true, &[WHITE]), coarse_ball(around), material), 0.9), expected);
        }
    }
}

#[test]
fn a_coarse_smooth_mesh_is_lit_as_its_normals_say() {
    let far_point = "[[light]]\ntype = 'point'\nposition = [1000, 300, 200]\nintensity = 3.55e6\n";
    for light in [&format!("{SUN}direction = [-1, -0.3, -0.2]\n"), far_point] {
        let mut loaded = widened(with(load(true, &[BLACK, light]), coarse_ball(10), Material::default()), 1.2);
        loaded.size = [64; 2];
        loaded.samples = 1;
        loaded.settings.antialias = false;
        loaded.settings.max_depth = 2;
        let film = loaded.render(Planes { layers: true, ..Planes::default() });
        for pixel in (0..64).flat_map(|y| film.row(y)) {
            let lit = 0.5 * pixel.layers().unwrap().normal.dot(Vec3::new(1.0, 0.3, 0.2).normalize()).max(0.0);
            assert!((pixel.color().x - lit).abs() < 0.01, "{}, expected {lit}", pixel.color().x);
        }
    }
}

#[test]
fn tilted_normals_let_no_light_through_a_sheet() {
    let Shapes::Mesh(mut sheet) = plate(50.0, 0.0, 1) else { unreachable!() };
    sheet.normals = vec![Vec3::new(0.8, 0.6, 0.0); 4];
    let from_below = load(true, &[BLACK, SUN, "direction = [-1, 0.2, 0]"]);
    expect(with(from_below, Shapes::Mesh(sheet.clone()), Material::default()), 0.0);
    expect(with(load(true, &[WHITE]), Shapes::Mesh(sheet), Material::diffuse(Rgb::ONE)), 1.0);
}

#[test]
fn of_two_faces_back_to_back_the_front_one_is_seen() {
    let turn = DQuat::from_scaled_axis(DVec3::new(0.3, 0.2, -0.4));
    let corners =
        [[-3.0, -2.0], [-3.1, 2.3], [2.9, 3.0], [3.3, -2.1]].map(|[x, z]| (turn * DVec3::new(x, 0.1, z)).as_vec3());
    let face = |triangles: [[u32; 3]; 2]| {
        Shapes::Mesh(Mesh { positions: corners.into(), triangles: triangles.into(), ..Mesh::default() })
    };
    // The back is cut along the other diagonal.
    let backed = with(widened(load(true, &[WHITE]), 2.0), face([[3, 2, 1], [3, 1, 0]]), Material::diffuse(Rgb::ZERO));
    expect(with(backed, face([[0, 1, 2], [0, 2, 3]]), Material::default()), 0.5);

    let back = "[[quad]]\ncorner = [-3, -0.7, -3]\nu = [6, 1, 0]\nv = [0, 0.7, 6]\nmaterial = { color = 0 }\n";
    let front = "[[quad]]\ncorner = [3, 1, 3]\nu = [0, -0.7, -6]\nv = [-6, -1, 0]\n";
    expect(widened(load(true, &[WHITE, back, front]), 2.0), 0.5);
}

#[test]
fn near_and_far_planes_cut_what_is_seen_and_not_its_shadow() {
    let roof = level(5.0, 0.5, "{ color = 0 }");
    let narrow = FieldOfView::Vertical(0.01);
    for projection in
        [Projection::Orthographic { height: 0.001 }, Projection::Perspective(narrow), Projection::Angular(narrow)]
    {
        let seen = |background: &str, near: f64, far: Option<f64>| {
            let mut loaded = load(true, &[background, FLOOR, &roof, SUN]);
            let camera = &mut loaded.shot.camera;
            camera.projection = projection;
            camera.near = near;
            camera.far = far;
            loaded
        };
        expect(seen(WHITE, 3.9, None), 0.0);
        expect(seen(WHITE, 4.1, Some(8.9)), 1.0);
        expect(seen(BLACK, 4.1, None), 0.0);
        assert!(mean(&seen(WHITE, 4.1, Some(9.1)).render(Planes::default())) > 0.45);
    }
}

/// The mean of a floor under `shapes`, and the greatest error of a pixel, with few samples.
fn under(shapes: Shapes, material: Material, transforms: &[DAffine3], repainted: bool) -> (f64, f64) {
    let mut loaded =
        with(load(false, &[BLACK, FLOOR]), shapes, if repainted { Material::default() } else { material.clone() });
    let stage = &mut loaded.shot.stage;
    let material = repainted.then(|| stage.add_material(material));
    stage.parts[0].placements =
        transforms.iter().map(|&transform| Placement { transform, material, _non_exhaustive: () }).collect();
    loaded.settings.max_depth = 2;
    let film = loaded.render(Planes::default());
    let mean = mean(&film);
    (mean, film.colors().iter().map(|color| (f64::from(color.x) / mean - 1.0).abs()).fold(0.0, f64::max))
}

#[test]
fn instances_light_by_their_outline_near_and_far() {
    let lamp = Material::Light { emission: Rgb::ONE.into() };
    // An uneven scale keeps spheres and capsules instanced. From below, these are ellipses of 1 by 2.
    let shapes = [
        Shapes::Cloud(vec![[0.0, 0.0, 0.0, 1.0]]),
        Shapes::Sticks(Sticks { ends: vec![[Vec3::ZERO; 2]], radius: 1.0, _non_exhaustive: () }),
    ];
    for (shapes, repainted) in shapes.into_iter().zip([false, true]) {
        let small = DAffine3::from_translation(DVec3::Y * 3.0) * DAffine3::from_scale(DVec3::new(-0.01, 0.005, 0.02));
        let (found, noise) = under(shapes.clone(), lamp.clone(), &[small], repainted);
        assert!((found / (0.5 * 0.01 * 0.02 / 9.0) - 1.0).abs() < 0.01 && noise < 0.05, "{found} {noise}");
        // A disc as wide as it is high fills half the sky. Here bounces and light samples share it.
        let disc = DAffine3::from_translation(DVec3::Y * 3.0) * DAffine3::from_scale(DVec3::new(3.0, 0.003, 3.0));
        let (found, _) = under(shapes, lamp.clone(), &[disc], repainted);
        assert!((found - 0.25).abs() < 0.003, "{found}");
    }
}

#[test]
fn millions_of_instanced_triangles_light_with_little_noise() {
    let lamp = Principled { emission: Rgb::ONE.into(), emits_both_sides: true, ..Principled::default() };
    let places = (0..300).map(|at| DVec3::new(f64::from(at % 20) - 9.5, 3.0, f64::from(at / 20) - 7.0));
    let transforms: Vec<_> = places.clone().map(DAffine3::from_translation).collect();
    let expected: f64 = places.map(|at| 0.5 * 4e-4 * 9.0 / at.length().powi(4) / std::f64::consts::PI).sum();
    let (found, noise) = under(plate(0.01, 0.0, 4000), lamp.into(), &transforms, false);
    assert!((found / expected - 1.0).abs() < 0.02 && noise < 0.2, "{found} for {expected}, {noise}");
}

#[test]
fn glowing_sticks_and_cut_outs_are_sampled() {
    let raised = [DAffine3::from_translation(DVec3::Y * 3.0)];
    let stick =
        Shapes::Sticks(Sticks { ends: vec![[Vec3::X * -0.02, Vec3::X * 0.02]], radius: 0.01, _non_exhaustive: () });
    let (found, noise) = under(stick, Material::Light { emission: Rgb::ONE.into() }, &raised, false);
    let outline = 0.04 * 0.02 + std::f64::consts::PI * 1e-4;
    assert!(
        (found / (0.5 * outline / 9.0 / std::f64::consts::PI) - 1.0).abs() < 0.01 && noise < 0.05,
        "{found} {noise}"
    );

    let veil =
        Principled { emission: Rgb::ONE.into(), emits_both_sides: true, opacity: 0.5.into(), ..Principled::default() };
    // Half of the rays stop at the near side, and a quarter at the far one.
    let (found, noise) = under(Shapes::Cloud(vec![[0.0, 0.0, 0.0, 0.03]]), veil.into(), &raised, false);
    assert!((found / (0.5 * 0.75 * 1e-4) - 1.0).abs() < 0.02 && noise < 0.1, "{found} {noise}");
}

#[test]
fn a_wild_texel_makes_no_light() {
    for texel in [f32::INFINITY, f32::NAN, 1e4, f32::MAX] {
        let picture = Picture { width: 2, height: 1, texels: Texels::Float(vec![[texel; 4], [0.5; 4]]) };
        let texture = Some(Texture::Image(ImageTexture::new(Arc::new(picture))));
        let wild = Material::Diffuse { color: Textured { value: Rgb::ONE, texture } };
        let scene = with(load(true, &[WHITE]), plate(1.0, 0.0, 1), wild);
        if texel.is_finite() {
            let found = mean(&scene.render(Planes::default()));
            assert!((0.0..=1.001).contains(&found), "{found}");
        } else {
            assert!(World::compile(scene.shot.stage).is_err_and(|error| error.to_string().contains("texel 0")));
        }
    }
}
