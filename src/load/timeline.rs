//! How many frames a movie has, and the camera of each.

use super::{Loader, framing::Layout, particles::Purpose};
use crate::{Error, ErrorKind, Result, stage::Camera};
use std::fmt::Display;

/// The length of a turntable movie of a scene that has no other.
const TURNTABLE_FRAMES: usize = 120;

impl Loader {
    /// The camera of a frame of the movie. After the first frame or camera, it reads nothing.
    pub fn camera(&mut self, frame: usize) -> Result<Camera> {
        self.check_frame(frame)?;
        let layout = self.movie_layout()?;
        self.unchanging = None;
        self.camera_in(&self.following_file_camera(layout, frame, Purpose::Movie)?, frame)
    }

    pub(super) fn camera_in(&self, layout: &Layout, frame: usize) -> Result<Camera> {
        layout.camera.at(&self.scene.keyframes, frame).map_err(|error| self.scene.source.blame(error))
    }

    /// The length of the movie. The first call passes over each trajectory, and reads the glTF files.
    pub fn frame_count(&mut self) -> Result<usize> {
        if let Some(frames) = self.scene.animation.frames {
            return Ok(frames);
        }
        let keyed = self.scene.keyframes.last().map_or(1, |keyframe| keyframe.frame.saturating_add(1));
        let frames = self.longest_trajectory()?.max(keyed);
        let frames = if frames == 1 && self.scene.animation.turntable != 0.0 { TURNTABLE_FRAMES } else { frames };
        Ok(frames.max(self.longest_animation()?))
    }

    pub(super) fn check_frame(&mut self, frame: usize) -> Result<()> {
        let count = self.frame_count()?;
        if frame < count { Ok(()) } else { Err(no_such_frame(frame, count)) }
    }
}

/// The error for a `frame` that is not among a scene's `count`.
pub(crate) fn no_such_frame(frame: impl Display, count: usize) -> Error {
    let help = match count {
        0 | 1 => {
            "frames count from 0, and a movie needs a trajectory, an animation, --turntable or camera keyframes".into()
        }
        _ => format!("choose from 0 to {}", count - 1),
    };
    Error::new(format!("there is no frame {frame}: the scene has {count}")).with_kind(ErrorKind::Scene).help(help)
}
