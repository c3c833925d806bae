//! The vacuum around a slab, a sheet, a wire or a molecule.

use glam::DVec3;

/// An empty layer of this many ångström is a vacuum. Those of graphite, clays and other layered crystals are under 5.
pub(super) const LEAST_WIDTH: f64 = 6.0;
/// Nothing reaches across a face at which there is a gap of this share of that.
const UNBONDED: f64 = 0.6;
/// Gaps are looked for between this many slices of the cell.
const SLICES: usize = 1024;
/// Matter on a face is drawn at the far one if its middle is over this share of the cell inside that.
const WELL_INSIDE: f64 = 0.1;

/// Where the matter lies along one edge, as one piece. In fractions of the edge, which may be beyond 0 and 1.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    low: f64,
    high: f64,
}

impl Extent {
    /// None unless `fractions`, which are from 0 to 1, leave a gap of `least_gap` along `axis`.
    pub fn find(fractions: &[DVec3], axis: usize, least_gap: f64, margin: f64) -> Option<Self> {
        let mut slices = vec![None::<Self>; SLICES];
        for at in fractions.iter().map(|place| place[axis]) {
            let slice = &mut slices[((at * SLICES as f64) as usize).min(SLICES - 1)];
            let Self { low, high } = slice.unwrap_or(Self { low: at, high: at });
            *slice = Some(Self { low: low.min(at), high: high.max(at) });
        }
        let filled: Vec<_> = slices.into_iter().flatten().collect();
        let as_wrapped = Self { low: filled.first()?.low, high: filled.last()?.high };
        let across_face = filled.windows(2).map(|pair| Self { low: pair[1].low, high: pair[0].high + 1.0 });
        // Of several gaps, the one nearest to a face moves the least.
        let overhang = |extent: &Self| (extent.high - 1.0).min(1.0 - extent.low);
        let mut extents: Vec<_> =
            [as_wrapped].into_iter().chain(across_face).filter(|it| it.gap() >= least_gap).collect();
        extents.sort_by(|a, b| overhang(a).total_cmp(&overhang(b)));
        let nearest = *extents.first()?;
        // Equal gaps are the galleries of a layered crystal.
        if extents.len() > 1 && extents.iter().all(|other| (other.gap() - nearest.gap()).abs() <= 2.0 * margin) {
            return None;
        }
        let extent = if as_wrapped.gap() >= UNBONDED * least_gap { as_wrapped } else { nearest };
        let goes_down = extent.high >= 1.0 - margin && extent.middle() > 1.0 - WELL_INSIDE;
        Some(if goes_down { Self { low: extent.low - 1.0, high: extent.high - 1.0 } } else { extent })
    }

    fn gap(self) -> f64 {
        1.0 - (self.high - self.low)
    }

    fn middle(self) -> f64 {
        self.low.midpoint(self.high)
    }

    /// The whole cells that bring an atom at `fraction` to the rest.
    pub fn step(self, fraction: f64) -> f64 {
        (self.middle() - fraction).round()
    }

    pub fn reaches_a_face(self, margin: f64) -> bool {
        self.low <= margin || self.high >= 1.0 - margin
    }
}
