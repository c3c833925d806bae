//! Files that we do not read, named for what they are.

use super::gzip;
use crate::{Error, ErrorKind, Result};
use memchr::memmem;
use std::path::Path;

/// The bytes of a file's start that are enough to tell it by.
pub(super) const HEAD: usize = 1 << 14;

const TO_MESH: &str = "export it as glTF, OBJ, PLY or STL";
const FROM_CAD: &str = "export it as STL or glTF from a CAD program such as FreeCAD";
const TO_SCENE: &str = "its PLY and OBJ meshes can be read: list them under [[mesh]] in a scene file";
pub(super) const THROUGH_PYTHON: &str =
    "read it in Python with ASE or MDAnalysis, and give the result to `spherule.render` or `spherule.movie`";
const THROUGH_ASE: &str = "read it in Python with ASE, as in `spherule.render(ase.io.read(FILE))`";
const THROUGH_MDANALYSIS: &str =
    "read it in Python with MDAnalysis, as in `spherule.render(MDAnalysis.Universe(TOPOLOGY, TRAJECTORY))`";
const TO_TABLE: &str = "save its columns as CSV, or with `numpy.save`";
const TO_POINTS: &str = "convert it to PLY, with CloudCompare or PDAL";
const TO_PICTURE: &str = "save it as PNG, JPEG or EXR";
const UNPACK: &str = "unpack it first; only gzip is read as it is";
const AS_PICTURE: &str = "give a picture with --env, or as a texture in a scene file";
const FROM_ANNEX: &str = "fetch the file with `git annex get` or `datalad get`";

