//! Decoded images, for textures and backgrounds.

use super::color::SRGB_TO_LINEAR;
use glam::Vec4;

/// A decoded image of at least one texel.
#[derive(Debug, Clone, PartialEq)]
pub struct Picture {
    /// Texels in a row.
    pub width: u32,
    /// Rows.
    pub height: u32,
    /// `width * height` texels, top row first.
    pub texels: Texels,
}

/// RGBA texels. Alpha is always linear and straight.
#[derive(Debug, Clone, PartialEq)]
pub enum Texels {
    /// Colours on the sRGB curve, kept as bytes so that four times as many stay in cache.
    Srgb8(Vec<[u8; 4]>),
    /// Data such as normals or roughness: 255 is 1.
    Linear8(Vec<[u8; 4]>),
    /// Linear values of any range.
    Float(Vec<[f32; 4]>),
}

impl Picture {
    /// The linear value of the texel at `y * width + x`.
    #[inline(always)]
    pub fn texel(&self, index: usize) -> Vec4 {
        let unit = |code: u8| f32::from(code) * (1.0 / 255.0);
        match &self.texels {
            Texels::Srgb8(texels) => {
                let [r, g, b, a] = texels[index];
                let [r, g, b] = [r, g, b].map(|code| SRGB_TO_LINEAR[usize::from(code)]);
                Vec4::new(r, g, b, unit(a))
            }
            Texels::Linear8(texels) => Vec4::from_array(texels[index].map(unit)),
            Texels::Float(texels) => Vec4::from_array(texels[index]),
        }
    }

    /// The blend of the texels where two columns and two rows cross, with these weights on the second of each.
    pub(crate) fn blend(&self, columns: [u32; 2], rows: [u32; 2], [rightward, downward]: [f32; 2]) -> [f32; 4] {
        let along = |row: u32| {
            let [left, right] = columns.map(|column| self.texel(row as usize * self.width as usize + column as usize));
            left + (right - left) * rightward
        };
        let (top, bottom) = (along(rows[0]), along(rows[1]));
        (top + (bottom - top) * downward).to_array()
    }
}
