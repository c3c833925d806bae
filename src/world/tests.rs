//! Every way of tracing, held against a brute force in f64.

use super::Filter;
use super::*;
use crate::{
    SimdLevel,
    bvh::{Beams, NO_HIT, Query, Rays},
    math::{Column, Task, WAVE, Width, kernel},
    shading::{Points, lights::FAR},
    stage::{self, Form, Material, Mesh, Part, Placement, Quadrics, Shapes, Stage, Sticks},
};
use crate::{shading::Lens, stage::Camera};
use bytemuck::zeroed_box;
use glam::{DAffine3, DQuat, DVec3, Vec3};
use proptest::prelude::{ProptestConfig, any, proptest};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

type Line = (DVec3, DVec3);

/// Traces lines of the scene. With `leaving`, each is then traced again from its hit, in that direction.
struct Probe<'a> {
    world: &'a World,
    lines: &'a [Line],
    query: Query,
    beams: Option<Beams>,
    leaving: Option<&'a dyn Fn(usize, Vec3) -> Vec3>,
}

impl Task for Probe<'_> {
    /// The distance and the shape of each hit.
    type Output = Vec<Option<(f64, u32)>>;

    fn run<W: Width>(self, w: W) -> Self::Output {
        let Self { world, lines, query, beams, leaving } = self;
        let mut rays = zeroed_box::<Rays>();
        let mut tracer = world.tracer();
        let alpha_random = zeroed_box::<Column>();
        rays.count = lines.len();
        for (ray, (origin, direction)) in lines.iter().enumerate() {
            rays.origin.set_one(ray, world.space.point(*origin).as_vec3());
            rays.direction.set_one(ray, direction.as_vec3());
            rays.distance.0[ray] = FAR.to_bits();
        }
        let lens = Lens::new(&Camera::looking(DVec3::Z, DVec3::ZERO, 30.0), [1, 1], &world.space, &[]);
        let filter = Filter {
            alpha_random: Some(&alpha_random),
            lens: &lens,
            has_cut_outs: world.has_cut_outs_for(&lens),
            interior: None,
            lines_of_sight: None,
        };
        world.trace(w, &mut rays, &mut tracer, query, beams, filter);
        if let Some(leaving) = leaving {
            let mut points = zeroed_box::<Points>();
            world.find_surfaces(w, &rays, &mut points, tracer.inside.as_deref_mut());
            for ray in 0..rays.count {
                rays.direction.set_one(ray, leaving(ray, points.normal.one(ray)));
                rays.distance.0[ray] = (if rays.shape.0[ray] == NO_HIT { -1.0 } else { FAR }).to_bits();
            }
            let next = &mut *rays;
            kernel!(
                w,
                w.groups(next.count)
                    .for_each(|at| next.origin.set(at, points.spawn_origin(at, next.direction.get(at))))
            );
            world.trace(w, &mut rays, &mut tracer, query, None, filter);
        }
        let hit = |ray: usize| (f64::from(rays.distance.one(ray)) / world.space.scale, rays.shape.0[ray]);
        (0..rays.count).map(|ray| Some(hit(ray)).filter(|hit| hit.1 != NO_HIT)).collect()
    }
}

fn probe<'a>(world: &'a World, lines: &'a [Line]) -> Probe<'a> {
    Probe { world, lines, query: Query::Nearest, beams: None, leaving: None }
}

fn empty_stage() -> Stage {
    Stage { materials: vec![Material::default()], ..Stage::default() }
}

fn in_cube(random: &mut Pcg32) -> DVec3 {
    DVec3::from_array([(); 3].map(|()| random.random_range(-1.0..1.0)))
}

fn direction(random: &mut Pcg32) -> DVec3 {
    in_cube(random).normalize()
}

