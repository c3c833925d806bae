//! Which styles a table asks for, and of which particles.

use super::{
    Context,
    elements::Atoms,
    error::AtKey,
    model::Kept,
    select,
    sizes::STICK,
    styles::{self, Companion},
};
use crate::{
    Notice, Result, parallel,
    scene::{Arrows, KeyError, MaterialRef, Particles, Representation, Style},
    stage::Material,
};

/// The opacity of a surface that would otherwise hide another style.
const AROUND_OTHERS: f64 = 0.4;

/// Balls and sticks of their usual size would swallow much of an orbital.
const BESIDE_ISOSURFACE: f64 = 0.65;

/// One style of some of a frame's particles.
pub(super) struct Layer {
    /// The same in every frame of a movie, and empty for the table's own style.
    pub name: String,
    /// Its number in `show`.
    show: Option<usize>,
    pub style: Style,
    pub material: Option<Material>,
    pub kept: Kept,
    /// Whether its colours are the table's, and so have one scale with those of other layers.
    pub shares_colors: bool,
}

/// The layers of `given`, whose own material is `material`.
pub(super) fn plan(
    context: &Context,
    given: &Particles,
    material: Option<Material>,
    resolve: &mut dyn FnMut(&MaterialRef) -> Result<Material>,
    notes: &mut Vec<Notice>,
) -> Result<Vec<Layer>, KeyError> {
    let count = context.frame.spheres.len();
    let kept = select::kept(context)?;
    let mut style = given.style.clone();
    let has_grid = context.frame.grid.is_some();
    if has_grid && style.style.is_none() && given.show.is_empty() {
        notes.push(Notice::guess("atoms are balls and sticks, to leave the isosurface in view", "`style`"));
        style.style = Some(Representation::BallAndStick);
        if style.radius.is_none() {
            style.radius_scale.get_or_insert(BESIDE_ISOSURFACE);
        }
        if context.frame.in_angstrom {
            style.bond_radius.get_or_insert(BESIDE_ISOSURFACE * f64::from(STICK[0]));
        }
        // The sticks of a metal would run through all of its cell, and along the edges.
        let atoms = context.frame.elements.as_ref().filter(|_| context.frame.is_crystal()).map(Atoms::new);
        if atoms.is_some_and(|atoms| atoms.kinds.iter().all(|kind| kind.is_metal)) {
            style.bond_cutoff.get_or_insert(0.0);
        }
    }
    let is_skin = |style: Option<_>| matches!(style, Some(Representation::Surface | Representation::Polyhedra));
    let has_skin = has_grid || given.show.iter().any(|show| is_skin(show.style.style.or(style.style)));
    // The table's opacity is meant for what encloses the atoms, if anything does.
    let opacity_of = |own: Option<_>| given.style.opacity.filter(|_| is_skin(own) || !has_skin);
    let mut layers = Vec::new();
    for (at, show) in given.show.iter().enumerate() {
        let mut style = show.over(&style);
        style.opacity = show.style.opacity.or(opacity_of(style.style));
        let locate = |error: KeyError| error.under(at).under("show");
        let own = select::kept(&Context { style: &style, ..*context }).map_err(locate)?;
        let kept = own.and(&kept, count);
        if context.strict && kept.is_empty() {
            let help = "the table's own `select` and `hide` come first";
            return Err(locate(KeyError::at(&["select"], "none of these particles is kept", help)));
        }
        let own_material = show.material.as_ref().map(&mut *resolve).transpose().at(&["material"]).map_err(locate)?;
        let material = own_material.or_else(|| material.clone());
        let shares_colors = !show.has_own_colors() && show.style.color_range.is_none();
        layers.push(Layer { name: at.to_string(), show: Some(at), style, material, kept, shares_colors });
    }
    if layers.is_empty() {
        style.opacity = opacity_of(style.style);
        layers.push(Layer { name: String::new(), show: None, style, material, kept, shares_colors: true });
    }
    let companions: Vec<_> =
        layers.iter().map(|layer| companions(context, layer, &layers)).collect::<Result<_, _>>()?;
    for Layer { style, kept, .. } in &mut layers {
        styles::narrow(&Context { style, ..*context }, kept, notes);
    }
    open_surfaces(&mut layers, count, notes);
    Ok(layers
        .into_iter()
        .zip(companions)
        .flat_map(|(layer, companions)| [layer].into_iter().chain(companions))
        .collect())
}

/// The particles that any of `layers` draws.
pub(super) fn union<'a>(layers: impl IntoIterator<Item = &'a Layer>, count: usize) -> Kept {
    let all: Vec<_> = layers.into_iter().map(|layer| &layer.kept).collect();
    match all.iter().any(|kept| matches!(kept, Kept::All)) {
        true => Kept::All,
        false => Kept::Only(parallel::tabulate(count, |at| all.iter().any(|kept| kept.has(at)))),
    }
}

impl Layer {
    /// Points an error at the key of its `show` entry, if that has the key.
    pub fn locate(&self, given: &Particles, error: KeyError) -> KeyError {
        match self.show.filter(|&at| error.key.first().is_some_and(|key| given.show[at].has(key))) {
            Some(at) => error.under(at).under("show"),
            None => error,
        }
    }
}

/// Makes a surface translucent if most particles of another layer are inside it.
fn open_surfaces(layers: &mut [Layer], count: usize, notes: &mut Vec<Notice>) {
    let is_surface = |layer: &Layer| layer.style.style == Some(Representation::Surface);
    for at in 0..layers.len() {
        let surface = &layers[at];
        let is_inside = |other: &Layer| {
            let inside = parallel::count(count, |at| other.kept.has(at) && surface.kept.has(at));
            !is_surface(other) && 2 * inside > parallel::count(count, |at| other.kept.has(at))
        };
        if is_surface(surface)
            && surface.style.opacity.is_none()
            && surface.material.is_none()
            && layers.iter().any(is_inside)
        {
            notes.push(Notice::guess("the surface is translucent, to show the style inside it", "`opacity`"));
            layers[at].style.opacity = Some(AROUND_OTHERS);
        }
    }
}

/// What `layer` leaves to other styles, but for the particles that the user has given a style of their own.
fn companions(context: &Context, layer: &Layer, all: &[Layer]) -> Result<Vec<Layer>, KeyError> {
    let count = context.frame.spheres.len();
    let own = styles::companions(&Context { style: &layer.style, ..*context }, &layer.kept);
    let own = own
        .at(&["style"])
        .map_err(|error| layer.show.into_iter().fold(error, |error, at| error.under(at).under("show")))?;
    let shows_atoms = |other: &&Layer| {
        let style = other.style.style.unwrap_or_default();
        matches!(style, Representation::Spheres | Representation::BallAndStick | Representation::Sticks)
    };
    let companion = |(at, Companion { style, kept }): (usize, Companion)| {
        let taken = union(all.iter().filter(shows_atoms), count);
        Layer {
            name: format!("{}+{at}", layer.name),
            style: Style { arrows: Arrows::default(), opacity: None, ..style },
            material: layer.material.clone(),
            kept: Kept::Only(parallel::tabulate(count, |at| kept.has(at) && !taken.has(at))),
            ..*layer
        }
    };
    Ok(own.into_iter().enumerate().map(companion).filter(|layer| !layer.kept.is_empty()).collect())
}

impl Kept {
    fn and(self, other: &Self, count: usize) -> Self {
        match other {
            Self::All => self,
            Self::Only(_) => Self::Only(parallel::tabulate(count, |at| self.has(at) && other.has(at))),
        }
    }

    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Only(kept) if !kept.contains(&true))
    }
}
