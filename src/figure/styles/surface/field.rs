//! The distance to the solvent-excluded surface, which lies one probe radius from wherever the probe's centre can be.
//!
//! The nearest such place is straight out from the nearest atom if that side is open, and otherwise on the nearest arc.
//! So the lattice only decides where vertices go: their places and normals are those of the true surface.

use super::{accessible::Accessible, balls::Balls};
use crate::{
    figure::contour::{self, CUBES, Contour, POINTS, SIDE},
    parallel,
};
use glam::{IVec3, Vec3};
use std::iter::zip;

/// Distances are exact up to this many steps from the surface. No edge that crosses it ends farther away than one.
const BAND: f32 = 1.1;
const NONE: u32 = u32::MAX;

pub(super) struct Field<'a> {
    accessible: &'a Accessible,
    /// Around each arc, as far as it counts.
    arc_bounds: Balls,
    probe: f32,
    step: f32,
}

/// A point of the surface.
#[derive(Clone, Copy)]
pub(super) struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    /// The nearest.
    pub atom: usize,
}

/// For each point of a block, the least of some measure and what has it.
struct Nearest {
    /// The points' coordinates along each axis.
    axes: [[f32; SIDE]; 3],
    measures: Vec<f32>,
    indices: Vec<u32>,
}

impl<'a> Field<'a> {
    pub fn new(accessible: &'a Accessible, probe: f32, step: f32) -> Self {
        let reach = probe + BAND * step;
        let bounds = parallel::mapped(&accessible.arcs, |arc| arc.bounds() + Vec3::ZERO.extend(reach));
        Self { accessible, arc_bounds: Balls::new(&bounds, 1.0 + reach), probe, step }
    }

    /// The first point of each block that the surface may pass through.
    pub fn blocks(&self) -> Vec<IVec3> {
        let in_order = |mut blocks: Vec<[i32; 3]>| {
            blocks.sort_unstable();
            blocks.dedup();
            blocks
        };
        let side = self.step * CUBES as f32;
        let around = |atom: usize| {
            let ball = self.accessible.atoms.all[atom];
            // Where the probe touches this atom, its far parts lie in the blocks of the other atoms that it touches.
            let reach = ball.w + 0.5 * self.probe + 0.1 * self.step;
            let [low, high] = [-reach, reach].map(|shift| ((ball.truncate() + shift) / side).floor().as_ivec3());
            contour::between(low, high).map(|block| [block.z, block.y, block.x])
        };
        let of_runs = parallel::map(self.accessible.atoms.all.len(), |run| {
            in_order(run.filter(|&atom| !self.accessible.is_buried(atom)).flat_map(around).collect())
        });
        in_order(of_runs.concat()).into_iter().map(|[z, y, x]| IVec3::new(x, y, z) * CUBES).collect()
    }

    /// The vertices and triangles in the block that starts at `first`.
    pub fn surface(&self, first: IVec3) -> (Vec<Vertex>, Vec<[u32; 3]>) {
        let axes = first.to_array().map(|first| std::array::from_fn(|at| (first + at as i32) as f32 * self.step));
        let atoms = self.nearest_atoms(axes);
        let arcs = self.nearest_arcs(axes);
        let distance = |at: usize| {
            let gap = atoms.measures[at];
            if gap >= self.probe {
                return gap;
            }
            let by_arc = self.probe - arcs.measures[at].max(0.0).sqrt();
            let place = || (first + contour::point(at)).as_vec3() * self.step;
            if gap <= by_arc || self.is_open(atoms.indices[at] as usize, place()) { gap } else { by_arc }
        };
        let Contour { vertices, triangles } = Contour::of(&Vec::from_iter((0..POINTS).map(distance)));
        let vertices = vertices.iter().map(|crossing| {
            let [atoms, arcs] = [&atoms, &arcs].map(|nearest| crossing.ends().map(|end| nearest.indices[end]));
            self.vertex(crossing.place(first) * self.step, atoms, arcs)
        });
        (vertices.collect(), triangles)
    }

    /// How far `place` is from the surface of `atom`.
    #[inline]
    pub fn gap(&self, atom: usize, place: Vec3) -> f32 {
        let ball = self.accessible.atoms.all[atom];
        place.distance(ball.truncate()) - (ball.w - self.probe)
    }

    #[inline]
    fn is_open(&self, atom: usize, place: Vec3) -> bool {
        self.accessible.is_open(atom, place - self.accessible.atoms.all[atom].truncate())
    }

