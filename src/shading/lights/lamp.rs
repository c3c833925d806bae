//! One light at a finite distance, as rows that lanes can gather.

use super::{
    copies::Emitter,
    tree::{Cone, LightBounds},
};
use crate::{
    shading::{MaterialTag, Materials, Space},
    shapes::{Aabb, Outline},
    stage::{Bounds, Light},
};
use glam::{DAffine3, Vec2, Vec3};
use std::f32::consts::{PI, TAU};

pub(super) const POINT: f32 = 0.0;
/// A sphere that is sampled by the cone in which it is seen.
pub(super) const SPHERE: f32 = 1.0;
pub(super) const QUAD: f32 = 2.0;
pub(super) const TRIANGLE: f32 = 3.0;
/// A capsule, or a sphere that is sampled by its area.
pub(super) const CAPSULE: f32 = 4.0;
pub(super) const INSTANCE: f32 = 5.0;

/// What the material of a plain lamp is not.
pub(super) const NOT_PLAIN: u32 = MaterialTag::TEXTURED | MaterialTag::CUT_OUT;

/// | Shape | `place` | `first` | `second` | `uv` | `uv_second` |
/// |---|---|---|---|---|---|
/// | Point | Position | A spot's axis and falloff, scaled alike | Intensity | 1 / range | |
/// | Sphere | Centre | Motion, radius | | | |
/// | Quad, triangle | Corner | Edge, area | Edge | Of the corner, along `first` | Along `second`; its number in [`SecondUvs`] |
/// | Capsule | End | Axis, radius | | | |
/// | Instance | Middle | x axis, 1 / its prototype's power | y axis | z axis, radius | First lamp, count |
///
/// `place` ends with the shape, and `second` with the bits of the material: 0 for an instance that keeps its own.
#[derive(Clone, Copy, Default)]
pub(crate) struct Lamp {
    pub(super) place: [f32; 4],
    pub(super) first: [f32; 4],
    pub(super) second: [f32; 4],
    pub(super) uv: [f32; 4],
    pub(super) uv_second: [f32; 4],
}

impl From<Outline> for Lamp {
    fn from(outline: Outline) -> Self {
        match outline {
            Outline::Sphere([x, y, z, radius], motion) => {
                Self::new(SPHERE, Vec3::new(x, y, z), (motion, radius), Vec3::ZERO)
            }
            Outline::Capsule([start, end], radius) => Self::new(CAPSULE, start, (end - start, radius), Vec3::ZERO),
            Outline::Quad([corner, u, v]) => Self::new(QUAD, corner, (u, u.cross(v).length()), v),
            Outline::Triangle(corners, uvs) | Outline::TwiceMappedTriangle(corners, [uvs, _]) => {
                Self::triangle(corners, uvs)
            }
        }
    }
}

/// The few lamps that have a second set of UVs, once more with that set. They are numbered from 1.
#[derive(Clone, Default)]
pub(crate) struct SecondUvs(pub(super) Vec<Lamp>);

impl SecondUvs {
    /// The lamp of this `outline`, whose second set is kept here if it has one.
    pub fn lamp(&mut self, outline: Outline) -> Lamp {
        let mut lamp = Lamp::from(outline);
        if let Outline::TwiceMappedTriangle(corners, [_, uvs]) = outline {
            self.0.push(Lamp::triangle(corners, uvs));
            lamp.uv_second[2] = f32::from_bits(self.0.len() as u32);
        }
        lamp
    }
}

impl Lamp {
    fn new(shape: f32, place: Vec3, (first, size): (Vec3, f32), second: Vec3) -> Self {
        let [place, first, second] =
            [place.extend(shape), first.extend(size), second.extend(0.0)].map(|row| row.to_array());
        Self { place, first, second, uv: [0.0, 0.0, 1.0, 0.0], uv_second: [0.0, 1.0, 0.0, 0.0] }
    }

    fn triangle([a, b, c]: [Vec3; 3], [at_a, at_b, at_c]: [Vec2; 3]) -> Self {
        let first = at_b - at_a;
        let second = at_c - at_a;
        let lamp = Self::new(TRIANGLE, a, (b - a, (b - a).cross(c - a).length() / 2.0), c - a);
        Self { uv: [at_a.x, at_a.y, first.x, first.y], uv_second: [second.x, second.y, 0.0, 0.0], ..lamp }
    }

    /// None for a sun.
    pub fn point(light: &Light, space: &Space) -> Option<Self> {
        let (position, intensity, range, cone) = match *light {
            Light::Sun { .. } => return None,
            Light::Point { position, intensity, range } => (position, intensity, range, (Vec3::ZERO, 1.0)),
            Light::Spot { position, direction, intensity, range, inner_angle, outer_angle } => {
                let [inner, outer] = [inner_angle, outer_angle].map(|angle| libm::cos(angle.to_radians()));
                let steepness = 1.0 / (inner - outer).max(1e-6);
                let axis = (direction.normalize() * steepness).as_vec3();
                (position, intensity, range, (axis, (-outer * steepness) as f32))
            }
        };
        let intensity = (intensity.as_dvec3() * space.scale * space.scale).as_vec3();
        let per_range = range.map_or(0.0, |range| 1.0 / (range * space.scale)) as f32;
        Some(Self {
            uv: [per_range, 0.0, 0.0, 0.0],
            ..Self::new(POINT, space.point(position).as_vec3(), cone, intensity)
        })
    }

