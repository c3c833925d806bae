//! The camera and the lights that a glTF file brings, as the defaults of its scene.

use super::{
    camera_path::{Compass, THREE_QUARTER},
    metering::{Meter, are_black, fitting_scale},
};
use crate::{
    Notice, Result,
    formats::mesh::{self, Choice, Model, Subset},
    math::to_digits,
    scene::{Background, Image, Scene},
};
use glam::DVec3;

/// Setting one of these asks for a framed view.
const VIEW_KEYS: [&str; 11] =
    ["from", "to", "up", "view", "azimuth", "elevation", "zoom", "projection", "vfov", "hfov", "height"];
/// A picture that is longer than this is a mistake in the file.
const MOST_ASPECT: f64 = 16.0;
const USUAL_ASPECT: f64 = 16.0 / 9.0;
const MOST_CAMERAS_TRIED: usize = 16;
/// The shares of an animation at which a model is tried that is unseen or dark at rest, as one that enters or grows is.
const MOMENTS: [f64; 4] = [1.0, 0.5, 0.25, 0.75];

/// What a look at the model found.
#[derive(Default)]
struct Found {
    /// The camera that the user chose, or else the first that sees it.
    camera: Option<usize>,
    /// The factor that exposes its lights well, unless they leave it black.
    light_scale: Option<f64>,
}

/// Gives the automatic `scene` of one model what its file has, where `styled`, which has the user's keys, leaves that open.
///
/// Tells whether it changed anything. A fault in the file is left for the loader to report.
pub(super) fn adopt(scene: &mut Scene, styled: &Scene) -> bool {
    let ([given], []) = (&styled.meshes[..], &styled.particles[..]) else { return false };
    let sets_view = VIEW_KEYS.iter().any(|key| styled.source.sets(&["camera", key]));
    let has_many_views = styled.moves_camera() || styled.has_views();
    let wants_camera = !(sets_view || has_many_views) || styled.camera.file_camera.is_some();
    let wants_lights = matches!(styled.background, Background::Studio { .. })
        && styled.lights.is_empty()
        && !styled.source.sets(&["mesh", "0", "lights"]);
    if given.data.is_some() || !(wants_camera || wants_lights) {
        return false;
    }
    let [has_cameras, has_lights] = mesh::may_have_cameras_and_lights(&given.file);
    if !(wants_camera && has_cameras || wants_lights && has_lights) {
        return false;
    }
    let animation = given.animation.as_ref().map(|name| name.0.as_str());
    let Ok(model) = mesh::read_chosen(&given.file, Choice { animation, variant: None, skips_pictures: true }) else {
        return false;
    };
    let has_lights = wants_lights && !model.lights.is_empty();
    let side = (!has_many_views).then(|| framed_side(styled));
    let search = Search { model: &model, chosen: styled.camera.file_camera, wants_camera, has_lights, side };
    let found = search.run();

    let mut notes = Vec::new();
    if wants_camera && !model.cameras.is_empty() {
        notes.extend(adopt_camera(scene, &search, found.camera));
    }
    if has_lights {
        notes.push(adopt_lights(scene, styled, found.light_scale));
    }
    scene.source.notes.extend(notes.into_iter().map(|note| note.in_file(&given.file)));
    true
}

struct Search<'a> {
    model: &'a Model,
    chosen: Option<u32>,
    wants_camera: bool,
    has_lights: bool,
    /// The direction of the scene's one view, if that is framed.
    side: Option<DVec3>,
}

