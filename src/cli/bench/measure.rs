//! Times one workload on the current pool.

use super::{report::Run, workload::Workload};
use crate::{
    Result, SimdLevel, World,
    output::{Destination, Look},
    render::{Film, Planes, Renderer, Settings, Tile},
    stage::Camera,
};
use std::time::Instant;
use xxhash_rust::xxh3::Xxh3;

/// The work is the same on any number of threads, so many threads repeat it more often.
const LEAST_REPEATS: usize = 3;
const LEAST_SECONDS: f64 = 1.0;
const MOST_REPEATS: usize = 200;

/// A workload that has been loaded and compiled.
pub struct Subject {
    pub name: String,
    pub size: [u32; 2],
    pub samples: u32,
    pub warnings: Vec<String>,
    world: World,
    camera: Camera,
    settings: Settings,
    look: Look,
    load_s: f64,
    build_s: f64,
}

impl Subject {
    /// Fails if one of `outputs` is among the files that it reads.
    pub fn prepare(workload: &Workload, outputs: &[&Destination]) -> Result<Self> {
        let began = Instant::now();
        let (mut loader, shot) = workload.load()?;
        let load_s = began.elapsed().as_secs_f64();
        Destination::check_apart(outputs, &loader.inputs())?;
        let began = Instant::now();
        let world = World::compile(shot.stage)?;
        let build_s = began.elapsed().as_secs_f64();
        let warnings = loader.take_warnings();
        let scene = loader.scene();
        Ok(Self {
            name: workload.name(),
            size: [scene.image.width, scene.image.height],
            samples: scene.render.samples,
            warnings,
            world,
            camera: shot.camera,
            settings: loader.settings(),
            look: Look::new(&scene.image, &[]),
            load_s,
            build_s,
        })
    }

    /// Renders the picture several times, each from an empty film.
    pub fn measure(&self, simd: SimdLevel, tile: Tile, repeats: Option<u16>) -> Result<Run> {
        let renderer = Renderer::new(&self.world, &self.camera, &self.settings)?.with_simd(simd);
        let is_enough = |times: &[f64]| match repeats {
            Some(repeats) => times.len() >= repeats.into(),
            None if times.len() < LEAST_REPEATS => false,
            None => times.len() >= MOST_REPEATS || times.iter().sum::<f64>() >= LEAST_SECONDS,
        };
        let mut times = Vec::new();
        let mut hashes = Vec::new();
        let mut rays = 0;
        while !is_enough(&times) {
            let mut film =
                Film::new(self.size, self.look.window(), tile, Planes { guides: false, ..self.look.planes() })?;
            let began = Instant::now();
            rays = renderer.render(&mut film, self.samples).rays;
            times.push(began.elapsed().as_secs_f64());
            hashes.push(hash(&film));
        }
        let rates: Vec<_> = times.iter().map(|seconds| rays as f64 / seconds / 1e6).collect();
        let render_s = median(&times);
        Ok(Run {
            scene: self.name.clone(),
            width: self.size[0],
            height: self.size[1],
            samples: self.samples,
            threads: rayon::current_num_threads(),
            tile: match tile {
                Tile::Size(width, height) => format!("{width}x{height}"),
                Tile::Rows => "rows".into(),
            },
            simd: simd.name(),
            load_s: self.load_s,
            build_s: self.build_s,
            render_s,
            rays,
            mrays_per_s: rays as f64 / render_s / 1e6,
            mrays_per_s_stddev: standard_deviation(&rates),
            image_hash: hashes[0].clone(),
            repeats_agree: hashes.iter().all(|hash| *hash == hashes[0]),
            times_s: times,
            ..Run::default()
        })
    }
}

/// Of every pixel's linear colour and alpha, whatever the tiles are.
fn hash(film: &Film) -> String {
    let window = film.window();
    let mut hasher = Xxh3::new();
    for pixel in (window.y..window.y + window.height).flat_map(|y| film.row(y)) {
        hasher.update(pixel.color().extend(pixel.alpha()).to_array().map(f32::to_le_bytes).as_flattened());
    }
    format!("{:016x}", hasher.digest())
}

fn median(values: &[f64]) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[(sorted.len() - 1) / 2].midpoint(sorted[sorted.len() / 2])
}

fn standard_deviation(values: &[f64]) -> Option<f64> {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    (count > 1.0).then(|| (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0)).sqrt())
}
