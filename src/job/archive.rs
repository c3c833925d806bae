//! Checkpoints and part files: a header and the sums of a shard's pixels. `docs/long-jobs.md` gives the layout.

use super::{Shard, fingerprint, progressive::ProgressiveFilm};
use crate::{
    Error, Result, formats,
    output::{Destination, Look},
    parallel,
    render::{Film, Grid, IdNames, Plan, Planes, Tile, Window},
    scene::Degrain,
};
use serde::{Deserialize, Serialize};
use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read},
    path::{Path, PathBuf},
};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

const MAGIC: &[u8; 8] = b"SPHERULE";
/// Version 2 added guides, plans, outlines, shadows and centres.
const VERSION: u32 = 2;
/// Blocks are gathered on all cores, this many at a time.
const BATCH: usize = 1024;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Kind {
    Checkpoint,
    Part,
}

/// What the sums are of.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Header {
    /// That of the file that it was read from.
    #[serde(skip)]
    is_version_1: bool,
    /// Whether the film was begun in a file of that version.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    began_as_version_1: bool,
    pub(super) kind: Kind,
    pub(super) program: String,
    /// The fingerprint of the stage, the camera and the settings.
    scene: String,
    /// The frame of a movie.
    pub(super) frame: Option<usize>,
    size: [u32; 2],
    window: [u32; 4],
    alpha: bool,
    layers: bool,
    #[serde(default)]
    pub(super) guides: bool,
    #[serde(default)]
    shadow: bool,
    /// With these, the names of their ids follow the last block.
    #[serde(default)]
    centers: bool,
    /// Whether a plan follows the sums of each block.
    #[serde(default)]
    pub(super) adaptive: bool,
    pub(super) noise: Option<f32>,
    pub(super) shard: Shard,
    pub(super) samples: u32,
    pub(super) look: Look,
}

/// A file whose header has been read and found whole.
pub(super) struct Archive {
    pub(super) path: PathBuf,
    pub(super) header: Header,
    file: BufReader<File>,
}

impl Header {
    /// The header of a checkpoint of this film.
    pub(super) fn new(progressive: &ProgressiveFilm, scene: String, frame: Option<usize>, mut look: Look) -> Self {
        let ProgressiveFilm { ref film, samples, noise, shard, .. } = *progressive;
        let Window { x, y, width, height } = film.window();
        let Planes { alpha, layers, guides, shadow, centers, .. } = film.planes();
        let adaptive = progressive.goals.is_adaptive();
        if !guides {
            look.degrain = Degrain::Off;
        }
        let kind = Kind::Checkpoint;
        let program = concat!("spherule ", env!("CARGO_PKG_VERSION")).into();
        let size = film.size();
        let window = [x, y, width, height];
        Self {
            is_version_1: false,
            began_as_version_1: progressive.is_from_first_release,
            kind,
            program,
            scene,
            frame,
            size,
            window,
            alpha,
            layers,
            guides,
            shadow,
            centers,
            adaptive,
            noise,
            shard,
            samples,
            look,
        }
    }

    pub(super) fn is_from_first_release(&self) -> bool {
        self.is_version_1 || self.began_as_version_1
    }

    /// What this belongs to, if its sums cannot be those of `ours`.
    pub(super) fn other_film_than(&self, ours: &Self) -> Option<&'static str> {
        let scene = if self.is_version_1 { fingerprint::in_version_1(&ours.scene) } else { &ours.scene };
        first_true([
            (self.frame != ours.frame, "another frame or movie"),
            (!self.guides && ours.guides, "a render without --degrain"),
            (self.guides && !ours.guides, "a render with --degrain"),
            (self.alpha && ours.alpha && self.shadow != ours.shadow, "a picture with another kind of floor"),
            ((self.size, self.window) != (ours.size, ours.window), "a picture of another size or crop"),
            (self.scene != scene, "another scene, camera, seed or depth"),
            (
                (self.alpha, self.layers, self.centers) != (ours.alpha, ours.layers, ours.centers),
                "a picture with other transparency or layers",
            ),
            (self.noise != ours.noise, "a render with another noise level"),
            (self.shard.count() != ours.shard.count(), "a job with another number of shards"),
            (self.shard != ours.shard, "another shard"),
        ])
    }

    /// What this belongs to, if it is no share of the same picture as `ours`.
    pub(super) fn other_picture_than(&self, ours: &Self) -> Option<&'static str> {
        let shard = if self.shard.count() == ours.shard.count() { ours.shard } else { self.shard };
        Self { shard, ..self.clone() }.other_film_than(ours).or(first_true([
            ((self.samples, self.adaptive) != (ours.samples, ours.adaptive), "a render with another sample count"),
            (self.look != ours.look, "a picture with other image settings"),
            (self.program != ours.program, "another release of spherule"),
        ]))
    }

    /// The header of the part file with these sums.
    pub(super) fn to_part(&self) -> Self {
        Self { kind: Kind::Part, ..self.clone() }
    }

    /// An empty film that fits the sums.
    pub(super) fn film(&self) -> Result<Film> {
        let film = Film::new(self.size, Some(self.window()), Tile::Rows, self.planes())?;
        Ok(film.with_outline(self.look.outline.map(|outline| outline.width)))
    }

    /// About how long its file is.
    pub(super) fn bytes_of_sums(&self) -> u64 {
        let [.., width, height] = self.window.map(u64::from);
        width * height * 8 * self.planes().channels() as u64 / u64::from(self.shard.count())
    }

    fn window(&self) -> Window {
        let [x, y, width, height] = self.window;
        Window { x, y, width, height }
    }

    fn planes(&self) -> Planes {
        Planes {
            alpha: self.alpha,
            variance: self.noise.is_some(),
            layers: self.layers,
            guides: self.guides,
            shadow: self.shadow,
            centers: self.centers,
            _non_exhaustive: (),
        }
    }

    fn blocks(&self, grid: Grid) -> impl Iterator<Item = usize> + use<> {
        let shard = self.shard;
        (0..grid.len()).filter(move |&block| shard.owns_block(block))
    }
}

