//! The properties that meshes and point clouds share: positions and colours.

use super::{
    block::Block,
    document::Table,
    header::{Element, Scalar},
};
use crate::{
    Error, Result,
    formats::{
        origin::{ORIGIN_SAMPLE, origin_near},
        particles::{ColorScale, colors::Channels},
    },
};
use glam::DVec3;

/// Where the rows keep their positions.
pub(super) struct Positions {
    /// Flat data has no z.
    axes: Vec<usize>,
    pub origin: DVec3,
}

/// Where the rows keep their colours.
pub(super) struct Colors {
    channels: [usize; 3],
    /// Takes a channel to the range of a byte.
    scale: f64,
    /// Where `scale` came from, if it is a guess.
    pub guess: Option<ColorScale>,
}

impl Positions {
    pub fn find(table: &Table) -> Result<Self> {
        let element = table.element;
        let spatial = element.group(&[["x", "y", "z"], ["px", "py", "pz"]]).map(Vec::from);
        let axes = spatial.or_else(|| element.group(&[["x", "y"]]).map(Vec::from)).ok_or_else(|| {
            Error::new("the vertices have no properties named x, y and z").help("rename them in the header")
        })?;
        let mut sample = vec![DVec3::ZERO; element.count.min(ORIGIN_SAMPLE)];
        if table.block_count() > 0 {
            let mut buffer = Vec::new();
            let block = table.block(0, &mut buffer)?;
            for (axis, &property) in axes.iter().enumerate() {
                block.fill(property, &mut sample, |point, value| point[axis] = value);
            }
        }
        // Moving numbers that f32 holds exactly could only round them.
        let is_exact = sample.iter().all(|point| point.as_vec3().as_dvec3() == *point || point.is_nan())
            && axes.iter().all(|&axis| element.properties[axis].scalar == Scalar::F32);
        Ok(Self { axes, origin: if is_exact { DVec3::ZERO } else { origin_near(&sample) } })
    }

    /// Writes positions relative to the origin into the first three numbers of each row.
    #[inline]
    pub fn fill<const N: usize>(&self, block: &Block, rows: &mut [[f32; N]]) {
        for (axis, (&property, origin)) in self.axes.iter().zip(self.origin.to_array()).enumerate().take(N) {
            block.fill(property, &mut *rows, |row, value| row[axis] = (value - origin) as f32);
        }
    }
}

impl Colors {
    pub fn channels(element: &Element) -> Option<[usize; 3]> {
        element.group(&[["red", "green", "blue"], ["diffuse_red", "diffuse_green", "diffuse_blue"], ["r", "g", "b"]])
    }

    pub fn with_white(element: &Element, white: f64) -> Option<Self> {
        Self::channels(element).map(|channels| Self { channels, scale: 255.0 / white, guess: None })
    }

    pub fn find(table: &Table) -> Result<Option<Self>> {
        let Some(channels) = Self::channels(table.element) else { return Ok(None) };
        let scalar = table.element.properties[channels[0]].scalar;
        if scalar == Scalar::U8 {
            return Ok(Some(Self { channels, scale: 1.0, guess: None }));
        }
        // Wider types hold 0 to 1, 0 to 255 or 0 to 65535, and only the values tell which.
        let blocks = table.visit(vec![(); table.block_count()], |block, _, ()| {
            Ok(Channels::of(channels.into_iter().flat_map(|channel| block.column(channel))))
        })?;
        let are_integers = !matches!(scalar, Scalar::F32 | Scalar::F64);
        let guess = blocks.into_iter().fold(Channels::default(), Channels::and).scale(are_integers);
        Ok(Some(Self { channels, scale: 255.0 / f64::from(guess.white), guess: Some(guess) }))
    }

    /// Writes sRGB colours.
    pub fn fill(&self, block: &Block, colors: &mut [[u8; 3]]) {
        for (channel, &property) in self.channels.iter().enumerate() {
            // A signed byte stands for the same bits unsigned.
            let code = |value: f64| if self.scale == 1.0 && value < 0.0 { value + 256.0 } else { value * self.scale };
            block.fill(property, &mut *colors, |color, value| color[channel] = (code(value) + 0.5) as u8);
        }
    }
}
