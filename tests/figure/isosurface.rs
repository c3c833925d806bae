//! Levels of grids, against closed forms.

use crate::{
    Drawn, atoms, cube, draw, gas, refusal,
    triangles::{area, assert_near, closed_volume, meshes},
    try_draw, try_draw_for,
};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use spherule::{
    glam::{DMat3, DVec3},
    internals::{
        figure::{Occasion, SeenFocus, Sight},
        formats::particles::{Frame, Grid},
    },
    stage::Material,
};
use std::{f64::consts::PI, sync::Arc};

/// `count` points along each of the `steps`, with zero near their middle.
fn grid(count: usize, steps: [DVec3; 3], value: impl Fn(DVec3) -> f64) -> Grid {
    let matrix = DMat3::from_cols(steps[0], steps[1], steps[2]);
    let corner = matrix * DVec3::splat(0.37 - count as f64 / 2.0);
    let point = |at: usize| DVec3::from([1, count, count * count].map(|stride| (at / stride % count) as f64));
    let values = (0..count.pow(3)).map(|at| value(corner + matrix * point(at)) as f32).collect();
    Grid { corner, steps, size: [count; 3], values, names: Vec::new(), is_periodic: false }
}

fn square(count: usize, step: f64, value: impl Fn(DVec3) -> f64) -> Grid {
    grid(count, DVec3::AXES.map(|axis| axis * step), value)
}

fn bare(grid: Grid) -> Frame {
    Frame { grid: Some(Arc::new(grid)), ..Frame::default() }
}

fn volume(drawn: &Drawn) -> f64 {
    closed_volume(meshes(drawn).into_iter().map(|(_, mesh)| mesh))
}

#[track_caller]
fn assert_unit_sphere(grid: Grid, level: f64, tolerance: f64) {
    let drawn = draw(&bare(grid), &format!("iso = {level:e}"));
    let [(part, mesh)] = meshes(&drawn)[..] else { panic!("not one mesh") };
    assert_near(area(mesh), 4.0 * PI, 2.0 * tolerance);
    assert_near(volume(&drawn), 4.0 / 3.0 * PI, 3.0 * tolerance);
    for (position, normal) in mesh.positions.iter().zip(&mesh.normals) {
        let position = part.origin + position.as_dvec3();
        assert_near(position.length(), 1.0, tolerance);
        assert!(position.normalize().distance(normal.as_dvec3()) < 8.0 * tolerance);
    }
}

fn orbital(at: DVec3) -> f64 {
    at.z * (-at.length_squared()).exp()
}

#[test]
fn a_ball_is_round_on_coarse_skewed_and_left_handed_grids() {
    let gaussian = |at: DVec3| (-at.length_squared()).exp();
    let skewed = [DVec3::new(0.2, 0.0, 0.0), DVec3::new(0.12, 0.2, 0.0), DVec3::new(-0.05, 0.08, 0.15)];
    assert_unit_sphere(square(9, 0.45, gaussian), (-1.0_f64).exp(), 0.015);
    assert_unit_sphere(grid(24, skewed, gaussian), (-1.0_f64).exp(), 0.002);
    assert_unit_sphere(grid(24, [skewed[1], skewed[0], skewed[2]], gaussian), (-1.0_f64).exp(), 0.002);
    assert_unit_sphere(square(24, 0.2, |at| -1e-20 * gaussian(at)), 1e-20 * (-1.0_f64).exp(), 0.002);
}

#[test]
fn a_spike_makes_no_false_shells_and_a_distance_is_solid_where_it_is_small() {
    assert_unit_sphere(square(12, 0.3, |at| (6.0 * (1.0 - at.length())).exp()), 1.0, 0.015);
    assert_unit_sphere(square(16, 0.2, |at| at.length() - 1.0), 0.0, 0.002);
    assert_unit_sphere(square(16, 0.2, DVec3::length), 1.0, 0.002);
}

#[test]
fn noise_has_a_closed_surface() {
    // So large a grid is not divided, and its cubes have every pattern of signs.
    let mut grid = square(96, 1.0, |_| -1.0);
    for (at, sphere) in gas(8000, 2.0, 3).spheres.iter().enumerate() {
        grid.values[(at / 400 * 96 + at / 20 % 20) * 96 + at % 20] = sphere[0];
    }
    assert!((2500.0..4000.0).contains(&volume(&draw(&bare(grid), "iso = 0"))));
}

