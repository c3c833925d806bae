//! Keeps small molecules that tumble from shrinking in the mean.

use super::{lattice::place, molecules::Molecules};
use crate::{formats::particles::Frame, parallel};
use glam::{DVec3, DVec4};

/// A small molecule has at most this many particles.
const SMALL: f64 = 64.0;
/// Between these shares of its radius of gyration, it passes from the mean shape to its own, so that it never jumps.
const SHRUNK: [f64; 2] = [0.97, 0.9];

/// Changes the `ways` from the places in `frame` to the mean, so that a small molecule that they would shrink moves as
/// a rigid body to its mean centre.
pub(super) fn keep(frame: &Frame, molecules: &Molecules, ways: &mut [DVec3]) {
    if !molecules.are_known() {
        return;
    }
    let count = ways.len();
    let mut places = vec![DVec4::ZERO; count];
    let mut moves = vec![DVec3::ZERO; count];
    for (at, way) in ways.iter().enumerate() {
        places[molecules.root(at)] += place(frame, at).extend(1.0);
        moves[molecules.root(at)] += way;
    }
    let mut squares = vec![[0.0; 2]; count];
    for (at, way) in ways.iter().enumerate() {
        let root = molecules.root(at);
        let arm = place(frame, at) - places[root].truncate() / places[root].w;
        squares[root][0] += arm.length_squared();
        squares[root][1] += (arm + way - moves[root] / places[root].w).length_squared();
    }
    parallel::update(ways, |at, way| {
        let root = molecules.root(at);
        let size = places[root].w;
        let [own, mean] = squares[root];
        if size <= SMALL && mean < own {
            let rigidity = (SHRUNK[0] - (mean / own).sqrt()) / (SHRUNK[0] - SHRUNK[1]);
            *way = way.lerp(moves[root] / size, rigidity.clamp(0.0, 1.0));
        }
    });
}
