//! The built-in scenes' pictures, painted from noise.

use image::{Rgb, RgbImage};
use spherule::glam::{Vec3, vec3};
use std::f32::consts::{PI, TAU};
use xxhash_rust::xxh3::xxh3_64;

/// Ranges of hills behind a lake, with a low sun on the right.
pub fn dusk() -> RgbImage {
    const SHORE: f32 = 0.57;
    paint(768, 768, |u, v| {
        if v < SHORE {
            return hills_and_sky(u, SHORE - v);
        }
        let depth = v - SHORE;
        let ripple = 0.12 * depth * noise(vec3(u * 12.0, 9.0 / (depth + 0.04), 0.0));
        hills_and_sky(u + ripple, depth + ripple).lerp(vec3(0.05, 0.13, 0.22), 0.3 + depth)
    })
}

fn hills_and_sky(u: f32, height: f32) -> Vec3 {
    let haze = vec3(1.0, 0.72, 0.48);
    for range in [0.0, 1.0, 2.0, 3.0] {
        let ridge =
            0.015 + 0.027 * range + (0.025 + 0.014 * range) * fractal(vec3(u * (9.0 - range), 7.3 * range, 0.5));
        if height < ridge {
            return vec3(0.06, 0.1, 0.17)
                .lerp(vec3(0.62, 0.48, 0.56), range / 3.4)
                .lerp(haze, (ridge - height) * range);
        }
    }
    let sky = haze.lerp(vec3(0.16, 0.3, 0.58), ramp(0.05, 0.38, height));
    let cloud = ramp(0.1, 0.6, fractal(vec3(u * 5.0, height * 30.0, 3.5)));
    let from_sun = (u - 0.62).hypot(height - 0.15);
    let sun = ramp(0.021, 0.018, from_sun) + 0.5 * (-from_sun * 12.0).exp();
    sky.lerp(vec3(0.98, 0.7, 0.66), 0.6 * cloud).lerp(vec3(1.0, 0.97, 0.85), sun.min(1.0))
}

/// An equirectangular map of an invented world with seas, land, ice and clouds.
pub fn planet() -> RgbImage {
    paint(1024, 512, |u, v| {
        let (east, south) = (u * TAU).sin_cos();
        let (radius, north) = (v * PI).sin_cos();
        let point = vec3(east * radius, north, south * radius);
        let height = fractal(point * 1.8 + 11.0) - 0.04;
        let sea = vec3(0.04, 0.13, 0.42).lerp(vec3(0.1, 0.38, 0.6), ramp(-0.15, 0.0, height));
        let dryness = ramp(-0.1, 0.4, fractal(point * 3.0 + 40.0) + 0.2 - 0.5 * north.abs());
        let land = vec3(0.17, 0.4, 0.13).lerp(vec3(0.76, 0.65, 0.42), dryness);
        let ice = ramp(0.9, 0.92, north.abs() + 0.15 * height);
        let cloud = 0.8 * ramp(0.2, 0.6, fractal(point * vec3(3.0, 7.0, 3.0) + 70.0));
        sea.lerp(land, ramp(0.0, 0.01, height)).lerp(Vec3::splat(0.95), ice.max(cloud))
    })
}

/// A picture from the sRGB colour at each `u` and `v`, which run from 0 at the top left to 1.
fn paint(width: u32, height: u32, color: impl Fn(f32, f32) -> Vec3) -> RgbImage {
    RgbImage::from_fn(width, height, |x, y| {
        let color = color((x as f32 + 0.5) / width as f32, (y as f32 + 0.5) / height as f32);
        Rgb(color.to_array().map(|channel| (channel * 255.0).round() as u8))
    })
}

/// Rises smoothly from 0 at `start` to 1 at `end`.
fn ramp(start: f32, end: f32, at: f32) -> f32 {
    let share = ((at - start) / (end - start)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

fn fractal(point: Vec3) -> f32 {
    [1.0, 2.0, 4.0, 8.0, 16.0, 32.0].into_iter().map(|octave| 0.6 * noise(point * octave) / octave).sum()
}

/// Random values from -1 to 1 at whole coordinates, blended between.
fn noise(point: Vec3) -> f32 {
    let corner = |which: usize| {
        let corner = point.floor() + Vec3::from_array([1, 2, 4].map(|bit| f32::from(which & bit != 0)));
        let hash = xxh3_64(corner.as_ivec3().to_array().map(i32::to_le_bytes).as_flattened());
        let weight = (point - corner).abs().map(|distance| ramp(1.0, 0.0, distance)).element_product();
        weight * f32::from(hash as i16) / 32768.0
    };
    (0..8).map(corner).sum()
}
