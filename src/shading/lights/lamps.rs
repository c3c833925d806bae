//! Samples the lights at a finite distance: glowing shapes, points and spots.

use super::{
    Lamp, LightSample, PrototypeLamps, SecondUvs,
    lamp::{CAPSULE, INSTANCE, NOT_PLAIN, POINT, SPHERE, TRIANGLE},
    tree::{LampTree, LightBounds},
};
use crate::{
    math::{At, Basis, Float, Mask, ROUNDING, Uint, Vector, Width, kernel, sphere_point},
    shading::{Dimension, MaterialTag, Materials, Points, Sampler, texture::TexturePoint},
    shapes::{Ray, sphere_patch, sphere_roots},
};
use std::f32::consts::TAU;

/// Up to this many lamps cast shadows that can be told apart.
const FEW: usize = 16;

/// The lamp index of a shape that is not sampled. Only bounces find its light.
pub(crate) const NO_LAMP: u32 = u32::MAX;

/// Lamps of which a shadow ray goes to one.
pub(crate) struct Lamps {
    /// By their numbers in the tree.
    lamps: Vec<Lamp>,
    /// The number of the lamp at each index that was given, and last that of [`NO_LAMP`].
    numbers: Vec<u32>,
    prototypes: PrototypeLamps,
    pub second_uvs: SecondUvs,
    tree: LampTree,
    /// Whether any is a point or a spot.
    pub has_points: bool,
    /// The width of the largest; infinite if there are so many that they blur each other's shadows.
    pub width: f32,
    /// Whether all are quads or triangles that are opaque and have no texture, as most scenes' are.
    pub are_plain: bool,
}

/// A [`Lamp`] in each lane.
#[derive(Clone, Copy)]
struct Gathered<W: Width> {
    place: Vector<W>,
    shape: Float<W>,
    first: Vector<W>,
    size: Float<W>,
    second: Vector<W>,
    material: Uint<W>,
}

/// A uniform point of a lamp's surface.
#[derive(Clone, Copy)]
struct AreaSample<W: Width> {
    point: Vector<W>,
    /// The normal of the front, times the area.
    area: Vector<W>,
    /// A bound on the coordinates that the point was computed from.
    reach: Float<W>,
    /// Its weights along a flat lamp's edges.
    shares: [Float<W>; 2],
    /// The way from a capsule's axis.
    outward: Vector<W>,
}

impl Lamps {
    /// None if there are no lamps. Points and spots are left out unless it is `with_points`.
    pub fn new(given: &[Lamp], with_points: bool, prototypes: PrototypeLamps, materials: &Materials) -> Option<Self> {
        let kept = given.iter().zip(0..).filter(|(lamp, _)| with_points || !lamp.is_point());
        let bounded = kept.map(|(lamp, index)| lamp.light_bounds(index, materials));
        let mut bounded: Vec<_> = bounded.filter(|light| light.power > 0.0 && light.bounds.is_finite()).collect();
        let tree = (!bounded.is_empty()).then(|| LampTree::new(&mut bounded))?;
        let has_points = bounded.iter().any(|light| given[light.index as usize].is_point());
        let widths = bounded.iter().map(|light| light.bounds.size().max_element());
        let width = if bounded.len() <= FEW { widths.fold(0.0, f32::max) } else { f32::INFINITY };
        let are_plain = bounded.iter().all(|light| given[light.index as usize].is_plain());
        let mut lamps = vec![Lamp::default(); tree.numbers()];
        let mut numbers = vec![NO_LAMP; given.len() + 1];
        for LightBounds { index, number, .. } in bounded {
            lamps[number as usize] = given[index as usize];
            numbers[index as usize] = number;
        }
        Some(Self { lamps, numbers, prototypes, second_uvs: SecondUvs::default(), tree, has_points, width, are_plain })
    }