impl Search<'_> {
    fn run(&self) -> Found {
        let times = self.model.motion.iter().flat_map(|motion| MOMENTS.map(|share| Some(share * motion.seconds())));
        let mut found = Found::default();
        for time in [None].into_iter().chain(times) {
            // A pose may have nothing to trace.
            let now = self.look(time).unwrap_or_default();
            if found.camera.is_none() && now.camera.is_some() {
                found = now;
            } else {
                found.light_scale = found.light_scale.or(now.light_scale);
            }
            if (found.camera.is_some() || self.model.cameras.is_empty())
                && found.light_scale.is_some() == self.has_lights
            {
                break;
            }
        }
        found
    }

    /// At `time`, or at rest.
    fn look(&self, time: Option<f64>) -> Result<Found> {
        let model = self.model;
        let moment = model.motion.as_ref().zip(time);
        let (parts, lights) = match moment {
            Some((motion, time)) => motion.pose(model, time, Subset::All)?,
            None => (model.parts.clone(), model.lights.clone()),
        };
        let meter = Meter::new(parts, &model.materials, if self.has_lights { lights } else { Vec::new() })?;
        let mut found = Found::default();
        let candidates = (0..model.cameras.len()).filter(|&at| self.chosen.is_none_or(|chosen| chosen as usize == at));
        for at in candidates.take(MOST_CAMERAS_TRIED) {
            let moved = moment.map(|(motion, time)| motion.camera(at, time)).transpose()?.flatten();
            let readings =
                meter.readings(&moved.unwrap_or(model.cameras[at]), self.aspect(at).unwrap_or(USUAL_ASPECT))?;
            if self.chosen.is_some() || !readings.is_empty() {
                found = Found { camera: Some(at), light_scale: fitting_scale(readings).filter(|_| self.has_lights) };
                break;
            }
        }
        if !self.has_lights || self.wants_camera && found.camera.is_some() {
            return Ok(found);
        }
        if found.light_scale.is_none() {
            found.light_scale = fitting_scale(meter.readings_around()?);
        }
        if let Some((side, scale)) = self.side.zip(found.light_scale)
            && are_black(&meter.readings_from(side)?, scale)
        {
            found.light_scale = None;
        }
        Ok(found)
    }

    fn aspect(&self, camera: usize) -> Option<f64> {
        self.model.camera_aspects[camera].filter(|aspect| (1.0 / MOST_ASPECT..=MOST_ASPECT).contains(aspect))
    }
}

/// The direction in which the camera of `scene` stands from the model, near enough.
fn framed_side(scene: &Scene) -> DVec3 {
    let camera = &scene.camera;
    let compass = Compass::new(camera.up.into());
    let [azimuth, elevation] = camera.view.map_or(THREE_QUARTER, |view| compass.named(view));
    let placed = camera.from.map(|from| DVec3::from(from) - DVec3::from(camera.to.unwrap_or_default()));
    let turned = || compass.axes([camera.azimuth.unwrap_or(azimuth), camera.elevation.unwrap_or(elevation)])[2];
    placed.and_then(DVec3::try_normalize).unwrap_or_else(turned)
}

fn adopt_camera(scene: &mut Scene, search: &Search, camera: Option<usize>) -> Option<Notice> {
    let note = match (camera, search.model.cameras.len()) {
        (None, _) => Notice::guess("no camera of its own sees it, so it is framed", "camera.file_camera"),
        (Some(_), 1) => Notice::guess("it is seen through its camera", "--view"),
        (Some(at), count) => Notice::guess(format!("it is seen through camera {at} of its {count}"), "--view"),
    };
    scene.camera.file_camera = camera.map(|at| at as u32);
    if let Some(aspect) = camera.and_then(|at| search.aspect(at)) {
        reshape(&mut scene.image, aspect);
    }
    search.chosen.is_none().then_some(note)
}

fn adopt_lights(scene: &mut Scene, styled: &Scene, scale: Option<f64>) -> Notice {
    let Some(scale) = scale else { return Notice::Note("its own lights would leave this view black".into()) };
    scene.meshes[0].lights = true;
    if let Background::Studio { sky, key, .. } = &mut scene.background {
        *sky = 0.0;
        *key = 0.0;
    }
    let mut chosen = String::from("it is lit by its own lights");
    if styled.meshes[0].light_scale.is_none() {
        scene.meshes[0].light_scale = Some(scale);
        scene.image.radiance_scale = Some((1.0 / scale) as f32);
        chosen += &format!(", exposed so that {} nits are white", to_digits(1.0 / scale, 2));
    }
    Notice::guess(chosen, "--env or mesh.lights = false")
}

/// The largest picture of this `aspect` that fits the default one, lying or standing.
fn reshape(image: &mut Image, aspect: f64) {
    let [long, short] = [image.width, image.height].map(f64::from);
    let [width, height] = if aspect >= 1.0 { [long, short] } else { [short, long] };
    image.width = width.min(height * aspect).round() as u32;
    image.height = height.min(width / aspect).round() as u32;
}
