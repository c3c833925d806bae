use crate::support::*;
use exr::prelude::{
    AnyChannel, AnyChannels, Blocks, Compression, FlatSamples, Image, Layer, LayerAttributes, LineOrder, Vec2,
    WritableImage, f16,
};
use image::{ImageFormat, Rgb, RgbImage};
use spherule::{
    glam::Vec4,
    internals::formats::picture::{self, Encoding},
    stage::{Picture, Texels},
};

pub const BYTE_FORMATS: [ImageFormat; 6] =
    [ImageFormat::Png, ImageFormat::Bmp, ImageFormat::Tga, ImageFormat::WebP, ImageFormat::Pnm, ImageFormat::Jpeg];

pub fn ramp() -> RgbImage {
    RgbImage::from_fn(8, 6, |x, y| Rgb([100 + 2 * x as u8, 50 + 3 * y as u8, 200]))
}

fn linear(bytes: &[u8]) -> Picture {
    picture::decode(bytes, Encoding::Linear).unwrap()
}

/// A 9x20 picture whose channel number `n` holds `n + 1` times each pixel's index.
pub fn exr(names: &[&str], compression: Compression, blocks: Blocks) -> Vec<u8> {
    let channel = |(number, name): (usize, &&str)| {
        let values = (0..180).map(|at| ((number + 1) * at) as f32);
        let halves = FlatSamples::F16(values.clone().map(f16::from_f32).collect());
        AnyChannel::new(*name, if number % 2 == 0 { halves } else { FlatSamples::F32(values.collect()) })
    };
    let channels = AnyChannels::sort(names.iter().enumerate().map(channel).collect());
    let encoding = exr::prelude::Encoding { compression, blocks, line_order: LineOrder::Increasing };
    let mut bytes = std::io::Cursor::new(Vec::new());
    Image::from_layer(Layer::new((9, 20), LayerAttributes::default(), encoding, channels))
        .write()
        .to_buffered(&mut bytes)
        .unwrap();
    bytes.into_inner()
}

pub fn hdr() -> Vec<u8> {
    encoded(image::Rgb32FImage::from_fn(9, 2, |x, y| Rgb([x as f32, 16.0 * y as f32, 0.5])), ImageFormat::Hdr)
}

#[test]
fn bytes_stay_bytes_in_every_format() {
    for format in BYTE_FORMATS {
        let bytes = encoded(ramp(), format);
        let picture = picture::read(&Folder::new().write("misnamed.exr", &bytes), Encoding::Srgb).unwrap();
        let Texels::Srgb8(texels) = picture.texels else { panic!("{format:?} is not bytes") };
        let tolerance = if format == ImageFormat::Jpeg { 6 } else { 0 };
        assert_eq!((picture.width, picture.height, picture::holds_floats(&bytes)), (8, 6, false));
        for (texel, pixel) in texels.iter().zip(ramp().pixels()) {
            assert!((0..3).all(|at| texel[at].abs_diff(pixel[at]) <= tolerance) && texel[3] == 255, "{format:?}");
        }
    }
}

#[test]
fn deep_integers_follow_the_curve_they_are_told() {
    let bytes = encoded(image::ImageBuffer::from_pixel(1, 1, image::Rgba([32768u16; 4])), ImageFormat::Png);
    assert!(linear(&bytes).texel(0).abs_diff_eq(Vec4::splat(0.5), 1e-5));
    let decoded = picture::decode(&bytes, Encoding::Srgb).unwrap().texel(0);
    assert!(decoded.abs_diff_eq(Vec4::new(0.21405, 0.21405, 0.21405, 0.5), 1e-4));
}

#[test]
fn text_ppm_reads_with_any_maximum() {
    for text in ["P3\n# c\n1 1\n255\n255 51 0\n", "P3 1 1 1000 1000 200 0", "P3\r\n1 1\r\n15\r\n15 3 0\r\n"] {
        assert!(linear(text.as_bytes()).texel(0).abs_diff_eq(Vec4::new(1.0, 0.2, 0.0, 1.0), 1e-4), "{text}");
    }
}

#[test]
fn pfm_is_stored_bottom_up_in_either_order() {
    let color = [&b"PF\n1 2\n-1.0\n"[..], [1f32, 2., 3., 4., 5., 6.].map(f32::to_le_bytes).as_flattened()].concat();
    assert_eq!(linear(&color).texels, Texels::Float(vec![[4., 5., 6., 1.], [1., 2., 3., 1.]]));
    let grey = [&b"Pf\n1 1\n1\n"[..], &7f32.to_be_bytes()].concat();
    assert_eq!(linear(&grey).texels, Texels::Float(vec![[7., 7., 7., 1.]]));
}

#[test]
fn radiance_files_may_name_any_program() {
    let renamed = [b"#?RGBE", &hdr()[10..]].concat();
    for bytes in [hdr(), renamed] {
        assert_eq!(picture::decode(&bytes, Encoding::Srgb).unwrap().texel(12), Vec4::new(3.0, 16.0, 0.5, 1.0));
    }
}

#[test]
fn exr_gives_the_colour_layer() {
    let cases: [(&[&str], [f32; 3]); 4] = [
        (&["R", "G", "B", "Z", "albedo.R"], [1., 2., 3.]),
        (&["Y"], [1., 1., 1.]),
        (&["View.AO.R", "View.Combined.R", "View.Combined.G", "View.Combined.B"], [2., 3., 4.]),
        (&["depth"], [1., 1., 1.]),
    ];
    for (names, [r, g, b]) in cases {
        for (compression, blocks) in
            [(Compression::ZIP16, Blocks::ScanLines), (Compression::PIZ, Blocks::Tiles(Vec2(4, 8)))]
        {
            let expected = (0..180u8).map(f32::from).map(|at| [r * at, g * at, b * at, 1.0]).collect();
            assert_eq!(linear(&exr(names, compression, blocks)).texels, Texels::Float(expected), "{names:?}");
        }
    }
}

#[test]
fn a_size_that_the_file_cannot_hold_is_refused() {
    for header in ["P6 60000 60000 255 ", "PF 60000 60000 -1 ", "#?RADIANCE\n\n-Y 60000 +X 60000\n"] {
        let error = picture::decode(header.as_bytes(), Encoding::Srgb).unwrap_err().to_string();
        assert!(error.contains("cannot hold a picture of 60000x60000"), "{error}");
    }
}
