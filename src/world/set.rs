//! All the shapes of one kind, and what is known of each beside its form.

use super::{
    Features,
    emitters::{Candidates, Emitters},
    pools::Plan,
};
use crate::{
    bvh::{self, Forest, Root, VACANT},
    parallel,
    shading::{Code, Materials as MaterialTable, lights::NO_LAMP},
    shapes::{Aabb, Obstacle, Outline, Shape},
    stage::Materials,
};
use rayon::prelude::*;

/// Up to this many shapes are faster without a tree, each tested against a whole group of rays.
const FEW: u32 = 24;

/// Each table has an entry for every slot, or a single one for all of them.
pub(super) struct Set<K: Shape> {
    pub forest: Forest<K>,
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
pub(super) struct Tally<'a> {
    pub materials: &'a MaterialTable,
    pub features: Features,
    pub emitters: Emitters,
    pub next_number: u32,
    pub bounds: Aabb,
    pub obstacles: Vec<Obstacle>,
}

impl Tally<'_> {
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
        tally: &mut Tally,
        shape: impl Fn(usize) -> K + Sync,
        outline: &dyn Fn(usize) -> Option<Outline>,
    ) -> Self {
        let in_tree = if plan.standing <= FEW { 0 } else { plan.standing - plan.large };
        let groups: Vec<_> =
            std::iter::once(0..in_tree).chain(plan.prototypes.iter().map(|stored| stored.shapes.clone())).collect();
        let mut layout = bvh::build::<8>(in_tree..plan.standing, &groups, |index| shape(index).bounds());
        let forest = Forest::new(&mut layout, tally.next_number, &shape);
        for loose in layout.slots[..layout.loose].iter().map(|&index| shape(index as usize)) {
            tally.bounds = tally.bounds.union(loose.bounds());
            tally.obstacles.push(loose.obstacle());
        }
        layout.roots[0].iter().for_each(|root| tally.add_tree(root));
        tally.next_number += layout.slots.len() as u32;
        tally.features.depth =
            layout.roots.iter().flatten().map(|root| root.depth).fold(tally.features.depth, usize::max);

        let (sources, table) = (layout.slots, tally.materials);
        let materials = match plan.paints.first().map(|paint| &paint.materials) {
            Some(same @ Materials::Same(id)) if plan.paints.iter().all(|paint| paint.materials == *same) => {
                vec![table.code(*id)]
            }
            _ => per_slot(&sources, |index| {
                let (paint, place) = plan.paint_of(index);
                table.code(paint.materials.of(place))
            }),
        };
        let mut colors = vec![u32::MAX];
        if plan.paints.iter().any(|paint| !paint.colors.is_empty()) {
            tally.features.tinted = true;
            colors = per_slot(&sources, |index| {
                let (paint, place) = plan.paint_of(index);
                paint.colors.get(place).map_or(u32::MAX, |&[r, g, b]| u32::from_le_bytes([r, g, b, 0]))
            });
        }
        for paint in &mut plan.paints {
            (paint.materials, paint.colors) = (Materials::Same(0), Vec::new());
        }
        let used = materials.par_iter().with_min_len(1 << 16).copied().reduce(|| 0, |all, code| all | code);
        tally.features.materials |= used;
        let mut lamps = vec![NO_LAMP];
        if used & Code::EMITS != 0 || plan.prototypes.iter().any(|stored| stored.has_glowing_copy) {
            let candidates = Candidates { plan: &plan, sources: &sources, codes: &materials, outline };
            lamps = tally.emitters.add_standing(&candidates);
            tally.emitters.add_prototypes(&candidates, table);
        }
        Self { forest, materials, colors, lamps, sources, prototypes: layout.roots.split_off(1), plan }
    }

    /// The object that the shape with this number belongs to, if the shape is in this set.
    pub fn object(&self, shape: u32) -> Option<u32> {
        let (paint, place) =
            self.plan.paint_of(*self.sources.get(shape.wrapping_sub(self.forest.first_number) as usize)?);
        Some(paint.first_object.wrapping_add(if paint.numbered { place as u32 } else { 0 }))
    }
}

fn per_slot(sources: &[u32], value: impl Fn(u32) -> u32 + Sync) -> Vec<u32> {
    parallel::mapped(sources, |&index| if index == VACANT { 0 } else { value(index) })
}