    /// A way from `point` to one of the lamps, in the lanes of `mask`.
    ///
    /// If they [`Self::are_plain`], `PLAIN` gives the same without the code for others, which spills registers.
    #[inline(always)]
    pub fn sample<W: Width, const PLAIN: bool>(
        &self,
        materials: &Materials,
        (point, time): (Vector<W>, Float<W>),
        (random, sampler): ([Float<W>; 2], Sampler<W>),
        mask: Mask<W>,
    ) -> LightSample<W> {
        let w = time.w();
        let (number, mut chance) = self.tree.pick(point, sampler);
        let chosen = Gathered::new(&self.lamps, number);
        let may_be_other = w.mask(!PLAIN);
        let is_instance = chosen.shape.eq(INSTANCE) & may_be_other;
        let mut lamp = chosen;
        let mut member = number;
        if is_instance.any() {
            let [first, count, ..] = number.gather_row(&self.lamps, |lamp| lamp.uv_second);
            let random = sampler.pair(Dimension::LightMember);
            let (index, share) = self.prototypes.pick(first.bits(), count.bits().replace(!is_instance, 1), random);
            member = index;
            chance = chance.replace(is_instance, chance * share);
            lamp = chosen.with_member(Gathered::new(&self.prototypes.lamps, index), is_instance);
        }
        let is_point = lamp.shape.eq(POINT) & may_be_other;
        let is_sphere = lamp.shape.eq(SPHERE) & may_be_other;
        let is_capsule = lamp.shape.eq(CAPSULE) & may_be_other;
        let material = if PLAIN { lamp.material & !NOT_PLAIN } else { lamp.material };

        let mut target = lamp.sample_area(random, is_point, is_capsule);
        if is_instance.any() {
            target.place_in(&chosen, self.third_axis(number), is_instance);
        }
        let mut distance = (target.point - point).length();
        let mut direction = (target.point - point) * (1.0 / distance);
        let seen = target.area.dot(direction);
        let per_seen = 1.0 / seen.abs();
        let mut pdf = distance.squared() * per_seen;
        let mut front = seen.lt(0.0);
        // Stop short by the error of both ends, which a slanting ray takes longer to cross.
        let error = (target.reach + point.abs().max_component() + distance) * (32.0 * ROUNDING);
        let is_flat = !is_instance & !is_capsule;
        let area = if (!is_flat).any() { is_flat.select(lamp.size, target.area.length()) } else { lamp.size };
        let mut free = distance - error * (area * per_seen).replace(is_point, 1.0).min(1e3);

        if is_sphere.any() {
            let (to_center, height) = lamp.cone(point, time);
            let aimed = Basis::around(to_center.normalized()).to_world(sphere_point(random, height)).renormalized();
            // The rim's distance is ill-conditioned, so the shadow ray is held off by a slightly larger sphere.
            let [entry, _] = sphere_roots(to_center, lamp.size + error, aimed);
            let entry = entry.min(to_center.length());
            direction = is_sphere.select(aimed, direction);
            front = front | is_sphere;
            distance = distance.replace(is_sphere, entry);
            free = free.replace(is_sphere, (entry - error).max(0.0));
            target.outward = is_sphere.select((-to_center).along(aimed, entry), target.outward);
            pdf = pdf.replace(is_sphere, cone_pdf(height));
        }

        // Patterns are read just inside the surface, as they are for rays that hit it.
        let inside = point.along(direction, (distance - free).mul_add(2.0, distance));
        let mut site = TexturePoint { point: inside, uvs: [target.shares; 2], mask: mask & !is_point };
        if MaterialTag::has(material, MaterialTag::TEXTURED).any() {
            let on_sphere = sphere_patch(target.outward).uv;
            let own = flat_uv(&self.lamps, number, target.shares);
            let of_member =
                if is_instance.any() { flat_uv(&self.prototypes.lamps, member, target.shares) } else { own };
            for axis in 0..2 {
                let is_round = is_sphere | is_capsule;
                site.uvs[0][axis] = is_round.select(on_sphere[axis], is_instance.select(of_member[axis], own[axis]));
            }
            site.uvs[1] = site.uvs[0];
            if !self.second_uvs.0.is_empty() {
                site.uvs[1] = self.second_uv([number, member], is_instance, target.shares, site.uvs[0]);
            }
        }
        let mut weight = Vector::all(w.splat(0.0));
        if site.mask.any() {
            let share = materials.opacity(material, &site) / (pdf * chance);
            weight = (materials.emission(material, front, &site) * share).only(pdf.gt(0.0));
        }
        if is_point.any() {
            let cone = (lamp.size - direction.dot(lamp.first)).clamp(0.0, 1.0);
            let [per_range, ..] = number.gather_row(&self.lamps, |lamp| lamp.uv);
            let window = (distance * per_range).squared().complement_squared();
            weight = is_point.select(lamp.second * (cone.squared() * window / (distance.squared() * chance)), weight);
        }
        LightSample { direction, distance: free, weight, pdf: (pdf * chance).replace(is_point, f32::INFINITY) }
    }

