//! What a figure gives to be written on the picture.

mod labels;

use super::{Context, Legend, copies::Copies, cut::Plane, error::AtKey, model::Kept, styles::Look};
use crate::{
    overlay::{Clock, Key, Label},
    scene::{KeyError, Particles, Unit},
};
use labels::Labeller;

/// The annotations of one `[[particles]]` table, in the file's coordinates.
#[derive(Debug, Clone, Default)]
pub struct Annotations {
    /// Its colour bars.
    pub legends: Vec<Legend>,
    /// The names that its colours stand for, if a legend is asked for.
    pub(crate) keys: Option<Vec<Key>>,
    pub(crate) labels: Vec<Label>,
    pub(crate) clock: Clock,
    /// The symbol of the unit of length, if that is known.
    pub(crate) unit: Option<&'static str>,
    labeller: Labeller,
}

impl Annotations {
    /// Adds what the frame itself says. It comes before the layers.
    pub(super) fn add_frame(&mut self, context: &Context, given: &Particles) -> Result<(), KeyError> {
        let frame = context.frame;
        self.clock = Clock { frame: 0, step: frame.step, time: frame.time };
        self.unit = context.style.unit.or(frame.in_angstrom.then_some(Unit::Angstrom)).map(symbol);
        self.keys = given.labelling.legend.filter(|&wanted| wanted).map(|_| Vec::new());
        if let Some(expression) = given.labelling.label.as_ref().filter(|_| !frame.spheres.is_empty()) {
            self.labeller = Labeller::new(context, expression).at(&["label"])?;
        }
        Ok(())
    }

    /// Adds what explains the colours of one layer.
    pub(super) fn add_layer(&mut self, look: &Look, kept: &Kept) {
        self.legends.extend(look.scheme.legend.clone());
        if look.context.known.spacing.get().is_some_and(|spacing| spacing.atomic) {
            self.unit.get_or_insert(symbol(Unit::Angstrom));
        }
        if let Some(keys) = &mut self.keys {
            keys.extend(look.key(kept).map(|key| Key::new(&key.title, key.entries)));
        }
    }

    /// Adds the labels of the particles that a layer shows, each on its first copy that the `cuts` leave.
    pub(super) fn add_labels(&mut self, look: &Look, shown: &Kept, copies: &Copies, cuts: &[Plane]) {
        if !self.labeller.is_done() {
            let groups = copies.groups(shown, look.context.frame.spheres.len());
            self.labeller.label_drawn(look, &groups, cuts, &mut self.labels);
        }
    }
}

fn symbol(unit: Unit) -> &'static str {
    match unit {
        Unit::Angstrom => "Å",
        Unit::Bohr => "bohr",
        Unit::Pm => "pm",
        Unit::Nm => "nm",
        Unit::M => "m",
    }
}
