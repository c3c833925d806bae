//! Light, backdrops and alpha through glass, against the Fresnel equations.

use crate::{
    Loaded,
    closed_forms::{BLACK, FLOOR, SUN, WHITE, expect, load},
    hard_cases::level,
    mean,
};
use spherule::{
    glam::{DVec3, Vec3},
    render::Planes,
};

const GLASS: &str = "{ type = 'glass' }";
const CLEAR: &str = "{ color = 1, transmission = 1, roughness = 0 }";
const SHEET: &str = "{ color = 1, transmission = 1, roughness = 0, thin = true }";

/// The reflectance of an index of 1.5, for light this many degrees from the normal.
fn reflectance(degrees: f64) -> f64 {
    let outer = degrees.to_radians().max(1e-6);
    let inner = (outer.sin() / 1.5).asin();
    let across = (outer - inner).sin() / (outer + inner).sin();
    let within = (outer - inner).tan() / (outer + inner).tan();
    (across * across + within * within) / 2.0
}

fn slab(bottom: f64, top: f64, material: &str) -> String {
    format!("[[box]]\nmin = [-40, {bottom}, -40]\nmax = [40, {top}, 40]\nmaterial = {material}\n")
}

fn ball(height: f64, radius: f64, material: &str) -> String {
    format!("[[sphere]]\ncenter = [0, {height}, 0]\nradius = {radius}\nmaterial = {material}\n")
}

fn sun(degrees: f64, angle: f64) -> String {
    format!("{SUN}direction = [{}, -1, 0]\nangle = {angle}\n", degrees.to_radians().tan())
}

/// The radiance of a floor so dark that it sends nothing back to the glass, over its colour.
fn on_dark_floor(scene: &[&str]) -> f64 {
    let floor = level(0.0, 50.0, "{ color = 0.001 }");
    let mut loaded = load(true, &[&[BLACK, &floor], scene].concat());
    loaded.shot.camera.from = DVec3::Y * 0.5;
    mean(&loaded.render(Planes::default())) * 1000.0
}

#[track_caller]
fn assert_near(found: f64, expected: f64, share: f64) {
    assert!((found - expected).abs() <= share * expected + 1e-6, "{found}, expected {expected}");
}

#[test]
fn a_sun_of_any_width_passes_a_window_once() {
    for (degrees, angle) in [(0.0, 0.0), (0.0, 0.53), (0.0, 40.0), (60.0, 0.0), (75.0, 2.0)] {
        let sun = sun(degrees, angle);
        let reflected = reflectance(degrees);
        let open = f64::to_radians(degrees).cos();
        assert_near(on_dark_floor(&[&sun, &level(1.0, 40.0, SHEET)]), open * (1.0 - reflected), 0.01);
        for material in [GLASS, CLEAR] {
            let through = open * (1.0 - reflected) / (1.0 + reflected);
            assert_near(on_dark_floor(&[&sun, &slab(1.0, 1.5, material)]), through, 0.01);
        }
    }
}

#[test]
fn a_very_wide_sun_lights_through_glass_as_the_same_sky_does() {
    // Bounces alone find a sky. They and shadow rays share a sun.
    let water = level(1.0, 40.0, GLASS);
    for glass in [slab(1.0, 1.5, GLASS), slab(1.0, 1.5, CLEAR), level(1.0, 40.0, SHEET), water] {
        let mut sky = load(true, &[WHITE, &level(0.0, 50.0, "{ color = 0.001 }"), &glass]);
        sky.shot.camera.from = DVec3::Y * 0.5;
        let of_sky = mean(&sky.render(Planes::default())) * 1000.0;
        assert_near(on_dark_floor(&[&sun(0.0, 179.9), &glass]), of_sky, 0.02);
    }
}

#[test]
fn a_window_tints_sunlight_along_the_refracted_way() {
    let tinted = slab(1.0, 2.0, "{ type = 'glass', color = 0.5 }");
    let kept = 0.5f64.powf(1.0 / (60f64.to_radians().sin() / 1.5).asin().cos());
    let reflected = reflectance(60.0);
    let expected = 0.5 * (1.0 - reflected).powi(2) * kept / (1.0 - (reflected * kept).powi(2));
    assert_near(on_dark_floor(&[&sun(60.0, 0.0), &tinted]), expected, 0.005);

    let veil = "{ color = 0.8, transmission = 0.5, roughness = 0.1, thin = true }";
    assert_near(on_dark_floor(&[SUN, &level(1.0, 40.0, veil)]), 0.96 * 0.8 * 0.5, 0.005);
    assert!(on_dark_floor(&[SUN, &level(1.0, 40.0, SHEET), &level(2.0, 40.0, "{ color = 0 }")]) < 1e-4);
}

