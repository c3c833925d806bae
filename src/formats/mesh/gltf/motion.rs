//! A glTF file's parts, cameras and lights at any time of its animations.
//!
//! Materials, and which faces let light in, are settled at rest and stay as they are.

use super::{
    clips::Playlist,
    document::Document,
    groups::{self, Group},
    nodes::{self, Posture, Values},
    primitive,
    track::{Property, TIME_ROUNDING},
};
use crate::{
    Notice, Result,
    formats::mesh::{Model, Subset},
    limits, parallel,
    stage::{Bounds, Camera, Light, Part},
};
use std::fmt;

/// What it takes to pose a model again, without its file.
pub(crate) struct Motion {
    document: Document,
    playlist: Playlist,
    pieces: Vec<Piece>,
    /// For each of the model's cameras, the place of its node.
    cameras: Vec<usize>,
    /// Those of the model at rest.
    bounds: Bounds,
}

/// The copies of a resting part that change alike.
struct Piece {
    part: usize,
    group: Group,
    change: Change,
}

#[derive(Clone, Copy, PartialEq)]
enum Change {
    None,
    /// Only its placements change.
    Moves,
    /// Its vertices do.
    Bends,
}

impl Motion {
    /// `groups` are those of the model's parts.
    pub(super) fn new(
        document: Document,
        playlist: Playlist,
        rest: &Posture,
        groups: Vec<Group>,
        cameras: Vec<usize>,
        bounds: Bounds,
    ) -> Self {
        let root = &document.root;
        let mut morphs = vec![false; root.nodes.len()];
        let mut moves = morphs.clone();
        for track in &playlist.tracks {
            let marks = if track.property == Property::Weights { &mut morphs } else { &mut moves };
            marks[track.node] = true;
        }
        for &(parent, _) in &rest.placed {
            if moves[parent] {
                root.nodes[parent].children.iter().for_each(|&child| moves[child] = true);
            }
        }
        let mut pieces = Vec::new();
        for (part, mut group) in groups.into_iter().enumerate() {
            let has_targets = group.primitives(root).any(|primitive| !primitive.targets.is_empty());
            let skin_bends = group.skin.map(|skin| root.skins[skin].joints.iter().any(|&joint| moves[joint]));
            let mut alike = [Change::None, Change::Moves, Change::Bends].map(|change| (change, Vec::new()));
            let mut alone = Vec::new();
            for place in std::mem::take(&mut group.nodes) {
                let node = rest.placed[place].0;
                match skin_bends {
                    _ if has_targets && morphs[node] => alone.push((Change::Bends, vec![place])),
                    Some(true) => alike[Change::Bends as usize].1.push(place),
                    None if moves[node] => alike[Change::Moves as usize].1.push(place),
                    _ => alike[Change::None as usize].1.push(place),
                }
            }
            for (change, nodes) in alike.into_iter().chain(alone).filter(|(_, nodes)| !nodes.is_empty()) {
                pieces.push(Piece { part, group: Group { nodes, ..group.clone() }, change });
            }
        }
        Self { document, playlist, pieces, cameras, bounds }
    }

    /// The length of what is played.
    pub fn seconds(&self) -> f64 {
        self.playlist.seconds()
    }

    /// How many frames it takes to show it from its start to its end, with both.
    pub fn frame_count(&self, fps: f64) -> usize {
        ((self.seconds() * (1.0 + TIME_ROUNDING) * fps) as usize).saturating_add(1)
    }

    /// What the user should know once it is played.
    pub fn notices(&self) -> &[Notice] {
        &self.playlist.notices
    }

    /// The `subset` of the parts and lights of `rest`, the model that this belongs to. Lights count as moving.
    pub fn pose(&self, rest: &Model, time: f64, subset: Subset) -> Result<(Vec<Part>, Vec<Light>)> {
        let document = &self.document;
        let posture = self.posture(time)?;
        let pieces = || self.pieces.iter().filter(|piece| subset.has(piece.change != Change::None));
        let mut triangles = 0;
        for primitive in pieces().flat_map(|piece| piece.group.primitives(&document.root)) {
            triangles += primitive::triangle_count(document, primitive)? as u64;
        }
        limits::check_shapes(triangles, limits::BYTES_PER_TRIANGLE, "triangles")?;
        let parts = parallel::try_each(pieces(), |Piece { part, group, change }| {
            let resting = &rest.parts[*part];
            let shapes = match change {
                Change::Bends => groups::joined(group.meshes(document, &posture)?)?,
                Change::None | Change::Moves => resting.shapes.clone(),
            };
            Ok(Part { materials: resting.materials.clone(), ..group.part(document, &posture, shapes)? })
        })?;
        Ok((parts, if subset.has(true) { nodes::lights(&document.root, &posture)? } else { Vec::new() }))
    }

    /// The model's camera with this `number`, unless its transform has collapsed.
    pub fn camera(&self, number: usize, time: f64) -> Result<Option<Camera>> {
        let placed = self.posture(time)?.placed[self.cameras[number]];
        Ok(nodes::camera_at(&self.document.root, placed, &self.bounds)?.map(|(camera, _)| camera))
    }

    /// After its end, an animation starts again.
    fn posture(&self, time: f64) -> Result<Posture> {
        let seconds = self.seconds();
        let laps = if seconds > 0.0 { (time / seconds * (1.0 - TIME_ROUNDING)).floor() } else { 0.0 };
        let mut values = Values::new();
        for track in &self.playlist.tracks {
            let value = track.sample(&self.document, time - laps * seconds)?;
            if value.iter().all(|number| number.is_finite()) {
                values.insert((track.node, track.property), value);
            }
        }
        Posture::new(&self.document.root, values)
    }
}

impl fmt::Debug for Motion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Motion").field("seconds", &self.seconds()).finish_non_exhaustive()
    }
}
