//! The particles that a selection in words matches.

mod classes;
mod names;
mod within;

use super::{
    Context,
    data::{Kind, Values, molecule_numbers, number_names},
};
use crate::{
    Error, Result,
    formats::particles::{Column, Frame},
    parallel,
    scene::{
        Expression, Particles,
        expression::{Grouping, INDEX_COLUMN, Interval, Node, Word, keywords},
        suggest,
    },
};
use std::collections::HashSet;

/// Whether each particle matches. In a strict context, matching none is an error.
pub(super) fn matching(context: &Context, expression: &Expression) -> Result<Vec<bool>> {
    let (matches, misses) = evaluate(context, expression)?;
    if context.strict && !matches.contains(&true) {
        let none = || Error::new(format!("the selection matches none of the {} particles", matches.len()));
        return Err(misses.into_iter().next().map_or_else(|| none().help("loosen it"), |miss| miss.error));
    }
    warn_of(context, misses);
    Ok(matches)
}

/// The same where matching none does no harm.
pub(super) fn matching_any(context: &Context, expression: &Expression) -> Result<Vec<bool>> {
    let (matches, misses) = evaluate(context, expression)?;
    warn_of(context, misses);
    Ok(matches)
}

/// Lets `index` outlast rows that are added to `frame`, dropped or moved.
pub(super) fn keep_indices(frame: &mut Frame, given: &Particles) {
    let is_kept = frame.columns.iter().any(|column| column.name == INDEX_COLUMN);
    if !is_kept && given.columns().iter().any(|name| name == INDEX_COLUMN) {
        let values = parallel::tabulate(frame.spheres.len(), |at| at as f64);
        frame.columns.push(Column { name: INDEX_COLUMN.to_owned(), values });
    }
}

/// A word that matches nothing, which may be why a selection is empty.
struct Miss {
    error: Error,
    /// Whether it is a name, and so may be mistyped.
    is_name: bool,
}

struct Evaluation<'a> {
    context: &'a Context<'a>,
    expression: &'a Expression,
    misses: Vec<Miss>,
}

fn evaluate(context: &Context, expression: &Expression) -> Result<(Vec<bool>, Vec<Miss>)> {
    let mut evaluation = Evaluation { context, expression, misses: Vec::new() };
    Ok((evaluation.of(&expression.parse()?)?, evaluation.misses))
}

fn warn_of(context: &Context, misses: Vec<Miss>) {
    let mistyped = misses.into_iter().find(|miss| miss.is_name && context.strict);
    mistyped.into_iter().for_each(|miss| context.warn(miss.error.to_string()));
}

