//! Gathers a stage's shapes into one list for each kind, in the world's coordinates.

use super::{
    instances::{Instance, Prototype},
    scale,
};
use crate::{
    parallel,
    shading::{Code, Materials as MaterialTable, Space},
    shapes::{Capsule, Giant, MovingSphere, Quad, Sphere},
    stage::{self, Cloud, MaterialId, Materials, Mesh, Part, Placement, Shapes},
};
use glam::{DAffine3, DVec3, Vec3};
use rayon::prelude::*;
use std::ops::Range;

/// Up to this many shapes in all are copied out rather than instanced, since that traces faster.
const COPIED: usize = 1 << 16;
/// And this many glowing ones, since an instance picks among its lamps with no regard to which are near.
const COPIED_LAMPS: usize = 1 << 21;
/// The most shapes of one kind that are kept out of its tree for being large.
const LARGE: usize = 8;
const GIANTS: usize = 16;

/// Shapes of one kind: those that stand in the world, the large ones among them last, and then the prototypes.
#[derive(Default)]
pub(super) struct Pool<T> {
    pub shapes: T,
    pub plan: Plan,
}

#[derive(Default)]
pub(super) struct Plan {
    pub paints: Vec<Paint>,
    pub count: u32,
    /// How many stand in the world.
    pub standing: u32,
    pub large: u32,
    pub prototypes: Vec<Stored>,
}

/// The shapes that some instances share.
pub(super) struct Stored {
    pub name: Prototype,
    pub shapes: Range<u32>,
    /// Whether some instance replaces their material with one that glows.
    pub has_glowing_copy: bool,
}

/// What is known of a run of shapes beside their form.
pub(super) struct Paint {
    pub first: u32,
    pub materials: Materials,
    pub colors: Vec<[u8; 3]>,
    pub first_object: u32,
    /// Whether each shape is an object of its own.
    pub numbered: bool,
}

#[derive(Default)]
pub(super) struct Pools {
    pub quads: Pool<Vec<Quad>>,
    pub giants: Pool<Vec<Giant>>,
    pub moving_spheres: Pool<Vec<MovingSphere>>,
    pub spheres: Pool<Cloud>,
    pub capsules: Pool<Vec<Capsule>>,
    pub triangles: Pool<Mesh>,
    pub instances: Vec<Instance>,
}

impl Plan {
    fn add(&mut self, count: usize, paint: Paint) {
        self.paints.push(Paint { first: self.count, ..paint });
        self.count += count as u32;
    }

    /// The paint of the shape at `index`, and the shape's place in it.
    #[inline]
    pub fn paint_of(&self, index: u32) -> (&Paint, usize) {
        let paint = &self.paints[self.paints.partition_point(|paint| paint.first <= index) - 1];
        (paint, (index - paint.first) as usize)
    }
}

impl<T> Pool<Vec<T>> {
    fn push(&mut self, shape: T, material: MaterialId, object: u32) {
        self.shapes.push(shape);
        let materials = Materials::Same(material);
        self.plan.add(1, Paint { first: 0, materials, colors: Vec::new(), first_object: object, numbered: false });
    }

    /// Adds shapes, each with its size, material and object, so that the few that dwarf the rest come last.
    fn push_by_size(&mut self, mut shapes: Vec<(T, f64, MaterialId, u32)>, typical: f64) {
        shapes.sort_by(|a, b| a.1.total_cmp(&b.1));
        let large = shapes.iter().rev().take_while(|shape| shape.1 > 4.0 * typical).count();
        self.plan.large = if large <= LARGE { large as u32 } else { 0 };
        self.shapes.reserve_exact(shapes.len());
        shapes.into_iter().for_each(|(shape, _, material, object)| self.push(shape, material, object));
    }
}

