//! Selects by names, which may have wildcards.

use super::{Evaluation, Miss};
use crate::{
    Result,
    figure::data::{Kind, sorted},
    parallel,
    scene::{
        expression::{Field, Value, Word},
        suggest,
    },
};

impl Evaluation<'_> {
    pub(super) fn named(&mut self, keyword: Word, field: Field, values: &[Value]) -> Result<Vec<bool>> {
        let kind = match field {
            Field::Type => Kind::Type,
            Field::Element => Kind::Element,
            Field::Residue => Kind::Residue,
            Field::Chain => Kind::Chain,
        };
        let labels = kind.require(self.context.frame).map_err(|error| self.at(keyword, error))?;
        let all = |holds: &dyn Fn(&str) -> bool| -> Vec<usize> {
            (0..labels.names.len()).filter(|&at| holds(&labels.names[at])).collect()
        };
        let mut is_named = vec![false; labels.names.len()];
        for value in values {
            let found = match *value {
                Value::Numbers(interval) => all(&|name| name.parse().is_ok_and(|number| interval.contains(number))),
                // Chains `a` and `A` may both exist, so letter case is ignored only where it finds nothing.
                Value::Pattern(word) => Some(all(&|name| fits(word.text, name)))
                    .filter(|found| !found.is_empty())
                    .unwrap_or_else(|| all(&|name| fits(&word.text.to_uppercase(), &name.to_uppercase()))),
            };
            if let (Value::Pattern(word), []) = (value, &found[..])
                && !self.misses.iter().any(|miss| miss.is_name)
            {
                let message = format!("the file has no {} `{}`", keyword.text.to_lowercase(), word.text);
                let help = suggest(word.text, sorted(&labels.names).iter().map(String::as_str));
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
