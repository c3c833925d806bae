//! The colour and size of each chemical element.
//!
//! The figures are from the database of mendeleev 1.4.0 (MIT licence), which credits the colours to Jmol, the covalent
//! radii to Cordero et al. 2008 (past curium, Pyykkö et al. 2009) and the van der Waals radii to the CRC Handbook of
//! 2014. Jmol's colours end at meitnerium, and the later elements share that one.

use crate::formats::particles::{Labels, VIRTUAL};

/// A chemical element. Lengths are in ångström.
#[derive(Debug)]
pub(super) struct Element {
    pub symbol: &'static str,
    /// sRGB, as `0xrrggbb`.
    pub color: u32,
    /// Two of these add up to the length of a single bond.
    pub covalent_radius: f32,
    /// The radius in a space-filling model. Metals lie so close to their neighbours that a van der Waals sphere would
    /// swallow those, so they keep their covalent radius.
    pub radius: f32,
    pub is_metal: bool,
}

/// Stands for an atom whose element is not known.
pub(super) static UNKNOWN: Element = nonmetal("X", 0xe878c0, 0.73, 1.70);

/// Stands for a virtual site.
static SITE: Element = nonmetal(VIRTUAL, 0xe878c0, 0.0, 0.5);

/// The element with this symbol, in any letter case.
pub(super) fn find(symbol: &str) -> Option<&'static Element> {
    let symbol = if symbol.eq_ignore_ascii_case("D") { "H" } else { symbol };
    ELEMENTS.iter().chain([&SITE]).find(|element| element.symbol.eq_ignore_ascii_case(symbol))
}

/// The element of every particle in a frame.
pub(super) struct Atoms<'a> {
    pub kinds: Vec<&'static Element>,
    indices: &'a [u32],
}

impl<'a> Atoms<'a> {
    pub fn new(symbols: &'a Labels) -> Self {
        Self {
            kinds: symbols.names.iter().map(|name| find(name).unwrap_or(&UNKNOWN)).collect(),
            indices: &symbols.indices,
        }
    }

    /// The particle's index into `kinds`.
    #[inline]
    pub fn kind(&self, particle: usize) -> usize {
        self.indices[particle] as usize
    }

    #[inline]
    pub fn of(&self, particle: usize) -> &'static Element {
        self.kinds[self.kind(particle)]
    }
}

const fn nonmetal(symbol: &'static str, color: u32, covalent_radius: f32, radius: f32) -> Element {
    Element { symbol, color, covalent_radius, radius, is_metal: false }
}

const fn metalloid(symbol: &'static str, color: u32, covalent_radius: f32) -> Element {
    nonmetal(symbol, color, covalent_radius, covalent_radius)
}

const fn metal(symbol: &'static str, color: u32, covalent_radius: f32) -> Element {
    Element { is_metal: true, ..metalloid(symbol, color, covalent_radius) }
}

