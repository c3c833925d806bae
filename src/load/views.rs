//! Many cameras for one still: an orbit, or those of a file.

use super::{
    Loader, Shot,
    camera_path::{Angles, CameraPath, Compass},
    framing::{Margin, both_ways},
    loader::Extract,
    particles::Purpose,
    reach,
    subject::Subject,
};
use crate::{
    Error, ErrorKind, Notice, Result,
    figure::Sight,
    formats::cameras::{self, CameraEntry},
    scene::{self, KeyError, Scene},
    stage::{Camera, Light, Part, Projection, Stage},
};
use glam::{DMat3, DVec3};
use std::path::Path;

/// The turn from one point of a Fibonacci spiral to the next, in degrees.
const GOLDEN_ANGLE: f64 = 137.507_764_050_037_85;
/// The subject's radius is measured in this many directions. Between them it is at most 3% more, for which the margin has room.
const RADII: u32 = 128;
/// A parallel view stands this many radii away, so that the rays at the picture's foot start above a floor.
const PARALLEL_DISTANCE: f64 = 20.0;
const SUBJECT_IS_BEHIND: &str = "the subject is behind every camera\n\
    help: a camera looks along its -z with y up; if the matrices have OpenCV's axes, negate their second and third columns";

/// The cameras of `[views]`, as far as they are known before the scene is loaded.
pub(crate) enum Viewpoints {
    Orbit(u32),
    Given(Vec<Camera>),
}

/// A ball around the subject.
struct Ball {
    center: DVec3,
    radius: f64,
    /// The height of the floor or the ground under it, if there is any.
    ground: Option<f64>,
}

impl Viewpoints {
    pub fn count(&self) -> usize {
        match self {
            Self::Orbit(count) => *count as usize,
            Self::Given(cameras) => cameras.len(),
        }
    }
}

impl Loader {
    /// The scene's `[views]`, if it has any. Only their own file is read.
    pub(crate) fn viewpoints(&mut self) -> Result<Option<Viewpoints>> {
        let views = &self.scene.views;
        if let Some(file) = views.file.clone() {
            return Ok(Some(Viewpoints::Given(self.read_cameras(&file)?)));
        }
        if views.matrices.is_empty() {
            return Ok(views.orbit.map(Viewpoints::Orbit));
        }
        let blame = |error: KeyError| self.scene.source.blame(error);
        if is_parallel(&self.scene) && self.scene.camera.height.is_none() {
            let message = "the matrices do not say how much a parallel view holds";
            return Err(blame(KeyError::at(&["camera", "projection"], message, "set camera.height")));
        }
        let lens = facing(&self.scene, DVec3::ZERO, 1.0).at(&[], 0).map_err(blame)?;
        let place = |(index, rows)| {
            let locate = |error| KeyError::new(&[], error).under(index).under("matrices").under("views");
            cameras::placed(&lens, rows).map_err(|error| blame(locate(error)))
        };
        Ok(Some(Viewpoints::Given(views.matrices.iter().enumerate().map(place).collect::<Result<_>>()?)))
    }

    /// The still, lit alike for all `viewpoints`, and the camera of each.
    pub(crate) fn views(&mut self, viewpoints: &Viewpoints) -> Result<(Shot, Vec<Camera>)> {
        let (mut shot, focus) = self.uncleared_still()?;
        if !self.scene.views.light_follows_camera {
            fix_lights(&mut shot.stage, &shot.camera);
        }
        let ball = Ball::around(&self.scene, &mut shot.stage, focus.as_deref());
        let cameras = match viewpoints {
            Viewpoints::Orbit(count) => {
                let margin = Margin::new(&self.scene, !shot.legends.is_empty(), false);
                orbit(&self.scene, *count, &ball, margin).map_err(|error| self.scene.source.blame(error))?
            }
            Viewpoints::Given(cameras) => {
                if cameras.iter().all(|camera| ball.depth_for(camera) < -ball.radius) {
                    self.notices.push(Notice::Warning(SUBJECT_IS_BEHIND.into()));
                }
                cameras.iter().map(|camera| focused(camera, &ball)).collect()
            }
        };
        Ok((shot, cameras))
    }

