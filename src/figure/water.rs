//! Which particles are water.

use super::{
    Context,
    bonds::{self, Rule},
    elements::Atoms,
    model::Kept,
};
use crate::{
    Error, Result,
    formats::particles::{Frame, Labels, UNKNOWN, VIRTUAL, residues},
    parallel,
};

/// With more kinds of residue than this, only their names are looked at.
const MOST_COUNTED: usize = 1024;
/// Converters give Martini's W the element of that name, but no crystal has this many lone tungsten ions.
const MOST_TUNGSTEN: usize = 32;

/// For each name of a residue, whether it is water: by that name, unless its atoms say otherwise, or by its formula.
pub(super) fn by_residue(frame: &Frame) -> Vec<bool> {
    let Some(names) = &frame.residues else { return Vec::new() };
    let by_name = names.names.iter().map(residues::is_water);
    let Some(elements) = frame.elements.as_ref().filter(|_| names.names.len() <= MOST_COUNTED) else {
        return by_name.collect();
    };
    let slot = |symbol: &String| match symbol.as_str() {
        "O" => 0,
        "H" | "D" => 1,
        VIRTUAL => 2,
        UNKNOWN => 3,
        "W" => 4,
        _ => 5,
    };
    let slots: Vec<usize> = elements.names.iter().map(slot).collect();
    let runs = parallel::map(frame.spheres.len(), |run| {
        let mut counts = vec![[0_usize; 6]; names.names.len()];
        run.for_each(|at| counts[names.indices[at] as usize][slots[elements.indices[at] as usize]] += 1);
        counts
    });
    let is_water = |(name, is_named): (usize, bool)| {
        let [oxygen, hydrogen, _, unknown, tungsten, other] =
            std::array::from_fn(|slot| runs.iter().map(|counts| counts[name][slot]).sum::<usize>());
        let is_ruled_out = !frame.elements_guessed && (other > 0 || (1..=MOST_TUNGSTEN).contains(&tungsten));
        is_named && !is_ruled_out || oxygen > 0 && hydrogen == 2 * oxygen && unknown + tungsten + other == 0
    };
    by_name.enumerate().map(is_water).collect()
}

/// Whether each particle is water.
pub(super) fn members(context: &Context) -> Result<Vec<bool>> {
    let frame = context.frame;
    let by_name =
        |labels: &Labels, is_water: &[bool]| parallel::mapped(&labels.indices, |&name| is_water[name as usize]);
    let named_types = frame.types.as_ref().filter(|types| types.names.iter().any(residues::is_water));
    match (&frame.residues, &frame.elements, named_types) {
        (Some(residues), ..) => Ok(by_name(residues, context.water())),
        (None, Some(elements), _) => by_bonds(context, &Atoms::new(elements)),
        (None, None, Some(types)) => Ok(by_name(types, &Vec::from_iter(types.names.iter().map(residues::is_water)))),
        (None, None, None) => {
            Err(Error::new("the file names neither residues nor elements, so water cannot be told apart")
                .help("hide its types instead, as in `hide.types = [1, 2]`, or tell their elements"))
        }
    }
}

/// Oxygen with two hydrogens and no other covalent bond, even where the cell's faces split the molecule.
fn by_bonds(context: &Context, atoms: &Atoms) -> Result<Vec<bool>> {
    let frame = context.frame;
    let count = context.frame.spheres.len();
    let nonmetals = Kept::Only(parallel::tabulate(count, |at| !atoms.of(at).is_metal));
    let bonds = bonds::find(context, &nonmetals, &Rule::choose(frame, None, context.spacing(), false), [true; 3])?;
    let both_ways = || {
        let pairs = bonds.iter().flat_map(|bonds| &bonds.pairs).map(|pair| pair.map(|atom| atom as usize));
        pairs.flat_map(|[a, b]| [[a, b], [b, a]])
    };
    // Hydrogens count one each, and anything else too much.
    let mut load = vec![0u8; count];
    both_ways().for_each(|[a, b]| load[a] = load[a].saturating_add(if atoms.of(b).symbol == "H" { 1 } else { 3 }));
    let mut is_water = vec![false; count];
    for [oxygen, hydrogen] in both_ways().filter(|&[a, _]| load[a] == 2 && atoms.of(a).symbol == "O") {
        is_water[oxygen] = true;
        is_water[hydrogen] = true;
    }
    Ok(is_water)
}
