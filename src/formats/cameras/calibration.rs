//! A camera as a matrix and intrinsics, and the file that lists such cameras.

use super::{PARALLEL_MODEL, PINHOLE_MODELS};
use crate::stage::{Camera, FieldOfView, Projection};
use glam::{DMat3, DMat4, DVec2, UVec2};
use serde_json::{Map, Value};

/// How a camera maps what it sees to the pixels of a file.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Calibration {
    /// From the camera's axes to the scene's, by rows.
    pub matrix: [[f64; 4]; 4],
    /// Across and down, in pixels; for parallel rays, the pixels in a unit of length.
    pub focal_lengths: [f64; 2],
    /// Where the camera's axis meets the picture.
    pub principal_point: [f64; 2],
    /// The picture's width and height.
    pub size: [u32; 2],
    /// Whether the rays are parallel.
    pub is_parallel: bool,
}

impl Calibration {
    /// That of the window `crop` in a picture of `size`, if a matrix can describe the camera.
    pub(crate) fn new(camera: &Camera, size: [u32; 2], crop: Option<[u32; 4]>) -> Option<Self> {
        let whole = UVec2::from(size).as_dvec2();
        let focal_length = |degrees: f64, pixels: f64| pixels / 2.0 / libm::tan(degrees.to_radians() / 2.0);
        let across = match camera.projection {
            Projection::Perspective(FieldOfView::Horizontal(degrees)) => focal_length(degrees, whole.x),
            Projection::Perspective(FieldOfView::Vertical(degrees)) => focal_length(degrees, whole.y),
            Projection::Orthographic { height } => whole.y / height,
            Projection::Angular(_) => return None,
        };
        let [right, up, forward] = camera.axes();
        let matrix = DMat4::from_mat3_translation(DMat3::from_cols(right, up, -forward), camera.from);
        let [left, top, width, height] = crop.unwrap_or([0, 0, size[0], size[1]]);
        let axis = whole / 2.0 + DVec2::from(camera.shift) * DVec2::new(-whole.x, whole.x);
        Some(Self {
            matrix: matrix.transpose().to_cols_array_2d(),
            focal_lengths: [across, across / camera.pixel_aspect],
            principal_point: (axis - UVec2::new(left, top).as_dvec2()).into(),
            size: [width, height],
            is_parallel: matches!(camera.projection, Projection::Orthographic { .. }),
        })
    }

    fn intrinsics(&self) -> Map<String, Value> {
        let model = if self.is_parallel { PARALLEL_MODEL } else { PINHOLE_MODELS[0] };
        let mut keys = Map::from_iter([("camera_model".into(), model.into())]);
        for (at, (axis, side)) in [("x", "w"), ("y", "h")].into_iter().enumerate() {
            if !self.is_parallel {
                let angle = 2.0 * libm::atan(f64::from(self.size[at]) / 2.0 / self.focal_lengths[at]);
                keys.insert(format!("camera_angle_{axis}"), angle.into());
            }
            keys.insert(format!("fl_{axis}"), self.focal_lengths[at].into());
            keys.insert(format!("c{axis}"), self.principal_point[at].into());
            keys.insert(side.into(), self.size[at].into());
        }
        keys
    }
}

/// The file for these cameras, each with the path of its picture if that is known. Intrinsics that all share are on top.
pub(crate) fn to_text(frames: &[(Calibration, Option<String>)]) -> String {
    let common = frames.first().map(|(first, _)| first.intrinsics());
    let common = common.filter(|first| frames.iter().all(|(other, _)| other.intrinsics() == *first));
    let line = |(calibration, path): &(Calibration, Option<String>)| {
        let mut keys = if common.is_some() { Map::new() } else { calibration.intrinsics() };
        keys.extend(path.clone().map(|path| ("file_path".into(), path.into())));
        keys.insert("transform_matrix".into(), calibration.matrix.iter().map(|row| row.to_vec()).collect());
        format!("    {}", Value::from(keys))
    };
    let top: String = common.iter().flatten().map(|(key, value)| format!("  \"{key}\": {value},\n")).collect();
    let lines: Vec<_> = frames.iter().map(line).collect();
    format!("{{\n{top}  \"frames\": [\n{}\n  ]\n}}\n", lines.join(",\n"))
}
