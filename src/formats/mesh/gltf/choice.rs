//! Picks among what a glTF file names: its animations, and its variants of materials.

use super::schema::Root;
use crate::{Error, ErrorKind, Result, scene::suggest};

/// What goes by its number if it has no name.
pub(super) fn name_or_number(name: &Option<String>, number: usize) -> String {
    name.clone().filter(|name| !name.is_empty()).unwrap_or_else(|| number.to_string())
}

/// The number of the `what` that has the name `wanted`, or else that number.
pub fn find(what: &str, wanted: &str, names: &[String]) -> Result<usize> {
    let by_number = || wanted.parse().ok().filter(|&number| number < names.len());
    names.iter().position(|name| name == wanted).or_else(by_number).ok_or_else(|| {
        let help = match names.len() {
            0 => format!("it has no {what}s: leave this out, or give it to one file of several as mesh.N.{what}"),
            count if wanted.parse::<i64>().is_ok() => format!("choose from 0 to {}", count - 1),
            _ => suggest(wanted, names.iter().map(String::as_str)),
        };
        Error::new(format!("there is no {what} `{wanted}`")).with_kind(ErrorKind::Scene).help(help)
    })
}

/// Gives the primitives the materials of the `wanted` variant, and returns the names of all.
pub(super) fn apply_variant(root: &mut Root, wanted: Option<&str>) -> Result<Vec<String>> {
    let variants = root.extensions.variants.variants.iter().enumerate();
    let names: Vec<_> = variants.map(|(number, variant)| name_or_number(&variant.name, number)).collect();
    if let Some(wanted) = wanted {
        let variant = find("variant", wanted, &names)?;
        for primitive in root.meshes.iter_mut().flat_map(|mesh| &mut mesh.primitives) {
            let mapping = primitive.extensions.variants.mappings.iter().find(|it| it.variants.contains(&variant));
            primitive.material = mapping.map(|it| it.material).or(primitive.material);
        }
    }
    Ok(names)
}