/// The oracle: where a line first meets each shape of a stage, by the school formulas.
fn brute_force(stage: &Stage, (origin, direction): Line) -> Option<f64> {
    fn roots(a: f64, half_b: f64, c: f64) -> [f64; 2] {
        [-1.0, 1.0].map(|sign| (-half_b + sign * (half_b * half_b - a * c).sqrt()) / a)
    }
    fn ball((origin, direction): Line, center: DVec3, radius: f64) -> [f64; 2] {
        let from = origin - center;
        roots(direction.length_squared(), from.dot(direction), from.length_squared() - radius * radius)
    }
    fn flat((origin, direction): Line, corner: DVec3, u: DVec3, v: DVec3, inside: fn(f64, f64) -> bool) -> Option<f64> {
        let solved = glam::DMat3::from_cols(u, v, -direction).inverse() * (origin - corner);
        (solved.x >= 0.0 && solved.y >= 0.0 && inside(solved.x, solved.y)).then_some(solved.z)
    }
    /// Its radius goes from 1 at z = -1 to `top` at z = 1.
    fn frustum((origin, direction): Line, top: f64) -> impl Iterator<Item = f64> {
        let radius = move |z: f64| 1.0 + (top - 1.0) * (z + 1.0) / 2.0;
        let from = origin.with_z(radius(origin.z));
        let along = direction.with_z((top - 1.0) / 2.0 * direction.z);
        let product = |a: DVec3, b: DVec3| a.x * b.x + a.y * b.y - a.z * b.z;
        let side = roots(product(along, along), product(from, along), product(from, from));
        let caps = [-1.0, 1.0].into_iter().filter_map(move |z| {
            let t = (z - origin.z) / direction.z;
            ((origin + direction * t).truncate().length() <= radius(z)).then_some(t)
        });
        side.into_iter().filter(move |t| (origin.z + direction.z * t).abs() <= 1.0).chain(caps)
    }
    let mut hits: Vec<f64> = Vec::new();
    let line = (origin, direction);
    hits.extend(
        stage
            .spheres
            .iter()
            .filter(|sphere| sphere.radius != 0.0)
            .flat_map(|sphere| ball(line, sphere.center, sphere.radius)),
    );
    hits.extend(stage.quads.iter().filter_map(|quad| flat(line, quad.corner, quad.u, quad.v, |u, v| u.max(v) <= 1.0)));
    for (part, copy) in stage.parts.iter().flat_map(|part| part.placements.iter().map(move |copy| (part, copy))) {
        let to_local = copy.transform.inverse();
        let line @ (origin, direction) = (to_local.transform_point3(origin), to_local.transform_vector3(direction));
        match &part.shapes {
            Shapes::Cloud(cloud) => {
                hits.extend(cloud.iter().flat_map(|row| ball(line, Vec3::from_slice(row).into(), row[3].into())))
            }
            Shapes::Mesh(mesh) => hits.extend(mesh.triangles.iter().filter_map(|corners| {
                let [a, b, c] = corners.map(|corner| DVec3::from(mesh.positions[corner as usize]));
                flat(line, a, b - a, c - a, |u, v| u + v <= 1.0)
            })),
            Shapes::Quadrics(Quadrics { form, spheres, axes, _non_exhaustive: () }) => {
                for (sphere, &[x, y, z]) in spheres.iter().zip(axes) {
                    let to_unit = (glam::Mat3::from_cols(x, y, z) * sphere[3]).as_dmat3().inverse();
                    let line = (to_unit * (origin - Vec3::from_slice(sphere).as_dvec3()), to_unit * direction);
                    match form {
                        Form::Ellipsoid => hits.extend(ball(line, DVec3::ZERO, 1.0)),
                        Form::Cylinder => hits.extend(frustum(line, 1.0)),
                        Form::Cone => hits.extend(frustum(line, 0.0)),
                    }
                }
            }
            Shapes::Sticks(Sticks { ends, radius, _non_exhaustive: () }) => {
                for [from, to] in ends.iter().map(|ends| ends.map(DVec3::from)) {
                    let axis = (to - from).normalize();
                    let radius = f64::from(*radius);
                    let offset = (origin - from).reject_from(axis);
                    let drift = direction.reject_from(axis);
                    let height = |t: &f64| (origin + direction * t - from).dot(axis) / from.distance(to);
                    let body =
                        roots(drift.length_squared(), offset.dot(drift), offset.length_squared() - radius * radius);
                    hits.extend(body.into_iter().filter(|t| (0.0..=1.0).contains(&height(t))));
                    hits.extend(ball(line, from, radius).into_iter().filter(|t| height(t) < 0.0));
                    hits.extend(ball(line, to, radius).into_iter().filter(|t| height(t) > 1.0));
                }
            }
        }
    }
    hits.into_iter().filter(|t| *t > 0.0).min_by(f64::total_cmp)
}

