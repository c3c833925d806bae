//! Picks one of many lamps by its likely share of the light at a point.
//!
//! The tree is complete, so the bits of a lamp's number spell the way down to it.

use super::choose;
use crate::{
    math::{Float, Uint, Vector, Width},
    shading::{Dimension, Sampler},
    shapes::Aabb,
};
use glam::Vec3;
use std::f32::consts::PI;

/// One random number has enough bits for this many choices.
const LEVELS_PER_NUMBER: u32 = 8;

/// The least chance of a branch that may light a point. Power and distance do not tell what is hidden.
const LEAST_CHANCE: f32 = 1.0 / 64.0;

/// The two children of a node.
#[derive(Clone, Copy, Default)]
struct Pair {
    /// The centre and the radius of each.
    balls: [[f32; 4]; 2],
    /// The axis and the cosine of the cone into which each shines.
    cones: [[f32; 4]; 2],
    powers: [f32; 4],
}

#[derive(Default)]
pub(super) struct LampTree {
    /// The root is at 1, and the children of node `n` at `2n` and `2n + 1`.
    nodes: Vec<Pair>,
    levels: u32,
}

/// A lamp as the tree sees it.
#[derive(Clone, Copy)]
pub(super) struct LightBounds {
    pub bounds: Aabb,
    /// Its typical intensity.
    pub power: f32,
    pub cone: Cone,
    /// Which lamp it is.
    pub index: u32,
    /// The number that the tree gives it.
    pub number: u32,
}

/// The directions within an angle of an axis.
#[derive(Clone, Copy)]
pub(super) struct Cone {
    axis: Vec3,
    angle: f32,
}

impl Cone {
    pub const ALL: Self = Self { axis: Vec3::Y, angle: PI };

    pub fn new(axis: Vec3, cosine: f32) -> Self {
        Self { axis, angle: libm::acosf(cosine.clamp(-1.0, 1.0)) }
    }

    fn union(self, other: Self) -> Self {
        let Some(axis) = (self.axis + other.axis).try_normalize() else { return Self::ALL };
        let turn = |cone: Self| 2.0 * libm::asinf((axis.distance(cone.axis) / 2.0).min(1.0)) + cone.angle;
        Self { axis, angle: turn(self).max(turn(other)).min(PI) }
    }
}

impl LampTree {
    /// Builds the tree and numbers the `bounded`, of which there is at least one.
    pub fn new(bounded: &mut [LightBounds]) -> Self {
        let levels = bounded.len().next_power_of_two().ilog2();
        let mut tree = Self { nodes: vec![Pair::default(); 1 << levels], levels };
        tree.fill(1, bounded);
        tree
    }

    /// Every lamp's number is below this.
    pub fn numbers(&self) -> usize {
        self.nodes.len()
    }

    fn fill(&mut self, node: usize, bounded: &mut [LightBounds]) -> (Aabb, f32, Option<Cone>) {
        let bounds = bounded.iter().fold(Aabb::EMPTY, |all, light| all.union(light.bounds));
        if node >= self.nodes.len() || bounded.is_empty() {
            bounded.iter_mut().for_each(|light| light.number = (node - self.nodes.len()) as u32);
            return (bounds, bounded.first().map_or(0.0, |light| light.power), bounded.first().map(|light| light.cone));
        }
        let centers = bounded.iter().fold(Aabb::EMPTY, |all, light| all.union(Aabb::point(light.bounds.center())));
        let axis = centers.size().max_position();
        let middle = bounded.len() / 2;
        let place = |light: &LightBounds| light.bounds.center()[axis];
        bounded.select_nth_unstable_by(middle, |a, b| place(a).total_cmp(&place(b)).then(a.index.cmp(&b.index)));
        let (low, high) = bounded.split_at_mut(middle);
        let mut cones = [None; 2];
        for (side, bounded) in [low, high].into_iter().enumerate() {
            let (bounds, power, cone) = self.fill(2 * node + side, bounded);
            let Cone { axis, angle } = cone.unwrap_or(Cone::ALL);
            cones[side] = cone;
            self.nodes[node].cones[side] = axis.extend(libm::cosf(angle) - 1e-3).to_array();
            let ball = bounds.center().extend((bounds.size().length() / 2.0).max(1e-10));
            self.nodes[node].balls[side] = if power > 0.0 { ball.to_array() } else { [1.0; 4] };
            self.nodes[node].powers[side] = power;
        }
        (bounds, self.nodes[node].powers.iter().sum(), cones.into_iter().flatten().reduce(Cone::union))
    }

    /// A lamp's number for each `point`, and the chance of picking it.
    #[inline(always)]
    pub fn pick<W: Width>(&self, point: Vector<W>, sampler: Sampler<W>) -> (Uint<W>, Float<W>) {
        let w = point.x.w();
        let mut node = w.uint(1);
        let mut chance = w.splat(1.0);
        let mut random = w.splat(0.0);
        for level in 0..self.levels {
            if level % LEVELS_PER_NUMBER == 0 {
                random = sampler.single(Dimension::LightChoice(level));
            }
            let second = self.chance_of_second(node, point);
            let taken = choose(&mut random, second);
            node = (node << 1) + w.uint(1).only(taken);
            chance = chance * taken.select(second, 1.0 - second);
        }
        (node - (1 << self.levels), chance)
    }

    /// The chance that [`Self::pick`] gives `number` at `point`.
    #[inline(always)]
    pub fn chance<W: Width>(&self, number: Uint<W>, point: Vector<W>) -> Float<W> {
        let leaf = number + (1 << self.levels);
        let mut chance = point.x.w().splat(1.0);
        for below in 0..self.levels {
            let second = self.chance_of_second(leaf >> (below + 1), point);
            chance = chance * (leaf >> below & 1).eq(1).select(second, 1.0 - second);
        }
        chance
    }

    #[inline(always)]
    fn chance_of_second<W: Width>(&self, node: Uint<W>, point: Vector<W>) -> Float<W> {
        let [mut first, mut second, ..] = node.gather_row(&self.nodes, |pair| pair.powers);
        for (side, light) in [&mut first, &mut second].into_iter().enumerate() {
            let (center, radius) = Vector::from_row(node.gather_row(&self.nodes, |pair| pair.balls[side]));
            let (axis, cosine) = Vector::from_row(node.gather_row(&self.nodes, |pair| pair.cones[side]));
            let away = point - center;
            let distance = (point - center).length();
            let may_face = axis.dot_add(away, radius * 2.0).ge(cosine * distance);
            // Inside the ball, no lamp is typically much nearer than its radius.
            *light = (*light / distance.max(radius * 0.7).squared()).only(may_face);
        }
        let chance = (second / (first + second)).clamp(0.0, 1.0);
        chance.replace(first.gt(0.0) & second.gt(0.0), chance.clamp(LEAST_CHANCE, 1.0 - LEAST_CHANCE))
    }
}
