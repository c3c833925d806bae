//! Scenes that state their answer in their opening comments, each a trap for f32.

use crate::{Loaded, mean, scenes_in};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use spherule::{
    glam::{DQuat, DVec3},
    load::Shot,
    render::Planes,
    stage::{Light, Projection},
};
use std::path::Path;

fn check(path: &Path, loaded: Loaded) {
    let text = std::fs::read_to_string(path).unwrap();
    let numbers_after = |label: &str| -> Vec<f64> {
        let line = text.lines().find_map(|line| line.strip_prefix(label)).unwrap_or_default();
        line.split(' ').filter_map(|word| word.parse().ok()).collect()
    };
    let [expected, tolerance] = numbers_after("# mean:")[..] else { panic!("{path:?} states no mean") };
    let camera = loaded.shot.camera;
    let film = loaded.render(Planes::default());
    assert!((mean(&film) - expected).abs() <= tolerance, "{path:?} has a mean of {} from {camera:?}", mean(&film));
    if let [bound] = numbers_after("# pixels:")[..] {
        let worst =
            film.colors().iter().map(|color| (color.as_dvec3() - expected).abs().max_element()).fold(0.0, f64::max);
        assert!(worst <= bound, "{path:?} has a pixel off by {worst} from {camera:?}");
    }
}

#[test]
fn as_written() {
    scenes_in("cases").iter().for_each(|path| check(path, Loaded::open(path)));
}

#[test]
fn at_other_scales_angles_and_places() {
    let mut random = Pcg32::seed_from_u64(1);
    for path in scenes_in("cases") {
        for round in 0..6 {
            let mut loaded = Loaded::open(&path);
            if loaded.shot.stage.bounds().is_finite() {
                let scale = 10f64.powf(random.random_range(-15.0..15.0));
                let [turn, shift] =
                    [(); 2].map(|()| DVec3::from_array([(); 3].map(|()| random.random_range(-2.0..2.0))));
                let distance = loaded.shot.camera.from.distance(loaded.shot.camera.to) * [0.0, 10.0, 1e6][round % 3];
                move_rigidly(&mut loaded.shot, scale, DQuat::from_scaled_axis(turn), shift * distance);
                check(&path, loaded);
            }
        }
    }
}

fn move_rigidly(Shot { stage, camera, .. }: &mut Shot, scale: f64, turn: DQuat, shift: DVec3) {
    let place = |point: DVec3| turn * (point + shift) * scale;
    for sphere in &mut stage.spheres {
        sphere.center = place(sphere.center);
        sphere.radius *= scale;
    }
    for quad in &mut stage.quads {
        quad.corner = place(quad.corner);
        quad.u = turn * quad.u * scale;
        quad.v = turn * quad.v * scale;
    }
    for light in &mut stage.lights {
        if let Light::Sun { direction, .. } = light {
            *direction = turn * *direction;
        }
    }
    camera.up = turn * camera.axes()[1];
    camera.from = place(camera.from);
    camera.to = place(camera.to);
    camera.focus_distance = None;
    if let Projection::Orthographic { height } = &mut camera.projection {
        *height *= scale;
    }
}
