//! The cameras that a file lists.

use super::{PARALLEL_MODEL, PINHOLE_MODELS};
use crate::{
    Error, ErrorKind, Result,
    formats::input::Input,
    limits,
    stage::{Camera, FieldOfView, Projection},
};
use glam::{DMat3, DMat4, DVec2, UVec2};
use serde_json::Value;
use std::path::Path;

/// That of NeRF's synthetic scenes, whose files state none.
pub(crate) const USUAL_SIZE: [u32; 2] = [800, 800];
/// Parsing takes some twenty times a file's size in memory.
const MEMORY_PER_BYTE: u64 = 20;
/// How far from square and from one length a matrix's axes may be. Some files keep only four digits.
const TOLERANCE: f64 = 2e-3;
const DISTORTION_KEYS: [&str; 9] = ["k1", "k2", "k3", "k4", "k5", "k6", "p1", "p2", "distortion_params"];

/// An entry of `frames`.
pub(crate) struct CameraEntry {
    pub camera: Camera,
    /// The width and height of its picture, as the file states them or else in the shape that both angles give.
    pub size: Option<[u32; 2]>,
    pub is_size_stated: bool,
    /// Whether its lens distorts, which `camera` leaves out.
    pub is_distorted: bool,
}

/// The keys of a frame, and behind them those of the whole file.
struct Keys<'a>([&'a Value; 2]);

pub(crate) fn read(path: &Path) -> Result<Vec<CameraEntry>> {
    let frames = || {
        let check_memory =
            |bytes: u64| limits::check_memory(bytes.saturating_mul(MEMORY_PER_BYTE), "this file of cameras");
        let mut input = Input::text(path)?;
        check_memory(input.remaining().unwrap_or(0))?;
        let text = input.bytes(usize::MAX)?;
        // Only now is the length of compressed text known.
        check_memory(text.len() as u64)?;
        let root: Value = serde_json::from_slice(text).map_err(|error| not_json(text, &error))?;
        let frames = root["frames"].as_array().filter(|frames| !frames.is_empty()).ok_or_else(|| {
            Error::new("it has no cameras").help("list them in `frames`, each with its `transform_matrix`")
        })?;
        let read = |(index, frame)| {
            Keys([frame, &root]).entry().map_err(|error| error.reworded(|text| format!("frame {index}: {text}")))
        };
        frames.iter().enumerate().map(read).collect::<Result<_>>()
    };
    frames().map_err(|error| error.or_kind(ErrorKind::Data).in_file(path))
}

