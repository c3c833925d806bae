//! The random scenes of the Ray Tracing books, from fixed seeds.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use spherule::{
    Result,
    glam::DVec3,
    scene::{
        Background, Camera, Color, Cuboid, Image, Material, Quad, Render, Scene, Sphere, Texture, Transfer, Transform,
        Volume,
    },
};

/// The name and text of each scene file.
pub fn files() -> Result<[(&'static str, String); 2]> {
    let text = |title: &str, scene: Scene| {
        scene.to_toml().map(|keys| format!("# {title}\n# Written by `cargo run --example make_scenes`.\n\n{keys}"))
    };
    Ok([
        ("cover", text("The cover of Ray Tracing in One Weekend.", cover())?),
        ("next-week", text("The last scene of Ray Tracing: The Next Week.", next_week())?),
    ])
}

fn cover() -> Scene {
    let mut random = Pcg32::seed_from_u64(1);
    let mut spheres = vec![
        Sphere::new([0.0, -1000.0, 0.0], 1000.0, Material::diffuse([0.5; 3])),
        Sphere::new([0.0, 1.0, 0.0], 1.0, "glass"),
        Sphere::new([-4.0, 1.0, 0.0], 1.0, Material::diffuse([0.4, 0.2, 0.1])),
        Sphere::new([4.0, 1.0, 0.0], 1.0, Material::metal([0.7, 0.6, 0.5], 0.0)),
    ];
    for (a, b) in (-11..11).flat_map(|a| (-11..11).map(move |b| (a, b))) {
        let [x, z] = [a, b].map(|cell| f64::from(cell) + 0.9 * random.random::<f64>());
        if DVec3::new(x - 4.0, 0.0, z).length() <= 0.9 {
            continue;
        }
        let [first, second] = random.random::<[[f64; 3]; 2]>().map(DVec3::from);
        let material = match random.random::<f64>() {
            ..0.8 => Material::diffuse(rounded(first * second)).into(),
            ..0.95 => Material::metal(rounded(0.5 + first / 2.0), rounded(second / 2.0)[0]).into(),
            _ => "glass".into(),
        };
        spheres.push(Sphere {
            center: rounded(DVec3::new(x, 0.2, z)),
            radius: 0.2,
            motion: [0.0; 3],
            material: Some(material),
            _non_exhaustive: (),
        });
    }
    let lens = Camera::looking([13.0, 2.0, 3.0], [0.0; 3], 20.0);
    Scene {
        image: Image { width: 1200, height: 675, transfer: Transfer::Gamma2, ..Image::default() },
        render: Render { samples: 128, ..Render::default() },
        camera: Camera { aperture: 0.1, focus_distance: Some(10.0), ..lens },
        materials: [("glass".into(), Material::glass(1.5))].into(),
        spheres,
        ..Scene::default()
    }
}

fn next_week() -> Scene {
    let mut random = Pcg32::seed_from_u64(2);
    let boxes = (0..400).map(|cell| {
        let [x, z] = [cell / 20, cell % 20].map(|step| f64::from(step * 100 - 1000));
        Cuboid::new(
            [x, 0.0, z],
            rounded(DVec3::new(x + 100.0, 1.0 + 100.0 * random.random::<f64>(), z + 100.0)),
            "ground",
        )
    });
    let boxes = boxes.collect();
    let planet = Texture::image("planet.jpg");
    let marble = Texture::Marble { size: 5.0, grain: Some(25.0), colors: [0.0, 1.0].map(Color::grey) };
    let moving = Sphere::new([400.0, 400.0, 200.0], 50.0, Material::diffuse([0.7, 0.3, 0.1]));
    let mut spheres = vec![
        Sphere { motion: [30.0, 0.0, 0.0], ..moving },
        Sphere::new([260.0, 150.0, 45.0], 50.0, Material::glass(1.5)),
        Sphere::new([0.0, 150.0, 145.0], 50.0, Material::metal([0.8, 0.8, 0.9], 1.0)),
        Sphere::new([360.0, 150.0, 145.0], 70.0, Material::glass(1.5)),
        Sphere::new([400.0, 200.0, 400.0], 100.0, Material::diffuse(planet)),
        Sphere::new([220.0, 280.0, 300.0], 80.0, Material::diffuse(marble)),
    ];
    let foam =
        Transform { rotate: [0.0, 15.0, 0.0], translate: [-100.0, 270.0, 395.0], ..Transform::default() }.affine();
    let bubbles = (0..1000).map(|_| foam.transform_point3(DVec3::from(random.random::<[f64; 3]>()) * 165.0));
    spheres.extend(bubbles.map(|center| Sphere::new(rounded(center), 10.0, "white")));
    let lamp = Material::light([7.0; 3]);
    Scene {
        image: Image { width: 600, height: 600, transfer: Transfer::Gamma2, ..Image::default() },
        render: Render { samples: 256, max_depth: 40, ..Render::default() },
        camera: Camera::looking([478.0, 278.0, -600.0], [278.0, 278.0, 0.0], 40.0),
        background: Background::Color { color: Color::grey(0.0) },
        materials: [
            ("ground".into(), Material::diffuse([0.48, 0.83, 0.53])),
            ("white".into(), Material::diffuse([0.73; 3])),
        ]
        .into(),
        volumes: vec![
            Volume::sphere([360.0, 150.0, 145.0], 70.0, 0.2, [0.2, 0.4, 0.9]),
            Volume::sphere([0.0; 3], 5000.0, 0.0001, [1.0; 3]),
        ],
        quads: vec![Quad::new([123.0, 554.0, 147.0], [300.0, 0.0, 0.0], [0.0, 0.0, 265.0], lamp)],
        boxes,
        spheres,
        ..Scene::default()
    }
}

/// Three decimals keep the files readable.
fn rounded(vector: DVec3) -> [f64; 3] {
    ((vector * 1000.0).round() / 1000.0).into()
}
