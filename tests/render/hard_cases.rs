//! Scenes in which rounding, ties or a poor guess could lose light.

use crate::{
    Loaded,
    closed_forms::{BLACK, FLOOR, SUN, WHITE, expect, load},
    mean,
};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use spherule::{
    World,
    glam::{DAffine3, DVec3, Quat, Vec3},
    render::Planes,
    stage::{Material, Mesh, Part, Placement, Principled, Projection, Shapes},
};

/// A square of `half` its side around the y axis, cut into `strips` along x, facing up.
pub fn plate(half: f32, y: f32, strips: u32) -> Shapes {
    let side = |strip: u32| half * (2.0 * strip as f32 / strips as f32 - 1.0);
    let positions = (0..=strips).flat_map(|strip| [-half, half].map(|x| Vec3::new(x, y, side(strip)))).collect();
    let triangles =
        (0..strips).flat_map(|strip| [[0, 2, 1], [1, 2, 3]].map(|corners| corners.map(|at| 2 * strip + at))).collect();
    Shapes::Mesh(Mesh { positions, triangles, ..Mesh::default() })
}

pub fn with(mut loaded: Loaded, shapes: Shapes, material: Material) -> Loaded {
    let material = loaded.shot.stage.add_material(material);
    loaded.shot.stage.parts.push(Part::new(shapes, material));
    loaded
}

pub fn level(y: f64, half: f64, material: &str) -> String {
    format!(
        "[[quad]]\ncorner = [-{half}, {y}, -{half}]\nu = [0, 0, {0}]\nv = [{0}, 0, 0]\nmaterial = {material}\n",
        2.0 * half
    )
}

/// A wide lamp at this height that faces down.
fn ceiling(y: f64, emission: &str) -> String {
    format!(
        "[[quad]]\ncorner = [-900, {y}, -900]\nu = [1800, 0, 0]\nv = [0, 0, 1800]\nmaterial = {{ emission = {emission}, type = 'light' }}\n"
    )
}

#[test]
fn slivers_are_shaded_where_they_are_hit() {
    let lit = load(true, &[BLACK, "[[light]]\ntype = 'point'\nposition = [0, 0.05, 0]\nintensity = 0.007854"]);
    expect(with(lit, plate(1.0, 0.0, 5000), Material::default()), 0.5);
}

/// Turns the camera and the vertices themselves, so that their rounding follows no axis.
fn turned(mut loaded: Loaded, random: &mut Pcg32) -> Loaded {
    let turn = Quat::from_scaled_axis(Vec3::from_array(random.random()) * 4.0 - 2.0);
    for part in &mut loaded.shot.stage.parts {
        let Shapes::Mesh(mesh) = &mut part.shapes else { panic!("only meshes are turned") };
        mesh.positions.iter_mut().for_each(|position| *position = turn * *position);
        // A normal is least precise when it is taken at the sharpest corner.
        mesh.triangles.iter_mut().for_each(|corners| corners.rotate_left(random.random_range(0..3)));
    }
    loaded.shot.camera.from = turn.as_dquat() * loaded.shot.camera.from;
    loaded
}

#[test]
fn turned_slivers_shade_neither_themselves_nor_their_neighbours() {
    let mut random = Pcg32::seed_from_u64(1);
    for strips in [[101; 4], [701; 4], [3001; 4]].concat() {
        let mut lit = with(load(true, &[WHITE]), plate(1.0, 0.0, strips), Material::default());
        lit.shot.camera.projection = Projection::Orthographic { height: 1.4 };
        expect(turned(Loaded { samples: 64, ..lit }, &mut random), 0.5);
    }
}

#[test]
fn a_lamp_of_turned_slivers_gives_all_of_its_light() {
    let mut random = Pcg32::seed_from_u64(2);
    // The form factor of a square as wide as twice its height above the point.
    let seen = 4.0 / std::f64::consts::PI * 0.5f64.sqrt() * 0.5f64.sqrt().atan();
    for strips in [1, 701, 701, 3001] {
        let glow =
            Principled { color: Vec3::ZERO.into(), ior: 1.0, emission: Vec3::ONE.into(), ..Principled::default() };
        let floor = with(load(false, &[BLACK]), plate(0.5, 0.0, 1), Material::default());
        let mut lit = with(floor, plate(2.0, 2.0, strips), glow.into());
        let Shapes::Mesh(lamp) = &mut lit.shot.stage.parts[1].shapes else { unreachable!() };
        lamp.triangles.iter_mut().for_each(|corners| corners.reverse());
        expect(turned(lit, &mut random), 0.5 * seen);
    }
}

#[test]
fn huge_grounds_and_far_lamps_keep_contact_shadows() {
    // Light from 45 degrees, and a small black ball that hangs low beside the view and shades it.
    let ball = "[[sphere]]\ncenter = [0.02, 0.02, 0]\nradius = 0.01\nmaterial = { color = 0 }\n";
    let sunlit = load(true, &[BLACK, ball, SUN, "direction = [-1, -1, 0]"]);
    expect(with(sunlit, plate(1e6, 0.0, 1), Material::default()), 0.0);
    let lamp = "[[sphere]]\ncenter = [1e6, 1e6, 0]\nradius = 1e-3\nmaterial = { type = 'light', emission = 2e18 }\n";
    expect(load(true, &[BLACK, FLOOR, ball, lamp]), 0.0);
    expect(load(true, &[BLACK, FLOOR, lamp]), 0.5 * 0.5f64.sqrt());
}

#[test]
fn a_planet_has_a_ground_with_or_without_its_moon() {
    let planet = "[[sphere]]\ncenter = [0, -6.4e7, 0]\nradius = 6.4e7\n";
    expect(load(false, &[BLACK, SUN, planet]), 0.5);
    expect(load(false, &[BLACK, SUN, planet, "[[sphere]]\ncenter = [3.8e9, 1e9, 0]\nradius = 1.7e7"]), 0.5);
}

