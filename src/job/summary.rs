//! What a file or a scene holds.

use crate::{
    Notice, Result, figure,
    formats::{
        self, mesh,
        particles::{Grid, Labels, Trajectory, Wanted},
    },
    load::Loader,
    parallel,
    scene::Style,
    shapes::{ShapeList, match_list},
    stage::{Bounds, Form, Part, Quadrics, Shapes, Stage},
};
use glam::{DAffine3, DVec3, Vec3, Vec4};
use serde::Serialize;
use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

/// The facts of one frame, in the file's own axes and unit. What does not apply is empty.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Summary {
    /// The format's name.
    pub format: &'static str,
    /// Frames or models.
    pub frames: usize,
    /// Particles or spheres, counting every copy.
    pub spheres: u64,
    /// Triangles, counting every copy.
    pub triangles: u64,
    /// How many there are of other things, such as `bonds`, `ellipsoids`, `arrows`, `quads` and `materials`.
    #[serde(flatten)]
    pub others: BTreeMap<&'static str, u64>,
    /// The lowest and highest corners of a box around the centres of spheres and ellipsoids, the ends of arrows and the
    /// vertices of faces.
    pub bounds: Option<[[f64; 3]; 2]>,
    /// The least and greatest radius, if the file gives radii.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub radius: Option<[f32; 2]>,
    /// Atoms of each element, if the file states them.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub elements: BTreeMap<String, u64>,
    /// Particles of each type.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub types: BTreeMap<String, u64>,
    /// Atoms in each chain.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub chains: BTreeMap<String, u64>,
    /// The simulation cell.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cell: Option<CellSummary>,
    /// The numeric columns beside the positions.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub columns: Vec<String>,
    /// The names of the biological assemblies.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub assemblies: Vec<String>,
    /// The names by which a scene can change a model's materials.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub material_names: Vec<String>,
    /// The names of a model's variants of materials.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub variants: Vec<String>,
    /// A model's animations.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub animations: Vec<mesh::Clip>,
    /// With a cartoon, a letter for each amino acid: `H` in a helix, `E` in a strand and `C` elsewhere.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub secondary: Option<String>,
    /// That of the surfaces and isosurfaces.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub area: Option<f64>,
    /// The numbers that the file has throughout a volume.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grid: Option<GridSummary>,
    /// What the user should know.
    #[serde(skip)]
    pub notices: Vec<Notice>,
}

/// A simulation cell.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct CellSummary {
    /// Its first corner.
    pub corner: [f64; 3],
    /// The edges that leave that corner.
    pub edges: [[f64; 3]; 3],
    /// Whether the system repeats along each edge.
    pub periodic: [bool; 3],
}

/// A grid of numbers.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct GridSummary {
    /// Its points along each axis.
    pub size: [usize; 3],
    /// The least and the greatest number of its first field.
    pub range: [f32; 2],
}

impl GridSummary {
    fn of(grid: &Grid) -> Self {
        Self { size: grid.size, range: grid.range() }
    }
}

impl Summary {
    /// Of one frame of a particle file. With an `assembly`, `spheres` and `bounds` are that assembly's.
    pub fn of_particles(path: &Path, topology: Option<&Path>, frame: usize, assembly: Option<&str>) -> Result<Self> {
        let mut trajectory = Trajectory::open(path, topology)?;
        let mut frame = trajectory.frame(frame, &Wanted::default())?;
        let mut notes = Vec::new();
        figure::settle_radii(&mut frame, &Style::default(), &mut figure::Fixed::default(), &mut notes);
        let (centers, radius) = ranges(&frame.spheres);
        let (spheres, bounds) = match assembly {
            Some(id) => figure::assembly_extent(&frame, id).map_err(|error| error.in_file(path))?,
            None => (frame.spheres.len() as u64, centers.transformed(&DAffine3::from_translation(frame.origin))),
        };
        Ok(Self {
            format: trajectory.format_name(),
            frames: trajectory.frame_count()?,
            spheres,
            triangles: 0,
            others: present([("bonds", frame.bonds.len() as u64)]),
            bounds: corners(bounds),
            radius: (frame.has_radius && spheres > 0).then_some(radius),
            elements: counts(frame.elements.as_ref().filter(|_| !frame.elements_guessed)),
            types: counts(frame.types.as_ref()),
            chains: counts(frame.chains.as_ref()),
            cell: frame.cell.map(|cell| CellSummary {
                corner: cell.corner.into(),
                edges: cell.edges.map(Into::into),
                periodic: cell.periodic,
            }),
            grid: frame.grid.as_deref().map(GridSummary::of),
            columns: frame.column_names,
            assemblies: frame.assemblies.into_iter().map(|assembly| assembly.id).collect(),
            notices: [trajectory.take_notices(), notes].concat(),
            ..Self::default()
        })
    }

