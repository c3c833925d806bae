//! The camera at each frame: named views, keyframes and the turntable.

use crate::{
    scene::{self, KeyError, Keyframe, Vector, View},
    stage::{Camera, FieldOfView, Projection},
};
use glam::DVec3;
use serde::{Deserialize, Serialize};
use std::ops::{Add, Mul, Sub};

/// Azimuth and elevation, in degrees.
pub(super) type Angles = [f64; 2];

pub(super) const THREE_QUARTER: Angles = [35.0, 22.0];
const DEFAULT_VFOV: f64 = 30.0;

/// The axes against which azimuth and elevation are measured.
#[derive(Debug, Clone, Copy)]
pub(super) struct Compass {
    pub right: DVec3,
    pub up: DVec3,
    /// Towards a camera at azimuth 0.
    pub front: DVec3,
}

/// A scene's camera with nothing left open.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct CameraPath {
    pub keys: scene::Camera,
    pub from: Vector,
    pub to: Vector,
    /// The direction that the keys ask for; otherwise it is that of `from`.
    pub azimuth: Option<f64>,
    pub elevation: Option<f64>,
    /// Degrees of the turntable in each frame.
    pub turn: f64,
    /// The picture's width over its height.
    pub aspect: f64,
}

impl Compass {
    pub fn new(up: DVec3) -> Self {
        let up = up.normalize();
        let front = if up.z.abs() < 0.9 { DVec3::Z } else { DVec3::NEG_Y * up.z };
        let front = front.reject_from_normalized(up).normalize();
        Self { right: up.cross(front), up, front }
    }

    /// Right, up and front for the scene: y is up unless the camera's `up` is nearly x or z.
    pub fn nearest_axes(&self) -> [DVec3; 3] {
        let is_on_side = self.up.x.abs().max(self.up.z.abs()) > 0.999;
        let Self { right, up, front } = Self::new(if is_on_side { self.up.round() } else { DVec3::Y });
        [right, up, front]
    }

    /// Right, up and backward for a camera at `angles`.
    pub fn axes(&self, angles: Angles) -> [DVec3; 3] {
        let [(across, along), (rise, run)] = angles.map(|degrees| libm::sincos(degrees.to_radians()));
        let level = self.front * along + self.right * across;
        [self.right * along - self.front * across, self.up * run - level * rise, level * run + self.up * rise]
    }

    /// The angles of a camera that stands in the direction `offset`.
    pub fn angles(&self, offset: DVec3) -> Angles {
        // Adding zero drops the sign of a negative zero, which would turn a view from above upside down.
        let [across, rise, along] = [self.right, self.up, self.front].map(|axis| offset.dot(axis) + 0.0);
        [libm::atan2(across, along), libm::atan2(rise, libm::hypot(across, along))].map(f64::to_degrees)
    }

    pub fn named(&self, view: View) -> Angles {
        match view {
            View::ThreeQuarter => THREE_QUARTER,
            View::Isometric => self.angles(self.right + self.up + self.front),
            View::Front => [0.0, 0.0],
            View::Back => [180.0, 0.0],
            View::Left => [-90.0, 0.0],
            View::Right => [90.0, 0.0],
            View::Top => [0.0, 90.0],
            View::Bottom => [0.0, -90.0],
            View::Axis(axis) => self.angles(axis.into()),
        }
    }
}

impl CameraPath {
    pub fn compass(&self) -> Compass {
        Compass::new(self.keys.up.into())
    }

    pub fn angles(&self) -> [Option<f64>; 2] {
        [self.azimuth, self.elevation]
    }

    pub fn field(&self) -> FieldOfView {
        self.keys.hfov.map_or(FieldOfView::Vertical(self.keys.vfov.unwrap_or(DEFAULT_VFOV)), FieldOfView::Horizontal)
    }

    /// Half the width and height of a flat picture at a distance of 1, before any zoom.
    pub fn slopes(&self) -> [f64; 2] {
        // An angular camera may be wider than a flat picture can be.
        let slope = |degrees: f64| libm::tan(degrees.min(179.0).to_radians() / 2.0);
        match self.field() {
            FieldOfView::Vertical(degrees) => [slope(degrees) * self.aspect, slope(degrees)],
            FieldOfView::Horizontal(degrees) => [slope(degrees), slope(degrees) / self.aspect],
        }
    }

