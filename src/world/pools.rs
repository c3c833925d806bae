//! Gathers a stage's shapes into one list for each kind, in the world's coordinates.

use super::{
    instances::{Instance, Prototype},
    scale,
};
use crate::{
    shading::{MaterialTag, Materials as MaterialTable, Space},
    shapes::{
        Family, Giant, Listed, MovingSphere, PerList, Quad, ShapeList, Sphere, for_each_list, match_list, per_list,
    },
    stage::{self, MaterialId, Materials, Part, Placement},
};
use glam::{DAffine3, DVec3};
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
    pub attributes: Vec<Attributes>,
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
pub(super) struct Attributes {
    pub first: u32,
    pub materials: Materials,
    pub colors: Vec<[u8; 3]>,
    pub first_object: u32,
    /// Whether each shape is an object of its own.
    pub numbered: bool,
}

pub(super) struct Pools {
    pub quads: Pool<Vec<Quad>>,
    pub giants: Pool<Vec<Giant>>,
    pub moving_spheres: Pool<Vec<MovingSphere>>,
    pub lists: PerList<ListPools>,
    pub instances: Vec<Instance>,
    /// The numbers of the objects of each part that has shapes.
    pub objects_of_parts: Vec<Range<u32>>,
}

pub(super) struct ListPools;

impl Family for ListPools {
    type Of<L: ShapeList> = Pool<L::Pool>;
}

impl Plan {
    fn add(&mut self, count: usize, run: Attributes) {
        self.attributes.push(Attributes { first: self.count, ..run });
        self.count += count as u32;
    }

    /// Whether no ray passes any of its shapes by chance. An instance may give a prototype any material.
    pub fn is_opaque(&self, table: &MaterialTable) -> bool {
        let mut used = self.attributes.iter().flat_map(|run| run.materials.as_slice());
        !table.has_opacity || self.prototypes.is_empty() && used.all(|&id| table.tag(id) & MaterialTag::CUT_OUT == 0)
    }

    /// The run of the shape at `index`, and the shape's place in it.
    #[inline]
    pub fn attributes_of(&self, index: u32) -> (&Attributes, usize) {
        let run = &self.attributes[self.attributes.partition_point(|run| run.first <= index) - 1];
        (run, (index - run.first) as usize)
    }
}

