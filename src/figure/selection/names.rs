//! Selects by names, which may have wildcards.

use super::{Evaluation, Miss};
use crate::{
    Error, Result,
    figure::data::{Kind, sorted},
    parallel,
    scene::{
        expression::{Field, Value, Word},
        suggest,
    },
};
use std::collections::HashMap;

impl Evaluation<'_> {
    pub(super) fn named(&mut self, keyword: Word, field: Field, values: &[Value]) -> Result<Vec<bool>> {
        let frame = self.context.frame;
        let labels = match field {
            Field::Type => Kind::Type.require(frame),
            Field::Element => Kind::Element.require(frame),
            Field::Residue => Kind::Residue.require(frame),
            Field::Chain => Kind::Chain.require(frame),
            Field::Insertion => frame
                .insertions
                .as_ref()
                .ok_or_else(|| Error::new("the file has no insertion codes").help("leave it out")),
        };
        let labels = labels.map_err(|error| self.at(keyword, error))?;
        let names = &labels.names;
        let capitals: Vec<_> = names.iter().map(|name| name.to_uppercase()).collect();
        let mut by_capitals = HashMap::<&str, Vec<usize>>::new();
        capitals.iter().enumerate().for_each(|(at, name)| by_capitals.entry(name).or_default().push(at));
        let all = |holds: &dyn Fn(usize) -> bool| Vec::from_iter((0..names.len()).filter(|&at| holds(at)));
        let matching = |pattern: &str| {
            let in_capitals = pattern.to_uppercase();
            let in_any_case = match pattern.contains(['*', '?']) {
                true => all(&|at| fits(&in_capitals, &capitals[at])),
                false => by_capitals.get(in_capitals.as_str()).cloned().unwrap_or_default(),
            };
            // Chains `a` and `A` may both exist, so letter case is ignored only where it finds nothing.
            let as_typed = Vec::from_iter(in_any_case.iter().copied().filter(|&at| fits(pattern, &names[at])));
            if as_typed.is_empty() { in_any_case } else { as_typed }
        };
        let mut is_named = vec![false; names.len()];
        for value in values {
            let found = match *value {
                Value::Numbers(interval) => all(&|at| names[at].parse().is_ok_and(|number| interval.contains(number))),
                Value::Pattern(word) => matching(word.text),
            };
            if let (Value::Pattern(word), []) = (value, &found[..])
                && !self.misses.iter().any(|miss| miss.is_name)
            {
                let message = format!("the file has no {} `{}`", keyword.text.to_lowercase(), word.text);
                let help = suggest(word.text, sorted(names).iter().map(String::as_str));
                self.misses.push(Miss { error: self.expression.error_at(*word, message).help(help), is_name: true });
            }
            found.into_iter().for_each(|at| is_named[at] = true);
        }
        Ok(parallel::mapped(&labels.indices, |&name| is_named[name as usize]))
    }
}

/// Whether `name` is `pattern`, in which `*` stands for any letters and `?` for one.
fn fits(pattern: &str, name: &str) -> bool {
    let name: Vec<char> = name.chars().collect();
    // For each length, whether the pattern so far fits that much of the name.
    let mut lengths = vec![false; name.len() + 1];
    lengths[0] = true;
    for wanted in pattern.chars() {
        if wanted == '*' {
            let shortest = lengths.iter().position(|&fits| fits).unwrap_or(lengths.len());
            lengths[shortest..].fill(true);
            continue;
        }
        for (at, &letter) in name.iter().enumerate().rev() {
            lengths[at + 1] = lengths[at] && (wanted == '?' || wanted == letter);
        }
        lengths[0] = false;
    }
    lengths[name.len()]
}
