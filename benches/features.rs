//! What each size, feature and encoder costs, on all cores: in paths a second, and for encoders in pixels.
//!
//! A feature is one change to the scene of `feature/plain`, so its cost is the ratio of the two.

mod scenes;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use scenes::{Group, Shoot, group, hills, porous_metal, stage_of};
use spherule::{
    glam::{DAffine3, DQuat, DVec3, Vec3, Vec4},
    internals::output::{Format, Image},
    output::Look,
    scene::ToneMap,
    stage::{
        Background, ImageTexture, Light, Mapping, Material, Part, Picture, Placement, Principled, Rgb, Shapes, Sphere,
        Stage, Sticks, Texels, Texture, Textured, Volume, VolumeShape,
    },
};
use std::{cell::LazyCell, io, sync::Arc};

const SIZE: [u32; 2] = [320, 180];
const GREY: Rgb = Rgb::splat(0.5);

/// Times frames of a scene that is made only if the command line selects it.
fn frames(group: &mut Group, name: &str, size: [u32; 2], samples: u32, make: impl FnOnce() -> Shoot) {
    let shoot = LazyCell::new(make);
    let paths = u64::from(size[0] * size[1]) * u64::from(samples);
    group.throughput(Throughput::Elements(paths)).bench_function(name, |bencher| {
        let shoot = &*shoot;
        bencher.iter(|| shoot.frame(size, samples));
    });
}

fn sizes(criterion: &mut Criterion) {
    let mut group = group(criterion, "size");
    for (size, samples) in [([8, 8], 1), ([8, 8], 1000), ([64, 36], 1000), ([1920, 1080], 1), ([7680, 4320], 1)] {
        let name = format!("{}x{} with {samples} samples", size[0], size[1]);
        frames(&mut group, &name, size, samples, || Shoot::built_in("cover"));
    }
    for count in [10, 10_000, 10_000_000] {
        let spheres = || Shoot::of(stage_of(Shapes::Cloud(porous_metal(count))));
        frames(&mut group, &format!("{count} spheres"), SIZE, 16, spheres);
        frames(&mut group, &format!("{count} triangles"), SIZE, 16, || Shoot::of(stage_of(Shapes::Mesh(hills(count)))));
    }
}

/// Colours and alpha that change from texel to texel, in squares of which half are clear.
fn tiles(side: u32) -> ImageTexture {
    let texel = |x: u32, y: u32| {
        [x as u8, y as u8, 200, if (x * 32 / side + y * 32 / side).is_multiple_of(2) { 255 } else { 0 }]
    };
    let texels = Texels::Srgb8((0..side * side).map(|at| texel(at % side, at / side)).collect());
    ImageTexture::new(Arc::new(Picture { width: side, height: side, texels }))
}

fn textured(texture: Texture) -> Material {
    Material::Diffuse { color: Textured { value: GREY, texture: Some(texture) } }
}

/// A dim sky with one very bright texel.
fn panorama(width: u32) -> Background {
    let mut texels = vec![[0.3, 0.4, 0.6, 1.0]; (width * width / 2) as usize];
    texels[(width * width / 8 + width / 3) as usize] = [(width * width) as f32 / 10.0; 4];
    let picture = Arc::new(Picture { width, height: width / 2, texels: Texels::Float(texels) });
    Background::Image { picture, mapping: Mapping::Equirectangular { rotation: DQuat::IDENTITY }, strength: 1.0 }
}

/// Places above the hills, each with a radius that leaves room between them.
fn above(count: usize) -> impl Iterator<Item = (DVec3, f64)> {
    let place =
        |row: Vec4| (row.truncate().as_dvec3() * DVec3::new(1.0, 0.3, 1.0) + 0.6 * DVec3::Y, 0.2 * f64::from(row.w));
    porous_metal(count).into_iter().map(Vec4::from).map(place)
}

fn add_spheres(stage: &mut Stage, count: usize, motion: DVec3, material: Material) {
    let material = stage.add_material(material);
    stage.spheres.extend(above(count).map(|(center, radius)| Sphere {
        center,
        radius,
        motion,
        material,
        _non_exhaustive: (),
    }));
}

fn add_lamps(stage: &mut Stage, count: usize) {
    add_spheres(stage, count, DVec3::ZERO, Material::Light { emission: Rgb::splat(5.0).into() });
}

fn add_bonds(stage: &mut Stage) {
    let ends = above(10_000).map(|(center, _)| [center.as_vec3(), center.as_vec3() + Vec3::splat(0.04)]).collect();
    stage.parts.push(Part::new(Shapes::Sticks(Sticks { ends, radius: 0.005, _non_exhaustive: () }), 0));
}