static ELEMENTS: [Element; 118] = [
    nonmetal("H", 0xffffff, 0.31, 1.10),
    nonmetal("He", 0xd9ffff, 0.28, 1.40),
    metal("Li", 0xcc80ff, 1.28),
    metal("Be", 0xc2ff00, 0.96),
    nonmetal("B", 0xffb5b5, 0.84, 1.92),
    nonmetal("C", 0x909090, 0.73, 1.70),
    nonmetal("N", 0x3050f8, 0.71, 1.55),
    nonmetal("O", 0xff0d0d, 0.66, 1.52),
    nonmetal("F", 0x90e050, 0.57, 1.47),
    nonmetal("Ne", 0xb3e3f5, 0.58, 1.54),
    metal("Na", 0xab5cf2, 1.66),
    metal("Mg", 0x8aff00, 1.41),
    metal("Al", 0xbfa6a6, 1.21),
    metalloid("Si", 0xf0c8a0, 1.11),
    nonmetal("P", 0xff8000, 1.07, 1.80),
    nonmetal("S", 0xffff30, 1.05, 1.80),
    nonmetal("Cl", 0x1ff01f, 1.02, 1.75),
    nonmetal("Ar", 0x80d1e3, 1.06, 1.88),
    metal("K", 0x8f40d4, 2.03),
    metal("Ca", 0x3dff00, 1.76),
    metal("Sc", 0xe6e6e6, 1.70),
    metal("Ti", 0xbfc2c7, 1.60),
    metal("V", 0xa6a6ab, 1.53),
    metal("Cr", 0x8a99c7, 1.39),
    metal("Mn", 0x9c7ac7, 1.50),
    metal("Fe", 0xe06633, 1.42),
    metal("Co", 0xf090a0, 1.38),
    metal("Ni", 0x50d050, 1.24),
    metal("Cu", 0xc88033, 1.32),
    metal("Zn", 0x7d80b0, 1.22),
    metal("Ga", 0xc28f8f, 1.22),
    metalloid("Ge", 0x668f8f, 1.20),
    metalloid("As", 0xbd80e3, 1.19),
    nonmetal("Se", 0xffa100, 1.20, 1.90),
    nonmetal("Br", 0xa62929, 1.20, 1.85),
    nonmetal("Kr", 0x5cb8d1, 1.16, 2.02),
    metal("Rb", 0x702eb0, 2.20),
    metal("Sr", 0x00ff00, 1.95),
    metal("Y", 0x94ffff, 1.90),
    metal("Zr", 0x94e0e0, 1.75),
    metal("Nb", 0x73c2c9, 1.64),
    metal("Mo", 0x54b5b5, 1.54),
    metal("Tc", 0x3b9e9e, 1.47),
    metal("Ru", 0x248f8f, 1.46),
    metal("Rh", 0x0a7d8c, 1.42),
    metal("Pd", 0x006985, 1.39),
    metal("Ag", 0xc0c0c0, 1.45),
    metal("Cd", 0xffd98f, 1.44),
    metal("In", 0xa67573, 1.42),
    metal("Sn", 0x668080, 1.39),
    metalloid("Sb", 0x9e63b5, 1.39),
    metalloid("Te", 0xd47a00, 1.38),
    nonmetal("I", 0x940094, 1.39, 1.98),
    nonmetal("Xe", 0x429eb0, 1.40, 2.16),
    metal("Cs", 0x57178f, 2.44),
    metal("Ba", 0x00c900, 2.15),
    metal("La", 0x70d4ff, 2.07),
    metal("Ce", 0xffffc7, 2.04),
    metal("Pr", 0xd9ffc7, 2.03),
    metal("Nd", 0xc7ffc7, 2.01),
    metal("Pm", 0xa3ffc7, 1.99),
    metal("Sm", 0x8fffc7, 1.98),
    metal("Eu", 0x61ffc7, 1.98),
    metal("Gd", 0x45ffc7, 1.96),
    metal("Tb", 0x30ffc7, 1.94),
    metal("Dy", 0x1fffc7, 1.92),
    metal("Ho", 0x00ff9c, 1.92),
    metal("Er", 0x00e675, 1.89),
    metal("Tm", 0x00d452, 1.90),
    metal("Yb", 0x00bf38, 1.87),
    metal("Lu", 0x00ab24, 1.87),
    metal("Hf", 0x4dc2ff, 1.75),
    metal("Ta", 0x4da6ff, 1.70),
    metal("W", 0x2194d6, 1.62),
    metal("Re", 0x267dab, 1.51),
    metal("Os", 0x266696, 1.44),
    metal("Ir", 0x175487, 1.41),
    metal("Pt", 0xd0d0e0, 1.36),
    metal("Au", 0xffd123, 1.36),
    metal("Hg", 0xb8b8d0, 1.32),
    metal("Tl", 0xa6544d, 1.45),
    metal("Pb", 0x575961, 1.46),
    metal("Bi", 0x9e4fb5, 1.48),
    metal("Po", 0xab5c00, 1.40),
    nonmetal("At", 0x754f45, 1.50, 2.02),
    nonmetal("Rn", 0x428296, 1.50, 2.20),
    metal("Fr", 0x420066, 2.60),
    metal("Ra", 0x007d00, 2.21),
    metal("Ac", 0x70abfa, 2.15),
    metal("Th", 0x00baff, 2.06),
    metal("Pa", 0x00a1ff, 2.00),
    metal("U", 0x008fff, 1.96),
    metal("Np", 0x0080ff, 1.90),
    metal("Pu", 0x006bff, 1.87),
    metal("Am", 0x545cf2, 1.80),
    metal("Cm", 0x785ce3, 1.69),
    metal("Bk", 0x8a4fe3, 1.68),
    metal("Cf", 0xa136d4, 1.68),
    metal("Es", 0xb31fd4, 1.65),
    metal("Fm", 0xb31fba, 1.67),
    metal("Md", 0xb30da6, 1.73),
    metal("No", 0xbd0d87, 1.76),
    metal("Lr", 0xc70066, 1.61),
    metal("Rf", 0xcc0059, 1.57),
    metal("Db", 0xd1004f, 1.49),
    metal("Sg", 0xd90045, 1.43),
    metal("Bh", 0xe00038, 1.41),
    metal("Hs", 0xe6002e, 1.34),
    metal("Mt", 0xeb0026, 1.29),
    metal("Ds", 0xeb0026, 1.28),
    metal("Rg", 0xeb0026, 1.21),
    metal("Cn", 0xeb0026, 1.22),
    metal("Nh", 0xeb0026, 1.36),
    metal("Fl", 0xeb0026, 1.43),
    metal("Mc", 0xeb0026, 1.62),
    metal("Lv", 0xeb0026, 1.75),
    metal("Ts", 0xeb0026, 1.65),
    metal("Og", 0xeb0026, 1.57),
];

#[cfg(test)]
mod tests {
    #[test]
    fn the_table_follows_the_readers_symbols() {
        assert_eq!(super::ELEMENTS.each_ref().map(|element| element.symbol), crate::formats::particles::SYMBOLS);
    }
}
