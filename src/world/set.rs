//! All the shapes of one kind, and what is known of each beside its form.

use super::{
    Features,
    emitters::{Candidates, Emitters},
    pools::{Attributes, Plan},
};
use crate::{
    Result,
    bvh::{self, Bvh, Root, VACANT},
    parallel,
    shading::{MaterialTag, Materials as MaterialTable, lights::NO_LAMP},
    shapes::{Aabb, Obstacle, Outline, Shape},
    stage::Materials,
};

/// Up to this many shapes are faster without a tree, each tested against a whole group of rays.
const FEW: u32 = 24;

/// Each table has an entry for every slot, or a single one for all of them.
pub(super) struct Set<K: Shape> {
    pub bvh: Bvh<K>,
    pub materials: Vec<u32>,
    /// sRGB bytes.
    pub colors: Vec<u32>,
    pub lamps: Vec<u32>,
    /// The index of each slot's shape in its pool.
    pub sources: Vec<u32>,
    pub prototypes: Vec<Option<Root>>,
    plan: Plan,
}

/// What the sets of a world add up to while they are built.
pub(super) struct Totals<'a> {
    pub materials: &'a MaterialTable,
    pub features: Features,
    pub emitters: Emitters,
    pub next_number: u32,
    pub bounds: Aabb,
    pub obstacles: Vec<Obstacle>,
}

impl Totals<'_> {
    /// Counts a tree that stands in the world itself.
    pub fn add_tree(&mut self, root: &Root) {
        self.bounds = self.bounds.union(root.bounds());
        self.obstacles.push(Obstacle::Box(root.bounds().into()));
    }
}

impl<K: Shape> Set<K> {
    /// `shape` gives the shape at an index of the pool, and `outline` its form as a light.
    pub fn new(
        mut plan: Plan,
        totals: &mut Totals,
        shape: impl Fn(usize) -> K + Sync,
        outline: &dyn Fn(usize) -> Option<Outline>,
    ) -> Result<Self> {
        let in_tree = if plan.standing <= FEW { 0 } else { plan.standing - plan.large };
        let groups: Vec<_> =
            std::iter::once(0..in_tree).chain(plan.prototypes.iter().map(|stored| stored.shapes.clone())).collect();
        let mut layout = bvh::build_shapes(in_tree..plan.standing, &groups, &shape, plan.is_opaque(totals.materials))?;
        let bvh = Bvh::new(&mut layout, totals.next_number, &shape);
        for loose in layout.slots[..layout.loose].iter().map(|&index| shape(index as usize)) {
            totals.bounds = totals.bounds.union(loose.bounds());
            totals.obstacles.push(loose.obstacle());
        }
        layout.roots[0].iter().for_each(|root| totals.add_tree(root));
        totals.next_number += layout.slots.len() as u32;
        totals.features.depth =
            layout.roots.iter().flatten().map(|root| root.depth).fold(totals.features.depth, usize::max);

        let sources = layout.slots;
        let table = totals.materials;
        let materials = match plan.attributes.first().map(|run| &run.materials) {
            Some(same @ Materials::Same(id)) if plan.attributes.iter().all(|run| run.materials == *same) => {
                vec![table.tag(*id)]
            }
            _ => per_slot(&sources, |index| {
                let (run, place) = plan.attributes_of(index);
                table.tag(run.materials.of(place))
            }),
        };
        let mut colors = vec![u32::MAX];
        if plan.attributes.iter().any(|run| !run.colors.is_empty()) {
            totals.features.tinted = true;
            colors = per_slot(&sources, |index| {
                let (run, place) = plan.attributes_of(index);
                run.colors.get(place).map_or(u32::MAX, |&[r, g, b]| u32::from_le_bytes([r, g, b, 0]))
            });
        }
        for run in &mut plan.attributes {
            run.materials = Materials::Same(0);
            run.colors = Vec::new();
        }
        let union = |tags: &[u32]| tags.iter().fold(0, |all, tag| all | tag);
        let used = union(&parallel::each(materials.chunks(1 << 16), union));
        totals.features.materials |= used;
        let mut lamps = vec![NO_LAMP];
        if used & MaterialTag::EMITS != 0 || plan.prototypes.iter().any(|stored| stored.has_glowing_copy) {
            let candidates = Candidates { plan: &plan, sources: &sources, tags: &materials, outline };
            lamps = totals.emitters.add_standing(&candidates);
            totals.emitters.add_prototypes(&candidates, table);
        }
        Ok(Self { bvh, materials, colors, lamps, sources, prototypes: layout.roots.split_off(1), plan })
    }

    /// The object that the shape with this number belongs to, if the shape is in this set.
    pub fn object(&self, shape: u32) -> Option<u32> {
        let (run, place) = self.attributes_of(shape)?;
        Some(run.first_object.wrapping_add(if run.numbered { place as u32 } else { 0 }))
    }

    /// Which of its part's shapes that is.
    pub fn place(&self, shape: u32) -> Option<usize> {
        self.attributes_of(shape).map(|(_, place)| place)
    }

    fn attributes_of(&self, shape: u32) -> Option<(&Attributes, usize)> {
        let source = *self.sources.get(shape.wrapping_sub(self.bvh.first_number) as usize)?;
        (source != VACANT).then(|| self.plan.attributes_of(source))
    }
}

fn per_slot(sources: &[u32], value: impl Fn(u32) -> u32 + Sync) -> Vec<u32> {
    parallel::mapped(sources, |&index| if index == VACANT { 0 } else { value(index) })
}
