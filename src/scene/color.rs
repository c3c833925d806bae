//! Colours as a scene spells them.

use super::suggest;
use crate::{
    Error,
    stage::{Rgb, color::from_srgb8},
};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, de};
use std::{borrow::Cow, str::FromStr};

/// A colour or a radiance in linear RGB.
///
/// A scene file spells it as three numbers, as one for a grey, or in sRGB as `"#rrggbb"` or a name.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Color(pub [f64; 3]);

const NAMES: [(&str, u32); 14] = [
    ("white", 0xffffff),
    ("black", 0x000000),
    ("grey", 0x808080),
    ("gray", 0x808080),
    ("silver", 0xc0c0c0),
    ("red", 0xff0000),
    ("orange", 0xffa500),
    ("gold", 0xffd700),
    ("yellow", 0xffff00),
    ("green", 0x008000),
    ("cyan", 0x00ffff),
    ("blue", 0x0000ff),
    ("purple", 0x800080),
    ("magenta", 0xff00ff),
];

impl Color {
    /// The same level in every channel.
    pub const fn grey(level: f64) -> Self {
        Self([level; 3])
    }

    pub(super) fn white() -> Self {
        Self::grey(1.0)
    }
}

impl From<[f64; 3]> for Color {
    fn from(channels: [f64; 3]) -> Self {
        Self(channels)
    }
}

impl From<Color> for Rgb {
    fn from(color: Color) -> Self {
        Self::from_array(color.0.map(|channel| channel as f32))
    }
}

impl FromStr for Color {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let code = match text.strip_prefix('#') {
            Some(hex) => u32::from_str_radix(hex, 16)
                .ok()
                .filter(|_| hex.len() == 6 && !hex.starts_with('+'))
                .ok_or_else(|| "write six hexadecimal digits, as in \"#ff8000\"".to_owned()),
            None => {
                NAMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)).map(|&(_, code)| code).ok_or_else(|| {
                    format!("write [r, g, b], \"#rrggbb\" or a name: {}", suggest(text, NAMES.map(|(name, _)| name)))
                })
            }
        };
        let [_, codes @ ..] =
            code.map_err(|help| Error::new(format!("`{text}` is not a colour")).help(help))?.to_be_bytes();
        Ok(Self(from_srgb8(codes).as_dvec3().to_array()))
    }
}

impl<'de> Deserialize<'de> for Color {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged)]
        enum Spelling {
            Channels([f64; 3]),
            Grey(f64),
            Text(String),
        }
        match Spelling::deserialize(deserializer)? {
            Spelling::Channels(channels) => Ok(Self(channels)),
            Spelling::Grey(level) => Ok(Self::grey(level)),
            Spelling::Text(text) => text.parse().map_err(de::Error::custom),
        }
    }
}

impl JsonSchema for Color {
    fn schema_name() -> Cow<'static, str> {
        "Color".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "Linear [r, g, b], one number for a grey, or sRGB as \"#rrggbb\" or a name.",
            "anyOf": [
                { "type": "array", "items": { "type": "number", "minimum": 0 }, "minItems": 3, "maxItems": 3 },
                { "type": "number", "minimum": 0 },
                { "type": "string", "format": "color" },
            ],
        })
    }
}
