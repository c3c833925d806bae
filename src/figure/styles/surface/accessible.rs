//! Where the probe's centre can be while it touches atoms: on a patch around one, or on an arc between two.
//!
//! Each atom is a ball here, grown by the probe's radius. Its neighbours cover caps of it, and the arcs are what the
//! other caps leave of each cap's rim.

use super::balls::Balls;
use crate::parallel;
use glam::{Vec2, Vec3, Vec4};
use std::{f32::consts::PI, ops::Range};

/// The atoms that one task takes.
const BATCH: usize = 256;
/// What a buried atom has in place of its caps.
const WHOLE_CAP: Vec4 = Vec4::new(0.0, 0.0, 0.0, -1.0);

/// The solvent-accessible surface.
pub(super) struct Accessible {
    pub atoms: Balls,
    /// The axis and the cosine of each cap, atom by atom.
    caps: Vec<Vec4>,
    cap_ends: Vec<usize>,
    pub arcs: Vec<Arc>,
    /// A rough one.
    pub area: f64,
}

/// A piece of a circle.
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub(super) struct Arc {
    pub center: Vec3,
    pub radius: f32,
    /// The direction of its middle, and that at a right angle in its plane.
    pub axes: [Vec3; 2],
    /// The direction of one end, along those. The other is its mirror image.
    pub end: Vec2,
}

/// The part of an atom that lies within `neighbour`.
#[derive(Clone, Copy)]
struct Cap {
    axis: Vec3,
    cosine: f32,
    sine: f32,
    neighbour: usize,
}

/// What is found for a batch of atoms.
#[derive(Default)]
struct Batch {
    caps: Vec<Vec4>,
    cap_counts: Vec<usize>,
    arcs: Vec<Arc>,
    area: f64,
}

impl Accessible {
    pub fn new(atoms: Balls) -> Self {
        let count = atoms.all.len();
        let batches =
            parallel::each((0..count).step_by(BATCH), |first| Batch::of(&atoms, first..count.min(first + BATCH)));
        let area = batches.iter().map(|batch| batch.area).sum();
        let mut cap_ends = vec![0];
        for count in batches.iter().flat_map(|batch| &batch.cap_counts) {
            cap_ends.push(cap_ends[cap_ends.len() - 1] + count);
        }
        let (caps, arcs) = batches.into_iter().map(|batch| (batch.caps, batch.arcs)).unzip();
        Self { atoms, caps: parallel::join(caps), cap_ends, arcs: parallel::join(arcs), area }
    }

    pub fn is_buried(&self, atom: usize) -> bool {
        self.caps_of(atom) == [WHOLE_CAP]
    }

    /// Whether the probe can touch `atom` on the side of `offset` from its centre.
    #[inline]
    pub fn is_open(&self, atom: usize, offset: Vec3) -> bool {
        is_uncovered(self.caps_of(atom), offset)
    }

    #[inline]
    fn caps_of(&self, atom: usize) -> &[Vec4] {
        &self.caps[self.cap_ends[atom]..self.cap_ends[atom + 1]]
    }
}

#[inline]
fn is_uncovered(caps: &[Vec4], offset: Vec3) -> bool {
    let length = offset.length();
    caps.iter().all(|cap| cap.truncate().dot(offset) <= cap.w * length)
}

impl Batch {
    fn of(atoms: &Balls, members: Range<usize>) -> Self {
        let mut batch = Self::default();
        let mut caps = Vec::new();
        let mut spans = Vec::new();
        for atom in members {
            let ball = atoms.all[atom];
            let is_swallowed = find_caps(atoms, atom, &mut caps);
            let mut is_exposed = caps.is_empty() && !is_swallowed;
            for (at, cap) in caps.iter().enumerate().filter(|_| !is_swallowed) {
                let plane = cap.axis.any_orthonormal_pair().into();
                find_open_spans(&caps, at, plane, &mut spans);
                is_exposed |= !spans.is_empty();
                if cap.neighbour > atom {
                    batch.arcs.extend(spans.iter().map(|&span| Arc::new(ball, cap, plane, span)));
                }
            }
            let first = batch.caps.len();
            if is_exposed {
                batch.caps.extend(caps.iter().map(|cap| cap.axis.extend(cap.cosine)));
                let ways = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
                let open = ways.filter(|&way| is_uncovered(&batch.caps[first..], way)).count();
                batch.area += f64::from(4.0 * PI * ball.w * ball.w * open as f32 / 6.0);
            } else {
                batch.caps.push(WHOLE_CAP);
            }
            batch.cap_counts.push(batch.caps.len() - first);
        }
        batch
    }
}