impl<T> Pool<Vec<T>> {
    fn push(&mut self, shape: T, material: MaterialId, object: u32) {
        self.shapes.push(shape);
        let materials = Materials::Same(material);
        self.plan.add(1, Attributes { first: 0, materials, colors: Vec::new(), first_object: object, numbered: false });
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
    /// `typical` is the size of a small shape, in the scene's unit. Objects are numbered on from `next_object`.
    pub fn gather(
        stage: &mut stage::Stage,
        materials: &MaterialTable,
        space: &Space,
        typical: f64,
        next_object: &mut u32,
    ) -> Self {
        let mut pools = Self {
            quads: Pool::default(),
            giants: Pool::default(),
            moving_spheres: Pool::default(),
            lists: per_list!(L => Pool::<<L as ShapeList>::Pool>::default()),
            instances: Vec::new(),
            objects_of_parts: Vec::new(),
        };
        let mut prototypes = Vec::new();
        let mut object = next_object.wrapping_add((stage.spheres.len() + stage.quads.len()) as u32);
        let mut budgets = [COPIED, COPIED_LAMPS];

        for mut part in std::mem::take(&mut stage.parts).into_iter().filter(|part| part.shapes.count() > 0) {
            let first_object = object;
            let placements = std::mem::take(&mut part.placements);
            let copies = part.shapes.count().saturating_mul(placements.len());
            let keeps_form = match_list!(&part.shapes, _: L => L::SCALES_UNEVENLY)
                || placements.iter().all(|copy| is_similar(&copy.transform));
            let mut affords = || {
                let budget = &mut budgets[usize::from(glows(&part.materials, &placements, materials))];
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
            pools.objects_of_parts.push(first_object..object);
        }
        pools.add_single_shapes(stage, materials, space, typical, std::mem::replace(next_object, object));
        let close = |plan: &mut Plan| plan.standing = plan.count;
        [&mut pools.quads.plan, &mut pools.giants.plan, &mut pools.moving_spheres.plan].into_iter().for_each(close);
        for_each_list!(L => close(&mut L::of_mut(&mut pools.lists).plan));
        for (object, part, placements) in prototypes {
            pools.add_prototype(part, &placements, object, materials, space);
        }
        pools
    }

    /// Whether any shape or instance has a material that glows.
    pub fn may_glow(&self, materials: &MaterialTable) -> bool {
        let glows = |tag: u32| tag & MaterialTag::EMITS != 0;
        let mut plans = vec![&self.quads.plan, &self.giants.plan, &self.moving_spheres.plan];
        for_each_list!(L => plans.push(&L::of(&self.lists).plan));
        let mut ids = plans.into_iter().flat_map(|plan| &plan.attributes).flat_map(|run| run.materials.as_slice());
        self.instances.iter().any(|instance| glows(instance.material)) || ids.any(|&id| glows(materials.tag(id)))
    }

    fn add_single_shapes(
        &mut self,
        stage: &stage::Stage,
        materials: &MaterialTable,
        space: &Space,
        typical: f64,
        first_object: u32,
    ) {
        let mut spheres = Vec::new();
        let typical = typical * space.scale;
        for (sphere, object) in stage.spheres.iter().zip(first_object..) {
            let center = space.point(sphere.center);
            let radius = sphere.radius * space.scale;
            let size = 2.0 * radius.abs();
            let row = center.extend(radius).as_vec4().to_array();
            // However few shapes are smaller, a camera may stand close to a surface that passes by the origin.
            let is_ground =
                (center.length() - radius.abs()).abs() < size / if size > 16.0 * typical { 32.0 } else { 4096.0 };
            if sphere.motion != DVec3::ZERO {
                let moving = MovingSphere(Sphere(row), (sphere.motion * space.scale).as_vec3());
                self.moving_spheres.push(moving, sphere.material, object);
            } else if is_ground
                && self.giants.shapes.len() < GIANTS
                && materials.tag(sphere.material) & MaterialTag::EMITS == 0
            {
                self.giants.push(Giant { center, radius }, sphere.material, object);
            } else {
                spheres.push((row, size, sphere.material, object));
            }
        }
        self.lists.Cloud.push_by_size(spheres, typical);
        let quads = stage.quads.iter().zip(first_object + stage.spheres.len() as u32..).map(|(quad, object)| {
            let mut corner = space.point(quad.corner);
            let u = quad.u * space.scale;
            let v = quad.v * space.scale;
            if materials.tag(quad.material) & (MaterialTag::EMITS | MaterialTag::TEXTURED) == MaterialTag::EMITS {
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
        let count = part.shapes.count();
        let materials = material.map_or(part.materials, Materials::Same);
        let (plan, numbered) = match_list!(part.shapes, list: L => {
            let Pool { shapes, plan } = L::of_mut(&mut self.lists);
            list.append_to(shapes, &transform);
            (plan, L::ARE_OBJECTS)
        });
        plan.add(count, Attributes { first: 0, materials, colors: part.colors, first_object, numbered });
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
        let scale = scale::of_prototype(&part.shapes);
        let count = part.shapes.count() as u32;
        let (plan, kind) = match_list!(&part.shapes, _: L => (&mut L::of_mut(&mut self.lists).plan, L::KIND));
        let prototype = Prototype { kind, index: plan.prototypes.len() };
        let has_glowing_copy =
            placements.iter().filter_map(|copy| copy.material).any(|id| materials.tag(id) & MaterialTag::EMITS != 0);
        plan.prototypes.push(Stored { name: prototype, shapes: plan.count..plan.count + count, has_glowing_copy });
        let unstore = DAffine3::from_translation(part.origin) * DAffine3::from_scale(DVec3::splat(1.0 / scale));
        self.instances.extend(placements.iter().zip(0..).map(|(copy, index): (_, u32)| Instance {
            to_world: space.transform() * copy.transform * unstore,
            prototype,
            material: copy.material.map_or(0, |material| materials.tag(material)),
            object: object.wrapping_add(index),
        }));
        self.add_part(Part { origin: DVec3::ZERO, ..part }, &DAffine3::from_scale(DVec3::splat(scale)), None, object);
    }
}

/// Whether any of a part's `own` materials glows, or any that its `placements` put in their place.
pub(super) fn glows(own: &Materials, placements: &[Placement], table: &MaterialTable) -> bool {
    let mut ids = own.as_slice().iter().copied().chain(placements.iter().filter_map(|copy| copy.material));
    ids.any(|id| table.tag(id) & MaterialTag::EMITS != 0)
}

/// Whether `transform` keeps spheres round.
fn is_similar(transform: &DAffine3) -> bool {
    let products = transform.matrix3.transpose() * transform.matrix3;
    products.abs_diff_eq(glam::DMat3::IDENTITY * products.x_axis.x, 1e-6 * products.x_axis.x)
}
