//! A PLY file's vertices as a trajectory of one frame.

use super::{
    Frame, ParticleFormat,
    reader::{Request, Step, Stop},
};
use crate::{
    formats::{Content, Format, Sign, input::Input, ply},
    scene::Axis,
};

/// A PLY file is found to be this by having no faces.
pub(in crate::formats) const FORMAT: Format = Format {
    name: "PLY points",
    extensions: &[],
    up: Axis::Z,
    sign: Sign::None,
    content: Content::Particles(VERTICES),
};

pub(in crate::formats) const VERTICES: ParticleFormat = ParticleFormat::new(|_, _| Ok(Box::new(read)));

fn read(input: &mut Input, request: Request<'_>) -> Step<Frame> {
    match (request.index, request.wanted) {
        (0, Some(wanted)) => {
            Ok(ply::read_colored_points(input.path(), &wanted.columns, request.hints.color_max, request.notices)?)
        }
        (0, None) => Ok(Frame::default()),
        _ => Err(Stop::End),
    }
}
