//! The readers of particle files, through the library.

mod binary;
mod crystals;
mod dumps;
mod grids;
mod gsd;
mod guesses;
mod lammps_data;
mod molecules;
mod moments;
mod proteins;
mod records;
mod sdf;
mod series;
mod streams;
mod tables;
mod torn;
mod vasp;
mod xyz;

use spherule::{
    Error, Result,
    glam::DVec3,
    internals::formats::particles::{Frame, Labels, Trajectory, Wanted},
    scene::Particles,
};
use std::{
    fs,
    path::{Path, PathBuf},
};
use tempfile::TempDir;

/// A file that lasts as long as this does.
struct File {
    _folder: TempDir,
    path: PathBuf,
}

fn sample_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/particles/samples").join(name)
}

fn sample_text(name: &str) -> String {
    fs::read_to_string(sample_path(name)).unwrap()
}

impl File {
    fn new(name: &str, content: impl AsRef<[u8]>) -> Self {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join(name);
        fs::write(&path, content).unwrap();
        Self { _folder: folder, path }
    }

    fn sample(name: &str) -> Self {
        Self::new(name, fs::read(sample_path(name)).unwrap())
    }

    fn open(&self) -> Trajectory {
        Trajectory::open(&self.path, None).unwrap()
    }

    /// The first frame, read as the `keys` of a `[[particles]]` table say.
    fn told(&self, keys: &str) -> Result<Frame> {
        let given = Particles { style: toml::from_str(keys).unwrap(), ..Particles::new(&self.path) };
        Trajectory::of(&given)?.frame(0, &Wanted::default())
    }

    /// Frame `index` with all its columns.
    fn try_frame(&self, index: usize) -> Result<Frame> {
        let mut file = Trajectory::open(&self.path, None)?;
        let columns = file.frame(index, &Wanted::default())?.column_names;
        file.frame(index, &Wanted { columns, ..Wanted::default() })
    }

    #[track_caller]
    fn frame(&self, index: usize) -> Frame {
        self.try_frame(index).unwrap()
    }

    /// Checks that the first frame is refused, with these `words`.
    #[track_caller]
    fn refused(&self, words: &str) -> Error {
        let error = self.try_frame(0).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
        assert_eq!(error.file(), Some(&*self.path));
        error
    }
}

fn positions(frame: &Frame) -> Vec<DVec3> {
    frame.spheres.iter().map(|&[x, y, z, _]| frame.origin + DVec3::new(x.into(), y.into(), z.into())).collect()
}

#[track_caller]
fn assert_near(found: &[DVec3], expected: &[[f64; 3]]) {
    let is_near = |(found, expected): (&DVec3, &[f64; 3])| found.abs_diff_eq(DVec3::from(*expected), 2e-5);
    assert!(found.len() == expected.len() && found.iter().zip(expected).all(is_near), "{found:?}");
}

#[track_caller]
fn assert_positions(frame: &Frame, expected: &[[f64; 3]]) {
    assert_near(&positions(frame), expected);
}

fn radii(frame: &Frame) -> Vec<f32> {
    frame.spheres.iter().filter(|_| frame.has_radius).map(|sphere| sphere[3]).collect()
}

/// Each particle's name, with spaces between.
fn names(labels: &Option<Labels>) -> String {
    let each = labels.iter().flat_map(|labels| labels.indices.iter().map(|&index| &*labels.names[index as usize]));
    each.collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn column(frame: &Frame, name: &str) -> Vec<f32> {
    frame.columns.iter().find(|column| column.name == name).unwrap().values.iter().map(|&value| value as f32).collect()
}

/// The edges of the cell 10, 20, 30 with γ = 120°, which several samples have.
const HEXAGONAL: [[f64; 3]; 3] = [[10.0, 0.0, 0.0], [-10.0, 17.320_508, 0.0], [0.0, 0.0, 30.0]];
