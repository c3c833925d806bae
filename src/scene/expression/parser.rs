//! The grammar of selections: `not` binds tightest, then `and`, then `or`.

use super::{
    Class, Expression, Field, Grouping, Interval, Node, Value,
    words::{self, Word},
};
use crate::{
    Error, ErrorKind, Result,
    scene::{RESIDUE_COLUMN, suggest},
};

/// How deep brackets, `not`, `within` and `same` can be nested.
const MAX_DEPTH: usize = 64;

const CLASSES: [(&str, Class); 14] = [
    ("all", Class::All),
    ("none", Class::None),
    ("protein", Class::Protein),
    ("nucleic", Class::Nucleic),
    ("backbone", Class::Backbone),
    ("sidechain", Class::Sidechain),
    ("water", Class::Water),
    ("waters", Class::Water),
    ("ion", Class::Ion),
    ("ions", Class::Ion),
    ("ligand", Class::Ligand),
    ("ligands", Class::Ligand),
    ("hydrogen", Class::Hydrogen),
    ("noh", Class::Heavy),
];
const FIELDS: [(&str, Field); 8] = [
    ("name", Field::Type),
    ("type", Field::Type),
    ("element", Field::Element),
    ("resname", Field::Residue),
    ("chain", Field::Chain),
    ("segname", Field::Chain),
    ("segid", Field::Chain),
    ("insertion", Field::Insertion),
];
const GROUPINGS: [(&str, Grouping); 3] =
    [("residue", Grouping::Residue), ("chain", Grouping::Chain), ("molecule", Grouping::Molecule)];

/// The words that a selection can start with.
pub(crate) fn keywords<'a>() -> impl Iterator<Item = &'a str> {
    let named = CLASSES.iter().map(|(word, _)| *word).chain(FIELDS.iter().map(|(word, _)| *word));
    named.chain(["resid", "index", "within", "same", "not"])
}

pub(super) fn parse(expression: &Expression) -> Result<Node<'_>> {
    let mut parser = Parser { expression, words: words::split(expression)?, at: 0, depth: 0 };
    let node = parser.any()?;
    parser.expect_end("")?;
    Ok(node)
}

struct Parser<'a> {
    expression: &'a Expression,
    words: Vec<Word<'a>>,
    at: usize,
    depth: usize,
}

fn look_up<T: Copy>(table: &[(&str, T)], word: Word) -> Option<T> {
    table.iter().find(|(keyword, _)| word.is(keyword)).map(|&(_, meaning)| meaning)
}