    /// A copy of `emitter`. If its material's `tag` is not 0, the emitter's shapes must have a brightness of 1.
    pub fn instance(emitter: &Emitter, to_world: &DAffine3, tag: u32, materials: &Materials) -> Self {
        let middle = to_world.transform_point3(emitter.bounds.center().into());
        let radius = Bounds::from(emitter.bounds).transformed(to_world).size().length() / 2.0;
        let power = emitter.power * if tag == 0 { 1.0 } else { materials.brightness(tag).0 };
        let axes = to_world.matrix3.as_mat3();
        Self {
            place: middle.as_vec3().extend(INSTANCE).to_array(),
            first: axes.x_axis.extend(1.0 / power).to_array(),
            second: axes.y_axis.extend(f32::from_bits(tag)).to_array(),
            uv: axes.z_axis.extend(radius as f32).to_array(),
            uv_second: [emitter.first, emitter.count, 0, 0].map(f32::from_bits),
        }
    }

    /// This shape with the material of `tag`.
    pub fn made_of(mut self, tag: u32) -> Self {
        self.second[3] = f32::from_bits(tag);
        self
    }

    /// The form in which it is sampled if it stands in the world itself; none if only bounces can find it.
    pub fn standing(self) -> Option<Self> {
        let [.., radius] = self.first;
        if self.place[3] != SPHERE {
            Some(self)
        } else if radius < 0.0 {
            // It surrounds what it lights, so bounces find it best.
            None
        } else if self.second[3].to_bits() & MaterialTag::CUT_OUT == 0 {
            Some(self)
        } else {
            // Its far side shows through its near one.
            (self.vectors()[1] == Vec3::ZERO).then(|| self.sampled_by_area())
        }
    }

    /// Whether it is a point or a spot.
    pub(super) fn is_point(&self) -> bool {
        self.place[3] == POINT
    }

    /// As [`Lamps::are_plain`](super::Lamps::are_plain).
    pub(super) fn is_plain(&self) -> bool {
        [QUAD, TRIANGLE].contains(&self.place[3]) && self.second[3].to_bits() & NOT_PLAIN == 0
    }

    /// A sphere, which must be at rest, as a capsule of no length.
    pub(super) fn sampled_by_area(mut self) -> Self {
        if self.place[3] == SPHERE {
            self.place[3] = CAPSULE;
        }
        self
    }

    pub(super) fn moved(mut self, shift: Vec3) -> Self {
        (Vec3::from_slice(&self.place) + shift).write_to_slice(&mut self.place);
        self
    }

    fn vectors(&self) -> [Vec3; 3] {
        [self.place, self.first, self.second].map(|row| Vec3::from_slice(&row))
    }

    /// That of a quad, a triangle or a capsule.
    pub(super) fn area(&self) -> f32 {
        let size = self.first[3].abs();
        if self.place[3] == CAPSULE { TAU * size * (2.0 * size + self.vectors()[1].length()) } else { size }
    }

    pub(super) fn bounds(&self) -> Aabb {
        let [place, first, second] = self.vectors();
        let around =
            |corners: &[Vec3]| corners.iter().fold(Aabb::point(place), |all, at| all.union(Aabb::point(place + at)));
        let size = self.first[3];
        match self.place[3] {
            SPHERE | CAPSULE => around(&[first + size, first - size, Vec3::splat(size), Vec3::splat(-size)]),
            QUAD => around(&[first, second, first + second]),
            TRIANGLE => around(&[first, second]),
            // The tree takes the ball around this box.
            INSTANCE => Aabb::around(place, Vec3::splat(self.uv[3] / 3f32.sqrt())),
            _ => around(&[]),
        }
    }

    pub(super) fn light_bounds(&self, index: u32, materials: &Materials) -> LightBounds {
        let [_, first, second] = self.vectors();
        let size = self.first[3];
        let brightness = || materials.brightness(self.second[3].to_bits());
        let (power, cone) = match self.place[3] {
            POINT => {
                let cone = first.try_normalize().map_or(Cone::ALL, |axis| Cone::new(axis, -size / first.length()));
                (second.element_sum() / 3.0, cone)
            }
            SPHERE => (brightness().0 * PI * size * size, Cone::ALL),
            CAPSULE => (brightness().0 * self.area() / 4.0, Cone::ALL),
            INSTANCE => {
                let third = Vec3::from_slice(&self.uv);
                let faces = first.cross(second).length() + second.cross(third).length() + third.cross(first).length();
                (faces / 3.0 / size / 4.0, Cone::ALL)
            }
            _ => {
                let (radiance, both_sides) = brightness();
                let front = first.cross(second).try_normalize().filter(|_| !both_sides);
                (radiance * size / 2.0, front.map_or(Cone::ALL, |normal| Cone::new(normal, 0.0)))
            }
        };
        LightBounds { bounds: self.bounds(), power, cone, index, number: 0 }
    }
}
