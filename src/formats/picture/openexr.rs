//! OpenEXR: the colour channels of one layer, at its largest level.

use super::{Purpose, check_room, check_size, damaged};
use crate::{
    Result, limits, parallel,
    stage::{Picture, Texels},
};
use exr::{
    block::{UncompressedBlock, reader::ChunksReader},
    meta::{
        attribute::{IntegerBounds, SampleType},
        header::Header,
    },
    prelude::{Vec2, f16},
};
use std::io::Cursor;

/// The most that is unpacked at a time, unless one block is larger.
const BATCH_BYTES: usize = 1 << 27;

/// The file's channels that give red, green, blue and alpha.
struct Selection {
    part: usize,
    channels: [Option<usize>; 4],
}

pub(super) fn decode(bytes: &[u8], purpose: Purpose) -> Result<Picture> {
    let reader = exr::block::read(Cursor::new(bytes), false).map_err(damaged)?;
    let selection = select(reader.headers()).ok_or_else(|| damaged("it has no flat channels"))?;
    let header = reader.headers()[selection.part].clone();
    let Vec2(width, height) = header.layer_size;
    check_size(width as u64, height as u64, 16, bytes.len())?;
    let block_bytes = header.max_block_pixel_size().min(header.layer_size).area() * header.channels.bytes_per_pixel;
    // Unpacking a block takes a second copy of it.
    limits::check_memory(2 * block_bytes as u64, "a block of this picture")?;
    let batch_length = (BATCH_BYTES / block_bytes.max(1)).clamp(1, 4 * rayon::current_num_threads());
    let is_wanted = |part, level| part == selection.part && level == Vec2(0, 0);
    let mut chunks = reader.filter_chunks(false, |_, _, block| is_wanted(block.layer, block.level)).map_err(damaged)?;
    let meta = chunks.meta_data().clone();
    let mut texels: Vec<[f32; 4]> = crate::memory::zeroed(width * height);
    // The crate would start threads of its own. Batches keep to ours, and bound the memory in flight.
    loop {
        let batch = chunks.by_ref().take(batch_length);
        let batch = batch.collect::<Result<Vec<_>, _>>().map_err(damaged)?;
        if batch.is_empty() {
            break;
        }
        for block in parallel::each(batch, |chunk| UncompressedBlock::decompress_chunk(chunk, &meta, false)) {
            let block = block.map_err(damaged)?;
            let is_whole = block.data.len() == block.index.pixel_size.area() * header.channels.bytes_per_pixel;
            if !is_whole || !is_wanted(block.index.layer, block.index.level) {
                return Err(damaged("a block of pixels is damaged"));
            }
            store(&block, &header, &selection, purpose, &mut texels)?;
        }
    }
    // EXR colours are premultiplied by alpha, and a picture's are not.
    let has_alpha = selection.channels[3].is_some();
    parallel::update(&mut texels, |_, [r, g, b, a]| match *a {
        _ if !has_alpha => *a = 1.0,
        alpha if alpha > 0.0 && alpha < 1.0 => [*r, *g, *b] = [*r / alpha, *g / alpha, *b / alpha],
        _ => {}
    });
    let data = header.data_window();
    let shown = if purpose == Purpose::Comparing { data } else { header.shared_attributes.display_window };
    if shown != data {
        texels = reframed(&texels, data, shown, [0.0, 0.0, 0.0, if has_alpha { 0.0 } else { 1.0 }])?;
    }
    Ok(Picture { width: shown.size.width() as u32, height: shown.size.height() as u32, texels: Texels::Float(texels) })
}

/// The window `shown` of a picture that has `texels` in the window `data`, and is `blank` elsewhere.
fn reframed(texels: &[[f32; 4]], data: IntegerBounds, shown: IntegerBounds, blank: [f32; 4]) -> Result<Vec<[f32; 4]>> {
    let Vec2(width, height) = shown.size;
    check_room(width as u64, height as u64, 16)?;
    let left = i64::from(shown.position.x()) - i64::from(data.position.x());
    let top = i64::from(shown.position.y()) - i64::from(data.position.y());
    let within = |place: i64, length: usize| usize::try_from(place).ok().filter(|&place| place < length);
    Ok(parallel::tabulate(width * height, |at| {
        let x = within(left + (at % width) as i64, data.size.width());
        let y = within(top + (at / width) as i64, data.size.height());
        x.zip(y).map_or(blank, |(x, y)| texels[y * data.size.width() + x])
    }))
}

/// Prefers colour to luminance to any channel, and the unnamed layer to Blender's `Combined` to any other.
fn select(headers: &[Header]) -> Option<Selection> {
    let mut candidates = Vec::new();
    for (part, header) in headers.iter().enumerate().filter(|(_, header)| !header.deep) {
        let names: Vec<_> = header.channels.list.iter().map(|it| it.name.to_string().to_ascii_lowercase()).collect();
        for (index, name) in names.iter().enumerate() {
            let (layer, channel) = name.split_at(name.rfind('.').map_or(0, |dot| dot + 1));
            let find = |channel: &str| names.iter().position(|name| name.strip_prefix(layer) == Some(channel));
            let (rank, channels) = match channel {
                "r" => (0, [Some(index), find("g").or(Some(index)), find("b").or(Some(index)), find("a")]),
                "red" => (0, [Some(index), find("green"), find("blue"), find("alpha")]),
                "y" => (1, [Some(index), Some(index), Some(index), find("a")]),
                _ => (2, [Some(index), Some(index), Some(index), None]),
            };
            candidates.push(((rank, !layer.is_empty(), !layer.ends_with("combined.")), Selection { part, channels }));
        }
    }
    candidates.into_iter().min_by_key(|(rank, _)| *rank).map(|(_, selection)| selection)
}

fn store(
    block: &UncompressedBlock,
    header: &Header,
    selection: &Selection,
    purpose: Purpose,
    texels: &mut [[f32; 4]],
) -> Result<()> {
    // The sun overflows half floats, and is then at least as bright as the largest of them.
    let most = if purpose == Purpose::Comparing { f32::INFINITY } else { f16::MAX.to_f32() };
    let half = |bytes| f16::from_ne_bytes(bytes).to_f32().clamp(-most, most);
    for line in block.lines(&header.channels) {
        let at = line.location.position;
        let channel = line.location.channel;
        let start = at.y() * header.layer_size.width() + at.x();
        let row = texels.get_mut(start..start + line.location.sample_count);
        let row = row.ok_or_else(|| damaged("a block lies outside the picture"))?;
        for slot in (0..4).filter(|&slot| selection.channels[slot] == Some(channel)) {
            let slots = row.iter_mut().map(|texel| &mut texel[slot]);
            match header.channels.list[channel].sample_type {
                SampleType::F16 => fill(slots, line.value, half),
                SampleType::F32 => fill(slots, line.value, f32::from_ne_bytes),
                SampleType::U32 => fill(slots, line.value, |bytes| u32::from_ne_bytes(bytes) as f32),
            }
        }
    }
    Ok(())
}

fn fill<'a, const N: usize>(slots: impl Iterator<Item = &'a mut f32>, bytes: &[u8], number: impl Fn([u8; N]) -> f32) {
    slots.zip(bytes.as_chunks().0).for_each(|(slot, &bytes)| *slot = number(bytes));
}
