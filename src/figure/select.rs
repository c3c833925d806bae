//! Which particles are drawn.

use super::{
    Context,
    data::{Kind, Values, position},
    error::AtKey,
    model::Kept,
    selection, water,
};
use crate::{
    Error, Result,
    formats::particles::Labels,
    parallel,
    scene::{KeyError, Name, Particles, Representation, Selection},
};

/// Something that holds for some particles.
enum Condition<'a> {
    /// Whether it holds for each name.
    Named(&'a Labels, Vec<bool>),
    /// A range of stored values.
    Within(Values<'a>, [f64; 2]),
    /// Whether it holds for each particle.
    Marked(Vec<bool>),
}

/// The particles that `select`, `hide` and `hide_water` leave.
pub(super) fn kept(context: &Context) -> Result<Kept, KeyError> {
    let style = context.style;
    let count = context.frame.spheres.len();
    let needed = conditions(context, style.select.as_ref(), "select")?;
    let mut barred = conditions(context, style.hide.as_ref(), "hide")?;
    if style.hide_water == Some(true) {
        barred.push(Condition::Marked(water::members(context).at(&["hide_water"])?));
    }
    if needed.is_empty() && barred.is_empty() {
        return Ok(Kept::All);
    }
    let is_kept = |at: usize| needed.iter().all(|test| test.holds(at)) && !barred.iter().any(|test| test.holds(at));
    let kept = parallel::tabulate(count, is_kept);
    if context.strict && !kept.contains(&true) {
        let counts = needed.iter().chain(&barred).map(|test| parallel::count(count, |at| test.holds(at)));
        let counts: Vec<_> = counts.map(|count| count.to_string()).collect();
        let key = if style.select.is_some() { "select" } else { style.hide.as_ref().map_or("hide_water", |_| "hide") };
        return Err(Error::new(format!("the selection leaves none of the {count} particles")).help(format!(
            "a particle must meet every condition of `select` and none of `hide`; taken alone, they match {}",
            counts.join(", ")
        )))
        .at(&[key]);
    }
    Ok(Kept::Only(kept))
}

/// Says so if water that nobody asked for covers something else.
pub(super) fn water_note(context: &Context, given: &Particles) -> Option<String> {
    let style = context.style;
    let unasked = style.hide_water.is_none()
        && style.select.is_none()
        && style.hide.is_none()
        && given.show.is_empty()
        && !matches!(style.style, Some(Representation::Cartoon | Representation::Surface));
    let water = Condition::Named(context.frame.residues.as_ref().filter(|_| unasked)?, context.water().to_vec());
    let count = context.frame.spheres.len();
    let wet = parallel::count(count, |at| water.holds(at));
    (wet > count / 2 && wet < count)
        .then(|| format!("{wet} of the {count} atoms are water; --hide-water leaves it out"))
}

impl Condition<'_> {
    #[inline]
    fn holds(&self, particle: usize) -> bool {
        match self {
            Self::Named(labels, holds) => holds[labels.indices[particle] as usize],
            Self::Within(values, [low, high]) => (*low..=*high).contains(&values.stored(particle)),
            Self::Marked(holds) => holds[particle],
        }
    }
}

fn conditions<'a>(
    context: &Context<'a>,
    selection: Option<&Selection>,
    key: &str,
) -> Result<Vec<Condition<'a>>, KeyError> {
    let Some(Selection { expression, types, elements, residues, chains, ranges, _non_exhaustive: () }) = selection
    else {
        return Ok(Vec::new());
    };
    let lists = Kind::ALL.into_iter().zip([types, elements, residues, chains]).filter(|(_, names)| !names.is_empty());
    let named = lists.map(|(kind, names)| named(context, kind, names).at(&[key, kind.plural()]));
    let within =
        ranges.iter().map(|(name, &range)| within(context, name, range, key == "select").at(&[key, "ranges", name]));
    let matching = if key == "select" { selection::matching } else { selection::matching_any };
    let worded = expression.iter().map(|expression| matching(context, expression).map(Condition::Marked).at(&[key]));
    worded.chain(named).chain(within).collect()
}

fn named<'a>(context: &Context<'a>, kind: Kind, names: &[Name]) -> Result<Condition<'a>> {
    let labels = kind.require(context.frame)?;
    let mut holds = vec![false; labels.names.len()];
    for Name(name) in names {
        match position(labels.names.iter(), name) {
            Some(at) => holds[at] = true,
            None if context.strict => return Err(kind.absent(labels, name)),
            None => {}
        }
    }
    Ok(Condition::Named(labels, holds))
}

fn within<'a>(context: &Context<'a>, name: &str, [low, high]: [f64; 2], needed: bool) -> Result<Condition<'a>> {
    if low > high {
        return Err(Error::new(format!("the range of `{name}` runs backwards")).help(format!("write [{high}, {low}]")));
    }
    let values = Values::find(context.frame, name)?;
    let count = context.frame.spheres.len();
    let is_single = values.is_single(count);
    let stored = values.as_stored([low, high], is_single);
    let is_inside = |at: usize| (stored[0]..=stored[1]).contains(&values.stored(at));
    if needed && context.strict && parallel::count(count, is_inside) == 0 {
        let error = Error::new(format!("no particle has `{name}` between {low} and {high}"));
        return Err(error.help(values.span(count, is_single)));
    }
    Ok(Condition::Within(values, stored))
}
