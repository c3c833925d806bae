//! What the tests, benchmarks and fuzzer need beyond the public API.

#![allow(missing_docs, reason = "each module is documented where it is defined")]

pub mod figure {
    pub use crate::figure::*;
}

pub mod formats {
    pub use crate::formats::{detect::detect, format::Format};

    pub mod particles {
        pub use crate::formats::particles::*;
    }

    pub mod picture {
        pub use crate::formats::picture::*;
    }

    pub mod ply {
        pub use crate::formats::ply::*;

        pub fn read_points(path: &std::path::Path, columns: &[String]) -> crate::Result<super::particles::Frame> {
            read_colored_points(path, columns, None, &mut Vec::new())
        }
    }
}

#[cfg(feature = "cli")]
pub mod job {
    pub use crate::job::*;
}

pub mod output {
    pub use crate::output::{checksum::is_own_picture, format::Format, image::Image};
}

pub mod parallel {
    pub use crate::parallel::*;
}

pub mod scene {
    pub use crate::scene::fault::KeyError;
}
