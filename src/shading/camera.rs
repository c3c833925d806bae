//! From a place on the film to a ray.

use super::{Dimension, Sampler, Space, lights::FAR};
use crate::{
    Error, Result,
    math::{Float, Vector, Width, disc_point},
    shapes::{Aabb, Obstacle, free_distance},
    stage::{Camera, FieldOfView, Projection},
};
use glam::{BVec3, DMat3, DVec2, DVec3, Mat3, Vec2, Vec3, Vec4};

/// A camera in the world's coordinates.
pub(crate) struct Lens {
    projection: Projection,
    /// Right, up and forward.
    pub axes: Mat3,
    /// What one pixel spans: a slope, a length or turns, by the projection.
    pitch: f32,
    /// The same from its bottom to its top.
    vertical_pitch: f32,
    /// How many pixels the middle of the picture lies to the right of the axis and above it.
    shift: Vec2,
    /// Where rays start: `skipped` ahead of the camera, at the near plane or since f32 could not aim them from afar.
    start: Vec3,
    skipped: f32,
    /// How far ahead of `start` the far plane lies.
    depth: Option<f32>,
    /// The camera's place, or for parallel rays the way towards it, in homogeneous coordinates.
    pub eye: Vec4,
    radius: f32,
    focus: f32,
}

impl Lens {
    /// Refuses a camera that can take no picture.
    pub fn check(camera: &Camera) -> Result<()> {
        let sane_view = match camera.projection {
            Projection::Perspective(field) => (f64::MIN_POSITIVE..180.0).contains(&degrees(field)),
            Projection::Angular(field) => (f64::MIN_POSITIVE..=360.0).contains(&degrees(field)),
            Projection::Orthographic { height } => (f64::MIN_POSITIVE..f64::INFINITY).contains(&height),
        };
        let sane_lens =
            camera.focus_distance.is_none_or(|focus| focus > 0.0) && (0.0..f64::INFINITY).contains(&camera.aperture);
        let sane_planes = (0.0..camera.far.unwrap_or(f64::INFINITY)).contains(&camera.near);
        let sane_film =
            DVec2::from(camera.shift).is_finite() && (f64::MIN_POSITIVE..f64::INFINITY).contains(&camera.pixel_aspect);
        if sane_view && sane_lens && sane_planes && sane_film && camera.axes()[2].is_finite() {
            return Ok(());
        }
        Err(Error::new(format!("this camera can take no picture: {camera:?}"))
            .help("`from` and `to` must differ, the field of view and the focus distance must be positive, and `near` less than `far`"))
    }

    /// A checked `camera`, for a picture of `width` by `height` pixels in a world with these `obstacles`.
    pub fn new(camera: &Camera, [width, height]: [u32; 2], space: &Space, obstacles: &[Obstacle]) -> Self {
        let [right, up, forward] = camera.axes();
        let from = space.point(camera.from);
        let projection = camera.projection;
        let focus = camera.focus_distance.unwrap_or(camera.from.distance(camera.to)) * space.scale;
        let pixels = |field| f64::from(if matches!(field, FieldOfView::Vertical(_)) { height } else { width });
        let shift = DVec2::from(camera.shift) * f64::from(width);
        let corner = glam::UVec2::new(width, height).as_dvec2() / 2.0 + shift.abs();
        let to_corner = (corner * DVec2::new(1.0, camera.pixel_aspect)).length();
        let free = |radius, slope| free_distance(obstacles, (from, forward), radius, slope);
        let (pitch, radius, skipped) = match projection {
            Projection::Perspective(field) => {
                let pitch = 2.0 * libm::tan(degrees(field).to_radians() / 2.0) / pixels(field);
                let radius = camera.aperture / 2.0 * space.scale;
                (pitch, radius, free(radius, pitch * to_corner + radius / focus))
            }
            Projection::Orthographic { height: length } => {
                let pitch = length * space.scale / f64::from(height);
                (pitch, 0.0, free(pitch * to_corner, 0.0))
            }
            Projection::Angular(field) => (degrees(field) / 360.0 / pixels(field), 0.0, 0.0),
        };
        let skipped = f64::max(skipped, camera.near * space.scale);
        let depth = camera.far.map(|far| (far * space.scale - skipped).clamp(0.0, FAR.into()) as f32);
        let axes = DMat3::from_cols(right, up, forward).as_mat3();
        let start =
            if matches!(projection, Projection::Angular(_)) { from } else { from + forward * skipped }.as_vec3();
        let is_parallel = matches!(projection, Projection::Orthographic { .. });
        let eye = if is_parallel { (-forward).extend(0.0) } else { from.extend(1.0) }.as_vec4();
        let vertical_pitch = (pitch * camera.pixel_aspect) as f32;
        let [pitch, skipped, radius, focus] = [pitch, skipped, radius, focus].map(|length| length as f32);
        Self {
            projection,
            axes,
            pitch,
            vertical_pitch,
            shift: shift.as_vec2(),
            start,
            skipped,
            depth,
            eye,
            radius,
            focus,
        }
    }

