//! NeRF's `transforms.json`: a camera-to-world matrix for each picture, and the intrinsics of a pinhole.
//!
//! A camera looks along its own -z, with y up. Pixels count from the top left corner of the picture.

use crate::{
    Error, ErrorKind, Result, limits,
    stage::{Camera, FieldOfView, Projection},
};
use glam::{DMat3, DMat4, DVec2, UVec2};
use serde_json::{Map, Value};
use std::{fs, path::Path};

/// Parsing takes some twenty times a file's size in memory.
const MEMORY_PER_BYTE: u64 = 20;
/// How far from square and from one length a matrix's axes may be. Some files keep only four digits.
const TOLERANCE: f64 = 2e-3;
const DISTORTION_KEYS: [&str; 9] = ["k1", "k2", "k3", "k4", "k5", "k6", "p1", "p2", "distortion_params"];
/// COLMAP's models that are a pinhole but for their distortion. The first is written.
const PINHOLE_MODELS: [&str; 6] = ["PINHOLE", "SIMPLE_PINHOLE", "SIMPLE_RADIAL", "RADIAL", "OPENCV", "FULL_OPENCV"];
/// Its focal lengths are the pixels in a unit of length.
const PARALLEL_MODEL: &str = "ORTHOGRAPHIC";

/// An entry of `frames`.
pub(crate) struct Frame {
    pub camera: Camera,
    /// The width and height of its picture, if the file says.
    pub size: Option<[u32; 2]>,
    /// Whether its lens distorts, which `camera` leaves out.
    pub is_distorted: bool,
}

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

/// The keys of a frame, and behind them those of the whole file.
struct Keys<'a>([&'a Value; 2]);

pub(crate) fn read(path: &Path) -> Result<Vec<Frame>> {
    let frames = || {
        limits::check_memory(path.metadata()?.len().saturating_mul(MEMORY_PER_BYTE), "this file of cameras")?;
        let root: Value = serde_json::from_slice(&fs::read(path)?).map_err(|error| {
            Error::new(format!("this is not JSON: {error}")).help("give a transforms.json, as --write-cameras writes")
        })?;
        let frames = root["frames"].as_array().filter(|frames| !frames.is_empty()).ok_or_else(|| {
            Error::new("it has no cameras").help("list them in `frames`, each with its `transform_matrix`")
        })?;
        let read = |(index, frame)| {
            Keys([frame, &root]).frame().map_err(|error| error.reworded(|text| format!("frame {index}: {text}")))
        };
        frames.iter().enumerate().map(read).collect::<Result<_>>()
    };
    frames().map_err(|error| error.or_kind(ErrorKind::Data).in_file(path))
}

/// `lens` at the place that a camera-to-world matrix gives, looking to a point one unit ahead.
pub(crate) fn placed(lens: &Camera, rows: &[[f64; 4]; 4]) -> Result<Camera> {
    let matrix = DMat4::from_cols_array_2d(rows).transpose();
    let refuse = |message: &str, help: &str| Err(Error::new(message).help(help));
    if !matrix.row(3).abs_diff_eq(glam::DVec4::W, TOLERANCE) {
        return refuse(
            "the matrix does not end in the row 0, 0, 0, 1",
            "write it by rows, with the place on the right",
        );
    }
    let linear = DMat3::from_mat4(matrix);
    let axes = linear / linear.z_axis.length();
    if !(axes.transpose() * axes).abs_diff_eq(DMat3::IDENTITY, TOLERANCE) {
        return refuse("the matrix shears, stretches or flattens", "give a rotation and a place, from camera to world");
    }
    if axes.determinant() < 0.0 {
        return refuse("the matrix mirrors", "a camera has x to the right and y up, and looks along -z");
    }
    let from = matrix.w_axis.truncate();
    Ok(Camera { from, to: from - axes.z_axis, up: axes.y_axis, ..*lens })
}

