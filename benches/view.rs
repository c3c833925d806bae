//! The time from a drag's request to the last byte of its rough picture, while a million spheres are refining.
//!
//! `cargo bench --bench view`, or with `-- INPUT FLAGS` for another scene.

#[path = "../tests/view/client.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod client;

use rand::{RngExt, SeedableRng};
use serde_json::json;
use std::{
    env, fs,
    process::Command,
    thread::sleep,
    time::{Duration, Instant},
};

const SPHERES: usize = 1_000_000;
const DRAGS: usize = 40;

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let mut random = rand_pcg::Pcg32::seed_from_u64(1);
    let mut arguments: Vec<_> = env::args_os().skip(1).filter(|word| word != "--bench").collect();
    if arguments.is_empty() {
        let fields = ["x", "y", "z", "radius"].map(|name| format!("property float {name}\n")).concat();
        let head = format!("ply\nformat binary_little_endian 1.0\nelement vertex {SPHERES}\n{fields}end_header\n");
        let values = (0..4 * SPHERES).map(|at| if at % 4 == 3 { 0.4f32 } else { random.random_range(0.0..100.0) });
        let file = folder.path().join("cube.ply");
        fs::write(&file, head.bytes().chain(values.flat_map(f32::to_le_bytes)).collect::<Vec<_>>()).unwrap();
        arguments = vec![file.into(), "--threads=2".into()];
    }
    let mut command = Command::new(env!("CARGO_BIN_EXE_spherule"));
    command.arg("view").args(arguments);
    let mut viewer = client::Viewer::start(command);
    viewer.ask(json!({ "size": { "window": [1920, 1080] } }));
    for (name, longest_pause) in [("during a drag", 1), ("after a pause", 1500)] {
        let drag = |_| {
            sleep(Duration::from_millis(random.random_range(0..longest_pause)));
            let began = Instant::now();
            viewer.ask(json!({ "orbit": [0.02, 0.001] }));
            began.elapsed()
        };
        let mut times: Vec<_> = (0..DRAGS).map(drag).collect();
        times.sort();
        let median = times[DRAGS / 2];
        let worst = times[DRAGS - 1];
        let last = image::load_from_memory(&viewer.bytes).unwrap();
        let width = last.width();
        let height = last.height();
        let kilobytes = viewer.bytes.len() / 1000;
        println!(
            "{name}: median {median:.0?}, worst {worst:.0?}; the last picture is {width}x{height}, {kilobytes} kB"
        );
    }
}
