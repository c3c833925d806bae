//! Copies of prototypes: a tree over their boxes, and rays taken into and out of each copy's own space.

use super::{
    Geometry,
    set::{Set, Totals},
};
use crate::{
    bvh::{self, NO_HIT, Node, Query, Rays, Root, Visits, Walker},
    math::{At, Column, Float, Mask, ROUNDING, Table, Uint, Vector, Width, kernel},
    shading::{
        Points,
        lights::{FAR, NO_LAMP},
    },
    shapes::{Aabb, Kind, Listed, Ray, Shape, for_each_list},
    stage::Bounds,
};
use bytemuck::zeroed_box;
use glam::DAffine3;
use std::collections::BTreeMap;

/// About the most pieces that are turned to find the boxes of all instances.
const PIECES: usize = 1 << 18;

/// A kind of list, and which of its prototypes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Prototype {
    pub kind: Kind,
    pub index: usize,
}

pub(super) struct Instance {
    pub to_world: DAffine3,
    pub prototype: Prototype,
    /// The tag of the material that replaces the prototype's, or 0.
    pub material: u32,
    pub object: u32,
}

/// An instance as rows that lanes can gather.
struct Placed {
    /// The rows of the matrix, each with a component of the instance's position in the world.
    to_local: [[f32; 4]; 3],
    /// The rows of its inverse, with the bits of the material, how unevenly it scales, and the bits of its lamp.
    to_world: [[f32; 4]; 3],
    root: u32,
    prototype: Prototype,
    object: u32,
}

pub(super) struct Instances {
    nodes: Vec<Node>,
    root: Root,
    /// By leaf, and then one that changes nothing, which [`NO_HIT`] and the instances of another geometry gather.
    placed: Vec<Placed>,
    /// Added to a leaf, this gives the instance's number in the world.
    first_number: u32,
}

/// Rays in the spaces of instances.
pub(super) struct Inside {
    pub rays: Box<Rays>,
    walker: Walker,
    /// Each ray in the world: its origin, its direction and its time.
    outside: Box<Table>,
    /// How much longer each ray is there.
    stretch: Box<Column>,
    /// The top of each ray's prototype, if that is of the kind being traced.
    roots: Box<Column>,
}

impl Inside {
    /// As [`Walker::new`].
    pub fn new(depth: usize) -> Self {
        Self {
            rays: zeroed_box(),
            walker: Walker::new(depth),
            outside: zeroed_box(),
            stretch: zeroed_box(),
            roots: zeroed_box(),
        }
    }
}

impl Placed {
    fn new(instance: &Instance, root: u32, lamp: u32) -> Self {
        let matrix = instance.to_world.matrix3;
        let position = instance.to_world.translation;
        let largest =
            |matrix: glam::DMat3| matrix.to_cols_array().into_iter().fold(0.0, |most, entry| entry.abs().max(most));
        let extras = [
            f32::from_bits(instance.material),
            (largest(matrix) * largest(matrix.inverse())).max(1.0) as f32,
            f32::from_bits(lamp),
        ];
        let to_local = [0, 1, 2].map(|row| matrix.inverse().row(row).extend(position[row]).as_vec4().to_array());
        let to_world = [0, 1, 2].map(|row| matrix.row(row).as_vec3().extend(extras[row]).to_array());
        Self { to_local, to_world, root, prototype: instance.prototype, object: instance.object }
    }
}

impl Geometry {
    /// About `most` boxes that hold a prototype, in its own space.
    fn cover_of(&self, prototype: Prototype, most: usize) -> Vec<Aabb> {
        let mut pieces = None;
        for_each_list!(L => if prototype.kind == L::KIND {
            let set = L::of(&self.lists);
            pieces = set.prototypes[prototype.index].map(|root| set.bvh.cover_of(&root, most));
        });
        pieces.unwrap_or_default()
    }
}

