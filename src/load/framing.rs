//! Fits the camera to the subject, and lays the floor under it.
//!
//! All that this needs to know of a subject is how far it reaches in a few directions: along the axes,
//! and across the four sides of each view. Reaches of several frames combine by taking the greatest.

use super::{
    camera_path::{Angles, CameraPath, Compass, THREE_QUARTER},
    reach::greatest,
    subject::Subject,
};
use crate::{
    Notice,
    overlay::{Annotations, Insets, Settled},
    scene::{self, KeyError, Projection, Scene, Vector},
    stage::{Camera, MaterialId, Part, Quad, Stage},
};
use glam::DVec3;
use serde::{Deserialize, Serialize};

/// The share of the picture's width or height that the subject fills.
const FILL: f64 = 0.92;
/// The share of its width when a colour bar, and nothing else, is written on it.
const FILL_BESIDE_LEGEND: f64 = 0.72;
/// A moving camera is fitted at this many frames.
const MOVING_VIEWS: usize = 24;
/// Between those, the subject may reach a little farther.
const BETWEEN_VIEWS: f64 = 0.98;
/// The floor's edge over the subject's diagonal.
const FLOOR_SIZE: f64 = 200.0;

/// What stays the same in every frame.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Layout {
    pub camera: CameraPath,
    /// Its corner and its two edges.
    floor: Option<[Vector; 3]>,
    /// The most particles that a frame has outside the framing.
    outliers: usize,
    /// The frames in which the simulation has blown up, and which had no say.
    #[serde(default)]
    pub blown_up: Vec<usize>,
    /// The middle of the subject.
    #[serde(default)]
    center: Vector,
    /// What the annotations of a movie keep to.
    #[serde(default)]
    pub annotations: Option<Settled>,
}

/// The room that is left around the subject.
#[derive(Clone, Copy)]
pub(super) struct Margin {
    /// The most of the picture's width and height that the subject fills.
    pub fill: [f64; 2],
    /// Whether it may have to give up more, to what is written on the picture.
    may_grow: bool,
}

/// How a camera holds the subject.
#[derive(Clone, Copy)]
struct Fit {
    /// Its distance, or for a parallel view half its height.
    extent: f64,
    /// How far it is moved to the right and upward.
    shift: [f64; 2],
}

/// The measurements of a subject, over one frame or several.
pub(super) struct Survey {
    camera: CameraPath,
    margin: Margin,
    /// Right, up and backward of each view that must hold the subject.
    views: Vec<[DVec3; 3]>,
    /// Six for the compass, then six for each view: both ways along each of three axes. A view's first
    /// four lean back to be square to its sides. If the margin may grow, those four follow for each view, upright.
    directions: Vec<DVec3>,
    reach: Vec<f64>,
    outliers: usize,
    /// How far all that lies around a focus reaches along the compass, for the floor to lie under it.
    around_focus: Option<Vec<f64>>,
}

impl Margin {
    /// With `is_fixed`, a colour bar gets one width however much it needs.
    pub fn new(scene: &Scene, has_color_bar: bool, is_fixed: bool) -> Self {
        match scene.is_annotated() {
            false if has_color_bar => Self { fill: [FILL_BESIDE_LEGEND, FILL], may_grow: !is_fixed },
            may_grow => Self { fill: [FILL; 2], may_grow },
        }
    }
}

impl Layout {
    /// Tells `annotations` what only the framing knows.
    pub fn apply_to(&self, annotations: &mut Annotations) {
        annotations.ruler.iter_mut().for_each(|ruler| ruler.subject = self.center.into());
        self.annotations.iter().for_each(|settled| annotations.keep_to(settled));
    }

    pub fn floor(&self, material: MaterialId) -> Option<Quad> {
        let [corner, u, v] = self.floor?.map(DVec3::from);
        Some(Quad { corner, u, v, material })
    }

