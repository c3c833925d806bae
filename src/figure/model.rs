//! Spheres with their materials and bonds: what is filtered, cut and then turned into parts.

use super::{
    bonds::{Halves, Multiples},
    data::center,
};
use crate::{
    parallel::{self, RUN},
    stage::{Bounds, Cloud, Materials, Part, Placement, Shapes, Sticks},
};
use glam::{DAffine3, DVec3, Vec3};

/// Which particles stay.
#[derive(Clone)]
pub(super) enum Kept {
    All,
    Only(Vec<bool>),
}

/// Painted particles, relative to the frame's origin.
#[derive(Clone)]
pub(super) struct Model {
    pub spheres: Cloud,
    pub materials: Materials,
    /// As [`Part::colors`].
    pub colors: Vec<[u8; 3]>,
    pub bonds: Vec<[u32; 2]>,
    /// Those of `bonds` that are not single. It may list others too.
    pub multiples: Multiples,
    /// False where the spheres are only the ends of bonds, and another model draws them.
    pub shows_spheres: bool,
}

/// A model and where its copies stand.
pub(super) struct Piece {
    pub model: Model,
    pub copies: Vec<DAffine3>,
}

impl Kept {
    #[inline]
    pub fn has(&self, particle: usize) -> bool {
        match self {
            Self::All => true,
            Self::Only(kept) => kept[particle],
        }
    }

    #[inline]
    pub fn has_both(&self, pair: [u32; 2]) -> bool {
        pair.into_iter().all(|particle| self.has(particle as usize))
    }

    /// A box around those of `count` particles that stay.
    pub fn bounds(&self, count: usize, around: impl Fn(usize) -> Bounds + Sync) -> Bounds {
        let of_runs =
            parallel::map(count, |run| run.filter(|&at| self.has(at)).map(&around).fold(Bounds::EMPTY, Bounds::union));
        of_runs.into_iter().fold(Bounds::EMPTY, Bounds::union)
    }
}

impl Model {
    /// Drops particles in place, and their bonds with them.
    pub fn retain(&mut self, kept: &Kept) {
        let Kept::Only(mask) = kept else { return };
        compact(&mut self.spheres, mask);
        compact(&mut self.colors, mask);
        if let Materials::Each(materials) = &mut self.materials {
            compact(materials, mask);
        }
        if self.bonds.is_empty() {
            self.multiples = Multiples::default();
        } else {
            let ranks = mask.iter().scan(0, |next, &stays| Some(std::mem::replace(next, *next + u32::from(stays))));
            let ranks: Vec<u32> = ranks.collect();
            let renumbered =
                |pair: [u32; 2]| kept.has_both(pair).then(|| pair.map(|particle| ranks[particle as usize]));
            self.bonds = parallel::gather(self.bonds.len(), |bond| renumbered(self.bonds[bond]));
            self.multiples.renumber(&renumbered);
        }
    }

    /// The bonds from the first particle of each pair to the second one moved by `shift`.
    pub fn seam(&self, pairs: &[[u32; 2]], shift: Vec3) -> Self {
        let ends = pairs.as_flattened();
        let place =
            |end: usize| (center(&self.spheres[ends[end] as usize]) + shift * (end % 2) as f32).extend(0.0).to_array();
        let (materials, colors) = self.paint_of(ends);
        let bonds = (0..pairs.len() as u32).map(|bond| [2 * bond, 2 * bond + 1]).collect();
        Self {
            spheres: parallel::tabulate(ends.len(), place),
            materials,
            colors,
            bonds,
            multiples: self.multiples.apart(pairs),
            shows_spheres: false,
        }
    }

    /// One model of `models` that all come from one.
    pub fn joined(models: Vec<Self>) -> Option<Self> {
        let count = models.iter().map(|model| model.spheres.len()).sum::<usize>();
        let mut models = models.into_iter();
        let mut all = models.next()?;
        all.spheres.reserve_exact(count - all.spheres.len());
        for model in models {
            let first = all.spheres.len() as u32;
            all.bonds.extend(model.bonds.iter().map(|pair| pair.map(|particle| first + particle)));
            all.multiples.append(model.multiples, first);
            all.spheres.extend(model.spheres);
            all.colors.extend(model.colors);
            if let (Materials::Each(all), Materials::Each(more)) = (&mut all.materials, model.materials) {
                all.extend(more);
            }
        }
        Some(all)
    }

    /// A box around the centres.
    pub fn bounds(&self) -> Bounds {
        Kept::All.bounds(self.spheres.len(), |at| Bounds::around([center(&self.spheres[at]).as_dvec3()]))
    }

    /// Appends the spheres, and each bond as two sticks in the colours of its ends.
    pub fn into_parts(mut self, origin: DVec3, copies: &[DAffine3], bond_radius: f32, parts: &mut Vec<Part>) {
        let thin = self.multiples.take_sticks(&mut self.bonds, &self.spheres);
        let half = |end: usize| {
            let pair = self.bonds[end / 2].map(|particle| center(&self.spheres[particle as usize]));
            [pair[end % 2], pair[0].midpoint(pair[1])]
        };
        let sticks_of = |ends, radius, particles: &[u32]| {
            (Shapes::Sticks(Sticks { ends, radius, _non_exhaustive: () }), self.paint_of(particles))
        };
        let sticks = sticks_of(parallel::tabulate(2 * self.bonds.len(), half), bond_radius, self.bonds.as_flattened());
        let thin = thin.map(|Halves { radius, ends, particles }| sticks_of(ends, radius, &particles));
        let spheres = self.shows_spheres.then_some((Shapes::Cloud(self.spheres), (self.materials, self.colors)));
        for (shapes, (materials, colors)) in spheres.into_iter().chain([sticks]).chain(thin) {
            if shapes.count() > 0 && !copies.is_empty() {
                let placements = copies
                    .iter()
                    .map(|&transform| Placement { transform, material: None, _non_exhaustive: () })
                    .collect();
                parts.push(Part { origin, materials, colors, placements, ..Part::new(shapes, 0) });
            }
        }
    }

    fn paint_of(&self, particles: &[u32]) -> (Materials, Vec<[u8; 3]>) {
        fn gather<T: bytemuck::Zeroable + Copy + Send + Sync>(column: &[T], particles: &[u32]) -> Vec<T> {
            parallel::tabulate(if column.is_empty() { 0 } else { particles.len() }, |at| column[particles[at] as usize])
        }
        let materials = match &self.materials {
            Materials::Each(materials) => Materials::Each(gather(materials, particles)),
            same => same.clone(),
        };
        (materials, gather(&self.colors, particles))
    }
}

/// Keeps the marked entries in order, without a second copy: runs close up in parallel and are then moved together.
fn compact<T: Copy + Send>(column: &mut Vec<T>, mask: &[bool]) {
    let close_up = |(run, mask): (&mut [T], &[bool])| {
        let mut length = 0;
        for (at, &stays) in mask.iter().enumerate() {
            run[length] = run[at];
            length += usize::from(stays);
        }
        length
    };
    let lengths = parallel::each(column.chunks_mut(RUN).zip(mask.chunks(RUN)), close_up);
    let mut end = 0;
    for (start, length) in (0..).step_by(RUN).zip(lengths) {
        column.copy_within(start..start + length, end);
        end += length;
    }
    column.truncate(end);
    column.shrink_to_fit();
}
