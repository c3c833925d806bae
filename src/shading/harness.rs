//! One harness for every sampled distribution: a chi-square test of its density, and the energy that it carries.

use super::{
    Dimension, Materials, Points, Sampler, Space,
    bsdf::Interaction,
    lights::{Lamp, Lamps, LightSample, Sun},
    sampler::hashed,
};
use crate::{
    SimdLevel,
    math::{Float, Task, Uint, Vector, Width, baseline, disc_point},
    shapes::{Outline, Ray},
    stage::{Material, Principled, Rgb},
};
use glam::{DVec3, Vec2, Vec3};
use statrs::distribution::{ChiSquared, ContinuousCDF};
use std::{cell::RefCell, f64::consts::TAU};

const SAMPLES: u32 = 1 << 15;
const BANDS: usize = 12;
const SECTORS: usize = 24;
/// Points along each side of a cell, at which its density is summed.
const STEPS: usize = 24;
const SPACE: Space = Space { origin: DVec3::ZERO, scale: 1.0 };

/// A way to pick directions.
trait Distribution {
    /// A direction, its weight, which is zero if it is lost, and its density.
    fn sample<W: Width>(&self, sampler: Sampler<W>) -> (Vector<W>, Float<W>, Float<W>);
    /// The density of `direction`, and what the weights estimate the integral of.
    fn evaluate<W: Width>(&self, direction: Vector<W>) -> (Float<W>, Float<W>);
}

/// Runs the test, and gives the mean weight. It checks the weights, and if `smooth` the counts too.
struct Check<D>(D, bool);

impl<D: Distribution> Task for Check<D> {
    type Output = f64;

    fn run<W: Width>(self, w: W) -> f64 {
        crate::math::kernel!(w, {
            let Self(distribution, smooth) = self;
            let mut counts = [0.0; BANDS * SECTORS];
            let mut energy = 0.0;
            let mut mismatches = 0;
            for first in (0..SAMPLES).step_by(W::LANES) {
                // A key for each sample makes them independent, as the test assumes.
                let key = hashed(w.lane_numbers() + first, w.uint(0)).bits() ^ (w.lane_numbers() + first);
                let (direction, weight, pdf) =
                    distribution.sample(Sampler { key, reversed_index: w.uint(0), bounce: 1 });
                let (own_pdf, value) = distribution.evaluate(direction);
                for lane in weight.gt(0.0).lanes() {
                    let [x, y, z, weight, pdf] =
                        [direction.x, direction.y, direction.z, weight, pdf].map(|all| f64::from(all.lane(lane)));
                    assert!((DVec3::new(x, y, z).length() - 1.0).abs() < 1e-5);
                    let band = (z + 1.0) / 2.0 * BANDS as f64;
                    let sector = y.atan2(x).rem_euclid(TAU) / TAU * SECTORS as f64;
                    counts[(band as usize).min(BANDS - 1) * SECTORS + sector as usize % SECTORS] += 1.0;
                    energy += weight / f64::from(SAMPLES);
                    let differs = |found: Float<W>, expected: f64| {
                        (f64::from(found.lane(lane)) - expected).abs() > 0.02 * expected
                    };
                    mismatches += u32::from(differs(own_pdf, pdf) || differs(value, weight * pdf));
                }
            }
            assert!(mismatches < SAMPLES / 200, "{mismatches} samples disagree with their own density or value");
            if smooth {
                let mut expected = [0.0; BANDS * SECTORS];
                for first in (0..BANDS * SECTORS * STEPS * STEPS).step_by(W::LANES) {
                    let cell = first / (STEPS * STEPS);
                    let step = (w.lane_numbers() + (first % (STEPS * STEPS)) as u32).to_float();
                    let spiral = step * 0.618_034;
                    let z =
                        ((step + 0.5) / (STEPS * STEPS) as f32 + (cell / SECTORS) as f32) * (2.0 / BANDS as f32) - 1.0;
                    let (x, y) = disc_point([
                        z.complement_squared(),
                        (spiral - spiral.floor() + (cell % SECTORS) as f32) / SECTORS as f32,
                    ]);
                    let (pdf, value) = distribution.evaluate(Vector::new(x, y, z));
                    let sum: f64 = value.gt(0.0).lanes().map(|lane| f64::from(pdf.lane(lane))).sum();
                    expected[cell] += sum * 2.0 * TAU * f64::from(SAMPLES) / (BANDS * SECTORS * STEPS * STEPS) as f64;
                }
                chi_square(&counts, &expected);
            }
            energy
        })
    }
}