    /// The direction at `frame` of a camera that would otherwise stand at `own`, if anything turns it.
    pub fn angles_at(&self, keyframes: &[Keyframe], frame: usize, own: Angles) -> Option<Angles> {
        let [azimuth, elevation] = [0, 1].map(|which| self.angles()[which].unwrap_or(own[which]));
        let angles = [
            track(keyframes, frame, azimuth, |keyframe| keyframe.azimuth) + self.turn * frame as f64,
            track(keyframes, frame, elevation, |keyframe| keyframe.elevation),
        ];
        (angles != own || self.angles() != [None; 2]).then_some(angles)
    }

    pub fn at(&self, keyframes: &[Keyframe], frame: usize) -> Result<Camera, KeyError> {
        let [own_from, own_to] = [self.from, self.to].map(DVec3::from);
        let to = track(keyframes, frame, own_to, |keyframe| keyframe.to.map(DVec3::from));
        // A camera that was never told where to stand keeps its distance as `to` moves.
        let is_placed = self.keys.from.is_some() || keyframes.iter().any(|keyframe| keyframe.from.is_some());
        let unkeyed = if is_placed { own_from } else { own_from + (to - own_to) };
        let mut from = track(keyframes, frame, unkeyed, |keyframe| keyframe.from.map(DVec3::from));
        if (from - to).try_normalize().is_none() {
            let message = format!("at frame {frame} the camera stands at the point that it looks to");
            return Err(KeyError::at(&["camera"], message, "move `from` or `to`"));
        }
        let compass = self.compass();
        let distance = from.distance(to);
        let mut up = DVec3::from(self.keys.up);
        if let Some(angles) = self.angles_at(keyframes, frame, compass.angles(from - to)) {
            let [_, upward, backward] = compass.axes(angles);
            from = to + backward * distance;
            // Straight above or below, only the azimuth can say which way the picture is turned.
            up = if upward.dot(compass.up) < 1e-3 { upward } else { up };
        }
        let is_focused = self.keys.focus_distance.is_some() || keyframes.iter().any(|key| key.focus_distance.is_some());
        let focus = track(keyframes, frame, self.keys.focus_distance.unwrap_or(distance), |key| key.focus_distance);
        let zoom = track(keyframes, frame, self.keys.zoom, |keyframe| keyframe.zoom);
        Ok(Camera {
            from,
            to,
            up,
            projection: self.projection(distance, zoom),
            aperture: track(keyframes, frame, self.keys.aperture, |keyframe| keyframe.aperture),
            focus_distance: is_focused.then_some(focus),
            near: self.keys.near.unwrap_or(0.0),
            far: self.keys.far,
            shift: [0.0; 2],
            pixel_aspect: 1.0,
            _non_exhaustive: (),
        })
    }

    fn projection(&self, distance: f64, zoom: f64) -> Projection {
        let field = |narrow: &dyn Fn(f64) -> f64| match self.field() {
            field if zoom == 1.0 => field,
            FieldOfView::Vertical(degrees) => FieldOfView::Vertical(narrow(degrees)),
            FieldOfView::Horizontal(degrees) => FieldOfView::Horizontal(narrow(degrees)),
        };
        match self.keys.projection.unwrap_or_default() {
            scene::Projection::Perspective => Projection::Perspective(field(&|degrees| {
                2.0 * libm::atan(libm::tan(degrees.to_radians() / 2.0) / zoom).to_degrees()
            })),
            scene::Projection::Angular => Projection::Angular(field(&|degrees| (degrees / zoom).min(360.0))),
            scene::Projection::Orthographic => Projection::Orthographic {
                height: self.keys.height.unwrap_or(2.0 * distance * self.slopes()[1]) / zoom,
            },
        }
    }
}

/// One key at `frame`. It starts from `first`, runs straight from keyframe to keyframe, and stays after the last.
fn track<T>(keyframes: &[Keyframe], frame: usize, first: T, key: impl Fn(&Keyframe) -> Option<T>) -> T
where
    T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f64, Output = T>,
{
    let (earlier, later) = keyframes.split_at(keyframes.partition_point(|keyframe| keyframe.frame <= frame));
    let keyed = |keyframe: &Keyframe| Some((keyframe.frame, key(keyframe)?));
    let (start, before) = earlier.iter().rev().find_map(keyed).unwrap_or((0, first));
    let Some((end, after)) = later.iter().find_map(keyed) else { return before };
    before + (after - before) * ((frame - start) as f64 / (end - start) as f64)
}
