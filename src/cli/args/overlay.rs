//! The flags that write on the picture.

use super::scene::text;

#[derive(clap::Args)]
#[command(next_help_heading = "On the picture")]
pub(super) struct OverlayArgs {
    /// Name these atoms or residues
    #[arg(long, value_name = "EXPR")]
    label: Option<String>,
}

impl OverlayArgs {
    pub fn overrides(&self) -> Vec<Option<String>> {
        vec![text("particles.label", self.label.as_ref())]
    }
}