    /// The still and its focus. No way to that is cleared, as each view would need another.
    fn uncleared_still(&mut self) -> Result<(Shot, Option<Vec<Part>>)> {
        if !self.has_focus() {
            return Ok((self.still()?, None));
        }
        self.keep_what_is_read(true);
        let focus = self.contents(self.scene.animation.frame, Purpose::Still, Extract::All, Sight::Framing)?.focus;
        let selections: Vec<_> = self.scene.particles.iter_mut().map(|given| given.focus.take()).collect();
        let shot = self.still();
        self.scene.particles.iter_mut().zip(selections).for_each(|(given, selection)| given.focus = selection);
        Ok((shot?, focus))
    }

    /// The file's cameras, scaled to the picture's width, with the aperture and the planes of `[camera]`.
    fn read_cameras(&mut self, file: &Path) -> Result<Vec<Camera>> {
        let entries = cameras::read(file)?;
        if let Some(index) = entries.iter().position(|entry| entry.is_distorted && !self.scene.views.ignore_distortion)
        {
            return Err(Error::new(format!("frame {index}: its lens distorts, and only pinholes are rendered"))
                .with_kind(ErrorKind::Unsupported)
                .in_file(file)
                .help("give the cameras of the undistorted pictures, or --set views.ignore_distortion=true"));
        }
        let [width, height] = self.scene.image.size();
        let rows_at_this_width = |[across, down]: [u32; 2]| f64::from(down) * f64::from(width) / f64::from(across);
        let has_other_shape = |size: &[u32; 2]| (rows_at_this_width(*size) - f64::from(height)).abs() > 1.0;
        if let Some([across, down]) = entries.iter().filter_map(|entry| entry.size).find(has_other_shape) {
            self.notices.push(Notice::Warning(format!(
                "{} has pictures of {across}x{down}, so at {width}x{height} its views keep only their width",
                file.display()
            )));
        }
        let has_assumed_size =
            |entry: &CameraEntry| !entry.is_size_stated && entry.size.unwrap_or(cameras::USUAL_SIZE) == [width, height];
        if entries.iter().all(has_assumed_size) {
            let chosen = format!("it states no size, so the pictures have {width}x{height}");
            self.notices.push(Notice::guess(chosen, "--size").in_file(file));
        }
        let scene::Camera { aperture, near, far, zoom, projection, .. } = self.scene.camera;
        for (key, is_set) in [("zoom", zoom != 1.0), ("projection", projection.is_some())] {
            if is_set {
                let warning = format!("its cameras have their own lenses, so camera.{key} (--{key}) does nothing");
                self.notices.push(Notice::Warning(warning).in_file(file));
            }
        }
        let fitted = |entry: &CameraEntry| {
            let mut camera = Camera { aperture, near: near.unwrap_or(0.0), far, ..entry.camera };
            if let (Projection::Orthographic { height: length }, Some(size)) = (&mut camera.projection, entry.size) {
                *length *= f64::from(height) / rows_at_this_width(size);
            }
            camera
        };
        Ok(entries.iter().map(fitted).collect())
    }
}

impl Ball {
    fn around(scene: &Scene, stage: &mut Stage, focus: Option<&[Part]>) -> Self {
        let compass = Compass::new(scene.camera.up.into());
        // The floor was laid last, and is no part of the subject.
        let floor = scene.floor.as_ref().and_then(|_| stage.quads.pop());
        let whole = || Subject::of(stage, compass.up).framed_by(&scene.camera);
        let subject = focus.map_or_else(whole, Subject::of_parts);
        let middle = || Some(reach::box_within(&subject.reach(&both_ways(DVec3::AXES))).center());
        let center = scene.camera.to.map(DVec3::from).or_else(middle).filter(|it| it.is_finite()).unwrap_or_default();
        let directions: Vec<_> = spiral(RADII, [-90.0, 90.0]).map(|angles| compass.axes(angles)[2]).collect();
        let radii = subject.reach(&directions).into_iter().zip(directions).map(|(reach, way)| reach - center.dot(way));
        let radius = Some(radii.fold(0.0, f64::max)).filter(|radius| radius.is_normal()).unwrap_or(1.0);
        let ground = floor.as_ref().map(|floor| floor.corner.dot(compass.up)).or(subject.ground);
        stage.quads.extend(floor);
        Self { center, radius, ground }
    }

