//! Which particles are drawn.

use super::{
    Context,
    bonds::{self, Rule},
    data::{Kind, Values, position},
    elements::Atoms,
    error::AtKey,
    model::Kept,
    residues,
};
use crate::{
    Error, Result,
    formats::particles::Labels,
    parallel,
    scene::{KeyError, Name, Selection},
};

/// Something that holds for some particles.
enum Condition<'a> {
    /// Whether it holds for each name.
    Named(&'a Labels, Vec<bool>),
    /// A range of stored values.
    Within(Values<'a>, [f32; 2]),
    /// Whether it holds for each particle.
    Marked(Vec<bool>),
}

/// The particles that `select`, `hide` and `hide_water` leave.
pub(super) fn kept(context: &Context) -> Result<Kept, KeyError> {
    let (style, count) = (context.style, context.frame.spheres.len());
    let needed = conditions(context, style.select.as_ref(), "select")?;
    let mut barred = conditions(context, style.hide.as_ref(), "hide")?;
    if style.hide_water == Some(true) {
        barred.push(water(context).at(&["hide_water"])?);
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
pub(super) fn water_note(context: &Context) -> Option<String> {
    let style = context.style;
    let unasked = style.hide_water.is_none() && style.select.is_none() && style.hide.is_none();
    let water = water_by_name(context.frame.residues.as_ref().filter(|_| unasked)?);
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
    let Some(Selection { types, elements, residues, chains, ranges }) = selection else { return Ok(Vec::new()) };
    let lists = Kind::ALL.into_iter().zip([types, elements, residues, chains]).filter(|(_, names)| !names.is_empty());
    let named = lists.map(|(kind, names)| named(context, kind, names).at(&[key, kind.plural()]));
    let within =
        ranges.iter().map(|(name, &range)| within(context, name, range, key == "select").at(&[key, "ranges", name]));
    named.chain(within).collect()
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
    // Rounded as the data was, so that a value equal to an end is inside.
    let stored = [low, high].map(|end| (end - values.offset()) as f32);
    let is_inside = |at: usize| (stored[0]..=stored[1]).contains(&values.stored(at));
    if needed && context.strict && parallel::count(count, is_inside) == 0 {
        let [least, most] = values.range(count, &Kept::All).unwrap_or([f64::NAN; 2]).map(|end| end as f32);
        return Err(Error::new(format!("no particle has `{name}` between {low} and {high}"))
            .help(format!("it runs from {least} to {most}")));
    }
    Ok(Condition::Within(values, stored))
}

fn water<'a>(context: &Context<'a>) -> Result<Condition<'a>> {
    match (&context.frame.residues, &context.frame.elements) {
        (Some(residues), _) => Ok(water_by_name(residues)),
        (None, Some(elements)) => water_by_bonds(context, &Atoms::new(elements)),
        (None, None) => Err(Error::new("the file names neither residues nor elements, so water cannot be told apart")
            .help("hide its types instead, as in `hide.types = [1, 2]`")),
    }
}

fn water_by_name(residues: &Labels) -> Condition<'_> {
    Condition::Named(residues, residues.names.iter().map(|name| residues::is_water(name)).collect())
}

/// Oxygen with two hydrogens and no other covalent bond, even where the cell's faces split the molecule.
fn water_by_bonds<'a>(context: &Context, atoms: &Atoms) -> Result<Condition<'a>> {
    let (frame, count) = (context.frame, context.frame.spheres.len());
    let nonmetals = Kept::Only(parallel::tabulate(count, |at| !atoms.of(at).is_metal));
    let bonds = bonds::find(frame, &nonmetals, &Rule::choose(frame, None, context.spacing()), [true; 3])?;
    let both_ways = || {
        let pairs = bonds.iter().flat_map(|bonds| &bonds.pairs).map(|pair| pair.map(|atom| atom as usize));
        pairs.flat_map(|[a, b]| [[a, b], [b, a]])
    };
    // Hydrogens count one each, and anything else too much.
    let mut load = vec![0u8; count];
    both_ways().for_each(|[a, b]| load[a] = load[a].saturating_add(if atoms.of(b).symbol == "H" { 1 } else { 3 }));
    let mut is_water = vec![false; count];
    for [oxygen, hydrogen] in both_ways().filter(|&[a, _]| load[a] == 2 && atoms.of(a).symbol == "O") {
        (is_water[oxygen], is_water[hydrogen]) = (true, true);
    }
    Ok(Condition::Marked(is_water))
}
