//! What a glTF file says of its animations.

objects! {
    Animation { name: Option<String>, channels: Vec<Channel>, samplers: Vec<Curve> }
    Channel { sampler: usize, target: Target }
    // Some writers give the node -1 for one that they did not export.
    Target { node: Option<i64>, path: String, extensions: serde_json::Value }
    Curve { input: usize, output: usize, interpolation: Option<String> }
}
