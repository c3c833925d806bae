//! Writes the files in `scenes/` that are not typed by hand: `cargo run --example make_scenes`.

mod books;
mod pictures;

use std::{error::Error, fs, path::Path};

fn main() -> Result<(), Box<dyn Error>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("scenes");
    for (name, text) in books::files()? {
        fs::write(folder.join(name).with_extension("toml"), text)?;
    }
    pictures::dusk().save(folder.join("dusk.jpg"))?;
    pictures::planet().save(folder.join("planet.jpg"))?;
    Ok(())
}
