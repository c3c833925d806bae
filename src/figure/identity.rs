//! What each particle is: an atom of some element, or a virtual site.

use super::{
    Fixed, bonds,
    data::{Kind, position},
    error::{AtKey, list},
    spacing::{self, Spacing},
};
use crate::{
    Error, Notice,
    formats::particles::{Frame, Labels, SYMBOLS, UNKNOWN, VIRTUAL, symbol},
    parallel,
    scene::{KeyError, Style, Unit},
};

/// No bond but that of H₂ is shorter than this many ångström, and the lone pairs of water are nearer.
const NEAREST_ATOM: f64 = 0.8;
/// No site is farther from its atom than this many ångström. That of iodine has 2.24.
const FARTHEST_SITE: f64 = 2.3;
/// No force field has more sites than this for each atom.
const MOST_SITES: usize = 4;

/// Gives `frame` the elements that it is drawn with.
pub(super) fn settle_elements(
    frame: &mut Frame,
    style: &Style,
    fixed: &mut Fixed,
    notes: &mut Vec<Notice>,
) -> Result<(), KeyError> {
    if frame.has_numbered_species {
        let are_atomic = *fixed.has_atomic_numbers.get_or_insert(frame.elements.is_some());
        read_numbers_as(frame, are_atomic);
        if are_atomic {
            notes.push(Notice::guess("the first column is taken as atomic numbers", "`columns.type = 1`"));
        } else if style.types.is_empty() {
            notes
                .push(Notice::guess("the first column is taken as types, not atomic numbers", "`columns.element = 1`"));
        }
    }
    check_masses(frame, style, fixed);
    check_named_sites(frame, style, fixed);
    check_alpha_carbons(frame, fixed, notes);
    tell_elements(frame, style)?;
    if style.unit.is_some() && frame.elements.is_none() {
        let error = Error::new("`unit` is for atoms, and the file has no elements");
        return Err(error.help("tell them, as in `types.1.element = \"C\"`")).at(&["unit"]);
    }
    Ok(())
}

/// Forgets the elements that masses gave, unless the particles lie as those atoms and their sites would.
fn check_masses(frame: &mut Frame, style: &Style, fixed: &mut Fixed) {
    let are_daltons = || match index_of(frame, VIRTUAL) {
        Some(site) => sit_on_atoms(frame, site, style),
        None => Spacing::of(frame, style.unit).atomic,
    };
    if frame.has_elements_by_mass() && !*fixed.has_daltons.get_or_insert_with(are_daltons) {
        frame.elements = None;
        frame.elements_guessed = false;
    }
}

/// Makes the particles that are named like sites, and are near no atom, ones of no known element.
fn check_named_sites(frame: &mut Frame, style: &Style, fixed: &mut Fixed) {
    let Some(site) = index_of(frame, VIRTUAL).filter(|_| !frame.has_elements_by_mass()) else { return };
    if *fixed.named_are_sites.get_or_insert_with(|| atoms_near(frame, site, FARTHEST_SITE, style).is_some()) {
        return;
    }
    frame.elements = frame.elements.take().map(|elements| {
        let names = elements.names.clone();
        elements.renamed(&names.iter().map(|name| if name == VIRTUAL { UNKNOWN } else { name }).collect::<Vec<_>>())
    });
}

/// Finds out whether `frame` is a trace of alpha carbons. Their name, `CA`, is then not that of calcium.
fn check_alpha_carbons(frame: &mut Frame, fixed: &mut Fixed, notes: &mut Vec<Notice>) {
    let is_trace = *fixed.is_trace.get_or_insert_with(|| bonds::are_alpha_carbons(&frame.unsmoothed()));
    let Some(elements) = frame.elements.as_mut().filter(|elements| is_trace && elements.names == ["Ca"]) else {
        return;
    };
    frame.types.get_or_insert_with(|| Labels { names: vec!["CA".to_owned()], indices: elements.indices.clone() });
    elements.names = vec!["C".to_owned()];
    frame.elements_guessed = true;
    notes.push(Notice::guess("`CA` is taken as alpha carbons, not calcium, by their spacing", "`types.CA.element`"));
}

fn index_of(frame: &Frame, element: &str) -> Option<u32> {
    frame.elements.as_ref()?.names.iter().position(|name| name == element).map(|at| at as u32)
}

/// Makes the numbered species of `frame` elements or types.
fn read_numbers_as(frame: &mut Frame, are_atomic: bool) {
    let (from, to) =
        if are_atomic { (&mut frame.types, &mut frame.elements) } else { (&mut frame.elements, &mut frame.types) };
    let Some(mut labels) = from.take_if(|_| to.is_none()) else { return };
    let element = |name: &str| Some((*SYMBOLS.get(name.parse::<usize>().ok()?.checked_sub(1)?)?).to_owned());
    let number = |name: &str| SYMBOLS.iter().position(|&own| own == name).map(|at| (at + 1).to_string());
    for name in &mut labels.names {
        *name = if are_atomic { element(name) } else { number(name) }.unwrap_or_default();
    }
    *to = Some(labels);
}

