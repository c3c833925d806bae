//! Sky maps and many suns, against integrals in f64.

use crate::{
    Loaded,
    closed_forms::{BLACK, FLOOR, SUN, expect, load},
    mean,
};
use spherule::{
    glam::{DQuat, DVec3},
    render::Planes,
    stage::{Background, Mapping, Picture, Texels},
};
use std::{
    f64::consts::{PI, TAU},
    sync::Arc,
};

/// A grey map.
pub struct Map {
    size: [i32; 2],
    texel: fn(i32, i32) -> f32,
}

/// A sun of one texel in its glow, a window, and a dark ground.
pub const OUTDOORS: Map = Map {
    size: [1024, 512],
    texel: |x, y| match (x, y) {
        (700, 150) => 1e5,
        (670..730, 120..180) => 6.0,
        (100..250, 130..220) => 5.0 + (x % 7) as f32,
        (_, ..256) => 0.5,
        _ => 0.05,
    },
};

/// A black roof over all that lies at negative x.
const ROOF: &str = "[[quad]]\ncorner = [0, 2, -200]\nu = [-200, 0, 0]\nv = [0, 0, 400]\nmaterial = { color = 0 }\n";

impl Map {
    pub fn around(&self, mut loaded: Loaded, rotation: DQuat) -> Loaded {
        let [width, height] = self.size;
        let texels = Texels::Float((0..width * height).map(|at| [(self.texel)(at % width, at / width); 4]).collect());
        let picture = Arc::new(Picture { width: width as u32, height: height as u32, texels });
        loaded.shot.stage.background =
            Background::Image { picture, mapping: Mapping::Equirectangular { rotation }, strength: 2.0 };
        loaded
    }

    /// The blend of the texels around these shares of its width and height, times its strength.
    fn radiance(&self, x: f64, y: f64) -> f64 {
        let [width, height] = self.size;
        let around = |share: f64, count: i32| {
            let place = share * f64::from(count) - 0.5;
            [(place.floor() as i32, 1.0 - (place - place.floor())), (place.floor() as i32 + 1, place - place.floor())]
        };
        let mut sum = 0.0;
        for (column, across) in around(x, width) {
            for (row, down) in around(y, height) {
                sum += f64::from((self.texel)(column.rem_euclid(width), row.clamp(0, height - 1))) * across * down;
            }
        }
        2.0 * sum
    }

    /// The integral of its radiance times `weight`.
    fn integral(&self, rotation: DQuat, weight: impl Fn(DVec3) -> f64) -> f64 {
        const STEPS: u32 = 1024;
        let shares = |count: u32| (0..count).map(move |step| (f64::from(step) + 0.5) / f64::from(count));
        let mut sum = 0.0;
        for y in shares(STEPS) {
            let (sine, up) = (y * PI).sin_cos();
            for x in shares(2 * STEPS) {
                let (east, north) = ((x - 0.5) * TAU).sin_cos();
                sum += self.radiance(x, y) * weight(rotation * DVec3::new(east * sine, up, -north * sine)) * sine;
            }
        }
        sum * (PI / f64::from(STEPS)).powi(2)
    }
}

