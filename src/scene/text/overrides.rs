//! `KEY=VALUE` pairs that edit a scene before it is checked.

use super::schema::{Rule, SCENE};
use crate::{Error, Result};
use toml::{Table, Value};

/// In the table, setting the key removes the others, which would contradict it.
const RIVALS: [(&str, &str, &[&str]); 10] = [
    ("camera", "vfov", &["hfov"]),
    ("camera", "hfov", &["vfov"]),
    ("camera", "view", &["azimuth", "elevation"]),
    ("camera", "from", &["view", "azimuth", "elevation"]),
    ("camera", "file_camera", &["from", "to", "view", "azimuth", "elevation", "vfov", "hfov", "height", "projection"]),
    ("render", "max_depth", &["glass_depth"]),
    ("render", "samples", &["adaptive"]),
    ("views", "orbit", &["file", "matrices"]),
    ("views", "file", &["orbit", "matrices"]),
    ("views", "matrices", &["orbit", "file"]),
];

/// The override that sets `key` to `text`, whatever characters that holds.
pub fn assignment(key: &str, text: &str) -> String {
    format!("{key}={}", Value::from(text))
}

#[derive(Debug, Clone)]
pub(super) struct Override {
    pub text: String,
    key: Vec<String>,
    value: Value,
    /// Whether it is written `KEY+=VALUE`, and so keeps what the table or list has.
    adds: bool,
}

impl Override {
    pub fn parse(text: &str) -> Result<Self> {
        let refuse = |message: &str, help: &str| Error::new(format!("`{text}`: {message}")).help(help);
        let example = "write KEY=VALUE, as in camera.vfov=30 or sphere.0.radius=2";
        let (key, value) = text.split_once('=').ok_or_else(|| refuse("there is no `=`", example))?;
        let adds = key.ends_with('+');
        let key = key.strip_suffix('+').unwrap_or(key);
        let key = parse_key(key).ok_or_else(|| {
            refuse("the key is not names with dots between; a name with a space goes in quotes", example)
        })?;
        let value = value.trim();
        let value = match value.parse() {
            Err(error) if value.starts_with(['[', '{', '"']) => {
                let error: toml::de::Error = error;
                return Err(refuse(error.message(), "write the value as in a scene file, in quotes for the shell"));
            }
            Ok(Value::Datetime(_)) | Err(_) => numbers(value).unwrap_or_else(|| value.into()),
            Ok(value) => value,
        };
        Ok(Self { text: text.to_owned(), key, value, adds })
    }

    pub fn apply(&self, scene: &mut Value) -> Result<()> {
        if let [table, key] = &self.key[..]
            && let Some(Value::Table(keys)) = scene.get_mut(table)
        {
            let rivals = RIVALS.iter().find(|rule| rule.0 == table && rule.1 == key).map_or(&[][..], |rule| rule.2);
            let leaves_orthographic = key == "projection" && self.value.as_str() != Some("orthographic");
            keys.retain(|name, _| !(rivals.contains(&name) || leaves_orthographic && name == "height"));
        }
        self.set(scene, &SCENE.forms(), 0)
    }

    /// Whether it set the value at `key`, something inside that, or something that holds that.
    pub fn touches(&self, key: &[String]) -> bool {
        let mut own = self.key.iter().peekable();
        // A list's index may be left out to reach every entry.
        key.iter().all(|part| own.next_if_eq(&part).is_some() || own.peek().is_none() || is_skipped(part, own.peek()))
    }

    /// Sets the key from its part at `depth` on, in `target`, which has one of `forms`.
    fn set(&self, target: &mut Value, forms: &[&'static Rule], depth: usize) -> Result<()> {
        let refuse = |message: String, help: String| Err(Error::new(format!("`{}`: {message}", self.text)).help(help));
        let Some(part) = self.key.get(depth) else {
            match (target, self.value.clone()) {
                (target, value) if !self.adds => *target = value,
                (Value::Table(table), Value::Table(more)) => table.extend(more),
                (Value::Array(entries), Value::Array(more)) => entries.extend(more),
                _ => return refuse("`+=` adds a table to a table, or a list to a list".into(), "write `=`".into()),
            }
            return Ok(());
        };
        let parent = self.key[..depth].join(".");
        match target {
            Value::Table(table) => {
                if part == "type"
                    && let Some(form) =
                        forms.iter().find(|form| form.tag().is_some() && form.tag() == self.value.as_str())
                {
                    table.retain(|key, _| form.of_key(key).is_some());
                }
                let forms: Vec<_> = forms.iter().filter_map(|form| form.of_key(part)).flat_map(Rule::forms).collect();
                let is_list = forms.first().is_some_and(|form| form.items.is_some() && form.min_items == 0);
                let empty = if is_list { Value::Array(Vec::new()) } else { Table::new().into() };
                self.set(table.entry(part).or_insert(empty), &forms, depth + 1)
            }
            Value::Array(entries) => {
                let forms: Vec<_> =
                    forms.iter().filter_map(|form| form.items.as_deref()).flat_map(Rule::forms).collect();
                match part.parse::<usize>() {
                    Ok(index) if index > entries.len() => refuse(
                        format!("`{parent}` has {} entries", entries.len()),
                        format!("count from 0; {parent}.{} adds one", entries.len()),
                    ),
                    Ok(index) => {
                        entries.resize_with(entries.len().max(index + 1), || Table::new().into());
                        self.set(&mut entries[index], &forms, depth + 1)
                    }
                    Err(_) if entries.is_empty() => refuse(
                        format!("the scene has no [[{parent}]]"),
                        format!("leave it out, or add one with {parent}.0.KEY=VALUE"),
                    ),
                    Err(_) => entries.iter_mut().try_for_each(|entry| self.set(entry, &forms, depth)),
                }
            }
            Value::String(text) if forms.iter().any(|form| form.properties.contains_key("expression")) => {
                *target = Table::from_iter([("expression".to_owned(), text.as_str().into())]).into();
                self.set(target, forms, depth)
            }
            Value::String(name) if parent.ends_with("material") => {
                refuse(format!("`{parent}` is a name"), format!("set materials.{name}.{part}"))
            }
            other => refuse(format!("`{parent}` is {other}, not a table"), format!("set {parent} as a whole")),
        }
    }
}

fn is_skipped(part: &str, next: Option<&&String>) -> bool {
    let is_index = |part: &str| part.parse::<usize>().is_ok();
    is_index(part) && !next.is_some_and(|next| is_index(next))
}

/// The parts of a dotted TOML key.
fn parse_key(key: &str) -> Option<Vec<String>> {
    let mut value = Value::Table(format!("{key} = 0").parse().ok()?);
    let mut parts = Vec::new();
    while let Value::Table(table) = value {
        let (part, inner) = table.into_iter().next()?;
        parts.push(part);
        value = inner;
    }
    Some(parts)
}

/// Numbers as a shell user types them: `.5`, or `1,2,3` for a list.
fn numbers(text: &str) -> Option<Value> {
    let number = |word: &str| word.parse().map(Value::Integer).or_else(|_| word.parse().map(Value::Float)).ok();
    number(text).or_else(|| text.split(',').map(|word| number(word.trim())).collect::<Option<_>>().map(Value::Array))
}
