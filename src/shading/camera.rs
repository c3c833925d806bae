//! From a place on the film to a ray.

use super::{Dimension, Sampler, Space};
use crate::{
    Error, Result,
    math::{Float, Vector, Width, disc_point},
    stage::{Bounds, Camera, FieldOfView, Projection},
};
use glam::{DMat3, Mat3, Vec3};

/// A camera in the world's coordinates.
pub(crate) struct Lens {
    projection: Projection,
    /// Right, up and forward.
    pub axes: Mat3,
    /// Where rays start: `skipped` ahead of the camera, since f32 could not aim them from far away.
    start: Vec3,
    skipped: f32,
    radius: f32,
    focus: f32,
}

impl Lens {
    /// `bounds` holds everything that a ray can meet, in the scene's coordinates.
    pub fn new(camera: &Camera, space: &Space, bounds: &Bounds) -> Result<Self> {
        let focus = camera.focus_distance.unwrap_or(camera.from.distance(camera.to));
        let sane_view = match camera.projection {
            Projection::Perspective(field) => (f64::MIN_POSITIVE..180.0).contains(&degrees(field)),
            Projection::Angular(field) => (f64::MIN_POSITIVE..=360.0).contains(&degrees(field)),
            Projection::Orthographic { height } => (f64::MIN_POSITIVE..f64::INFINITY).contains(&height),
        };
        let [right, up, forward] = camera.axes();
        if !(sane_view && forward.is_finite() && focus > 0.0 && (0.0..f64::INFINITY).contains(&camera.aperture)) {
            return Err(Error::new(format!("this camera can take no picture: {camera:?}"))
                .help("`from` and `to` must differ, and the field of view and the focus distance must be positive"));
        }
        let mut skipped = 0.0;
        if bounds.is_finite() && !matches!(camera.projection, Projection::Angular(_)) {
            let nearest = (bounds.center() - camera.from).dot(forward) - bounds.size().dot(forward.abs()) / 2.0;
            skipped = (nearest - bounds.size().length() / 16.0).max(0.0);
        }
        let (mut projection, mut radius) = (camera.projection, 0.0);
        match &mut projection {
            Projection::Orthographic { height } => *height *= space.scale,
            Projection::Perspective(_) => radius = camera.aperture / 2.0,
            Projection::Angular(_) => {}
        }
        let start = (space.point(camera.from) + forward * (skipped * space.scale)).as_vec3();
        let [skipped, radius, focus] = [skipped, radius, focus].map(|length| (length * space.scale) as f32);
        Ok(Self { projection, axes: DMat3::from_cols(right, up, forward).as_mat3(), start, skipped, radius, focus })
    }

    /// What one pixel spans in a picture of `size`: a slope, a length or turns, by the projection.
    pub fn pixel_pitch(&self, [width, height]: [u32; 2]) -> f32 {
        let pixels = |field| f64::from(if matches!(field, FieldOfView::Vertical(_)) { height } else { width });
        (match self.projection {
            Projection::Perspective(field) => 2.0 * libm::tan(degrees(field).to_radians() / 2.0) / pixels(field),
            Projection::Orthographic { height: length } => length / f64::from(height),
            Projection::Angular(field) => degrees(field) / 360.0 / pixels(field),
        }) as f32
    }

    /// The distance along its rays at which those of one pixel lie closest together.
    pub fn waist(&self) -> f32 {
        if self.radius > 0.0 { (self.focus - self.skipped).max(0.0) } else { 0.0 }
    }

    /// How much of a ray with this direction lies between the camera and its start.
    #[inline(always)]
    pub fn skipped<W: Width>(&self, direction: Vector<W>) -> Float<W> {
        self.skipped / direction.dot(Vector::splat(direction.x.w(), self.axes.z_axis)).max(1e-9)
    }

    /// The origin and direction of the ray that lies `x` right of the view's middle and `y` above it, in pitch.
    #[inline(always)]
    pub fn ray<W: Width>(&self, x: Float<W>, y: Float<W>, sampler: Sampler<W>) -> (Vector<W>, Vector<W>) {
        let w = x.w();
        let (right, up) = (Vector::splat(w, self.axes.x_axis), Vector::splat(w, self.axes.y_axis));
        let (start, forward) = (Vector::splat(w, self.start), Vector::splat(w, self.axes.z_axis));
        let film = (right * x).along(up, y);
        match self.projection {
            Projection::Perspective(_) => {
                let (mut origin, mut direction) = (start.along(film, w.splat(self.skipped)), forward + film);
                if self.radius > 0.0 {
                    let (x, y) = disc_point(sampler.pair(Dimension::Lens));
                    let on_lens = (right * x).along(up, y);
                    origin = origin.along(on_lens, w.splat(self.radius * (1.0 - self.skipped / self.focus)));
                    direction = direction.along(on_lens, w.splat(-self.radius / self.focus));
                }
                (origin, direction.normalized())
            }
            Projection::Orthographic { .. } => (start + film, forward),
            Projection::Angular(_) => {
                let ((sideways, ahead), (upward, level)) = (x.sin_cos_turns(), y.sin_cos_turns());
                (start, Vector::new(sideways * level, upward, ahead * level).transformed(&self.axes).renormalized())
            }
        }
    }
}

fn degrees(field: FieldOfView) -> f64 {
    let (FieldOfView::Vertical(degrees) | FieldOfView::Horizontal(degrees)) = field;
    degrees
}
