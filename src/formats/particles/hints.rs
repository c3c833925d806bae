//! What the user has said about a file, in place of what its reader would guess.

use super::{
    labels::Label,
    layout::{Doubt, Field, Role},
};
use crate::{
    Error, ErrorKind, Result,
    scene::{Name, Particles, Representation, Style},
};

/// The keys of `[[particles]]` that decide how its file is read.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Hints {
    /// The heading or number of the column for some roles.
    pub columns: Vec<(Role, String)>,
    pub color_max: Option<f64>,
    pub merge_models: Option<bool>,
    pub atom_style: Option<String>,
    /// Whether no bond will be drawn.
    pub skips_bonds: bool,
}

impl Hints {
    pub fn of_table(given: &Particles) -> Self {
        let own = Self::of(&given.style);
        Self { skips_bonds: own.skips_bonds && given.show.is_empty(), ..own }
    }

    fn of(style: &Style) -> Self {
        let told = style.columns.clone().unwrap_or_default();
        let roles = [
            (Role::Axis(0), told.x),
            (Role::Axis(1), told.y),
            (Role::Axis(2), told.z),
            (Role::Radius, told.radius),
            (Role::Diameter, told.diameter),
            (Role::Color(0), told.red),
            (Role::Color(1), told.green),
            (Role::Color(2), told.blue),
            (Role::Label(Label::Type), told.r#type),
            (Role::Label(Label::Element), told.element),
        ];
        let columns = roles.into_iter().filter_map(|(role, name)| name.map(|Name(name)| (role, name))).collect();
        let skips_bonds = style.style.unwrap_or_default() == Representation::Spheres;
        Self {
            columns,
            color_max: style.color_max,
            merge_models: style.merge_models,
            atom_style: style.atom_style.clone(),
            skips_bonds,
        }
    }

    pub fn has(&self, role: Role) -> bool {
        self.columns.iter().any(|(own, _)| *own == role)
    }

    /// Refuses `merge_models`, for data that has no models.
    pub fn refuse_merge_models(&self) -> Result<()> {
        if self.merge_models == Some(true) {
            return Err(Error::new("only the models of a PDB file can be merged")
                .with_kind(ErrorKind::Scene)
                .help("leave out `merge_models`"));
        }
        Ok(())
    }

    /// Gives the columns that were named their roles, and takes those roles from all others.
    pub fn assign(&self, fields: &mut [Field]) -> Result<()> {
        let mut taken = Vec::new();
        for (role, name) in &self.columns {
            let at = find(fields, name)?;
            if taken.contains(&at) {
                return Err(Error::new(format!("`columns` gives the column `{name}` two meanings"))
                    .with_kind(ErrorKind::Scene)
                    .help("keep one"));
            }
            taken.push(at);
            for field in fields.iter_mut().filter(|field| field.role == *role || field.role.is_size() && role.is_size())
            {
                field.role = Role::None;
            }
            fields[at].role = *role;
            fields[at].doubt = Doubt::None;
        }
        match (0..2).find(|&axis| !fields.iter().any(|field| field.role == Role::Axis(axis))) {
            Some(axis) => Err(Error::new(format!("`columns` leaves no column for {}", ["x", "y"][axis]))
                .with_kind(ErrorKind::Scene)
                .help("name all coordinates, as in `columns = { x = 2, y = 3, z = 4 }`")),
            None => Ok(()),
        }
    }
}

fn find(fields: &[Field], name: &str) -> Result<usize> {
    let by_number = name.parse::<usize>().ok().and_then(|number| number.checked_sub(1)).filter(|&at| at < fields.len());
    by_number
        .or_else(|| fields.iter().position(|field| field.name == name))
        .or_else(|| fields.iter().position(|field| field.name.eq_ignore_ascii_case(name)))
        .ok_or_else(|| {
            let names: Vec<_> = fields.iter().take(40).map(|field| field.name.as_str()).collect();
            Error::new(format!("`columns` names `{name}`, which the file lacks"))
                .with_kind(ErrorKind::Scene)
                .help(format!("give a number from 1 to {}, or one of {}", fields.len(), names.join(", ")))
        })
}
