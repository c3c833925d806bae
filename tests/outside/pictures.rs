//! What the texels of a picture file become: their place, their way up, and those that are no amount of light.

use exr::prelude::{AnyChannel, AnyChannels, FlatSamples, Image, Layer, LayerAttributes, WritableImage, f16};
use image::{Rgb, RgbImage};
use spherule::{
    internals::formats::picture::{self, Encoding},
    stage::Picture,
};

fn linear(bytes: &[u8]) -> Picture {
    picture::decode(bytes, Encoding::Linear).unwrap()
}

/// A grey EXR file with `values` in rows of `width` from `corner`, under a display window of `shown` from 0, 0.
fn grey_exr(values: FlatSamples, width: usize, corner: (i32, i32), shown: (usize, usize)) -> Vec<u8> {
    let size = (width, values.len() / width);
    let channels = AnyChannels::sort(vec![AnyChannel::new("Y", values)].into());
    let attributes = LayerAttributes::default().with_position(corner.into());
    let layer = Layer::new(size, attributes, exr::prelude::Encoding::SMALL_LOSSLESS, channels);
    let mut bytes = std::io::Cursor::new(Vec::new());
    Image::new(exr::prelude::ImageAttributes::with_size(shown), layer).write().to_buffered(&mut bytes).unwrap();
    bytes.into_inner()
}

fn reds(picture: &Picture) -> Vec<f32> {
    (0..(picture.width * picture.height) as usize).map(|at| picture.texel(at).x).collect()
}

#[test]
fn an_exr_is_its_display_window() {
    let file = |corner| grey_exr(FlatSamples::F32(vec![1., 2., 3., 4.]), 2, corner, (3, 2));
    assert_eq!(reds(&linear(&file((1, 0)))), [0., 1., 2., 0., 3., 4.]);
    assert_eq!(reds(&linear(&file((-1, 1)))), [0., 0., 0., 2., 0., 0.]);
    assert_eq!(reds(&linear(&file((9, -9)))), [0.; 6]);
    assert_eq!(reds(&picture::decode_values(&file((-1, 1))).unwrap()), [1., 2., 3., 4.]);
}

#[test]
fn a_sun_that_overflowed_half_floats_keeps_its_light() {
    let halves = [f16::ONE, f16::INFINITY, f16::ONE, f16::NAN, f16::ONE, f16::NEG_INFINITY];
    let file = grey_exr(FlatSamples::F16(halves.into()), 6, (0, 0), (6, 1));
    assert_eq!(reds(&linear(&file)), [1., 65504., 1., 1., 1., 0.]);
}

#[test]
fn a_texel_that_is_no_amount_of_light_takes_after_its_neighbours() {
    const INFINITY: f32 = f32::INFINITY;
    let cases: [(&[f32], &[f32]); 6] = [
        (&[2., f32::NAN, 4.], &[2., 3., 4.]),
        (&[2., INFINITY, 2., 2., 9e9], &[2., 2., 2., 2., 9e9]),
        (&[5e4, INFINITY, INFINITY, INFINITY, 6e4], &[5e4, 6e4, 6e4, 6e4, 6e4]),
        (&[2., f32::MAX, 2.], &[2., 2., 2.]),
        (&[-1., -INFINITY, f32::MIN, 2.], &[0., 0., 0., 2.]),
        (&[f32::NAN], &[0.]),
    ];
    for (values, expected) in cases {
        let header = format!("Pf\n{} 1\n-1\n", values.len());
        let pfm: Vec<_> = header.bytes().chain(values.iter().flat_map(|value| value.to_le_bytes())).collect();
        let exr = grey_exr(FlatSamples::F32(values.into()), 1, (0, 0), (1, values.len()));
        assert_eq!([reds(&linear(&pfm)), reds(&linear(&exr))], [expected; 2]);
    }
    let radiance = [&b"#?RADIANCE\n\n-Y 1 +X 2\n"[..], &[128, 128, 128, 130], &[255; 4]].concat();
    assert_eq!(reds(&linear(&radiance)), [2., 2.]);
}

