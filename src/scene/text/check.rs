//! Holds a table against the schema, and words what is wrong with it.

use super::schema::{Choice, Rule, SCENE, Type};
use crate::{
    Error, Notice,
    scene::{Color, KeyError, suggest},
};
use serde::Serialize;
use toml::{Table, Value};

/// Larger numbers overflow single precision as soon as they are multiplied.
const LARGEST: f64 = 1e30;

/// Any part of a scene, whatever its type.
pub(crate) trait Keys: Sync {
    fn to_value(&self) -> Result<Value, Error>;
}

impl<T: Serialize + Sync> Keys for T {
    fn to_value(&self) -> Result<Value, Error> {
        Value::try_from(self).map_err(Error::new)
    }
}

type Checked = Result<(), KeyError>;

/// Checks a whole scene, and fills in each `type` that is left out.
///
/// Gives a note for each `type` that more than one would fit.
pub(super) fn check(scene: &mut Value) -> Result<Vec<Notice>, KeyError> {
    let mut notes = Vec::new();
    check_value(&SCENE, scene, &mut notes).map(|()| notes)
}

/// Checks `value` as if it stood under the scene's `key`, or in the list there.
pub(in crate::scene) fn check_as(key: &str, value: &dyn Keys) -> Checked {
    let rule = &SCENE.properties[key];
    check_value(rule.items.as_deref().unwrap_or(rule), &mut value.to_value()?, &mut Vec::new())
}

fn check_value(rule: &'static Rule, value: &mut Value, notes: &mut Vec<Notice>) -> Checked {
    let mut forms = rule.forms();
    forms.retain(|form| form.types.iter().any(|&wanted| is_of_type(value, wanted)));
    let Some(&form) = forms.first() else { return Err(wrong_type(&rule.forms(), value)) };
    match value {
        Value::Table(table) => check_table(&forms, table, notes),
        Value::Array(entries) => check_list(form, entries, notes),
        Value::String(text) => check_text(rule, &forms, text),
        &mut Value::Integer(number) => check_number(form, number as f64),
        &mut Value::Float(number) => {
            if form.types.contains(&Type::Integer) {
                *value = Value::Integer(number as i64);
            }
            check_number(form, number)
        }
        Value::Boolean(_) | Value::Datetime(_) => Ok(()),
    }
}

fn is_of_type(value: &Value, wanted: Type) -> bool {
    match value {
        Value::Integer(_) => matches!(wanted, Type::Integer | Type::Number),
        Value::Float(real) => wanted == Type::Number || (wanted == Type::Integer && (*real as i64) as f64 == *real),
        Value::String(_) => wanted == Type::String,
        Value::Boolean(_) => wanted == Type::Boolean,
        Value::Array(_) => wanted == Type::Array,
        Value::Table(_) => wanted == Type::Object,
        Value::Datetime(_) => false,
    }
}

