//! Where a box, a volume, a mesh or particles stand.

use super::{KeyError, Vector, is_default};
use glam::{DAffine3, DMat3, DMat4, DVec3, DVec4};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How far from exact a matrix may be that was written in single precision, or with five digits.
const ROUNDING: f64 = 1e-4;

/// Applies the matrix, then scales, rotates and translates, all about the origin.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Transform {
    /// Four rows of four numbers, with the translation in the last column.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matrix: Option<[[f64; 4]; 4]>,
    /// One factor, or one for each axis; a negative one mirrors.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scale: Option<Scale>,
    /// Degrees about x, then about y, then about z.
    #[serde(skip_serializing_if = "is_default")]
    pub rotate: Vector,
    /// How far it moves.
    #[serde(skip_serializing_if = "is_default")]
    pub translate: Vector,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

/// A change of size.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Scale {
    /// The same along every axis.
    Even(f64),
    /// One factor for each axis.
    Axes(Vector),
}

impl Transform {
    /// The same as one matrix.
    pub fn affine(&self) -> DAffine3 {
        let [x, y, z] = self.rotate.map(f64::to_radians);
        let rotation = DMat3::from_rotation_z(z) * DMat3::from_rotation_y(y) * DMat3::from_rotation_x(x);
        let keyed =
            DAffine3::from_mat3_translation(rotation * DMat3::from_diagonal(self.factors()), self.translate.into());
        self.given_matrix().map_or(keyed, |matrix| keyed * DAffine3::from_mat4(matrix))
    }

    /// The factor on all lengths, unless it stretches or shears.
    pub(crate) fn even_scale(&self) -> Option<f64> {
        let linear = self.affine().matrix3;
        let scale = self.greatest_scale();
        let gram = linear.transpose() * linear / (scale * scale);
        gram.abs_diff_eq(DMat3::IDENTITY, ROUNDING).then_some(scale)
    }

    /// The greatest factor on a length along an axis.
    pub(crate) fn greatest_scale(&self) -> f64 {
        let linear = self.given_matrix().map_or(DMat3::IDENTITY, DMat3::from_mat4);
        let scaled = |axis: usize| (self.factors() * linear.col(axis)).length();
        DVec3::from_array([0, 1, 2].map(scaled)).max_element()
    }

    pub(super) fn check(&self) -> Result<(), KeyError> {
        if self.factors().abs().min_element() == 0.0 {
            return Err(KeyError::at(&["scale"], "a factor of 0 leaves nothing to see", "1 keeps the size"));
        }
        let Some(matrix) = self.given_matrix() else { return Ok(()) };
        if !matrix.row(3).abs_diff_eq(DVec4::W, ROUNDING) {
            let help = "write it row by row, with the translation in the last column; glTF and OpenGL list its columns";
            return Err(KeyError::at(&["matrix"], "its last row is not [0, 0, 0, 1]", help));
        }
        if !DMat3::from_mat4(matrix).inverse().is_finite() {
            return Err(KeyError::at(&["matrix"], "it flattens everything", "give one that has an inverse"));
        }
        Ok(())
    }

    fn given_matrix(&self) -> Option<DMat4> {
        self.matrix.map(|rows| DMat4::from_cols_array_2d(&rows).transpose())
    }

    fn factors(&self) -> DVec3 {
        match self.scale {
            None => DVec3::ONE,
            Some(Scale::Even(factor)) => DVec3::splat(factor),
            Some(Scale::Axes(factors)) => factors.into(),
        }
    }
}
