//! The units of length that headings name.

const METRES: [(f64, &[&str]); 14] = [
    (1e-12, &["pm"]),
    (5.291_772e-11, &["bohr"]),
    (1e-10, &["a", "å", "ang", "angstrom", "angstroms", "ångström"]),
    (1e-9, &["nm", "nanometer", "nanometers", "nanometre", "nanometres"]),
    (1e-6, &["um", "µm", "μm", "micron", "microns", "micrometer", "micrometers", "micrometre", "micrometres"]),
    (1e-3, &["mm", "millimeter", "millimeters", "millimetre", "millimetres"]),
    (1e-2, &["cm", "centimeter", "centimeters", "centimetre", "centimetres"]),
    (0.0254, &["in", "inch", "inches"]),
    (0.3048, &["ft", "foot", "feet"]),
    (1.0, &["m", "meter", "meters", "metre", "metres"]),
    (1e3, &["km"]),
    (3.085_677_58e16, &["pc"]),
    (3.085_677_58e19, &["kpc"]),
    (3.085_677_58e22, &["mpc"]),
];
const PIXELS: [&str; 5] = ["px", "pixel", "pixels", "voxel", "voxels"];

/// A unit of length.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Unit {
    Metres(f64),
    Pixel,
}

impl Unit {
    /// The unit called `word`, which may stand in brackets.
    pub fn named(word: &str) -> Option<Self> {
        let word = word.trim_matches([' ', '(', ')', '[', ']']).to_lowercase();
        let metres = METRES.iter().find(|(_, names)| names.contains(&word.as_str()));
        metres.map(|&(metres, _)| Self::Metres(metres)).or(PIXELS.contains(&word.as_str()).then_some(Self::Pixel))
    }

    /// The unit that `heading` ends in: `x (mm)`, `x [mm]`, `x_mm` or `x/mm`.
    pub fn in_heading(heading: &str) -> Option<Self> {
        let mut words = heading.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).skip(1);
        Self::named(words.by_ref().last()?)
    }

    /// How many of `other` it is, if that is known.
    pub fn measured_in(self, other: Self) -> Option<f64> {
        match (self, other) {
            (Self::Metres(own), Self::Metres(other)) => Some(own / other),
            _ => (self == other).then_some(1.0),
        }
    }
}
