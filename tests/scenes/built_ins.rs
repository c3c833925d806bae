//! The built-in scenes, against their formulas and their generator.

use crate::{books, open, render, still};
use spherule::{
    glam::{DVec2, DVec3, Vec3},
    scene::{BUILT_INS, Scene},
    stage::{Background, color::from_srgb8},
};

/// The ray through a point of the picture, in pixels, for a vertical field of 90 degrees along -z.
fn direction(at: DVec2, [width, height]: [u32; 2]) -> DVec3 {
    let half = f64::from(height) / 2.0;
    DVec3::new((at.x - f64::from(width) / 2.0) / half, (half - at.y) / half, -1.0).normalize()
}

fn sky(direction: DVec3) -> DVec3 {
    DVec3::ONE.lerp(DVec3::new(0.5, 0.7, 1.0), (direction.y + 1.0) / 2.0)
}

/// The normal where a ray from the origin first meets a sphere.
fn normal(direction: DVec3, center: DVec3, radius: f64) -> Option<DVec3> {
    let along = direction.dot(center);
    let distance = along - (along * along - center.length_squared() + radius * radius).sqrt();
    (distance > 0.0).then(|| (direction * distance - center) / radius)
}

fn by_normal(direction: DVec3) -> DVec3 {
    let ground = || normal(direction, DVec3::new(0.0, -100.5, -1.0), 100.0);
    normal(direction, DVec3::NEG_Z, 0.5).or_else(ground).map_or(sky(direction), |normal| (normal + 1.0) / 2.0)
}

/// The greatest and the mean error of the picture against the mean of `formula` on a `grid` in each pixel.
fn errors(scene: Scene, size: [u32; 2], grid: u32, formula: impl Fn(DVec2) -> DVec3) -> (f64, f64) {
    assert_eq!([scene.image.width, scene.image.height], size);
    let error = |(index, found): (u32, Vec3)| {
        let corner = DVec2::new((index % size[0]).into(), (index / size[0]).into());
        let spots =
            (0..grid * grid).map(|at| (DVec2::new((at % grid).into(), (at / grid).into()) + 0.5) / f64::from(grid));
        let expected = spots.map(|spot| formula(corner + spot)).sum::<DVec3>() / f64::from(grid * grid);
        (found.as_dvec3() - expected).abs().max_element()
    };
    let errors: Vec<f64> = (0..).zip(render(scene)).map(error).collect();
    (errors.iter().copied().fold(0.0, f64::max), errors.iter().sum::<f64>() / errors.len() as f64)
}

#[test]
fn gradient_blends_by_height() {
    let size = [400, 225];
    let (worst, _) = errors(open("gradient", &[]).unwrap(), size, 1, |at| sky(direction(at, size)));
    assert!(worst < 1e-5, "{worst}");
}

#[test]
fn normals_colours_each_pixel_centre() {
    let size = [400, 225];
    let (worst, mean) = errors(open("normals", &[]).unwrap(), size, 1, |at| by_normal(direction(at, size)));
    assert!(worst < 2e-3 && mean < 1e-5, "{worst} {mean}");
}

#[test]
fn antialias_averages_each_pixel() {
    let size = [200, 100];
    let (worst, mean) = errors(open("antialias", &[]).unwrap(), size, 16, |at| by_normal(direction(at, size)));
    assert!(worst < 0.06 && mean < 5e-4, "{worst} {mean}");
}

#[test]
fn sunlit_follows_the_cosine_at_any_shape() {
    for (size, overrides) in [([400, 400], &[][..]), ([150, 50], &["image.width=150", "image.height=50"])] {
        let lit = |at| {
            let normal = normal(direction(at, size), DVec3::new(0.0, 0.0, -2.0), 0.5).unwrap_or_default();
            DVec3::new(1.0, 0.0, 1.0) * normal.dot(DVec3::ONE.normalize()).max(0.0)
        };
        let (worst, mean) = errors(open("sunlit", overrides).unwrap(), size, 8, lit);
        assert!(worst < 0.2 && mean < 4e-4, "{worst} {mean}");
    }
}

#[test]
fn backdrop_projects_the_picture() {
    let picture = image::load_from_memory(include_bytes!("../../scenes/dusk.jpg")).unwrap().into_rgb8();
    let looked_up = |at: DVec2| {
        let [sideways, upward] = [at.x - 160.0, 90.0 - at.y].map(|pixels| (pixels * 60.0 / 320.0).to_radians());
        let u = 0.5 + sideways.tan() / 2.0;
        let v = 0.5 + upward.tan() / (2.0 * sideways.cos());
        let x = u * f64::from(picture.width());
        let y = (1.0 - v) * f64::from(picture.height());
        from_srgb8(picture[(x as u32, y as u32)].0).as_dvec3()
    };
    let (worst, mean) = errors(open("backdrop", &[]).unwrap(), [320, 180], 4, looked_up);
    assert!(worst < 0.15 && mean < 3e-3, "{worst} {mean}");
}

#[test]
fn generated_files_are_what_their_generator_writes() {
    for (name, text) in books::files().unwrap() {
        let built_in = BUILT_INS.iter().find(|built_in| built_in.name == name).unwrap();
        assert!(built_in.text == text, "run `cargo run --example make_scenes` for {name}");
    }
}

#[test]
fn every_built_in_renders_something() {
    for built_in in BUILT_INS {
        let pixels = render(open(built_in.name, &["image.width=32", "image.height=32", "render.samples=4"]).unwrap());
        assert!(pixels.iter().all(|pixel| pixel.is_finite()), "{}", built_in.name);
        assert!(pixels.iter().any(|&pixel| pixel != pixels[0]), "{}", built_in.name);
    }
}

#[test]
fn an_empty_scene_has_the_gradient_and_no_light() {
    let shot = still("".parse().unwrap());
    assert!(matches!(shot.stage.background, Background::Gradient { top, .. } if top == Vec3::new(0.5, 0.7, 1.0)));
    assert!(shot.stage.lights.is_empty() && shot.stage.backdrop.is_none());
    assert_eq!(shot.camera.axes(), [DVec3::X, DVec3::Y, DVec3::NEG_Z]);
}