    /// By their gap.
    fn nearest_atoms(&self, axes: [[f32; SIDE]; 3]) -> Nearest {
        let atoms = &self.accessible.atoms;
        let widest_gap = self.probe.max(BAND * self.step);
        let mut nearest = Nearest::new(axes, widest_gap);
        let [low, high] = nearest.corners();
        let margin = widest_gap - self.probe;
        atoms.near(low - margin, high + margin, &mut |run| {
            for atom in run {
                let center = atoms.all[atom].truncate();
                let radius = atoms.all[atom].w - self.probe;
                nearest.offer(atom as u32, center, radius + widest_gap, |place| place.distance(center) - radius);
            }
        });
        nearest
    }

    /// By the square of their distance.
    fn nearest_arcs(&self, axes: [[f32; SIDE]; 3]) -> Nearest {
        let reach = self.probe + BAND * self.step;
        let mut nearest = Nearest::new(axes, reach * reach);
        let [low, high] = nearest.corners();
        self.arc_bounds.near(low, high, &mut |run| {
            for (bounds, &index) in zip(&self.arc_bounds.all[run.clone()], &self.arc_bounds.sources[run]) {
                let arc = self.accessible.arcs[index as usize];
                nearest.offer(index, bounds.truncate(), bounds.w, |place| arc.distance_squared(place - arc.center));
            }
        });
        nearest
    }

    /// The point of the surface nearest to `place`, given the `atoms` and `arcs` nearest to the ends of its edge.
    fn vertex(&self, place: Vec3, atoms: [u32; 2], arcs: [u32; 2]) -> Vertex {
        let atoms = atoms.into_iter().filter(|&atom| atom != NONE).map(|atom| atom as usize);
        let gaps = atoms.map(|atom| (self.gap(atom, place), atom));
        let (gap, atom) =
            gaps.min_by(|one, other| one.0.total_cmp(&other.0)).expect("one end is inside an atom's reach");
        let mut normal = (place - self.accessible.atoms.all[atom].truncate()).normalize_or_zero();
        let mut distance = gap;
        if gap < self.probe && !self.is_open(atom, place) {
            let arcs = arcs.into_iter().filter_map(|arc| self.accessible.arcs.get(arc as usize));
            let ways = arcs.map(|arc| arc.nearest(place) - place);
            if let Some(way) = ways.min_by(|one, other| one.length_squared().total_cmp(&other.length_squared())) {
                normal = way.normalize_or(normal);
                distance = self.probe - way.length();
            }
        }
        Vertex { position: place - normal * distance.clamp(-0.5 * self.step, 0.5 * self.step), normal, atom }
    }
}

impl Nearest {
    fn new(axes: [[f32; SIDE]; 3], greatest: f32) -> Self {
        Self { axes, measures: vec![greatest; POINTS], indices: vec![NONE; POINTS] }
    }

    fn corners(&self) -> [Vec3; 2] {
        [0, SIDE - 1].map(|end| self.axes.map(|axis| axis[end]).into())
    }

    /// Lets `index` compete for the points within `reach` of `center`. Others are offered too, but cannot be won.
    #[inline]
    fn offer(&mut self, index: u32, center: Vec3, reach: f32, measure: impl Fn(Vec3) -> f32) {
        /// Rows are worked on in groups of a fixed length, which the compiler turns into lanes.
        const GROUP: usize = 4;
        let reach = reach * 1.001;
        let [xs, ys, zs] = &self.axes;
        let within = |axis: &[f32; SIDE], middle: f32| {
            let count_below = |limit: f32| axis.iter().filter(|&&along| along < limit).count();
            count_below(middle - reach)..count_below(middle + reach)
        };
        let columns = within(xs, center.x);
        if columns.is_empty() {
            return;
        }
        let rows = within(ys, center.y);
        for z in within(zs, center.z) {
            for y in rows.clone() {
                if Vec3::new(center.x, ys[y], zs[z]).distance_squared(center) > reach * reach {
                    continue;
                }
                for x in columns.clone().step_by(GROUP).map(|x| x.min(SIDE - GROUP)) {
                    let at = (z * SIDE + y) * SIDE + x;
                    let measures = &mut self.measures[at..at + GROUP];
                    let indices = &mut self.indices[at..at + GROUP];
                    let mut own = [0.0; GROUP];
                    for lane in 0..GROUP {
                        own[lane] = measure(Vec3::new(xs[x + lane], ys[y], zs[z]));
                    }
                    for lane in 0..GROUP {
                        let wins = own[lane] < measures[lane];
                        measures[lane] = if wins { own[lane] } else { measures[lane] };
                        indices[lane] ^= (indices[lane] ^ index) & u32::from(wins).wrapping_neg();
                    }
                }
            }
        }
    }
}
