//! The `[views]` table.

use super::{KeyError, is_default};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

/// Many cameras for one frame of the scene. They take the place of a movie's frames.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Views {
    /// This many views, spread evenly over a sphere around the subject.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 1, max = 1_000_000))]
    pub orbit: Option<u32>,
    /// The lowest and highest elevation of the orbit, in degrees; by default all that lie above any floor.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub elevations: Option<[f64; 2]>,
    /// The orbit's radius; by default one that holds the subject from every side.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub distance: Option<f64>,
    /// A NeRF-style `transforms.json`, in place of an orbit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<PathBuf>,
    /// Renders the file's cameras without the distortion of their lenses, which is otherwise refused.
    #[serde(skip_serializing_if = "is_default")]
    pub ignore_distortion: bool,
    /// Camera-to-world matrices by rows, in place of an orbit. Each has the lens of `[camera]`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub matrices: Vec<[[f64; 4]; 4]>,
    /// Whether the studio's key light turns with each view. Otherwise it stays where the still has it.
    #[serde(skip_serializing_if = "is_default")]
    pub light_follows_camera: bool,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

impl Views {
    /// How many of the keys that give cameras it has.
    pub(super) fn source_count(&self) -> usize {
        usize::from(self.orbit.is_some()) + usize::from(self.file.is_some()) + usize::from(!self.matrices.is_empty())
    }

    pub(super) fn check(&self) -> Result<(), KeyError> {
        if self.source_count() > 1 {
            return Err(KeyError::at(&[], "the cameras are given twice", "give one of `orbit`, `file` and `matrices`"));
        }
        match self.elevations {
            Some([low, high]) if low < -90.0 || low > high || high > 90.0 => {
                let help = "give the lowest and then the highest, from -90 to 90";
                Err(KeyError::at(&["elevations"], "this is no range of elevations", help))
            }
            _ => Ok(()),
        }
    }
}
