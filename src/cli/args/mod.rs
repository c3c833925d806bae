//! Arguments that several commands share.

mod given;
mod machine;
mod overlay;
mod scene;
mod steady;
pub mod values;

pub use given::Given;
pub use machine::{MachineArgs, pool_of, too_many_threads};
pub use scene::SceneArgs;