impl Instances {
    pub fn new(instances: &[Instance], first_number: u32, geometry: &Geometry, totals: &mut Totals) -> Option<Self> {
        let root_of = |Instance { prototype, .. }: &Instance| {
            let mut root = None;
            for_each_list!(L => if prototype.kind == L::KIND {
                root = L::of(&geometry.lists).prototypes[prototype.index];
            });
            root
        };
        // The box of a turned box is far too large, so a prototype is turned in pieces.
        let most_pieces = (PIECES / instances.len().max(1)).min(64);
        let mut pieces = BTreeMap::new();
        for instance in instances {
            pieces.entry(instance.prototype).or_insert_with(|| geometry.cover_of(instance.prototype, most_pieces));
        }
        let bounds = |index: usize| {
            let Instance { to_world, prototype, .. } = &instances[index];
            let turned = pieces[prototype].iter().map(|piece| Bounds::from(*piece).transformed(to_world));
            let bounds = turned.reduce(Bounds::union).filter(|_| to_world.inverse().is_finite());
            bounds.map_or(Aabb::EMPTY, |bounds| Aabb::new(bounds.min.as_vec3(), bounds.max.as_vec3()))
        };
        let all = 0..instances.len() as u32;
        let layout = bvh::build::<1>(0..0, &[all], bounds);
        let root = layout.roots[0]?;
        totals.add_tree(&root);
        totals.features.instanced = true;
        totals.features.depth = totals.features.depth.max(root.depth);
        totals.features.materials |= instances.iter().fold(0, |all, instance| all | instance.material);
        let placed = layout.slots.iter().map(|&index| &instances[index as usize]);
        let placed = placed.map(|instance| {
            let lamp = totals.emitters.add_instance(instance, totals.materials);
            Placed::new(instance, root_of(instance).map_or(0, |root| root.node), lamp)
        });
        let none = Instance {
            to_world: DAffine3::IDENTITY,
            prototype: Prototype { kind: Kind::Cloud, index: 0 },
            material: 0,
            object: 0,
        };
        let placed = placed.chain([Placed::new(&none, 0, NO_LAMP)]).collect();
        Some(Self { nodes: layout.nodes, root, placed, first_number })
    }

    #[inline(always)]
    pub fn count(&self) -> u32 {
        self.placed.len() as u32 - 1
    }

    /// The lanes of `instances` that are among these.
    #[inline(always)]
    fn has<W: Width>(&self, instances: Uint<W>) -> Mask<W> {
        (instances - self.first_number).lt(self.count())
    }

    #[inline(always)]
    fn gather<W: Width>(&self, instances: Uint<W>, row: impl Fn(&Placed) -> [f32; 4]) -> [Float<W>; 4] {
        let leaves = instances - self.first_number;
        let first = leaves.lane(0);
        // The rays of a stream are all in one instance.
        let table = if (!leaves.eq(first)).any() {
            &self.placed[..]
        } else {
            &self.placed[first.min(self.count()) as usize..][..1]
        };
        leaves.gather_row(table, row)
    }

    pub fn object(&self, instance: u32) -> Option<u32> {
        let leaf = instance.wrapping_sub(self.first_number);
        (leaf < self.count()).then(|| self.placed[leaf as usize].object)
    }

    /// The tag of the material that replaces the prototype's in each of these instances, or 0.
    #[inline(always)]
    pub fn material<W: Width>(&self, instances: Uint<W>) -> Uint<W> {
        self.gather(instances, |placed| placed.to_world[0])[3].bits()
    }

    /// About `most` boxes that hold them all.
    pub fn cover(&self, geometry: &Geometry, most: usize) -> Vec<Aabb> {
        let of_instance = |leaf: usize, whole: Aabb| {
            let Placed { to_local, to_world, prototype, .. } = &self.placed[leaf];
            let pieces = geometry.cover_of(*prototype, most / self.placed.len());
            let matrix = glam::Mat3::from_cols_array_2d(&to_world.map(|[x, y, z, _]| [x, y, z])).transpose();
            let position = glam::Vec3::from(to_local.map(|row| row[3]));
            let placed =
                |piece: Aabb| Aabb::around(matrix * piece.center() + position, matrix.abs() * piece.size() * 0.5);
            if pieces.len() > 1 { pieces.into_iter().map(placed).collect() } else { vec![whole] }
        };
        bvh::cover(&self.nodes, &self.root, most, &of_instance)
    }

    /// Traces `rays` against the instances, after all else.
    pub fn trace<W: Width>(
        &self,
        w: W,
        geometry: &Geometry,
        rays: &mut Rays,
        (walker, inside): (&mut Walker, &mut Inside),
        query: Query,
    ) {
        let outside = &mut *inside.outside;
        let all = &*rays;
        kernel!(w, {
            for at in w.groups(all.count) {
                let Ray { origin: a, direction: b, time, .. } = all.get(at);
                outside.set(at, [a.x, a.y, a.z, b.x, b.y, b.z, time, time]);
            }
        });
        walker.visit_all(w, (&self.nodes, &self.placed, &self.root), rays, &mut |visits, rays| {
            self.visit(w, geometry, visits, (rays, inside), query)
        });
    }

