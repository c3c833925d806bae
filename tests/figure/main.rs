//! From frames to parts and materials.

mod annotations;
mod atoms;
mod bond_orders;
mod bonds;
mod cartoon;
mod colors;
mod copies;
mod crystals;
mod guesses;
mod isosurface;
mod labels;
mod legend;
mod peptides;
mod polyhedra;
mod secondary;
mod select;
mod shows;
mod sizes;
mod surface;
mod triangles;
mod words;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use spherule::{
    glam::{DVec3, Vec3},
    internals::{
        figure::{self, Figure, Fixed, Occasion},
        formats::particles::{Cell, Column, Frame, Labels},
        scene::KeyError,
    },
    stage::{Material, Part, Rgb, Shapes, Stage},
};

/// A frame on a stage.
struct Drawn {
    stage: Stage,
    figure: Figure,
}

/// One copy of a sphere.
#[derive(Debug, Clone, Copy)]
struct Ball {
    center: DVec3,
    radius: f32,
    color: Rgb,
}

/// Draws with the keys in `style`. Every material of an override is a grey mirror.
fn try_draw(frame: Frame, style: &str, material: Option<Material>, fixed: Option<&Fixed>) -> Result<Drawn, KeyError> {
    try_draw_for(frame, style, material, Occasion { fixed, ..Occasion::default() })
}

fn try_draw_for(frame: Frame, style: &str, material: Option<Material>, occasion: Occasion) -> Result<Drawn, KeyError> {
    let mut stage = Stage::default();
    let mirror = &mut |_: &_| Ok(Material::Metal { color: Rgb::splat(0.25).into(), fuzz: 0.0 });
    let figure = figure::draw(
        frame,
        &toml::from_str(&format!("file = ''\n{style}")).unwrap(),
        material,
        mirror,
        occasion,
        &mut stage,
    )?;
    Ok(Drawn { stage, figure })
}

fn draw(frame: &Frame, style: &str) -> Drawn {
    try_draw(frame.clone(), style, None, None).unwrap()
}

/// The dotted key and the message with which `style` is refused.
fn refusal(frame: &Frame, style: &str) -> String {
    let KeyError { key, error } = try_draw(frame.clone(), style, None, None).err().unwrap();
    format!("{}: {error}", key.join("."))
}

impl Drawn {
    fn legend(&self) -> Option<figure::Legend> {
        self.figure.annotations.legends.first().cloned()
    }

    fn balls(&self) -> Vec<Ball> {
        let mut balls = Vec::new();
        for (part, place) in self.copies() {
            let Shapes::Cloud(cloud) = &part.shapes else { continue };
            let ball = |(at, sphere): (usize, &[f32; 4])| Ball {
                center: place(Vec3::from_slice(sphere)),
                radius: sphere[3],
                color: self.color(part, at),
            };
            balls.extend(cloud.iter().enumerate().map(ball));
        }
        balls
    }

    /// The ends and colour of each copy of each stick.
    fn sticks(&self) -> Vec<([DVec3; 2], Rgb)> {
        let mut all = Vec::new();
        for (part, place) in self.copies() {
            let Shapes::Sticks(sticks) = &part.shapes else { continue };
            all.extend(sticks.ends.iter().enumerate().map(|(at, ends)| (ends.map(&place), self.color(part, at))));
        }
        all
    }

    /// All notices, a line each.
    fn said(&self) -> String {
        self.figure.notices.iter().map(|notice| format!("{notice}\n")).collect()
    }

    fn copies(&self) -> impl Iterator<Item = (&Part, impl Fn(Vec3) -> DVec3)> {
        let copies = self.stage.parts.iter().flat_map(|part| part.placements.iter().map(move |copy| (part, copy)));
        copies.map(|(part, copy)| (part, |point: Vec3| copy.transform.transform_point3(part.origin + point.as_dvec3())))
    }

    fn material(&self, part: &Part, shape: usize) -> &Material {
        &self.stage.materials[part.materials.of(shape) as usize]
    }

    fn color(&self, part: &Part, shape: usize) -> Rgb {
        match self.material(part, shape) {
            Material::Diffuse { color } | Material::Metal { color, .. } => color.value,
            Material::Principled(principled) => principled.color.value,
            other => panic!("{other:?} has no colour"),
        }
    }
}

