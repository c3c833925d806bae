//! Derives the tables. `WRITE_TABLES=1 cargo test --lib albedo` writes them anew.

use super::{integrals::GgxReference, table::*, *};
use crate::math::{Vector, baseline};

/// A table's file, and its value at a place.
type Definition = (&'static str, Table, fn([f64; 3]) -> f64);

fn definitions() -> [Definition; 6] {
    [
        ("mirror", MIRROR, |[steepness, y, _]| {
            let alpha = view(1.0, y).alpha;
            view((steepness * alpha / (1.0 + alpha - steepness)).sqrt(), y).mirror()
        }),
        ("fresnel", FRESNEL, |[x, row, z]| {
            let vertex = f64::from((1.0 + CROWDING) / (2.0 * CROWDING));
            let y = vertex - (vertex * vertex - row / f64::from(CROWDING)).sqrt();
            let ior = index(z, MOST_COAT_ROOT);
            let face_on = ((ior - 1.0) / (ior + 1.0)).powi(2);
            (view(x, y).mean_fresnel(ior) - face_on) / (1.0 - face_on)
        }),
        ("schlick", SCHLICK, |[x, y, _]| view(x, y).mean_schlick()),
        ("glass", GLASS, |[x, y, z]| view(x, y).glass(eta(z, &GLASS), 1.0)),
        ("bare-glass", BARE_GLASS, |[x, y, z]| view(x, y).glass(eta(z, &BARE_GLASS), 0.0)),
        ("sheen", SHEEN, |[x, y, _]| {
            GgxReference { alpha: lerp(LEAST_SHEEN_ROUGHNESS, 1.0, y * y).powi(2), ..view(x, y) }.sheen()
        }),
    ]
}

fn lerp(least: f32, most: f32, share: f64) -> f64 {
    f64::from(least) + f64::from(most - least) * share
}

fn view(x: f64, y: f64) -> GgxReference {
    GgxReference { cosine: (x * x).clamp(1e-6, 1.0), alpha: lerp(LEAST_ROUGHNESS, 1.0, y).powi(2) }
}

fn index(z: f64, most_root: f32) -> f64 {
    let contrast = lerp(LEAST_ROOT, most_root, z).powi(4);
    (1.0 + contrast) / (1.0 - contrast)
}

fn eta(z: f64, table: &Table) -> f64 {
    let half = (table.size[2] / 2) as f64;
    let slice = (z * (2.0 * half - 1.0)).round();
    let ior = index(slice % half / (half - 1.0), MOST_GLASS_ROOT);
    if slice < half { 1.0 / ior } else { ior }
}

fn code(&(_, table, value): &Definition, index: usize) -> u16 {
    let [x, y, z] = table.size;
    let place = [(index % x, x), (index / x % y, y), (index / x / y, z)];
    let place = place.map(|(step, count)| step as f64 / (count - 1).max(1) as f64);
    ((value(place) - f64::from(LEAST)) / f64::from(STEP)).round() as u16
}

#[test]
fn the_tables_hold_their_integrals() {
    if std::env::var_os("WRITE_TABLES").is_some() {
        return write_the_tables();
    }
    for definition @ (name, table, _) in definitions() {
        assert_eq!(table.codes.len(), 2 * table.size.iter().product::<usize>(), "{name}");
        for (index, stored) in table.codes.chunks(2).enumerate().step_by(37) {
            let stored = u16::from_le_bytes([stored[0], stored[1]]);
            assert!(stored.abs_diff(code(&definition, index)) <= 2, "entry {index} of {name}");
        }
    }
}

#[test]
fn the_fit_to_trapped_light_holds() {
    let w = baseline();
    for roughness in [0.1, 0.3, 0.5, 0.7, 1.0] {
        let (trapped, all) = Ggx::new(Vector::all(w.splat(1.0)), w.splat(roughness)).trapped_share();
        let alpha = f64::from(roughness).powi(2);
        let cosines = (0..32).map(|step| (f64::from(step) + 0.5) / 32.0);
        let escapes: f64 = cosines.map(|cosine| GgxReference { cosine, alpha }.mirror() * cosine / 16.0).sum();
        assert!((f64::from((trapped / all).lane(0)) + escapes - 1.0).abs() < 0.005, "at {roughness}");
    }
}

fn write_the_tables() {
    for definition @ (name, table, _) in definitions() {
        let codes = (0..table.size.iter().product()).flat_map(|index| code(&definition, index).to_le_bytes());
        let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("src/shading/bsdf/albedo");
        std::fs::write(folder.join(name).with_extension("u16"), Vec::from_iter(codes)).unwrap();
    }
}
