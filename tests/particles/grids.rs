//! Grids in cube files, in `.npy` files and in memory.

use crate::File;
use spherule::{
    data::{self, Array, Points},
    glam::DVec3,
    internals::formats::particles::Grid,
    load::Loader,
    scene::{Particles, Scene},
};

const BOHR: f64 = 0.529_177_21;

/// Tells its point and its field.
fn value([x, y, z]: [usize; 3], field: usize) -> f32 {
    -((1000 * field + 100 * x + 10 * y + z) as f32)
}

/// All points, with the last axis running fastest.
fn row_major([nx, ny, nz]: [usize; 3]) -> impl Iterator<Item = [usize; 3]> {
    (0..nx * ny * nz).map(move |at| [at / (ny * nz), at / nz % ny, at % nz])
}

/// A cube of 2 by 3 by 4 points and two atoms.
fn cube(third_line: &str, sign: &str, orbitals: &str, fields: usize) -> String {
    let values: Vec<_> = row_major([2, 3, 4]).flat_map(|at| (0..fields).map(move |field| value(at, field))).collect();
    let line = |six: &[f32]| six.iter().map(|value| format!("{value:13.5E}")).collect::<String>() + "\n";
    let body: String = values.chunks(4 * fields).flat_map(|column| column.chunks(6)).map(line).collect();
    format!(
        "\n# 2 \n{third_line}\n {sign}2 0.5 0 0\n {sign}3 0.1 0.5 0\n {sign}4 0 0 -0.5\n\
         8 6.0 1 2 3\n 1 0.0 1 2 5\n{orbitals}{body}"
    )
}

#[track_caller]
fn assert_in_order(grid: &Grid, size: [usize; 3], fields: usize) {
    assert_eq!((grid.size, grid.values.len()), (size, size.iter().product::<usize>() * fields));
    for (at @ [x, y, z], field) in row_major(size).flat_map(|at| (0..fields).map(move |field| (at, field))) {
        assert_eq!(grid.field(field)[(z * size[1] + y) * size[0] + x], value(at, field));
    }
}

#[test]
fn a_cube_is_in_bohr_unless_its_counts_are_negative() {
    for (name, sign, unit) in [("a.cube", "", BOHR), ("density", "-", 1.0)] {
        let frame = File::new(name, cube("2 -1 0 1", sign, "", 1)).frame(0);
        let grid = frame.grid.unwrap();
        assert_in_order(&grid, [2, 3, 4], 1);
        assert!(grid.corner.distance(DVec3::new(-1.0, 0.0, 1.0) * unit) < 1e-7);
        assert!(grid.steps[1].distance(DVec3::new(0.1, 0.5, 0.0) * unit) < 1e-7);
        assert!((frame.origin.z + f64::from(frame.spheres[1][2]) - 5.0 * unit).abs() < 1e-6);
        assert_eq!(frame.elements.unwrap().names, ["O", "H"]);
    }
}

#[test]
fn orbitals_and_several_values_at_a_point_are_fields() {
    let grid = File::new("a.cube", cube("-2 0 0 0 1", "", "3 6\n7 9\n", 3)).frame(0).grid.unwrap();
    assert_in_order(&grid, [2, 3, 4], 3);
    assert_eq!((&grid.names[..], grid.range()), (&["6", "7", "9"].map(String::from)[..], [-123.0, 0.0]));
    assert_in_order(&File::new("a.cube", cube("2 0 0 0 4", "", "", 4)).frame(0).grid.unwrap(), [2, 3, 4], 4);
}

#[test]
fn a_cube_may_be_written_in_many_ways() {
    let plain = cube("2 0 0 0", "", "", 1);
    let no_atoms = plain.replace("2 0 0 0", "0 0 0 0").replace("8 6.0 1 2 3\n 1 0.0 1 2 5\n", "");
    let crowded = plain.replace("   -1", "-1");
    for text in [plain.replace('E', "D"), plain.replace('\n', "\r\n"), plain.trim_end().into(), crowded, no_atoms] {
        assert_in_order(&File::new("a.cub", text).frame(0).grid.unwrap(), [2, 3, 4], 1);
    }
}

