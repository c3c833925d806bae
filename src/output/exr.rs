//! OpenEXR: one part of 32-bit scan lines, compressed on all cores.

use super::{Image, Look};
use crate::{Error, Result, parallel, render::Layers};
use exr::{
    block::{self, BlockIndex, UncompressedBlock, writer::ChunksWriter},
    compression::Compression,
    meta::{
        BlockDescription,
        attribute::{AttributeValue, ChannelDescription, IntegerBounds, LineOrder, SampleType, Text},
        header::Header,
    },
};
use glam::Vec4;
use std::io::{Cursor, Write};

/// A channel's name, and where its 32 bits come from.
type Channel<Source> = (&'static str, fn(&Source) -> u32);

// The format wants channels in the order of their names' bytes, which puts the colours first.
const COLORS: [Channel<Vec4>; 4] = [
    ("A", |rgba| rgba.w.to_bits()),
    ("B", |rgba| rgba.z.to_bits()),
    ("G", |rgba| rgba.y.to_bits()),
    ("R", |rgba| rgba.x.to_bits()),
];
const LAYERS: [Channel<Layers>; 11] = [
    ("Z", |hit| hit.depth.to_bits()),
    ("albedo.B", |hit| hit.albedo.z.to_bits()),
    ("albedo.G", |hit| hit.albedo.y.to_bits()),
    ("albedo.R", |hit| hit.albedo.x.to_bits()),
    ("depth", |hit| hit.center_depth.to_bits()),
    ("id", |hit| hit.id),
    ("material", |hit| hit.material),
    ("normal.X", |hit| hit.normal.x.to_bits()),
    ("normal.Y", |hit| hit.normal.y.to_bits()),
    ("normal.Z", |hit| hit.normal.z.to_bits()),
    ("part", |hit| hit.part),
];
const INTEGERS: [&str; 3] = ["id", "material", "part"];
/// These are left out if the film has no centres.
const OF_CENTERS: [&str; 3] = ["depth", "material", "part"];

pub(super) fn encode(image: &Image, look: &Look, out: &mut dyn Write) -> Result<()> {
    let colors = &COLORS[usize::from(!look.transparent)..];
    let is_held = |(name, _): &&Channel<Layers>| look.layers && (image.names().is_some() || !OF_CENTERS.contains(name));
    let layers = Vec::from_iter(LAYERS.iter().filter(is_held));
    let names = colors.iter().map(|channel| channel.0).chain(layers.iter().map(|channel| channel.0));
    let sample_type = |name| if INTEGERS.contains(&name) { SampleType::U32 } else { SampleType::F32 };
    let channels = names.map(|name| ChannelDescription::named(name, sample_type(name)));
    let size = image.size().map(|side| side as usize);
    let mut header = Header::new("".into(), (size[0], size[1]), channels.collect()).with_encoding(
        Compression::ZIP16,
        BlockDescription::ScanLines,
        LineOrder::Increasing,
    );
    header.own_attributes.layer_name = None;
    header.own_attributes.horizontal_density = look.dpi.map(|dpi| dpi as f32);
    if let Some(names) = image.names().filter(|_| look.layers) {
        header
            .own_attributes
            .other
            .insert("names".into(), AttributeValue::Text(Text::from_slice_unchecked(&names.to_json())));
    }
    // A crop is the data window, and the whole picture the display window.
    let [left, top] = image.corner().map(|place| place as i32);
    let [whole_width, whole_height] = image.whole_size().map(|side| side as usize);
    header.own_attributes.layer_position = (left, top).into();
    header.shared_attributes.display_window = IntegerBounds::from_dimensions((whole_width, whole_height));

    let block = |index: BlockIndex| {
        let mut words = Vec::<u32>::new();
        for y in (index.pixel_position.y() as u32..).take(index.pixel_size.y()) {
            let row = image.floats(y);
            colors.iter().for_each(|(_, bits)| words.extend(row.iter().map(bits)));
            if look.layers {
                let hits: Vec<_> = image.pixels(y).filter_map(|pixel| pixel.layers()).collect();
                layers.iter().for_each(|(_, bits)| words.extend(hits.iter().map(bits)));
            }
        }
        UncompressedBlock { index, data: bytemuck::cast_slice(&words).to_vec() }
    };
    // The table of offsets at the front is filled in last, and a pipe cannot seek.
    let mut file = Cursor::new(Vec::new());
    let written = block::write(&mut file, [header].into_iter().collect(), true, |meta, writer| {
        let blocks = block::enumerate_ordered_header_block_indices(&meta.headers);
        let chunks = parallel::each(blocks, |(at, index)| (at, block(index).compress_to_chunk(&meta.headers)));
        chunks.into_iter().try_for_each(|(at, chunk)| writer.write_chunk(at, chunk?))
    });
    written.map_err(Error::new)?;
    Ok(out.write_all(file.get_ref())?)
}
