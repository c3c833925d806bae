//! The clear coat over the sheen over a principled surface. Each passes on the light that it does not reflect.
//!
//! Few scenes have them, so their code is in kernels of its own, which the others never call.

use super::{
    Bsdf, BsdfSample, Dimension, Interaction, Kind, MaterialTag, Sampler, clearcoat::Clearcoat, principled::Principled,
    sheen::Sheen,
};
use crate::math::{Float, Mask, Vector, Width, kernel};

/// However dark a surface is, it is sampled as if it reflected this much, for the sake of its highlights.
const LEAST_BASE_SHARE: f32 = 0.2;
/// The same for sheen, whose albedo nears 0 while it still has a faint rim.
const LEAST_SHEEN_SHARE: f32 = 0.02;

pub(super) struct LayeredBsdf<'a, W: Width> {
    interaction: Interaction<'a, W>,
    /// The lanes that have either.
    pub mask: Mask<W>,
    clearcoat: Option<Clearcoat<W>>,
    sheen: Option<Sheen<W>>,
    /// The chances of sampling them.
    clearcoat_chance: Float<W>,
    sheen_chance: Float<W>,
    /// The share of light that passes the clear coat, and the share that passes both.
    pub under_clearcoat: Float<W>,
    pub under_both: Float<W>,
}

impl<'a, W: Width> LayeredBsdf<'a, W> {
    /// None if no lane has a layer. They lie on the outside of a solid, and on both sides of all else.
    #[inline(never)]
    pub fn new(interaction: Interaction<'a, W>) -> Option<Self> {
        let Interaction { points, at, tags, .. } = interaction;
        kernel!(at.w, {
            let is_outside = MaterialTag::is(tags, Kind::Principled) & (points.front(at) | !points.is_solid(at));
            let has_clearcoat = is_outside & points.clearcoat(at).gt(0.0);
            let has_sheen = is_outside & points.sheen(at).max_component().gt(0.0);
            let mut layers = Self {
                interaction,
                mask: has_clearcoat | has_sheen,
                clearcoat: None,
                sheen: None,
                clearcoat_chance: at.w.splat(0.0),
                sheen_chance: at.w.splat(0.0),
                under_clearcoat: at.w.splat(1.0),
                under_both: at.w.splat(1.0),
            };
            let mut base_share = interaction.color().max_component().max(LEAST_BASE_SHARE);
            if has_sheen.any() {
                let sheen = Sheen::new(&interaction, has_sheen);
                let share = sheen.albedo.max(sheen.color.max_component() * LEAST_SHEEN_SHARE);
                layers.under_both = (1.0 - sheen.albedo).max(0.0);
                base_share = base_share.mul_add(layers.under_both, share);
                layers.sheen_chance = share / base_share;
                layers.sheen = Some(sheen);
            }
            if has_clearcoat.any() {
                let clearcoat = Clearcoat::new(&interaction, has_clearcoat);
                // As with the facets below, its small, bright highlights earn it twice its share.
                let share = clearcoat.albedo * 2.0;
                layers.under_clearcoat = (1.0 - clearcoat.albedo).max(0.0);
                layers.under_both = layers.under_both * layers.under_clearcoat;
                layers.clearcoat_chance = share / base_share.mul_add(layers.under_clearcoat, share);
                layers.sheen_chance = layers.sheen_chance * (1.0 - layers.clearcoat_chance);
                layers.clearcoat = Some(clearcoat);
            }
            layers.mask.any().then_some(layers)
        })
    }

    /// Lays them over the `value` and `pdf` of what is beneath.
    #[inline(never)]
    pub fn cover(&self, direction: Vector<W>, (value, pdf): (Vector<W>, Float<W>)) -> (Vector<W>, Float<W>) {
        kernel!(pdf.w(), {
            let mut value = value * self.under_both;
            let mut pdf = pdf * (1.0 - self.clearcoat_chance - self.sheen_chance).max(0.0);
            if let Some(sheen) = &self.sheen {
                let (own_value, own_pdf) = sheen.evaluate(direction);
                let is_present = self.sheen_chance.gt(0.0);
                value = value + (own_value * self.under_clearcoat).only(is_present);
                pdf = pdf + (own_pdf * self.sheen_chance).only(is_present);
            }
            if let Some(clearcoat) = &self.clearcoat {
                let (own_value, own_pdf) = clearcoat.evaluate(direction);
                let is_present = self.clearcoat_chance.gt(0.0) & !self.interaction.is_transmitted(direction);
                value = value + Vector::all(own_value.only(is_present));
                pdf = pdf + (own_pdf * self.clearcoat_chance).only(is_present);
            }
            (value, pdf)
        })
    }

    /// Takes a layer's direction in place of the `bounce` from what is beneath, by its chance, and weighs either anew.
    ///
    /// Only the lanes of its `mask` count.
    #[inline(never)]
    pub fn sample(&self, bounce: BsdfSample<W>, random: [Float<W>; 2], sampler: Sampler<W>) -> BsdfSample<W> {
        kernel!(bounce.pdf.w(), {
            let [_, choice] = sampler.pair(Dimension::Lobe);
            let from_clearcoat = choice.lt(self.clearcoat_chance);
            let from_layer = choice.lt(self.clearcoat_chance + self.sheen_chance);
            let mut direction = bounce.direction;
            let mut kept = from_layer | bounce.pdf.gt(0.0);
            if let Some(sheen) = &self.sheen {
                direction = from_layer.select(sheen.sample(random), direction);
            }
            if let Some(clearcoat) = &self.clearcoat {
                direction = from_clearcoat.select(clearcoat.sample(random), direction);
                kept = kept
                    & (!from_clearcoat | clearcoat.is_above(direction) & !self.interaction.is_transmitted(direction));
            }
            let (value, pdf) = self.cover(direction, Principled::new(&self.interaction).evaluate(direction));
            BsdfSample {
                direction,
                weight: (value * (1.0 / pdf)).only(kept & pdf.gt(0.0)),
                pdf,
                entered: bounce.entered.replace(from_layer, 1.0),
            }
        })
    }
}