#[test]
fn a_photograph_is_turned_as_its_exif_says_unless_it_is_wanted_as_stored() {
    use image::{ImageEncoder, codecs};
    fn with_exif(mut encoder: impl ImageEncoder, exif: Vec<u8>) {
        // Its quarters have the codes 0 and 80 above, and 160 and 240 below.
        let photograph = RgbImage::from_fn(32, 16, |x, y| Rgb([(x / 16 * 80 + y / 8 * 160) as u8; 3]));
        encoder.set_exif_metadata(exif).unwrap();
        encoder.write_image(&photograph, 32, 16, image::ExtendedColorType::Rgb8).unwrap();
    }
    let top_corners = |picture: Picture| {
        let quarter = |x: u32| (picture.texel(x as usize).x * 255.0 / 80.0).round() as u8;
        (picture.width, [quarter(0), quarter(picture.width - 1)])
    };
    // By the table of orientations in the TIFF specification.
    for (orientation, corners) in (1..).zip([[0, 1], [1, 0], [3, 2], [2, 3], [0, 2], [2, 0], [3, 1], [1, 3]]) {
        let exif = [&b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"[..], &[orientation], &[0; 6]].concat();
        let mut files = [const { Vec::new() }; 4];
        with_exif(codecs::jpeg::JpegEncoder::new(&mut files[0]), exif.clone());
        with_exif(codecs::png::PngEncoder::new(&mut files[1]), exif.clone());
        with_exif(codecs::webp::WebPEncoder::new_lossless(&mut files[2]), exif.clone());
        with_exif(codecs::webp::WebPEncoder::new_lossless(&mut files[3]), [&b"Exif\0\0"[..], &exif].concat());
        for file in files {
            assert_eq!(top_corners(linear(&file)), (if orientation < 5 { 32 } else { 16 }, corners), "{orientation}");
            assert_eq!(top_corners(picture::decode_as_stored(&file, Encoding::Linear).unwrap()), (32, [0, 1]));
        }
    }
}

#[test]
fn grey_and_colour_of_each_depth_give_the_values_that_another_reader_finds() {
    use image::{DynamicImage, ImageBuffer, ImageFormat, Rgba};
    let ramps =
        ImageBuffer::from_fn(5, 3, |x, y| Rgba([x * 13_001, y * 30_001, 777, 65_535 - x * 9001].map(|it| it as u16)));
    let deep = DynamicImage::from(ramps);
    let cases: [(DynamicImage, &[ImageFormat]); 8] = [
        (deep.to_luma8().into(), &[ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Tga]),
        (deep.to_luma_alpha8().into(), &[ImageFormat::Png, ImageFormat::Tga]),
        (deep.to_rgb8().into(), &[ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP, ImageFormat::Bmp]),
        (deep.to_rgba8().into(), &[ImageFormat::Png, ImageFormat::WebP, ImageFormat::Tga]),
        (deep.to_luma16().into(), &[ImageFormat::Png]),
        (deep.to_luma_alpha16().into(), &[ImageFormat::Png]),
        (deep.to_rgb16().into(), &[ImageFormat::Png]),
        (deep.clone(), &[ImageFormat::Png]),
    ];
    for (image, formats) in cases {
        for &format in formats {
            let mut file = std::io::Cursor::new(Vec::new());
            image.write_to(&mut file, format).unwrap();
            let picture = linear(file.get_ref());
            let expected = image::load_from_memory_with_format(file.get_ref(), format).unwrap().into_rgba32f();
            assert_eq!((picture.width, picture.height), expected.dimensions());
            for (at, pixel) in expected.pixels().enumerate() {
                assert!(picture.texel(at).abs_diff_eq(pixel.0.into(), 1e-6), "{format:?} {:?} {at}", image.color());
            }
        }
    }
}

#[test]
fn a_damaged_picture_and_an_unknown_one_differ_in_their_kind_of_error() {
    let kind = |bytes: &[u8]| picture::decode(bytes, Encoding::Linear).err().map(|error| error.kind());
    for cut_off in [&b"\x89PNG\r\n\x1a\n"[..], b"\xff\xd8\xff", b"RIFF\0\0\0\0WEBP", b"P6 2 2 255 "] {
        assert_eq!(kind(cut_off), Some(spherule::ErrorKind::Data));
    }
    assert_eq!(kind(b"no picture"), Some(spherule::ErrorKind::Unsupported));
}
