//! The JSON Schema of scenes, to publish and to check against.

use crate::scene::Scene;
use schemars::{Schema, generate::SchemaSettings, transform::RecursiveTransform};
use serde::{Deserialize, Deserializer};
use serde_json::Value as Json;
use std::{collections::BTreeMap, sync::LazyLock};

/// The JSON Schema of scene files, for editors that complete and check TOML.
pub fn json_schema() -> String {
    let settings = SchemaSettings::draft07().with_transform(RecursiveTransform(make_type_optional));
    format!("{:#}\n", settings.into_generator().into_root_schema_for::<Scene>().as_value())
}

/// A table's other keys can imply its `type`.
fn make_type_optional(schema: &mut Schema) {
    if let Some(Json::Array(required)) = schema.get_mut("required") {
        required.retain(|key| key != "type");
    }
    if let Some(choices) = schema.remove("oneOf") {
        schema.insert("anyOf".into(), choices);
    }
}

/// The rule for a whole scene.
pub(super) static SCENE: LazyLock<Rule> = LazyLock::new(|| {
    let mut schema = schemars::schema_for!(Scene);
    schemars::transform::Transform::transform(&mut RecursiveTransform(make_type_optional), &mut schema);
    serde_json::from_value(schema.to_value()).expect("rules cover the keywords that the scene's types use")
});

/// The keywords of JSON Schema that the scene's types use.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Rule {
    #[serde(rename = "$defs")]
    definitions: BTreeMap<String, Rule>,
    #[serde(rename = "$ref")]
    reference: Option<String>,
    any_of: Vec<Rule>,
    #[serde(rename = "type", deserialize_with = "one_or_many")]
    pub types: Vec<Type>,
    pub format: String,
    #[serde(rename = "enum", alias = "const", deserialize_with = "one_or_many")]
    pub choices: Vec<Choice>,
    pub minimum: Option<f64>,
    pub maximum: Option<f64>,
    pub exclusive_minimum: Option<f64>,
    pub exclusive_maximum: Option<f64>,
    pub items: Option<Box<Rule>>,
    pub min_items: usize,
    pub max_items: Option<usize>,
    pub properties: BTreeMap<String, Rule>,
    pub required: Vec<String>,
    #[serde(deserialize_with = "rule_or_false")]
    additional_properties: Option<Box<Rule>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Type {
    Null,
    Boolean,
    Integer,
    Number,
    String,
    Array,
    Object,
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(untagged)]
pub(super) enum Choice {
    Word(String),
    Number(i64),
}

impl Rule {
    /// The rules without references or alternatives, of which a value must meet one.
    pub fn forms(&'static self) -> Vec<&'static Self> {
        let mut forms = Vec::with_capacity(8);
        self.collect_forms(&mut forms);
        forms
    }

    fn collect_forms(&'static self, forms: &mut Vec<&'static Self>) {
        match &self.reference {
            Some(name) => SCENE.definitions[name.trim_start_matches("#/$defs/")].collect_forms(forms),
            None if self.any_of.is_empty() => forms.push(self),
            None => self.any_of.iter().for_each(|rule| rule.collect_forms(forms)),
        }
    }

    /// The rule for the value of `key` in a table of this form.
    pub fn of_key(&self, key: &str) -> Option<&Self> {
        self.properties.get(key).or(self.additional_properties.as_deref())
    }

    /// The only words that a string of this form can be, if it is so limited.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.choices.iter().filter_map(|choice| match choice {
            Choice::Word(word) => Some(word.as_str()),
            Choice::Number(_) => None,
        })
    }

    /// The `type` that a table of this form has.
    pub fn tag(&self) -> Option<&str> {
        self.properties.get("type")?.words().next()
    }
}

fn one_or_many<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Vec<T>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Count<T> {
        One(T),
        Many(Vec<T>),
    }
    Ok(match Count::deserialize(deserializer)? {
        Count::One(one) => vec![one],
        Count::Many(many) => many,
    })
}

fn rule_or_false<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Box<Rule>>, D::Error> {
    Ok(serde_json::from_value(Json::deserialize(deserializer)?).ok())
}