impl Keys<'_> {
    fn get(&self, key: &str) -> Option<&Value> {
        self.0.iter().map(|keys| &keys[key]).find(|value| !value.is_null())
    }

    fn number(&self, key: &str) -> Result<Option<f64>> {
        let number = |value: &Value| value.as_f64().ok_or_else(|| Error::new(format!("`{key}` is not a number")));
        self.get(key).map(number).transpose()
    }

    fn frame(&self) -> Result<Frame> {
        let size = self.size()?;
        let is_nonzero = |value: &Value| value.as_f64().is_some_and(|number| number != 0.0);
        let distorts =
            |value: &Value| is_nonzero(value) || value.as_array().is_some_and(|it| it.iter().any(is_nonzero));
        let is_distorted = DISTORTION_KEYS.iter().filter_map(|key| self.get(key)).any(distorts);
        Ok(Frame { camera: placed(&self.lens(size)?, &self.matrix()?)?, size, is_distorted })
    }

    fn size(&self) -> Result<Option<[u32; 2]>> {
        let is_side = |side: f64| side.fract() == 0.0 && (1.0..=f64::from(u32::MAX)).contains(&side);
        match [self.number("w")?, self.number("h")?] {
            [None, None] => Ok(None),
            [Some(width), Some(height)] if is_side(width) && is_side(height) => Ok(Some([width as u32, height as u32])),
            _ => Err(Error::new("`w` and `h` are not the size of a picture").help("give both, as whole numbers")),
        }
    }

    fn matrix(&self) -> Result<[[f64; 4]; 4]> {
        let row = |row: &Value| row.as_array()?.iter().map(Value::as_f64).collect::<Option<Vec<_>>>()?.try_into().ok();
        let rows: Option<Vec<[f64; 4]>> =
            self.0[0]["transform_matrix"].as_array().and_then(|rows| rows.iter().map(row).collect());
        match rows.as_deref() {
            Some(&[x, y, z]) => Ok([x, y, z, [0.0, 0.0, 0.0, 1.0]]),
            Some(&[x, y, z, w]) => Ok([x, y, z, w]),
            _ => Err(Error::new("it has no `transform_matrix` of numbers").help("give three or four rows of four")),
        }
    }

    fn is_parallel(&self) -> Result<bool> {
        let is_fisheye = self.get("is_fisheye").is_some_and(|value| *value == true);
        match self.get("camera_model").and_then(Value::as_str).or(is_fisheye.then_some("fisheye")) {
            Some(PARALLEL_MODEL) => Ok(true),
            Some(model) if is_fisheye || !PINHOLE_MODELS.contains(&model) => {
                Err(Error::new(format!("a camera of the model `{model}` cannot be rendered"))
                    .with_kind(ErrorKind::Unsupported)
                    .help("give the cameras of the undistorted pictures, as PINHOLE"))
            }
            _ => Ok(false),
        }
    }

    /// The focal length along one side of so many pixels. A frame's own angle comes before the whole file's length.
    fn focal_length(&self, axis: &str, pixels: Option<f64>) -> Result<Option<f64>> {
        for keys in self.0.map(|keys| Keys([keys; 2])) {
            if let Some(length) = keys.number(&format!("fl_{axis}"))?.filter(|_| pixels.is_some()) {
                return Ok(Some(length));
            }
            if let Some(angle) = keys.number(&format!("camera_angle_{axis}"))? {
                if !(0.0..std::f64::consts::PI).contains(&angle) {
                    return Err(Error::new(format!("`camera_angle_{axis}` is {angle}")).help("give radians, below pi"));
                }
                return Ok(Some(pixels.unwrap_or(1.0) / 2.0 / libm::tan(angle / 2.0)));
            }
        }
        Ok(None)
    }

    /// A camera with the intrinsics, which is yet to be placed.
    fn lens(&self, size: Option<[u32; 2]>) -> Result<Camera> {
        let is_parallel = self.is_parallel()?;
        let stated = size.map(|size| UVec2::from(size).as_dvec2());
        if stated.is_none() && self.get("cx").or(self.get("cy")).is_some() {
            return Err(Error::new("it has a principal point, but no size").help("give `w` and `h`"));
        }
        let across = self.focal_length("x", stated.map(|size| size.x))?;
        let down = stated.map_or(Ok(None), |size| self.focal_length("y", Some(size.y)))?;
        let focal = across.or(down).zip(down.or(across)).map(DVec2::from);
        let focal = focal.filter(|focal| focal.is_finite() && focal.min_element() > 0.0).ok_or_else(|| {
            Error::new("it has no focal length above 0").help("give `camera_angle_x`, or `fl_x` with `w` and `h`")
        })?;
        let size = stated.unwrap_or(DVec2::ONE);
        let middle = size / 2.0;
        let axis = DVec2::new(self.number("cx")?.unwrap_or(middle.x), self.number("cy")?.unwrap_or(middle.y));
        let projection = match is_parallel {
            true => Projection::Orthographic { height: size.y / focal.x },
            false => {
                Projection::Perspective(FieldOfView::Horizontal(2.0 * libm::atan(middle.x / focal.x).to_degrees()))
            }
        };
        Ok(Camera {
            projection,
            shift: [(middle.x - axis.x) / size.x, (axis.y - middle.y) / size.x],
            pixel_aspect: focal.x / focal.y,
            ..Camera::looking(glam::DVec3::Z, glam::DVec3::ZERO, 90.0)
        })
    }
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
