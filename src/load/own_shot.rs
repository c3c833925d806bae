//! The camera and the lights that a glTF file brings, as the defaults of its scene.

use super::metering::{Meter, fitting_scale};
use crate::{
    Notice, Result,
    formats::mesh::{self, Choice, Model},
    scene::{Background, Image, Scene},
};

/// Setting one of these asks for a framed view.
const VIEW_KEYS: [&str; 11] =
    ["from", "to", "up", "view", "azimuth", "elevation", "zoom", "projection", "vfov", "hfov", "height"];
/// A picture that is longer than this is a mistake in the file.
const MOST_ASPECT: f64 = 16.0;

/// Gives the automatic `scene` of one model what its file has, where `styled`, which has the user's keys, leaves that open.
///
/// Tells whether it changed anything. A fault in the file is left for the loader to report.
pub(super) fn adopt(scene: &mut Scene, styled: &Scene) -> bool {
    let ([given], []) = (&styled.meshes[..], &styled.particles[..]) else { return false };
    let is_framed =
        VIEW_KEYS.iter().any(|key| styled.source.sets(&["camera", key])) || styled.moves_camera() || styled.has_views();
    let wants_camera = !is_framed || styled.camera.file_camera.is_some();
    let wants_lights = matches!(styled.background, Background::Studio { .. })
        && styled.lights.is_empty()
        && !styled.source.sets(&["mesh", "0", "lights"]);
    if given.data.is_some() || !(wants_camera || wants_lights) {
        return false;
    }
    let [has_cameras, has_lights] = mesh::may_have_cameras_and_lights(&given.file);
    let choice = Choice { animation: Some("none"), skips_pictures: true, ..Choice::default() };
    let read = || mesh::read_chosen(&given.file, choice);
    (wants_camera && has_cameras || wants_lights && has_lights)
        && read().and_then(|model| adopt_from(model, scene, styled, wants_camera, wants_lights)).is_ok()
}

fn adopt_from(model: Model, scene: &mut Scene, styled: &Scene, wants_camera: bool, wants_lights: bool) -> Result<()> {
    let Model { parts, materials, cameras, camera_aspects, lights, .. } = model;
    let has_lights = wants_lights && !lights.is_empty();
    let meter = Meter::new(parts, &materials, if has_lights { lights } else { Vec::new() })?;
    let chosen = styled.camera.file_camera;
    let aspect_of = |at: usize| camera_aspects[at].filter(|aspect| (1.0 / MOST_ASPECT..=MOST_ASPECT).contains(aspect));
    // Of the file's cameras, the chosen one, or the first that sees the model.
    let mut view = None;
    for (at, camera) in cameras.iter().enumerate().filter(|(at, _)| chosen.is_none_or(|it| it as usize == *at)).take(16)
    {
        let readings = meter.readings(camera, aspect_of(at).unwrap_or(16.0 / 9.0))?;
        if chosen.is_some() || !readings.is_empty() {
            view = Some((at, readings));
            break;
        }
    }
    let (at, readings) = view.unzip();
    let scale = match readings.and_then(fitting_scale) {
        None if has_lights => fitting_scale(meter.readings_around()?),
        scale => scale.filter(|_| has_lights),
    };

    let mut notes = Vec::new();
    match at.filter(|_| wants_camera) {
        Some(at) => {
            aspect_of(at).into_iter().for_each(|aspect| reshape(&mut scene.image, aspect));
            scene.camera.file_camera = Some(at as u32);
            let which =
                if cameras.len() > 1 { format!("camera {at} of its {}", cameras.len()) } else { "its camera".into() };
            notes.extend(chosen.is_none().then(|| Notice::guess(format!("it is seen through {which}"), "--view")));
        }
        None if wants_camera && chosen.is_none() && !cameras.is_empty() => {
            notes.push(Notice::guess("no camera of its own sees it, so it is framed", "camera.file_camera"));
        }
        None => {}
    }
    if let Some(scale) = scale {
        scene.meshes[0].lights = true;
        scene.meshes[0].light_scale.get_or_insert(scale);
        scene.source.has_fitted_lights = styled.meshes[0].light_scale.is_none();
        if let Background::Studio { sky, key, .. } = &mut scene.background {
            *sky = 0.0;
            *key = 0.0;
        }
        let exposure = match styled.meshes[0].light_scale {
            Some(_) => String::new(),
            None => format!(", exposed by {:+.1} stops except in PFM and EXR", libm::log2(scale)),
        };
        notes.push(Notice::guess(format!("it is lit by its own lights{exposure}"), "--env or mesh.lights = false"));
    }
    scene.source.notes.extend(notes.into_iter().map(|note| note.in_file(&styled.meshes[0].file)));
    Ok(())
}

/// The largest picture of this `aspect` that fits the default one, lying or standing.
fn reshape(image: &mut Image, aspect: f64) {
    let [long, short] = [image.width, image.height].map(f64::from);
    let [width, height] = if aspect >= 1.0 { [long, short] } else { [short, long] };
    image.width = width.min(height * aspect).round() as u32;
    image.height = height.min(width / aspect).round() as u32;
}
