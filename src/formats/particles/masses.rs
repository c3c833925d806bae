//! Telling elements by their masses.

use super::{
    Frame, Labels,
    elements::{self, SYMBOLS, UNKNOWN, VIRTUAL},
    layout::{Field, Role},
    units::Unit,
};

/// The standard atomic weights up to uranium.
const WEIGHTS: [f64; 92] = [
    1.008, 4.0026, 6.94, 9.0122, 10.81, 12.011, 14.007, 15.999, 18.998, 20.18, 22.99, 24.305, 26.982, 28.085, 30.974,
    32.06, 35.45, 39.948, 39.098, 40.078, 44.956, 47.867, 50.942, 51.996, 54.938, 55.845, 58.933, 58.693, 63.546,
    65.38, 69.723, 72.63, 74.922, 78.971, 79.904, 83.798, 85.468, 87.62, 88.906, 91.224, 92.906, 95.95, 97.907, 101.07,
    102.906, 106.42, 107.868, 112.414, 114.818, 118.71, 121.76, 127.6, 126.904, 131.293, 132.905, 137.327, 138.905,
    140.116, 140.908, 144.242, 144.913, 150.36, 151.964, 157.25, 158.925, 162.5, 164.93, 167.259, 168.934, 173.045,
    174.967, 178.49, 180.948, 183.84, 186.207, 190.23, 192.217, 195.084, 196.967, 200.592, 204.38, 207.2, 208.98,
    208.982, 209.987, 222.018, 223.02, 226.025, 227.028, 232.038, 231.036, 238.029,
];
/// Deuterium, and hydrogen that has taken mass from its neighbour to allow a longer time step.
const HEAVY_HYDROGEN: [(f64, &str); 3] = [(2.014, "D"), (3.024, "H"), (4.032, "H")];
/// Anything lighter is a virtual site or a Drude particle.
const LIGHTEST_ATOM: f64 = 0.9;
/// What a heading may call the dalton.
const DALTONS: [&str; 7] = ["u", "amu", "da", "dalton", "daltons", "g/mol", "kg/kmol"];
/// Atoms are placed in no longer unit than this many metres.
const LONGEST_UNIT: f64 = 1e-9;

/// Whether the headings of `fields` leave it open that these are atoms, weighed in daltons.
pub(super) fn may_be_daltons(fields: &[Field]) -> bool {
    fields.iter().all(|field| match field.role {
        Role::Axis(_) => field.unit.is_none_or(|unit| matches!(unit, Unit::Metres(..=LONGEST_UNIT))),
        Role::Mass => field
            .name
            .split_once(['(', '['])
            .is_none_or(|(_, unit)| DALTONS.contains(&unit.trim_matches([' ', ')', ']']).to_lowercase().as_str())),
        _ => true,
    })
}

impl Frame {
    /// Whether its elements are a guess from a column of masses, which may as well be in another unit.
    pub(crate) fn has_elements_by_mass(&self) -> bool {
        let is_mass = |name: &String| name.trim_start().get(..4).is_some_and(|it| it.eq_ignore_ascii_case("mass"));
        self.elements_guessed && self.elements.is_some() && self.column_names.iter().any(is_mass)
    }
}

/// The element that weighs `mass` daltons.
pub(super) fn element(mass: f64) -> &'static str {
    // A united CH₂ is only 0.02 from nitrogen, and beads have whole masses such as 45.
    let tolerance = match mass {
        0.0..LIGHTEST_ATOM => return VIRTUAL,
        ..20.0 => 0.013,
        _ if mass.fract() == 0.0 => 0.035,
        _ => 0.06,
    };
    let mut known = WEIGHTS.iter().copied().zip(SYMBOLS.iter().copied()).chain(HEAVY_HYDROGEN);
    known.find(|(weight, _)| (weight - mass).abs() <= tolerance).map_or(UNKNOWN, |(_, symbol)| symbol)
}

/// The element of the atom `name` in `residue`. Its mass decides, unless that is made up or the name rules it out.
pub(super) fn element_of_atom(mass: f64, name: &[u8], residue: &[u8]) -> &'static str {
    let by_name = elements::guess(name, residue);
    let initial = elements::letters(name).first().map(u8::to_ascii_uppercase);
    match element(mass) {
        UNKNOWN => by_name,
        by_mass if by_name == UNKNOWN => by_mass,
        // Programs write zero for a mass that they do not know, and for a hydrogen that is placed, not moved.
        VIRTUAL if mass > 0.0 => VIRTUAL,
        by_mass if by_mass.bytes().next() == initial || name.eq_ignore_ascii_case(residue) && mass > 0.0 => by_mass,
        _ => by_name,
    }
}

/// The element of a force field's type. Its mass decides, or else one of its `names` if that is an element of about this
/// mass, as that of a united atom is.
pub(super) fn element_of_type(mass: f64, names: [&str; 2]) -> &'static str {
    /// Four hydrogens, or what a methyl group's have taken from its carbon.
    const MOST_SHIFTED: f64 = 6.1;
    let fits = |symbol: &&str| {
        SYMBOLS.iter().zip(WEIGHTS).any(|(own, weight)| own == symbol && (weight - mass).abs() < MOST_SHIFTED.min(mass))
    };
    let by_name = || names.into_iter().map(|name| elements::guess(name.as_bytes(), b"")).find(fits);
    Some(element(mass)).filter(|&symbol| symbol != UNKNOWN).or_else(by_name).unwrap_or(UNKNOWN)
}

/// Gives `frame` the elements `by_mass`, if all are known and it has no better ones.
pub(super) fn adopt(frame: &mut Frame, by_mass: Labels) {
    // Reduced units give masses such as 1 and 2.
    let is_telling = by_mass.names.iter().any(|name| !["H", "D", "He", VIRTUAL].contains(&name.as_str()));
    // LAMMPS calls every atom C unless it is told otherwise.
    let is_placeholder = |own: &Labels| own.names == ["C"] && by_mass.names != ["C"];
    let are_symbols = |own: &Labels| own.names.iter().all(|name| elements::symbol(name.as_bytes()).is_some());
    let has_better = frame.elements.as_ref().is_some_and(|own| are_symbols(own) && !is_placeholder(own));
    if is_telling && !has_better && !by_mass.names.iter().any(|name| name == UNKNOWN) {
        let names = frame.elements.replace(by_mass).filter(|own| !are_symbols(own));
        frame.types = frame.types.take().or(names);
        frame.elements_guessed = true;
    }
}