#[test]
fn any_map_lights_a_floor_by_its_integral() {
    let maps = [
        OUTDOORS,
        Map { size: [1, 1], texel: |_, _| 1.0 },
        Map { size: [1, 9], texel: |_, y| if y == 0 { 50.0 } else { 0.0 } },
        Map { size: [7, 3], texel: |x, y| if (x, y) == (5, 0) { 90.0 } else { 1.0 } },
        // On the seam, at each pole, and stars.
        Map { size: [128, 64], texel: |x, y| if (x, y) == (0, 20) { 3e3 } else { 0.1 } },
        Map { size: [128, 64], texel: |x, y| if x > 70 && y % 63 == 0 { 3e3 } else { 0.1 } },
        Map { size: [200, 100], texel: |x, y| if (x * 7 + y * 13) % 101 == 0 { (x * y) as f32 } else { 0.0 } },
    ];
    for map in maps {
        for rotation in [DQuat::IDENTITY, DQuat::from_rotation_z(-2.2) * DQuat::from_rotation_y(1.0)] {
            let open = map.integral(rotation, |way| way.y.max(0.0) * 0.5 / PI);
            expect(map.around(load(false, &[FLOOR]), rotation), open);
            let roofed = map.integral(rotation, |way| if way.x > 0.0 { way.y.max(0.0) * 0.5 / PI } else { 0.0 });
            let mut loaded = map.around(load(false, &[FLOOR, ROOF]), rotation);
            loaded.settings.max_depth = 2;
            let found = mean(&loaded.render(Planes::default()));
            assert!((found - roofed).abs() <= 0.01 * open + 1e-6, "{:?}: {found}, expected {roofed}", map.size);
        }
    }
}

#[test]
fn a_black_map_gives_no_light() {
    expect(Map { size: [16, 8], texel: |_, _| 0.0 }.around(load(true, &[FLOOR]), DQuat::IDENTITY), 0.0);
}

#[test]
fn the_sun_of_a_map_leaves_little_noise() {
    let mut loaded = OUTDOORS.around(load(true, &[FLOOR]), DQuat::IDENTITY);
    loaded.samples = 16;
    let film = loaded.render(Planes::default());
    assert!(film.colors().iter().all(|color| (f64::from(color.x) / mean(&film) - 1.0).abs() < 0.05));
}

#[test]
fn the_camera_mirrors_and_glass_see_all_of_a_sun() {
    let map = Map { size: [256, 128], texel: |_, y| if y % 127 == 0 { 1e4 } else { 0.1 } };
    let of = |material: &str| map.around(load(true, &[FLOOR, "material = ", material]), DQuat::IDENTITY);
    expect(map.around(load(true, &[]), DQuat::IDENTITY), 2e4);
    expect(of("{ type = 'metal', color = 1, fuzz = 0 }"), 2e4);
    expect(of("{ type = 'glass' }"), 2e4 * (0.04 + 0.96 / 2.25));
}

#[test]
fn a_glossy_floor_mirrors_a_map_by_its_lobe() {
    let map = Map { size: [1024, 512], texel: |x, y| if y < 20 && x < 300 { 100.0 + y as f32 * 9.0 } else { 0.3 } };
    // The direction is that of a uniform point of a sphere of this radius around the mirror's.
    let fuzz: f64 = 0.5;
    let lobe = |way: DVec3| {
        let root = (way.y * way.y - 1.0 + fuzz * fuzz).sqrt();
        if way.y > 0.0 && root > 0.0 { (way.y * way.y + root * root) / (TAU * fuzz * root) } else { 0.0 }
    };
    let loaded = load(true, &[FLOOR, "material = { type = 'metal', color = 1, fuzz = 0.5 }"]);
    expect(map.around(loaded, DQuat::IDENTITY), map.integral(DQuat::IDENTITY, lobe));
}

#[test]
fn many_suns_add_up_in_the_open_and_behind_a_pane() {
    let mut suns = String::new();
    let mut expected = 0.0;
    for sun in 0..23 {
        let towards = DVec3::new(f64::from(sun - 9) * 0.02, 1.0, 0.1).normalize();
        let irradiance = f64::from(sun % 5);
        let angle = sun % 3 * 10;
        suns += &format!("{SUN}direction = {:?}\nirradiance = {irradiance}\nangle = {angle}\n", (-towards).to_array());
        expected += 0.5 / PI * irradiance * towards.y;
    }
    expect(load(false, &[BLACK, FLOOR, &suns]), expected);
    let pane = "[[box]]\nmin = [-50, 2, -50]\nmax = [50, 2.1, 50]\nmaterial = { type = 'glass', ior = 1.0001 }\n";
    expect(load(false, &[BLACK, FLOOR, &suns, pane]), expected);
}
