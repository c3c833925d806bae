//! The text at the top of a PLY file, which lists its elements and their properties.

use crate::{
    Error, Result,
    formats::{
        input::{Input, Line},
        text,
    },
};

/// The longest header, in bytes.
const MAX_LENGTH: u64 = 1 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Encoding {
    Ascii,
    Binary { big_endian: bool },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Scalar {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F32,
    F64,
}

#[derive(Debug)]
pub(super) struct Property {
    pub name: String,
    pub scalar: Scalar,
    /// The type of the length, if this is a list.
    pub length: Option<Scalar>,
}

#[derive(Debug)]
pub(super) struct Element {
    pub name: String,
    pub count: usize,
    pub properties: Vec<Property>,
}

#[derive(Debug)]
pub(super) struct Header {
    pub encoding: Encoding,
    pub elements: Vec<Element>,
    /// The pictures that `comment TextureFile` names.
    pub textures: Vec<String>,
    /// Its size in bytes.
    pub length: u64,
}

impl Scalar {
    fn named(name: &str) -> Result<Self> {
        Ok(match name.to_ascii_lowercase().as_str() {
            "char" | "int8" => Self::I8,
            "uchar" | "uint8" => Self::U8,
            "short" | "int16" => Self::I16,
            "ushort" | "uint16" => Self::U16,
            "int" | "int32" => Self::I32,
            "uint" | "uint32" => Self::U32,
            "long" | "int64" => Self::I64,
            "ulong" | "uint64" => Self::U64,
            "float" | "float32" => Self::F32,
            "double" | "float64" => Self::F64,
            _ => {
                return Err(text::expected("a PLY type", name.as_bytes())
                    .help("use char, uchar, short, ushort, int, uint, float or double"));
            }
        })
    }

    pub fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }
}

impl Element {
    /// The property with the first of `names` that holds one number.
    pub fn scalar(&self, names: &[&str]) -> Option<usize> {
        self.find(names, false)
    }

    /// The property with the first of `names` that holds a list.
    pub fn list(&self, names: &[&str]) -> Option<usize> {
        self.find(names, true)
    }

    /// The properties with the first group of `spellings` that is complete.
    pub fn group<const N: usize>(&self, spellings: &[[&str; N]]) -> Option<[usize; N]> {
        let complete = |names: &[&str; N]| names.iter().map(|name| self.scalar(&[name])).collect::<Option<Vec<_>>>();
        spellings.iter().find_map(complete)?.try_into().ok()
    }

    fn find(&self, names: &[&str], list: bool) -> Option<usize> {
        names.iter().find_map(|name| {
            self.properties.iter().position(|it| it.length.is_some() == list && it.name.eq_ignore_ascii_case(name))
        })
    }

    /// The fewest bytes that a row can take.
    pub fn shortest_row(&self, encoding: Encoding) -> usize {
        match encoding {
            Encoding::Ascii => self.properties.len(),
            Encoding::Binary { .. } => self.properties.iter().map(|it| it.length.unwrap_or(it.scalar).size()).sum(),
        }
    }
}

impl Header {
    pub fn read(mut input: Input) -> Result<Self> {
        let mut header = Self { encoding: Encoding::Ascii, elements: Vec::new(), textures: Vec::new(), length: 0 };
        let mut has_magic = false;
        while input.mark().offset < MAX_LENGTH
            && let Some(Line { text, number, .. }) = input.line()?
        {
            match text::string(text).replace(char::is_control, " ").trim() {
                "" => {}
                line if !has_magic && line.eq_ignore_ascii_case("ply") => has_magic = true,
                _ if !has_magic => return Err(text::expected("`ply`", text).at_line(number)),
                line if line.eq_ignore_ascii_case("end_header") => {
                    return Ok(Self { length: input.mark().offset, ..header });
                }
                line => header.add(line).map_err(|error| error.at_line(number))?,
            }
        }
        Err(Error::new("the PLY header has no `end_header` line").help("the file may be cut off: copy it again"))
    }

    fn add(&mut self, line: &str) -> Result<()> {
        let words: Vec<&str> = line.split_whitespace().collect();
        match (words[0].to_ascii_lowercase().as_str(), &words[1..]) {
            ("format", [name, ..]) => {
                self.encoding = match name.to_ascii_lowercase().as_str() {
                    "ascii" => Encoding::Ascii,
                    "binary_little_endian" => Encoding::Binary { big_endian: false },
                    "binary_big_endian" => Encoding::Binary { big_endian: true },
                    _ => {
                        return Err(text::expected("a PLY format", name.as_bytes())
                            .help("use ascii, binary_little_endian or binary_big_endian"));
                    }
                }
            }
            ("element", [name, count]) => {
                let count = count.parse().map_err(|_| text::expected("a count of rows", count.as_bytes()))?;
                self.elements.push(Element { name: name.to_ascii_lowercase(), count, properties: Vec::new() });
            }
            ("property", words) => {
                let (length, scalar, name) = match words {
                    [list, length, scalar, name @ ..] if list.eq_ignore_ascii_case("list") => {
                        (Some(Scalar::named(length)?), scalar, name)
                    }
                    [scalar, name @ ..] if !name.is_empty() => (None, scalar, name),
                    _ => return Err(Error::new("a property needs a type and a name")),
                };
                let element = self.elements.last_mut().ok_or_else(|| Error::new("a property precedes any element"))?;
                element.properties.push(Property { name: name.join(" "), scalar: Scalar::named(scalar)?, length });
            }
            ("format" | "element", _) => {
                return Err(text::expected("`format NAME 1.0` or `element NAME COUNT`", line.as_bytes()));
            }
            ("comment", [key, name @ ..]) if key.eq_ignore_ascii_case("TextureFile") && !name.is_empty() => {
                self.textures.push(name.join(" "));
            }
            // Comments, `obj_info`, and the free text that some exporters write.
            _ => {}
        }
        Ok(())
    }

    /// The number of the element of vertices.
    pub fn vertices(&self) -> Result<usize> {
        let is_points = |it: &Element| matches!(it.name.as_str(), "vertex" | "vertices" | "point" | "particle");
        self.elements.iter().position(is_points).ok_or_else(|| Error::new("the PLY header has no `element vertex`"))
    }

    /// The number of the element of polygons or strips, if it has any rows.
    pub fn faces(&self) -> Option<usize> {
        self.elements.iter().position(|it| it.count > 0 && matches!(it.name.as_str(), "face" | "faces" | "tristrips"))
    }
}
