//! The speed of each reader of particle files, in atoms a second.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use flate2::{Compression, write::GzEncoder};
use rand::{RngExt, SeedableRng};
use spherule::internals::formats::particles::{Trajectory, Wanted};
use std::{fs, io::Write};

type Atoms = [[f32; 3]];

fn rows(atoms: &Atoms, row: impl Fn(usize, [f32; 3]) -> String) -> String {
    atoms.iter().enumerate().map(|(index, &atom)| row(index + 1, atom) + "\n").collect()
}

fn dump(atoms: &Atoms) -> String {
    let rows = rows(atoms, |id, [x, y, z]| format!("{id} {} {x:.4} {y:.4} {z:.4}", id % 3));
    format!("ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n{}\nITEM: ATOMS id type x y z\n{rows}", atoms.len())
}

fn text_files(atoms: &Atoms) -> [(&'static str, String); 6] {
    let count = atoms.len();
    let items =
        "id type_symbol label_atom_id label_comp_id label_asym_id label_seq_id Cartn_x Cartn_y Cartn_z occupancy";
    let items: String = items.split(' ').map(|item| format!("_atom_site.{item}\n")).collect();
    let cif = rows(atoms, |id, [x, y, z]| format!("{id} C CA ALA A {} {x:.3} {y:.3} {z:.3} 1.00", id / 10));
    let gro = rows(atoms, |id, [x, y, z]| format!("    1SOL     OW{:5}{x:8.3}{y:8.3}{z:8.3}", id % 100_000));
    let pdb = |id: usize, [x, y, z]: [f32; 3]| {
        format!("ATOM  {:5}  CA  ALA A   1    {x:8.3}{y:8.3}{z:8.3}  1.00  0.00           C", id % 100_000)
    };
    [
        ("lammpstrj", dump(atoms)),
        ("xyz", format!("{count}\n\n{}", rows(atoms, |_, [x, y, z]| format!("Cu {x:16.8} {y:16.8} {z:16.8}")))),
        ("csv", format!("x,y,z,r\n{}", rows(atoms, |_, [x, y, z]| format!("{x},{y},{z},0.5")))),
        ("gro", format!("\n{count}\n{gro}100 100 100\n")),
        ("pdb", rows(atoms, pdb)),
        ("cif", format!("data_a\nloop_\n{items}{cif}")),
    ]
}

fn binary_files(atoms: &Atoms) -> [(&'static str, Vec<u8>); 4] {
    let mut gzip = GzEncoder::new(Vec::new(), Compression::default());
    gzip.write_all(dump(atoms).as_bytes()).unwrap();

    let header = format!("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, 3)}}\n", atoms.len());
    let mut npy = [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes()].concat();
    npy.extend(atoms.as_flattened().iter().flat_map(|value| value.to_le_bytes()));

    let mut xtc = molly::XTCWriter::new(Vec::new());
    let positions = atoms.as_flattened().to_vec();
    xtc.write_frame(&molly::Frame { positions, precision: 1000.0, ..Default::default() }).unwrap();

    let mut records = vec![[&b"CORD"[..], &[0; 80]].concat(), vec![0; 4], (atoms.len() as u32).to_le_bytes().into()];
    records.extend((0..3).map(|axis| atoms.iter().flat_map(|atom| atom[axis].to_le_bytes()).collect()));
    let framed = |record: Vec<u8>| {
        let length = (record.len() as u32).to_le_bytes();
        [&length[..], &record, &length].concat()
    };
    let dcd = records.into_iter().flat_map(framed).collect();
    [("lammpstrj.gz", gzip.finish().unwrap()), ("npy", npy), ("xtc", xtc.file), ("dcd", dcd)]
}

fn readers(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().unwrap();
    let mut random = rand_pcg::Pcg64::seed_from_u64(1);
    for count in [1_000, 1_000_000] {
        let atoms: Vec<[f32; 3]> = (0..count).map(|_| [(); 3].map(|()| random.random_range(0.0..100.0))).collect();
        let mut group = criterion.benchmark_group(format!("read {count} atoms"));
        group.throughput(Throughput::Elements(count)).sample_size(10);
        let text = text_files(&atoms).map(|(extension, text)| (extension, text.into_bytes()));
        for (extension, bytes) in text.into_iter().chain(binary_files(&atoms)) {
            let path = folder.path().join("atoms").with_extension(extension);
            fs::write(&path, bytes).unwrap();
            group.bench_function(extension, |bencher| {
                bencher.iter(|| Trajectory::open(&path, None).unwrap().frame(0, &Wanted::default()).unwrap());
            });
        }
    }
}

criterion_group!(benches, readers);
criterion_main!(benches);
