//! The chemical formula that a CIF states.

use super::{block::Block, sites::symbol};
use std::collections::BTreeMap;

/// How much there is of each element.
pub(super) type Formula = BTreeMap<&'static str, f64>;

/// That of `Cu2 O` or `Cu2O`. It is empty if the block has none.
pub(super) fn read(block: &Block) -> Formula {
    let text = block.item(&["chemical_formula_sum"]).map(|item| item.joined()).unwrap_or_default();
    let mut formula = Formula::new();
    let mut rest = text.as_str();
    while let Some(start) = rest.find(|letter: char| letter.is_ascii_alphabetic()) {
        rest = &rest[start..];
        // `CL` is chlorine, but `SiO` is two elements.
        let letters = rest.bytes().take_while(u8::is_ascii_alphabetic).count();
        let length = if symbol(rest).is_some() {
            letters
        } else {
            1 + rest[1..].bytes().take_while(u8::is_ascii_lowercase).count()
        };
        let (name, after) = rest.split_at(length);
        let digits = after.bytes().take_while(|&byte| byte.is_ascii_digit() || byte == b'.').count();
        if let Some(element) = symbol(name) {
            *formula.entry(element).or_default() += after[..digits].parse().unwrap_or(1.0);
        }
        rest = after;
    }
    formula
}