/// Lists the caps of `atom` that lie in no other, from the largest, and says if it is wholly within a neighbour.
fn find_caps(atoms: &Balls, atom: usize, caps: &mut Vec<Cap>) -> bool {
    let center = atoms.all[atom].truncate();
    let radius = atoms.all[atom].w;
    let mut is_swallowed = false;
    caps.clear();
    atoms.near(center - radius, center + radius, &mut |run| {
        for (neighbour, other) in run.clone().zip(&atoms.all[run]) {
            let offset = other.truncate() - center;
            let squared = offset.length_squared();
            if squared >= (radius + other.w) * (radius + other.w) {
                continue;
            }
            let distance = squared.sqrt();
            if distance <= (radius - other.w).abs() {
                // Of two that coincide, the first stays.
                is_swallowed |= other.w > radius || other.w == radius && neighbour < atom;
                continue;
            }
            let cosine = (squared + (radius - other.w) * (radius + other.w)) / (2.0 * radius * distance);
            let sine = (1.0 - cosine * cosine).max(0.0).sqrt();
            caps.push(Cap { axis: offset / distance, cosine, sine, neighbour });
        }
    });
    caps.sort_by(|one, other| one.cosine.total_cmp(&other.cosine));
    let mut kept = 0;
    for at in 0..caps.len() {
        let cap = caps[at];
        let holds = |wider: &Cap| wider.axis.dot(cap.axis) + 1e-6 >= wider.cosine * cap.cosine + wider.sine * cap.sine;
        if !caps[..kept].iter().any(holds) {
            caps[kept] = cap;
            kept += 1;
        }
    }
    caps.truncate(kept);
    is_swallowed
}

/// The spans of [`pseudo_angle`] in `plane` that the other caps leave of the rim of that at `own`.
fn find_open_spans(caps: &[Cap], own: usize, plane: [Vec3; 2], spans: &mut Vec<[f32; 2]>) {
    let rim = caps[own];
    spans.clear();
    spans.push([0.0, 4.0]);
    for cap in caps[..own].iter().chain(&caps[own + 1..]) {
        // It covers the directions whose product with `towards` is above `least`.
        let towards = Vec2::new(plane[0].dot(cap.axis), plane[1].dot(cap.axis)) * rim.sine;
        let least = cap.cosine - rim.cosine * rim.axis.dot(cap.axis);
        let room = towards.length_squared() - least * least;
        if room > 0.0 {
            let aside = towards.perp() * room.sqrt();
            let [from, to] = [-aside, aside].map(|aside| pseudo_angle(towards * least + aside));
            // The ends of a tiny span may come out in the wrong order.
            match (from <= to, (from - to).abs() < 1e-4) {
                (_, true) if least > 0.0 => {}
                (_, true) => spans.clear(),
                (true, _) => remove(spans, [from, to]),
                (false, _) => [[0.0, to], [from, 4.0]].into_iter().for_each(|span| remove(spans, span)),
            }
        } else if least < 0.0 {
            spans.clear();
        }
        if spans.is_empty() {
            return;
        }
    }
}

fn remove(spans: &mut Vec<[f32; 2]>, [from, to]: [f32; 2]) {
    for at in 0..spans.len() {
        let [start, end] = spans[at];
        if start < from && to < end {
            spans.push([to, end]);
        }
        spans[at] = if start < from { [start, end.min(from)] } else { [start.max(to), end] };
    }
    spans.retain(|[start, end]| start < end);
}

/// Rises with the angle of `direction`, by one for each quarter turn.
fn pseudo_angle(direction: Vec2) -> f32 {
    let x = direction.x / direction.abs().element_sum();
    if direction.y >= 0.0 { 1.0 - x } else { 3.0 + x }
}

fn direction_of(pseudo_angle: f32) -> Vec2 {
    let x = (pseudo_angle - 2.0).abs() - 1.0;
    Vec2::new(x, (1.0 - x.abs()).copysign(2.0 - pseudo_angle)).normalize()
}

impl Arc {
    fn new(ball: Vec4, cap: &Cap, plane: [Vec3; 2], span: [f32; 2]) -> Self {
        let [start, end] = span.map(direction_of);
        // Both terms point to the middle, and they never vanish together.
        let middle = ((start + end) * (2.0 - (span[1] - span[0])).signum() + (start - end).perp()).normalize();
        Self {
            center: ball.truncate() + cap.axis * (ball.w * cap.cosine),
            radius: ball.w * cap.sine,
            axes: [middle, middle.perp()].map(|way| plane[0] * way.x + plane[1] * way.y),
            end: Vec2::new(middle.dot(end), middle.perp_dot(end).abs()),
        }
    }

    /// A ball around it.
    pub fn bounds(&self) -> Vec4 {
        let end = if self.end.x > 0.0 { self.end } else { Vec2::Y } * self.radius;
        (self.center + self.axes[0] * end.x).extend(end.y)
    }

    /// The square of its distance from the place at `offset` from its centre. It has no branch, so loops run in lanes.
    #[inline]
    pub fn distance_squared(&self, offset: Vec3) -> f32 {
        let flat = Vec2::new(offset.dot(self.axes[0]), offset.dot(self.axes[1]).abs());
        let length = flat.length();
        let along = if flat.x >= self.end.x * length { length } else { flat.dot(self.end) };
        offset.length_squared() + self.radius * (self.radius - 2.0 * along)
    }

    /// Its nearest point to `place`.
    pub fn nearest(&self, place: Vec3) -> Vec3 {
        let offset = place - self.center;
        let flat = Vec2::new(offset.dot(self.axes[0]), offset.dot(self.axes[1])).normalize_or(Vec2::X);
        let way = if flat.x >= self.end.x { flat } else { Vec2::new(self.end.x, self.end.y.copysign(flat.y)) };
        self.center + (self.axes[0] * way.x + self.axes[1] * way.y) * self.radius
    }
}