    /// What was left outside the framing.
    pub fn note(&self) -> Option<Notice> {
        let particles = match self.outliers {
            0 => None,
            1 => Some("1 particle lies far from the rest, and is left outside the framing".to_owned()),
            count => Some(format!("{count} particles lie far from the rest, and are left outside the framing")),
        };
        let frames = match self.blown_up[..] {
            [] => None,
            [frame] => Some(format!("frame {frame} has blown up, and is left out of the framing and colour range")),
            [first, ..] => Some(format!(
                "{} frames from frame {first} on have blown up, and are left out of the framing and colour range",
                self.blown_up.len()
            )),
        };
        let chosen = particles.into_iter().chain(frames).reduce(|first, second| format!("{first}; {second}"))?;
        Some(Notice::guess(chosen, "--set camera.frame_outliers=true"))
    }

    /// Whether `parts` reach out of a picture that was framed to hold them. What a zoom cuts off is meant to be.
    pub fn is_left_by(&self, parts: &[Part], scene: &Scene, frame: usize) -> bool {
        let keys = &self.camera.keys;
        let is_placed = keys.from.is_some() || scene.keyframes.iter().any(|key| key.from.or(key.to).is_some());
        if is_placed || scene.camera.height.is_some() || keys.zoom > 1.0 || self.blown_up.contains(&frame) {
            return false;
        }
        let Ok(camera) = self.camera.at(&scene.keyframes, frame) else { return false };
        let [right, up, forward] = camera.axes();
        let (slopes, half_size) = match keys.height.filter(|_| keys.projection == Some(Projection::Orthographic)) {
            Some(height) => ([0.0; 2], [self.camera.aspect, 1.0].map(|side| side * height / 2.0)),
            None => (self.camera.slopes(), [0.0; 2]),
        };
        let normals = side_normals([right, up, -forward], slopes.map(|slope| slope / keys.zoom));
        let leaves = |subject: &Subject| {
            let mut sides = subject.reach(&normals).into_iter().zip(normals).enumerate();
            sides.any(|(side, (reach, normal))| reach - camera.from.dot(normal) > half_size[side / 2] / keys.zoom)
        };
        let subject = Subject::of_parts(parts);
        leaves(&subject) && leaves(&subject.framed_by(keys))
    }
}

impl Survey {
    /// Chooses the views for a movie of `frames`, and measures `stage`, or only its `focus`.
    pub fn new(
        scene: &Scene,
        cameras: &[Camera],
        frames: usize,
        margin: Margin,
        stage: &Stage,
        focus: Option<&[Part]>,
    ) -> Result<Self, KeyError> {
        let keys = with_file_camera(&scene.camera, cameras)?;
        let compass = Compass::new(keys.up.into());
        let named = keys.view.map(|view| compass.named(view));
        let azimuth = keys.azimuth.or(named.map(|named| named[0]));
        let elevation = keys.elevation.or(named.map(|named| named[1]));
        let aspect = f64::from(scene.image.width) / f64::from(scene.image.height);
        let turn = scene.animation.turntable / frames as f64;
        let camera = CameraPath { keys, from: [0.0; 3], to: [0.0; 3], azimuth, elevation, turn, aspect };
        let mut survey = Self {
            camera,
            margin,
            views: Vec::new(),
            directions: Vec::new(),
            reach: Vec::new(),
            outliers: 0,
            around_focus: None,
        };
        let is_placed = survey.camera.keys.from.is_some() && survey.camera.keys.to.is_some();
        if is_placed && scene.floor.is_none() && !scene.image.scale_bar {
            return Ok(survey);
        }
        let whole = || Subject::of(stage, compass.up).framed_by(&survey.camera.keys);
        let subject = focus.map_or_else(whole, Subject::of_parts);
        let axes = both_ways([compass.right, compass.up, compass.front]);
        survey.around_focus = focus.and(scene.floor.as_ref()).map(|_| whole().reach(&axes));
        survey.outliers = subject.outliers();
        if survey.camera.keys.from.is_none() {
            survey.choose_views(scene, frames, &subject);
        }
        survey.directions = axes.into();
        for &view @ [_, _, backward] in &survey.views {
            survey.directions.extend(side_normals(view, survey.slopes()));
            survey.directions.extend([backward, -backward]);
        }
        if margin.may_grow {
            survey.directions.extend(survey.views.iter().flat_map(|&view| side_normals(view, [0.0; 2])));
        }
        survey.reach = subject.reach(&survey.directions);
        Ok(survey)
    }

