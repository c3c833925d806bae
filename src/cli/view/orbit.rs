//! The camera under the user's hand.

use crate::{
    glam::{DQuat, DVec3},
    scene::Scene,
    stage::{Camera, FieldOfView, Projection},
};
use std::f64::consts::{PI, TAU};

/// How near an orbit comes to the up axis, in radians.
const POLE_GAP: f64 = 2e-3;
/// How far a view along the up axis is tilted, in radians, so that the axis can stay its `up`.
const NUDGE: f64 = 1e-6;
/// The most that zooming changes the scene's own view, either way.
const MOST_ZOOM: f64 = 1e5;
/// The digits that are kept of the view's height.
const DIGITS: i32 = 5;

/// A camera whose `up` is always the scene's: the floor and the sky follow that key, and must not turn.
#[derive(Clone, Copy)]
pub struct Orbit {
    camera: Camera,
    magnification: f64,
    /// The width over the height of the picture in which the subject was framed, if it was.
    framed_for: Option<f64>,
    /// Whether the scene's own keys ask for the near and for the far plane.
    keeps_planes: [bool; 2],
}

impl Orbit {
    /// Starts from the `camera` that `scene` gave.
    pub fn new(mut camera: Camera, scene: &Scene) -> Self {
        let keys = &scene.camera;
        let image = &scene.image;
        if keys.file_camera.is_none() && camera.up != keys.up.into() {
            let [_, upward, forward] = camera.axes();
            let up = DVec3::from(keys.up);
            camera.from += upward * (NUDGE * camera.from.distance(camera.to) * forward.dot(up).signum());
            camera.up = up;
        }
        let is_framed = keys.from.is_none() && keys.file_camera.is_none();
        let framed_for = is_framed.then(|| f64::from(image.width) / f64::from(image.height));
        Self { camera, magnification: 1.0, framed_for, keeps_planes: [keys.near.is_some(), keys.far.is_some()] }
    }

    /// Forgets clipping planes that came with a model's camera. They suit only the place where that stands.
    pub fn drop_file_planes(&mut self) {
        let [keeps_near, keeps_far] = self.keeps_planes;
        self.camera.near = if keeps_near { self.camera.near } else { 0.0 };
        self.camera.far = self.camera.far.filter(|_| keeps_far);
    }

    /// Turns the subject as a drag to the right and down does. Across the picture's height is half a turn.
    pub fn turn(&mut self, [across, down]: [f64; 2]) {
        let camera = &mut self.camera;
        let up = camera.up.normalize();
        let [right, ..] = camera.axes();
        let offset = camera.from - camera.to;
        let from_pole = offset.angle_between(up);
        let tilt = (from_pole - down * PI).clamp(POLE_GAP, PI - POLE_GAP) - from_pole;
        let rotation = DQuat::from_axis_angle(up, -across * PI % TAU) * DQuat::from_axis_angle(right, tilt);
        camera.from = camera.to + rotation * offset;
    }

    /// Moves the subject right and down, in heights of a picture of `size`.
    pub fn pan(&mut self, [across, down]: [f64; 2], size: [u32; 2]) {
        let [right, up, _] = self.camera.axes();
        let step = (up * down - right * across) * height(&self.fitted(size), size);
        self.camera.from += step;
        self.camera.to += step;
    }

    /// Magnifies what lies at `to`, by coming nearer or by narrowing a parallel view.
    pub fn zoom(&mut self, factor: f64) {
        let factor = (self.magnification * factor).clamp(1.0 / MOST_ZOOM, MOST_ZOOM) / self.magnification;
        if let Projection::Orthographic { height } = &mut self.camera.projection {
            *height /= factor;
            self.magnification *= factor;
        } else {
            self.dolly(1.0 / factor);
        }
    }

    /// Multiplies the distance to `to`. Neither clipping plane passes that point, or the subject would vanish.
    pub fn dolly(&mut self, factor: f64) {
        let camera = &mut self.camera;
        let distance = camera.from.distance(camera.to);
        camera.from = camera.to + (camera.from - camera.to) * factor;
        camera.focus_distance = camera.focus_distance.map(|focus| focus * factor);
        for plane in [&mut camera.near].into_iter().chain(&mut camera.far) {
            *plane = plane.min(distance) * factor + (*plane - distance).max(0.0);
        }
        if !matches!(camera.projection, Projection::Orthographic { .. }) {
            self.magnification /= factor;
        }
    }

    /// The camera for a picture of `size`, in numbers that are short enough to read in a command.
    pub fn camera(&self, size: [u32; 2]) -> Camera {
        let mut camera = self.fitted(size);
        let offset = camera.from - camera.to;
        // Along the up axis, the last digits say which way the picture is turned.
        if offset.normalize().cross(camera.up.normalize()).length() > POLE_GAP / 2.0 {
            let unit = height(&camera, size).min(offset.length());
            [camera.from, camera.to] = [camera.from, camera.to].map(|point| point.map(|x| rounded(x, unit)));
        }
        camera.focus_distance = camera.focus_distance.map(short);
        camera.near = short(camera.near);
        camera.far = camera.far.map(short);
        if let Projection::Orthographic { height } = &mut camera.projection {
            *height = short(*height);
        }
        camera
    }

    /// Widens a framed view until it holds all that the framed picture did.
    fn fitted(&self, size: [u32; 2]) -> Camera {
        let Some(framed_for) = self.framed_for else { return self.camera };
        let narrower = framed_for / aspect(size);
        let widen = |degrees: f64, by: f64| short(2.0 * ((degrees.to_radians() / 2.0).tan() * by).atan().to_degrees());
        let projection = match self.camera.projection {
            Projection::Orthographic { height } => Projection::Orthographic { height: height * narrower.max(1.0) },
            Projection::Perspective(FieldOfView::Vertical(degrees)) if narrower > 1.0 => {
                Projection::Perspective(FieldOfView::Vertical(widen(degrees, narrower)))
            }
            Projection::Perspective(FieldOfView::Horizontal(degrees)) if narrower < 1.0 => {
                Projection::Perspective(FieldOfView::Horizontal(widen(degrees, 1.0 / narrower)))
            }
            other => other,
        };
        Camera { projection, ..self.camera }
    }
}

/// The length, at the distance of `to`, that spans the height of a picture of `size`.
fn height(camera: &Camera, size: [u32; 2]) -> f64 {
    let span = |field, of: fn(f64) -> f64| match field {
        FieldOfView::Vertical(degrees) => of(degrees.to_radians()),
        FieldOfView::Horizontal(degrees) => of(degrees.to_radians()) / aspect(size),
    };
    let distance = camera.from.distance(camera.to);
    match camera.projection {
        Projection::Orthographic { height } => height,
        Projection::Perspective(field) => distance * span(field, |angle| 2.0 * (angle / 2.0).tan()),
        Projection::Angular(field) => distance * span(field, |angle| angle),
    }
}

fn aspect([width, height]: [u32; 2]) -> f64 {
    f64::from(width) / f64::from(height)
}

/// `number` without the decimals that are too small to matter beside `unit`.
fn rounded(number: f64, unit: f64) -> f64 {
    let decimals = (f64::from(DIGITS) - unit.log10().floor()).clamp(0.0, 330.0) as usize;
    format!("{number:.decimals$}").parse().unwrap_or(number) + 0.0
}

fn short(number: f64) -> f64 {
    rounded(number, number)
}
