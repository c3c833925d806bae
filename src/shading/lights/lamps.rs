//! Lights at a finite distance: glowing shapes, points and spots.

use super::{
    LightSample,
    tree::{Cone, Glow, LampTree},
};
use crate::{
    math::{Basis, Float, Mask, ROUNDING, Uint, Vector, Width, sphere_point},
    shading::{Code, Materials, Sampler, Space, texture::Site},
    shapes::{Aabb, Ray, sphere_patch, sphere_roots},
    stage::Light,
};
use glam::{Vec2, Vec3};
use std::f32::consts::{PI, TAU};

/// The lamp number of a shape that is not sampled. Only bounces find its light.
pub(crate) const NO_LAMP: u32 = u32::MAX;

const POINT: f32 = 0.0;
const SPHERE: f32 = 1.0;
const QUAD: f32 = 2.0;
const TRIANGLE: f32 = 3.0;

/// One light, as rows that lanes can gather.
#[derive(Clone, Copy, Default)]
pub(crate) struct Lamp {
    /// A corner or the centre, and which shape it is.
    place: [f32; 4],
    /// An edge and the area; or a sphere's motion and radius; or a spot's axis and falloff, scaled alike.
    first: [f32; 4],
    /// An edge or a point's intensity, and the bits of a shape's material.
    second: [f32; 4],
    /// The UV of the corner and along the first edge.
    uv: [f32; 4],
    /// The UV along the second edge.
    uv_second: [f32; 4],
}

impl Lamp {
    fn new(shape: f32, place: Vec3, (first, size): (Vec3, f32), second: Vec3) -> Self {
        let [place, first, second] =
            [place.extend(shape), first.extend(size), second.extend(0.0)].map(|row| row.to_array());
        Self { place, first, second, uv: [0.0, 0.0, 1.0, 0.0], uv_second: [0.0, 1.0, 0.0, 0.0] }
    }

    /// None for a sphere that faces inward: it surrounds what it lights, so bounces find it best.
    pub fn sphere([x, y, z, radius]: [f32; 4], motion: Vec3) -> Option<Self> {
        (radius > 0.0).then(|| Self::new(SPHERE, Vec3::new(x, y, z), (motion, radius), Vec3::ZERO))
    }

    pub fn quad(corner: Vec3, u: Vec3, v: Vec3) -> Self {
        Self::new(QUAD, corner, (u, u.cross(v).length()), v)
    }

    pub fn triangle([a, b, c]: [Vec3; 3], [at_a, at_b, at_c]: [Vec2; 3]) -> Self {
        let (first, second) = (at_b - at_a, at_c - at_a);
        let lamp = Self::new(TRIANGLE, a, (b - a, (b - a).cross(c - a).length() / 2.0), c - a);
        Self { uv: [at_a.x, at_a.y, first.x, first.y], uv_second: [second.x, second.y, 0.0, 0.0], ..lamp }
    }

    /// None for a sun.
    pub fn point(light: &Light, space: &Space) -> Option<Self> {
        let (position, intensity, cone) = match *light {
            Light::Sun { .. } => return None,
            Light::Point { position, intensity } => (position, intensity, (Vec3::ZERO, 1.0)),
            Light::Spot { position, direction, intensity, inner_angle, outer_angle } => {
                let [inner, outer] = [inner_angle, outer_angle].map(|angle| libm::cos(angle.to_radians()));
                let steepness = 1.0 / (inner - outer).max(1e-6);
                (position, intensity, ((direction.normalize() * steepness).as_vec3(), (-outer * steepness) as f32))
            }
        };
        let intensity = (intensity.as_dvec3() * space.scale * space.scale).as_vec3();
        Some(Self::new(POINT, space.point(position).as_vec3(), cone, intensity))
    }

    /// This shape with the material of `code`.
    pub fn made_of(mut self, code: u32) -> Self {
        self.second[3] = f32::from_bits(code);
        self
    }