pub(super) fn chi_square(counts: &[f64], expected: &[f64]) {
    let (mut cells, rare): (Vec<(f64, f64)>, Vec<_>) =
        counts.iter().zip(expected).map(|(a, b)| (*a, *b)).partition(|cell| cell.1 >= 5.0);
    cells.push(rare.iter().fold((1.0, 1.0), |all, cell| (all.0 + cell.0, all.1 + cell.1)));
    let statistic: f64 = cells.iter().map(|(count, expected)| (count - expected).powi(2) / expected).sum();
    let chance = ChiSquared::new(cells.len() as f64).unwrap().sf(statistic);
    assert!(chance > 1e-5, "chi-square is {statistic:.0} for {} cells", cells.len());
}

/// Checks a smooth distribution, and gives its mean weight.
fn check(distribution: impl Distribution) -> f64 {
    SimdLevel::default().run(Check(distribution, true))
}

/// A white material, lit at a point whose normal is +z.
struct Surface(Box<Points>, Vec3);

impl Surface {
    fn new(material: Option<Material>, degrees: f32, front: bool) -> Self {
        let mut materials = Materials::new(material.as_slice(), &SPACE);
        let mut points = materials.new_points();
        let tag = if material.is_some() { materials.tag(0) } else { materials.add_isotropic(Rgb::ONE, &SPACE) };
        points.material.0.fill(tag);
        points.normal.0[2].0.fill(1f32.to_bits());
        points.error_bound.0.fill((if front { 1f32 } else { -1.0 }).to_bits());
        materials.resolve(baseline(), &mut points, 16, false);
        Self(
            points,
            -Vec2::from_angle(0.3).extend(0.0) * degrees.to_radians().sin() - Vec3::Z * degrees.to_radians().cos(),
        )
    }

    #[inline(always)]
    fn interaction<W: Width>(&self, w: W) -> Interaction<'_, W> {
        Interaction::new(&self.0, w.at(0), w.mask(true), Vector::splat(w, self.1), false)
    }

    /// Undoes the crowding of radiance, so that a surface that loses nothing has a mean weight of 1.
    #[inline(always)]
    fn energy<W: Width>(&self, direction: Vector<W>, radiance: Vector<W>) -> Float<W> {
        let at = direction.x.w().at(0);
        let ior = self.0.index_of_refraction(at);
        let crowding = self.0.front(at).select(ior, 1.0 / ior).squared().replace(!self.0.is_solid(at), 1.0);
        radiance.x.replace(direction.z.lt(0.0), radiance.x * crowding)
    }
}

impl Distribution for Surface {
    #[inline(always)]
    fn sample<W: Width>(&self, sampler: Sampler<W>) -> (Vector<W>, Float<W>, Float<W>) {
        let bounce = self.interaction(sampler.key.w()).sample(sampler);
        (bounce.direction, self.energy(bounce.direction, bounce.weight), bounce.pdf)
    }

    #[inline(always)]
    fn evaluate<W: Width>(&self, direction: Vector<W>) -> (Float<W>, Float<W>) {
        let (value, pdf) = self.interaction(direction.x.w()).evaluate(direction);
        (pdf, self.energy(direction, value))
    }
}

/// Tests a white material from several sides: it gains no energy, and keeps at least `least`.
fn furnace(material: Option<Material>, smooth: bool, least: f64) {
    for (degrees, front) in [(0.0, true), (50.0, true), (80.0, true), (20.0, false), (60.0, false)] {
        let energy = SimdLevel::default().run(Check(Surface::new(material.clone(), degrees, front), smooth));
        assert!((least..1.01).contains(&energy), "{energy} at {degrees} degrees, front: {front}");
    }
}

fn white(metallic: f32, roughness: f32, transmission: f32, thin: bool) -> Principled {
    let metallic = metallic.into();
    let roughness = roughness.into();
    let transmission = transmission.into();
    Principled { color: Rgb::ONE.into(), metallic, roughness, transmission, thin, ..Principled::default() }
}

fn with_specular(weight: f32, color: f32, beneath: Principled) -> Principled {
    Principled { specular: weight.into(), specular_color: Rgb::splat(color).into(), ..beneath }
}

fn with_clearcoat(roughness: f32, beneath: Principled) -> Principled {
    Principled { clearcoat: 1.0.into(), clearcoat_roughness: roughness.into(), ..beneath }
}

fn with_sheen(roughness: f32, beneath: Principled) -> Principled {
    Principled { sheen: Rgb::ONE.into(), sheen_roughness: roughness.into(), ..beneath }
}

#[test]
fn diffuse_fog_and_glass_keep_all_their_light() {
    furnace(Some(Material::diffuse(Rgb::ONE)), true, 0.9999);
    furnace(None, true, 0.9999);
    furnace(Some(Material::Glass { ior: 1.5, absorption: Rgb::ZERO }), false, 0.9999);
}