#[test]
fn appended_cubes_are_frames() {
    let file = File::new("a.cube", cube("2 0 0 0", "", "", 1) + &cube("2 0 0 9", "-", "", 1) + "\n\n");
    assert_eq!((file.open().frame_count().unwrap(), file.frame(1).grid.unwrap().corner.z), (2, 9.0));
}

#[test]
fn a_damaged_cube_is_refused_at_its_line() {
    let plain = cube("2 0 0 0", "", "", 1);
    let faults = [
        (plain[..plain.len() - 30].to_owned(), "of the 24 numbers", 14),
        (cube("2 0 0 0", "", "", 4), "more numbers", 13),
        (plain.replace("-1.01000E2", "NaN"), "finite number", 12),
        (plain.replace("0 0 -0.5", "0 0 0"), "span a volume", 4),
        (plain.replace(" 2 0.5", " 2000000000000 0.5"), "more than the limit", 4),
        (plain.replace("2 0 0 0", "-2 0 0 0"), "count of orbitals", 9),
        (plain.replace("0.0 1 2 5", "0.0 1"), "an atom's number", 8),
    ];
    for (text, words, line) in faults {
        assert_eq!(File::new("a.cube", text).refused(words).line(), Some(line), "{words}");
    }
}

fn npy(size @ [nx, ny, nz]: [usize; 3], order: &str, values: impl Iterator<Item = f32>) -> File {
    let header = format!("{{'descr': '<f4', 'fortran_order': {order}, 'shape': ({nx}, {ny}, {nz}), }}\n");
    let start = [b"\x93NUMPY\x01\x00", &[header.len() as u8, 0][..], header.as_bytes()].concat();
    let bytes = values.take(size.iter().product()).flat_map(f32::to_le_bytes);
    File::new("a.npy", Vec::from_iter(start.into_iter().chain(bytes)))
}

#[test]
fn an_array_of_three_axes_is_a_grid_unless_it_can_be_frames() {
    for size @ [nx, ny, nz] in [[3, 5, 17], [6, 6, 6]] {
        let by_rows = npy(size, "False", row_major(size).map(|at| value(at, 0)));
        let by_columns = npy(size, "True", row_major([nz, ny, nx]).map(|[z, y, x]| value([x, y, z], 0)));
        for file in [by_rows, by_columns] {
            assert_in_order(&file.frame(0).grid.unwrap(), size, 1);
        }
    }
    assert!(npy([4, 4, 4], "False", (0..).map(|at| at as f32)).frame(0).grid.is_none());
    npy([6, 6, 6], "False", (0..).map(|at| 1.0 / (at - 7) as f32)).refused("inf at [0, 1, 1]");
}

#[test]
fn a_grid_in_memory_is_drawn_as_its_file_is_and_where_it_is_put() {
    let size = [6, 7, 18];
    let bump = |[x, y, z]: [usize; 3]| {
        4.0 - DVec3::new(x as f64 - 2.0, y as f64 - 3.0, z as f64 - 9.0).length_squared() as f32
    };
    let array = Array::from(Vec::from_iter(row_major(size).map(bump))).reshaped(&size).unwrap();
    let stage = |mut particles: Particles| {
        particles.isosurface.iso = Some(0.0);
        Loader::new(Scene::from(particles)).unwrap().still().unwrap().stage
    };
    let file = npy(size, "False", row_major(size).map(bump));
    assert_eq!(
        format!("{:?}", stage(Particles::new(&file.path))),
        format!("{:?}", stage(Points::new(array.clone()).into()))
    );

    let grid = data::Grid::new(array).origin([10.0, 0.0, 0.0]);
    let cell = grid.clone().cell([[3.0, 0.0, 0.0], [0.0, 7.0, 0.0], [0.0, 0.0, 36.0]]);
    let with_atom = Points::new(vec![[11.0, 3.0, 18.0]]).grid(grid.spacing([0.5, 1.0, 2.0]));
    for (points, first) in [(cell.into(), 1), (with_atom, 0)] {
        let bounds = stage(Particles::from(points as Points)).parts[first].bounds();
        assert!(
            bounds.min.distance(DVec3::new(10.0, 1.0, 14.0)) + bounds.max.distance(DVec3::new(12.0, 5.0, 22.0)) < 0.02
        );
    }
}