#[test]
fn a_far_camera_keeps_its_aim_over_any_ground() {
    for ground in [
        "[[sphere]]\ncenter = [0, -1e9, 0]\nradius = 1e9\nmaterial = { color = 0 }\n",
        &level(0.0, 1e9, "{ color = 0 }"),
    ] {
        let mut loaded = load(
            true,
            &[BLACK, ground, "[[sphere]]\ncenter = [0, 1, 0]\nradius = 0.00025\nmaterial = { type = 'light' }"],
        );
        loaded.shot.camera.from = DVec3::new(3e6, 1e6, 2e6);
        loaded.shot.camera.to = DVec3::Y;
        expect(loaded, std::f64::consts::PI / 16.0);
    }
}

#[test]
fn a_frosted_mesh_passes_as_much_of_a_lamp_as_a_frosted_quad() {
    let lamp = level(-1.0, 0.1, "{ type = 'light', emission = 100 }");
    let quad =
        load(true, &[BLACK, &lamp, &level(0.0, 50.0, "{ color = 1, transmission = 1, thin = true, roughness = 0.8 }")]);
    let frosted = Principled {
        color: Vec3::ONE.into(),
        transmission: 1.0.into(),
        thin: true,
        roughness: 0.8.into(),
        ..Principled::default()
    };
    expect(
        with(load(true, &[BLACK, &lamp]), plate(50.0, 0.0, 21), frosted.into()),
        mean(&quad.render(Planes::default())),
    );
}

#[test]
fn a_clear_decal_opens_no_hole_in_what_it_lies_on() {
    let clear = "{ color = 0, ior = 1, opacity = 0.2 }";
    let black = "{ color = 0 }";
    expect(load(true, &[WHITE, &level(0.0, 2.0, clear), &level(0.0, 2.0, clear), &level(0.0, 2.0, black)]), 0.0);
    expect(load(true, &[WHITE, &level(0.0, 2.0, clear), &level(0.0, 2.0, clear)]), 0.64);

    let mut loaded = load(true, &[WHITE]);
    let veil = Principled { color: Vec3::ZERO.into(), ior: 1.0, opacity: 0.0.into(), ..Principled::default() };
    let placements = [0.0, 9.0].map(|x| Placement {
        transform: DAffine3::from_translation(DVec3::X * x) * DAffine3::from_scale(DVec3::splat(0.7)),
        material: None,
        _non_exhaustive: (),
    });
    for material in [veil.into(), Material::diffuse(Vec3::ZERO)] {
        loaded = with(loaded, plate(1.0, 0.3, 20_001), material);
        loaded.shot.stage.parts.last_mut().unwrap().placements = placements.into();
    }
    loaded.samples = 16;
    expect(loaded, 0.0);
}

#[test]
fn tinted_glass_absorbs_around_what_is_inside_it() {
    let tank = |top: f64| {
        format!(
            "[[box]]\nmin = [-5, -1, -5]\nmax = [5, {top}, 5]\nmaterial = {{ type = 'glass', ior = 1, color = 0.8 }}\n"
        )
    };
    let lamp = level(0.0, 1.0, "{ type = 'light' }");
    let ice = "[[sphere]]\ncenter = [0, 3, 0]\nradius = 1\nmaterial = { type = 'glass', ior = 1 }";
    expect(load(true, &[BLACK, &lamp, &tank(5.0), ice]), 0.8f64.powi(3));
    expect(load(true, &[BLACK, &lamp, &tank(20.0)]), 0.8f64.powi(9));
}

#[test]
fn a_checked_lamp_lights_with_the_checks_that_are_seen() {
    let checks =
        ceiling(10.0, "{ type = 'checker', size = 10, colors = [0, 1] }").replace("-900", "0").replace("1800", "10");
    let mut seen = load(true, &[BLACK, &checks]);
    seen.shot.camera.from = DVec3::new(5.0, 1.0, 5.0);
    seen.shot.camera.to = DVec3::new(5.0, 10.0, 5.0);
    // A square whose corner is overhead at the height of its side fills 0.1385 of the cosine-weighted sky.
    expect(load(true, &[BLACK, FLOOR, &checks]), 0.5 * 0.1385 * mean(&seen.render(Planes::default())));
}

#[test]
fn a_lamp_flush_with_a_ceiling_shines() {
    expect(
        with(load(true, &[BLACK, FLOOR, &ceiling(10.1, "1")]), plate(900.0, 10.1, 3), Material::diffuse(Vec3::ZERO)),
        0.5,
    );
}

#[test]
fn a_bright_lamp_that_lights_nothing_starves_no_other() {
    let point = "[[light]]\ntype = 'point'\nposition = [0, 1, 0]\n";
    expect(
        load(
            true,
            &[
                BLACK,
                FLOOR,
                point,
                "[[light]]\ntype = 'spot'\nposition = [1, 1, 0]\ndirection = [0, 1, 0]\nintensity = 1e12",
            ],
        ),
        0.5,
    );
    let mut hidden =
        load(true, &[BLACK, FLOOR, point, "[[light]]\ntype = 'point'\nposition = [0, -1, 0]\nintensity = 1e12"]);
    hidden.settings.max_depth = 2;
    expect(hidden, 0.5);
}

#[test]
fn a_shape_beyond_the_range_of_f32_is_refused() {
    let loaded = load(true, &[FLOOR, "[[sphere]]\ncenter = [0, 0, 0]\nradius = 1e25"]);
    assert!(World::compile(loaded.shot.stage).is_err_and(|error| error.to_string().contains("2e25 across")));
}
