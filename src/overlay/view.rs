//! Where a point of the scene lies in the picture.

use crate::stage::{Camera, FieldOfView, Projection};
use glam::{DMat3, DVec2, DVec3, UVec2, Vec2};

/// A camera and the size of its picture.
pub(super) struct View {
    camera: Camera,
    /// From the scene's axes to right, up and forward.
    pub rotation: DMat3,
    pub size: Vec2,
    pixel_size: f64,
}

/// What a pixel in the middle of a picture of `size` spans: a length in a parallel view, and otherwise radians.
pub(crate) fn pixel_size(projection: Projection, [width, height]: [u32; 2]) -> f64 {
    let per_pixel = |field, span: fn(f64) -> f64| match field {
        FieldOfView::Vertical(degrees) => span(degrees.to_radians()) / f64::from(height),
        FieldOfView::Horizontal(degrees) => span(degrees.to_radians()) / f64::from(width),
    };
    match projection {
        Projection::Perspective(field) => per_pixel(field, |angle| 2.0 * libm::tan(angle / 2.0)),
        Projection::Angular(field) => per_pixel(field, |angle| angle),
        Projection::Orthographic { height: length } => length / f64::from(height),
    }
}

impl View {
    pub fn new(camera: &Camera, size: [u32; 2]) -> Self {
        let [right, up, forward] = camera.axes();
        Self {
            camera: *camera,
            rotation: DMat3::from_cols(right, up, forward).transpose(),
            size: UVec2::from(size).as_vec2(),
            pixel_size: pixel_size(camera.projection, size),
        }
    }

    /// The place of `point` from the top left, and the pixels that a unit of length spans there; none if it is not
    /// between the near and far planes.
    pub fn project(&self, point: DVec3) -> Option<(Vec2, f64)> {
        let seen = self.rotation * (point - self.camera.from);
        let (offset, depth, shrink) = match self.camera.projection {
            Projection::Perspective(_) => (seen.truncate() / seen.z, seen.z, seen.z),
            Projection::Orthographic { .. } => (seen.truncate(), seen.z, 1.0),
            Projection::Angular(_) => {
                let angles = DVec2::new(libm::atan2(seen.x, seen.z), libm::atan2(seen.y, libm::hypot(seen.x, seen.z)));
                (angles, seen.length(), seen.length())
            }
        };
        let pixels = offset / self.pixel_size / DVec2::new(1.0, self.camera.pixel_aspect);
        let from_middle = pixels - DVec2::from(self.camera.shift) * f64::from(self.size.x);
        let place = self.size / 2.0 + from_middle.as_vec2() * Vec2::new(1.0, -1.0);
        let is_seen = depth > self.camera.near && self.camera.far.is_none_or(|far| depth < far) && place.is_finite();
        is_seen.then(|| (place, 1.0 / (shrink * self.pixel_size)))
    }

    /// The pixels that a unit of length spans at `point`, or where the camera looks to if it cannot see as deep as that.
    pub fn pixels_per_length_near(&self, point: DVec3) -> f64 {
        let unclipped = Self { camera: Camera { near: 0.0, far: None, ..self.camera }, ..*self };
        unclipped.project(point).or_else(|| unclipped.project(self.camera.to)).map_or(0.0, |(_, pixels)| pixels)
    }
}