    /// Where the ray along its axis starts.
    pub fn start(&self) -> Vec3 {
        self.start
    }

    /// The way from `point` towards the camera, of any length.
    #[inline(always)]
    pub fn towards_eye<W: Width>(&self, point: Vector<W>) -> Vector<W> {
        Vector::splat(point.x.w(), self.eye.truncate()) - point * self.eye.w
    }

    /// The distance along its rays at which those of one pixel lie closest together.
    pub fn waist(&self) -> f32 {
        if self.radius > 0.0 { (self.focus - self.skipped).max(0.0) } else { 0.0 }
    }

    /// How much of a ray with this direction lies between the camera and its start.
    #[inline(always)]
    pub fn skipped<W: Width>(&self, direction: Vector<W>) -> Float<W> {
        self.skipped / self.advance(direction)
    }

    /// A measure of how far along a ray a point lies, whose steps are as long as a pixel is wide there.
    #[inline(always)]
    pub fn depth_in_pixels<W: Width>(&self, direction: Vector<W>, distance: Float<W>) -> Float<W> {
        // Narrower pixels would only magnify the rounding of f32.
        let angle = match self.projection {
            Projection::Orthographic { .. } => return (distance / self.pitch).min(1e12),
            Projection::Perspective(_) => self.pitch.max(1e-5),
            Projection::Angular(_) => (self.pitch * std::f32::consts::TAU).max(1e-5),
        };
        ((distance + self.skipped(direction)) / self.focus).clamp(1e-30, 1e30).ln() / angle
    }