/// Quadrics of the `form` with that number, turned and stretched at random.
fn quadrics(form: usize, spheres: Vec<[f32; 4]>, random: &mut Pcg32) -> Shapes {
    let axes = |_| {
        let turn = DQuat::from_scaled_axis(in_cube(random) * 3.0);
        DVec3::AXES.map(|axis| (turn * axis * random.random_range(0.1..1.0)).as_vec3())
    };
    let axes = spheres.iter().map(axes).collect();
    Shapes::Quadrics(Quadrics {
        form: [Form::Ellipsoid, Form::Cylinder, Form::Cone][form],
        spheres,
        axes,
        _non_exhaustive: (),
    })
}

/// Shapes of all kinds around `middle`: coincident, nested, huge, tiny and of no size.
fn clutter(random: &mut Pcg32, middle: DVec3, unit: f64) -> Stage {
    let mut stage = empty_stage();
    let count = |random: &mut Pcg32| [0, 1, 5, 30, 300, 5000][random.random_range(0..6)];
    let size = |random: &mut Pcg32| {
        [0.0, 1e-4, 0.02, 0.02, 0.05, 0.05][random.random_range(0..6)] * random.random_range(0.5..2.0)
    };
    for _ in 0..count(random).min(300) {
        let sphere = stage::Sphere::new(middle + in_cube(random) * unit, size(random) * unit, 0);
        stage.spheres.extend([sphere, sphere, stage::Sphere { radius: sphere.radius * -0.5, ..sphere }]);
        let [u, v] = [(); 2].map(|()| direction(random) * size(random) * unit * 3.0);
        stage.quads.push(stage::Quad { corner: middle + in_cube(random) * unit, u, v, material: 0 });
    }
    stage.spheres.extend(
        random.random_bool(0.5).then(|| stage::Sphere::new(middle - DVec3::Y * 1001.0 * unit, 1000.0 * unit, 0)),
    );
    for kind in 0..6 {
        let points: Vec<Vec3> = (0..count(random)).map(|_| in_cube(random).as_vec3()).collect();
        let mut near = |point: Vec3| point + (direction(random) * size(random) * 3.0).as_vec3();
        let shapes = match kind {
            0 => Shapes::Cloud(points.iter().map(|point| point.extend(near(Vec3::ZERO).x).to_array()).collect()),
            1 => Shapes::Sticks(Sticks {
                ends: points.iter().map(|point| [*point, near(*point) + 0.01]).collect(),
                radius: 0.01,
                _non_exhaustive: (),
            }),
            3.. => {
                let spheres: Vec<_> =
                    points.iter().map(|point| point.extend(near(Vec3::ZERO).x.abs()).to_array()).collect();
                quadrics(kind - 3, spheres, random)
            }
            _ => Shapes::Mesh(Mesh {
                positions: points.iter().flat_map(|point| [*point, near(*point), near(*point)]).collect(),
                triangles: (0..points.len() as u32).map(|index| [0, 1, 2].map(|corner| 3 * index + corner)).collect(),
                ..Mesh::default()
            }),
        };
        let copies = [1, 1, 3, 15][random.random_range(0..4)];
        let uneven = random.random_bool(0.5);
        let placements = (0..copies).map(|_| {
            let scale = if uneven { DVec3::new(-0.5, 1.0, 0.3) } else { DVec3::splat(0.7) };
            let turn = DQuat::from_scaled_axis(in_cube(random) * 3.0);
            let transform =
                DAffine3::from_scale_rotation_translation(scale * unit, turn, middle + in_cube(random) * unit);
            Placement { transform, material: None, _non_exhaustive: () }
        });
        stage.parts.push(Part { placements: placements.collect(), ..Part::new(shapes, 0) });
    }
    stage
}

/// Runs of 64 lines, each run close together, and some along an axis.
fn bundles(random: &mut Pcg32, middle: DVec3, unit: f64) -> Vec<Line> {
    let mut lines = Vec::new();
    for bundle in 0..6 {
        let origin = in_cube(random);
        let aim = direction(random);
        let spread = [0.0, 0.003, 0.03, 1.0][bundle % 4];
        for _ in 0..64 {
            let aim = if spread == 0.0 { DVec3::NEG_Z } else { (aim + in_cube(random) * spread).normalize() };
            lines.push((middle + (origin + in_cube(random) * 0.05) * unit, aim.as_vec3().into()));
        }
    }
    lines
}

fn far_place(random: &mut Pcg32) -> (DVec3, f64) {
    let unit = 10f64.powi(random.random_range(-12..=12));
    (in_cube(random) * unit * [0.0, 3.0, 1e7][random.random_range(0..3)], unit)
}

