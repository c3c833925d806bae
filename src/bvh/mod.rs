//! Building and walking 8-wide trees, written once for every kind of leaf.

mod beam;
mod build;
mod cluster;
mod collapse;
mod flight;
mod forest;
mod node;
mod rays;
mod sweep;

pub(crate) use build::{Layout, Root, build};
pub(crate) use flight::{Flight, Visits};
pub(crate) use forest::Forest;
pub(crate) use node::Node;
pub(crate) use rays::{Beams, NO_HIT, Query, Rays};

/// In a list of slots, one that holds no shape.
pub(crate) const VACANT: u32 = u32::MAX;