#[test]
fn a_point_shines_through_flat_glass_as_a_small_lamp_does() {
    let window = slab(1.0, 2.0, GLASS);
    let pool = slab(-1.0, 3.0, GLASS);
    let around_lamp = slab(2.0, 90.0, GLASS);
    for (aside, glass) in
        [(0.0, &window), (4.0, &window), (0.0, &pool), (4.0, &pool), (0.0, &around_lamp), (3.0, &around_lamp)]
    {
        let point = format!("[[light]]\ntype = 'point'\nposition = [{aside}, 4, 0]\nintensity = 0.2827\n");
        // It reflects nothing, and has the same intensity.
        let lamp = format!("[[sphere]]\ncenter = [{aside}, 4, 0]\nradius = 0.3\nmaterial = {{ type = 'light' }}\n");
        let mut truth = load(true, &[BLACK, &level(0.0, 30.0, "{ color = 0.001 }"), glass, &lamp]);
        truth.shot.camera.from = DVec3::Y * 0.5;
        truth.samples = 1 << 15;
        assert_near(on_dark_floor(&[&point, glass]), mean(&truth.render(Planes::default())) * 1000.0, 0.04);
    }
}

#[test]
fn a_wall_under_water_gets_the_refracted_sun() {
    let wall = "[[quad]]\ncorner = [-0.1, -0.1, 0]\nu = [0.2, 0, 0]\nv = [0, 0.2, 0]\nmaterial = { color = 0.001 }\n";
    let outer = 70f64.to_radians();
    let inner = (outer.sin() / 1.5).asin();
    for angle in [0.0, 10.0] {
        let sun = format!("{SUN}direction = [0, -1, -{}]\nangle = {angle}\n", outer.tan());
        let mut loaded = load(true, &[BLACK, wall, &slab(-1.0, 1.0, GLASS), &level(-0.9, 39.0, "{ color = 0 }"), &sun]);
        loaded.shot.camera.from = DVec3::Z * 0.5;
        loaded.samples = 1 << 14;
        let expected = (1.0 - reflectance(70.0)) * outer.cos() * inner.tan();
        assert_near(mean(&loaded.render(Planes::default())) * 1000.0, expected, 0.04);
    }
}

#[test]
fn double_glazing_passes_what_four_faces_do() {
    let panes = slab(1.0, 1.1, GLASS) + &slab(1.2, 1.3, CLEAR);
    let reflected = reflectance(60.0);
    for angle in [0.0, 6.0] {
        assert_near(
            on_dark_floor(&[&sun(60.0, angle), &panes]),
            0.5 * (1.0 - reflected) / (1.0 + 3.0 * reflected),
            0.005,
        );
    }
}

#[test]
fn a_ball_focuses_a_wide_sun_and_not_a_bulb() {
    assert!(on_dark_floor(&[&sun(0.0, 20.0), &ball(3.0, 2.0, GLASS)]) > 5.0);
    let bulb = "[[light]]\ntype = 'point'\nposition = [0, 4, 0]\n";
    assert_near(on_dark_floor(&[bulb, &ball(4.0, 1.0, GLASS)]), 0.96 / 16.0, 0.005);
}

#[test]
fn a_ball_passes_no_more_sunlight_than_falls_on_it() {
    for (material, angle) in [(GLASS, 0.0), (GLASS, 20.0), (CLEAR, 20.0)] {
        let lit = |scene: &[&str]| {
            let mut loaded = load(true, &[&[BLACK, FLOOR, &sun(0.0, angle)], scene].concat());
            loaded.shot.camera.from = DVec3::Y * 0.1;
            loaded.shot.camera.projection = spherule::stage::Projection::Orthographic { height: 4.0 };
            mean(&loaded.render(Planes::default()))
        };
        // The ball covers a fifth of the view.
        let share = lit(&[&ball(1.5, 1.0, material)]) / lit(&[]);
        assert!((0.95..1.01).contains(&share), "{share} for {material} at {angle}");
    }
}

