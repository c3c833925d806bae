//! MTL files: what they say of each material.

use super::{
    blender,
    statements::{self, arguments, file_name, without_comment},
};
use crate::{
    Result,
    formats::{
        input::Input,
        mesh::{
            chunk::{Chunk, keyword},
            companions::Companions,
            plain_material,
        },
        source, text,
    },
    stage::{Material, Rgb},
};
use glam::Vec2;
use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

/// The materials in the MTL files of one OBJ file.
#[derive(Default)]
pub(super) struct Library {
    entries: BTreeMap<Vec<u8>, Entry>,
    /// Whether a warning has already said that something could not be read.
    is_incomplete: bool,
}

/// The statements of one material, by their keywords in lower case.
#[derive(Default)]
pub(super) struct Entry {
    /// A single number fills all three channels.
    pub values: BTreeMap<String, Rgb>,
    pub maps: BTreeMap<String, Map>,
    /// The share of light that goes through, where the file's writer is known to state it.
    pub transmission: f32,
}

/// A texture statement.
pub(super) struct Map {
    pub file: String,
    pub offset: Vec2,
    pub scale: Vec2,
    pub clamp: bool,
    pub channel: Option<usize>,
    pub bump: f32,
}

impl Library {
    /// Reads the libraries that `obj` names. What cannot be found or read gives a warning.
    pub fn read<'a>(obj: &Path, names: impl Iterator<Item = &'a String>, companions: &mut Companions) -> Self {
        let mut library = Self::default();
        let mut seen = BTreeSet::new();
        for name in names.filter(|&name| !name.is_empty() && seen.insert(name)) {
            // Spaces part several names, but far more often they lie within one.
            let mut paths = Vec::from_iter(companions.find(name));
            let words: Vec<&str> = name.split_whitespace().collect();
            let is_list = paths.is_empty() && words.iter().all(|word| word.to_ascii_lowercase().ends_with(".mtl"));
            let mut missing = if paths.is_empty() { vec![name.as_str()] } else { Vec::new() };
            if is_list {
                missing = words;
                missing.retain(|word| companions.find(word).map(|path| paths.push(path)).is_none());
            }
            for name in missing {
                library.is_incomplete = true;
                // A pair of files that was renamed still names the old library.
                let twin = obj.with_extension("mtl");
                let twin = twin.file_name().and_then(|twin| companions.find(&twin.to_string_lossy()));
                let outcome = twin.as_ref().map_or("its materials are plain".into(), |it| format!("{it:?} stands in"));
                companions.warn(format!("the material library `{name}` is missing, so {outcome}"));
                paths.extend(twin);
            }
            for path in paths {
                companions.look_beside(&path);
                if let Err(error) = library.add(&path, companions) {
                    library.is_incomplete = true;
                    companions.warn(format!("a material library is left out: {}", error.in_file(path)));
                }
            }
        }
        // Some exporters mean transparency by `d`, which would leave nothing to see.
        if library.entries.values().all(|entry| entry.number("d") == Some(0.0) && !entry.is_glass()) {
            library.entries.values_mut().for_each(|entry| _ = entry.values.insert("d".into(), Rgb::ONE));
        }
        library
    }

    fn add(&mut self, path: &Path, companions: &mut Companions) -> Result<()> {
        let content = source::read_all(Input::text(path)?)?;
        let mut entries: Vec<(Vec<u8>, Entry)> = Vec::new();
        statements::for_each(Chunk::whole(&content), |keyword, rest, line| {
            let keyword = text::string(keyword).to_ascii_lowercase();
            if keyword == "newmtl" {
                entries.push((rest.to_vec(), Entry::default()));
            } else if let Some((_, entry)) = entries.last_mut()
                && let Err(error) = entry.add(keyword, rest)
            {
                companions.warn(format!("{}; the line is left out", error.in_file(path).at_line(line)));
            }
            Ok(())
        })?;
        if blender::wrote(&content) {
            entries.iter_mut().for_each(|(_, entry)| blender::restore(entry));
        }
        if scale_bytes(&mut entries) {
            companions.warn(format!("the colours of {path:?} are taken to run from 0 to 255, not from 0 to 1"));
        }
        self.entries.extend(entries);
        Ok(())
    }

    /// The material with each of `names`, or a plain one where there is none.
    pub fn materials(&self, names: &[&[u8]], is_colored: bool, companions: &mut Companions) -> Vec<Material> {
        let loosely = |name: &[u8]| without_comment(name).to_ascii_lowercase();
        let loose: BTreeMap<_, _> = self.entries.iter().map(|(name, it)| (loosely(name), it)).collect();
        let any_case: BTreeMap<_, _> = self.entries.iter().map(|(name, it)| (name.to_ascii_lowercase(), it)).collect();
        let find = |name: &[u8]| {
            let similar = || any_case.get(&name.to_ascii_lowercase()).or_else(|| loose.get(&loosely(name))).copied();
            self.entries.get(name).or_else(similar)
        };
        let entries: Vec<_> = names.iter().map(|name| find(name)).collect();
        let is_placeholder = |name: &[u8]| matches!(name, b"" | b"(null)" | b"None" | b"default");
        let mut unknown = names.iter().zip(&entries).filter(|(name, entry)| entry.is_none() && !is_placeholder(name));
        if let Some((name, _)) = unknown.next().filter(|_| !self.is_incomplete) {
            let name = text::string(name);
            let count = unknown.count() + 1;
            companions
                .warn(format!("no library defines {count} of the materials, such as `{name}`, so they are plain"));
        }
        let pictures = companions.pictures(entries.iter().flatten().flat_map(|entry| entry.pictures()));
        let dropped: BTreeSet<_> = entries.iter().flatten().flat_map(|entry| entry.dropped(&pictures)).collect();
        if !dropped.is_empty() {
            companions.warn(format!("it is drawn without its materials' {}", Vec::from_iter(dropped).join(", ")));
        }
        let material = |entry: Option<&Entry>| entry.map(|entry| entry.material(&pictures, is_colored));
        entries.into_iter().map(|entry| material(entry).unwrap_or_else(|| plain_material(is_colored))).collect()
    }
}