    /// The density with which [`Self::sample`] gives `ray`, which reached the `points` after `distance`.
    #[inline(always)]
    pub fn pdf<W: Width>(
        &self,
        materials: &Materials,
        (points, at): (&Points, At<W>),
        ray: Ray<W>,
        distance: Float<W>,
    ) -> Float<W> {
        let number = points.lamp.uint(at).gather(&self.numbers);
        let lamp = Gathered::new(&self.lamps, number);
        let mut seen = lamp.flat_area().dot(ray.direction);
        let is_capsule = lamp.shape.eq(CAPSULE);
        let is_instance = lamp.shape.eq(INSTANCE);
        if (is_capsule | is_instance).any() {
            let normal = points.normal.get(at);
            let (third, _) = self.third_axis(number);
            let squeeze = Vector::new(lamp.first.dot(normal), lamp.second.dot(normal), third.dot(normal)).length();
            let stretch = lamp.first.cross(lamp.second).dot(third) / squeeze;
            // The area that the instance would have if all of it were as bright and as stretched as it is here.
            let area = stretch / (lamp.size * materials.brightness_of(points.material.uint(at)));
            let area = is_instance.select(area, lamp.capsule_area());
            seen = seen.replace(is_capsule | is_instance, area * normal.dot(ray.direction));
        }
        let (_, height) = lamp.cone(ray.origin, ray.time);
        let pdf = lamp.shape.eq(SPHERE).select(cone_pdf(height), distance.squared() / seen.abs());
        (pdf * self.tree.chance(number, ray.origin)).only(!number.eq(NO_LAMP))
    }

    /// The second UV at these `shares` of a lamp's edges, or of its `member`'s; the `first` if it has only one set.
    #[inline(never)]
    fn second_uv<W: Width>(
        &self,
        [number, member]: [Uint<W>; 2],
        is_instance: Mask<W>,
        shares: [Float<W>; 2],
        first: [Float<W>; 2],
    ) -> [Float<W>; 2] {
        kernel!(number.w(), {
            let mut entry = number.gather_row(&self.lamps, |lamp| lamp.uv_second)[2].bits();
            if is_instance.any() {
                let of_member = member.gather_row(&self.prototypes.lamps, |lamp| lamp.uv_second)[2].bits();
                entry = entry.replace(is_instance, of_member);
            }
            let second = flat_uv(&self.second_uvs.0, entry - 1, shares);
            [entry.eq(0).select(first[0], second[0]), entry.eq(0).select(first[1], second[1])]
        })
    }

    /// An instance's z axis and its radius.
    #[inline(always)]
    fn third_axis<W: Width>(&self, number: Uint<W>) -> (Vector<W>, Float<W>) {
        Vector::from_row(number.gather_row(&self.lamps, |lamp| lamp.uv))
    }
}

/// The density of a uniform direction in a cone of this `height`; zero if that is NaN.
#[inline(always)]
fn cone_pdf<W: Width>(height: Float<W>) -> Float<W> {
    (1.0 / (height * TAU)).only(height.gt(0.0))
}

/// The UV at these `shares` of the edges of flat lamps.
#[inline(always)]
fn flat_uv<W: Width>(lamps: &[Lamp], index: Uint<W>, shares: [Float<W>; 2]) -> [Float<W>; 2] {
    let [u, v, first_u, first_v] = index.gather_row(lamps, |lamp| lamp.uv);
    let [second_u, second_v, ..] = index.gather_row(lamps, |lamp| lamp.uv_second);
    [
        shares[0].mul_add(first_u, shares[1].mul_add(second_u, u)),
        shares[0].mul_add(first_v, shares[1].mul_add(second_v, v)),
    ]
}

impl<W: Width> Gathered<W> {
    #[inline(always)]
    fn new(lamps: &[Lamp], index: Uint<W>) -> Self {
        let (place, shape) = Vector::from_row(index.gather_row(lamps, |lamp| lamp.place));
        let (first, size) = Vector::from_row(index.gather_row(lamps, |lamp| lamp.first));
        let (second, material) = Vector::from_row(index.gather_row(lamps, |lamp| lamp.second));
        Self { place, shape, first, size, second, material: material.bits() }
    }