    /// Of a mesh file at rest, whose animation has `fps` frames in a second.
    pub fn of_mesh(path: &Path, fps: f64) -> Result<Self> {
        let model = mesh::read(path)?;
        let others =
            [("materials", model.materials.len()), ("cameras", model.cameras.len()), ("lights", model.lights.len())];
        Ok(Self {
            format: formats::detect(path)?.name,
            frames: model.frame_count(fps),
            triangles: model.triangles(),
            others: present(others.map(|(name, count)| (name, count as u64))),
            bounds: corners(model.bounds()),
            material_names: distinct(model.material_names),
            variants: model.variants,
            animations: model.animations,
            notices: model.warnings.into_iter().map(Notice::Warning).collect(),
            ..Self::default()
        })
    }

    /// Of the still that a scene shows, after its selections, cuts and copies.
    pub fn of_scene(loader: &mut Loader) -> Result<Self> {
        let (Stage { spheres, quads, parts, volumes, lights, material_names, .. }, facts) = loader.counted()?;
        let mut counts = present(
            [("quads", quads.len()), ("volumes", volumes.len()), ("lights", lights.len()), ("spheres", spheres.len())]
                .map(|(name, count)| (name, count as u64)),
        );
        for part in parts.iter().filter(|part| part.shapes.count() > 0) {
            // Only arrows give a scene cones and cylinders, one of each.
            let name = match part.shapes {
                Shapes::Quadrics(Quadrics { form: Form::Cylinder, .. }) => continue,
                Shapes::Quadrics(Quadrics { form: Form::Cone, .. }) => "arrows",
                _ => part.shapes.plural(),
            };
            *counts.entry(name).or_default() += part.shapes.count() as u64 * part.placements.len() as u64;
        }
        let centers = Bounds::around(spheres.iter().map(|sphere| sphere.center));
        let others = quads.iter().map(|quad| quad.bounds()).chain(volumes.iter().map(|volume| volume.bounds()));
        let bounds = others.chain(parts.iter().map(centers_or_vertices)).fold(centers, Bounds::union);
        Ok(Self {
            format: "scene",
            frames: loader.frame_count()?,
            spheres: counts.remove("spheres").unwrap_or(0),
            triangles: counts.remove("triangles").unwrap_or(0),
            others: counts,
            bounds: corners(bounds),
            material_names: distinct(material_names.into_values().collect()),
            secondary: facts.iter().filter_map(|own| own.secondary.clone()).reduce(|all, more| all + &more),
            area: facts.iter().filter_map(|own| own.area).reduce(|all, more| all + more),
            grid: facts.iter().find_map(|own| own.grid.as_deref()).map(GridSummary::of),
            notices: loader.take_notices(),
            ..Self::default()
        })
    }
}

/// The box around the centres, and the least and greatest radius.
fn ranges(spheres: &[[f32; 4]]) -> (Bounds, [f32; 2]) {
    let none = [Vec4::INFINITY, Vec4::NEG_INFINITY];
    let widen = |a: [Vec4; 2], b: [Vec4; 2]| [a[0].min(b[0]), a[1].max(b[1])];
    let runs = parallel::map(spheres.len(), |run| spheres[run].iter().map(|&it| [it.into(); 2]).fold(none, widen));
    let [least, most] = runs.into_iter().fold(none, widen);
    (Bounds { min: least.truncate().into(), max: most.truncate().into() }, [least.w, most.w])
}

fn centers_or_vertices(part: &Part) -> Bounds {
    // Past this much work, a box around each copy's own box is near enough.
    if part.shapes.count().saturating_mul(part.placements.len()) > 1 << 28 {
        return part.bounds();
    }
    let copies = |point: Vec3| {
        let point = part.origin + DVec3::from(point);
        let places = part.placements.iter().map(|copy| copy.transform.transform_point3(point));
        if point.is_finite() { Bounds::around(places) } else { Bounds::EMPTY }
    };
    let runs = parallel::map(part.shapes.count(), |run| match &part.shapes {
        Shapes::Quadrics(Quadrics { form: Form::Ellipsoid, spheres, .. }) => {
            run.map(|at| copies(Vec3::from_slice(&spheres[at]))).fold(Bounds::EMPTY, Bounds::union)
        }
        shapes => match_list!(shapes, list: L => {
            run.flat_map(|at| L::hull(list, at)).map(|(point, _)| copies(point)).fold(Bounds::EMPTY, Bounds::union)
        }),
    });
    runs.into_iter().fold(Bounds::EMPTY, Bounds::union)
}

/// Each name once, in order, and no empty one.
fn distinct(mut names: Vec<String>) -> Vec<String> {
    let mut seen = BTreeSet::from([String::new()]);
    names.retain(|name| seen.insert(name.clone()));
    names
}

fn corners(bounds: Bounds) -> Option<[[f64; 3]; 2]> {
    bounds.is_finite().then(|| [bounds.min.into(), bounds.max.into()])
}

fn present<const N: usize>(counts: [(&'static str, u64); N]) -> BTreeMap<&'static str, u64> {
    counts.into_iter().filter(|&(_, count)| count > 0).collect()
}

fn counts(labels: Option<&Labels>) -> BTreeMap<String, u64> {
    let Some(Labels { names, indices }) = labels else { return BTreeMap::new() };
    let mut counts = vec![0; names.len()];
    indices.iter().for_each(|&index| counts[index as usize] += 1);
    names.iter().cloned().zip(counts).filter(|&(_, count)| count > 0).collect()
}