#[test]
fn a_periodic_grid_fills_its_cell_and_is_capped_at_its_faces() {
    let corner = square(20, 0.2, |_| 0.0).corner;
    let around_corners =
        |at: DVec3| (-((at - corner + 2.0).rem_euclid(DVec3::splat(4.0)) - 2.0).length_squared()).exp();
    let drawn = draw(&bare(Grid { is_periodic: true, ..square(20, 0.2, around_corners) }), "iso = 0.367879");
    let [(_, surface), (_, caps)] = meshes(&drawn)[..] else { panic!("not two meshes") };
    assert_near(area(surface), 4.0 * PI, 0.004);
    assert_near(area(caps), 6.0 * PI, 0.004);
    assert_near(volume(&drawn), 4.0 / 3.0 * PI, 0.005);
}

#[test]
fn an_orbital_has_two_colours_and_a_level_that_holds_most_of_it() {
    let grid = square(30, 0.2, orbital);
    let frame = Frame { grid: Some(Arc::new(grid.clone())), ..atoms("O", &[[0.0; 3]]) };
    let drawn = draw(&frame, "iso_colors = [[1, 0, 0], [0, 1, 0]]");
    for ((part, mesh), (side, color)) in
        meshes(&drawn).into_iter().zip([(1.0, [1.0, 0.0, 0.0]), (-1.0, [0.0, 1.0, 0.0])])
    {
        assert!(mesh.positions.iter().all(|at| (part.origin.z + f64::from(at.z)) * side > 0.0));
        assert!(closed_volume([mesh]) > 1.0 && drawn.color(part, 0).to_array() == color && part.opacity < 1.0);
    }
    let said = drawn.said();
    let level: f32 = said.split_once('±').unwrap().1.split(' ').next().unwrap().parse().unwrap();
    let held = |level: f32| grid.values.iter().filter(|it| it.abs() >= level).map(|it| it * it).sum::<f32>();
    assert!((0.8..0.9).contains(&(held(level) / held(0.0))) && meshes(&drawn).len() == 2, "{said}");

    let fainter = bare(square(30, 0.2, |at| 0.7 * orbital(at)));
    let later = try_draw(fainter.clone(), "", None, Some(&drawn.figure.fixed)).unwrap();
    assert_eq!(volume(&later), volume(&draw(&fainter, &format!("iso = {level}"))));
}

#[test]
fn a_mask_is_drawn_halfway_and_a_flat_density_leaves_its_cell_open() {
    let mask = draw(&bare(square(24, 0.1, |at| f64::from(at.length() < 1.0))), "");
    assert!(mask.said().contains("is at 0.5 "), "{}", mask.said());
    assert_near(volume(&mask), 4.0 / 3.0 * PI, 0.02);
    let flat = draw(&bare(square(24, 0.1, |at| 1000.0 - at.length_squared())), "");
    assert_near(volume(&flat), 0.2 * 2.4_f64.powi(3), 0.1);
    assert!(draw(&bare(square(4, 1.0, |_| 3.0)), "").said().contains("all of the grid is 3"));
    assert!(draw(&bare(square(4, 1.0, |at| 1e5 + 0.008 * f64::from(at.x > 0.0))), "").said().contains("too close"));
}

#[test]
fn keys_choose_the_field_the_material_and_the_opacity() {
    let mut both = square(12, 0.4, |at| (-at.length_squared()).exp());
    both.values.extend(square(12, 0.4, orbital).values);
    both.names = vec!["6".into(), "7".into()];
    let frame = Frame { grid: Some(Arc::new(both)), ..atoms("O", &[[0.0; 3]]) };
    assert!(draw(&frame, "").said().contains("the fields 6, 7, and 6 is drawn"));
    assert_eq!(meshes(&draw(&frame, "iso_field = 7")).len(), 2);
    assert!(refusal(&frame, "iso_field = 1").contains("it has 6, 7"));

    let opacities = |keys| Vec::from_iter(draw(&frame, keys).stage.parts.iter().map(|part| part.opacity));
    assert_eq!(opacities("opacity = 0.3"), [0.3, 1.0]);
    assert_eq!(opacities("opacity = 0.3\niso_opacity = 1"), [1.0, 1.0]);
    let drawn = draw(&frame, "iso_material = 'mirror'");
    assert!(matches!(drawn.material(meshes(&drawn)[0].0, 0), Material::Metal { color, .. } if color.value.x == 0.25));
}

