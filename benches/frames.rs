//! The renderer's core: the sphere kernel, building trees, traversing them, and whole frames.

mod scenes;

use criterion::{BatchSize, Criterion, Throughput, criterion_group, criterion_main};
use rayon::{ThreadPool, ThreadPoolBuilder};
use scenes::{Group, Shoot, group, hills, porous_metal, stage_of};
use spherule::{World, render::Integrator, stage::Shapes};
use std::cell::LazyCell;

const SIZE: [u32; 2] = [320, 180];

type Maker = fn(usize) -> Shapes;
const KINDS: [(&str, Maker); 2] =
    [("spheres", |count| Shapes::Cloud(porous_metal(count))), ("triangles", |count| Shapes::Mesh(hills(count)))];

fn pool(threads: usize) -> ThreadPool {
    ThreadPoolBuilder::new().num_threads(threads).build().unwrap()
}

/// Times frames in rays a second.
fn trace(group: &mut Group, name: &str, shoot: &Shoot, samples: u32, threads: usize) {
    let pool = pool(threads);
    let frame = || pool.install(|| shoot.frame(SIZE, samples));
    group.throughput(Throughput::Elements(frame().1)).bench_function(name, |bencher| bencher.iter(frame));
}

fn sphere_kernel(criterion: &mut Criterion) {
    let mut group = group(criterion, "sphere kernel");
    for count in [1, 8] {
        let row = (0..count).map(|at| [(2 * at + 1 - count) as f32 / count as f32, 0.0, 0.0, 0.8]);
        let mut shoot = Shoot::of(stage_of(Shapes::Cloud(row.collect())));
        shoot.settings.integrator = Integrator::Normals;
        trace(&mut group, &count.to_string(), &shoot, 16, 1);
    }
}

/// In shapes a second, on all cores.
fn building(criterion: &mut Criterion) {
    let mut group = group(criterion, "build");
    for (kind, make) in KINDS {
        for count in [800, 500_000, 8_000_000] {
            let stage = LazyCell::new(|| stage_of(make(count)));
            group.throughput(Throughput::Elements(count as u64)).bench_function(format!("{count} {kind}"), |bencher| {
                bencher.iter_batched(|| stage.clone(), |stage| World::compile(stage).unwrap(), BatchSize::PerIteration);
            });
        }
    }
}

/// On one thread. Paths among diffuse shapes are mostly bounce rays.
fn traversal(criterion: &mut Criterion) {
    let mut group = group(criterion, "traverse");
    for (kind, make) in KINDS {
        for count in [800, 500_000] {
            let mut shoot = Shoot::of(stage_of(make(count)));
            for (rays, integrator, samples) in [("camera", Integrator::Normals, 16), ("bounce", Integrator::Path, 4)] {
                shoot.settings.integrator = integrator;
                trace(&mut group, &format!("{count} {kind}/{rays} rays"), &shoot, samples, 1);
            }
        }
    }
}

fn whole_frames(criterion: &mut Criterion) {
    let cores = rayon::current_num_threads();
    let mut group = group(criterion, "frame");
    for name in ["cover", "cornell"] {
        let shoot = Shoot::built_in(name);
        for threads in (1..=cores).filter(|&count| count.is_power_of_two() || count == cores) {
            trace(&mut group, &format!("{name}/{threads} threads"), &shoot, 16, threads);
        }
    }
}

criterion_group!(name = benches; config = scenes::briefly(); targets = sphere_kernel, building, traversal, whole_frames);
criterion_main!(benches);
