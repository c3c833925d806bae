//! The kinds of errors, and what a stage from code is refused for.

use crate::{Folder, open};
use spherule::{
    ErrorKind, World,
    glam::DVec3,
    stage::{
        Background, ImageTexture, Light, Mapping, Material, Picture, Principled, Rgb, Stage, Texels, Texture, Textured,
    },
};
use std::{path::Path, sync::Arc};

#[test]
fn each_failure_has_its_kind() {
    let folder = Folder::new();
    let points = folder.write("good.csv", "x,y,z\n0,0,0\n");
    let ids: String = (0..20).map(|at| format!("{at} {at}.5 0.{at}1 1.{at}3\n")).collect();
    let texture = "[[sphere]]\ncenter = [0, 0, 0]\nradius = 1\nmaterial = { type = 'diffuse', color = { type = 'image', file = 'bad.png' } }";
    folder.write("bad.png", b"\x89PNG\r\n\x1a\n\0\0");
    let cases: [(&Path, &[&str], ErrorKind); 17] = [
        (&points.with_file_name("none.xyz"), &[], ErrorKind::NotFound),
        ("covre".as_ref(), &[], ErrorKind::NotFound),
        (&folder.write("lost.toml", "[[mesh]]\nfile = 'none.obj'"), &[], ErrorKind::NotFound),
        (folder.0.path(), &[], ErrorKind::Io),
        (&folder.write("syntax.toml", "[image"), &[], ErrorKind::Scene),
        (&folder.write("key.toml", "image.widht = 3"), &[], ErrorKind::Scene),
        (&points, &["radius"], ErrorKind::Scene),
        (&points, &["particles.color_by=heat"], ErrorKind::Scene),
        (&points, &["animation.frame=4"], ErrorKind::Scene),
        (&points, &["particles.columns.x=east"], ErrorKind::Scene),
        (&folder.write("bad.csv", "x,y,z\n0,0,0\n1,nan,1\n"), &[], ErrorKind::Data),
        (&folder.write("bad.obj", "v 0 0 0\nf 1 2 3\n"), &[], ErrorKind::Data),
        (&folder.write("texture.toml", texture), &[], ErrorKind::Data),
        (&folder.write("a.rar", "Rar!\x1a\x07\0"), &[], ErrorKind::Unsupported),
        (&folder.write("a.unknown", "Dear reader"), &[], ErrorKind::Unsupported),
        (&folder.write("ids.txt", ids), &[], ErrorKind::Ambiguous),
        (&folder.write("huge.xyz", "9000000000\n\nC 0 0 0\n"), &[], ErrorKind::Limit),
    ];
    for (input, overrides, kind) in cases {
        let error = open(input, overrides).and_then(spherule::render).unwrap_err();
        assert_eq!(error.kind(), kind, "{error}");
    }
}

#[test]
fn a_stage_with_a_wrong_value_is_refused() {
    let picture = |width, texels| Arc::new(Picture { width, height: 1, texels });
    let sky = |picture| Stage {
        background: Background::Image { picture, mapping: Mapping::Planar, strength: 1.0 },
        ..Stage::default()
    };
    let of = |material| Stage { materials: vec![Material::default(), material], ..Stage::default() };
    let textured = |texture| of(Material::Diffuse { color: Textured { value: Rgb::ONE, texture: Some(texture) } });
    let lit = |light| Stage { lights: vec![light], ..Stage::default() };
    let sun = |direction, angle| lit(Light::Sun { direction, irradiance: Rgb::ONE, angle, follows_camera: false });
    let short = picture(2, Texels::Srgb8(vec![[0; 4]]));
    for (stage, words) in [
        (sky(short.clone()), "background.picture: a picture of 2x1 has 1 texels"),
        (sky(picture(0, Texels::Linear8(Vec::new()))), "0x1 is empty"),
        (sky(picture(1, Texels::Float(vec![[f32::NAN; 4]]))), "texel 0"),
        (textured(Texture::Image(ImageTexture::new(short.clone()))), "materials[1].color.texture.picture"),
        (textured(Texture::Image(ImageTexture { channel: 4, ..ImageTexture::new(short) })), "channel: 4"),
        (textured(Texture::Checker { size: 0.0, colors: [Rgb::ONE; 2] }), "size: 0"),
        (of(Material::diffuse(Rgb::NAN)), "materials[1].color: NaN"),
        (of(Material::Glass { ior: 0.0, absorption: Rgb::ZERO }), "ior: 0"),
        (of(Principled { roughness: 2.0.into(), ..Principled::default() }.into()), "roughness: 2 is not from 0 to 1"),
        (sun(DVec3::ZERO, 0.0), "lights[0].direction"),
        (sun(DVec3::X, 200.0), "lights[0].angle"),
        (lit(Light::Point { position: DVec3::ZERO, intensity: -Rgb::ONE, range: None }), "intensity: -1"),
        (Stage { background: Background::Color(Rgb::INFINITY), ..Stage::default() }, "background.color: inf"),
    ] {
        let error = World::compile(stage).map(drop).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
        assert!(matches!(error.kind(), ErrorKind::Scene | ErrorKind::Data), "{error}");
    }
}
