//! Colours for numbers: a map, or one for each of a few whole ones.

use super::{Rule, SHADES, Scheme};
use crate::{
    Error, Notice,
    figure::{
        Context, Fixed, Legend,
        data::{Values, position},
        error::brief,
        fixed::late_place,
        model::Kept,
        palette,
        scale::{self, MOST_CLASSES},
    },
    scene::ColorMap,
    stage::color::from_srgb8,
};

/// A frame's values may pass the range of its movie by this share of it, which nobody would see.
const OVERSHOOT: f64 = 0.02;

impl<'a> Scheme<'a> {
    pub(super) fn by_value(context: &Context<'a>, name: &str, kept: &Kept, fixed: &mut Fixed) -> crate::Result<Self> {
        let frame = context.frame;
        let style = context.style;
        let count = frame.spheres.len();
        let values = Values::find(frame, name)?;
        let sample = scale::sorted_sample(&values, count, kept);
        let may_be_classes =
            style.color_map.is_none() && style.color_range.is_none() && matches!(values, Values::Column(_));
        // The classes that have their colours, and those to list: a later frame may add some, or be no classes at all.
        let classes = match &fixed.classes {
            Some(known) if known.len() > 1 => Some((known.clone(), scale::classes_with(known, &values, count, kept))),
            None if may_be_classes && !sample.is_empty() => {
                let own = fixed.classes.insert(scale::classes(&values, count, kept, &sample));
                (own.len() > 1).then(|| (own.clone(), Some(own.clone())))
            }
            _ => None,
        };
        let own_name = position(frame.column_names.iter(), name).map_or(name, |at| &frame.column_names[at]);
        let label = style.color_label.clone().unwrap_or_else(|| own_name.to_owned());
        let map = style.color_map.unwrap_or_default();

        let bulk = scale::bulk(&sample);
        let values = values.rounded_for(bulk.unwrap_or_default());
        let mut note = None;
        let range = match style.color_range {
            Some([low, high]) if low == high => {
                return Err(Error::new("the two ends of `color_range` are the same").help("give two different numbers"));
            }
            Some(range) => range,
            None => {
                let own = scale::range(&values, count, kept, bulk);
                fixed.range = fixed.range.or(own.map(|(range, _)| range));
                let range = span(fixed.range.unwrap_or([0.0, 1.0]), map);
                let margin = OVERSHOOT * (range[1] - range[0]);
                let leaves = |[low, high]: [f64; 2]| low < range[0] - margin || high > range[1] + margin;
                note = match own {
                    Some((own, _)) if leaves(own) => {
                        let [low, high] = range.map(brief);
                        Some(unsuited(&format!("`{own_name}` leaves the colour range of {low} to {high}")))
                    }
                    Some((_, wild @ 1..)) if values.range(count, kept).is_some_and(leaves) => {
                        let values = if wild == 1 { "1 wild value".to_owned() } else { format!("{wild} wild values") };
                        let chosen = format!("the colour range leaves {values} of `{own_name}` outside");
                        Some(Notice::guess(chosen, "`color_range`"))
                    }
                    _ => None,
                };
                range
            }
        };
        if let Some((_, None)) = classes {
            let [low, high] = range.map(brief);
            let fault = format!("`{own_name}` is no longer a few whole numbers, so it is mapped from {low} to {high}");
            note = Some(unsuited(&fault));
        }
        let mut legend = Legend { label, range, map, classes: Vec::new() };
        let scheme = match classes {
            Some((classes, Some(listed))) => {
                legend.classes =
                    listed.iter().map(|&class| (class, palette::named_code(class_place(class, &classes)))).collect();
                let chosen = format!("`{own_name}` has only {} whole values, so each gets a colour", listed.len());
                note = Some(Notice::guess(chosen, "`color_map`"));
                let colors = (0..palette::DISTINCT).map(palette::named).chain([palette::NO_VALUE]);
                Self::of(colors, Rule::Classes(Values::find(frame, name)?, classes))
            }
            _ => {
                let shade = |at: usize| from_srgb8(palette::mapped(map, at as f64 / (SHADES - 1) as f64));
                let start = range[0] - values.offset();
                let rule = Rule::Mapped(values, start, SHADES as f64 / (range[1] - range[0]));
                Self::of((0..SHADES).map(shade).chain([palette::NO_VALUE]), rule)
            }
        };
        Ok(Self { legend: (style.color_bar != Some(false)).then_some(legend), note, ..scheme })
    }
}

/// The warning for a frame whose values do not suit the colours of its movie.
fn unsuited(fault: &str) -> Notice {
    Notice::Warning(format!(
        "{fault}: the movie's colours were settled on other frames\nhelp: give `color_range`, which colours all frames anew"
    ))
}

/// The place of a whole number in the palette. Numbers from 1 look as the types of those names do.
#[inline]
pub(super) fn class_place(class: i64, classes: &[i64]) -> u32 {
    let is_small = |class: &i64| (1..=MOST_CLASSES as i64).contains(class);
    if is_small(&class) && classes.first().is_some_and(is_small) && classes.last().is_some_and(is_small) {
        return class as u32 - 1;
    }
    classes.binary_search(&class).map_or_else(|_| late_place(&class.to_le_bytes(), MOST_CLASSES), |at| at as u32)
}

/// The ends of a map for values from `low` to `high`.
fn span([low, high]: [f64; 2], map: ColorMap) -> [f64; 2] {
    let most = low.abs().max(high.abs());
    match map {
        _ if most == 0.0 => [-1.0, 1.0],
        ColorMap::BlueRed | ColorMap::PurpleOrange if low < 0.0 && high > 0.0 => [-most, most],
        _ if low == high => [low - most / 10.0, high + most / 10.0],
        _ => [low, high],
    }
}