impl Evaluation<'_> {
    fn of(&mut self, node: &Node) -> Result<Vec<bool>> {
        match node {
            Node::Class(word, class) => {
                let matches = classes::members(self.context, *class).map_err(|error| self.at(*word, error))?;
                self.note_if_empty(&matches, *word, || "choose something that the file has".to_owned());
                Ok(matches)
            }
            Node::Named(word, field, values) => self.named(*word, *field, values),
            Node::Number(word, intervals) => self.number(*word, intervals),
            Node::Within(distance, inner) => {
                let frame = self.context.frame;
                let cell = frame.cell.filter(|_| !frame.cell_is_crystal);
                Ok(within::near(&frame.spheres, self.of(inner)?, *distance, cell.as_ref(), frame.origin))
            }
            Node::Same(word, grouping, inner) => {
                let matches = self.of(inner)?;
                self.same(*grouping, matches).map_err(|error| self.at(*word, error))
            }
            Node::Not(inner) => {
                let mut matches = self.of(inner)?;
                parallel::update(&mut matches, |_, holds| *holds = !*holds);
                Ok(matches)
            }
            Node::And(operands) | Node::Or(operands) => {
                let needs_all = matches!(node, Node::And(_));
                let mut matches = vec![needs_all; self.context.frame.spheres.len()];
                for operand in operands {
                    let more = self.of(operand)?;
                    parallel::update(&mut matches, |at, holds| {
                        *holds = if needs_all { *holds & more[at] } else { *holds | more[at] }
                    });
                }
                Ok(matches)
            }
        }
    }

    /// The same error, pointing at `word`.
    fn at(&self, word: Word, error: Error) -> Error {
        error.reworded(|message| self.expression.error_at(word, message).to_string())
    }

    fn note_if_empty(&mut self, matches: &[bool], word: Word, help: impl FnOnce() -> String) {
        if self.context.strict && self.misses.is_empty() && !matches.contains(&true) {
            let error = self.expression.error_at(word, "no particle meets this condition").help(help());
            self.misses.push(Miss { error, is_name: false });
        }
    }

    fn number(&mut self, word: Word, intervals: &[Interval]) -> Result<Vec<bool>> {
        let frame = self.context.frame;
        let count = frame.spheres.len();
        let values = match Values::find(frame, word.column()) {
            Err(_) if word.column() == INDEX_COLUMN => Values::Index,
            Err(_) if word.column() != word.text => {
                let error = self.expression.error_at(word, format!("the file has no `{}`", word.text));
                return Err(error.help(super::data::contents(frame)));
            }
            Err(error) => {
                let nearest = suggest(word.text, number_names(frame).into_iter().chain(keywords()));
                let error = self.at(word, error);
                return Err(if nearest.ends_with('?') { error.help(nearest) } else { error });
            }
            Ok(values) => values,
        };
        let is_single = values.is_single(count);
        let stored = |interval: &Interval| Interval { ends: values.as_stored(interval.ends, is_single), ..*interval };
        let intervals = Intervals::new(intervals.iter().map(stored).collect());
        let matches = parallel::tabulate(count, |at| intervals.contain(values.stored(at)));
        self.note_if_empty(&matches, word, || values.span(count, is_single));
        Ok(matches)
    }

    fn same(&self, grouping: Grouping, mut matches: Vec<bool>) -> Result<Vec<bool>> {
        let frame = self.context.frame;
        let by_key = |key: &(dyn Fn(usize) -> u64 + Sync)| {
            let is_new = |at: usize| at == 0 || !matches[at - 1] || key(at) != key(at - 1);
            let keys = parallel::gather(matches.len(), |at| (matches[at] && is_new(at)).then(|| key(at)));
            let keys: HashSet<u64> = keys.into_iter().collect();
            parallel::tabulate(matches.len(), |at| keys.contains(&key(at)))
        };
        match (grouping, self.context.residues(), molecule_numbers(frame)) {
            (Grouping::Chain, ..) => {
                let chains = Kind::Chain.require(frame)?;
                Ok(by_key(&|at| chains.indices[at].into()))
            }
            (Grouping::Molecule, _, Some(numbers)) => Ok(by_key(&|at| numbers[at].to_bits())),
            (Grouping::Molecule, ..) => Err(Error::new("the file does not number its molecules")
                .help("that takes a column called `mol`; `within` selects by distance")),
            (Grouping::Residue, Some(residues), _) => {
                for atoms in residues.iter() {
                    let has_match = matches[atoms.clone()].contains(&true);
                    matches[atoms].fill(has_match);
                }
                Ok(matches)
            }
            (Grouping::Residue, None, _) => {
                Err(Error::new("the file has no residues").help("with a `mol` column, use `same molecule as`"))
            }
        }
    }
}

/// Intervals in which a value is found by bisection, since a script may list thousands.
struct Intervals {
    /// In the order of their lower ends.
    sorted: Vec<Interval>,
}

impl Intervals {
    /// Only a list, whose intervals are closed, can overlap.
    fn new(mut sorted: Vec<Interval>) -> Self {
        sorted.sort_by(|a, b| a.ends[0].total_cmp(&b.ends[0]));
        sorted.dedup_by(|later, earlier| {
            let overlaps = earlier.contains(later.ends[0]);
            if overlaps {
                earlier.ends[1] = earlier.ends[1].max(later.ends[1]);
            }
            overlaps
        });
        Self { sorted }
    }

    #[inline]
    fn contain(&self, value: f64) -> bool {
        let first = self.sorted.partition_point(|interval| interval.ends[1] < value);
        self.sorted.get(first).is_some_and(|interval| interval.contains(value))
    }
}
