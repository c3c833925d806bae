//! The copies that a plane passes through. Many of them share what is left: those that are cut alike all of it, and
//! the others every block of particles that the planes miss.

use super::{CutForm, Plane};
use crate::{
    Result,
    figure::{
        data::center,
        model::{Kept, Model, Piece},
    },
    limits, parallel,
};
use glam::{DAffine3, DVec3, Vec3};
use std::collections::BTreeMap;

/// While they hold no more shapes than this in all, each copy simply gets its own.
const FEW_SHAPES: usize = 1 << 17;
/// A block is halved only if it is cut in more ways than this.
const FEW_WAYS: usize = 16;
/// A block of this many particles weighs no more than the instances that halving it would add.
const SMALLEST_BLOCK: usize = 64;
/// What is left of a block is written out if its copies have no more particles than this.
const WRITTEN_OUT: usize = 256;

/// Copies that are cut in the same way.
#[derive(Clone)]
pub(super) struct Way {
    /// In the model's coordinates.
    pub planes: Vec<Plane>,
    pub copies: Vec<DAffine3>,
}

/// What is left of some blocks.
#[derive(Default)]
struct Left {
    pieces: Vec<Piece>,
    /// Small ones, in their places, to be joined into one.
    scraps: Vec<Model>,
}

/// What is left of `model` in each of its `ways`. Planes that are within `tolerance` of each other cut alike.
pub(super) fn cut(
    mut model: Model,
    ways: Vec<Way>,
    origin: DVec3,
    tolerance: f64,
    form: CutForm,
) -> Result<Vec<Piece>> {
    let (whole, mut ways) = sort_out(&model, ways);
    let size = model.spheres.len() + 2 * model.bonds.len();
    let are_many = |ways: &[Way]| form == CutForm::Shared && size * ways.len() > FEW_SHAPES;
    if are_many(&ways) {
        ways = merged(ways, tolerance);
    }
    let is_divided = are_many(&ways) && ways.len() > FEW_WAYS && size > SMALLEST_BLOCK;
    // The blocks that a plane passes through make up one layer of the model.
    let each = if is_divided { ((size as f64).powi(2) * SMALLEST_BLOCK as f64).cbrt() as usize } else { size };
    limits::check_shapes((each * ways.len()) as u64, limits::BYTES_PER_SPHERE, "shapes in the copies that are cut")?;
    if !is_divided {
        // If no copy needs the whole model, the last one is cut in place.
        let last = ways.pop_if(|_| whole.is_empty());
        let mut pieces = parallel::each(ways, |way| trimmed(model.clone(), way));
        pieces.push(match last {
            Some(way) => trimmed(model, way),
            None => Piece { model, copies: whole },
        });
        return Ok(pieces);
    }
    let mut pieces = Vec::new();
    let bonds = std::mem::take(&mut model.bonds);
    let sticks = (!bonds.is_empty()).then(|| model.seam(&bonds, Vec3::ZERO));
    for block in model.shows_spheres.then(|| model.clone()).into_iter().chain(sticks) {
        let left = divide(block, ways.clone(), origin);
        pieces.extend(left.pieces);
        pieces.extend(Model::joined(left.scraps).map(|model| Piece { model, copies: vec![DAffine3::IDENTITY] }));
    }
    pieces.push(Piece { model: Model { bonds, ..model }, copies: whole });
    Ok(pieces)
}

/// The copies that keep all of `model`, and the ways that keep some, each with only the planes that pass through it.
fn sort_out(model: &Model, mut ways: Vec<Way>) -> (Vec<DAffine3>, Vec<Way>) {
    let corners = model.bounds().corners();
    let mut whole = Vec::new();
    ways.retain_mut(|Way { planes, copies }| {
        planes.retain(|plane| !corners.iter().all(|&corner| plane.keeps(corner)));
        if planes.is_empty() {
            whole.append(copies);
        }
        !planes.is_empty() && planes.iter().all(|plane| corners.iter().any(|&corner| plane.keeps(corner)))
    });
    (whole, ways)
}

fn merged(ways: Vec<Way>, tolerance: f64) -> Vec<Way> {
    let mut merged = BTreeMap::<Vec<_>, Way>::new();
    for way in ways {
        let key = |plane: &Plane| (plane.normal.to_array().map(f64::to_bits), (plane.limit / tolerance).round() as i64);
        let same = merged.entry(way.planes.iter().map(key).collect());
        same.or_insert(Way { planes: way.planes, copies: Vec::new() }).copies.extend(way.copies);
    }
    merged.into_values().collect()
}

fn trimmed(mut model: Model, Way { planes, copies }: Way) -> Piece {
    let is_kept = |at: usize| planes.iter().all(|plane| plane.keeps(center(&model.spheres[at]).as_dvec3()));
    let kept = Kept::Only(parallel::tabulate(model.spheres.len(), is_kept));
    model.retain(&kept);
    Piece { model, copies }
}

/// What is left of a `block` of spheres without bonds, or of bonds with ends of their own.
fn divide(block: Model, ways: Vec<Way>, origin: DVec3) -> Left {
    let (whole, ways) = sort_out(&block, ways);
    let mut left = Left::default();
    if ways.len() > FEW_WAYS && block.spheres.len() > SMALLEST_BLOCK {
        let [first, second] = halves(&block);
        let others = ways.clone();
        let (first, second) = parallel::both(|| divide(first, ways, origin), || divide(second, others, origin));
        left = first;
        left.pieces.extend(second.pieces);
        left.scraps.extend(second.scraps);
    } else {
        ways.into_iter().for_each(|way| left.add(trimmed(block.clone(), way), origin));
        left.scraps = Model::joined(left.scraps).into_iter().collect();
    }
    left.add(Piece { model: block, copies: whole }, origin);
    left
}

/// `block` parted across its longest side.
fn halves(block: &Model) -> [Model; 2] {
    let axis = block.bounds().size().max_position();
    let stride = if block.shows_spheres { 1 } else { 2 };
    let mut order: Vec<_> = (0..block.spheres.len() / stride).collect();
    let place = |item: usize| block.spheres[item * stride][axis];
    let middle = order.len() / 2;
    let (lower, ..) = order.select_nth_unstable_by(middle, |&a, &b| place(a).total_cmp(&place(b)).then(a.cmp(&b)));
    let mut is_lower = vec![false; block.spheres.len()];
    lower.iter().for_each(|&item| is_lower[item * stride..][..stride].fill(true));
    [true, false].map(|side| {
        let mut half = block.clone();
        half.retain(&Kept::Only(is_lower.iter().map(|&is_lower| is_lower == side).collect()));
        half
    })
}

impl Left {
    fn add(&mut self, piece: Piece, origin: DVec3) {
        if piece.model.spheres.len() * piece.copies.len() > WRITTEN_OUT {
            return self.pieces.push(piece);
        }
        for copy in piece.copies {
            let mut scrap = piece.model.clone();
            for sphere in &mut scrap.spheres {
                let place = copy.transform_point3(origin + center(sphere).as_dvec3()) - origin;
                *sphere = place.as_vec3().extend(sphere[3]).to_array();
            }
            scrap.multiples.turn(copy.matrix3);
            self.scraps.push(scrap);
        }
    }
}
