//! From a hit to the ids of its part and its material.

use super::{
    World, for_each_set,
    naming::{Namer, assign_ids},
};
use crate::{
    shading::MaterialTag,
    stage::{Names, Stage},
};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, mem::take, ops::Range, sync::Arc};

/// The copies of a part share the ids of its runs, if they would need more than this many.
const MOST_COPIED_RUNS: usize = 1 << 20;

/// What the ids in the layers of parts and materials stand for. No id is 0.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct IdNames {
    /// The name of every part of the scene, by its id.
    pub parts: BTreeMap<u32, String>,
    /// The same for materials.
    pub materials: BTreeMap<u32, String>,
}

/// A world's ids. They are worked out when a film first asks for them.
pub(crate) struct Ids {
    pub names: Arc<IdNames>,
    /// For each geometry, by its [`Objects::entry`].
    parts: Vec<Vec<u32>>,
    materials: Vec<u32>,
}

/// What the objects of a geometry are called. It has an entry for each sphere, each quad, and each run of each copy
/// of a part.
#[derive(Default)]
pub(super) struct Objects {
    /// The numbers of the spheres and then the quads.
    singles: Range<u32>,
    spheres: usize,
    floor: Option<usize>,
    parts: Vec<PartObjects>,
}

struct PartObjects {
    /// Each copy has as many of these as any other.
    numbers: Range<u32>,
    copies: usize,
    names: Names,
    first_entry: usize,
}

impl IdNames {
    /// As files store it.
    pub(crate) fn to_json(&self) -> Vec<u8> {
        serde_json::to_vec(self).expect("numbers and strings are valid JSON")
    }
}

impl Objects {
    /// Takes the names out of `stage`, whose objects are numbered from `first` on.
    pub fn take_from(stage: &mut Stage, first: u32) -> Self {
        let singles = stage.spheres.len() + stage.quads.len();
        let mut next_entry = singles;
        let parts = stage.parts.iter_mut().filter(|part| part.shapes.count() > 0).map(|part| {
            let names = take(&mut part.names);
            let objects = PartObjects { numbers: 0..0, copies: part.placements.len(), names, first_entry: next_entry };
            next_entry += objects.distinct_copies() * objects.runs().len().max(1);
            objects
        });
        Self {
            parts: parts.collect(),
            singles: first..first + singles as u32,
            spheres: stage.spheres.len(),
            floor: stage.floor.map(|quad| stage.spheres.len() + quad),
        }
    }

    /// Learns the `numbers` that the objects of each part were given.
    pub fn number_parts(&mut self, numbers: &[Range<u32>]) {
        self.parts.iter_mut().zip(numbers).for_each(|(part, numbers)| part.numbers = numbers.clone());
    }

    /// The number of the floor, if that is one of them.
    pub fn floor(&self) -> Option<u32> {
        self.floor.map(|entry| self.singles.start + entry as u32)
    }

    /// The entry of the shape at `place` in an `object`, if that is one of these.
    fn entry(&self, object: u32, place: usize) -> Option<usize> {
        if self.singles.contains(&object) {
            return Some((object - self.singles.start) as usize);
        }
        let part = self.parts.get(self.parts.partition_point(|part| part.numbers.end <= object))?;
        let copy = object.checked_sub(part.numbers.start)? as usize / (part.numbers.len() / part.copies);
        let run = part.runs().partition_point(|(first, _)| *first as usize <= place).saturating_sub(1);
        Some(part.first_entry + copy % part.distinct_copies() * part.runs().len().max(1) + run)
    }

    /// The name of each entry.
    fn names<'a>(&'a self, namer: &mut Namer<'a>) -> Vec<String> {
        let mut names = Vec::new();
        for entry in 0..self.singles.len() {
            let kind = if entry < self.spheres { "sphere" } else { "quad" };
            names.push(if self.floor == Some(entry) { namer.unique("floor") } else { namer.numbered(kind) });
        }
        for part in &self.parts {
            for copy in 0..part.distinct_copies() {
                match &part.names {
                    Names::Whole(name) => names.push(name.to_string()),
                    Names::Copies(own) => names.push(namer.unique(own.get(copy).map_or("", |name| name))),
                    Names::Runs(runs) if !runs.is_empty() => {
                        // A file may come back to an object.
                        let mut known = BTreeMap::new();
                        for (_, name) in runs {
                            names.push(known.entry(name).or_insert_with(|| namer.unique(name)).clone());
                        }
                    }
                    _ => names.push(namer.unique("")),
                }
            }
        }
        names
    }
}

impl PartObjects {
    fn runs(&self) -> &[(u32, Arc<str>)] {
        if let Names::Runs(runs) = &self.names { runs } else { &[] }
    }

    /// How many of its copies have entries of their own.
    fn distinct_copies(&self) -> usize {
        let has_too_many = self.runs().len() > 1 && self.runs().len() * self.copies > MOST_COPIED_RUNS;
        if has_too_many || matches!(self.names, Names::Whole(_)) { 1 } else { self.copies }
    }
}

impl World {
    pub(crate) fn ids(&self) -> &Ids {
        self.ids.get_or_init(|| {
            let mut namer = Namer::default();
            for part in self.geometries.iter().flat_map(|geometry| &geometry.objects.parts) {
                part.names.all().into_iter().for_each(|name| namer.reserve(name));
            }
            let parts = Vec::from_iter(self.geometries.iter().map(|geometry| geometry.objects.names(&mut namer)));
            let name_of = |id| self.material_names.get(&id).cloned().unwrap_or_else(|| format!("material {id}"));
            let materials = Vec::from_iter((0..self.material_count).map(name_of));
            let (part_names, parts) = assign_ids(&parts);
            let (material_names, materials) = assign_ids(&[materials]);
            let names = Arc::new(IdNames { parts: part_names, materials: material_names });
            Ids { names, parts, materials: materials.concat() }
        })
    }

    /// The ids of the part and the material of a hit on a surface, whose material has this `tag`.
    pub(crate) fn ids_of(&self, shape: u32, instance: u32, tag: u32) -> [u32; 2] {
        let ids = self.ids();
        let object = self.object(shape, instance);
        let mut place = None;
        for geometry in &self.geometries {
            for_each_set!(geometry, set => place = place.or_else(|| set.place(shape)));
        }
        let mut geometries = self.geometries.iter().zip(&ids.parts);
        let part = geometries.find_map(|(geometry, ids)| Some(ids[geometry.objects.entry(object, place?)?]));
        [part.unwrap_or(0), ids.materials[(tag & MaterialTag::INDEX) as usize]]
    }
}