impl Pools {
    /// `typical` is the size of a small shape, in the scene's unit.
    pub fn gather(stage: &mut stage::Stage, materials: &MaterialTable, space: &Space, typical: f64) -> Self {
        let (mut pools, mut prototypes) = (Self::default(), Vec::new());
        let mut object = 1 + (stage.spheres.len() + stage.quads.len()) as u32;
        let mut budgets = [COPIED, COPIED_LAMPS];

        for mut part in std::mem::take(&mut stage.parts).into_iter().filter(|part| part.shapes.count() > 0) {
            let placements = std::mem::take(&mut part.placements);
            let own = part.materials.as_slice().iter().copied();
            let glows = || {
                own.clone()
                    .chain(placements.iter().filter_map(|copy| copy.material))
                    .any(|id| materials.code(id) & Code::EMITS != 0)
            };
            let copies = part.shapes.count().saturating_mul(placements.len());
            let keeps_form =
                matches!(part.shapes, Shapes::Mesh(_)) || placements.iter().all(|copy| is_similar(&copy.transform));
            let mut affords = || {
                let budget = &mut budgets[usize::from(glows())];
                budget.checked_sub(copies).map(|left| *budget = left).is_some()
            };
            if keeps_form && (placements.len() == 1 || affords()) {
                for (copy, part) in placements.iter().zip(std::iter::repeat_n(part, placements.len())) {
                    object += pools.add_part(part, &(space.transform() * copy.transform), copy.material, object);
                }
            } else {
                prototypes.push((object, part, placements.clone()));
                object = object.wrapping_add(placements.len() as u32);
            }
        }
        pools.add_single_shapes(stage, materials, space, typical);
        pools.plans().into_iter().for_each(|plan| plan.standing = plan.count);
        for (object, part, placements) in prototypes {
            pools.add_prototype(part, &placements, object, materials, space);
        }
        pools
    }

    fn plans(&mut self) -> [&mut Plan; 6] {
        let Self { quads, giants, moving_spheres, spheres, capsules, triangles, .. } = self;
        [
            &mut quads.plan,
            &mut giants.plan,
            &mut moving_spheres.plan,
            &mut spheres.plan,
            &mut capsules.plan,
            &mut triangles.plan,
        ]
    }

    fn add_single_shapes(&mut self, stage: &stage::Stage, materials: &MaterialTable, space: &Space, typical: f64) {
        let (mut spheres, typical) = (Vec::new(), typical * space.scale);
        for (sphere, object) in stage.spheres.iter().zip(1..) {
            let (center, radius) = (space.point(sphere.center), sphere.radius * space.scale);
            let (size, row) = (2.0 * radius.abs(), center.extend(radius).as_vec4().to_array());
            // However few shapes are smaller, a camera may stand close to a surface that passes by the origin.
            let is_ground =
                (center.length() - radius.abs()).abs() < size / if size > 16.0 * typical { 32.0 } else { 4096.0 };
            if sphere.motion != DVec3::ZERO {
                let moving = MovingSphere(Sphere(row), (sphere.motion * space.scale).as_vec3());
                self.moving_spheres.push(moving, sphere.material, object);
            } else if is_ground
                && self.giants.shapes.len() < GIANTS
                && materials.code(sphere.material) & Code::EMITS == 0
            {
                self.giants.push(Giant { center, radius }, sphere.material, object);
            } else {
                spheres.push((row, size, sphere.material, object));
            }
        }
        self.spheres.push_by_size(spheres, typical);
        let quads = stage.quads.iter().zip(1 + stage.spheres.len() as u32..).map(|(quad, object)| {
            let (mut corner, u, v) = (space.point(quad.corner), quad.u * space.scale, quad.v * space.scale);
            if materials.code(quad.material) & (Code::EMITS | Code::TEXTURED) == Code::EMITS {
                // A lamp that is flush with a ceiling is meant to be seen, so it stands out by more than a rounding.
                let normal = u.cross(v).normalize_or_zero();
                corner += normal * normal.abs().dot(corner.abs() + u.abs() + v.abs()).max(typical) * 1e-6;
            }
            (Quad { corner, u, v }, u.length().max(v.length()), quad.material, object)
        });
        self.quads.push_by_size(quads.collect(), typical);
    }