fn first_true<const N: usize>(findings: [(bool, &'static str); N]) -> Option<&'static str> {
    findings.into_iter().find_map(|(found, words)| found.then_some(words))
}

pub(super) fn write(destination: &Destination, header: &Header, progressive: &ProgressiveFilm) -> Result<()> {
    let film = &progressive.film;
    let plans = if header.adaptive { &progressive.goals.plans[..] } else { &[] };
    let text = super::stored::to_text(header)?.into_bytes();
    let front = [MAGIC, &VERSION.to_le_bytes()[..], &(text.len() as u32).to_le_bytes(), &text].concat();
    let grid = Grid::new(film.window());
    let bytes_of = |&block: &usize| {
        let mut bytes = Vec::with_capacity(64 * film.planes().channels());
        grid.pixels(block).for_each(|(x, y)| bytes.extend(film.pixel(x, y).sums().iter().map(|sum| sum.to_le_bytes())));
        let mut bytes = bytes.into_flattened();
        bytes.extend(plans.get(block).into_iter().flatten());
        if header.look.outline.is_some() {
            bytes.extend(grid.pixels(block).map(|(x, y)| film.outline_from(x, y)[0]));
        }
        bytes
    };
    destination.write(|out| {
        out.write_all(&front)?;
        out.write_all(&xxh3_64(&front).to_le_bytes())?;
        let mut checksum = Xxh3Default::new();
        for batch in header.blocks(grid).collect::<Vec<_>>().chunks(BATCH) {
            for bytes in parallel::each(batch, bytes_of) {
                checksum.update(&bytes);
                out.write_all(&bytes)?;
            }
        }
        if let Some(names) = film.names().map(IdNames::to_json) {
            checksum.update(&names);
            out.write_all(&(names.len() as u64).to_le_bytes())?;
            out.write_all(&names)?;
        }
        Ok(out.write_all(&checksum.digest().to_le_bytes())?)
    })
}

/// Whether the file at `path` is already this very part, undamaged.
pub(super) fn is_finished(path: &Path, part: &Header) -> bool {
    path.is_file()
        && Archive::open(path, Some(Kind::Part)).is_ok_and(|old| old.header == *part && old.read(None, &mut []).is_ok())
}

/// Refuses to let `part` replace a picture or another shard's work, as one `-o` for every shard would.
pub(super) fn check_replaceable(output: &Destination, is_default: bool, part: &Header) -> Result<()> {
    let path = output.path();
    let Some(old) = output.is_file().then(|| File::open(path).ok()).flatten() else { return Ok(()) };
    let is_named_so = !is_default && path.extension().is_some_and(|extension| extension == "part");
    let mut start = Vec::new();
    let is_other_file =
        !is_named_so && old.take(MAGIC.len() as u64).read_to_end(&mut start).is_ok() && !MAGIC.starts_with(&start);
    let loss = match Archive::open(path, Some(Kind::Part)).map(|old| old.header) {
        Ok(old) if old.shard != part.shard && old.other_picture_than(part).is_none() => format!("shard {}", old.shard),
        _ if Archive::open(path, Some(Kind::Checkpoint)).is_ok() => "a checkpoint".into(),
        _ if is_other_file => "a file that is no part".into(),
        _ => return Ok(()),
    };
    let index = part.shard.index();
    let count = part.shard.count();
    Err(Error::new(format!("the part of shard {} would overwrite {loss}", part.shard))
        .in_file(path)
        .help(format!("give each shard its own output, such as {index}-of-{count}.part; `merge` makes the picture")))
}

impl Archive {
    /// Opens a file of this `kind`, or of either.
    pub(super) fn open(path: &Path, kind: Option<Kind>) -> Result<Self> {
        let name = |kind| match kind {
            Some(Kind::Part) => "part file",
            Some(Kind::Checkpoint) => "checkpoint",
            None => "part file or checkpoint",
        };
        let open = || {
            let mut file = BufReader::with_capacity(1 << 16, File::open(path)?);
            if !file.fill_buf()?.starts_with(MAGIC) {
                formats::refuse_foreign(path)?;
                return Err(Error::new(format!("this is not a {} of spherule, or it is damaged", name(kind))));
            }
            let [magic @ .., v0, v1, v2, v3, l0, l1, l2, l3]: [u8; 16] = read_array(&mut file)?;
            let version = [v0, v1, v2, v3];
            let length = [l0, l1, l2, l3];
            let mut text = Vec::new();
            file.by_ref().take(u32::from_le_bytes(length).min(1 << 24).into()).read_to_end(&mut text)?;
            if read_array(&mut file)? != xxh3_64(&[&magic[..], &version, &length, &text].concat()).to_le_bytes() {
                return Err(damaged("its header does not match its checksum"));
            }
            let version = u32::from_le_bytes(version);
            if !(1..=VERSION).contains(&version) {
                return Err(Error::new("a later release of spherule wrote this").help("use that release"));
            }
            let header = Header { is_version_1: version == 1, ..super::stored::from_text(&text).map_err(damaged)? };
            Shard::new(header.shard.index(), header.shard.count())?;
            if kind.is_some_and(|kind| kind != header.kind) {
                return Err(Error::new(format!("this is a {}, not a {}", name(Some(header.kind)), name(kind))));
            }
            Ok(Self { path: path.to_owned(), header, file })
        };
        open().map_err(|error| error.in_file(path))
    }

    /// Puts its sums into a film of the header's shape, and its plans into `plans` if it has any and they have room.
    pub(super) fn read_into(self, film: &mut Film, plans: &mut [Plan]) -> Result<()> {
        self.read(Some(film), plans)
    }

    /// Checks every pixel, and puts it into `film` if there is one.
    fn read(mut self, mut film: Option<&mut Film>, plans: &mut [Plan]) -> Result<()> {
        let grid = Grid::new(self.header.window());
        let pixel_length = 8 * self.header.planes().channels();
        let mut checksum = Xxh3Default::new();
        let mut bytes = Vec::new();
        let mut read = || {
            for block in self.header.blocks(grid) {
                bytes.resize(grid.pixels(block).count() * pixel_length, 0);
                self.file.read_exact(&mut bytes).map_err(cut_short)?;
                checksum.update(&bytes);
                if let Some(film) = &mut film {
                    for ((x, y), pixel) in grid.pixels(block).zip(bytes.chunks_exact(pixel_length)) {
                        let sums = film.sums_mut(x, y).iter_mut().zip(pixel.as_chunks().0);
                        sums.for_each(|(sum, bytes)| *sum = f64::from_le_bytes(*bytes));
                    }
                }
                if self.header.adaptive {
                    let plan = read_array(&mut self.file)?;
                    checksum.update(&plan);
                    plans.get_mut(block).into_iter().for_each(|own| *own = plan);
                }
                for (x, y) in self.header.look.outline.iter().flat_map(|_| grid.pixels(block)) {
                    let [share] = read_array(&mut self.file)?;
                    checksum.update(&[share]);
                    film.iter_mut().for_each(|film| film.set_outline(x, y, share));
                }
            }
            if self.header.centers {
                let length = u64::from_le_bytes(read_array(&mut self.file)?);
                bytes.clear();
                self.file.by_ref().take(length).read_to_end(&mut bytes)?;
                checksum.update(&bytes);
                let names: IdNames = serde_json::from_slice(&bytes).map_err(damaged)?;
                // A shard that never had a pixel to render knows none.
                if let Some(film) = film.as_mut().filter(|_| names != IdNames::default()) {
                    film.names = names.into();
                }
            }
            if read_array(&mut self.file)? != checksum.digest().to_le_bytes() || !self.file.fill_buf()?.is_empty() {
                return Err(damaged("its samples do not match their checksum"));
            }
            Ok(())
        };
        read().map_err(|error| error.in_file(&self.path))
    }
}

fn read_array<const N: usize>(file: &mut impl Read) -> Result<[u8; N]> {
    let mut bytes = [0; N];
    file.read_exact(&mut bytes).map_err(cut_short)?;
    Ok(bytes)
}

fn cut_short(error: io::Error) -> Error {
    if error.kind() == io::ErrorKind::UnexpectedEof { damaged("it ends too soon") } else { error.into() }
}

fn damaged(how: impl std::fmt::Display) -> Error {
    Error::new(format!("the file is damaged: {how}")).help("copy it again, or delete it and render again")
}
