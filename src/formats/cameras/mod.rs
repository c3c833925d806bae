//! NeRF's `transforms.json`: a camera-to-world matrix for each picture, and the intrinsics of a pinhole.
//!
//! A camera looks along its own -z, with y up. Pixels count from the top left corner of the picture.

mod calibration;
mod read;

pub use calibration::Calibration;
pub(crate) use calibration::to_text;
pub(crate) use read::{CameraEntry, USUAL_SIZE, placed, read};

/// COLMAP's models that are a pinhole but for their distortion. The first is written.
const PINHOLE_MODELS: [&str; 6] = ["PINHOLE", "SIMPLE_PINHOLE", "SIMPLE_RADIAL", "RADIAL", "OPENCV", "FULL_OPENCV"];
/// Its focal lengths are the pixels in a unit of length.
const PARALLEL_MODEL: &str = "ORTHOGRAPHIC";
