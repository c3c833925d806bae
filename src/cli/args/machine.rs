//! How the machine is used. None of it changes a picture.

use super::values;
use crate::{Error, Result, SimdLevel, render::Tile};

#[derive(clap::Args)]
#[command(next_help_heading = "Machine (never changes the picture)")]
pub struct MachineArgs {
    /// Worker threads [default: the CPUs that affinity and the cgroup allow]
    #[arg(long, value_name = "N", value_parser = values::threads())]
    pub threads: Option<u16>,
    /// The piece of the picture that a worker takes [default: by the sample count]
    #[arg(long, value_name = "WxH|rows", value_parser = values::tile)]
    pub tile: Option<Tile>,
    /// The instruction set: auto, baseline, or a level such as avx2
    #[arg(long, value_name = "LEVEL", default_value = "auto", value_parser = SimdLevel::named)]
    pub simd: SimdLevel,
}

impl MachineArgs {
    /// Starts rayon's global pool. Its own default honours affinity and cgroup quotas.
    pub fn start_threads(&self) -> Result<()> {
        pool_of(self.threads).build_global().map_err(too_many_threads)
    }
}

/// A pool of as many threads as `--threads` asks for.
pub fn pool_of(threads: Option<u16>) -> rayon::ThreadPoolBuilder {
    rayon::ThreadPoolBuilder::new().num_threads(threads.map_or(0, usize::from))
}

pub fn too_many_threads(error: rayon::ThreadPoolBuildError) -> Error {
    Error::new(format!("cannot start the threads: {error}")).help("lower --threads")
}
