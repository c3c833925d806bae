//! Building and walking 8-wide trees, written once for every kind of leaf.

mod beam;
mod build;
mod callback;
mod cluster;
mod collapse;
mod cover;
mod leaves;
mod node;
mod queue;
mod rays;
mod rows;
mod split;
mod strays;
mod stream;
mod sweep;
mod targets;
mod trees;

pub(crate) use build::{Layout, Root, build};
pub(crate) use cover::cover;
pub(crate) use node::Node;
pub(crate) use queue::Visits;
pub(crate) use rays::{Beams, NO_HIT, Query, Rays};
pub(crate) use split::build_shapes;
pub(crate) use stream::Walker;
pub(crate) use trees::Bvh;

use queue::RayQueue;
use rows::RayRows;
use stream::Leaves;
use targets::Targets;

/// In a list of slots, one that holds no shape.
pub(crate) const VACANT: u32 = u32::MAX;
