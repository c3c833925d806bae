//! The records of `spherule._data`, as the library's own.

use crate::array::Array;
use pyo3::prelude::*;
use spherule::data;

#[derive(FromPyObject)]
pub struct Points {
    array: Option<Array>,
    columns: Vec<(String, Array)>,
    values: Vec<(String, Array)>,
    radii: Option<Array>,
    colors: Option<Array>,
    elements: Option<Array>,
    types: Option<Array>,
    residues: Option<Array>,
    chains: Option<Array>,
    masses: Option<Array>,
    bonds: Option<Array>,
    all_bonds: Option<Array>,
    cell: Option<Cell>,
    in_angstrom: bool,
    grid: Option<Lattice>,
    step: Option<i64>,
    picoseconds: Option<f64>,
}

#[derive(FromPyObject)]
struct Lattice {
    values: Array,
    origin: [f64; 3],
    axes: [[f64; 3]; 3],
    is_periodic: bool,
}

#[derive(FromPyObject)]
struct Cell {
    edges: [[f64; 3]; 3],
    corner: Option<[f64; 3]>,
    periodic: [bool; 3],
    is_crystal: bool,
}

#[derive(FromPyObject)]
pub struct Triangles {
    vertices: Array,
    faces: Array,
    normals: Option<Array>,
    uvs: Option<Array>,
    vertex_colors: Option<Array>,
    face_colors: Option<Array>,
    texture: Option<Array>,
}

/// `data` after `add`, if there is an `array` to add.
fn with<T>(data: T, array: Option<Array>, add: fn(T, data::Array) -> T) -> T {
    array.into_iter().fold(data, |data, array| add(data, array.0))
}

impl From<Points> for data::Points {
    fn from(given: Points) -> Self {
        let mut points = given.array.map_or_else(Self::default, |array| Self::new(array.0));
        points = given.columns.into_iter().fold(points, |points, (name, array)| points.column(&name, array.0));
        points = given.values.into_iter().fold(points, |points, (name, array)| points.values(&name, array.0));
        points = with(points, given.radii, Self::radii);
        points = with(points, given.colors, Self::colors);
        points = with(points, given.elements, Self::elements);
        points = with(points, given.types, Self::types);
        points = with(points, given.residues, Self::residues);
        points = with(points, given.chains, Self::chains);
        points = with(points, given.masses, Self::masses);
        points = with(points, given.bonds, Self::bonds);
        points = with(points, given.all_bonds, Self::all_bonds);
        points = given.step.into_iter().fold(points, Self::step);
        points = given.picoseconds.into_iter().fold(points, Self::picoseconds);
        points = given.cell.into_iter().map(Into::into).fold(points, Self::cell);
        points = given.grid.into_iter().map(Into::into).fold(points, Self::grid);
        if given.in_angstrom { points.in_angstrom() } else { points }
    }
}

impl From<Lattice> for data::Grid {
    fn from(given: Lattice) -> Self {
        let grid = Self::new(given.values.0).origin(given.origin);
        if given.is_periodic { grid.cell(given.axes) } else { grid.steps(given.axes) }
    }
}

impl From<Cell> for data::Cell {
    fn from(given: Cell) -> Self {
        let mut cell = Self::new(given.edges);
        cell.corner = given.corner.unwrap_or_default();
        cell.may_be_centered = given.corner.is_none();
        cell.periodic = given.periodic;
        cell.is_crystal = given.is_crystal;
        cell
    }
}

impl From<Triangles> for data::Triangles {
    fn from(given: Triangles) -> Self {
        let mut mesh = Self::new(given.vertices.0, given.faces.0);
        mesh = with(mesh, given.normals, Self::normals);
        mesh = with(mesh, given.uvs, Self::uvs);
        mesh = with(mesh, given.vertex_colors, Self::vertex_colors);
        mesh = with(mesh, given.face_colors, Self::face_colors);
        with(mesh, given.texture, Self::texture)
    }
}