#[test]
fn the_box_is_drawn_if_it_cuts_the_surface_or_is_asked_for() {
    let frame = bare(square(11, 0.3, |at| (-at.length_squared()).exp()));
    let edges = |keys| draw(&frame, keys).sticks();
    assert_eq!([edges("iso = 0.5").len(), edges("iso = 0.05").len()], [0, 12]);
    assert!(edges("cell = true").iter().all(|([from, to], _)| (from.distance(*to) - 3.0).abs() < 1e-6));
}

#[test]
fn it_is_repeated_with_the_atoms_and_cut_with_them() {
    let ball = Grid { corner: DVec3::splat(-0.074), ..square(20, 0.2, |at| (-at.length_squared()).exp()) };
    let total = |drawn: &Drawn| -> f64 {
        meshes(drawn).iter().map(|(part, mesh)| area(mesh) * part.placements.len() as f64).sum()
    };
    let middle = ball.corner + 1.926;
    let molecule = Frame { grid: Some(Arc::new(ball.clone())), ..atoms("O", &[middle.as_vec3().into()]) };
    let periodic = Some(Arc::new(Grid { is_periodic: true, ..ball.clone() }));
    let crystal = Frame { grid: periodic, cell: cube(4.0), is_unit_cell: true, ..molecule.clone() };
    for frame in [bare(ball), molecule, crystal] {
        let keys = "iso = 0.367879\nrepeat = [3, 1, 1]\n";
        let drawn = draw(&frame, keys);
        assert_near(total(&drawn), 12.0 * PI, 0.004);
        assert_near(meshes(&drawn)[0].0.bounds().size().x, 10.0, 0.002);
        let cut = format!("{keys}cut = [{{ normal = [1, 0, 0], point = [{}, 0, 0] }}]", middle.x + 4.5);
        assert_near(total(&draw(&frame, &cut)), 7.0 * PI, 0.004);
    }
}

#[test]
fn a_level_needs_a_grid_that_crosses_it() {
    let frame = bare(square(8, 1.0, |at| at.x.signum() * 2.0));
    let said = refusal(&frame, "iso = 3");
    assert!(said.starts_with("iso: ") && said.contains("from -2.0 to 2.0"), "{said}");
    assert!(refusal(&bare(square(4, 1.0, |at| 9.0 + at.x)), "iso = 1e-45").contains("the level 1e-45"));
    assert!(refusal(&gas(5, 1.0, 1), "iso = 3").contains("no grid"));
}

#[test]
fn a_metal_has_no_sticks_beside_its_density() {
    let density =
        Grid { corner: DVec3::ZERO, is_periodic: true, ..square(10, 0.28, |at| (-at.length_squared()).exp()) };
    let lithium = Frame { grid: Some(Arc::new(density)), ..crate::crystals::crystal(2.8, "Li", &[[0.0; 3]]) };
    let sticks = |keys: &str| draw(&lithium, &format!("iso = 0.5\ncell = false\n{keys}")).sticks().len();
    assert_eq!([sticks(""), sticks("style = 'ball-and-stick'").min(12)], [0, 12]);
}

/// The level that the note gives for a `profile` along the radius, with noise up to `noise`, and the volume within it.
fn default_level(noise: f32, profile: impl Fn(f64) -> f64) -> (f64, f64) {
    let mut grid = square(40, 0.05, |at| profile(at.length()));
    let mut random = Pcg64::seed_from_u64(1);
    grid.values.iter_mut().for_each(|value| *value += noise * random.random_range(-1.0..1.0_f32));
    let drawn = draw(&bare(grid), "");
    let said = drawn.said();
    (said.split_once("is at ").unwrap().1.split(' ').next().unwrap().parse().expect(&said), volume(&drawn))
}

fn ball(radius: f64) -> f64 {
    4.0 / 3.0 * PI * radius.powi(3)
}