/// Brings `Kd` and `Ks` to the range of 0 to 1 if a library has them as bytes, and tells whether it has.
fn scale_bytes(entries: &mut [(Vec<u8>, Entry)]) -> bool {
    // A few units are a colour that was turned up.
    let is_bytes = |color: &Rgb| color.fract() == Rgb::ZERO && (16.0..=255.0).contains(&color.max_element());
    // Some lamps repeat their emission as `Kd`.
    let is_lamp = |entry: &Entry| entry.values.get("ke").is_some_and(|&color| color != Rgb::ZERO);
    if !entries.iter().any(|(_, entry)| !is_lamp(entry) && entry.values.get("kd").is_some_and(is_bytes)) {
        return false;
    }
    for (keyword, color) in entries.iter_mut().flat_map(|(_, entry)| &mut entry.values) {
        if matches!(keyword.as_str(), "kd" | "ks") && color.max_element() > 1.0 {
            *color /= 255.0;
        }
    }
    true
}

impl Entry {
    pub fn number(&self, keyword: &str) -> Option<f32> {
        self.values.get(keyword).map(|value| value.x)
    }

    fn add(&mut self, keyword: String, rest: &[u8]) -> Result<()> {
        match keyword.as_str() {
            // Only Blender's is used, so one that cannot be read is no loss.
            "ka" => self.values.extend(
                arguments(rest)
                    .next()
                    .and_then(text::number)
                    .filter(|it| (0.0..=1.0).contains(it))
                    .map(|it| (keyword, Rgb::splat(it as f32))),
            ),
            "kd" | "ks" | "ke" | "tf" | "ns" | "ni" | "d" | "tr" | "illum" | "pr" | "pm" | "pc" | "pcr" | "ps"
            | "aniso" => {
                let words = arguments(rest).filter(|word| !matches!(*word, b"-halo" | b"xyz")).take(3);
                let numbers =
                    words.map(|word| Ok(text::finite(word, &format!("`{keyword}`"))?.clamp(0.0, 1e30) as f32));
                let value = match numbers.collect::<Result<Vec<_>>>()?[..] {
                    [all] => Rgb::splat(all),
                    [r, g, b] => Rgb::new(r, g, b),
                    _ => return Err(text::expected("one number or three", rest)),
                };
                self.values.insert(keyword, value);
            }
            name if name.starts_with("map_") || matches!(name, "bump" | "norm" | "disp" | "decal") => {
                self.maps.extend(Map::parse(rest).map(|map| (keyword, map)));
            }
            _ => {}
        }
        Ok(())
    }
}

impl Map {
    /// Options come first. All that follows them is the file's name, which may hold spaces.
    fn parse(mut rest: &[u8]) -> Option<Self> {
        let mut map =
            Self { file: String::new(), offset: Vec2::ZERO, scale: Vec2::ONE, clamp: false, channel: None, bump: 1.0 };
        loop {
            let (option, mut after) = keyword(rest);
            let mut word = || {
                let word;
                (word, after) = keyword(after);
                word
            };
            match option {
                b"-clamp" => map.clamp = word().eq_ignore_ascii_case(b"on"),
                b"-imfchan" => map.channel = word().first().and_then(|name| b"rgbm".iter().position(|it| it == name)),
                b"-blendu" | b"-blendv" | b"-cc" | b"-type" | b"-colorspace" => _ = word(),
                b"-o" => map.offset = numbers(&mut after, map.offset),
                b"-s" => map.scale = numbers(&mut after, map.scale),
                b"-bm" => map.bump = numbers(&mut after, Vec2::ONE).x,
                b"-t" | b"-mm" | b"-boost" | b"-texres" => _ = numbers(&mut after, Vec2::ZERO),
                _ => break,
            }
            rest = after;
        }
        // Some exporters put the bump's strength last.
        if let Some(at) = memchr::memmem::rfind(rest, b" -bm ") {
            map.bump = numbers(&mut rest[at + 5..].trim_ascii(), Vec2::ONE).x;
            rest = rest[..at].trim_ascii();
        }
        (!matches!(rest, b"" | b".")).then(|| Self { file: file_name(rest), ..map })
    }
}

/// Takes up to three numbers from the start of `rest`, of which two replace those in `values`.
fn numbers(rest: &mut &[u8], values: Vec2) -> Vec2 {
    let mut values = values.extend(0.0);
    for at in 0..3 {
        let (word, after) = keyword(rest);
        let Some(number) = text::number(word).filter(|it| (*it as f32).is_finite()) else { break };
        values[at] = number as f32;
        *rest = after;
    }
    values.truncate()
}
