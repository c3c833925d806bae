//! Where a picture is taken from.

use glam::DVec3;

/// A camera. It is an argument of rendering, so moving it builds nothing again.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Camera {
    /// Where it stands.
    pub from: DVec3,
    /// The point that it looks to, which is in the middle of the picture unless that has a `shift`.
    pub to: DVec3,
    /// The direction that is up in the picture. If it lies along the view, another axis is taken.
    pub up: DVec3,
    /// How directions map to pixels.
    pub projection: Projection,
    /// The diameter of a perspective camera's lens; 0 keeps everything sharp.
    pub aperture: f64,
    /// The distance of the sharp plane; by default that of `to`.
    pub focus_distance: Option<f64>,
    /// The camera does not see what is nearer than this along its axis, or along each ray if it is angular.
    pub near: f64,
    /// Nor what is farther than this.
    pub far: Option<f64>,
    /// How far the middle of the picture lies to the right of the camera's axis and above it, in widths of the picture.
    pub shift: [f64; 2],
    /// The height of what a pixel sees over its width. The projection gives the width.
    pub pixel_aspect: f64,
    #[doc(hidden)]
    pub _non_exhaustive: (),
}

/// How directions map to pixels.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Projection {
    /// Straight lines stay straight.
    Perspective(FieldOfView),
    /// Parallel rays.
    Orthographic {
        /// The height of the view, in the scene's unit.
        height: f64,
    },
    /// Every pixel spans the same angle.
    Angular(FieldOfView),
}

/// The angle across one side of the picture, in degrees. The other follows from the picture's shape.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum FieldOfView {
    /// From bottom to top.
    Vertical(f64),
    /// From left to right.
    Horizontal(f64),
}

impl Camera {
    /// A pinhole camera with y up and a vertical field of `vfov` degrees.
    pub fn looking(from: DVec3, to: DVec3, vfov: f64) -> Self {
        let projection = Projection::Perspective(FieldOfView::Vertical(vfov));
        Self {
            from,
            to,
            up: DVec3::Y,
            projection,
            aperture: 0.0,
            focus_distance: None,
            near: 0.0,
            far: None,
            shift: [0.0; 2],
            pixel_aspect: 1.0,
            _non_exhaustive: (),
        }
    }

    /// The unit vectors to the right, upward and forward.
    pub fn axes(&self) -> [DVec3; 3] {
        let forward = (self.to - self.from).normalize();
        let right = [self.up.normalize_or_zero(), DVec3::NEG_Z, DVec3::Y]
            .map(|up| forward.cross(up))
            .into_iter()
            .find(|right| right.length() > 1e-9)
            .map_or(DVec3::X, DVec3::normalize);
        [right, right.cross(forward), forward]
    }
}
