//! Arguments that several commands share.

mod given;
mod machine;
mod model;
mod overlay;
mod scene;
mod steady;
pub mod values;
mod views;

pub use given::Given;
pub use machine::{MachineArgs, pool_of, too_many_threads};
pub use scene::SceneArgs;
