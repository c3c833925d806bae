//! The time from a frame in memory to its shapes: cartoons, surfaces and selections, each at sizes ten times apart.
//!
//! `PROTEIN=4hhb.pdb cargo bench --bench figures` names the protein, which is also stacked to a million atoms.

use criterion::{BatchSize, Criterion, Throughput, criterion_group, criterion_main};
use rand::{RngExt, SeedableRng};
use spherule::{
    glam::{DVec3, Vec3},
    internals::{
        figure::{self, Occasion},
        formats::particles::{Cell, Frame, Trajectory, Wanted},
    },
    scene::Particles,
    stage::{Bounds, Stage},
};

mod scenes;

fn table(keys: &str) -> Particles {
    toml::from_str(&format!("file = ''\n{keys}")).unwrap()
}

fn measure(criterion: &mut Criterion, name: &str, frame: &Frame, keys: &str) {
    let given = table(keys);
    let draw = |frame| {
        let mut stage = Stage::default();
        figure::draw(frame, &given, None, &mut |_| unreachable!(), Occasion::default(), &mut stage).unwrap();
        stage
    };
    let count = frame.spheres.len();
    scenes::group(criterion, name)
        .throughput(Throughput::Elements(count as u64))
        .bench_function(count.to_string(), |bencher| {
            bencher.iter_batched(|| frame.clone(), draw, BatchSize::PerIteration)
        });
}

/// `side`³ copies of `protein` whose boxes touch.
fn stacked(protein: &Frame, side: usize) -> Frame {
    let copies = side.pow(3);
    let size =
        Bounds::around(protein.spheres.iter().map(|sphere| Vec3::from_slice(sphere).as_dvec3())).size().as_vec3();
    let moved = |copy: usize| {
        let shift = Vec3::from([1, side, side * side].map(|step| (copy / step % side) as f32)) * size;
        protein.spheres.iter().map(move |sphere| (Vec3::from_slice(sphere) + shift).extend(sphere[3]).to_array())
    };
    let mut frame = Frame { spheres: (0..copies).flat_map(moved).collect(), ..protein.clone() };
    let Frame { elements, types, residues, chains, insertions, subunits, columns, .. } = &mut frame;
    for labels in [elements, types, residues, chains, insertions, subunits].into_iter().flatten() {
        labels.indices = labels.indices.repeat(copies);
    }
    columns.iter_mut().for_each(|column| column.values = column.values.repeat(copies));
    frame
}

fn proteins(criterion: &mut Criterion) {
    let Some(path) = std::env::var_os("PROTEIN") else {
        return eprintln!("set PROTEIN to a PDB or mmCIF file to time cartoons and surfaces");
    };
    let wanted = Wanted { columns: table("style = 'cartoon'").columns(), ..Wanted::default() };
    let protein = Trajectory::open(path.as_ref(), None).unwrap().frame(0, &wanted).unwrap();
    for atoms in [1.0, 1e5, 1e6] {
        let frame = stacked(&protein, (atoms / protein.spheres.len() as f64).cbrt().ceil() as usize);
        measure(criterion, "cartoon", &frame, "style = 'cartoon'");
        measure(
            criterion,
            "cartoon by DSSP",
            &Frame { proteins: Default::default(), ..frame.clone() },
            "style = 'cartoon'",
        );
        measure(criterion, "surface", &frame, "style = 'surface'");
    }
}

/// A periodic gas as dense as the atoms of water, in no order.
fn selections(criterion: &mut Criterion) {
    for count in [1_000_000, 10_000_000] {
        let side = (10.0 * count as f32).cbrt();
        let mut random = rand_pcg::Pcg64::seed_from_u64(1);
        let spheres =
            (0..count).map(|_| (Vec3::from(random.random::<[f32; 3]>()) * side).extend(1.0).to_array()).collect();
        let edges = DVec3::AXES.map(|axis| axis * f64::from(side));
        let cell = Some(Cell { corner: DVec3::ZERO, edges, periodic: [true; 3] });
        let frame = Frame { spheres, has_radius: true, cell, ..Frame::default() };
        for (name, select) in [
            ("within 5 of one in a hundred", format!("within 5 of index < {}", count / 100)),
            ("within 1.5 of half", format!("within 1.5 of index < {}", count / 2)),
            ("within 50 of a slab", "within 50 of z < 50".to_owned()),
        ] {
            measure(criterion, name, &frame, &format!("select = '{select}'"));
        }
    }
}

criterion_group!(name = benches; config = scenes::briefly(); targets = proteins, selections);
criterion_main!(benches);
