//! Joins each particle's finish and colour into a material of the stage.

use super::{
    Fixed,
    error::AtKey,
    overrides::{Lookup, Overrides},
    palette,
    scheme::Scheme,
};
use crate::{
    Notice, Result,
    formats::particles::Frame,
    parallel,
    scene::{KeyError, MaterialRef},
    stage::{Material, Materials, Rgb, Stage, color::from_srgb8},
};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Holds the file's colours to the scale of the movie. If that scale is a doubtful guess, it says so.
pub(super) fn settle_file_colors(frame: &mut Frame, fixed: &mut Fixed) -> Option<Notice> {
    let own = frame.color_scale?;
    let white = *fixed.white.get_or_insert(own.white);
    if white != own.white {
        parallel::update(&mut frame.colors, |_, color| {
            *color = color.map(|code| (f32::from(code) * own.white / white + 0.5) as u8)
        });
    }
    own.is_doubtful
        .then(|| Notice::guess(format!("the file's colours are taken to run from 0 to {white}"), "`color_max`"))
}

/// Finishes and colours, and which of each a particle has.
pub(super) struct Paint<'a> {
    frame: &'a Frame,
    scheme: &'a Scheme<'a>,
    finishes: Vec<Material>,
    /// The scheme's, then "the finish's own", then those of the overrides.
    colors: Vec<Option<Rgb>>,
    finish_overrides: Lookup<u32>,
    color_overrides: Lookup<u32>,
}

impl<'a> Paint<'a> {
    pub fn new(
        frame: &'a Frame,
        scheme: &'a Scheme<'a>,
        finish: Material,
        overrides: &Overrides<'a>,
        resolve: &mut dyn FnMut(&MaterialRef) -> Result<Material>,
    ) -> Result<Self, KeyError> {
        let mut finishes = vec![Ok(finish)];
        let finish_overrides = overrides.lookup(|entry| {
            finishes.push(resolve(entry.keys.material.as_ref()?).at(&[entry.kind.plural(), entry.name, "material"]));
            Some(finishes.len() as u32 - 1)
        });
        let mut colors = [&scheme.colors[..], &[None]].concat();
        let color_overrides = overrides.lookup(|entry| {
            colors.push(Some(entry.keys.color?.into()));
            Some(colors.len() as u32 - 1)
        });
        Ok(Self {
            frame,
            scheme,
            finishes: finishes.into_iter().collect::<Result<_, _>>()?,
            colors,
            finish_overrides,
            color_overrides,
        })
    }

    /// Adds the materials that the particles use to the stage. Glass shows its colour over a path of `thickness`.
    pub fn materials(&self, thickness: f32, stage: &mut Stage) -> Materials {
        let mut add = |code: usize| {
            let finish = &self.finishes[code / self.colors.len()];
            let color = self.colors[code % self.colors.len()];
            stage.add_material(
                color.map_or_else(|| finish.clone(), |color| palette::recolored(finish, color, thickness)),
            )
        };
        if self.scheme.colors.len() == 1 && self.finish_overrides.is_empty() && self.color_overrides.is_empty() {
            return Materials::Same(add(0));
        }
        let mut is_used: Vec<_> =
            (0..self.finishes.len() * self.colors.len()).map(|_| AtomicBool::new(false)).collect();
        let mut codes = parallel::tabulate(self.frame.spheres.len(), |particle| {
            let code = self.code(particle);
            // Reading first keeps the cache line shared between cores.
            if !is_used[code as usize].load(Relaxed) {
                is_used[code as usize].store(true, Relaxed);
            }
            code
        });
        let used: Vec<_> = (0..is_used.len()).filter(|&code| *is_used[code].get_mut()).collect();
        if let [code] = used[..] {
            return Materials::Same(add(code));
        }
        let mut ids = vec![0; is_used.len()];
        used.into_iter().for_each(|code| ids[code] = add(code));
        parallel::update(&mut codes, |_, code| *code = ids[*code as usize]);
        Materials::Each(codes)
    }

    /// The particle's colour, wherever it comes from.
    #[inline]
    pub fn color(&self, particle: usize) -> Rgb {
        let code = self.code(particle) as usize;
        let own = || palette::color_of(&self.finishes[code / self.colors.len()]);
        let color = self.colors[code % self.colors.len()].unwrap_or_else(own);
        match code == 0 && self.scheme.uses_file_colors() {
            true => color * from_srgb8(self.frame.colors[particle]),
            false => color,
        }
    }

    /// The finishes, for shapes that have their own colours. Glass keeps the tint that it was given.
    pub fn white_finishes(&self, thickness: f32) -> Vec<Material> {
        let whitened = |finish: &Material| match finish {
            Material::Glass { .. } => finish.clone(),
            _ => palette::recolored(finish, Rgb::ONE, thickness),
        };
        self.finishes.iter().map(whitened).collect()
    }

    /// The particle's index into [`Self::white_finishes`].
    #[inline]
    pub fn finish(&self, particle: usize) -> usize {
        self.finish_overrides.of(self.frame, particle).unwrap_or(0) as usize
    }

    /// The file's colours where they apply, and white where an override does.
    pub fn file_colors(&self) -> Vec<[u8; 3]> {
        let count = if self.scheme.uses_file_colors() { self.frame.colors.len() } else { 0 };
        parallel::tabulate(
            count,
            |particle| if self.code(particle) == 0 { self.frame.colors[particle] } else { [255; 3] },
        )
    }

    /// The finish times the number of colours, plus the colour.
    #[inline]
    fn code(&self, particle: usize) -> u32 {
        let finish = self.finish_overrides.of(self.frame, particle);
        let own = || finish.map_or_else(|| self.scheme.index(particle), |_| self.scheme.colors.len() as u32);
        finish.unwrap_or(0) * self.colors.len() as u32
            + self.color_overrides.of(self.frame, particle).unwrap_or_else(own)
    }
}