#[test]
fn fuzzy_metal_loses_only_what_points_inward() {
    // The density is infinite at the lobe's rim while the fuzz is below 1, which no sum over cells can follow.
    for (fuzz, smooth) in [(0.0, false), (0.4, false), (1.0, true), (1.5, true)] {
        for degrees in [0f32, 50.0, 80.0] {
            let surface = Surface::new(Some(Material::Metal { color: Rgb::ONE.into(), fuzz }), degrees, true);
            let kept = (0.5 + degrees.to_radians().cos() / (2.0 * fuzz)).min(1.0);
            assert!((SimdLevel::default().run(Check(surface, smooth)) - f64::from(kept)).abs() < 0.01);
        }
    }
}

#[test]
fn principled_materials_sample_what_they_evaluate() {
    let plastic = || white(0.0, 0.5, 0.0, false);
    for material in [
        plastic(),
        white(1.0, 0.5, 0.0, false),
        white(0.0, 0.6, 1.0, false),
        white(0.0, 0.6, 1.0, true),
        white(0.3, 0.7, 0.5, false),
        with_specular(0.5, 8.0, plastic()),
        with_specular(0.5, 3.0, white(0.0, 0.6, 1.0, false)),
        with_specular(1.0, 0.6, Principled { ior: 1000.0, ..plastic() }),
        with_clearcoat(0.5, plastic()),
        with_sheen(0.5, plastic()),
        with_clearcoat(0.6, with_sheen(0.8, white(0.3, 0.7, 0.5, true))),
    ] {
        furnace(Some(material.into()), true, 0.97);
    }
}

/// The mean weight of stratified samples, which is far more exact than that of [`Check`].
struct Albedo(Surface);

impl Task for Albedo {
    type Output = f32;

    fn run<W: Width>(self, w: W) -> f32 {
        const COUNT: u32 = 1 << 13;
        crate::math::kernel!(w, {
            let mut sum = w.splat(0.0);
            for first in (0..COUNT).step_by(W::LANES) {
                let reversed_index = (w.lane_numbers() + first).reverse_bits();
                sum = sum + self.0.sample(Sampler { key: w.uint(7), reversed_index, bounce: 1 }).1;
            }
            (0..W::LANES).map(|lane| sum.lane(lane)).sum::<f32>() / COUNT as f32
        })
    }
}

/// Every one of these white `materials` returns from 0.97 to 1.01 of the light from any side.
fn assert_all_light_returns(materials: impl IntoIterator<Item = Principled>) {
    let mut faults = Vec::new();
    for all in materials {
        for (degrees, front) in
            [0.0, 38.0, 45.0, 63.0, 75.0, 85.0, 89.0].into_iter().flat_map(|it| [(it, false), (it, true)])
        {
            let albedo = SimdLevel::default().run(Albedo(Surface::new(Some(all.clone().into()), degrees, front)));
            if !(0.97..1.01).contains(&albedo) {
                let values = Vec::from_iter(all.parameters().map(|parameter| parameter.channels[0]));
                faults.push(format!(
                    "{albedo} at {degrees}, front {front}, ior {}, thin {}, {values:?}",
                    all.ior, all.thin
                ));
            }
        }
    }
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
}

const ROUGHNESSES: [f32; 6] = [0.0, 0.1, 0.2, 0.35, 0.6, 1.0];

#[test]
fn white_principled_materials_keep_their_light_at_any_index() {
    let mut materials = Vec::new();
    for ior in [0.3, 0.9, 1.0, 1.01, 1.33, 1.5, 2.5, 10.0, 100.0] {
        for (metallic, transmission, thin) in
            [(0.0, 0.0, false), (0.0, 1.0, false), (0.0, 1.0, true), (0.5, 0.5, false)]
        {
            materials.extend(ROUGHNESSES.map(|it| Principled { ior, ..white(metallic, it, transmission, thin) }));
        }
    }
    assert_all_light_returns(materials.into_iter().chain(ROUGHNESSES.map(|it| white(1.0, it, 0.0, false))));
}

