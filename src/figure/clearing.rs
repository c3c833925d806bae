//! What cuts and the opening before a focus leave of each copy, for styles that cannot be trimmed once they are built.

use super::{cut::Plane, data::center, focus::Opening, model::Kept};
use crate::{parallel, stage::Bounds};
use glam::{DAffine3, DVec3};
use std::collections::HashMap;

/// The space that particles must leave.
#[derive(Clone, Copy)]
pub(super) struct Clearing<'a> {
    pub planes: &'a [Plane],
    pub opening: Option<&'a Opening<'a>>,
}

/// Some particles, and where their copies stand.
pub(super) type Group = (Kept, Vec<DAffine3>);

impl Clearing<'_> {
    /// What is left of a `group` of `spheres`. Copies that lose the same particles stay together.
    pub fn split(self, spheres: &[[f32; 4]], origin: DVec3, (kept, copies): Group) -> Vec<Group> {
        if self.planes.is_empty() && self.opening.is_none() {
            return vec![(kept, copies)];
        }
        let place = |at: usize| origin + center(&spheres[at]).as_dvec3();
        let bounds = kept.bounds(spheres.len(), |at| Bounds::around([place(at)]));
        let reach = bounds.size().length() / 2.0 + self.opening.map_or(0.0, Opening::slack);
        let mut whole = Vec::new();
        let mut trimmed = HashMap::<Vec<bool>, (usize, Vec<DAffine3>)>::new();
        for copy in copies {
            let focus = self.opening.filter(|opening| opening.has_focus_in(&copy));
            let depth = self.depth(copy.transform_point3(bounds.center()), self.opening);
            if depth < -reach {
                whole.push(copy);
            } else if depth <= reach || focus.is_some() {
                let stays = |at: usize| {
                    let is_focused = focus.is_some_and(|opening| opening.is_focused(center(&spheres[at])));
                    kept.has(at)
                        && self.depth(copy.transform_point3(place(at)), self.opening.filter(|_| !is_focused)) <= 0.0
                };
                let order = trimmed.len();
                trimmed.entry(parallel::tabulate(spheres.len(), stays)).or_insert((order, Vec::new())).1.push(copy);
            }
        }
        let mut trimmed = Vec::from_iter(trimmed);
        trimmed.sort_by_key(|(_, (order, _))| *order);
        let trimmed = trimmed.into_iter().map(|(stays, (_, copies))| (Kept::Only(stays), copies));
        [(kept, whole)]
            .into_iter()
            .chain(trimmed)
            .filter(|(kept, copies)| !kept.is_empty() && !copies.is_empty())
            .collect()
    }

    #[inline]
    fn depth(self, point: DVec3, opening: Option<&Opening>) -> f64 {
        let of_planes = self.planes.iter().map(|plane| plane.depth(point));
        of_planes.chain(opening.map(|opening| opening.depth(point))).fold(f64::NEG_INFINITY, f64::max)
    }
}