/// How a kind of file is told.
enum Sign {
    /// These bytes at this offset, in a file that is not text: the title of a text file may say anything.
    Magic(usize, &'static [u8]),
    /// A zip archive that names this member.
    Member(&'static str),
    /// Text that starts so.
    Start(&'static str),
    /// Text with a line that starts so.
    Line(&'static str),
    /// XML that opens this element.
    Element(&'static str),
    /// One of these extensions, on a file whose content has told nothing.
    Extensions(&'static str),
}

use Sign::{Element, Extensions, Line, Magic, Member, Start};

/// A kind of file: its signs, its name, and what to do with it.
type Kind = (&'static [Sign], &'static str, &'static str);

/// What lies in the place of a file that was never fetched.
const PLACEHOLDERS: &[Kind] = &[
    (
        &[Start("version https://git-lfs"), Start("version https://hawser")],
        "a Git LFS pointer",
        "fetch the file with `git lfs pull`",
    ),
    (&[Start("/annex/objects/"), Start(".git/annex/objects/")], "a git-annex pointer", FROM_ANNEX),
    (
        &[Element("!doctype html"), Element("html"), Element("body")],
        "an HTML web page",
        "download the file again, by its raw or direct link",
    ),
    (
        &[Element("error"), Start("404: Not Found"), Start("Entry not found")],
        "a web server's error message",
        "check the address, and download the file again",
    ),
];

/// The first that fits names the file, so a format comes before its container.
const FORMATS: &[Kind] = &[
    (&[Member(".model"), Member("3D/"), Extensions("3mf")], "a 3MF model", "export it as STL, OBJ or glTF"),
    (&[Magic(0, b"Kaydara FBX"), Start("; FBX"), Extensions("fbx")], "an FBX model", TO_MESH),
    (
        &[Magic(0, b"PXR-USDC"), Start("#usda "), Member(".usd"), Extensions("usd usda usdc usdz")],
        "a USD scene",
        TO_MESH,
    ),
    (&[Magic(0, b"BLENDER"), Extensions("blend")], "a Blender file", "export it from Blender as glTF"),
    (&[Element("collada"), Extensions("dae")], "a COLLADA (DAE) model", TO_MESH),
    (&[Start("#VRML"), Element("x3d"), Extensions("wrl x3d")], "a VRML or X3D scene", TO_MESH),
    (&[Element("amf")], "an AMF model", TO_MESH),
    (&[Magic(0, b"Ogawa"), Extensions("abc")], "an Alembic archive", TO_MESH),
    (&[Magic(0, b"DRACO")], "a Draco mesh", "decode it to PLY or OBJ with `draco_decoder`"),
    (&[Start("OFF\n"), Start("OFF\r"), Start("COFF\n"), Extensions("off")], "an OFF mesh", "convert it to PLY or OBJ"),
    (&[Extensions("3ds max c4d ma mb skp lwo 3dm")], "a modelling program's own file", TO_MESH),
    (&[Start("ISO-10303-21"), Extensions("step stp")], "a STEP model", FROM_CAD),
    (&[Extensions("iges igs dwg dxf sldprt f3d fcstd scad")], "a CAD file", FROM_CAD),
    (&[Line("WorldBegin"), Line("AttributeBegin"), Line("Shape \""), Extensions("pbrt")], "a pbrt scene", TO_SCENE),
    (&[Element("scene")], "a Mitsuba XML scene", TO_SCENE),
    (&[Extensions("pov")], "a POV-Ray scene", "render the data that it was made from"),
    (
        &[Start("# vtk DataFile"), Element("vtkfile")],
        "a VTK file",
        "save it from ParaView as PLY, or its points as CSV",
    ),
    (&[Start("$MeshFormat")], "a Gmsh mesh", "export it from Gmsh as STL"),
    (
        &[Magic(0, b"\0\0\x07\xc9")],
        "a TRR trajectory",
        "convert it to XTC with `gmx trjconv`, or give it to `spherule.render` in Python as an MDAnalysis Universe",
    ),
    (
        &[Magic(8, b"VERSION "), Extensions("tpr")],
        "a GROMACS run input (TPR)",
        "write a GRO file with `gmx editconf`, or give it to `spherule.render` in Python as an MDAnalysis Universe",
    ),
    (&[Magic(0, b"CDF\x01"), Magic(0, b"CDF\x02"), Magic(0, b"CDF\x05")], "NetCDF", THROUGH_MDANALYSIS),
    (&[Magic(0, b"- of Ulm")], "an ASE trajectory", THROUGH_ASE),
    (&[Start("%VERSION"), Extensions("prmtop parm7 rst7 inpcrd mdcrd ncrst")], "an Amber file", THROUGH_MDANALYSIS),
    (
        &[Line("@<TRIPOS>"), Extensions("mol2")],
        "a MOL2 file",
        "read it in Python with MDAnalysis, as in `spherule.render(MDAnalysis.Universe(FILE))`",
    ),
    (
        &[Line("[ moleculetype ]"), Extensions("itp top tng")],
        "a GROMACS topology or TNG trajectory",
        THROUGH_MDANALYSIS,
    ),
    (&[Extensions("crd coor dms arc txyz trz h5md")], "a simulation program's own file", THROUGH_MDANALYSIS),
    (&[Line("PRIMVEC"), Line(" PRIMVEC"), Extensions("xsf axsf")], "an XSF file", THROUGH_ASE),
    (&[Start("Number of particles ="), Extensions("cfg")], "an AtomEye CFG file", THROUGH_ASE),
    (&[Element("modeling")], "a vasprun.xml file", THROUGH_ASE),
    (
        &[Line("ATOMIC_POSITIONS"), Extensions("pwi pwo gjf cell castep gen res cml magres")],
        "a chemistry program's own file",
        THROUGH_ASE,
    ),
    (&[Magic(0, b"LammpS RestartT")], "a LAMMPS restart file", "convert it with `lmp -restart2data`"),
    (&[Magic(8, b"DUMPATOM"), Magic(8, b"DUMPCUSTOM")], "a binary LAMMPS dump", THROUGH_ASE),
    (&[Extensions("bcif mmtf")], "BinaryCIF or MMTF", "download the entry as mmCIF"),
    (&[Magic(208, b"MAP ")], "an MRC or CCP4 map", "export a surface of it as glTF or OBJ, with ChimeraX"),
    (
        &[Magic(0, b"\x89HDF"), Magic(512, b"\x89HDF")],
        "HDF5",
        "read it in Python, with h5py or MDAnalysis, and give the positions to `spherule.render`",
    ),
    (&[Magic(0, b"PAR1"), Extensions("parquet")], "a Parquet table", TO_TABLE),
    (&[Magic(0, b"ARROW1")], "an Arrow or Feather table", TO_TABLE),
    (&[Magic(0, b"SQLite format 3")], "an SQLite database", TO_TABLE),
    (&[Magic(0, b"MATLAB ")], "a MATLAB file", TO_TABLE),
    (&[Start("SIMPLE  =")], "a FITS file", TO_TABLE),
    (&[Magic(0, b"\x80\x04\x95"), Magic(0, b"\x80\x05\x95"), Extensions("pkl pickle")], "a Python pickle", TO_TABLE),
    (&[Member(".npy")], "a NumPy .npz archive", "save the array of positions alone, with `numpy.save`"),
    (&[Member("xl/"), Extensions("xls xlsx")], "an Excel workbook", "save the sheet as CSV"),
    (&[Member("opendocument.spreadsheet")], "an OpenDocument spreadsheet", "save the sheet as CSV"),
    (&[Magic(0, b"\xd0\xcf\x11\xe0")], "an old Excel workbook or other Office file", "save the sheet as CSV"),
    (&[Magic(0, b"LASF"), Extensions("las laz")], "a LAS or LAZ point cloud", TO_POINTS),
    (&[Magic(0, b"ASTM-E57")], "an E57 point cloud", TO_POINTS),
    (&[Extensions("pcd")], "a PCD point cloud", TO_POINTS),
    (&[Magic(0, b"II*\0"), Magic(0, b"MM\0*"), Magic(0, b"II+\0")], "a TIFF picture", TO_PICTURE),
    (&[Magic(0, b"GIF8")], "a GIF picture", TO_PICTURE),
    (&[Magic(4, b"ftypavif")], "an AVIF picture", TO_PICTURE),
    (&[Magic(4, b"ftyphei"), Magic(4, b"ftypmif1")], "a HEIC picture", TO_PICTURE),
    (&[Magic(0, b"\xff\x0a"), Magic(4, b"JXL ")], "a JPEG XL picture", TO_PICTURE),
    (&[Magic(0, b"\xabKTX")], "a KTX texture", TO_PICTURE),
    (&[Magic(0, b"DDS ")], "a DDS texture", TO_PICTURE),
    (&[Magic(0, b"8BPS")], "a Photoshop file", TO_PICTURE),
    (&[Element("svg")], "an SVG drawing", TO_PICTURE),
    (&[Start("%PDF-")], "a PDF document", "give the data that it shows"),
    (&[Magic(0, b"\x89PNG"), Magic(0, b"\xff\xd8\xff")], "a PNG or JPEG picture", AS_PICTURE),
    (&[Magic(0, b"\x76\x2f\x31\x01"), Start("#?RADIANCE")], "an EXR or HDR picture", AS_PICTURE),
    (&[Magic(0, b"\0\x05\x16\x07")], "the metadata that macOS keeps of a file", "give the file without `._`"),
    (&[Member("")], "a zip archive", UNPACK),
    (&[Magic(257, b"ustar")], "a tar archive", UNPACK),
    (&[Magic(0, b"7z\xbc\xaf")], "a 7-Zip archive", UNPACK),
    (&[Magic(0, b"Rar!")], "a RAR archive", UNPACK),
    (&[Magic(0, b"BZh"), Extensions("bz2")], "bzip2 data", UNPACK),
    (&[Magic(0, b"\xfd7zXZ")], "xz data", UNPACK),
    (&[Magic(0, b"\x28\xb5\x2f\xfd")], "zstd data", UNPACK),
    (&[Magic(0, b"\x04\x22\x4d\x18")], "LZ4 data", UNPACK),
    (&[Magic(0, gzip::MAGIC)], "gzip data", "unpack it with gunzip"),
];

/// Refuses the content of a pointer or a web page, which no format's reader can use.
pub(super) fn refuse_placeholder(content: &[u8]) -> Result<()> {
    match find(PLACEHOLDERS, Head::new(content).as_test()) {
        Some((_, name, help)) => {
            Err(Error::new(format!("this is {name}, not the file itself")).with_kind(ErrorKind::Data).help(help))
        }
        None => Ok(()),
    }
}

/// Refuses the file at `path`, if there is one, when the start of its `content` shows a kind that we do not read.
pub(super) fn refuse_by_content(content: &[u8], path: Option<&Path>) -> Result<()> {
    refuse_placeholder(content)?;
    let Some(kind) = find(FORMATS, Head::new(content).as_test()) else { return Ok(()) };
    // Blender's files are zstd data, and a zip archive may list its telling member late.
    let packed = path.filter(|_| kind.2 == UNPACK).and_then(by_extension);
    Err(unreadable(packed.unwrap_or(kind)))
}

/// Refuses a file whose extension is that of a kind that we do not read.
pub(super) fn refuse_by_extension(path: &Path) -> Result<()> {
    by_extension(path).map(unreadable).map_or(Ok(()), Err)
}

/// The error for a `path` that is a link to nothing, as git-annex leaves for a file that it has not fetched.
pub(crate) fn broken_link(path: &Path) -> Option<Error> {
    let target = path.read_link().ok().filter(|_| matches!(path.try_exists(), Ok(false)))?;
    let error = if target.to_string_lossy().contains("annex/objects") {
        Error::new("this is a git-annex link, not the file itself").help(FROM_ANNEX)
    } else {
        Error::new(format!("this is a link to {}, which does not exist", target.display())).help("mend the link")
    };
    Some(error.with_kind(ErrorKind::NotFound).in_file(path))
}

fn by_extension(path: &Path) -> Option<&'static Kind> {
    let extension = super::extension(path);
    find(FORMATS, |sign| matches!(sign, Extensions(all) if all.split(' ').any(|one| one == extension)))
}

fn find(kinds: &'static [Kind], fits: impl Fn(&Sign) -> bool) -> Option<&'static Kind> {
    kinds.iter().find(|(signs, ..)| signs.iter().any(&fits))
}

fn unreadable((_, name, help): &Kind) -> Error {
    Error::new(format!("this is {name}, which cannot be read{}", if *help == AS_PICTURE { " here" } else { "" }))
        .with_kind(ErrorKind::Unsupported)
        .help(help)
}

/// The start of a file, as the signs look at it.
struct Head<'a> {
    bytes: &'a [u8],
    is_binary: bool,
    /// Without a byte order mark, leading space, or the `../` of a link that was checked out as text.
    text: &'a [u8],
    /// The first tag of XML, in lower case, or its declaration of HTML.
    root: Vec<u8>,
}

impl<'a> Head<'a> {
    fn new(content: &'a [u8]) -> Self {
        let bytes = &content[..content.len().min(HEAD)];
        let is_binary = bytes.iter().take(1024).any(|byte| matches!(byte, ..b'\t' | 0x0e..b' '))
            || bytes.first().is_some_and(|byte| !byte.is_ascii());
        let mut text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start();
        while let Some(rest) = text.strip_prefix(b"../") {
            text = rest;
        }
        Self { bytes, is_binary, text, root: root_element(text).unwrap_or_default() }
    }

    fn as_test(&self) -> impl Fn(&Sign) -> bool {
        |sign| match *sign {
            Magic(offset, magic) => self.is_binary && self.bytes.get(offset..).is_some_and(|it| it.starts_with(magic)),
            Member(name) => {
                self.bytes.starts_with(b"PK\x03\x04") && memmem::find(self.bytes, name.as_bytes()).is_some()
            }
            Start(start) => self.text.starts_with(start.as_bytes()),
            Line(start) => memmem::find_iter(self.text, start).any(|at| at == 0 || self.text[at - 1] == b'\n'),
            Element(name) => self
                .root
                .strip_prefix(name.as_bytes())
                .is_some_and(|rest| rest.first().is_none_or(u8::is_ascii_whitespace)),
            Extensions(_) => false,
        }
    }
}

fn root_element(mut text: &[u8]) -> Option<Vec<u8>> {
    loop {
        text = text.trim_ascii_start().strip_prefix(b"<")?;
        let end: &[u8] = if text.starts_with(b"!--") { b"-->" } else { b">" };
        let length = memmem::find(text, end).unwrap_or(text.len());
        let tag = text[..length].to_ascii_lowercase();
        if !matches!(tag.first(), Some(b'?' | b'!')) || tag.starts_with(b"!doctype html") {
            return Some(tag);
        }
        text = text.get(length + end.len()..)?;
    }
}
