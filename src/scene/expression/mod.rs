//! Selections as text, in VMD's spellings.

mod parser;
mod words;

use super::{MOLECULE_COLUMNS, RESIDUE_COLUMN, style::columns_of_number};
use crate::{Error, ErrorKind, Result};
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
pub(crate) use parser::keywords;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub(crate) use words::Word;

/// The column that holds each particle's place in the file, once rows are added or left out.
pub(crate) const INDEX_COLUMN: &str = "index in the file";

/// A selection as text, such as `protein and chain A`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Expression(pub String);

/// A selection, parsed.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Node<'a> {
    Class(Word<'a>, Class),
    /// One of these names.
    Named(Word<'a>, Field, Vec<Value<'a>>),
    /// A number in one of these intervals.
    Number(Word<'a>, Vec<Interval>),
    Within(f64, Box<Self>),
    Same(Word<'a>, Grouping, Box<Self>),
    Not(Box<Self>),
    And(Vec<Self>),
    Or(Vec<Self>),
}

/// What a word selects by itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Class {
    All,
    None,
    Protein,
    Nucleic,
    Backbone,
    Sidechain,
    Water,
    Ion,
    Ligand,
    Hydrogen,
    Heavy,
}

/// A column of names.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Field {
    Type,
    Element,
    Residue,
    Chain,
    Insertion,
}

/// What `same ... as` completes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Grouping {
    Residue,
    Chain,
    Molecule,
}

/// What a name is held against.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Value<'a> {
    /// It may have wildcards.
    Pattern(Word<'a>),
    /// For names that are numbers.
    Numbers(Interval),
}

/// The numbers between two ends.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Interval {
    pub ends: [f64; 2],
    /// Whether each end is left out.
    pub is_open: [bool; 2],
}

impl Expression {
    pub(crate) fn parse(&self) -> Result<Node<'_>> {
        parser::parse(self)
    }

    /// The numeric columns that it may read.
    pub(crate) fn columns(&self) -> Vec<String> {
        let mut columns = Vec::new();
        self.parse().iter().for_each(|node| node.add_columns(&mut columns));
        columns
    }

    /// `message`, over the text with `word` marked.
    pub(crate) fn error_at(&self, word: Word, message: impl std::fmt::Display) -> Error {
        let snippet = Snippet::source(&self.0).annotation(AnnotationKind::Primary.span(word.start..word.end));
        let excerpt = Renderer::plain().render(&[Group::with_level(Level::ERROR).element(snippet)]);
        Error::new(format!("{message}\n{excerpt}")).with_kind(ErrorKind::Scene)
    }
}

impl From<&str> for Expression {
    fn from(text: &str) -> Self {
        Self(text.to_owned())
    }
}

impl Node<'_> {
    fn add_columns(&self, columns: &mut Vec<String>) {
        match self {
            Self::Class(_, Class::All | Class::None | Class::Hydrogen | Class::Heavy) | Self::Named(..) => {}
            Self::Class(..) => columns.push(RESIDUE_COLUMN.to_owned()),
            Self::Number(name, _) => columns.extend(columns_of_number(name.column()).map(str::to_owned)),
            Self::Same(_, grouping, inner) => {
                let numbers = if *grouping == Grouping::Molecule { &MOLECULE_COLUMNS[..] } else { &[RESIDUE_COLUMN] };
                columns.extend(numbers.iter().map(|&name| name.to_owned()));
                inner.add_columns(columns);
            }
            Self::Within(_, inner) | Self::Not(inner) => inner.add_columns(columns),
            Self::And(all) | Self::Or(all) => all.iter().for_each(|node| node.add_columns(columns)),
        }
    }
}

impl<'a> Word<'a> {
    /// The number that it names, as `color_by` would spell it.
    pub fn column(self) -> &'a str {
        let aliases =
            [("resid", RESIDUE_COLUMN), ("resnum", RESIDUE_COLUMN), ("index", INDEX_COLUMN), ("beta", "b_factor")];
        aliases.into_iter().find(|(alias, _)| self.is(alias)).map_or(self.text, |(_, column)| column)
    }
}

impl Interval {
    pub fn closed(ends: [f64; 2]) -> Self {
        Self { ends, is_open: [false; 2] }
    }

    #[inline]
    pub fn contains(&self, value: f64) -> bool {
        let [low, high] = self.ends;
        (value > low || value == low && !self.is_open[0]) && (value < high || value == high && !self.is_open[1])
    }
}