fn wrong_type(forms: &[&'static Rule], value: &Value) -> KeyError {
    let mut wanted: Vec<String> =
        forms.iter().flat_map(|form| form.types.iter().filter_map(|&t| describe(form, t))).collect();
    wanted.dedup();
    let found = match value {
        Value::Table(_) => "a table".to_owned(),
        Value::Array(_) => "a list".to_owned(),
        Value::String(_) => "text".to_owned(),
        other => other.to_string(),
    };
    let takes = |wanted: Type| forms.iter().any(|form| form.types.contains(&wanted));
    let help = match value {
        Value::Table(_) if takes(Type::Array) => "a list of tables has double brackets, as in [[sphere]]".to_owned(),
        Value::Array(entries) if takes(Type::Object) && entries.iter().any(Value::is_table) => {
            "a single table has single brackets, as in [camera]".to_owned()
        }
        _ => format!("write {}", wanted.join(" or ")),
    };
    KeyError::at(&[], format!("expected {}, found {found}", wanted.join(" or ")), help)
}

fn describe(form: &Rule, wanted: Type) -> Option<String> {
    Some(match wanted {
        Type::Null => return None,
        Type::Boolean => "true or false".into(),
        Type::Integer => "a whole number".into(),
        Type::Number => "a number".into(),
        Type::String if form.format == "color" => "\"#rrggbb\"".into(),
        Type::String if form.choices.is_empty() => "text in quotes".into(),
        Type::String => form.words().map(|word| format!("\"{word}\"")).collect::<Vec<_>>().join(" or "),
        Type::Array if form.min_items > 0 => format!("a list of {} in brackets", form.min_items),
        Type::Array => "a list in brackets".into(),
        Type::Object => "a table".into(),
    })
}

fn check_table(forms: &[&'static Rule], table: &mut Table, notes: &mut Vec<Notice>) -> Checked {
    let form = if forms[0].tag().is_some() { form_by_tag(forms, table, notes)? } else { forms[0] };
    for (key, value) in table.iter_mut() {
        let rule = form.of_key(key).ok_or_else(|| unknown_key(key, form, forms))?;
        check_value(rule, value, notes).map_err(|error| error.under(key))?;
    }
    match form.required.iter().find(|key| !table.contains_key(*key)) {
        Some(key) => {
            let help = format!("this table needs {}", form.required.join(", "));
            Err(KeyError::at(&[], format!("`{key}` is missing"), help))
        }
        None => Ok(()),
    }
}

/// The form that the table's `type` names; without one, the first that knows most of its keys.
fn form_by_tag(forms: &[&'static Rule], table: &mut Table, notes: &mut Vec<Notice>) -> Result<&'static Rule, KeyError> {
    let Some(tag) = table.get("type") else {
        let strangers = |form: &&Rule| table.keys().filter(|key| form.of_key(key).is_none()).count();
        let form = forms.iter().copied().min_by_key(strangers).unwrap_or(forms[0]);
        let mut fitting = forms.iter().filter(|form| strangers(form) == 0).filter_map(|form| form.tag());
        // The first type is the default, and so no guess.
        if let Some((chosen, other)) = fitting.next().zip(fitting.next()).filter(|_| form.tag() != forms[0].tag()) {
            let keys = Vec::from_iter(table.keys().map(String::as_str)).join(" and ");
            let note =
                Notice::guess(format!("a table with {keys} is taken as {chosen}"), format!("type = \"{other}\""));
            notes.extend((!notes.contains(&note)).then_some(note));
        }
        table.insert("type".into(), form.tag().unwrap_or_default().into());
        return Ok(form);
    };
    forms.iter().copied().find(|form| form.tag() == tag.as_str()).ok_or_else(|| {
        let help = suggest(tag.as_str().unwrap_or_default(), forms.iter().filter_map(|form| form.tag()));
        KeyError::at(&["type"], format!("unknown type {tag}"), help)
    })
}

fn unknown_key(key: &str, form: &Rule, siblings: &[&Rule]) -> KeyError {
    let owner = siblings.iter().find(|sibling| sibling.properties.contains_key(key)).and_then(|owner| owner.tag());
    let home = || SCENE.properties.iter().find(|(_, rule)| rule.properties_include(key)).map(|(name, _)| name);
    let nearest = suggest(key, form.properties.keys().map(String::as_str));
    let help = match (owner, home()) {
        (Some(owner), _) => format!("it is a key of type = \"{owner}\"; otherwise {nearest}"),
        (None, Some(home)) => format!("it is a key of [{home}]; otherwise {nearest}"),
        (None, None) => nearest,
    };
    KeyError::at(&[key], format!("unknown key `{key}`"), help)
}

impl Rule {
    fn properties_include(&'static self, key: &str) -> bool {
        matches!(self.forms()[..], [form] if form.properties.contains_key(key))
    }
}

fn check_list(form: &'static Rule, entries: &mut [Value], notes: &mut Vec<Notice>) -> Checked {
    if entries.len() < form.min_items || form.max_items.is_some_and(|most| entries.len() > most) {
        let message = format!("expected a list of {}, found one of {}", form.min_items, entries.len());
        let has_rows = form.items.as_ref().is_some_and(|item| item.types.contains(&Type::Array));
        let what = if has_rows { "rows, each in brackets" } else { "values with commas between" };
        return Err(KeyError::at(&[], message, format!("write {} {what}", form.min_items)));
    }
    let Some(rule) = &form.items else { return Ok(()) };
    entries
        .iter_mut()
        .enumerate()
        .try_for_each(|(at, entry)| check_value(rule, entry, notes).map_err(|error| error.under(at)))
}

fn check_text(rule: &'static Rule, forms: &[&'static Rule], text: &str) -> Checked {
    if forms[0].format == "color" {
        return text.parse::<Color>().map(drop).map_err(KeyError::from);
    }
    if forms.iter().any(|form| form.choices.is_empty() || form.words().any(|word| word == text)) {
        return Ok(());
    }
    let takes_booleans = rule.forms().iter().any(|form| form.types.contains(&Type::Boolean));
    let booleans = ["true", "false"].into_iter().filter(|_| takes_booleans);
    let help = suggest(text, booleans.chain(forms.iter().flat_map(|form| form.words())));
    Err(KeyError::at(&[], format!("unknown value `{text}`"), help))
}

fn check_number(form: &Rule, number: f64) -> Checked {
    let refuse = |help: String| Err(KeyError::at(&[], format!("{} is out of range", super::write::real(number)), help));
    if number.is_nan() {
        return Err(KeyError::at(&[], "nan is not a number", "write a finite number"));
    }
    if !form.choices.is_empty() && !form.choices.contains(&Choice::Number(number as i64)) {
        let numbers =
            form.choices.iter().filter_map(|c| if let Choice::Number(n) = c { Some(n.to_string()) } else { None });
        return refuse(format!("choose from {}", numbers.collect::<Vec<_>>().join(", ")));
    }
    let largest = match form.format.as_str() {
        "uint32" => u32::MAX.into(),
        "limit" => f64::INFINITY,
        _ => LARGEST,
    };
    let least = form.minimum.unwrap_or(-largest);
    let most = form.maximum.unwrap_or(largest);
    let limits = [
        ("more than", form.exclusive_minimum.filter(|&limit| number <= limit)),
        ("less than", form.exclusive_maximum.filter(|&limit| number >= limit)),
        ("at least", (number < least).then_some(least)),
        ("at most", (number > most).then_some(most)),
    ];
    match limits.into_iter().find_map(|(words, limit)| Some((words, limit?))) {
        Some((words, limit)) => refuse(format!("it must be {words} {}", super::write::real(limit))),
        None => Ok(()),
    }
}