fn points(places: impl IntoIterator<Item = Vec3>) -> Frame {
    Frame { spheres: places.into_iter().map(|place| place.extend(0.0).to_array()).collect(), ..Frame::default() }
}

/// `count` points at x = 0, 1, 2 and so on.
fn row(count: usize) -> Frame {
    points((0..count).map(|x| Vec3::X * x as f32))
}

fn lattice([x, y, z]: [u32; 3], spacing: f32) -> Frame {
    points((0..x * y * z).map(|at| Vec3::new((at % x) as f32, (at / x % y) as f32, (at / (x * y)) as f32) * spacing))
}

fn gas(count: usize, side: f32, seed: u64) -> Frame {
    let mut random = Pcg64::seed_from_u64(seed);
    points((0..count).map(|_| (Vec3::from(random.random::<[f32; 3]>()) - 0.5) * side))
}

/// Atoms in ångström.
fn atoms(symbols: &str, places: &[[f32; 3]]) -> Frame {
    Frame { elements: labels(symbols), in_angstrom: true, ..points(places.iter().map(|&place| place.into())) }
}

/// One name for each word.
fn labels(words: &str) -> Option<Labels> {
    let mut labels = Labels::default();
    for word in words.split_whitespace() {
        let at = labels.names.iter().position(|name| name == word).unwrap_or(labels.names.len());
        labels.names.extend((at == labels.names.len()).then(|| word.to_owned()));
        labels.indices.push(at as u32);
    }
    Some(labels)
}

fn with_column(mut frame: Frame, name: &str, values: &[f32]) -> Frame {
    frame.column_names.push(name.to_owned());
    frame.columns.push(Column { name: name.to_owned(), values: values.iter().map(|&value| value.into()).collect() });
    frame
}

fn cube(side: f64) -> Option<Cell> {
    Some(Cell { corner: DVec3::ZERO, edges: DVec3::AXES.map(|axis| axis * side), periodic: [true; 3] })
}

/// Points in an order and precision in which they can be compared.
fn rounded(points: impl IntoIterator<Item = DVec3>) -> Vec<[i64; 3]> {
    let mut points: Vec<_> = points.into_iter().map(|point| (point * 1e3).round().as_i64vec3().to_array()).collect();
    points.sort_unstable();
    points
}

#[test]
fn a_plain_cloud_is_moved_and_keeps_its_material() {
    let frame = Frame { spheres: vec![[1.0, 2.0, 3.0, 0.5]; 9], has_radius: true, ..Frame::default() };
    let frame = Frame { types: labels("1 2 3 1 2 3 1 2 3"), colors: vec![[9; 3]; 9], ..frame };
    let address = frame.spheres.as_ptr();
    let color = Rgb::new(0.8, 0.6, 0.3);
    let Drawn { stage, .. } = try_draw(frame, "", Some(Material::diffuse(color)), None).unwrap();
    let [Part { shapes: Shapes::Cloud(cloud), materials, colors, .. }] = &stage.parts[..] else { panic!() };
    assert_eq!(
        (cloud.as_ptr(), cloud[8], materials.as_slice(), colors.len()),
        (address, [1.0, 2.0, 3.0, 0.5], &[0][..], 0)
    );
    assert!(matches!(&stage.materials[..], [Material::Diffuse { color: own }] if own.value == color));
}

#[test]
fn the_thread_count_changes_nothing() {
    let frame = Frame { types: labels(&"1 2 3 ".repeat(14_000)), cell: cube(40.0), ..gas(42_000, 40.0, 1) };
    let style = "style = 'ball-and-stick'\ncolor_by = 'z'\nhide.types = [2]\nrepeat = [2, 1, 1]\ncut = [{ normal = [1, 1, 0] }]";
    let [one, many] = [1, 5].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| format!("{:?}", draw(&frame, style).stage))
    });
    assert!(one == many && one.len() > 1 << 20);
}

#[test]
fn a_frame_without_particles_shows_only_its_cell() {
    let drawn = draw(&Frame { cell: cube(1.0), ..Frame::default() }, "select.types = [1]\ncolor_by = 'vx'");
    assert_eq!((drawn.balls().len(), drawn.sticks().len()), (0, 12));
}
