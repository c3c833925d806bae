//! One property of one node over time: a glTF channel and its sampler.

use super::{
    accessor::Accessor,
    document::Document,
    schema::{Animation, Channel, Target, invalid, item},
};
use crate::{Error, Result};
use glam::{DQuat, DVec4};

/// Files hold times in f32, so two that differ by less than this share are the same.
pub(super) const TIME_ROUNDING: f64 = 1e-6;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Property {
    Translation,
    Rotation,
    Scale,
    Weights,
}

#[derive(Clone, Copy, PartialEq)]
enum Interpolation {
    Step,
    Linear,
    CubicSpline,
}

/// Its keys stay in the file's buffers, so a track that is not played costs nothing.
pub(super) struct Track {
    pub node: usize,
    pub property: Property,
    /// The time of its last key.
    pub end: f64,
    interpolation: Interpolation,
    times: usize,
    values: usize,
    /// The elements of `values` that make one value: one for each morph target, or else one.
    elements: usize,
}

impl Property {
    fn components(self) -> usize {
        match self {
            Self::Translation | Self::Scale => 3,
            Self::Rotation => 4,
            Self::Weights => 1,
        }
    }
}

impl Track {
    /// None for a channel without a node or without keys.
    pub fn open(document: &Document, animation: &Animation, channel: &Channel) -> Result<Option<Self>> {
        let Some((node, property)) = target(&channel.target)? else { return Ok(None) };
        item(&document.root.nodes, node, "node")?;
        let curve = item(&animation.samplers, channel.sampler, "sampler")?;
        let interpolation = match curve.interpolation.as_deref() {
            Some("STEP") => Interpolation::Step,
            Some("LINEAR") | None => Interpolation::Linear,
            Some("CUBICSPLINE") => Interpolation::CubicSpline,
            Some(other) => return Err(invalid(format!("{other:?} is not an interpolation"))),
        };
        let times = Accessor::open(document, curve.input, 1)?;
        let Some([end]) = times.count.checked_sub(1).map(|last| times.get(last)) else { return Ok(None) };
        if !end.is_finite() {
            return Err(invalid("the time of a key is not a finite number"));
        }
        let found = Accessor::open(document, curve.output, property.components())?.count;
        let needed = times.count * if interpolation == Interpolation::CubicSpline { 3 } else { 1 };
        if found < needed {
            return Err(invalid(format!("a sampler has {found} values, and its keys need {needed}")));
        }
        let elements = if property == Property::Weights { found / needed } else { 1 };
        Ok(Some(Self { node, property, end, interpolation, times: curve.input, values: curve.output, elements }))
    }

    /// Its value at `time`. Before its first key and after its last, it holds still.
    pub fn sample(&self, document: &Document, time: f64) -> Result<Vec<f64>> {
        let times = Accessor::open(document, self.times, 1)?;
        let mut values = Accessor::open(document, self.values, 1)?;
        if matches!(self.property, Property::Rotation | Property::Weights) {
            values = values.into_fractions();
        }
        let value = |index: usize| -> Vec<f64> {
            let elements = (0..self.elements).map(|at| values.get::<4>(index * self.elements + at));
            elements.flat_map(|element| element.into_iter().take(self.property.components())).collect()
        };
        let key = last_key_by(&times, time + TIME_ROUNDING * self.end.abs());
        let next = (key + 1).min(times.count - 1);
        let [start, end] = [key, next].map(|key| times.get::<1>(key)[0]);
        let span = end - start;
        let t = if span > 0.0 { ((time - start) / span).clamp(0.0, 1.0) } else { 0.0 };
        Ok(match self.interpolation {
            Interpolation::Step => value(key),
            Interpolation::Linear if self.property == Property::Rotation => {
                rotation(&value(key)).slerp(rotation(&value(next)), t).to_array().into()
            }
            Interpolation::Linear => weighted_sum(&[(1.0 - t, value(key)), (t, value(next))]),
            // Each key has three values: the tangent that arrives, the point, and the tangent that leaves.
            Interpolation::CubicSpline => weighted_sum(&[
                ((1.0 + 2.0 * t) * (1.0 - t) * (1.0 - t), value(3 * key + 1)),
                (span * t * (1.0 - t) * (1.0 - t), value(3 * key + 2)),
                (span * t * t * (t - 1.0), value(3 * next)),
                (t * t * (3.0 - 2.0 * t), value(3 * next + 1)),
            ]),
        })
    }
}

/// The rotation that x, y, z and w stand for, whatever their length.
pub(super) fn rotation(components: &[f64]) -> DQuat {
    DVec4::from_slice(components).try_normalize().map_or(DQuat::IDENTITY, DQuat::from_vec4)
}

/// The node and property that a channel names, by itself or through `KHR_animation_pointer`.
fn target(target: &Target) -> Result<Option<(usize, Property)>> {
    let pointer = target.extensions["KHR_animation_pointer"]["pointer"].as_str();
    let (node, path) = match pointer.map(|pointer| pointer.strip_prefix("/nodes/")?.split_once('/')) {
        Some(Some((node, path))) => (node.parse().ok(), path),
        _ => (target.node.and_then(|node| node.try_into().ok()), &target.path[..]),
    };
    let property = match path {
        "translation" => Property::Translation,
        "rotation" => Property::Rotation,
        "scale" => Property::Scale,
        "weights" => Property::Weights,
        _ if pointer.is_some() => {
            return Err(Error::new("KHR_animation_pointer is played only for the transforms and weights of nodes"));
        }
        _ => return Err(invalid(format!("{path:?} is not a property of a node"))),
    };
    Ok(node.map(|node| (node, property)))
}

/// The last key that is not after `time`, or else the first.
fn last_key_by(times: &Accessor, time: f64) -> usize {
    let mut keys = 0..times.count;
    while keys.len() > 1 {
        let middle = keys.start.midpoint(keys.end);
        keys = if times.get::<1>(middle)[0] <= time { middle..keys.end } else { keys.start..middle };
    }
    keys.start
}

fn weighted_sum(terms: &[(f64, Vec<f64>)]) -> Vec<f64> {
    (0..terms[0].1.len()).map(|at| terms.iter().map(|(weight, value)| weight * value[at]).sum()).collect()
}