    /// The first and last column and row of a picture of `size` that may see into a box; none if that is not known.
    /// If no pixel does, the first lie past the last.
    pub fn project(&self, bounds: &Aabb, size: [u32; 2]) -> Option<[DVec2; 2]> {
        /// What lies in the plane of the lens counts as this far ahead, and so lands far outside the picture.
        const LEAST_DEPTH: f64 = 1e-60;
        let is_parallel = match self.projection {
            Projection::Perspective(_) => false,
            Projection::Orthographic { .. } => true,
            Projection::Angular(_) => return None,
        };
        let to_view = self.axes.as_dmat3().transpose();
        let corners: [DVec3; 8] = std::array::from_fn(|corner| {
            let is_high = BVec3::new(corner & 1 > 0, corner & 2 > 0, corner & 4 > 0);
            to_view * (Vec3::select(is_high, bounds.max(), bounds.min()).as_dvec3() - self.start.as_dvec3())
        });
        if !corners.iter().all(|corner| corner.is_finite()) {
            return None;
        }
        // More than a ray is off by rounding.
        let error = 1e-6 * corners.iter().fold(0.0, |most, corner| corner.length_squared().max(most)).sqrt();
        let corners = corners.map(|view| view.with_z(if is_parallel { 1.0 } else { view.z + f64::from(self.skipped) }));
        let mut low = DVec2::INFINITY;
        let mut high = DVec2::NEG_INFINITY;
        let mut include = |view: DVec3| {
            let depth = view.z.max(LEAST_DEPTH);
            let per_length = 1.0 / (depth * Vec2::new(self.pitch, self.vertical_pitch).as_dvec2());
            let confusion = f64::from(self.radius) * (1.0 - depth / f64::from(self.focus)).abs();
            let place = DVec2::new(view.x, -view.y) * per_length;
            // Beside these, a pixel's own width.
            let slack = 1.5 + (error + if self.radius > 0.0 { confusion } else { 0.0 }) * per_length;
            low = low.min(place - slack);
            high = high.max(place + slack);
        };
        for (at, &corner) in corners.iter().enumerate().filter(|(_, corner)| corner.z > -error) {
            include(corner);
            // The box is cut off at the plane of the lens.
            for behind in [1, 2, 4].map(|axis| corners[at ^ axis]).into_iter().filter(|it| corner.z > 0.0 && it.z < 0.0)
            {
                include(corner.lerp(behind, corner.z / (corner.z - behind.z)).with_z(0.0));
            }
        }
        let middle = glam::UVec2::from(size).as_dvec2() / 2.0;
        let axis = middle + (self.shift * Vec2::new(-1.0, 1.0)).as_dvec2();
        Some([axis + low, axis + high])
    }

    /// About how wide a pixel is at the far side of a box; 0 if that is not known.
    pub fn pixel_width(&self, bounds: &Aabb) -> f32 {
        let forward = self.axes.z_axis;
        let depth = (bounds.center() - self.start).dot(forward) + bounds.size().dot(forward.abs()) / 2.0 + self.skipped;
        match self.projection {
            Projection::Perspective(_) => depth * self.pitch,
            Projection::Orthographic { .. } => self.pitch,
            Projection::Angular(_) => 0.0,
        }
    }

    /// How far a ray with this direction goes from its start.
    #[inline(always)]
    pub fn reach<W: Width>(&self, direction: Vector<W>) -> Float<W> {
        match self.depth {
            Some(depth) => (depth / self.advance(direction)).min(FAR),
            None => direction.x.w().splat(FAR),
        }
    }

    /// The depth that a ray with this direction gains in a unit of its length.
    #[inline(always)]
    fn advance<W: Width>(&self, direction: Vector<W>) -> Float<W> {
        let w = direction.x.w();
        let is_angular = matches!(self.projection, Projection::Angular(_));
        if is_angular { w.splat(1.0) } else { direction.dot(Vector::splat(w, self.axes.z_axis)).max(1e-9) }
    }

    /// The origin and direction of the ray that lies `x` pixels right of the view's middle and `y` above it.
    #[inline(always)]
    pub fn ray<W: Width>(&self, x: Float<W>, y: Float<W>, sampler: Sampler<W>) -> (Vector<W>, Vector<W>) {
        let w = x.w();
        let x = (x + self.shift.x) * self.pitch;
        let y = (y + self.shift.y) * self.vertical_pitch;
        let right = Vector::splat(w, self.axes.x_axis);
        let up = Vector::splat(w, self.axes.y_axis);
        let start = Vector::splat(w, self.start);
        let forward = Vector::splat(w, self.axes.z_axis);
        let film = (right * x).along(up, y);
        match self.projection {
            Projection::Perspective(_) => {
                let mut origin = start.along(film, w.splat(self.skipped));
                let mut direction = forward + film;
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
                let (sideways, ahead) = x.sin_cos_turns();
                let (upward, level) = y.sin_cos_turns();
                let direction =
                    Vector::new(sideways * level, upward, ahead * level).transformed(&self.axes).renormalized();
                (start.along(direction, w.splat(self.skipped)), direction)
            }
        }
    }
}

fn degrees(field: FieldOfView) -> f64 {
    let (FieldOfView::Vertical(degrees) | FieldOfView::Horizontal(degrees)) = field;
    degrees
}