    /// Makes room for the `parts` of another frame too, and gives their own reach.
    pub fn include(&mut self, parts: &[Part]) -> Vec<f64> {
        if self.directions.is_empty() {
            return Vec::new();
        }
        let subject = Subject::of_parts(parts).framed_by(&self.camera.keys);
        self.outliers = self.outliers.max(subject.outliers());
        let further = subject.reach(&self.directions);
        self.reach = greatest(&self.reach, &further);
        further
    }

    /// The framing that leaves free the best one of `insets`.
    pub fn finish(mut self, scene: &Scene, insets: &[Insets]) -> Layout {
        let compass = self.camera.compass();
        let size = diagonal(&self.reach);
        let center = size.map_or(DVec3::ZERO, |_| middle([compass.right, compass.up, compass.front], &self.reach));
        let to = self.camera.keys.to.map(DVec3::from);
        let from = self.camera.keys.from.map(DVec3::from);
        let (eye, target) = match (from, size) {
            (Some(from), _) => {
                let ahead = size.map(|_| center).filter(|&center| center != from).unwrap_or(from - compass.front);
                (from, to.unwrap_or(ahead))
            }
            (None, None) => (to.unwrap_or(center) + self.views[0][2], to.unwrap_or(center)),
            (None, Some(size)) => {
                let own_middle = (self.views.len() == 1).then(|| middle(self.views[0], &self.reach[6..]));
                let may_shift = to.is_none() && own_middle.is_some();
                self.fit(to.or(own_middle).unwrap_or(center), may_shift, size, insets)
            }
        };
        self.camera.from = eye.into();
        self.camera.to = target.into();
        if from.is_none() && scene.keyframes.iter().any(|keyframe| keyframe.from.is_some()) {
            // The framed view is only where the flight begins.
            self.camera.azimuth = None;
            self.camera.elevation = None;
        }
        let floor = scene.floor.as_ref().map(|floor| {
            let reach = self.around_focus.as_ref().unwrap_or(&self.reach);
            let size = diagonal(reach);
            // A base that lay exactly in the floor would flicker through it.
            let height = floor.height.unwrap_or_else(|| size.map_or(0.0, |size| -reach[3] - 1e-4 * size));
            let [u, v] = [compass.front, compass.right].map(|axis| axis * FLOOR_SIZE * size.unwrap_or(1.0));
            let under = center.reject_from_normalized(compass.up) + compass.up * height;
            [under - (u + v) / 2.0, u, v].map(Vector::from)
        });
        Layout {
            camera: self.camera,
            floor,
            outliers: self.outliers,
            blown_up: Vec::new(),
            center: center.into(),
            annotations: None,
        }
    }

    fn choose_views(&mut self, scene: &Scene, frames: usize, subject: &Subject) {
        let compass = self.camera.compass();
        let usual = if self.camera.angles().contains(&None) { usual_angles(&compass, subject) } else { THREE_QUARTER };
        let start = [0, 1].map(|which| self.camera.angles()[which].unwrap_or(usual[which]));
        [self.camera.azimuth, self.camera.elevation] = start.map(Some);
        let count = frames.min(MOVING_VIEWS);
        let sampled = (0..count).map(|view| ((frames - 1) as f64 * view as f64 / (count - 1).max(1) as f64) as usize);
        let mut angles: Vec<_> =
            sampled.filter_map(|frame| self.camera.angles_at(&scene.keyframes, frame, start)).collect();
        angles.dedup();
        self.views = angles.into_iter().map(|angles| compass.axes(angles)).collect();
    }