    fn glow(&self, index: u32, materials: &Materials) -> Glow {
        let [place, first, second] = [self.place, self.first, self.second].map(|row| Vec3::from_slice(&row));
        let (shape, size) = (self.place[3], self.first[3]);
        let around =
            |corners: &[Vec3]| corners.iter().fold(Aabb::point(place), |all, at| all.union(Aabb::point(place + at)));
        let (bounds, power, cone) = if shape == POINT {
            let cone = first.try_normalize().map_or(Cone::ALL, |axis| Cone::new(axis, -size / first.length()));
            (around(&[]), second.element_sum() / 3.0, cone)
        } else {
            let (radiance, both_sides) = materials.brightness(self.second[3].to_bits());
            let front = first
                .cross(second)
                .try_normalize()
                .filter(|_| !both_sides)
                .map_or(Cone::ALL, |normal| Cone::new(normal, 0.0));
            match shape {
                SPHERE => (
                    around(&[first + size, first - size, Vec3::splat(size), Vec3::splat(-size)]),
                    radiance * PI * size * size,
                    front,
                ),
                QUAD => (around(&[first, second, first + second]), radiance * size / 2.0, front),
                _ => (around(&[first, second]), radiance * size / 2.0, front),
            }
        };
        Glow { bounds, power, cone, index, number: 0 }
    }
}

/// All the lamps of a world.
pub(crate) struct Lamps {
    lamps: Vec<Lamp>,
    tree: LampTree,
}

impl Lamps {
    /// Also gives each lamp's number. None if there are no lamps.
    pub fn new(lamps: &[Lamp], materials: &Materials) -> Option<(Self, Vec<u32>)> {
        let glows = lamps.iter().zip(0..).map(|(lamp, index)| lamp.glow(index, materials));
        let mut glows: Vec<_> = glows.filter(|glow| glow.power > 0.0 && glow.bounds.is_finite()).collect();
        let tree = (!glows.is_empty()).then(|| LampTree::new(&mut glows))?;
        let (mut numbered, mut numbers) = (vec![Lamp::default(); tree.numbers()], vec![NO_LAMP; lamps.len()]);
        for Glow { index, number, .. } in glows {
            (numbered[number as usize], numbers[index as usize]) = (lamps[index as usize], number);
        }
        Some((Self { lamps: numbered, tree }, numbers))
    }

    /// A way from `point` to one of the lamps, in the lanes of `mask`.
    #[inline(always)]
    pub fn sample<W: Width>(
        &self,
        materials: &Materials,
        (point, time): (Vector<W>, Float<W>),
        (random, sampler): ([Float<W>; 2], Sampler<W>),
        mask: Mask<W>,
    ) -> LightSample<W> {
        let (w, (number, chance)) = (time.w(), self.tree.pick(point, sampler));
        let lamp = self.gather(number);
        let (is_point, is_sphere, is_triangle) = (lamp.shape.eq(POINT), lamp.shape.eq(SPHERE), lamp.shape.eq(TRIANGLE));

        let mut shares = random;
        if is_triangle.any() {
            let root = random[0].sqrt();
            shares = [
                random[0].replace(is_triangle, root * (1.0 - random[1])),
                random[1].replace(is_triangle, root * random[1]),
            ];
        }
        let target = lamp.place + (lamp.first * shares[0]).along(lamp.second, shares[1]).only(!is_point);
        let mut distance = (target - point).length();
        let mut direction = (target - point) * (1.0 / distance);
        let (mut pdf, slant) = lamp.flat_pdf(direction, distance);
        let mut front = slant.lt(0.0);
        // Stop short by the error of both ends, which a slanting ray takes longer to cross.
        let reach = lamp.place.abs() + lamp.first.abs() + lamp.second.abs();
        let error =
            (reach.max_component().only(!is_point) + point.abs().max_component() + distance) * (32.0 * ROUNDING);
        let mut free = distance - error / slant.abs().replace(is_point, 1.0).max(1e-3);

        let mut outward = direction;
        if is_sphere.any() {
            let (to_center, height) = lamp.cone(point, time);
            let aimed = Basis::around(to_center.normalized()).to_world(sphere_point(random, height)).renormalized();
            // The rim's distance is ill-conditioned, so the shadow ray is held off by a slightly larger sphere.
            let [entry, _] = sphere_roots(to_center, lamp.size + error, aimed);
            let entry = entry.min(to_center.length());
            (direction, front) = (is_sphere.select(aimed, direction), front | is_sphere);
            (distance, free) = (distance.replace(is_sphere, entry), free.replace(is_sphere, (entry - error).max(0.0)));
            outward = (-to_center).along(aimed, entry);
            pdf = pdf.replace(is_sphere, cone_pdf(height));
        }

        // Patterns are read just inside the surface, as they are for rays that hit it.
        let inside = point.along(direction, (distance - free).mul_add(2.0, distance));
        let mut site = Site { point: inside, uv: shares, mask: mask & !is_point };
        if Code::has(lamp.material, Code::TEXTURED).any() {
            let [u, v, first_u, first_v] = number.gather_row(&self.lamps, |lamp| lamp.uv);
            let [second_u, second_v, ..] = number.gather_row(&self.lamps, |lamp| lamp.uv_second);
            let on_sphere = sphere_patch(outward).uv;
            site.uv[0] = is_sphere.select(on_sphere[0], shares[0].mul_add(first_u, shares[1].mul_add(second_u, u)));
            site.uv[1] = is_sphere.select(on_sphere[1], shares[0].mul_add(first_v, shares[1].mul_add(second_v, v)));
        }
        let mut weight = Vector::all(w.splat(0.0));
        if site.mask.any() {
            weight = (materials.emission(lamp.material, front, &site) * (1.0 / (pdf * chance))).only(pdf.gt(0.0));
        }
        if is_point.any() {
            let cone = (lamp.size - direction.dot(lamp.first)).clamp(0.0, 1.0);
            weight = is_point.select(lamp.second * (cone.squared() / (distance.squared() * chance)), weight);
        }
        LightSample { direction, distance: free, weight, pdf: (pdf * chance).replace(is_point, f32::INFINITY) }
    }