fn add_instances(stage: &mut Stage) {
    let copy = |(center, radius): (DVec3, f64)| {
        let turn = DQuat::from_rotation_y(100.0 * center.x);
        Placement {
            transform: DAffine3::from_scale_rotation_translation(DVec3::splat(radius), turn, center),
            material: None,
            _non_exhaustive: (),
        }
    };
    let placements = above(10_000).map(copy).collect();
    stage.parts.push(Part { placements, ..Part::new(Shapes::Cloud(porous_metal(1000)), 0) });
}

fn add_fog(stage: &mut Stage) {
    stage.volumes.push(Volume { shape: VolumeShape::Box, transform: DAffine3::IDENTITY, density: 1.0, color: GREY });
}

fn cut_out() -> Material {
    let opacity = Textured { value: 1.0, texture: Some(Texture::Image(ImageTexture { channel: 3, ..tiles(256) })) };
    Principled { opacity, opacity_cutoff: Some(0.5), ..Principled::default() }.into()
}

fn normal_map() -> Material {
    let normal = Textured { value: 1.0, texture: Some(Texture::Image(tiles(256))) };
    Principled { normal, ..Principled::default() }.into()
}

fn features(criterion: &mut Criterion) {
    let mut group = group(criterion, "feature");
    let mut feature = |name: &str, change: &dyn Fn(&mut Stage)| {
        frames(&mut group, name, SIZE, 16, || {
            let mut stage = stage_of(Shapes::Mesh(hills(20_000)));
            change(&mut stage);
            Shoot::of(stage)
        });
    };
    let colors = [Rgb::ZERO, Rgb::ONE];
    let sun = Light::Sun { direction: DVec3::NEG_ONE, irradiance: Rgb::ONE, angle: 1.0, follows_camera: false };
    feature("plain", &|_| ());
    feature("metal", &|stage| stage.materials[0] = Material::Metal { color: GREY.into(), fuzz: 0.2 });
    feature("glass", &|stage| stage.materials[0] = Material::Glass { ior: 1.5, absorption: Rgb::ZERO });
    feature("principled", &|stage| stage.materials[0] = Principled::default().into());
    feature("principled with cut-outs", &|stage| stage.materials[0] = cut_out());
    feature("principled with a normal map", &|stage| stage.materials[0] = normal_map());
    feature("checker", &|stage| stage.materials[0] = textured(Texture::Checker { size: 0.1, colors }));
    feature("noise", &|stage| stage.materials[0] = textured(Texture::Noise { size: 0.1, colors }));
    feature("marble", &|stage| stage.materials[0] = textured(Texture::Marble { size: 0.1, grain: 0.2, colors }));
    for side in [64, 4096] {
        feature(&format!("texture of {side}"), &|stage| stage.materials[0] = textured(Texture::Image(tiles(side))));
        feature(&format!("environment of {side}"), &|stage| stage.background = panorama(side));
    }
    feature("sun", &|stage| stage.lights.push(sun));
    for count in [1, 100, 10_000] {
        feature(&format!("{count} lights"), &|stage| add_lamps(stage, count));
    }
    feature("glowing mesh", &|stage| {
        stage.materials[0] = Principled { emission: GREY.into(), ..Principled::default() }.into()
    });
    feature("fog", &add_fog);
    feature("fog in sunlight", &|stage| {
        add_fog(stage);
        stage.lights.push(sun);
    });
    feature("10000 spheres", &|stage| add_spheres(stage, 10_000, DVec3::ZERO, Material::default()));
    feature("10000 moving spheres", &|stage| add_spheres(stage, 10_000, DVec3::splat(0.02), Material::default()));
    feature("10000 bonds", &add_bonds);
    feature("10000 instances", &add_instances);
}

/// From the film to a file's bytes, which go nowhere.
fn encoders(criterion: &mut Criterion) {
    let mut group = group(criterion, "encode");
    let plain = Look::default;
    let encoders = [
        ("png", Format::Png, plain()),
        ("png of 16 bits", Format::Png, Look { bit_depth: 16, ..plain() }),
        ("png with a tone map", Format::Png, Look { tone_map: ToneMap::Filmic, ..plain() }),
        ("jpeg", Format::Jpeg, plain()),
        ("ppm", Format::Ppm, plain()),
        ("text ppm", Format::TextPpm, plain()),
        ("pfm", Format::Pfm, plain()),
        ("exr", Format::Exr, plain()),
    ];
    for (size, encoders) in [([8, 8], &encoders[..]), ([1920, 1080], &encoders), ([7680, 4320], &encoders[..1])] {
        let film = LazyCell::new(|| Shoot::built_in("cover").frame(size, 4).0);
        group.throughput(Throughput::Elements((size[0] * size[1]).into()));
        for (name, format, look) in encoders {
            group.bench_function(format!("{}x{} {name}", size[0], size[1]), |bencher| {
                let image = Image::develop(&film, look).unwrap();
                bencher.iter(|| format.encode(&image, look, &mut io::sink()).unwrap());
            });
        }
    }
}

criterion_group!(name = benches; config = scenes::briefly(); targets = sizes, features, encoders);
criterion_main!(benches);
