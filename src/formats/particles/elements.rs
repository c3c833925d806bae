//! Chemical symbols, and guessing them from atom names.

use super::{Frame, Labels, hints::Hints, labels::Label, layout::Role, residues};

/// The symbol of each element; its atomic number is its index plus one.
pub const SYMBOLS: [&str; 118] = [
    "H", "He", "Li", "Be", "B", "C", "N", "O", "F", "Ne", "Na", "Mg", "Al", "Si", "P", "S", "Cl", "Ar", "K", "Ca",
    "Sc", "Ti", "V", "Cr", "Mn", "Fe", "Co", "Ni", "Cu", "Zn", "Ga", "Ge", "As", "Se", "Br", "Kr", "Rb", "Sr", "Y",
    "Zr", "Nb", "Mo", "Tc", "Ru", "Rh", "Pd", "Ag", "Cd", "In", "Sn", "Sb", "Te", "I", "Xe", "Cs", "Ba", "La", "Ce",
    "Pr", "Nd", "Pm", "Sm", "Eu", "Gd", "Tb", "Dy", "Ho", "Er", "Tm", "Yb", "Lu", "Hf", "Ta", "W", "Re", "Os", "Ir",
    "Pt", "Au", "Hg", "Tl", "Pb", "Bi", "Po", "At", "Rn", "Fr", "Ra", "Ac", "Th", "Pa", "U", "Np", "Pu", "Am", "Cm",
    "Bk", "Cf", "Es", "Fm", "Md", "No", "Lr", "Rf", "Db", "Sg", "Bh", "Hs", "Mt", "Ds", "Rg", "Cn", "Nh", "Fl", "Mc",
    "Lv", "Ts", "Og",
];

/// Stands for an atom of no known element.
pub(crate) const UNKNOWN: &str = "X";
/// Stands for a virtual site, a lone pair or a Drude particle.
pub(crate) const VIRTUAL: &str = "virtual";

/// The atomic number of each one or two letters, or 0.
const NUMBERS: [[u8; 32]; 32] = {
    let mut numbers = [[0; 32]; 32];
    let mut index = 0;
    while index < SYMBOLS.len() {
        let letters = SYMBOLS[index].as_bytes();
        let second = if letters.len() == 2 { letters[1] & 31 } else { 0 };
        index += 1;
        numbers[(letters[0] & 31) as usize][second as usize] = index as u8;
    }
    numbers
};

/// CHARMM's names for ions.
const IONS: [(&str, &str); 8] = [
    ("SOD", "Na"),
    ("POT", "K"),
    ("CLA", "Cl"),
    ("CAL", "Ca"),
    ("CES", "Cs"),
    ("LIT", "Li"),
    ("RUB", "Rb"),
    ("BAR", "Ba"),
];

/// Residues in which `CO` is cobalt.
const COBALAMINS: [&[u8]; 4] = [b"B12", b"CNC", b"COB", b"COH"];

/// The usual spelling of the symbol `word`, which may be in any case. Deuterium and the unknown atom count.
pub(crate) fn symbol(word: &[u8]) -> Option<&'static str> {
    let (first, second) = match *word {
        [b'D' | b'd'] => return Some("D"),
        [b'X' | b'x'] => return Some(UNKNOWN),
        [first] if first.is_ascii_alphabetic() => (first, 0),
        [first, second] if first.is_ascii_alphabetic() && second.is_ascii_alphabetic() => (first, second),
        _ => return None,
    };
    of_number(NUMBERS[usize::from(first & 31)][usize::from(second & 31)].into())
}

pub(super) fn of_number(number: usize) -> Option<&'static str> {
    SYMBOLS.get(number.checked_sub(1)?).copied()
}

/// The first run of letters in `name`, after any digits.
pub(super) fn letters(name: &[u8]) -> &[u8] {
    let rest = &name[name.iter().take_while(|byte| byte.is_ascii_digit()).count()..];
    &rest[..rest.iter().take_while(|byte| byte.is_ascii_alphabetic()).count()]
}

/// The element of the atom `name` in `residue`: the `stated` one, or else a guess.
#[inline]
pub(super) fn of_atom(stated: Option<&'static str>, name: &[u8], residue: &[u8]) -> &'static str {
    match stated {
        // Programs that must write an element give a water's virtual site one.
        Some(_) if is_site(name, residue) && residues::is_water(residue) => VIRTUAL,
        Some(element) => element,
        None => guess(name, residue),
    }
}

/// The element of the atom `name` in `residue`: `CA` is carbon in `ALA` and calcium in `CA`.
pub(super) fn guess(name: &[u8], residue: &[u8]) -> &'static str {
    if is_site(name, residue) {
        return VIRTUAL;
    }
    let name = letters(name);
    let Some(first) = name.first() else { return UNKNOWN };
    let is = |known: &str| name.eq_ignore_ascii_case(known.as_bytes());
    let is_alone = name.eq_ignore_ascii_case(letters(residue)) || residue.eq_ignore_ascii_case(b"ION");
    if let Some((_, ion)) = IONS.iter().find(|(known, _)| (is_alone || residue.is_empty()) && is(known)) {
        return ion;
    }
    let is_organic = b"HCNOPS".contains(&first.to_ascii_uppercase());
    if let ([_, second], Some(symbol)) = (name, symbol(name)) {
        let is_spelt_as_symbol = first.is_ascii_uppercase() && second.is_ascii_lowercase();
        if is_alone || is_spelt_as_symbol || !is_organic || ["CL", "SI", "SE", "CU", "NI", "PT"].into_iter().any(is) {
            return symbol;
        }
        if is("CO") && COBALAMINS.contains(&residue) {
            return symbol;
        }
    }
    // The atoms of a ligand are often told apart by letters: CLA, BRB, FAC.
    match name {
        [b'C', b'L', _] => return "Cl",
        [b'B', b'R', _] => return "Br",
        [b'F', _, _] if !residue.is_empty() => return "F",
        _ => {}
    }
    // Other lone letters, such as W, are more often beads or sites than metals.
    let is_likely = is_organic || ["F", "I", "K", "B"].into_iter().any(is);
    symbol(&name[..1]).filter(|_| is_likely).unwrap_or(UNKNOWN)
}

