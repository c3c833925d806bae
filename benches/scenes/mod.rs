//! The scenes and settings that several benchmarks share.
#![allow(dead_code, reason = "each benchmark uses only some")]

use criterion::{BenchmarkGroup, Criterion, SamplingMode, measurement::WallTime};
use rand::{RngExt, SeedableRng, seq::SliceRandom};
use rand_pcg::Pcg64;
use spherule::{
    World,
    glam::{DVec3, Vec3},
    load::{self, Loader},
    render::{Film, Planes, Renderer, Settings, Tile},
    stage::{Camera, Cloud, Material, Mesh, Part, Shapes, Stage},
};
use std::{f32::consts::TAU, path::Path, time::Duration};

pub type Group<'a> = BenchmarkGroup<'a, WallTime>;

/// Short measurements, which the command line can lengthen.
pub fn briefly() -> Criterion {
    let warm_up = Duration::from_millis(100);
    let measurement = Duration::from_millis(600);
    Criterion::default().sample_size(10).nresamples(2000).warm_up_time(warm_up).measurement_time(measurement)
}

/// A group for work that takes milliseconds or more.
pub fn group<'a>(criterion: &'a mut Criterion, name: &str) -> Group<'a> {
    let mut group = criterion.benchmark_group(name);
    group.sampling_mode(SamplingMode::Flat);
    group
}

/// Touching atoms on a face-centred lattice with pores through it, in no order, from -1 to 1 along each axis.
pub fn porous_metal(count: usize) -> Cloud {
    let mut random = Pcg64::seed_from_u64(1);
    // Half of the grid's points are on the lattice, and half of those are in pores.
    let side = (4.0 * count as f64).cbrt().ceil() as usize + 1;
    let spacing = 2.0 / side as f32;
    let points = (0..side.pow(3)).map(|at| [at % side, at / side % side, at / side / side]);
    let sites = points.filter(|[x, y, z]| (x + y + z) % 2 == 0);
    let sites = sites.map(|site| (Vec3::from(site.map(|index| index as f32)) + 0.5) * spacing - 1.0);
    let solidity = |site: Vec3| {
        let [x, y, z] = (site * TAU).to_array();
        x.sin() * y.cos() + y.sin() * z.cos() + z.sin() * x.cos()
    };
    let mut sites: Vec<_> = sites.map(|site| (solidity(site), site)).collect();
    sites.select_nth_unstable_by(count, |(a, _), (b, _)| b.total_cmp(a));
    sites.truncate(count);
    sites.shuffle(&mut random);
    let mut jitter = || (Vec3::from(random.random::<[f32; 3]>()) - 0.5) * 0.1 * spacing;
    sites.into_iter().map(|(_, site)| (site + jitter()).extend(0.72 * spacing).to_array()).collect()
}

/// A cloud as a binary PLY file.
pub fn ply(cloud: &Cloud) -> Vec<u8> {
    let properties = ["x", "y", "z", "radius"].map(|name| format!("property float {name}\n")).concat();
    let header =
        format!("ply\nformat binary_little_endian 1.0\nelement vertex {}\n{properties}end_header\n", cloud.len());
    header.bytes().chain(cloud.as_flattened().iter().flat_map(|value| value.to_le_bytes())).collect()
}

/// Steep hills of about `count` triangles with UVs, from -1 to 1 along x and z.
pub fn hills(count: usize) -> Mesh {
    let side = (count as f64 / 2.0).sqrt().round().max(1.0) as u32;
    let row = side + 1;
    let uvs: Vec<_> = (0..row * row).map(|at| [at % row, at / row].map(|index| index as f32 / side as f32)).collect();
    let height = |u: f32, v: f32| 0.3 * (19.0 * u).sin() * (17.0 * v).cos() + 0.02 * (230.0 * u + 170.0 * v).sin();
    let positions = uvs.iter().map(|&[u, v]| Vec3::new(2.0 * u - 1.0, height(u, v), 2.0 * v - 1.0)).collect();
    let corners = (0..side * side).map(|square| square / side * row + square % side);
    let triangles = corners.flat_map(|at| [[at, at + row, at + 1], [at + 1, at + row, at + row + 1]]).collect();
    Mesh { positions, triangles, uvs, ..Mesh::default() }
}

/// Grey shapes under the default sky. Their material is number 0.
pub fn stage_of(shapes: Shapes) -> Stage {
    Stage { materials: vec![Material::default()], parts: vec![Part::new(shapes, 0)], ..Stage::default() }
}

/// All that a picture needs, compiled.
pub struct Shoot {
    pub world: World,
    pub camera: Camera,
    pub settings: Settings,
}

impl Shoot {
    /// A view that shapes from -1 to 1 nearly fill.
    pub fn of(stage: Stage) -> Self {
        let camera = Camera::looking(DVec3::new(2.5, 2.2, 3.2), DVec3::ZERO, 22.0);
        Self {
            world: World::compile(stage).unwrap(),
            camera,
            settings: Settings { max_depth: 8, ..Settings::default() },
        }
    }

    pub fn built_in(name: &str) -> Self {
        let mut loader = Loader::new(load::open(Path::new(name), &[]).unwrap()).unwrap();
        let shot = loader.still().unwrap();
        Self { world: World::compile(shot.stage).unwrap(), camera: shot.camera, settings: loader.settings() }
    }

    /// A new film with this many samples in each pixel, and the rays that it took.
    pub fn frame(&self, size: [u32; 2], samples: u32) -> (Film, u64) {
        let mut film = Film::new(size, None, Tile::for_samples(samples), Planes::default()).unwrap();
        let rays = Renderer::new(&self.world, &self.camera, &self.settings).unwrap().render(&mut film, samples).rays;
        (film, rays)
    }
}
