//! Which particles the tables `types`, `elements`, `residues` and `chains` are about.

use super::{
    Context,
    data::{Kind, position},
    elements,
    error::AtKey,
};
use crate::{
    Error,
    formats::particles::Frame,
    scene::{KeyError, Override},
};

/// The most overrides in one style. Any colour among them can meet any material.
const MAX_OVERRIDES: usize = 4096;

/// The overrides that apply to a frame, the most particular kind first.
pub(super) struct Overrides<'a>(Vec<Entry<'a>>);

pub(super) struct Entry<'a> {
    pub kind: Kind,
    pub name: &'a str,
    pub keys: &'a Override,
    label: usize,
}

/// One key of the overrides, ready to be looked up by particle.
pub(super) struct Lookup<T>(Vec<(Kind, Vec<Option<T>>)>);

impl<'a> Overrides<'a> {
    pub fn new(context: &Context<'a>, notices: &mut Vec<crate::Notice>) -> Result<Self, KeyError> {
        let style = context.style;
        let mut entries = Vec::new();
        for (kind, table) in Kind::overrides(style) {
            if entries.len() + table.len() > MAX_OVERRIDES {
                let error = Error::new(format!("there are more than {MAX_OVERRIDES} overrides"));
                return Err(error.help("give the colours in the file, or use `color_by`")).at(&[kind.plural()]);
            }
            for (name, keys) in table {
                let key = [kind.plural(), name];
                let labels = kind.require(context.frame).at(&key)?;
                match position(labels.names.iter(), name) {
                    Some(label) => entries.push(Entry { kind, name, keys, label }),
                    None if kind == Kind::Element && elements::find(name).is_none() => {
                        return Err(kind.absent(labels, name)).at(&key);
                    }
                    // It may turn up later in a trajectory, or in another file drawn with the same style.
                    None if context.strict => {
                        notices.push(crate::Notice::Warning(kind.absent(labels, name).to_string()))
                    }
                    None => {}
                }
            }
        }
        Ok(Self(entries))
    }

    /// Collects what `pick` takes from each override.
    pub fn lookup<T: Copy>(&self, mut pick: impl FnMut(&Entry<'a>) -> Option<T>) -> Lookup<T> {
        let mut tables: Vec<(Kind, Vec<_>)> = Vec::new();
        for (entry, value) in self.0.iter().filter_map(|entry| Some((entry, pick(entry)?))) {
            if tables.last().is_none_or(|(kind, ..)| *kind != entry.kind) {
                tables.push((entry.kind, Vec::new()));
            }
            if let Some((.., values)) = tables.last_mut() {
                values.resize(values.len().max(entry.label + 1), None);
                values[entry.label] = Some(value);
            }
        }
        Lookup(tables)
    }
}

impl<T: Copy> Lookup<T> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn of(&self, frame: &Frame, particle: usize) -> Option<T> {
        self.0.iter().find_map(|(kind, values)| *values.get(kind.labels(frame)?.indices[particle] as usize)?)
    }
}
