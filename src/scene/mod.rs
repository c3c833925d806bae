//! What a user describes, its TOML form and its validation.
