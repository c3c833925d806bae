//! The flags that choose among what a glTF file holds.

use super::scene::text;

#[derive(clap::Args)]
#[command(next_help_heading = "Models")]
pub struct ModelArgs {
    /// The glTF animation to play: its name or number, `all` or `none` [default: each that moves nothing an earlier one moves]
    #[arg(long, value_name = "NAME")]
    animation: Option<String>,
    /// The glTF variant whose materials to use
    #[arg(long, value_name = "NAME")]
    variant: Option<String>,
}

impl ModelArgs {
    pub fn overrides(&self) -> Vec<Option<String>> {
        vec![text("mesh.animation", self.animation.as_ref()), text("mesh.variant", self.variant.as_ref())]
    }
}