    /// How steeply the sides of the part of the view that the subject may fill lean outward.
    fn slopes(&self) -> [f64; 2] {
        let is_parallel = self.camera.keys.projection == Some(Projection::Orthographic);
        [0, 1].map(|side| if is_parallel { 0.0 } else { self.camera.slopes()[side] * self.margin.fill[side] })
    }

    /// Where the camera stands and looks to, so that every view holds the subject. A parallel view gets its height too.
    fn fit(&mut self, to: DVec3, may_shift: bool, size: f64, insets: &[Insets]) -> (DVec3, DVec3) {
        let greatest = |first: usize| {
            let each = (0..self.views.len()).map(|view| 6 + 6 * view + first);
            each.map(|at| self.beyond(at, to).max(self.beyond(at + 1, to))).fold(0.0, f64::max)
        };
        let [across, down, depth] = [0, 2, 4].map(greatest);
        let [slope_across, slope_down] = self.slopes();
        let fill = self.margin.fill;
        let usual = match slope_across > 0.0 {
            true => (across / slope_across).max(down / slope_down),
            false => (across / fill[0] / self.camera.aspect).max(down / fill[1]),
        };
        let insets = if self.margin.may_grow { insets } else { &[] };
        let best = |may_shift| {
            insets
                .iter()
                .map(|&insets| self.fit_within(insets, to, may_shift))
                .min_by(|a, b| a.extent.total_cmp(&b.extent))
        };
        // What covers nothing changes nothing.
        let is_covered = best(false).is_some_and(|centred| centred.extent > usual * (1.0 + 1e-9));
        let Fit { extent, shift } =
            best(may_shift).filter(|_| is_covered).unwrap_or(Fit { extent: usual, shift: [0.0; 2] });
        let [right, up, backward] = self.views[0];
        let to = if is_covered { to + right * shift[0] + up * shift[1] } else { to };
        if slope_across > 0.0 {
            return (to + backward * extent.max(depth + 0.01 * size), to);
        }
        self.camera.keys.height.get_or_insert(2.0 * extent.max(1e-6 * size));
        // Far enough that the rays at the picture's foot start above a floor.
        (to + backward * (depth + 10.0 * size), to)
    }

    /// The nearest camera that looks to `to`, or beside it if it `may_shift`, and leaves the `insets` free.
    fn fit_within(&self, insets: Insets, to: DVec3, may_shift: bool) -> Fit {
        let views = self.views.len();
        let is_parallel = self.slopes()[0] == 0.0;
        let whole = if is_parallel { [self.camera.aspect, 1.0] } else { self.camera.slopes() };
        // How far the subject lies beyond each side, and how fast the side moves out as the camera draws back.
        let sides = [0, 1, 2, 3].map(|side| {
            let fill = self.margin.fill[side / 2];
            let free = (1.0 - 2.0 * f64::from(insets[side])) * if views > 1 { BETWEEN_VIEWS } else { 1.0 };
            let lean = (free / fill).min(1.0);
            // Reach is convex in the lean of a side, so it is at most what lies between the two that were measured.
            let beyond = |view: usize| {
                let upright = self.beyond(6 + 6 * views + 4 * view + side, to);
                upright + (self.beyond(6 + 6 * view + side, to) - upright) * lean
            };
            ((0..views).map(beyond).fold(f64::NEG_INFINITY, f64::max), whole[side / 2] * fill * lean)
        });
        if !may_shift {
            let extent = sides.iter().map(|(beyond, rate)| beyond / rate).fold(0.0, f64::max);
            return Fit { extent, shift: [0.0; 2] };
        }
        let pairs = [0, 2].map(|side| [sides[side], sides[side + 1]]);
        let extent = pairs.iter().map(|[near, far]| (near.0 + far.0) / (near.1 + far.1)).fold(0.0, f64::max);
        Fit { extent, shift: pairs.map(|[near, far]| (near.0 - far.0 - extent * (near.1 - far.1)) / 2.0) }
    }