/// Long, thin shapes of each kind that follow no axis. Every one has a twin in the same place.
fn straws(random: &mut Pcg32) -> Stage {
    let mut stage = empty_stage();
    let mut mesh = Mesh::default();
    let mut sticks = Sticks { radius: 0.001, ..Sticks::default() };
    for _ in 0..20 {
        let corner = in_cube(random);
        let u = (direction(random).signum() + in_cube(random) * 0.5) * 0.8;
        let v = direction(random) * 0.005;
        stage.quads.extend([stage::Quad { corner, u, v, material: 0 }; 2]);
        sticks.ends.extend([[corner + v * 2.0, corner + v * 2.0 + u].map(|end| end.as_vec3()); 2]);
        let apex = u * random.random_range(0.0..1.0) + v;
        let base = corner + u.cross(v) * 0.5;
        let first = mesh.positions.len() as u32;
        mesh.positions.extend([base, base + u, base + apex].map(|point| point.as_vec3()));
        mesh.triangles.extend([[first, first + 1, first + 2]; 2]);
    }
    stage.parts = vec![Part::new(Shapes::Mesh(mesh), 0), Part::new(Shapes::Sticks(sticks), 0)];
    stage
}

/// Holds `lines` against the brute force, and every other way of tracing them against that one.
fn assert_every_traversal_agrees(stage: &Stage, lines: &[Line], unit: f64, random: &mut Pcg32) -> World {
    let world = World::compile(stage.clone()).unwrap();
    let hits = SimdLevel::default().run(probe(&world, lines));
    for (&(origin, direction), hit) in lines.iter().zip(&hits).step_by(3) {
        let agrees = |origin: DVec3| match (brute_force(stage, (origin, direction)), hit) {
            (Some(exact), Some((found, _))) => (exact - found).abs() <= 1e-4 * unit + 1e-3 * exact,
            (exact, hit) => exact.is_none() && hit.is_none(),
        };
        // A line that grazes a shape may go either way, as a line beside it would.
        assert!(agrees(origin) || (0..64).any(|_| agrees(origin + in_cube(random) * 1e-5 * unit)), "{hit:?}");
    }
    for level in SimdLevel::available() {
        assert_eq!(level.run(probe(&world, lines)), hits);
        let beams = Some(Beams { rays: 64, waist: random.random_range(0.0..(unit * world.space.scale) as f32) });
        assert_eq!(level.run(Probe { beams, ..probe(&world, lines) }), hits);
        let blocked = level.run(Probe { query: Query::Any, ..probe(&world, lines) });
        assert!(blocked.iter().map(Option::is_some).eq(hits.iter().map(Option::is_some)));
    }
    // So few rays make no list, and each walks alone.
    let few = lines.chunks(15).step_by(5).flat_map(|few| SimdLevel::default().run(probe(&world, few)));
    assert!(few.eq(hits.chunks(15).step_by(5).flatten().copied()));
    world
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 0, ..ProptestConfig::with_cases(32) })]

    #[test]
    fn every_traversal_agrees_with_brute_force(seed in any::<u64>()) {
        let random = &mut Pcg32::seed_from_u64(seed);
        let (middle, unit) = far_place(random);
        let stage = clutter(random, middle, unit);
        let lines = bundles(random, middle, unit);
        assert_every_traversal_agrees(&stage, &lines, unit, random);
    }

    #[test]
    fn shapes_in_many_leaves_are_hit_as_if_whole(seed in any::<u64>()) {
        let random = &mut Pcg32::seed_from_u64(seed);
        let stage = straws(random);
        let mut lines = bundles(random, DVec3::ZERO, 1.0);
        // Lines that are sure to hit, many of them at a grazing angle.
        lines.extend((0..1024).map(|line| {
            let stage::Quad { corner, u, v, .. } = stage.quads[line % stage.quads.len()];
            let aim = (u * (line % 3) as f64 * 5.0 + direction(random)).normalize();
            (corner + u * random.random_range(0.0..1.0) + v * 0.3 - aim, aim.as_vec3().into())
        }));
        let world = assert_every_traversal_agrees(&stage, &lines, 1.0, random);
        for_each_set!(world.geometries[0], set => {
            let mut shapes = Vec::from_iter(set.sources.iter().filter(|&&index| index != crate::bvh::VACANT));
            shapes.sort();
            assert!(shapes.iter().zip(0..).all(|(&&index, expected)| index == expected), "each is in one slot");
            assert!(set.sources.len() >= 3 * shapes.len(), "they are split");
        });
    }

    #[test]
    fn spheres_that_overlap_heavily_or_coincide_are_hit_as_any_others(seed in any::<u64>()) {
        let random = &mut Pcg32::seed_from_u64(seed);
        let spread = [1e-6, 0.003, 0.03][random.random_range(0..3)];
        let core = in_cube(random) * 0.3;
        let sphere = |_| (core + in_cube(random) * spread).extend(0.4 + random.random_range(0.0..spread)).as_vec4().to_array();
        let mut cloud = Vec::from_iter((0..1500).map(sphere));
        cloud.extend([[0.7, 0.7, 0.7, 0.3]; 500]);
        let mut stage = empty_stage();
        stage.parts.push(Part::new(Shapes::Cloud(cloud), 0));
        let mut lines = bundles(random, DVec3::ZERO, 1.0);
        // Along the outline, where a ball that is too small would lose hits.
        let aim = DVec3::from(direction(random).as_vec3());
        let side = aim.any_orthonormal_vector();
        lines.extend((0..256).map(|step| (core + side * (0.4 + spread * f64::from(step) / 100.0) - aim * 2.0, aim)));
        let world = assert_every_traversal_agrees(&stage, &lines, 1.0, random);
        assert!(world.geometries[0].lists.Cloud.sources.len() < 1900, "few of the twins are kept");
    }

    #[test]
    fn a_ray_that_leaves_a_convex_shape_does_not_hit_it_again(seed in any::<u64>()) {
        let random = &mut Pcg32::seed_from_u64(seed);
        let (middle, unit) = far_place(random);
        for kind in 0..9 {
            // A speck draws the world's origin away from the shape, and makes a sphere near it a giant.
            let mut stage = empty_stage();
            let speck = middle + direction(random) * unit * if kind == 0 { 1.000_1 } else { random.random_range(2.0..1000.0) };
            stage.spheres.push(stage::Sphere::new(speck, unit * 1e-9, 0));
            let [a, b, c] = [(); 3].map(|()| direction(random));
            let transform = DAffine3::from_scale_rotation_translation(DVec3::splat(unit), DQuat::from_scaled_axis(c), middle);
            let part = |shapes, transform| Part { placements: vec![Placement { transform, material: None, _non_exhaustive: () }], ..Part::new(shapes, 0) };
            match kind {
                0 | 1 => stage.spheres.push(stage::Sphere::new(middle, unit, 0)),
                2 => stage.quads.push(stage::Quad { corner: middle - (a + b) * unit, u: a * 2.0 * unit, v: b * 2.0 * unit, material: 0 }),
                3 => stage.parts.push(part(Shapes::Sticks(Sticks { ends: vec![[a.as_vec3(), -a.as_vec3()]], radius: 0.2, _non_exhaustive: () }), transform)),
                4 => stage.parts.push(part(Shapes::Cloud(vec![[0.0, 0.0, 0.0, 1.0]]), transform * DAffine3::from_scale(DVec3::new(1.0, 0.1, 3.0)))),
                6.. => stage.parts.push(part(quadrics(kind - 6, vec![[0.0, 0.0, 0.0, 1.0]], random), transform)),
                _ => {
                    let mesh = Mesh { positions: [a, b, -a - b].map(|at| at.as_vec3()).into(), triangles: vec![[0, 1, 2]], ..Mesh::default() };
                    stage.parts.push(part(Shapes::Mesh(mesh), transform));
                }
            }
            let world = World::compile(stage).unwrap();
            let towards = (0..WAVE).map(|_| (direction(random), in_cube(random) * 0.5, 10f64.powf(random.random_range(0.7..3.0))));
            let lines: Vec<Line> = towards.map(|(aim, at, distance)| (middle + (at - aim * distance) * unit, aim)).collect();
            let turns: Vec<_> = (0..WAVE).map(|_| (direction(random).as_vec3(), 10f32.powf(random.random_range(-4.0..1.0)))).collect();
            let leaving = |ray: usize, normal: Vec3| (turns[ray].0.cross(normal).normalize() + normal * turns[ray].1).normalize();
            assert!(SimdLevel::default().run(probe(&world, &lines)).iter().any(Option::is_some));
            let again = SimdLevel::default().run(Probe { leaving: Some(&leaving), ..probe(&world, &lines) });
            assert_eq!(again.iter().flatten().count(), 0, "kind {kind}");
        }
    }

    #[test]
    fn no_ray_escapes_a_closed_mesh(seed in any::<u64>()) {
        let random = &mut Pcg32::seed_from_u64(seed);
        let rings = random.random_range(2..40u32);
        let around = random.random_range(3..40u32);
        let turn = DQuat::from_scaled_axis(in_cube(random) * f64::from(random.random_range(0..2)));
        let center = in_cube(random) * 3.0;
        let vertex = |ring: u32, step: u32| {
            let [down, east] = [f64::from(ring) / f64::from(2 * rings), f64::from(step) / f64::from(around)].map(|turns| turns * std::f64::consts::TAU);
            let width = if ring == rings { 0.0 } else { down.sin() };
            (center + turn * DVec3::new(width * east.cos(), down.cos(), width * east.sin())).as_vec3()
        };
        let index = |ring: u32, step: u32| ring * around + step % around;
        let cells = |rings| (0..rings).flat_map(|ring| (0..around).map(move |step| (ring, step)));
        let mesh = Mesh {
            positions: cells(rings + 1).map(|(ring, step)| vertex(ring, step)).collect(),
            triangles: cells(rings).flat_map(|(r, s)| [[index(r, s), index(r + 1, s), index(r, s + 1)], [index(r, s + 1), index(r + 1, s), index(r + 1, s + 1)]]).collect(),
            ..Mesh::default()
        };
        let lines = (0..WAVE).map(|ray| {
            let [a, b, _] = mesh.triangles[random.random_range(0..mesh.triangles.len())].map(|at| DVec3::from(mesh.positions[at as usize]));
            let origin = center + in_cube(random) * 0.1;
            let target = a.lerp(b, random.random_range(0.0..1.0) * (ray % 2) as f64);
            (origin, (target - origin).normalize())
        });
        let (lines, turns): (Vec<Line>, Vec<Vec3>) = (lines.collect(), (0..WAVE).map(|_| direction(random).as_vec3()).collect());
        let world = World::compile(Stage { parts: vec![Part::new(Shapes::Mesh(mesh), 0)], ..empty_stage() }).unwrap();
        let leaving = |ray: usize, normal: Vec3| (normal + turns[ray] * 0.99).normalize();
        for leaving in [None, Some(&leaving as &dyn Fn(usize, Vec3) -> Vec3)] {
            let hits = SimdLevel::default().run(Probe { leaving, ..probe(&world, &lines) });
            assert_eq!(hits.iter().flatten().count(), WAVE, "after a bounce: {}", leaving.is_some());
        }
    }
}

