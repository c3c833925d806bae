//! What a colour bar says.

use super::palette;
use crate::scene::ColorMap;
use serde::{Deserialize, Serialize};

/// A colour map and the numbers that it stands for.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Legend {
    /// What the numbers measure.
    pub label: String,
    /// The numbers at the start and the end of the map.
    pub range: [f64; 2],
    /// The colours.
    pub map: ColorMap,
    /// In place of the map: a few whole numbers in rising order, each with its colour in sRGB.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub classes: Vec<(i64, [u8; 3])>,
}

impl Legend {
    /// The sRGB colour at `share` of the way along the bar.
    pub(crate) fn color_at(&self, share: f64) -> [u8; 3] {
        let class = self.classes.get((share * self.classes.len() as f64) as usize);
        class.map_or_else(|| palette::mapped(self.map, share), |&(_, color)| color)
    }
}