    /// How far the subject reaches past `to` in the direction with this number.
    fn beyond(&self, direction: usize, to: DVec3) -> f64 {
        self.reach[direction] - to.dot(self.directions[direction])
    }
}

/// Three-quarter, but face on for a 2D simulation, and from higher up for a sheet that lies flat.
fn usual_angles(compass: &Compass, subject: &Subject) -> Angles {
    if subject.is_empty() {
        return [0.0, 0.0];
    }
    let size = subject.core_size();
    let thinnest = DVec3::AXES[size.min_position()];
    let median = size.element_sum() - size.min_element() - size.max_element();
    let is_flat = size.min_element() < 1e-3 * median && median > 1e-3 * size.max_element();
    if is_flat && subject.is_all_particles() {
        compass.angles(thinnest * thinnest.dot(compass.right + compass.up + compass.front).signum())
    } else if is_flat && thinnest.dot(compass.up).abs() > 0.9 {
        [THREE_QUARTER[0], 50.0]
    } else {
        THREE_QUARTER
    }
}

/// The camera's keys, with those that it leaves open taken from the file's camera that it names.
pub(super) fn with_file_camera(keys: &scene::Camera, cameras: &[Camera]) -> Result<scene::Camera, KeyError> {
    let Some(index) = keys.file_camera else { return Ok(keys.clone()) };
    let camera = cameras.get(index as usize).ok_or_else(|| {
        let message = format!("there is no camera {index}: the mesh files have {}", cameras.len());
        KeyError::at(&["camera", "file_camera"], message, "count from 0, or leave it out for a framed view")
    })?;
    let own = scene::Camera::from(*camera);
    // A camera that is only tilted can keep the scene's `up`, and so a level floor and turntable.
    let is_level = Camera { up: keys.up.into(), ..*camera }.axes()[0].abs_diff_eq(camera.axes()[0], 1e-5);
    let field = if keys.vfov.or(keys.hfov).is_some() { keys } else { &own };
    Ok(scene::Camera {
        projection: keys.projection.or(own.projection),
        from: keys.from.or(own.from),
        to: keys.to.or(own.to),
        up: if is_level { keys.up } else { own.up },
        vfov: field.vfov,
        hfov: field.hfov,
        height: keys.height.or(own.height),
        // The file's planes were set for where its camera stands.
        near: keys.near.or(own.near.filter(|_| keys.from.is_none())),
        far: keys.far.or(own.far.filter(|_| keys.from.is_none())),
        ..keys.clone()
    })
}

/// What points out of the right, left, top and bottom of a view whose sides lean outward by `slopes`.
fn side_normals([right, up, backward]: [DVec3; 3], slopes: [f64; 2]) -> [DVec3; 4] {
    let [across, down] = slopes.map(|slope| backward * slope);
    [right + across, -right + across, up + down, -up + down]
}

pub(super) fn both_ways([a, b, c]: [DVec3; 3]) -> [DVec3; 6] {
    [a, -a, b, -b, c, -c]
}

/// That of the box which `reach` starts with, if it has a size.
pub(super) fn diagonal(reach: &[f64]) -> Option<f64> {
    let extent = |axis: usize| reach.get(2 * axis..2 * axis + 2).map_or(0.0, |ends| ends[0] + ends[1]);
    Some(DVec3::from_array([0, 1, 2].map(|axis| extent(axis).max(0.0))).length()).filter(|length| length.is_normal())
}

/// The point midway between the reaches both ways along each of `axes`.
fn middle(axes: [DVec3; 3], reach: &[f64]) -> DVec3 {
    axes.iter().zip(reach.chunks(2)).map(|(axis, ends)| axis * (ends[0] - ends[1]) / 2.0).sum()
}
