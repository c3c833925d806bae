//! The solvent-excluded surface, against closed forms and a brute force.

use crate::{
    Drawn, atoms, draw, gas, labels, lattice, points, refusal,
    triangles::{area, assert_near, closed_volume, corners, meshes},
    try_draw,
};
use spherule::{
    glam::{Vec2, Vec3, Vec4},
    internals::formats::particles::Frame,
    stage::{Material, Mesh},
};
use std::f64::consts::PI;

fn surface(frame: &Frame, keys: &str) -> Mesh {
    only_mesh(&draw(frame, &format!("style = 'surface'\n{keys}")))
}

fn only_mesh(drawn: &Drawn) -> Mesh {
    let [(_, mesh)] = meshes(drawn)[..] else { panic!("not one mesh") };
    mesh.clone()
}

/// Crowded balls with radii from 0.7 to 2.
fn unequal(count: usize, side: f32, seed: u64) -> Frame {
    let mut frame = Frame { has_radius: true, ..gas(count, side, seed) };
    frame.spheres.iter_mut().zip(0..).for_each(|(sphere, at)| sphere[3] = 0.7 + 0.13 * (at * 7 % 11) as f32);
    frame
}

#[test]
fn one_particle_is_a_sphere_at_any_scale_and_so_are_twins() {
    for radius in [1.7e-10, 1.7, 4e6] {
        let mesh = surface(&points([Vec3::ZERO; 2]), &format!("radius = {radius:e}"));
        assert_near(area(&mesh), 4.0 * PI * radius * radius, 0.002);
        assert_near(closed_volume([&mesh]), 4.0 / 3.0 * PI * radius.powi(3), 0.003);
        assert!(
            mesh.positions.iter().zip(&mesh.normals).all(|(&at, &normal)| (at / radius as f32).distance(normal) < 1e-5)
        );
    }
}

#[test]
fn two_atoms_are_joined_by_a_torus() {
    let mesh = surface(&atoms("C C", &[[-2.0, 0.0, 0.0], [2.0, 0.0, 0.0]]), "radius = 1.7");
    let ring = (3.1_f64 * 3.1 - 4.0).sqrt();
    let half_angle = (2.0_f64 / 3.1).asin();
    let spheres = 4.0 * PI * 1.7 * 1.7 * (1.0 + half_angle.sin());
    assert_near(area(&mesh), spheres + 4.0 * PI * 1.4 * (ring * half_angle - 1.4 * half_angle.sin()), 0.002);
    let neck: Vec<_> = mesh.positions.iter().zip(&mesh.normals).filter(|(at, _)| at.x.abs() < 0.89).collect();
    assert!(neck.len() > 500);
    for (at, &normal) in neck {
        let probe = (Vec2::new(at.y, at.z).normalize() * ring as f32).extend(0.0);
        assert!((at + normal * 1.4).distance(Vec3::new(0.0, probe.x, probe.y)) < 1e-4);
    }
}

#[test]
fn the_probe_touches_every_vertex_and_cuts_off_none() {
    for (seed, probe) in [(1, 1.4), (2, 0.5), (3, 3.0)] {
        let frame = unequal(40, 11.0, seed);
        let balls: Vec<_> = frame.spheres.iter().map(|&sphere| Vec4::from(sphere)).collect();
        let room =
            |at: Vec3| balls.iter().map(|ball| at.distance(ball.truncate()) - ball.w - probe).fold(9.0, f32::min);
        let on_sphere = |at: u32| {
            let z = (at as f32 + 0.5) / 1000.0 - 1.0;
            (Vec2::from_angle(at as f32 * 2.399_963) * (1.0 - z * z).sqrt()).extend(z)
        };
        let around = |&ball: &Vec4| (0..2000).map(move |at| ball.truncate() + on_sphere(at) * (ball.w + probe));
        let probes: Vec<_> = balls.iter().flat_map(around).filter(|&at| room(at) > -1e-4).collect();

        let mesh = surface(&frame, &format!("probe = {probe}"));
        assert!(closed_volume([&mesh]) > 0.0);
        let mut wrong = 0;
        for (&at, &normal) in mesh.positions.iter().zip(&mesh.normals).step_by(23) {
            let nearest = probes.iter().map(|probe| probe.distance_squared(at)).fold(f32::MAX, f32::min).sqrt();
            let errors = [room(at + normal * probe).abs(), probe - nearest];
            assert!(errors[0] < 0.2 && errors[1] < 0.06, "{errors:?}");
            wrong += usize::from(errors.iter().any(|&error| error > 0.005));
        }
        assert!(wrong * 23 * 100 < mesh.positions.len(), "{wrong}");
    }
}

#[test]
fn a_lattice_is_solid_although_many_circles_meet_in_each_point() {
    let mesh = surface(&lattice([5, 5, 5], 2.0), "radius = 1\nprobe = 1");
    let depth = |at: &Vec3| 5.0 - (at - 4.0).abs().max_element();
    assert!(closed_volume([&mesh]) > 512.0);
    // The probe rests on four particles, √2 above their centres.
    assert_near(
        mesh.positions
            .iter()
            .filter(|at| (*at - 4.0).abs().cmplt(Vec3::splat(3.5)).bitmask().count_ones() > 1)
            .map(depth)
            .fold(0.0, f32::max)
            .into(),
        2.0 - 2.0_f64.sqrt(),
        0.02,
    );
}