/// Names the numbers that Python writes and JSON lacks.
fn not_json(text: &[u8], error: &serde_json::Error) -> Error {
    let line = text.split(|&byte| byte == b'\n').nth(error.line().saturating_sub(1));
    let rest = line.and_then(|line| line.get(error.column().saturating_sub(1)..)).unwrap_or_default();
    match ["NaN", "Infinity"].into_iter().find(|word| rest.starts_with(word.as_bytes())) {
        Some(word) => Error::new(format!("`{word}` in column {} is not a finite number", error.column()))
            .at_line(error.line() as u64)
            .help("correct that camera, or remove it from `frames`"),
        None => {
            Error::new(format!("this is not JSON: {error}")).help("give a transforms.json, as --write-cameras writes")
        }
    }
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

fn as_number(value: &Value, key: &str) -> Result<f64> {
    value.as_f64().ok_or_else(|| Error::new(format!("`{key}` is not a number")).help("write one, without quotes"))
}

impl Keys<'_> {
    fn get(&self, key: &str) -> Option<&Value> {
        self.0.iter().map(|keys| &keys[key]).find(|value| !value.is_null())
    }

    fn number(&self, key: &str) -> Result<Option<f64>> {
        self.get(key).map(|value| as_number(value, key)).transpose()
    }

    fn entry(&self) -> Result<CameraEntry> {
        let stated = self.stated_size()?;
        let size = if stated.is_some() { stated } else { self.size_by_angles()? };
        Ok(CameraEntry {
            camera: placed(&self.lens(size, stated.is_some())?, &self.matrix()?)?,
            size,
            is_size_stated: stated.is_some(),
            is_distorted: self.is_distorted()?,
        })
    }

    fn is_distorted(&self) -> Result<bool> {
        let mut is_distorted = false;
        for key in DISTORTION_KEYS {
            let Some(value) = self.get(key) else { continue };
            for term in value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
                is_distorted |= as_number(term, key)? != 0.0;
            }
        }
        Ok(is_distorted)
    }

    /// The largest size within the usual one that has square pixels, if both angles are given.
    fn size_by_angles(&self) -> Result<Option<[u32; 2]>> {
        let lengths = self.focal_length("x", 1.0, false)?.zip(self.focal_length("y", 1.0, false)?);
        let shape = lengths.map(|lengths| DVec2::from(lengths).recip());
        let fitted = |shape: DVec2| shape * (UVec2::from(USUAL_SIZE).as_dvec2() / shape).min_element();
        Ok(shape.map(|shape| fitted(shape).round().as_uvec2().max(UVec2::ONE).into()))
    }

    fn stated_size(&self) -> Result<Option<[u32; 2]>> {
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
            Some(model) if model.eq_ignore_ascii_case(PARALLEL_MODEL) => Ok(true),
            Some(model) if is_fisheye || !PINHOLE_MODELS.iter().any(|known| known.eq_ignore_ascii_case(model)) => {
                Err(Error::new(format!("a camera of the model `{model}` cannot be rendered"))
                    .with_kind(ErrorKind::Unsupported)
                    .help("give the cameras of the undistorted pictures, as PINHOLE"))
            }
            _ => Ok(false),
        }
    }

    /// The focal length along one side of so many pixels. A frame's own angle comes before the whole file's length.
    fn focal_length(&self, axis: &str, pixels: f64, is_size_stated: bool) -> Result<Option<f64>> {
        for keys in self.0.map(|keys| Keys([keys; 2])) {
            if let Some(length) = keys.number(&format!("fl_{axis}"))?.filter(|_| is_size_stated) {
                return Ok(Some(length));
            }
            if let Some(angle) = keys.number(&format!("camera_angle_{axis}"))? {
                if !(0.0..std::f64::consts::PI).contains(&angle) {
                    return Err(Error::new(format!("`camera_angle_{axis}` is {angle}")).help("give radians, below pi"));
                }
                return Ok(Some(pixels / 2.0 / libm::tan(angle / 2.0)));
            }
        }
        Ok(None)
    }

    /// A camera with the intrinsics, which is yet to be placed.
    fn lens(&self, size: Option<[u32; 2]>, is_size_stated: bool) -> Result<Camera> {
        let is_parallel = self.is_parallel()?;
        let has_shape = size.is_some();
        let size = UVec2::from(size.unwrap_or(USUAL_SIZE)).as_dvec2();
        if !is_size_stated && self.get("cx").or(self.get("cy")).is_some() {
            return Err(Error::new("it has a principal point, but no size").help("give `w` and `h`"));
        }
        let across = self.focal_length("x", size.x, is_size_stated)?;
        let down = self.focal_length("y", size.y, is_size_stated)?;
        let focal = across.or(down).zip(down.or(across)).map(DVec2::from);
        let focal = focal.filter(|focal| focal.is_finite() && focal.min_element() > 0.0).ok_or_else(|| {
            Error::new("it has no focal length above 0").help("give `camera_angle_x`, or `fl_x` with `w` and `h`")
        })?;
        let middle = size / 2.0;
        let axis = DVec2::new(self.number("cx")?.unwrap_or(middle.x), self.number("cy")?.unwrap_or(middle.y));
        let angles = (middle / focal).map(|slope| 2.0 * libm::atan(slope).to_degrees());
        let projection = if is_parallel {
            Projection::Orthographic { height: size.y / focal.x }
        } else if has_shape || across.is_some() {
            Projection::Perspective(FieldOfView::Horizontal(angles.x))
        } else {
            Projection::Perspective(FieldOfView::Vertical(angles.y))
        };
        Ok(Camera {
            projection,
            shift: [(middle.x - axis.x) / size.x, (axis.y - middle.y) / size.x],
            pixel_aspect: focal.x / focal.y,
            ..Camera::looking(glam::DVec3::Z, glam::DVec3::ZERO, 90.0)
        })
    }
}