    /// Traces each ray through the whole of the instance that it has reached.
    fn visit<W: Width>(
        &self,
        w: W,
        geometry: &Geometry,
        visits: Visits,
        (rays, inside): (&mut Rays, &mut Inside),
        query: Query,
    ) {
        self.copy_visitors(w, visits, rays, inside);
        self.take_inside(w, inside, 1.0 + 8.0 * ROUNDING);
        if rays.resumed {
            resume(w, inside);
        }
        for_each_list!(L => self.walk(w, L::of(&geometry.lists), L::KIND, inside, query));
        let Inside { rays: local, stretch, .. } = &*inside;
        kernel!(w, {
            for at in w.groups(local.count) {
                // Hits are ranked in the world's own distances, so the order of visits cannot matter.
                let distances = local.distance.get(at) / stretch.get(at);
                let (numbers, _) = visits.get(at);
                for lane in (at.within(local.count) & !local.shape.uint(at).eq(NO_HIT)).lanes() {
                    let index = at.index() + lane;
                    let ray = numbers.lane(lane) as usize;
                    if (distances.lane(lane), local.instance.0[index]) < (rays.distance.one(ray), rays.instance.0[ray])
                    {
                        rays.distance.0[ray] = distances.lane(lane).to_bits();
                        rays.local_distance.0[ray] = local.distance.0[index];
                        rays.shape.0[ray] = local.shape.0[index];
                        rays.instance.0[ray] = local.instance.0[index];
                    }
                }
            }
        });
    }

    /// Copies the ray of each visit `inside`, with the instance that it has reached.
    fn copy_visitors<W: Width>(&self, w: W, visits: Visits, rays: &Rays, inside: &mut Inside) {
        let Inside { rays: local, outside, .. } = inside;
        local.count = visits.count;
        local.resumed = rays.resumed;
        kernel!(w, {
            for at in w.groups(visits.count) {
                let (numbers, leaves) = visits.get(at);
                let [x, y, z, a, b, c, time, _] = outside.gather(w, &visits.keys[at.index()..]);
                local.origin.set(at, Vector::new(x, y, z));
                local.direction.set(at, Vector::new(a, b, c));
                local.time.set(at, time);
                local.distance.set_uint(at, numbers.gather(&rays.distance.0));
                local.shape.set_uint(at, w.uint(NO_HIT));
                local.instance.set_uint(at, leaves + self.first_number);
                if rays.resumed {
                    local.passed.set_uint(at, numbers.gather(&rays.passed.0));
                    local.passed_instance.set_uint(at, numbers.gather(&rays.passed_instance.0));
                    local.passed_local_distance.set_uint(at, numbers.gather(&rays.passed_local_distance.0));
                    local.starts[1].set_uint(at, numbers.gather(&rays.starts[1].0));
                }
            }
        });
    }

    fn walk<W: Width, K: Shape>(&self, w: W, set: &Set<K>, kind: Kind, inside: &mut Inside, query: Query) {
        if set.prototypes.is_empty() {
            return;
        }
        let Inside { rays, walker, roots, .. } = inside;
        let root =
            |placed: &Placed| [f32::from_bits(if placed.prototype.kind == kind { placed.root } else { NO_HIT }); 4];
        let entering = &*rays;
        let own_roots = &mut *roots;
        kernel!(w, {
            for at in w.groups(entering.count) {
                own_roots.set(at, self.gather(entering.instance.uint(at), root)[0]);
            }
        });
        set.bvh.trace_each(w, (rays, roots), walker, query);
    }

    /// Moves each of the rays into the space of its [`Rays::instance`], and lets it `reach` this much farther.
    pub fn take_inside<W: Width>(&self, w: W, Inside { rays, stretch, .. }: &mut Inside, reach: f32) {
        kernel!(w, {
            for at in w.groups(rays.count) {
                let (matrix, position) = self.rows(rays.instance.uint(at), |placed| &placed.to_local);
                let direction = apply(&matrix, rays.direction.get(at));
                let length = direction.length().replace(!self.has(rays.instance.uint(at)), 1.0);
                rays.origin.set(at, apply(&matrix, rays.origin.get(at) - position));
                rays.direction.set(at, direction * (1.0 / length));
                rays.distance.set(at, (rays.distance.get(at) * length * reach).min(FAR));
                stretch.set(at, length);
            }
        });
    }