#[test]
fn white_principled_materials_keep_their_light_with_any_lobe() {
    let mut materials = Vec::new();
    for roughness in ROUGHNESSES {
        for (transmission, thin) in [(0.0, false), (1.0, false), (1.0, true)] {
            let beneath = || white(0.0, roughness, transmission, thin);
            let speculars = [(0.0, 1.0), (1.0, 0.0), (0.6, 10.0), (1.0, 100.0)];
            materials.extend(speculars.map(|(weight, color)| with_specular(weight, color, beneath())));
            materials.push(with_clearcoat(roughness, beneath()));
            materials.push(with_sheen(roughness, beneath()));
        }
        let infinite = || Principled { ior: 1000.0, ..white(0.0, roughness, 0.0, false) };
        materials.extend([0.0, 0.5, 1.0].map(|color| with_specular(1.0, color, infinite())));
        materials.push(with_clearcoat(roughness, with_sheen(0.6, white(1.0, 0.5, 0.0, false))));
    }
    assert_all_light_returns(materials);
}

#[inline(always)]
fn parts<W: Width>(sample: LightSample<W>) -> (Vector<W>, Float<W>, Float<W>) {
    (sample.direction, sample.weight.x, sample.pdf)
}

impl Distribution for Sun {
    #[inline(always)]
    fn sample<W: Width>(&self, sampler: Sampler<W>) -> (Vector<W>, Float<W>, Float<W>) {
        parts(self.sample(sampler.pair(Dimension::Light(0))))
    }

    #[inline(always)]
    fn evaluate<W: Width>(&self, direction: Vector<W>) -> (Float<W>, Float<W>) {
        (direction.x.w().splat(self.pdf()), self.radiance(direction).x)
    }
}

#[test]
fn a_wide_sun_is_sampled_evenly() {
    // At 60 degrees from the axis the mean cosine is 3/4.
    assert!((check(Sun::new(Vec3::new(0.6, 0.0, 0.8), Rgb::ONE, 120.0)) - 4.0 / 3.0).abs() < 1e-4);
}

/// Lamps that do not hide each other from the origin, each with its form for the oracle.
struct Room(Lamps, Materials, RefCell<Box<Points>>);

/// A quad above, a triangle below and a sphere to the side.
const QUAD: [Vec3; 3] = [Vec3::new(-1.0, -1.0, 1.0), Vec3::new(0.0, 2.0, 0.0), Vec3::new(2.0, 0.0, 0.0)];
const TRIANGLE: [Vec3; 3] = [Vec3::new(-1.0, -1.0, -1.0), Vec3::new(1.0, -1.0, -1.0), Vec3::new(-1.0, 1.0, -1.0)];
const SPHERE: [f32; 4] = [4.0, 0.0, 0.0, 2.0];

impl Distribution for Room {
    #[inline(always)]
    fn sample<W: Width>(&self, sampler: Sampler<W>) -> (Vector<W>, Float<W>, Float<W>) {
        let w = sampler.key.w();
        let random = sampler.pair(Dimension::Light(0));
        parts(self.0.sample::<W, false>(
            &self.1,
            (Vector::splat(w, Vec3::ZERO), w.splat(0.0)),
            (random, sampler),
            w.mask(true),
        ))
    }

    #[inline(always)]
    fn evaluate<W: Width>(&self, direction: Vector<W>) -> (Float<W>, Float<W>) {
        let w = direction.x.w();
        let Vector { x, y, z } = direction;
        let through_square = x.abs().max(y.abs()).le(z.abs());
        let quad = through_square & z.gt(0.0);
        let triangle = through_square & z.lt(0.0) & (x + y).le(0.0);
        let sphere = x.squared().ge(0.75) & x.gt(0.0);
        let number: Uint<W> = w.uint(0).replace(triangle, 1).replace(sphere, 2);
        let mut points = self.2.borrow_mut();
        points.lamp.set_uint(w.at(0), number);
        let ray = Ray { origin: Vector::splat(w, Vec3::ZERO), direction, start: w.splat(0.0), time: w.splat(0.0) };
        (self.0.pdf(&self.1, (&points, w.at(0)), ray, 1.0 / z.abs()), w.splat(1.0).only(quad | triangle | sphere))
    }
}

#[test]
fn lamps_are_sampled_with_the_density_that_they_report() {
    let materials = Materials::new(&[Material::Light { emission: Rgb::ONE.into() }], &SPACE);
    let lamps =
        [Outline::Quad(QUAD), Outline::Triangle(TRIANGLE, [Vec2::ZERO; 3]), Outline::Sphere(SPHERE, Vec3::ZERO)];
    let lamps =
        Lamps::new(&lamps.map(|lamp| Lamp::from(lamp).made_of(materials.tag(0))), true, Default::default(), &materials)
            .unwrap();
    // A face of a cube, half of one, and a cone of 30 degrees.
    let solid_angle = TAU / 3.0 + TAU / 6.0 + TAU * (1.0 - 0.75f64.sqrt());
    assert!((check(Room(lamps, materials, RefCell::new(bytemuck::zeroed_box()))) / solid_angle - 1.0).abs() < 0.02);
}
