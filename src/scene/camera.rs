//! The `[camera]`, `[animation]` and `[[keyframe]]` tables.

use super::{Vector, is_default};
use crate::stage::{self, FieldOfView};
use glam::DVec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Where the picture is taken from. Without `from`, the subject is framed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Camera {
    /// How directions map to pixels; by default in perspective.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub projection: Option<Projection>,
    /// Where it stands.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<Vector>,
    /// The point in the middle of the picture; by default the middle of the subject.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<Vector>,
    /// The direction that is up.
    pub up: Up,
    /// The side from which it looks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub view: Option<View>,
    /// Degrees around `up`, from the front towards the right.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub azimuth: Option<f64>,
    /// Degrees above the horizon.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub elevation: Option<f64>,
    /// Magnifies the picture by narrowing the view.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub zoom: f64,
    /// Degrees from the bottom of the picture to its top; 30 by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(max = 360), extend("exclusiveMinimum" = 0))]
    pub vfov: Option<f64>,
    /// Degrees from the left of the picture to its right, in place of `vfov`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(max = 360), extend("exclusiveMinimum" = 0))]
    pub hfov: Option<f64>,
    /// The height of an orthographic view, in the scene's unit.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub height: Option<f64>,
    /// The diameter of the lens; 0 keeps everything sharp.
    #[serde(skip_serializing_if = "is_default")]
    #[schemars(range(min = 0))]
    pub aperture: f64,
    /// The distance of the sharp plane; by default that of `to`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub focus_distance: Option<f64>,
    /// What is nearer than this is cut away. It still casts shadows.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 0))]
    pub near: Option<f64>,
    /// What is farther than this is cut away.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub far: Option<f64>,
    /// Whether the framed view also holds the few particles that lie far from all the rest.
    #[serde(skip_serializing_if = "is_default")]
    pub frame_outliers: bool,
    /// Starts from this camera of the glTF files, counting from 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file_camera: Option<u32>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

/// How directions map to pixels.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Projection {
    /// Straight lines stay straight.
    #[default]
    Perspective,
    /// Parallel rays.
    Orthographic,
    /// Every pixel spans the same angle.
    Angular,
}

/// The direction that is up.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Up {
    /// Any direction.
    Vector(Vector),
    /// Along an axis.
    Axis(Axis),
}

/// A direction along an axis.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Axis {
    X,
    Y,
    Z,
    #[serde(rename = "-x")]
    MinusX,
    #[serde(rename = "-y")]
    MinusY,
    #[serde(rename = "-z")]
    MinusZ,
}

/// The side from which a camera looks. The front faces +z when y is up, and -y when z is up.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum View {
    ThreeQuarter,
    Isometric,
    Front,
    Back,
    Left,
    Right,
    Top,
    Bottom,
    /// From the end of an axis.
    #[serde(untagged)]
    Axis(Axis),
}

/// Which frame a still shows, and how long a movie is.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Animation {
    /// The frame that a still shows, counting from 0.
    #[serde(skip_serializing_if = "is_default")]
    pub frame: usize,
    /// Whether a still of frame 0 shows models at the start of their animations, and not at rest. Writing `frame = 0`
    /// sets it.
    #[serde(skip_serializing_if = "is_default")]
    pub posed: bool,
    /// The frames in a movie; by default as many as the trajectories, animations and keyframes have.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 1))]
    pub frames: Option<usize>,
    /// Frames in a second of a model's animation; 30 by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub fps: Option<f64>,
    /// Degrees that the camera circles the subject during a movie; 360 makes a loop.
    #[serde(skip_serializing_if = "is_default")]
    pub turntable: f64,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

/// Keys of the camera at one frame. Each changes evenly between the keyframes that have it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Keyframe {
    /// The frame, counting from 0.
    pub frame: usize,
    /// Where the camera stands.
    pub from: Option<Vector>,
    /// The point in the middle of the picture.
    pub to: Option<Vector>,
    /// Degrees around `up`.
    pub azimuth: Option<f64>,
    /// Degrees above the horizon.
    pub elevation: Option<f64>,
    /// The magnification.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub zoom: Option<f64>,
    /// The diameter of the lens.
    #[schemars(range(min = 0))]
    pub aperture: Option<f64>,
    /// The distance of the sharp plane.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub focus_distance: Option<f64>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

impl Animation {
    /// `fps`, or its default.
    pub fn frames_per_second(&self) -> f64 {
        self.fps.unwrap_or(30.0)
    }
}

impl Camera {
    /// A pinhole camera with y up and a vertical field of `vfov` degrees.
    pub fn looking(from: Vector, to: Vector, vfov: f64) -> Self {
        Self { from: Some(from), to: Some(to), vfov: Some(vfov), ..Self::default() }
    }

    /// The override that gives a scene this camera in place of its own.
    pub fn assignment(&self) -> String {
        format!("camera={}", toml::Value::try_from(self).expect("a camera is a table of numbers and words"))
    }
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            projection: None,
            from: None,
            to: None,
            up: Up::Axis(Axis::Y),
            view: None,
            azimuth: None,
            elevation: None,
            zoom: 1.0,
            vfov: None,
            hfov: None,
            height: None,
            aperture: 0.0,
            focus_distance: None,
            near: None,
            far: None,
            frame_outliers: false,
            file_camera: None,
            _non_exhaustive: (),
        }
    }
}

impl From<stage::Camera> for Camera {
    fn from(camera: stage::Camera) -> Self {
        let stage::Camera { from, to, up, projection, aperture, focus_distance, near, far, .. } = camera;
        let near = (near > 0.0).then_some(near);
        let from = Some(from.into());
        let to = Some(to.into());
        let up = Up::Vector(up.into());
        let posed = Self { from, to, up, aperture, focus_distance, near, far, ..Self::default() };
        let (kind, field) = match projection {
            stage::Projection::Orthographic { height } => {
                return Self { projection: Some(Projection::Orthographic), height: Some(height), ..posed };
            }
            stage::Projection::Perspective(field) => (None, field),
            stage::Projection::Angular(field) => (Some(Projection::Angular), field),
        };
        match field {
            FieldOfView::Vertical(degrees) => Self { projection: kind, vfov: Some(degrees), ..posed },
            FieldOfView::Horizontal(degrees) => Self { projection: kind, hfov: Some(degrees), ..posed },
        }
    }
}

impl From<Axis> for DVec3 {
    fn from(axis: Axis) -> Self {
        [Self::X, Self::Y, Self::Z, Self::NEG_X, Self::NEG_Y, Self::NEG_Z][axis as usize]
    }
}

impl From<Up> for DVec3 {
    fn from(up: Up) -> Self {
        match up {
            Up::Vector(vector) => vector.into(),
            Up::Axis(axis) => axis.into(),
        }
    }
}
