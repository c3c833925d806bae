//! The ids of parts and materials.
//!
//! An id is a hash of a name. So it stays the same whatever else is on the stage, and however that is compiled.

use super::{World, for_each_set};
use crate::{
    shading::MaterialTag,
    stage::{Names, Stage},
};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, mem::take, ops::Range, sync::Arc};
use xxhash_rust::xxh3::xxh3_64;

/// Hashes stay below this, so that programs which read ids as f32 lose nothing.
const HASHES: u64 = 1 << 24;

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

/// What the objects of a geometry are called. It has an entry for each sphere, each quad, and each name of a part.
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
            let first_entry = next_entry;
            next_entry += names.all().len().max(1);
            PartObjects { numbers: 0..0, copies: part.placements.len(), names, first_entry }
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
        let within = object.checked_sub(part.numbers.start)? as usize;
        let name = match &part.names {
            Names::None => 0,
            Names::Copies(names) => (within / (part.numbers.len() / part.copies)).min(names.len().saturating_sub(1)),
            Names::Runs(runs) => runs.partition_point(|(first, _)| *first as usize <= place).saturating_sub(1),
        };
        Some(part.first_entry + name)
    }

    /// The name of each entry. Those that have none are counted on from `counts`, kind by kind.
    fn names(&self, counts: &mut BTreeMap<&str, usize>) -> Vec<String> {
        let mut numbered = |kind| {
            let count = counts.entry(kind).or_default();
            *count += 1;
            format!("{kind} {}", *count - 1)
        };
        let mut names = Vec::new();
        for entry in 0..self.singles.len() {
            let kind = if entry < self.spheres { "sphere" } else { "quad" };
            names.push(if self.floor == Some(entry) { "floor".into() } else { numbered(kind) });
        }
        for part in &self.parts {
            match &part.names.all()[..] {
                [] => names.push(numbered("part")),
                own => names.extend(own.iter().map(|&name| name.to_owned())),
            }
        }
        names
    }
}

impl World {
    pub(crate) fn ids(&self) -> &Ids {
        self.ids.get_or_init(|| {
            let mut counts = BTreeMap::new();
            let parts = Vec::from_iter(self.geometries.iter().map(|geometry| geometry.objects.names(&mut counts)));
            let name_of = |id| self.material_names.get(&id).cloned().unwrap_or_else(|| format!("material {id}"));
            let materials = Vec::from_iter((0..self.material_count).map(name_of));
            let (part_names, parts) = assign(&parts);
            let (material_names, materials) = assign(&[materials]);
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

/// The name of each id, and the id of each name in `lists`. Of two names with one hash, the later in the alphabet takes
/// the next free id.
fn assign(lists: &[Vec<String>]) -> (BTreeMap<u32, String>, Vec<Vec<u32>>) {
    let mut ids = BTreeMap::new();
    for name in lists.iter().flatten() {
        ids.insert(name.as_str(), 0);
    }
    // Ids are searched for one by one, so they must stay sparse.
    let hashes = HASHES.max(4 * ids.len() as u64).min(u64::from(u32::MAX / 2));
    let mut names = BTreeMap::new();
    for (name, id) in &mut ids {
        *id = (xxh3_64(name.as_bytes()) % hashes) as usize;
        while *id == 0 || names.contains_key(&(*id as u32)) {
            *id += 1;
        }
        names.insert(*id as u32, (*name).to_owned());
    }
    (names, lists.iter().map(|list| list.iter().map(|name| ids[name.as_str()] as u32).collect()).collect())
}