    /// Returns the number of objects in it.
    fn add_part(&mut self, part: Part, transform: &DAffine3, material: Option<MaterialId>, first_object: u32) -> u32 {
        let transform = *transform * DAffine3::from_translation(part.origin);
        let (count, moves, scale) =
            (part.shapes.count(), transform != DAffine3::IDENTITY, transform.matrix3.x_axis.length());
        let place = |point: Vec3| transform.transform_point3(point.into()).as_vec3();
        let (numbered, materials) =
            (matches!(part.shapes, Shapes::Cloud(_)), material.map_or(part.materials, Materials::Same));
        let plan = match part.shapes {
            Shapes::Cloud(mut cloud) => {
                if moves {
                    let place =
                        |row: &[f32; 4]| place(Vec3::from_slice(row)).extend((f64::from(row[3]) * scale) as f32);
                    parallel::update(&mut cloud, |_, row| *row = place(row).to_array());
                }
                append(&mut self.spheres.shapes, cloud);
                &mut self.spheres.plan
            }
            Shapes::Sticks(sticks) => {
                let radius = (f64::from(sticks.radius) * scale) as f32;
                let capsules =
                    sticks.ends.par_iter().with_min_len(1 << 14).map(|ends| Capsule { ends: ends.map(place), radius });
                self.capsules.shapes.par_extend(capsules);
                &mut self.capsules.plan
            }
            Shapes::Mesh(mut mesh) => {
                if moves {
                    transform_mesh(&mut mesh, &transform);
                }
                self.triangles.shapes.append(mesh);
                &mut self.triangles.plan
            }
        };
        plan.add(count, Paint { first: 0, materials, colors: part.colors, first_object, numbered });
        if numbered { count as u32 } else { 1 }
    }

    fn add_prototype(
        &mut self,
        part: Part,
        placements: &[Placement],
        object: u32,
        materials: &MaterialTable,
        space: &Space,
    ) {
        let (scale, count) = (scale::of_prototype(&part.shapes), part.shapes.count() as u32);
        let (plan, prototype): (_, fn(usize) -> Prototype) = match part.shapes {
            Shapes::Cloud(_) => (&mut self.spheres.plan, Prototype::Spheres),
            Shapes::Sticks(_) => (&mut self.capsules.plan, Prototype::Capsules),
            Shapes::Mesh(_) => (&mut self.triangles.plan, Prototype::Triangles),
        };
        let prototype = prototype(plan.prototypes.len());
        let has_glowing_copy =
            placements.iter().filter_map(|copy| copy.material).any(|id| materials.code(id) & Code::EMITS != 0);
        plan.prototypes.push(Stored { name: prototype, shapes: plan.count..plan.count + count, has_glowing_copy });
        let unstore = DAffine3::from_translation(part.origin) * DAffine3::from_scale(DVec3::splat(1.0 / scale));
        self.instances.extend(placements.iter().zip(0..).map(|(copy, index): (_, u32)| Instance {
            to_world: space.transform() * copy.transform * unstore,
            prototype,
            material: copy.material.map_or(0, |material| materials.code(material)),
            object: object.wrapping_add(index),
        }));
        self.add_part(Part { origin: DVec3::ZERO, ..part }, &DAffine3::from_scale(DVec3::splat(scale)), None, object);
    }
}

/// Whether `transform` keeps spheres round.
fn is_similar(transform: &DAffine3) -> bool {
    let products = transform.matrix3.transpose() * transform.matrix3;
    products.abs_diff_eq(glam::DMat3::IDENTITY * products.x_axis.x, 1e-6 * products.x_axis.x)
}

fn transform_mesh(mesh: &mut Mesh, transform: &DAffine3) {
    let to_normal = transform.matrix3.inverse().transpose();
    parallel::update(&mut mesh.positions, |_, at| *at = transform.transform_point3((*at).into()).as_vec3());
    let turn = |normal: Vec3| (to_normal * DVec3::from(normal)).normalize_or_zero().as_vec3();
    parallel::update(&mut mesh.normals, |_, normal| *normal = turn(*normal));
    if transform.matrix3.determinant() < 0.0 {
        mesh.triangles.iter_mut().for_each(|corners| corners.swap(1, 2));
    }
}

/// Takes `more` as it is if there is nothing yet, so that a scene's one large part is never copied.
fn append<T>(all: &mut Vec<T>, mut more: Vec<T>) {
    if all.is_empty() { *all = more } else { all.append(&mut more) }
}
