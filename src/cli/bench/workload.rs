//! What is measured: the user's input, or the standard set.

use crate::cli::args::SceneArgs;
use crate::{
    Result, limits,
    load::{Loader, Shot},
    parallel,
    scene::{BUILT_INS, Scene},
    stage::{Cloud, Material, Part, Rgb, Shapes},
};
use rand::Rng;
use rand_pcg::Pcg32;
use std::path::Path;

/// The input that names the standard set.
pub const STANDARD: &str = "standard";
/// Raised by any change to the set's geometry, views or settings, since results are then no longer comparable.
const VERSION: u32 = 1;

/// Each render takes one fast thread a few seconds, and is thousands of tiles.
const COVER: [&str; 5] =
    ["image.width=800", "image.height=450", "render.samples=256", "render.max_depth=50", "render.seed=0"];
const GAS: &str = r#"
image = { width = 960, height = 540 }
render = { samples = 16, max_depth = 4, seed = 0 }
camera = { from = [1.9, 1.5, 2.3], to = [0, 0, 0], vfov = 30 }
background = { type = "gradient", bottom = [1, 1, 1], top = [0.5, 0.7, 1] }
"#;
const GAS_SPHERES: u32 = 16_000_000;
/// The mean distance that a ray travels in the gas, whose cube has a side of 2. It is long so that rays roam the tree.
const FREE_PATH: f64 = 0.25;

pub struct Workload<'a> {
    kind: Kind,
    flags: &'a SceneArgs,
}

#[derive(Clone, Copy)]
enum Kind {
    Input,
    /// Fits in a core's own cache.
    Cover,
    /// This many spheres at random, which fit in no cache.
    Gas(u32),
}

impl<'a> Workload<'a> {
    /// The workloads that the arguments name, and the set's version if they are the standard ones, unchanged.
    pub fn choose(flags: &'a SceneArgs, spheres: Option<u32>) -> (Vec<Self>, Option<u32>) {
        if flags.input.path != Path::new(STANDARD) {
            return (vec![Self { kind: Kind::Input, flags }], None);
        }
        let spheres = spheres.unwrap_or(GAS_SPHERES);
        let is_unchanged = spheres == GAS_SPHERES && flags.overrides().next().is_none();
        ([Kind::Cover, Kind::Gas(spheres)].map(|kind| Self { kind, flags }).into(), is_unchanged.then_some(VERSION))
    }

    pub fn name(&self) -> String {
        match self.kind {
            Kind::Input => self.flags.input.path.display().to_string(),
            Kind::Cover => "cover".into(),
            Kind::Gas(_) => "gas".into(),
        }
    }

    /// Reads or generates it anew, on the current pool.
    pub fn load(&self) -> Result<(Loader, Shot)> {
        let standard = |text: &str, frozen: &[&str]| {
            let overrides: Vec<_> = frozen.iter().map(|&key| key.to_owned()).chain(self.flags.overrides()).collect();
            text.parse::<Scene>()?.with_overrides(&overrides)
        };
        let mut loader = Loader::new(match self.kind {
            Kind::Input => self.flags.open([]),
            Kind::Cover => standard(cover(), &COVER),
            Kind::Gas(_) => standard(GAS, &[]),
        }?)?;
        let mut shot = loader.still()?;
        if let Kind::Gas(spheres) = self.kind {
            limits::check_shapes(spheres.into(), limits::BYTES_PER_SPHERE, "spheres")
                .map_err(|error| error.help("lower --spheres"))?;
            let material = shot.stage.add_material(Material::diffuse(Rgb::new(0.8, 0.6, 0.3)));
            shot.stage.parts.push(Part::new(Shapes::Cloud(gas(spheres)), material));
        }
        Ok((loader, shot))
    }
}

fn cover() -> &'static str {
    BUILT_INS.iter().find(|scene| scene.name == "cover").expect("it is built in").text
}

/// Spheres from -1 to 1 along each axis. Only the generator's raw numbers are used, which no release of it changes.
fn gas(spheres: u32) -> Cloud {
    const CHUNK: usize = 1 << 14;
    let density = f64::from(spheres) / 8.0;
    let radius = (density * FREE_PATH * std::f64::consts::PI).recip().sqrt() as f32;
    let mut cloud = vec![[0.0; 4]; spheres as usize];
    parallel::each(cloud.chunks_mut(CHUNK).enumerate(), |(chunk, rows)| {
        let mut random = Pcg32::new(1, 0);
        random.advance((3 * chunk * CHUNK) as u64);
        let mut coordinate = || (random.next_u32() >> 8) as f32 / (1 << 23) as f32 - 1.0;
        rows.fill_with(|| [coordinate(), coordinate(), coordinate(), radius]);
    });
    cloud
}

#[cfg(test)]
mod tests {
    use super::*;
    use xxhash_rust::xxh3::xxh3_64;

    #[test]
    fn the_standard_set_changes_only_with_its_version() {
        let Shot { stage, camera, .. } = Loader::new(cover().parse().unwrap()).unwrap().still().unwrap();
        let view = (camera.from, camera.to, camera.up, camera.projection, camera.aperture, camera.focus_distance);
        let cover = format!("{:?}", (view, stage.spheres, stage.materials));
        let numbers = cover.split([' ', ',', '(', ')']).filter(|word| word.parse::<f64>().is_ok()).collect::<String>();
        let hashes = [numbers, format!("{:?}", gas(40_000))].map(|text| xxh3_64(text.as_bytes()));
        assert_eq!((VERSION, hashes), (1, [14073654416392423678, 7939698937711503141]));
    }
}
