//! The elements of a VASP file's runs of atoms.

use super::header::Header;
use crate::{
    Notice,
    formats::{
        particles::{Frame, Labels, UNKNOWN, elements},
        text,
    },
};
use std::iter::{repeat_n, zip};

/// Gives `frame` its elements and types. It comes with the words after each atom's coordinates as its elements.
pub(super) fn name_atoms(frame: &mut Frame, header: &Header, notices: &mut Vec<Notice>) {
    let indices = zip(0.., &header.counts).flat_map(|(run, &count)| repeat_n(run, count as usize)).collect();
    let runs = Labels { names: (1..=header.counts.len()).map(|run| run.to_string()).collect(), indices };
    if !header.species.is_empty() {
        // VASP 6 adds a hash to the name of the potential: `Fe_pv/1a2b`.
        let names = header.species.iter().filter_map(|name| name.split(|&byte| byte == b'/').next());
        let names: Vec<_> = names.map(text::printable).collect();
        let symbols: Vec<_> = names.iter().map(|name| symbol_of(name).unwrap_or(UNKNOWN)).collect();
        let names: Vec<_> = names.iter().map(String::as_str).collect();
        frame.types = (names != symbols).then(|| runs.clone().renamed(&names));
        frame.elements = symbols.iter().any(|&symbol| symbol != UNKNOWN).then(|| runs.renamed(&symbols));
        return;
    }
    frame.elements = frame.elements.take().and_then(|words| {
        let symbols: Vec<_> = words.names.iter().map(|word| symbol_of(word)).collect::<Option<_>>()?;
        Some(words.renamed(&symbols))
    });
    if frame.elements.is_none() {
        let symbols = in_title(header);
        let chosen = match &symbols {
            Some(symbols) => format!("the elements {} are taken from the title", symbols.join(", ")),
            None => "the file names no elements, so its species are types from 1".to_owned(),
        };
        notices.push(Notice::guess(chosen, "`types.1.element`"));
        frame.elements = symbols.map(|symbols| runs.clone().renamed(&symbols));
    }
    frame.types = Some(runs);
}

fn symbol_of(name: &str) -> Option<&'static str> {
    elements::symbol(elements::letters(name.as_bytes()))
}

/// One element for each run, from a title such as `Sr Ti O` or `rutile TiO2`.
fn in_title(header: &Header) -> Option<Vec<&'static str>> {
    let words = header.title.split(|byte| !byte.is_ascii_alphanumeric());
    let (symbols, amounts): (Vec<_>, Vec<_>) = words.filter_map(formula).flatten().unzip();
    let ratio = |(&count, &amount): (&u64, &u64)| count as f64 / amount as f64;
    let ratios: Vec<_> = zip(&header.counts, &amounts).map(ratio).collect();
    let is_in_order = amounts.iter().all(|&amount| amount == 1) || ratios.iter().all(|&ratio| ratio == ratios[0]);
    (symbols.len() == header.counts.len() && is_in_order).then_some(symbols)
}

/// The elements and their amounts, if all of `word` is a formula.
fn formula(word: &[u8]) -> Option<Vec<(&'static str, u64)>> {
    let term = |term: &[u8]| {
        let letters = elements::letters(term);
        let symbol = elements::symbol(letters).filter(|symbol| term.starts_with(symbol.as_bytes()))?;
        let digits = &term[letters.len()..];
        Some((symbol, if digits.is_empty() { 1 } else { text::count(digits)? }))
    };
    word.chunk_by(|_, next| !next.is_ascii_uppercase()).map(term).collect()
}
