//! What is written on the picture: the user's text, and the keys of `[[particles]]` that name particles.

use super::{Expression, KeyError, RESIDUE_COLUMN, Scene};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

/// The most characters of all texts together, and the most texts.
const LONGEST_TEXT: usize = 2000;
const MOST_TEXTS: usize = 32;

/// Which particles and colours are named.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Labelling {
    /// Names these atoms, or their residues where those are selected whole.
    pub label: Option<Expression>,
    /// Lists the types, elements, chains or residues that the colours stand for.
    pub legend: Option<bool>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

/// Text in a corner of the picture.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Text {
    /// What it says. `{frame}`, `{step}` and `{time}` are filled in.
    pub text: String,
    /// Where it stands; by default in `image.text_corner`.
    pub corner: Option<Corner>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

/// A corner of the picture.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Corner {
    /// Where reading starts.
    #[default]
    TopLeft,
    /// Over the colour bar and the legend.
    TopRight,
    /// That of the tripod.
    BottomLeft,
    /// That of the scale bar.
    BottomRight,
}

/// One text or several.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
pub(super) enum Texts {
    /// One under the other.
    Many(Vec<TextKey>),
    /// A single one.
    One(TextKey),
}

/// Text, or a table that also says where it stands.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
pub(super) enum TextKey {
    /// What it says.
    Words(String),
    /// That and its corner.
    Placed(Text),
}

impl Texts {
    pub fn list<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Text>, D::Error> {
        let keys = match Self::deserialize(deserializer)? {
            Self::Many(keys) => keys,
            Self::One(key) => vec![key],
        };
        let text = |key| match key {
            TextKey::Words(words) => Text::from(words.as_str()),
            TextKey::Placed(text) => text,
        };
        Ok(keys.into_iter().map(text).collect())
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self { text: text.to_owned(), ..Self::default() }
    }
}

impl Corner {
    pub(crate) fn is_top(self) -> bool {
        matches!(self, Self::TopLeft | Self::TopRight)
    }

    pub(crate) fn is_right(self) -> bool {
        matches!(self, Self::TopRight | Self::BottomRight)
    }
}

impl Labelling {
    /// The numeric columns that it may read.
    pub(crate) fn columns(&self) -> Vec<String> {
        let with_numbers = |label: &Expression| [label.columns(), vec![RESIDUE_COLUMN.to_owned()]].concat();
        self.label.iter().flat_map(with_numbers).collect()
    }
}

impl Scene {
    /// Whether it asks for more than colour bars to be written on the picture.
    pub(crate) fn is_annotated(&self) -> bool {
        let names = |labelling: &Labelling| labelling.label.is_some() || labelling.legend == Some(true);
        let image = &self.image;
        image.axes || image.scale_bar || !image.text.is_empty() || self.particles.iter().any(|it| names(&it.labelling))
    }

    /// Refuses more text than a picture can hold.
    pub(crate) fn check_text(&self) -> Result<(), KeyError> {
        let texts = &self.image.text;
        if texts.len() > MOST_TEXTS || texts.iter().map(|it| it.text.chars().count()).sum::<usize>() > LONGEST_TEXT {
            let help = format!("there can be {MOST_TEXTS} texts, with {LONGEST_TEXT} characters in all");
            return Err(KeyError::at(&["image", "text"], "there is too much text", help));
        }
        Ok(())
    }
}
