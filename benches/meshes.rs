//! Loading a million triangles or points from each format, with `tobj` as a peer.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use spherule::{formats::mesh, internals::formats::ply};
use std::{fmt::Write, fs, time::Duration};

/// A grid of this many squares along each side has a million triangles.
const SIDE: u32 = 708;
const POINTS: u32 = 1_000_000;

struct Terrain {
    positions: Vec<[f32; 3]>,
    triangles: Vec<[u32; 3]>,
}

impl Terrain {
    fn new() -> Self {
        let grid = |side: u32| (0..side).flat_map(move |row| (0..side).map(move |column| (column, row)));
        let positions = grid(SIDE + 1).map(|(x, z)| [x as f32 / 70.0, ((x * z) as f32).sin(), z as f32 / 70.0]);
        let squares = grid(SIDE).map(|(x, z)| z * (SIDE + 1) + x);
        let triangles = squares.flat_map(|at| [[at, at + SIDE + 1, at + 1], [at + 1, at + SIDE + 1, at + SIDE + 2]]);
        Self { positions: positions.collect(), triangles: triangles.collect() }
    }

    fn ply(&self) -> Vec<u8> {
        let faces = format!("element face {}\nproperty list uchar int vertex_indices\n", self.triangles.len());
        let mut bytes = ply_header(self.positions.len(), &faces);
        bytes.extend(bytemuck::cast_slice::<_, u8>(&self.positions));
        self.triangles.iter().for_each(|triangle| bytes.extend([3].iter().chain(bytemuck::bytes_of(triangle))));
        bytes
    }

    fn stl(&self) -> Vec<u8> {
        let mut bytes = [&[0; 80][..], &(self.triangles.len() as u32).to_le_bytes()].concat();
        for corners in self.triangles.iter().map(|triangle| triangle.map(|at| self.positions[at as usize])) {
            bytes.extend([&[0; 12], bytemuck::bytes_of(&corners), &[0; 2]].concat());
        }
        bytes
    }

    /// With `has_normals`, every two faces share a normal, so vertices have to be split.
    fn obj(&self, has_normals: bool) -> Vec<u8> {
        let mut text = String::new();
        for [x, y, z] in &self.positions {
            writeln!(text, "v {x:.6} {y:.6} {z:.6}").unwrap();
            has_normals.then(|| writeln!(text, "vn {y:.4} 1 0").unwrap());
        }
        for (face, triangle) in self.triangles.iter().enumerate() {
            let normal = if has_normals { format!("//{}", face / 2 + 1) } else { String::new() };
            let [a, b, c] = triangle.map(|at| at + 1);
            writeln!(text, "f {a}{normal} {b}{normal} {c}{normal}").unwrap();
        }
        text.into_bytes()
    }

    fn glb(&self) -> Vec<u8> {
        let data: [&[u8]; 2] = [bytemuck::cast_slice(&self.positions), bytemuck::cast_slice(&self.triangles)];
        let [first, second] = data.map(<[u8]>::len);
        let json = serde_json::json!({
            "asset": {"version": "2.0"}, "nodes": [{"mesh": 0}], "buffers": [{"byteLength": first + second}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
            "bufferViews": [{"buffer": 0, "byteLength": first}, {"buffer": 0, "byteOffset": first, "byteLength": second}],
            "accessors": [
                {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": first / 12},
                {"bufferView": 1, "componentType": 5125, "type": "SCALAR", "count": second / 4},
            ],
        });
        let json = format!("{:1024}", json.to_string());
        let [two, total, text, binary] =
            [2, 28 + json.len() + first + second, json.len(), first + second].map(|it| (it as u32).to_le_bytes());
        [b"glTF", &two, &total, &text, b"JSON", json.as_bytes(), &binary, b"BIN\0", data[0], data[1]].concat()
    }
}

fn ply_header(vertices: usize, rest: &str) -> Vec<u8> {
    let axes = "property float x\nproperty float y\nproperty float z\n";
    format!("ply\nformat binary_little_endian 1.0\nelement vertex {vertices}\n{axes}{rest}end_header\n").into_bytes()
}

fn load(criterion: &mut Criterion) {
    let terrain = Terrain::new();
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, bytes: Vec<u8>| {
        let path = folder.path().join(name);
        fs::write(&path, bytes).unwrap();
        path
    };
    let mut group = criterion.benchmark_group("load");
    group.sample_size(10).warm_up_time(Duration::from_millis(300)).measurement_time(Duration::from_secs(1));
    group.throughput(Throughput::Elements(terrain.triangles.len() as u64));
    let files = [
        ("mesh.ply", terrain.ply()),
        ("mesh.glb", terrain.glb()),
        ("mesh.stl", terrain.stl()),
        ("plain.obj", terrain.obj(false)),
        ("normals.obj", terrain.obj(true)),
    ];
    for (name, bytes) in files {
        let path = write(name, bytes);
        group.bench_function(name, |bench| bench.iter(|| mesh::read(&path).unwrap()));
        if name.ends_with(".obj") {
            let peer = || tobj::load_obj(&path, &tobj::GPU_LOAD_OPTIONS).unwrap();
            group.bench_function(format!("{name} by tobj"), |bench| bench.iter(peer));
        }
    }
    let mut points = ply_header(POINTS as usize, "property float radius\n");
    points.extend((0..4 * POINTS).flat_map(|at| (at as f32).sqrt().to_le_bytes()));
    let path = write("points.ply", points);
    group.throughput(Throughput::Elements(POINTS.into()));
    group.bench_function("points.ply", |bench| bench.iter(|| ply::read_points(&path, &[]).unwrap()));
    group.finish();
}

criterion_group!(benches, load);
criterion_main!(benches);