    /// The density with which [`Self::sample`] gives `ray`, which hit the lamp `number` after `distance`.
    #[inline(always)]
    pub fn pdf<W: Width>(&self, number: Uint<W>, ray: Ray<W>, distance: Float<W>) -> Float<W> {
        let lamp = self.gather(number);
        let (_, height) = lamp.cone(ray.origin, ray.time);
        let pdf = lamp.shape.eq(SPHERE).select(cone_pdf(height), lamp.flat_pdf(ray.direction, distance).0);
        (pdf * self.tree.chance(number, ray.origin)).only(!number.eq(NO_LAMP))
    }

    #[inline(always)]
    fn gather<W: Width>(&self, number: Uint<W>) -> Gathered<W> {
        let (place, shape) = Vector::from_row(number.gather_row(&self.lamps, |lamp| lamp.place));
        let (first, size) = Vector::from_row(number.gather_row(&self.lamps, |lamp| lamp.first));
        let (second, material) = Vector::from_row(number.gather_row(&self.lamps, |lamp| lamp.second));
        Gathered { place, shape, first, size, second, material: material.bits() }
    }
}

/// The density of a uniform direction in a cone of this `height`; zero if that is NaN.
#[inline(always)]
fn cone_pdf<W: Width>(height: Float<W>) -> Float<W> {
    (1.0 / (height * TAU)).only(height.gt(0.0))
}

/// A [`Lamp`] in each lane.
struct Gathered<W: Width> {
    place: Vector<W>,
    shape: Float<W>,
    first: Vector<W>,
    size: Float<W>,
    second: Vector<W>,
    material: Uint<W>,
}

impl<W: Width> Gathered<W> {
    /// The density in solid angle of a uniform point on a flat lamp, and the cosine of `direction` with its normal.
    #[inline(always)]
    fn flat_pdf(&self, direction: Vector<W>, distance: Float<W>) -> (Float<W>, Float<W>) {
        let seen = self.first.cross(self.second).dot(direction);
        let seen = seen.replace(self.shape.eq(TRIANGLE), seen * 0.5);
        (distance.squared() / seen.abs(), seen / self.size)
    }

    /// The way to a sphere's centre, and one minus the cosine of its angular radius; NaN from inside.
    #[inline(always)]
    fn cone(&self, point: Vector<W>, time: Float<W>) -> (Vector<W>, Float<W>) {
        let to_center = self.place.along(self.first, time) - point;
        let sine_squared = self.size.squared() / to_center.length_squared();
        (to_center, sine_squared / (1.0 + (1.0 - sine_squared).sqrt()))
    }
}