#[test]
fn with_no_probe_it_is_the_skin_of_the_spheres() {
    let mesh = surface(&points([Vec3::ZERO, Vec3::X]), "radius = 1\nprobe = 0");
    assert_near(area(&mesh), 6.0 * PI, 0.01);
}

#[test]
fn strays_and_giants_are_drawn_like_the_rest() {
    let near = points([Vec3::ZERO, Vec3::X * 20.0, Vec3::Y * 20.0]);
    let far = points([Vec3::ZERO, Vec3::splat(9000.0), Vec3::splat(-9000.0)]);
    let [near, far] = [near, far].map(|frame| area(&surface(&frame, "radius = 1")));
    assert_near(far, near, 0.002);

    let spheres = vec![[0.0, 0.0, 0.0, 12.0], [13.0, 0.0, 0.0, 1.0], [3.0, 0.0, 0.0, 1.0], [0.0, 13.0, 0.0, 1.0]];
    let mesh = surface(&Frame { spheres, has_radius: true, ..Frame::default() }, "columns.radius = 4");
    assert_near(closed_volume([&mesh]), 4.0 / 3.0 * PI * (1728.0 + 2.0), 0.002);

    let said = draw(&points([Vec3::ZERO, Vec3::X, Vec3::splat(1e20)]), "style = 'surface'\nradius = 1").said();
    assert!(said.contains("leaves out 1 particles"), "{said}");
}

#[test]
fn colours_and_finishes_change_along_the_plane_between_two_atoms() {
    let way = Vec3::new(0.6, 0.48, 0.64);
    let frame = atoms("C O", &[way.into(), (-way).into()]);
    let drawn = draw(&frame, "style = 'surface'\nradius = 1.6\nelements.O.material = 'mirror'");
    let (part, mesh) = meshes(&drawn)[0];
    closed_volume([mesh]);
    for (at, (triangle, corners)) in mesh.triangles.iter().zip(corners(mesh)).enumerate() {
        let side = if matches!(drawn.material(part, at), Material::Metal { .. }) { -1.0 } else { 1.0 };
        assert!(corners.iter().all(|corner| corner.dot(way) * side > -0.005));
        assert!(triangle.iter().all(|&corner| (mesh.colors[corner as usize].x == 0.25) == (side < 0.0)));
    }
}

#[test]
fn the_water_of_a_protein_is_left_out_unless_it_is_asked_for() {
    let places = [[0.0, 0.0, 0.0], [1.5, 0.0, 0.0], [2.2, 1.3, 0.0], [9.0, 0.0, 0.0]];
    let frame = Frame { residues: labels("ALA ALA ALA HOH"), types: labels("N CA C O"), ..atoms("N C C O", &places) };
    let has_water = |mesh: Mesh| mesh.positions.iter().any(|at| at.x > 8.0);
    let drawn = draw(&frame, "style = 'surface'");
    assert!(!has_water(only_mesh(&drawn)) && drawn.said().contains("leaves out water"));
    assert!(
        has_water(surface(&frame, "select = 'protein or water'")) && has_water(surface(&frame, "hide_water = false"))
    );
    assert!(!has_water(surface(&frame, "select = 'not element S'")));
    assert!(draw(&frame, "style = 'surface'\ncolor_by = 'x'").legend().unwrap().range[1] < 8.0);
    assert!(has_water(surface(&Frame { residues: labels("LIG LIG LIG HOH"), ..frame }, "")));
}

#[test]
fn a_movie_keeps_its_lattice_and_threads_change_nothing() {
    let keys = "style = 'surface'\nradius = 1.5";
    let first = gas(300, 20.0, 4);
    let mut later = first.clone();
    later.spheres.extend(gas(30, 9.0, 5).spheres.iter().map(|&[x, y, z, _]| [x + 40.0, y, z, 0.0]));
    let [one, many] = [1, 5].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| draw(&first, keys))
    });
    let later = only_mesh(&try_draw(later, keys, None, Some(&one.figure.fixed)).unwrap());
    let [one, many] = [one, many].map(|drawn| only_mesh(&drawn));
    assert!(one.positions == many.positions && one.triangles == many.triangles);
    assert_eq!(later.positions.iter().filter(|at| at.x < 25.0).count(), one.positions.len());
}

#[test]
fn keys_that_cannot_work_are_refused() {
    let refused = |keys: &str| refusal(&points([Vec3::splat(7.0)]), &format!("style = 'surface'\nradius = 1\n{keys}"));
    assert!(refused("probe = 1e9").contains("can be up to 20"));
    assert!(refused("surface_spacing = 1e-6").contains("larger `surface_spacing`"));
    assert!(refused("surface_spacing = 1e-9").contains("the triangles of a surface are more than the limit"));
    assert!(refused("surface_spacing = 1e20").contains("misses every particle"));
}