#[test]
fn phases_and_distances_are_drawn_at_their_interface() {
    let assert_interface = |(level, volume): (f64, f64), expected: f64, radius: f64| {
        assert_eq!(level, expected);
        assert_near(volume, ball(radius), 0.04);
    };
    for (radius, steepness) in [(0.5, 20.0), (0.5, 10.0), (0.5, 4.0), (0.2, 10.0), (0.9, 10.0)] {
        assert_interface(default_level(0.0, |r| ((radius - r) * steepness).tanh()), 0.0, radius);
        assert_interface(default_level(0.0, |r| r - radius), 0.0, radius);
    }
    let step = |r: f64| 0.5 + 0.5 * ((0.7 - r) * 15.0).tanh();
    assert_interface(default_level(0.0, step), 0.5, 0.7);
    // The mirror image of the level would run through the noise of the lower phase, or around the bone.
    assert_interface(default_level(0.1, |r| 4.0 * step(r) - 1.0), 1.0, 0.7);
    assert_interface(default_level(50.0, |r| 1040.0 * step(r) - 1000.0 + 900.0 * f64::from(r < 0.25)), -500.0, 0.7);
}

#[test]
fn a_peak_or_a_dip_is_measured_from_its_background() {
    for (background, height, noise) in [(300.0, -50.0, 0.0), (300.0, 50.0, 0.0), (300.0, -50.0, 1.0), (-7.0, 2.0, 0.0)]
    {
        let (level, volume) = default_level(noise, |r| background + height * (-8.0 * r * r).exp());
        let share = (level - background) / height;
        assert!((0.1..0.35).contains(&share), "{level}");
        assert_near(volume, ball((share.ln() / -8.0).sqrt()), 0.05);
    }
}

#[test]
fn an_orbital_keeps_both_signs_on_a_slight_offset() {
    let area = |offset: f64| {
        let grid = square(30, 0.2, |at| at.z * (-at.length_squared()).exp() + offset);
        let drawn = try_draw_for(bare(grid), "", None, Occasion { sight: Sight::Counted, ..Occasion::default() });
        drawn.unwrap().figure.facts.area.unwrap()
    };
    assert_near(area(1e-3), area(0.0), 0.05);
}

#[test]
fn the_note_has_the_sign_of_the_only_level_that_is_drawn() {
    let (level, volume) = default_level(0.0, |r| 0.03 * (-8.0 * (r - 0.9).powi(2)).exp() - (-8.0 * r * r).exp());
    assert!((-0.5..-0.1).contains(&level) && volume > 0.0, "{level}");
}

#[test]
fn the_area_is_what_a_cut_leaves() {
    let grid = square(20, 0.2, |at| (-at.length_squared()).exp());
    for frame in [bare(grid.clone()), Frame { grid: Some(Arc::new(grid)), ..atoms("O", &[[0.0; 3]]) }] {
        let keys = "iso = 0.367879\ncut = [{ normal = [1, 0, 0], point = [0.5, 0, 0] }]";
        let drawn = try_draw_for(frame, keys, None, Occasion { sight: Sight::Counted, ..Occasion::default() });
        assert_near(drawn.unwrap().figure.facts.area.unwrap(), 3.0 * PI, 0.004);
    }
}

#[test]
fn an_opaque_surface_is_opened_before_a_focus() {
    let grid = square(20, 0.5, |at| (-at.length_squared() / 9.0).exp());
    let frame = Frame { grid: Some(Arc::new(grid)), ..atoms("O", &[[0.0; 3]]) };
    let crossings = |opacity: f64| {
        let keys = format!("iso = 0.367879\nfocus = 'all'\niso_opacity = {opacity}");
        let seen = SeenFocus::new(&[draw(&frame, &keys).figure.focus.unwrap()], DVec3::X * 50.0).unwrap();
        let occasion = Occasion { sight: Sight::Through(&seen), ..Occasion::default() };
        let drawn = try_draw_for(frame.clone(), &keys, None, occasion).unwrap();
        let [(part, mesh)] = meshes(&drawn)[..] else { panic!("not one mesh") };
        let places = || mesh.triangles.iter().map(|it| part.origin + mesh.positions[it[0] as usize].as_dvec3());
        [3.0, -3.0].map(|x| places().any(|place| place.distance(DVec3::X * x) < 1.0))
    };
    assert_eq!([crossings(1.0), crossings(0.7)], [[false, true], [true, true]]);
}