    /// These lamps, with the shape that was picked from each instance in its place.
    #[inline(always)]
    fn with_member(self, member: Self, is_instance: Mask<W>) -> Self {
        Self {
            place: is_instance.select(member.place, self.place),
            shape: is_instance.select(member.shape, self.shape),
            first: is_instance.select(member.first, self.first),
            size: is_instance.select(member.size, self.size),
            second: is_instance.select(member.second, self.second),
            material: self.material.replace(is_instance & self.material.eq(0), member.material),
        }
    }

    #[inline(always)]
    fn flat_area(&self) -> Vector<W> {
        self.first.cross(self.second) * self.size.w().splat(1.0).replace(self.shape.eq(TRIANGLE), 0.5)
    }

    /// Negative if its normals point inward.
    #[inline(always)]
    fn capsule_area(&self) -> Float<W> {
        self.size.abs().mul_add(2.0, self.first.length()) * self.size * TAU
    }

    #[inline(always)]
    fn sample_area(&self, random: [Float<W>; 2], is_point: Mask<W>, is_capsule: Mask<W>) -> AreaSample<W> {
        let is_triangle = self.shape.eq(TRIANGLE);
        let mut shares = random;
        if is_triangle.any() {
            let root = random[0].sqrt();
            shares = [
                random[0].replace(is_triangle, root * (1.0 - random[1])),
                random[1].replace(is_triangle, root * random[1]),
            ];
        }
        let mut sample = AreaSample {
            point: self.place + (self.first * shares[0]).along(self.second, shares[1]).only(!is_point),
            area: self.flat_area(),
            reach: (self.place.abs() + self.first.abs() + self.second.abs()).max_component().only(!is_point),
            shares,
            outward: self.first,
        };
        if is_capsule.any() {
            // Slices of equal height have equal area, on the caps as on the cylinder.
            let radius = self.size.abs();
            let length = self.first.length();
            let up = Vector::splat(length.w(), glam::Vec3::Z);
            let axis = length.gt(0.0).select(self.first * (1.0 / length), up);
            let height = random[0].mul_add(radius.mul_add(2.0, length), -radius);
            let core = height.max(0.0).min(length);
            let drop = ((core - height) / radius).mul_add(0.5, 0.5).clamp(0.0, 1.0);
            let outward = Basis::around(axis).to_world(sphere_point([drop, random[1]], length.w().splat(2.0)));
            sample.point = is_capsule.select(self.place.along(axis, core).along(outward, radius), sample.point);
            sample.area = is_capsule.select(outward * self.capsule_area(), sample.area);
            sample.reach = sample.reach + radius.only(is_capsule);
            sample.outward = outward;
        }
        sample
    }

    /// The way to a sphere's centre, and one minus the cosine of its angular radius; NaN from inside.
    #[inline(always)]
    fn cone(&self, point: Vector<W>, time: Float<W>) -> (Vector<W>, Float<W>) {
        let to_center = self.place.along(self.first, time) - point;
        let sine_squared = self.size.squared() / to_center.length_squared();
        (to_center, sine_squared / (1.0 + (1.0 - sine_squared).sqrt()))
    }
}

impl<W: Width> AreaSample<W> {
    /// Takes the lanes of `mask` from a prototype's space to where `instance` stands.
    #[inline(always)]
    fn place_in(&mut self, instance: &Gathered<W>, (z, radius): (Vector<W>, Float<W>), mask: Mask<W>) {
        let Gathered { place, first: x, second: y, .. } = *instance;
        let point = place.along(x, self.point.x).along(y, self.point.y).along(z, self.point.z);
        let area = (y.cross(z) * self.area.x).along(z.cross(x), self.area.y).along(x.cross(y), self.area.z);
        self.point = mask.select(point, self.point);
        self.area = mask.select(area.flipped(x.cross(y).dot(z).lt(0.0)), self.area);
        // Rays are rounded again on their way into the prototype's space.
        self.reach = self.reach.replace(mask, (place.abs().max_component() + radius) * 8.0);
    }
}