impl<'a> Parser<'a> {
    fn peek(&self) -> Word<'a> {
        self.words[self.at.min(self.words.len() - 1)]
    }

    fn next(&mut self) -> Word<'a> {
        let word = self.peek();
        self.at += 1;
        word
    }

    fn takes(&mut self, keyword: &str) -> bool {
        let is_there = self.peek().is(keyword);
        self.at += usize::from(is_there);
        is_there
    }

    fn expected(&self, wanted: &str, word: Word) -> Error {
        let found = if word.is("") { "the end".to_owned() } else { format!("`{}`", word.text) };
        self.expression.error_at(word, format!("expected {wanted}, found {found}"))
    }

    fn expect(&mut self, keyword: &str, example: &str) -> Result<()> {
        match self.takes(keyword) {
            true => Ok(()),
            false => Err(self.expected(&format!("`{keyword}`"), self.peek()).help(format!("write, say, `{example}`"))),
        }
    }

    /// Takes `end`, which is a closing bracket or empty.
    fn expect_end(&mut self, end: &str) -> Result<()> {
        match self.next() {
            word if word.is(end) => Ok(()),
            word if word.is("") => Err(self.expected("`)`", word).help("close each bracket")),
            word if word.is(")") => {
                Err(self.expression.error_at(word, "this bracket closes none").help("leave it out"))
            }
            word => Err(self.expected("`and` or `or`", word).help("join two conditions with one of them")),
        }
    }

    fn any(&mut self) -> Result<Node<'a>> {
        self.joined("or", Node::Or, |parser| parser.joined("and", Node::And, Self::nested))
    }

    fn joined(
        &mut self,
        keyword: &str,
        join: fn(Vec<Node<'a>>) -> Node<'a>,
        operand: fn(&mut Self) -> Result<Node<'a>>,
    ) -> Result<Node<'a>> {
        let mut operands = vec![operand(self)?];
        while self.takes(keyword) {
            operands.push(operand(self)?);
        }
        Ok(if operands.len() == 1 { operands.remove(0) } else { join(operands) })
    }

    fn nested(&mut self) -> Result<Node<'a>> {
        if self.depth == MAX_DEPTH {
            let error = self.expression.error_at(self.peek(), format!("this is nested more than {MAX_DEPTH} deep"));
            return Err(error.with_kind(ErrorKind::Limit).help("use fewer brackets"));
        }
        self.depth += 1;
        let node = self.condition();
        self.depth -= 1;
        node
    }

    fn condition(&mut self) -> Result<Node<'a>> {
        let word = self.next();
        if let Some(class) = look_up(&CLASSES, word) {
            return Ok(Node::Class(word, class));
        }
        if let Some(field) = look_up(&FIELDS, word) {
            return self.named(word, field);
        }
        match word {
            _ if word.is("not") => Ok(Node::Not(self.nested()?.into())),
            _ if word.is("(") => self.any().and_then(|inner| self.expect_end(")").map(|()| inner)),
            _ if word.is("within") => self.within(),
            _ if word.is("same") => self.same(),
            _ if word.is_punctuation() || word.is("and") || word.is("or") => {
                Err(self.expected("a condition", word).help("write, say, `protein`, `element C N` or `z > 10`"))
            }
            _ => self.numeric(word),
        }
    }

    fn within(&mut self) -> Result<Node<'a>> {
        const EXAMPLE: &str = "within 5 of resname HEM";
        let word = self.next();
        let no_distance = || self.expected("a distance of 0 or more", word).help(format!("write, say, `{EXAMPLE}`"));
        let distance = word.number().filter(|&distance| distance >= 0.0).ok_or_else(no_distance)?;
        self.expect("of", EXAMPLE)?;
        Ok(Node::Within(distance, self.any()?.into()))
    }

    fn same(&mut self) -> Result<Node<'a>> {
        let word = self.next();
        let grouping = look_up(&GROUPINGS, word).ok_or_else(|| {
            let help = suggest(word.text, GROUPINGS.map(|(keyword, _)| keyword));
            self.expected("`residue`, `chain` or `molecule`", word).help(help)
        })?;
        self.expect("as", "same residue as name FE")?;
        Ok(Node::Same(word, grouping, self.any()?.into()))
    }

    fn named(&mut self, keyword: Word<'a>, field: Field) -> Result<Node<'a>> {
        let is_negated = self.takes("!=");
        if !(is_negated || self.takes("==") || self.takes("=")) && self.peek().is_comparison() {
            return Ok(Node::Named(keyword, field, self.comparison()?.into_iter().map(Value::Numbers).collect()));
        }
        // Names in capitals, such as the residue ION, are no keywords. Only the first may be AND or OR.
        let ends_list = |word: Word, is_first: bool| {
            let is_joining = (word.is("and") || word.is("or")) && !(is_first && word.text.starts_with(['A', 'O']));
            let is_keyword = !is_first && !word.is_quoted && keywords().any(|keyword| keyword == word.text);
            word.is_punctuation() || is_joining || is_keyword
        };
        let mut values = Vec::new();
        while !ends_list(self.peek(), values.is_empty()) {
            let is_range = self.peek().number().is_some() && self.words[self.at + 1].is("to");
            values.push(if is_range { Value::Numbers(self.range()?) } else { Value::Pattern(self.next()) });
        }
        if values.is_empty() {
            return Err(self.expected("a name", self.peek()).help(format!("list some after `{}`", keyword.text)));
        }
        let node = Node::Named(keyword, field, values);
        Ok(if is_negated { Node::Not(node.into()) } else { node })
    }

    /// `z > 5`, `5 < z`, `0 < z <= 5` or `resid 1 5 to 9`, from its `first` word.
    fn numeric(&mut self, first: Word<'a>) -> Result<Node<'a>> {
        if let Some(number) = first.number().filter(|_| self.peek().is_comparison()) {
            let operator = self.next();
            let name = self.next();
            if name.is_punctuation() || name.number().is_some() {
                return Err(self.expected("the name of a number", name).help("write, say, `0 < z < 10`"));
            }
            let mut sides = vec![self.intervals(operator, number, true)?];
            if self.peek().is_comparison() {
                sides.push(self.comparison()?);
            }
            return Ok(Node::And(sides.into_iter().map(|side| Node::Number(name, side)).collect()));
        }
        if self.peek().is_comparison() {
            return Ok(Node::Number(first, self.comparison()?));
        }
        let mut intervals = Vec::new();
        let mut inserted = Vec::new();
        loop {
            if short_range(self.peek()).is_some() {
                intervals.push(self.range()?);
            } else if let Some(residue) = inserted_residue(first, self.peek()) {
                inserted.push(residue);
                self.next();
            } else {
                break;
            }
        }
        // `exwithin 5 of` starts like a list of numbers.
        match intervals.is_empty() && inserted.is_empty() || self.peek().is("of") {
            false => Ok(Node::Or(
                (!intervals.is_empty()).then_some(Node::Number(first, intervals)).into_iter().chain(inserted).collect(),
            )),
            true if first.column() != first.text || ["x", "y", "z"].iter().any(|axis| first.is(axis)) => {
                let help = format!("write, say, `{0} 10 to 20` or `{0} > 10`", first.text);
                Err(self.expected("a number or a comparison", self.peek()).help(help))
            }
            true => {
                let error = self.expression.error_at(first, format!("unknown word `{}`", first.text));
                let nearest = suggest(first.text, keywords());
                let field = self.words[..self.at].iter().rfind(|&&word| look_up(&FIELDS, word).is_some());
                Err(error.help(match field.filter(|_| !nearest.ends_with('?')) {
                    Some(field) => format!("if it is a name, list it with the others, as in `{} A B`", field.text),
                    None => nearest,
                }))
            }
        }
    }

    fn number(&mut self) -> Result<f64> {
        let word = self.next();
        word.number().ok_or_else(|| self.expected("a number", word).help("numbers look like -1.5 or 2e3"))
    }

    /// `5`, `5 to 9`, `5:9` or `5-9`.
    fn range(&mut self) -> Result<Interval> {
        let first = self.next();
        let [low, mut high] = short_range(first).unwrap_or_default();
        if self.takes("to") {
            high = self.number()?;
        }
        if low > high {
            return Err(self
                .expression
                .error_at(first, "this range runs backwards")
                .help(format!("write {high} to {low}")));
        }
        Ok(Interval::closed([low, high]))
    }

    fn comparison(&mut self) -> Result<Vec<Interval>> {
        let operator = self.next();
        let number = self.number()?;
        self.intervals(operator, number, false)
    }

    /// The values that compare so with `number`, which stands on the left if `is_mirrored`.
    fn intervals(&self, operator: Word, number: f64, is_mirrored: bool) -> Result<Vec<Interval>> {
        let below = |is_open| Interval { ends: [f64::NEG_INFINITY, number], is_open: [false, is_open] };
        let above = |is_open| Interval { ends: [number, f64::INFINITY], is_open: [is_open, false] };
        match operator.text {
            "==" | "=" => Ok(vec![Interval::closed([number; 2])]),
            "!=" => Ok(vec![below(true), above(true)]),
            text @ ("<" | "<=" | ">" | ">=") => {
                let is_open = text.len() == 1;
                Ok(vec![if text.starts_with('<') != is_mirrored { below(is_open) } else { above(is_open) }])
            }
            _ => Err(self.expected("a comparison", operator).help("choose from <, <=, >, >=, == and !=")),
        }
    }
}

/// The condition for `163A` after `resid`: a number and an insertion code.
fn inserted_residue<'a>(keyword: Word<'a>, word: Word<'a>) -> Option<Node<'a>> {
    let digits = word
        .text
        .strip_suffix(|code: char| code.is_ascii_alphabetic())
        .filter(|_| keyword.column() == RESIDUE_COLUMN)?;
    let number = Node::Number(keyword, vec![Interval::closed([digits.parse::<i32>().ok()?.into(); 2])]);
    let code = Value::Pattern(Word { text: &word.text[digits.len()..], ..word });
    Some(Node::And(vec![number, Node::Named(Word { text: "insertion", ..word }, Field::Insertion, vec![code])]))
}

/// The ends of `5`, `5:9` or `5-9`.
fn short_range(word: Word) -> Option<[f64; 2]> {
    let split = |(at, _): (usize, &str)| {
        Some([Word { text: &word.text[..at], ..word }.number()?, Word { text: &word.text[at + 1..], ..word }.number()?])
    };
    word.number().map(|number| [number; 2]).or_else(|| word.text.match_indices([':', '-']).take(3).find_map(split))
}
