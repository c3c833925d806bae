//! Lights, volumes, motion, cut-outs, instances and layers, each against its formula.

use crate::{Loaded, mean};
use spherule::{
    glam::{DAffine3, DVec3, Vec3},
    render::{Film, Planes},
    stage::{
        ImageTexture, Material, Mesh, Part, Picture, Placement, Principled, Shapes, Sphere, Texels, Texture, Textured,
    },
};
use std::{f64::consts::PI, sync::Arc};

pub const BLACK: &str = "background = { type = 'color', color = 0 }\n";
pub const WHITE: &str = "background = { type = 'color', color = 1 }\n";
/// It reflects half of its irradiance over π.
pub const FLOOR: &str = "[[quad]]\ncorner = [-50, 0, -50]\nu = [0, 0, 100]\nv = [100, 0, 0]\n";
pub const SUN: &str = "[[light]]\ntype = 'sun'\n";

/// A narrow view of the origin from low down on the side, or from straight above.
pub fn load(from_above: bool, scene: &[&str]) -> Loaded {
    let from = if from_above { "[0, 9, 0]" } else { "[0, 1, 9]" };
    let head = format!(
        "image = {{ width = 8, height = 8 }}\nrender = {{ samples = 1024 }}\n\
         camera = {{ from = {from}, to = [0, 0, 0], projection = 'orthographic', height = 0.001 }}\n"
    );
    Loaded::new((head + &scene.concat()).parse().unwrap())
}

#[track_caller]
pub fn expect(loaded: Loaded, expected: f64) {
    let found = mean(&loaded.render(Planes::default()));
    assert!((found - expected).abs() <= 0.01 * expected + 1e-6, "{found}, expected {expected}");
}

#[test]
fn point_and_spot_lights_fall_off_with_the_square() {
    let lit = 0.5 * 0.8 / 25.0;
    expect(load(true, &[BLACK, FLOOR, "[[light]]\ntype = 'point'\nposition = [3, 4, 0]"]), lit);
    let spot = |angles: &str| load(true, &[BLACK, FLOOR, "[[light]]\ntype = 'spot'\nposition = [3, 4, 0]\n", angles]);
    expect(spot("inner_angle = 40\nouter_angle = 50"), lit);
    expect(spot("outer_angle = 60"), lit * 0.6 * 0.6);
    expect(spot("outer_angle = 30"), 0.0);
}

#[test]
fn a_few_points_give_their_light_in_every_sample() {
    let point = |x, intensity| format!("[[light]]\ntype = 'point'\nposition = [{x}, 4, 0]\nintensity = {intensity}");
    let lit = |scene: &[&str]| Loaded { samples: 1, ..load(true, scene) }.render(Planes::default()).colors();
    let lamps = [point(3, "[9, 0, 0]"), point(-3, "[0, 2, 0]"), point(0, "[0, 0, 1]")];
    let together = lit(&[BLACK, FLOOR, &lamps.join("\n")]);
    for (channel, lamp) in lamps.iter().enumerate() {
        for (alone, together) in lit(&[BLACK, FLOOR, lamp]).iter().zip(&together) {
            assert!((together[channel] / alone[channel] - 1.0).abs() < 1e-4, "{together} and {alone}");
        }
    }
}

#[test]
fn a_wide_sun_gives_its_irradiance() {
    expect(load(true, &[BLACK, FLOOR, SUN, "angle = 90"]), 0.5);
}

#[test]
fn ten_thousand_lamps_add_up_with_little_noise() {
    let mut loaded = load(true, &[BLACK, FLOOR]);
    let lamp = loaded.shot.stage.add_material(Material::Light { emission: Vec3::splat(1000.0).into() });
    let centers = (0..10_000).map(|at| DVec3::new(f64::from(at % 100) - 49.5, 2.0, f64::from(at / 100) - 49.5));
    loaded.shot.stage.spheres.extend(centers.clone().map(|center| Sphere::new(center, 0.005, lamp)));
    let expected: f64 =
        centers.map(|center| 0.5 * 1000.0 * 0.005f64.powi(2) * center.y / center.length().powi(3)).sum();
    loaded.samples = 256;
    let film = loaded.render(Planes::default());
    assert!((mean(&film) / expected - 1.0).abs() < 0.02);
    assert!(film.colors().iter().all(|color| (f64::from(color.x) / expected - 1.0).abs() < 0.25));
}

#[test]
fn a_textured_lamp_lights_by_its_texture() {
    // Half of a wide ceiling is dark, in a pattern far finer than its height.
    let lamp = "[[quad]]\ncorner = [-1e3, 10, -1e3]\nu = [2e3, 0, 0]\nv = [0, 0, 2e3]\n\
                material = { type = 'light', emission = { type = 'checker', size = 0.1 } }";
    expect(load(true, &[BLACK, FLOOR, lamp]), 0.25);
}

#[test]
fn smoke_and_tinted_glass_dim_light_with_depth() {
    let smoke = "[[volume]]\nmin = [-1, 2, -1]\nmax = [1, 4, 1]\ndensity = 0.5\ncolor = 0\n";
    expect(load(true, &[WHITE, smoke]), (-1f64).exp());
    expect(
        load(true, &[WHITE, smoke, "[[volume]]\ncenter = [0, 4, 0]\nradius = 1\ndensity = 0.25\ncolor = 0"]),
        (-1.5f64).exp(),
    );
    expect(load(false, &[BLACK, FLOOR, SUN, smoke]), 0.5 * (-1f64).exp());
    expect(load(true, &[WHITE, "[[volume]]\ncenter = [0, 8, 0]\nradius = 3\ndensity = 1"]), 1.0);
    let reflected = 0.04;
    let left = 0.25;
    let expected = reflected + (1.0 - reflected) * (1.0 - reflected) * left / (1.0 - reflected * left);
    expect(
        load(true, &[WHITE, "[[sphere]]\ncenter = [0, 0, 0]\nradius = 1\nmaterial = { type = 'glass', color = 0.5 }"]),
        expected,
    );
}