fn before_backdrop(glass: &str) -> Loaded {
    let mut loaded = load(true, &[BLACK, SUN, "direction = [1, 0, 0]\n", glass]);
    loaded.shot.stage.backdrop = Some(Vec3::ONE);
    loaded
}

#[test]
fn the_backdrop_and_the_alpha_show_through_glass() {
    let frosted = "{ color = 1, transmission = 1, roughness = 0.25, thin = true }";
    for glass in [level(0.0, 9.0, SHEET), level(0.0, 9.0, frosted), level(0.0, 9.0, GLASS), ball(0.0, 1.0, CLEAR)] {
        // All that the first face lets in comes out somewhere.
        expect(before_backdrop(&glass), 0.96);
        let film = before_backdrop(&glass).render(Planes { alpha: true, ..Planes::default() });
        assert!((film.pixel(3, 3).alpha() - 0.04).abs() < 0.01 && mean(&film) < 0.002, "{glass}");
    }
    expect(before_backdrop(&level(0.0, 9.0, "{ type = 'metal' }")), 0.0);

    let green = level(0.0, 9.0, "{ color = [0.25, 1, 0.5], transmission = 1, roughness = 0, thin = true, ior = 1 }");
    let film = before_backdrop(&green).render(Planes { alpha: true, ..Planes::default() });
    let on_white = film.pixel(3, 3).color() + (1.0 - film.pixel(3, 3).alpha());
    assert!(on_white.abs_diff_eq(Vec3::new(0.25, 1.0, 0.5), 0.01), "{on_white}");
}

#[test]
fn only_glass_that_a_path_is_in_absorbs() {
    let lamp = level(0.0, 1.0, "{ type = 'light' }");
    let tinted = |color: f64| format!("{{ type = 'glass', ior = 1, color = {color} }}");
    // Panes behind the camera, and seen from their back.
    expect(load(true, &[BLACK, &lamp, &level(12.0, 90.0, &tinted(0.5))]), 1.0);
    let facing_down =
        format!("[[quad]]\ncorner = [-1, 4, -1]\nu = [2, 0, 0]\nv = [0, 0, 2]\nmaterial = {}\n", tinted(0.5));
    expect(load(true, &[BLACK, &lamp, &facing_down]), 1.0);

    let solid = "{ color = 1, roughness = 0, transmission = 1, ior = 1.001, tint = 0.8 }";
    expect(load(true, &[BLACK, &lamp, &ball(6.0, 1.0, solid)]), 0.64);
    let faint = "{ color = 1, roughness = 0, transmission = 1, ior = 1, tint = 0.5, opacity = 0.5 }";
    expect(load(true, &[BLACK, &lamp, &ball(6.0, 0.5, faint)]), 0.75);
    let nested = [3.0, 2.0, 1.0].map(|radius| ball(4.0, radius, &tinted(1.0 - radius / 10.0))).concat();
    expect(load(true, &[BLACK, &lamp, &nested]), (0.7f64 * 0.8 * 0.9).powi(2));
    let overlapping: String = (0..6).map(|step| ball(3.0 + f64::from(step) * 0.2, 1.0, "'green'")).collect();
    expect(load(true, &[BLACK, &format!("materials.green = {}\n", tinted(0.8)), &lamp, &overlapping]), 0.8f64.powi(3));
}

#[test]
fn no_solid_gains_light_in_a_furnace() {
    for ior in [0.5, 1.0, 1.5, 2.5, 30.0] {
        for (transmission, roughness) in [(0.0, 0.5), (0.3, 0.0), (0.5, 0.1), (0.9, 0.3), (1.0, 0.1)] {
            let material =
                format!("{{ color = 1, ior = {ior}, transmission = {transmission}, roughness = {roughness} }}");
            let mut loaded = load(true, &[WHITE, &ball(0.0, 0.0006, &material)]);
            loaded.samples = 256;
            let found = mean(&loaded.render(Planes::default()));
            let least = if ior < 3.0 { 0.7 } else { 0.0 };
            assert!((least..1.015).contains(&found), "{found} for {material}");
        }
    }
}
