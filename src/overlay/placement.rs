//! Finds each label the place that costs least: near what it names, off the subject, and clear of the other leaders.
//!
//! Places are tried in directions that count from the outward one, so a label glides along as its atom moves.

use super::{
    coverage::{Coverage, Stroke},
    label::{self, Label, PlacedLabel},
    panels::Area,
    view::View,
};
use glam::Vec2;

const DIRECTIONS: u8 = 24;
/// After the first, each round moves every label to the best place among all the others.
const ROUNDS: usize = 3;
/// What these cost, as the length of a leader in shorter sides of the picture.
const ALL_COVERED: f32 = 0.7;
const CROSSING: f32 = 0.2;
const STRUCK_THROUGH: f32 = 0.6;
/// What the inward direction costs: in ems, and as a share of the leader. Any turn costs at once, so that a label does
/// not waver between two directions.
const INWARD: f32 = 1.5;
const INWARD_SHARE: f32 = 1.0;
/// A label that is farther than this from its ball gets a leader, in ems.
const BESIDE: f32 = 0.4;
/// The shortest leader to something that is no ball, in ems.
const SHORTEST_LEADER: f32 = 0.8;

/// A label that is in view.
struct Target {
    text: String,
    place: Vec2,
    radius: f32,
    half_size: Vec2,
}

#[derive(Clone, Copy)]
struct Spot {
    min: Vec2,
    max: Vec2,
    /// From the box to the target.
    leader: [Vec2; 2],
    has_leader: bool,
}

struct Page<'a> {
    size: Vec2,
    em: f32,
    coverage: Coverage,
    panels: &'a [Area],
    targets: &'a [Target],
}

/// The `labels` that are in view and have room, and how many have none.
pub(super) fn place(
    labels: &[Label],
    subject: &[Stroke],
    panels: &[Area],
    view: &View,
    em: f32,
) -> (Vec<PlacedLabel>, usize) {
    let target = |label: &Label| {
        let (place, scale) = view.project(label.place)?;
        let text = label.shown_text();
        let half_size = label::half_size(&text, em);
        let is_inside = place.cmpge(Vec2::ZERO).all() && place.cmple(view.size).all();
        is_inside.then_some(Target { text, place, radius: (label.radius * scale) as f32, half_size })
    };
    let targets: Vec<_> = labels.iter().filter_map(target).collect();
    if targets.is_empty() {
        return (Vec::new(), 0);
    }
    let page = Page { size: view.size, em, coverage: Coverage::new(subject, view, em), panels, targets: &targets };
    let mut spots = vec![None; targets.len()];
    for at in (0..ROUNDS).flat_map(|_| 0..targets.len()) {
        spots[at] = None;
        spots[at] = page.best_spot(&targets[at], &spots);
    }
    let placed = |(target, spot): (&Target, &Option<Spot>)| {
        spot.map(|spot| PlacedLabel {
            text: target.text.clone(),
            center: spot.min.midpoint(spot.max).into(),
            leader: spot.has_leader.then(|| spot.leader.map(Vec2::into)),
        })
    };
    let placed: Vec<_> = targets.iter().zip(&spots).filter_map(placed).collect();
    let left_out = targets.len() - placed.len();
    (placed, left_out)
}

impl Page<'_> {
    fn best_spot(&self, target: &Target, others: &[Option<Spot>]) -> Option<Spot> {
        let outward = (target.place - self.size / 2.0).try_normalize().unwrap_or(Vec2::X);
        let turns = (0..DIRECTIONS).map(|turn| std::f32::consts::TAU * f32::from(turn) / f32::from(DIRECTIONS));
        let turns: Vec<_> = turns.map(libm::sincosf).map(|(sin, cos)| Vec2::new(cos, sin)).collect();
        let nearest = if target.radius > 0.0 { target.radius + 0.1 * self.em } else { SHORTEST_LEADER * self.em };
        let mut best = (f32::INFINITY, None);
        let mut farther = 0.0;
        while farther < best.0.min(self.size.max_element()) {
            for turn in &turns {
                let spot = self.spot(target, outward.rotate(*turn), nearest + farther);
                let own = farther + (INWARD * self.em + INWARD_SHARE * farther) * turn.distance(Vec2::X) / 2.0;
                if let Some(cost) = self.cost(&spot, own, best.0, others) {
                    best = (cost, Some(spot));
                }
            }
            farther += (0.25 * self.em).max(0.04 * farther);
        }
        best.1
    }

    /// The box that touches the point `distance` from the target in `direction`, and lies beyond it.
    fn spot(&self, target: &Target, direction: Vec2, distance: f32) -> Spot {
        let touch = target.place + direction * distance;
        let center = touch + target.half_size * direction / direction.abs().max_element();
        Spot {
            min: center - target.half_size,
            max: center + target.half_size,
            leader: [touch, target.place],
            has_leader: distance > target.radius + BESIDE * self.em,
        }
    }

    /// `own` and all else that `spot` costs, if it is free and that is under `limit`.
    fn cost(&self, spot: &Spot, own: f32, limit: f32, others: &[Option<Spot>]) -> Option<f32> {
        let is_inside = spot.min.cmpge(Vec2::ZERO).all() && spot.max.cmple(self.size).all();
        let is_on_panel = self.panels.iter().any(|panel| spot.overlaps(panel.min.as_vec2(), panel.max.as_vec2()));
        if !is_inside || is_on_panel {
            return None;
        }
        let side = self.size.min_element();
        let mut cost = own + ALL_COVERED * side * self.coverage.share(spot.min, spot.max).sqrt();
        for (other, target) in others.iter().zip(self.targets) {
            if cost >= limit || other.is_some_and(|other| spot.overlaps(other.min, other.max)) {
                return None;
            }
            let is_struck = |other: &Spot| spot.is_struck_by(other.leader) || other.is_struck_by(spot.leader);
            if spot.overlaps(target.place, target.place) || other.as_ref().is_some_and(is_struck) {
                cost += STRUCK_THROUGH * side;
            } else if other.is_some_and(|other| cross(spot.leader, other.leader)) {
                cost += CROSSING * side;
            }
        }
        (cost < limit).then_some(cost)
    }
}

impl Spot {
    fn overlaps(&self, min: Vec2, max: Vec2) -> bool {
        self.min.cmplt(max).all() && min.cmplt(self.max).all()
    }

    /// Whether a `line` passes through the box.
    fn is_struck_by(&self, [from, to]: [Vec2; 2]) -> bool {
        let normal = (to - from).perp();
        let off_center = normal.dot(self.min.midpoint(self.max) - from).abs();
        self.overlaps(from.min(to), from.max(to)) && off_center < normal.abs().dot(self.max - self.min) / 2.0
    }
}

fn cross(first: [Vec2; 2], second: [Vec2; 2]) -> bool {
    let parts = |[from, to]: [Vec2; 2], [a, b]: [Vec2; 2]| {
        (to - from).perp_dot(a - from) * (to - from).perp_dot(b - from) < 0.0
    };
    parts(first, second) && parts(second, first)
}