#[test]
fn a_moving_sphere_covers_a_point_for_part_of_the_time() {
    let ball = "[[sphere]]\ncenter = [-4, 3, 0]\nradius = 1\nmotion = [8, 0, 0]\nmaterial = { color = 0 }\n";
    expect(load(true, &[WHITE, ball]), 0.75);
    expect(load(false, &[BLACK, FLOOR, SUN, ball]), 0.5 * 0.75);
}

#[test]
fn cut_outs_pass_their_share_of_rays_and_shadows() {
    let veil = "[[sphere]]\ncenter = [0, 3, 0]\nradius = 1\nmaterial = { type = 'principled', color = 0, ior = 1, opacity = 0.3 }\n";
    expect(load(true, &[WHITE, veil]), 0.49);
    expect(load(false, &[BLACK, FLOOR, SUN, veil]), 0.5 * 0.49);
}

#[test]
fn ambient_occlusion_is_the_open_share_of_the_sky() {
    let occluded = |distance: f64| {
        let mut loaded = load(false, &[FLOOR, "[[sphere]]\ncenter = [0, 2, 0]\nradius = 1"]);
        loaded.settings.integrator = spherule::render::Integrator::AmbientOcclusion { distance };
        loaded
    };
    expect(occluded(f64::INFINITY), 0.75);
    expect(occluded(0.9), 1.0);
}

/// A square in the plane y = 0, with u along +x and v along -z.
fn square(normal: Vec3) -> Shapes {
    let uvs = vec![[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];
    let positions = uvs.iter().map(|[u, v]| Vec3::new(2.0 * u - 0.8, 0.0, 1.0 - 2.0 * v)).collect();
    // So many triangles that copies of it are instanced.
    let triangles = [[0, 1, 2], [0, 2, 3]].into_iter().chain(std::iter::repeat_n([0; 3], 70_000)).collect();
    Shapes::Mesh(Mesh {
        positions,
        triangles,
        normals: vec![normal; 4],
        uvs,
        colors: vec![Vec3::new(1.0, 0.5, 0.25); 4],
        ..Mesh::default()
    })
}

fn first_hits(material: Material, shapes: Shapes, transforms: &[DAffine3]) -> Film {
    let mut loaded = load(true, &[WHITE]);
    let stage = &mut loaded.shot.stage;
    let own = stage.add_material(Material::default());
    let material = Some(stage.add_material(material));
    let placements =
        transforms.iter().map(|&transform| Placement { transform, material, _non_exhaustive: () }).collect();
    stage.parts.push(Part { placements, ..Part::new(shapes, own) });
    loaded.render(Planes { alpha: true, layers: true, ..Planes::default() })
}

#[test]
fn layers_show_the_first_hit_whether_it_is_instanced_or_not() {
    let squashed = DAffine3::from_translation(DVec3::Y * 2.0) * DAffine3::from_scale(DVec3::new(-2.0, 1.0, 1.0));
    for transforms in [&[squashed][..], &[DAffine3::from_translation(DVec3::X * 9.0), squashed]] {
        let film = first_hits(Material::diffuse(Vec3::splat(0.8)), square(Vec3::new(0.6, 0.8, 0.0)), transforms);
        let layers = film.pixel(3, 3).layers().unwrap();
        assert!(layers.normal.abs_diff_eq(Vec3::new(-0.3, 0.8, 0.0).normalize(), 1e-5), "{layers:?}");
        assert!(
            layers.albedo.abs_diff_eq(Vec3::new(0.8, 0.4, 0.2), 1e-6) && (layers.depth - 7.0).abs() < 1e-5,
            "{layers:?}"
        );
        assert_eq!((layers.id, film.pixel(3, 3).alpha()), (transforms.len() as u32, 1.0));
    }
}

#[test]
fn a_normal_map_tilts_towards_its_red_and_green() {
    let tilted = Vec3::new(0.48, 0.6, 0.64);
    let picture =
        Picture { width: 1, height: 1, texels: Texels::Float(vec![(tilted * 0.5 + 0.5).extend(1.0).to_array()]) };
    let normal = Textured { value: 1.0, texture: Some(Texture::Image(ImageTexture::new(Arc::new(picture)))) };
    let turned = DAffine3::from_rotation_y(PI / 2.0);
    for transforms in [&[turned][..], &[DAffine3::from_translation(DVec3::X * 9.0), turned]] {
        let film = first_hits(
            Principled { normal: normal.clone(), ..Principled::default() }.into(),
            square(Vec3::Y),
            transforms,
        );
        let found = film.pixel(3, 3).layers().unwrap().normal;
        assert!(found.abs_diff_eq(Vec3::new(-0.6, 0.64, -0.48), 1e-5), "{found}");
    }
}

#[test]
fn a_closed_room_lets_no_light_in() {
    for turn in ["[0, 0, 0]", "[10, 20, 30]"] {
        let room = format!(
            "[[box]]\nmin = [-11, -12, -13]\nmax = [14, 15, 16]\nrotate = {turn}\nmaterial = {{ color = 1 }}\n"
        );
        assert_eq!(mean(&load(true, &[WHITE, &room, SUN]).render(Planes::default())), 0.0);
    }
}