    /// How far its centre is in front of `camera`.
    fn depth_for(&self, camera: &Camera) -> f64 {
        (self.center - camera.from).dot(camera.axes()[2])
    }
}

/// `count` directions that share equally the band of a sphere between two elevations, from the top down.
fn spiral(count: u32, elevations: [f64; 2]) -> impl Iterator<Item = Angles> {
    let [low, high] = elevations.map(|degrees| libm::sin(degrees.to_radians()));
    (0..count).map(move |index| {
        let height = high + (low - high) * (f64::from(index) + 0.5) / f64::from(count);
        [f64::from(index) * GOLDEN_ANGLE % 360.0, libm::asin(height).to_degrees()]
    })
}

fn orbit(scene: &Scene, count: u32, ball: &Ball, margin: Margin) -> Result<Vec<Camera>, KeyError> {
    let unit = facing(scene, ball.center, 1.0);
    let [across, down] = unit.slopes();
    let slope = (across * margin.fill[0]).min(down * margin.fill[1]);
    // The sides of the view touch the ball.
    let fitting = if is_parallel(scene) { PARALLEL_DISTANCE } else { libm::hypot(1.0, slope) / slope };
    let distance = scene.views.distance.unwrap_or(fitting * ball.radius);
    let mut path = facing(scene, ball.center, distance);
    if is_parallel(scene) {
        path.keys.height.get_or_insert(2.0 * ball.radius * down / slope);
    }
    let above = |ground: f64| ((ground - ball.center.dot(path.compass().up)) / distance).clamp(0.0, 1.0);
    let lowest = ball.ground.map_or(-90.0, |ground| libm::asin(above(ground)).to_degrees());
    let camera = |[azimuth, elevation]: Angles| {
        path.azimuth = Some(azimuth);
        path.elevation = Some(elevation);
        path.at(&[], 0)
    };
    spiral(count, scene.views.elevations.unwrap_or([lowest, 90.0])).map(camera).collect()
}

/// The lens of `[camera]`, at `distance` in front of `target`.
fn facing(scene: &Scene, target: DVec3, distance: f64) -> CameraPath {
    CameraPath {
        // The scene's distance of focus suits only the place of its own camera.
        keys: scene::Camera { focus_distance: None, ..scene.camera.clone() },
        from: (target + Compass::new(scene.camera.up.into()).front * distance).into(),
        to: target.into(),
        azimuth: None,
        elevation: None,
        turn: 0.0,
        aspect: f64::from(scene.image.width) / f64::from(scene.image.height),
    }
}

fn is_parallel(scene: &Scene) -> bool {
    scene.camera.projection == Some(scene::Projection::Orthographic)
}

/// `camera`, looking to the point on its axis that is as deep as the subject.
fn focused(camera: &Camera, ball: &Ball) -> Camera {
    let forward = camera.axes()[2];
    let depth = ball.depth_for(camera).max(ball.radius);
    Camera { to: camera.from + forward * depth, ..*camera }
}

/// Leaves the lights that follow the camera where they are for this `camera`.
fn fix_lights(stage: &mut Stage, camera: &Camera) {
    let [right, up, forward] = camera.axes();
    for light in &mut stage.lights {
        if let Light::Sun { direction, follows_camera: follows_camera @ true, .. } = light {
            *direction = DMat3::from_cols(right, up, -forward) * *direction;
            *follows_camera = false;
        }
    }
}
