//! The flags that ask for many views of one scene.

#[derive(clap::Args)]
#[command(next_help_heading = "Data sets")]
pub struct ViewsArgs {}

impl ViewsArgs {
    pub fn overrides(&self) -> Vec<Option<String>> {
        Vec::new()
    }
}