    /// Moves the points that `rays` hit from the spaces of their instances into the world.
    pub fn take_outside<W: Width>(&self, w: W, rays: &Rays, points: &mut Points, smooth: bool) {
        kernel!(w, {
            for at in w.groups(rays.count) {
                self.take_group_outside(at, rays.instance.uint(at), points, smooth);
            }
        });
    }

    #[inline(always)]
    fn take_group_outside<W: Width>(&self, at: At<W>, instances: Uint<W>, points: &mut Points, smooth: bool) {
        let mine = self.has(instances);
        if !mine.any() {
            return;
        }
        let (to_local, position) = self.rows(instances, |placed| &placed.to_local);
        let (to_world, Vector { x: material, y: unevenness, z: lamp }) =
            self.rows(instances, |placed| &placed.to_world);
        let offset = apply(&to_world, points.point.get(at));
        let normal = apply_transposed(&to_local, points.normal.get(at));
        let thickness = 1.0 / normal.length();
        let error_bound = points.error_bound.get(at);
        let error =
            (offset.abs().max_component() * unevenness).mul_add(4.0, position.abs().max_component()) * (4.0 * ROUNDING);
        points.point.set_where(at, mine, position + offset);
        points.normal.set_where(at, mine, normal * thickness);
        points.error_bound.set_where(at, mine, error_bound.mul_add(thickness, error.copysign(error_bound)));
        points.material.set_uint_where(at, mine & !material.bits().eq(0), material.bits());
        points.lamp.set_uint_where(at, mine, lamp.bits());
        if smooth {
            points.bulge.set_where(at, mine, points.bulge.get(at) * thickness);
            points.shading_normal.set_where(
                at,
                mine,
                apply_transposed(&to_local, points.shading_normal.get(at)).normalized(),
            );
            for tangent in &mut points.tangents {
                tangent.set_where(at, mine, apply(&to_world, tangent.get(at)));
            }
        }
    }

    /// The rows of a matrix in each lane, and the numbers that ride with them.
    #[inline(always)]
    fn rows<W: Width>(
        &self,
        instances: Uint<W>,
        matrix: impl Fn(&Placed) -> &[[f32; 4]; 3],
    ) -> ([Vector<W>; 3], Vector<W>) {
        let (first, x) = Vector::from_row(self.gather(instances, |placed| matrix(placed)[0]));
        let (second, y) = Vector::from_row(self.gather(instances, |placed| matrix(placed)[1]));
        let (third, z) = Vector::from_row(self.gather(instances, |placed| matrix(placed)[2]));
        ([first, second, third], Vector::new(x, y, z))
    }
}

/// Lets rays that were just taken into instances start after the hits that they have passed.
///
/// Hits rank by their distance in the world, then by their instance, and within that by their distance there.
fn resume<W: Width>(w: W, Inside { rays, stretch, .. }: &mut Inside) {
    kernel!(w, {
        for at in w.groups(rays.count) {
            let instance = rays.instance.uint(at);
            let passed = rays.passed_instance.uint(at);
            let before = rays.starts[1].uint(at);
            let start = stretched(before.replace(instance.lt(passed), before + 1).as_float(), stretch.get(at)).bits();
            let local = rays.passed_local_distance.uint(at);
            rays.starts[0].set_uint(at, start.replace(instance.eq(passed), local));
            rays.starts[1].set_uint(at, start.replace(instance.eq(passed), local - 1));
        }
    });
}

/// The longest distance in an instance that comes back as no more than `distance` in the world.
#[inline(always)]
fn stretched<W: Width>(distance: Float<W>, stretch: Float<W>) -> Float<W> {
    let mut bits = (distance * stretch).bits() + 2;
    for _ in 0..4 {
        bits = bits.replace((bits.as_float() / stretch).gt(distance), bits - 1);
    }
    bits.as_float()
}

#[inline(always)]
fn apply<W: Width>(rows: &[Vector<W>; 3], vector: Vector<W>) -> Vector<W> {
    Vector::new(rows[0].dot(vector), rows[1].dot(vector), rows[2].dot(vector))
}

#[inline(always)]
fn apply_transposed<W: Width>(rows: &[Vector<W>; 3], vector: Vector<W>) -> Vector<W> {
    (rows[0] * vector.x).along(rows[1], vector.y).along(rows[2], vector.z)
}
