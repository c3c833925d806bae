//! Lists a world's glowing shapes as lamps.

use super::{
    instances::{Instance, Prototype},
    pools::Plan,
};
use crate::shading::{
    MaterialTag, Materials,
    lights::{Emitter, Lamp, LampSets, NO_LAMP, PrototypeLamps, SecondUvs},
};
use crate::shapes::Outline;
use std::collections::BTreeMap;

/// Past this many glowing shapes of a kind, bounces find them about as well as light samples would.
const MOST_LAMPS: usize = 1 << 22;

/// The lamps found so far.
#[derive(Clone, Default)]
pub(super) struct Emitters {
    pub lamps: Vec<Lamp>,
    pub prototype_lamps: PrototypeLamps,
    second_uvs: SecondUvs,
    /// By prototype, and whether the instance gives it a material of its own.
    prototypes: BTreeMap<(Prototype, bool), Emitter>,
}

/// The shapes of one kind, as [`Emitters`] reads them.
pub(super) struct Candidates<'a> {
    pub plan: &'a Plan,
    /// The index of each slot's shape in its pool.
    pub sources: &'a [u32],
    /// The tag of each slot's material, or one for all.
    pub tags: &'a [u32],
    /// The form, as a light, of the shape at an index of the pool.
    pub outline: &'a dyn Fn(usize) -> Option<Outline>,
}

impl Candidates<'_> {
    /// Each slot with the index and the material of its shape.
    fn slots(&self) -> impl Iterator<Item = (usize, u32, u32)> + Clone {
        self.sources.iter().zip(self.tags.iter().cycle()).enumerate().map(|(slot, (&index, &tag))| (slot, index, tag))
    }
}

impl Emitters {
    pub fn to_lamps(&self, materials: &Materials) -> LampSets {
        let mut sets = LampSets::new(&self.lamps, self.prototype_lamps.clone(), materials);
        sets.shared.iter_mut().for_each(|lamps| lamps.second_uvs.clone_from(&self.second_uvs));
        sets
    }

    /// Adds the glowing shapes that stand in the world, and gives each slot's lamp, or one entry for all.
    pub fn add_standing(&mut self, shapes: &Candidates) -> Vec<u32> {
        let glowing =
            shapes.slots().filter(|&(_, index, tag)| index < shapes.plan.standing && tag & MaterialTag::EMITS != 0);
        if !(1..=MOST_LAMPS).contains(&glowing.clone().count()) {
            return vec![NO_LAMP];
        }
        let mut indices = vec![NO_LAMP; shapes.sources.len()];
        // An opaque shape hides a twin in the same place, and the tree has put that in one of the next slots.
        let mut opaque = [None; 8];
        for (slot, index, tag) in glowing {
            let outline = (shapes.outline)(index as usize);
            let is_hidden = opaque.contains(&outline);
            opaque[slot % 8] = outline.filter(|_| is_hidden || tag & MaterialTag::CUT_OUT == 0);
            let lamp = outline.filter(|_| !is_hidden).map(|outline| self.second_uvs.lamp(outline));
            if let Some(lamp) = lamp.and_then(|lamp| lamp.made_of(tag).standing()) {
                indices[slot] = self.lamps.len() as u32;
                self.lamps.push(lamp);
            }
        }
        indices
    }

    /// Adds the glowing shapes of each prototype, and all of them again if some instance makes it glow.
    pub fn add_prototypes(&mut self, shapes: &Candidates, materials: &Materials) {
        let prototypes = &shapes.plan.prototypes;
        let mut members = BTreeMap::<_, Vec<_>>::new();
        for (_, index, tag) in shapes.slots().filter(|slot| (shapes.plan.standing..shapes.plan.count).contains(&slot.1))
        {
            let stored = &prototypes[prototypes.partition_point(|stored| stored.shapes.end <= index)];
            if tag & MaterialTag::EMITS != 0 {
                members.entry((stored.name, false)).or_default().push((index, tag));
            }
            if stored.has_glowing_copy {
                members.entry((stored.name, true)).or_default().push((index, tag));
            }
        }
        for (key @ (_, is_repainted), members) in members {
            if self.prototype_lamps.len() + members.len() > MOST_LAMPS {
                continue;
            }
            let lamps = members.into_iter().filter_map(|(index, tag)| {
                let brightness = if is_repainted { 1.0 } else { materials.brightness(tag).0 };
                Some((self.second_uvs.lamp((shapes.outline)(index as usize)?).made_of(tag), brightness))
            });
            self.prototypes.extend(self.prototype_lamps.add(lamps).map(|emitter| (key, emitter)));
        }
    }

    /// Adds `instance` as one lamp if it glows, and gives that lamp's index.
    pub fn add_instance(&mut self, instance: &Instance, materials: &Materials) -> u32 {
        let emitter = self.prototypes.get(&(instance.prototype, instance.material != 0));
        let is_dark = instance.material != 0 && instance.material & MaterialTag::EMITS == 0;
        let Some(emitter) = emitter.filter(|_| !is_dark) else { return NO_LAMP };
        self.lamps.push(Lamp::instance(emitter, &instance.to_world, instance.material, materials));
        self.lamps.len() as u32 - 1
    }
}