/// Applies the `element` keys of the overrides.
fn tell_elements(frame: &mut Frame, style: &Style) -> Result<(), KeyError> {
    let mut names = frame.elements.as_ref().map_or_else(|| vec![UNKNOWN.to_owned()], |own| own.names.clone());
    let mut tables = Vec::new();
    for (kind, table) in Kind::overrides(style) {
        let mut told = vec![None; kind.labels(frame).map_or(0, |labels| labels.names.len())];
        for (name, word) in table.iter().filter_map(|(name, keys)| Some((name, keys.element.as_ref()?))) {
            let key = [kind.plural(), name, "element"];
            let unknown =
                || Error::new(format!("`{word}` is no element")).help("give a symbol such as \"Pt\", or \"virtual\"");
            let element =
                symbol(word.as_bytes()).or((word == VIRTUAL).then_some(VIRTUAL)).ok_or_else(unknown).at(&key)?;
            if let Some(label) = position(kind.require(frame).at(&key)?.names.iter(), name) {
                let at = names.iter().position(|own| own == element).unwrap_or(names.len());
                names.extend((at == names.len()).then(|| element.to_owned()));
                told[label] = Some(at as u32);
            }
        }
        tables.extend(kind.labels(frame).filter(|_| told.iter().any(Option::is_some)).map(|labels| (labels, told)));
    }
    if tables.is_empty() {
        return Ok(());
    }
    let told = |atom: usize| tables.iter().find_map(|(labels, told)| told[labels.indices[atom] as usize]);
    let own = |atom: usize| frame.elements.as_ref().map_or(0, |own| own.indices[atom]);
    let count = frame.spheres.len();
    let indices = parallel::tabulate(count, |atom| told(atom).unwrap_or_else(|| own(atom)));
    frame.elements_guessed &= parallel::count(count, |atom| told(atom).is_none()) > 0;
    let before = frame.elements.replace(Labels { names, indices });
    frame.types = frame.types.take().or(before);
    Ok(())
}

/// Takes the virtual sites out of `frame`. If they are asked for, it only keeps them from swaying the spacing.
pub(super) fn drop_sites(frame: &mut Frame, style: &Style, fixed: &mut Fixed, notes: &mut Vec<Notice>) {
    let Some(elements) = &frame.elements else { return };
    let [site, unknown] = [VIRTUAL, UNKNOWN].map(|symbol| index_of(frame, symbol));
    let unknown =
        unknown.filter(|&unknown| *fixed.unknown_are_sites.get_or_insert_with(|| sit_on_atoms(frame, unknown, style)));
    if site.is_none() && unknown.is_none() {
        return;
    }
    let count = frame.spheres.len();
    let is_site = |at: usize| [site, unknown].contains(&Some(elements.indices[at]));
    let atoms = parallel::gather(count, |at| (!is_site(at)).then_some(at as u32));
    if atoms.is_empty() || atoms.len() == count {
        return;
    }
    let types = frame.types.as_ref().unwrap_or(elements);
    let mut is_site_name = vec![false; types.names.len()];
    (0..count).filter(|&at| is_site(at)).for_each(|at| is_site_name[types.indices[at] as usize] = true);
    let names: Vec<_> =
        types.names.iter().zip(is_site_name).filter(|&(_, is)| is).map(|(name, _)| name.clone()).collect();
    let selected = style.select.iter().flat_map(|selection| &selection.types).map(|name| &name.0);
    let styled = style.types.iter().filter(|(_, keys)| keys.element.is_none()).map(|(name, _)| name);
    let is_asked_for = selected.chain(styled).any(|name| position(names.iter(), name).is_some());
    if style.virtual_sites.unwrap_or(is_asked_for) {
        fixed.spacing.get_or_insert_with(|| Spacing::of(&only(frame, &atoms), style.unit));
        frame
            .elements
            .iter_mut()
            .zip(unknown)
            .for_each(|(elements, at)| elements.names[at as usize] = VIRTUAL.to_owned());
        return;
    }
    if style.virtual_sites.is_none() {
        let chosen = format!("{} virtual sites ({}) are left out", count - atoms.len(), list(&names));
        notes.push(Notice::guess(chosen, "`virtual_sites = true`"));
    }
    frame.take_rows(&atoms);
}

/// The places and elements of some `atoms` of `frame`.
fn only(frame: &Frame, atoms: &[u32]) -> Frame {
    let Frame { in_angstrom, elements_guessed, .. } = *frame;
    let mut part = Frame {
        spheres: frame.spheres.clone(),
        smoothing: frame.smoothing.clone(),
        elements: frame.elements.clone(),
        in_angstrom,
        elements_guessed,
        ..Frame::default()
    };
    part.take_rows(atoms);
    part
}

/// Whether the particles of `element` lie too near real atoms to be atoms.
fn sit_on_atoms(frame: &Frame, element: u32, style: &Style) -> bool {
    atoms_near(frame, element, NEAREST_ATOM, style).is_some_and(|atoms| Spacing::of(&atoms, style.unit).atomic)
}

/// The other particles, if those of `element` are few enough to be their sites and lie within `reach` ångström of them.
fn atoms_near(frame: &Frame, element: u32, reach: f64, style: &Style) -> Option<Frame> {
    let indices = &frame.elements.as_ref()?.indices;
    let [sites, atoms] = [true, false].map(|is_site| {
        parallel::gather(indices.len(), |at| ((indices[at] == element) == is_site).then_some(at as u32))
    });
    let atoms = (sites.len() <= MOST_SITES * atoms.len()).then(|| only(frame, &atoms))?;
    let reach = reach * f64::from(style.unit.map_or(1.0, Unit::angstrom));
    (spacing::nearest_to(frame, &sites, &atoms)? < reach).then_some(atoms)
}

/// Says which elements were guessed.
pub(super) fn elements_note(frame: &Frame) -> Option<Notice> {
    let elements = frame.elements.as_ref().filter(|_| frame.elements_guessed)?;
    let symbols: Vec<_> = elements.names.iter().filter(|&name| name != VIRTUAL).collect();
    Some(Notice::guess(
        format!("elements are guessed from names or masses: {}", list(&symbols)),
        "`types.NAME.element`",
    ))
}
