//! Which moment of the models' animations a frame shows, and where their cameras are then.

use super::{
    Loader,
    framing::{Layout, with_file_camera},
    particles::Purpose,
};
use crate::{Error, ErrorKind, Notice, Result, limits::MAX_FRAMES, scene::Mesh};

impl Loader {
    /// The frames in the longest animation of a model. The first call reads the glTF files.
    pub(super) fn longest_animation(&mut self) -> Result<usize> {
        let frames = self.models.files.frame_count(&self.scene).map_err(|error| self.scene.source.blame(error))?;
        if frames > MAX_FRAMES {
            return Err(Error::new(format!("an animation has more than {MAX_FRAMES} frames"))
                .with_kind(ErrorKind::Limit)
                .help("lower --fps, or choose another with --animation"));
        }
        Ok(frames)
    }

    /// Says so if the movie ends before an animation does.
    pub(super) fn length_note(&mut self) -> Result<Option<Notice>> {
        let count = self.frame_count()?;
        let whole = self.longest_animation()?;
        let chosen = format!("the movie shows the first {count} of the animation's {whole} frames");
        Ok((whole > count).then(|| Notice::guess(chosen, format!("--set animation.frames={whole}"))))
    }

    /// Makes the still of frame 0 show the start of the models' animations, as `animation.posed` does.
    #[cfg(feature = "cli")]
    pub(crate) fn pose_stills(&mut self) {
        self.scene.animation.posed = true;
    }

    /// Whether any model that was read so far has an animation to play.
    #[cfg(feature = "cli")]
    pub(crate) fn has_animation(&self) -> bool {
        self.models.files.has_motion()
    }

    /// The moment that `frame` shows.
    pub(super) fn moment(&self, frame: usize, purpose: Purpose) -> Moment {
        let animation = &self.scene.animation;
        let is_plain_still = purpose == Purpose::Still && frame == 0 && !animation.posed;
        Moment { seconds: frame as f64 / animation.frames_per_second(), is_plain_still }
    }

    /// `layout`, with the file's camera that it names taken to where that is in `frame`. The floor stays.
    pub(super) fn following_file_camera(&self, mut layout: Layout, frame: usize, purpose: Purpose) -> Result<Layout> {
        let Some(number) = self.scene.camera.file_camera else { return Ok(layout) };
        let moved = self.models.cameras_with_moved(&self.scene, number as usize, self.moment(frame, purpose))?;
        let Some(cameras) = moved else { return Ok(layout) };
        let keys = with_file_camera(&self.scene.camera, &cameras).map_err(|error| self.scene.source.blame(error))?;
        let path = &mut layout.camera;
        path.from = keys.from.unwrap_or(path.from);
        path.to = keys.to.unwrap_or(path.to);
        path.keys.up = keys.up;
        Ok(layout)
    }
}

/// A time in the models' animations.
#[derive(Clone, Copy)]
pub(super) struct Moment {
    seconds: f64,
    /// Whether no frame was asked for.
    is_plain_still: bool,
}

impl Moment {
    /// The time at which `mesh` is posed, or none if it rests. To name an animation is to ask for its pose.
    pub fn time_of(self, mesh: &Mesh) -> Option<f64> {
        (!self.is_plain_still || mesh.animation.is_some()).then_some(self.seconds)
    }
}