#[test]
fn garbage_is_never_hit_and_hides_nothing() {
    let mut cloud =
        [[f32::NAN, 0.0, 0.0, 1.0], [0.0, 0.0, f32::INFINITY, 1.0], [0.0, 0.0, 0.0, f32::NAN], [0.0; 4]].repeat(3000);
    // So many in one place, and a row that thins out without end, are the worst cases for a tree's depth.
    cloud.extend([[0.0, 0.0, -5.0, 1.0]].repeat(10_000));
    cloud.extend((0..100).map(|step| [3.0 * 1.4f32.powi(step), 0.0, 0.0, 1.0]));
    let mesh = Mesh {
        positions: vec![Vec3::NAN, Vec3::X, Vec3::Y, Vec3::X],
        triangles: vec![[0, 1, 2], [1, 2, 3]],
        ..Mesh::default()
    };
    let flattened =
        Placement { transform: DAffine3::from_scale(DVec3::new(1.0, 0.0, 1.0)), material: None, _non_exhaustive: () };
    let flat = Part { placements: vec![flattened], ..Part::new(Shapes::Cloud(vec![[0.0, 0.0, 0.0, 1.0]]), 0) };
    let parts = vec![Part::new(Shapes::Cloud(cloud), 0), Part::new(Shapes::Mesh(mesh), 0), flat];
    let world = World::compile(Stage { parts, ..empty_stage() }).unwrap();
    let hits = SimdLevel::default()
        .run(probe(&world, &[(DVec3::Z, DVec3::NEG_Z), (DVec3::NAN, DVec3::X), (DVec3::Z, DVec3::NAN)]));
    assert_eq!(hits.iter().map(|hit| hit.map(|hit| hit.0)).collect::<Vec<_>>(), [Some(5.0), None, None]);
}
