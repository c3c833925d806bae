//! The materials of a mesh file that a scene replaces or adjusts by their names.

use super::materials::MaterialTable;
use crate::{
    scene::{self, Adjustment, KeyError, MaterialRef, suggest},
    stage::{Culling, Material, Materials, Part, Principled, Rgb, Shapes, with_parameters},
};

/// The highest index that a scene can give.
const MOST_IOR: f32 = 100.0;

/// A file's materials as one `[[mesh]]` entry wants them.
pub(super) struct Repainted {
    pub materials: Vec<Material>,
    /// Whether each has a new colour, which the file's vertex and face colours must not tint.
    has_new_color: Vec<bool>,
}

impl Repainted {
    /// `names` has one for each of the file's `materials`.
    pub fn new(
        given: &scene::Mesh,
        materials: &[Material],
        names: &[String],
        table: &mut MaterialTable,
    ) -> Result<Self, KeyError> {
        let mut all = Self { materials: materials.to_vec(), has_new_color: vec![false; materials.len()] };
        let called = |name: &String| {
            let found = Vec::from_iter((0..names.len()).filter(|&at| names[at] == *name));
            if found.is_empty() { Err(unknown(name, names)) } else { Ok(found) }
        };
        for (name, replacement) in &given.materials {
            let locate = |error: KeyError| error.under(name).under("materials");
            let replacement = table.named_or_inline(replacement).map_err(locate)?;
            for at in called(name).map_err(locate)? {
                all.materials[at] = replacement.clone();
                all.has_new_color[at] = true;
            }
        }
        for (name, keys) in &given.adjust {
            let locate = |error: KeyError| error.under(name).under("adjust");
            let values = keys.material().map_err(KeyError::from).map(MaterialRef::from);
            let values = values.and_then(|values| table.named_or_inline(&values)).map_err(locate)?;
            for at in called(name).map_err(locate)? {
                adjust(&mut all.materials[at], keys, &values).map_err(locate)?;
                all.has_new_color[at] |= keys.has("color");
            }
        }
        Ok(all)
    }

    /// Whitens the vertices and faces of `part` whose material has a new colour.
    pub fn clear_tints(&self, part: &mut Part) {
        let Shapes::Mesh(mesh) = &mut part.shapes else { return };
        if !self.has_new_color.contains(&true) || mesh.colors.is_empty() && part.colors.is_empty() {
            return;
        }
        for (at, corners) in mesh.triangles.iter().enumerate() {
            let material = match &part.materials {
                Materials::Same(material) => *material,
                Materials::Each(materials) => materials[at],
            };
            if self.has_new_color[material as usize] {
                part.colors.get_mut(at).into_iter().for_each(|color| *color = [255; 3]);
                for &corner in corners {
                    mesh.colors.get_mut(corner as usize).into_iter().for_each(|color| *color = Rgb::ONE);
                }
            }
        }
    }
}

fn unknown(name: &str, names: &[String]) -> KeyError {
    let mut names = Vec::from_iter(names.iter().map(String::as_str).filter(|name| !name.is_empty()));
    names.dedup();
    let help = if names.is_empty() { "it names none: `material` replaces all".into() } else { suggest(name, names) };
    KeyError::at(&[], format!("no face of the file has a material called `{name}`"), help)
}

/// Gives `material` the `values` of the `keys`.
fn adjust(material: &mut Material, keys: &Adjustment, values: &Material) -> Result<(), KeyError> {
    if let Material::Diffuse { color } = material {
        let matte = Principled { color: color.clone(), roughness: 1.0.into(), ..Principled::default() };
        *material = matte.into();
    }
    let (Material::Principled(surface), Material::Principled(values)) = (material, values) else {
        return Err(KeyError::at(&[], "it is not a principled material", "replace it in `materials`"));
    };
    macro_rules! take {
        ($($key:ident),*) => {
            $(if keys.has(stringify!($key)) {
                surface.$key.clone_from(&values.$key);
            })*
        };
    }
    macro_rules! take_parameters {
        ($($(#[$doc:meta])* $name:ident: $Type:ident = $default:literal,)*) => { take!($($name),*) };
    }
    take!(color, ior, thin, emission, emits_both_sides, opacity, opacity_cutoff, normal);
    with_parameters!(take_parameters);
    if keys.has("roughness") {
        surface.glossiness.clone_from(&values.glossiness);
    }
    // The specular-glossiness workflow has an index that no light passes.
    if keys.has("transmission") && surface.ior > MOST_IOR {
        surface.ior = values.ior;
        surface.specular_color.clone_from(&values.specular_color);
    }
    if keys.has("tint") {
        surface.absorption = values.absorption;
    } else if keys.has("depth") {
        return Err(KeyError::at(&["depth"], "it means nothing without `tint`", "give both"));
    }
    if keys.has("opacity") {
        surface.vertex_opacity = false;
        surface.opacity_cutoff = values.opacity_cutoff;
    }
    // Light must meet a solid's boundary from within too.
    if !surface.thin && surface.transmission.value > 0.0 {
        surface.culling = Culling::None;
    }
    // An unlit material would show no other change.
    surface.unlit &= keys.has_only(&["color", "opacity", "opacity_cutoff"]);
    Ok(())
}
