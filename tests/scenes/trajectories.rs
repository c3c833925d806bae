//! Small trajectories, and where a scene draws their particles.

use crate::{Folder, open};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use spherule::{
    Result,
    glam::{DMat3, DVec3, Vec3},
    load::Loader,
    stage::{Shapes, Stage},
};

/// A cell at zero, with a along x and b in the xy plane.
#[derive(Clone, Copy)]
pub struct Cell(pub DMat3);

impl Cell {
    pub fn cube(side: f64) -> Self {
        Self(DMat3::IDENTITY * side)
    }

    pub fn tilted(side: f64) -> Self {
        Self(DMat3::from_cols(DVec3::X, DVec3::new(0.4, 0.9, 0.0), DVec3::new(-0.3, 0.35, 1.1)) * side)
    }

    pub fn middle(self) -> DVec3 {
        self.0 * DVec3::splat(0.5)
    }

    pub fn image(self, place: DVec3) -> DVec3 {
        (self.0.inverse() * place).floor()
    }

    pub fn wrap(self, place: DVec3) -> DVec3 {
        place - self.0 * self.image(place)
    }

    /// `molecule` in the image that has its centre in the cell.
    pub fn hold(self, molecule: &[DVec3]) -> Vec<DVec3> {
        molecule.iter().map(|place| place - self.0 * self.image(centre(molecule))).collect()
    }

    /// A frame of a LAMMPS dump. Each row is a place, and its other `columns`.
    pub fn dump(self, columns: &str, rows: impl IntoIterator<Item = (DVec3, String)>) -> String {
        let rows = Vec::from_iter(rows.into_iter().map(|(at, more)| format!("{} {} {} {more}\n", at.x, at.y, at.z)));
        let [[x, ..], [xy, y, _], [xz, yz, z]] = self.0.to_cols_array_2d();
        let low = [xy.min(0.0) + xz.min(0.0), yz.min(0.0)];
        let high = [x + xy.max(0.0) + xz.max(0.0), y + yz.max(0.0)];
        let bounds = format!("{} {} {xy}\n{} {} {xz}\n0 {z} {yz}", low[0], high[0], low[1], high[1]);
        let head =
            format!("ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n{}\nITEM: BOX BOUNDS xy xz yz pp pp pp", rows.len());
        format!("{head}\n{bounds}\nITEM: ATOMS x y z {columns}\n{}", rows.concat())
    }

    /// A frame of `places`, wrapped, with their ids.
    pub fn wrapped(self, places: &[DVec3]) -> String {
        self.dump("id", places.iter().zip(1..).map(|(&place, id)| (self.wrap(place), format!("{id}"))))
    }
}

pub fn centre(places: &[DVec3]) -> DVec3 {
    places.iter().sum::<DVec3>() / places.len() as f64
}

/// `count` places within `reach` of zero along each axis.
pub fn scattered(count: usize, reach: f64, seed: u64) -> Vec<DVec3> {
    let mut random = Pcg64::seed_from_u64(seed);
    (0..count).map(|_| (DVec3::from(random.random::<[f64; 3]>()) * 2.0 - 1.0) * reach).collect()
}

/// The centres of the spheres, in the file's order.
pub fn places(stage: &Stage) -> Vec<DVec3> {
    let clouds = stage.parts.iter().filter_map(|part| match &part.shapes {
        Shapes::Cloud(cloud) => Some(cloud.iter().map(|sphere| part.origin + Vec3::from_slice(sphere).as_dvec3())),
        _ => None,
    });
    clouds.flatten().collect()
}

/// A loader of `text` as the file `name`, with these `keys` of its table.
pub fn loader(folder: &Folder, name: &str, text: &str, keys: &[&str]) -> Loader {
    let keys: Vec<_> = keys.iter().map(|key| format!("particles.{key}")).collect();
    Loader::new(open(folder.write(name, text), &Vec::from_iter(keys.iter().map(String::as_str))).unwrap()).unwrap()
}

/// The still of one `frame`, and all that is said of it.
pub fn drawn(name: &str, text: &str, keys: &[&str], frame: usize) -> Result<(Stage, String)> {
    let folder = Folder::new();
    let mut loader = loader(&folder, name, text, keys);
    Ok((loader.still_at(frame)?.stage, loader.take_warnings().join("\n")))
}

pub fn shown(name: &str, text: &str, keys: &[&str], frame: usize) -> Vec<DVec3> {
    places(&drawn(name, text, keys, frame).unwrap().0)
}

#[track_caller]
pub fn assert_near(found: &[DVec3], expected: &[DVec3], tolerance: f64) {
    assert_eq!(found.len(), expected.len());
    for (at, (found, expected)) in found.iter().zip(expected).enumerate() {
        assert!(found.distance(*expected) <= tolerance, "particle {at} is at {found}, not at {expected}");
    }
}
