//! Makes glossy surfaces matt for the paths that have already scattered widely.
//!
//! Such a path finds a highlight seldom, and it then shows as a sparkle. A matt surface gives as much light, evenly.

use super::wave::Wave;
use crate::{
    math::{Width, kernel},
    shading::{Kind, MaterialTag},
};

/// A bounce of a lower density than this shows no shape of what it meets.
const WIDE_PDF: f32 = 4.0;

impl Wave {
    pub(super) fn regularize<W: Width>(&mut self, w: W) {
        let paths = &*self.paths;
        let points = &mut *self.points;
        kernel!(w, {
            for at in w.groups(paths.rays.count) {
                let material = points.material.uint(at);
                let pdf = paths.pdf.get(at);
                let metallic = points.metallic_look(at);
                let is_coated = MaterialTag::is(material, Kind::Principled) & !points.transmits(at) & metallic.lt(0.5);
                let turns_matt = is_coated & pdf.gt(0.0) & pdf.lt(WIDE_PDF);
                points.color.set_where(at, turns_matt, points.matt_color(at));
                points.material.set_uint_where(at, turns_matt, MaterialTag::with_kind(material, Kind::Diffuse));
            }
        });
    }
}
