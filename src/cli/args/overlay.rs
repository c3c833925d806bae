//! The flags that write on the picture.

use super::scene::{list, number, text, typed};

#[derive(clap::Args)]
#[command(next_help_heading = "On the picture")]
pub(super) struct OverlayArgs {
    /// List the types, elements or chains that the colours stand for
    #[arg(long)]
    legend: bool,
    /// Draw a tripod of the x, y and z axes
    #[arg(long)]
    axes: bool,
    /// Draw a scale bar
    #[arg(long)]
    scale_bar: bool,
    /// Write a line of text, with {frame}, {step} and {time} filled in; may be repeated
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    text: Vec<String>,
    /// Where the text stands
    #[arg(long, value_name = "CORNER", value_parser = ["top-left", "top-right", "bottom-left", "bottom-right"])]
    text_corner: Option<String>,
    /// Name these atoms, or their residues where those are selected whole
    #[arg(long, value_name = "EXPR")]
    label: Option<String>,
    /// Draw lines around shapes, and where one passes in front of another
    #[arg(long)]
    outline: bool,
    /// Store this resolution in the file, and set text in points
    #[arg(long, value_name = "N")]
    dpi: Option<f64>,
    /// The size of text: in points with --dpi, and otherwise in pixels
    #[arg(long, value_name = "SIZE")]
    font_size: Option<f64>,
}

impl OverlayArgs {
    pub fn overrides(&self) -> Vec<Option<String>> {
        vec![
            typed("particles.legend", self.legend.then_some("true")),
            typed("image.axes", self.axes.then_some("true")),
            typed("image.scale_bar", self.scale_bar.then_some("true")),
            list("image.text", self.text.iter().map(|line| line.as_str().into())),
            text("image.text_corner", self.text_corner.as_ref()),
            text("particles.label", self.label.as_ref()),
            typed("image.outline", self.outline.then_some("true")),
            number("image.dpi", self.dpi),
            number("image.font_size", self.font_size),
        ]
    }
}