/// Whether the force fields give this name to something that is no atom.
#[inline]
pub(super) fn is_site(name: &[u8], residue: &[u8]) -> bool {
    match name {
        [b'M', b'W', ..] | [b'E' | b'L', b'P', ..] | b"Bq" | b"DUM" | b"DUMM" => true,
        [b'M', b'C' | b'N', b'H', b'3', ..] => true,
        // GROMACS's dummy masses at the start of a protein.
        b"MN1" | b"MN2" => residue.len() > 2 && residues::is_named_polymer(residue),
        // Mg, Mo, Li and Xe are atoms in any residue.
        [b'M' | b'E' | b'L' | b'X', _, ..] if letters(name).len() == 2 && symbol(letters(name)).is_some() => false,
        // Other dummy masses, such as MCB2, and Drude particles are named after their atoms. Deuterium is DA or DB2.
        [b'M', ..] | [b'D', b'C' | b'N' | b'O' | b'P' | b'S', ..] => {
            residues::is_water(residue) || residues::is_named_polymer(residue)
        }
        [b'O', b'M' | b'L', ..] | [b'E' | b'L' | b'V' | b'X', ..] => residues::is_water(residue),
        _ => false,
    }
}

/// Marks the elements of `frame` as guessed, and drops them if so many are unknown that these are not atoms.
pub(super) fn mark_guessed(frame: &mut Frame) {
    frame.elements.take_if(|elements| {
        let count = |symbol: &str| {
            let at = elements.names.iter().position(|name| name == symbol);
            at.map_or(0, |at| elements.indices.iter().filter(|&&index| index as usize == at).count())
        };
        // Two of the five sites of a water may have names that say nothing.
        count(UNKNOWN) * 100 > elements.indices.len() * 45 || elements.names == [VIRTUAL]
    });
    frame.elements_guessed = frame.elements.is_some();
}

/// What whole numbers in a column of species are.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Numbers {
    Atomic,
    Types,
    /// Types if they count up from 0 or 1 or are all small, and otherwise atomic numbers.
    Unstated,
}

/// Turns a free column of species, held in `frame.elements`, into elements, types or both.
pub(super) fn settle(frame: &mut Frame, numbers: Numbers, hints: &Hints) {
    if frame.elements_guessed {
        return;
    }
    let numbers = if hints.has(Role::Label(Label::Element)) { Numbers::Atomic } else { numbers };
    let each = |labels: &Labels, read: &dyn Fn(&str) -> Option<&'static str>| -> Option<Vec<&'static str>> {
        labels.names.iter().map(|name| read(name)).collect()
    };
    let Some(species) = frame.elements.take() else {
        // Lone capitals could as well be the types B and C.
        let is_spelt_so = |name: &str| symbol(name.as_bytes()).filter(|&symbol| symbol == name);
        if let Some(types) = &frame.types
            && let Some(symbols) = each(types, &is_spelt_so)
            && symbols.iter().any(|symbol| symbol.len() == 2 || ["H", "O"].contains(symbol))
        {
            frame.elements = Some(types.clone());
            frame.elements_guessed = true;
        }
        return;
    };
    let is_number = |name: &str| of_number(name.parse().ok()?);
    frame.has_numbered_species = numbers == Numbers::Unstated && each(&species, &is_number).is_some();
    let by_number = || {
        let largest = species.names.iter().filter_map(|name| name.parse::<usize>().ok()).max()?;
        let is_atomic =
            numbers == Numbers::Atomic || numbers == Numbers::Unstated && largest > species.names.len().max(5);
        each(&species, &is_number).filter(|_| is_atomic)
    };
    if let Some(symbols) = each(&species, &|name| symbol(name.as_bytes())).or_else(by_number) {
        frame.elements = Some(species.renamed(&symbols));
        return;
    }
    let by_name = |name: &str| {
        let is_site = name.starts_with(['M', 'X']);
        let is_atom_name = letters(name.as_bytes()).len() <= 3 && !name.starts_with(char::is_lowercase);
        Some(guess(name.as_bytes(), b"")).filter(|&symbol| is_atom_name && (symbol != UNKNOWN || is_site))
    };
    if let Some(symbols) = each(&species, &by_name) {
        frame.elements = Some(species.clone().renamed(&symbols));
        mark_guessed(frame);
    }
    frame.types.get_or_insert(species);
}
