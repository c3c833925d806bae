//! The flags that choose among what a glTF file holds.

#[derive(clap::Args)]
#[command(next_help_heading = "Models")]
pub struct ModelArgs {}

impl ModelArgs {
    pub fn overrides(&self) -> Vec<Option<String>> {
        Vec::new()
    }
}
