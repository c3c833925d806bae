use crate::support::*;
use spherule::{
    glam::{DVec3, Vec3},
    internals::formats::{particles::Frame, ply},
    stage::color,
};

pub const FORMATS: [&str; 3] = ["ascii", "binary_little_endian", "binary_big_endian"];

/// An element's name, its properties as the header spells them, and its rows with each list's length.
type Element<'a> = (&'a str, &'a [&'a str], Vec<Vec<f64>>);

pub fn file(format: &str, elements: &[Element]) -> Vec<u8> {
    let mut header = format!("ply\nformat {format} 1.0\n");
    let mut body = Vec::new();
    for (name, properties, rows) in elements {
        header += &format!("element {name} {}\n", rows.len());
        properties.iter().for_each(|property| header += &format!("property {property}\n"));
        for row in rows {
            let mut values = row.iter().copied();
            for property in *properties {
                let first = values.next().unwrap();
                let words: Vec<_> = property.split(' ').collect();
                let is_list = words[0] == "list";
                body.extend(number(format, words[usize::from(is_list)], first));
                let items = values.by_ref().take(if is_list { first as usize } else { 0 });
                items.for_each(|value| body.extend(number(format, words[2], value)));
            }
            body.extend((format == "ascii").then_some(b'\n'));
        }
    }
    [header.as_bytes(), b"end_header\n", &body].concat()
}

fn number(format: &str, kind: &str, value: f64) -> Vec<u8> {
    let mut bytes = match kind {
        _ if format == "ascii" => return format!("{value} ").into_bytes(),
        "float" | "float32" => (value as f32).to_le_bytes().to_vec(),
        "double" | "float64" => value.to_le_bytes().to_vec(),
        "char" | "uchar" | "int8" | "uint8" => vec![value as i64 as u8],
        "short" | "ushort" | "int16" | "uint16" => (value as i64 as u16).to_le_bytes().to_vec(),
        "int64" | "uint64" => (value as i64).to_le_bytes().to_vec(),
        _ => (value as i64 as u32).to_le_bytes().to_vec(),
    };
    if format == "binary_big_endian" {
        bytes.reverse();
    }
    bytes
}

const XYZ: &[&str] = &["float x", "float y", "float z"];
const CORNERS: &[&str] = &["list uchar int vertex_indices"];

fn square() -> Element<'static> {
    ("vertex", XYZ, vec![vec![0., 0., 0.], vec![1., 0., 0.], vec![1., 1., 0.], vec![0., 1., 0.]])
}

pub fn sample(format: &str) -> Vec<u8> {
    file(format, &[square(), ("face", CORNERS, vec![vec![3., 0., 1., 2.], vec![4., 0., 1., 2., 3.]])])
}

fn points(content: Vec<u8>, columns: &[&str]) -> spherule::Result<Frame> {
    let columns: Vec<_> = columns.iter().map(ToString::to_string).collect();
    ply::read_points(&Folder::new().write("a.ply", content), &columns)
}

#[test]
fn every_type_reads_in_every_format() {
    let signed = ["char", "int8", "short", "int16", "int", "int32", "int64", "float", "float32", "double", "float64"];
    let unsigned = ["uchar", "uint8", "ushort", "uint16", "uint", "uint32", "uint64"];
    for (kind, x) in signed.map(|kind| (kind, -100.0)).into_iter().chain(unsigned.map(|kind| (kind, 200.0))) {
        for format in FORMATS {
            let properties = ["radius", "z", "x", "y"].map(|name| format!("{kind} {name}"));
            let rows = vec![vec![4., 3., x, 2.], vec![1., 0., 0., 0.]];
            let frame =
                points(file(format, &[("vertex", &properties.each_ref().map(String::as_str), rows)]), &[]).unwrap();
            assert_eq!(frame.spheres, [[x as f32, 2., 3., 4.], [0., 0., 0., 1.]], "{kind} {format}");
            assert!(frame.has_radius && frame.origin == DVec3::ZERO);
        }
    }
}

#[test]
fn points_keep_their_columns_across_blocks() {
    let properties = [
        "float x",
        "float y",
        "float z",
        "float diameter",
        "uchar red",
        "uchar green",
        "uchar blue",
        "int type",
        "double Heat",
    ];
    let row = |at: u32| [at, 1, 2, 6, at % 256, 0, 9, [10, 2][at as usize % 2], 3 * at].map(f64::from).to_vec();
    for format in FORMATS {
        let camera = ("camera", &["list uchar float view"][..], vec![vec![2., 1., 1.], vec![0.]]);
        let content = file(format, &[camera, ("vertex", &properties, (0..20_000).map(row).collect())]);
        let frame = points(content, &["heat", "absent"]).unwrap();
        let types = frame.types.unwrap();
        assert_eq!((frame.spheres.len(), frame.columns.len(), &frame.columns[0].name[..]), (20_000, 1, "Heat"));
        assert_eq!(types.names, ["2", "10"]);
        for at in 0..20_000 {
            assert_eq!(frame.spheres[at], [at as f32, 1., 2., 3.]);
            assert_eq!((frame.colors[at], frame.columns[0].values[at]), ([at as u8, 0, 9], 3. * at as f64));
            assert_eq!(types.indices[at], 1 - at as u32 % 2);
        }
    }
}

#[test]
fn doubles_far_from_zero_keep_their_detail() {
    let rows: Vec<_> = (0..9).map(|at| vec![5e8 + 1e-3 * f64::from(at), -4e9, 1e-3]).collect();
    for format in FORMATS {
        let frame =
            points(file(format, &[("vertex", &["double x", "double y", "double z"], rows.clone())]), &[]).unwrap();
        for (sphere, row) in frame.spheres.iter().zip(&rows) {
            assert!((frame.origin + Vec3::from_slice(sphere).as_dvec3()).abs_diff_eq(DVec3::from_slice(row), 1e-6));
        }
    }
}

#[test]
fn colours_of_any_range_become_bytes() {
    for (kind, full, half) in
        [("float", 1.0, 0.2), ("float", 255., 51.), ("ushort", 65535., 13107.), ("int", 255., 51.)]
    {
        let colors = ["red", "green", "blue"].map(|name| format!("{kind} diffuse_{name}"));
        let properties = [XYZ, &colors.each_ref().map(String::as_str)].concat();
        let frame = points(file(FORMATS[1], &[("vertex", &properties, vec![vec![0., 0., 0., full, half, 0.]])]), &[]);
        assert_eq!(frame.unwrap().colors, [[255, 51, 0]], "{kind}");
    }
}

#[test]
fn a_scanners_gaps_are_dropped_and_other_nans_refused() {
    let cloud = |row| file(FORMATS[1], &[("vertex", XYZ, vec![row, vec![1., 2., 3.]])]);
    assert_eq!(points(cloud(vec![f64::NAN; 3]), &[]).unwrap().spheres, [[1., 2., 3., 0.]]);
    assert!(points(cloud(vec![f64::NAN, 0., 0.]), &[]).unwrap_err().to_string().contains("point 1"));
}

#[test]
fn the_header_tells_meshes_from_clouds() {
    let folder = Folder::new();
    assert!(ply::has_faces(&folder.write("a.ply", sample("ascii"))).unwrap());
    let cloud = file("ascii", &[square(), ("face", CORNERS, vec![])]);
    assert!(!ply::has_faces(&folder.write("b.ply", &cloud)).unwrap());
    assert_refused("b.ply", cloud, "point cloud");
}

#[test]
fn one_quad_among_many_triangles_is_found() {
    for format in FORMATS {
        let mut faces = vec![vec![3., 0., 1., 2.]; 20_000];
        assert_eq!(read("a.ply", file(format, &[square(), ("face", CORNERS, faces.clone())])).triangles(), 20_000);
        faces[19_000] = vec![4., 0., 1., 2., 3.];
        let model = read("a.ply", gzip(file(format, &[("face", CORNERS, faces), square()])));
        assert_eq!(areas(&model), vec![DVec3::Z / 2.0; 20_001], "{format}");
    }
}

#[test]
fn vertices_and_faces_carry_attributes() {
    let vertex =
        [XYZ, &["float nx", "float ny", "float nz", "float s", "float t", "uchar r", "uchar g", "uchar b"]].concat();
    let rows = square().2.into_iter().map(|row| [&row[..], &[0., 0., 1., row[0], 0.25, 128., 0., 255.]].concat());
    let face = ["uchar red", "uchar green", "uchar blue", "list int uint vertex_index"];
    let faces = vec![vec![1., 2., 3., 4., 0., 1., 2., 3.], vec![4., 5., 6., 3., 0., 0., 0.]];
    for format in FORMATS {
        let model =
            read("a.ply", file(format, &[("vertex", &vertex, rows.clone().collect()), ("face", &face, faces.clone())]));
        let mesh = mesh(&model);
        assert_eq!(
            (mesh.normals[1], mesh.uvs[1], mesh.colors[1]),
            (Vec3::Z, [1., 0.25], color::from_srgb8([128, 0, 255]))
        );
        assert_eq!(model.parts[0].colors, [[1, 2, 3], [1, 2, 3], [4, 5, 6]]);
        assert_eq!(principled(&model, 0).color.value, Vec3::ONE);
    }
}

#[test]
fn strips_keep_one_winding() {
    let strips = ("tristrips", &["list int int vertex_indices"][..], vec![vec![8., 0., 1., 3., 2., -1., 0., 1., 2.]]);
    assert_eq!(areas(&read("a.ply", file(FORMATS[1], &[square(), strips]))), [DVec3::Z / 2.0; 3]);
}

#[test]
fn corners_take_uvs_into_a_named_texture() {
    let face = ["list uchar int vertex_indices", "list uchar float texcoord"];
    let content = file("ascii", &[square(), ("face", &face, vec![vec![3., 1., 2., 3., 6., 0., 0., 0.5, 0., 0., 0.5]])]);
    let content =
        String::from_utf8(content).unwrap().replace("element v", "comment TextureFile my skin.png\nelement v");
    let folder = Folder::new();
    let texture = folder.write("my skin.png", png([9, 9, 9, 255]));
    let model = folder.read("a.ply", content).unwrap();
    assert_eq!((mesh(&model).uvs[1], mesh(&model).positions[1]), ([0.5, 0.], Vec3::new(1., 1., 0.)));
    assert_eq!((image_of(&principled(&model, 0).color).picture.width, model.companions), (2, vec![texture]));
}

#[test]
fn text_reads_however_it_is_saved() {
    let clean = String::from_utf8(sample("ascii")).unwrap().replace("element v", "Made by a program\nelement v");
    for content in as_saved(&clean) {
        assert_eq!(corners(&read("a.dat", content)), corners(&read("a.ply", &clean)));
    }
}

#[test]
fn faults_are_named() {
    let text = String::from_utf8(sample("ascii")).unwrap();
    assert_refused("a.ply", text.replace("1 1 0", "1 one 0"), ":12: expected a number for `y`");
    assert_refused("a.ply", text.replace("1 1 0", "1 1"), ":12: this vertex ends before its `z`");
    assert_refused("a.ply", text.replace("float y", "real y"), ":5: expected a PLY type");
    assert_refused("a.ply", text.replace("vertex 4", "vertex 4000000000000"), "promises 4000000000000 rows");
    assert_refused("a.ply", text.replace("face 2", "face 3"), "after 2 of the 3 rows");
    for (format, index) in FORMATS.into_iter().flat_map(|format| [(format, 4.), (format, -1.)]) {
        let content = file(format, &[square(), ("face", CORNERS, vec![vec![3., 0., 1., index]])]);
        assert_refused("a.ply", content, &format!("face 1 uses vertex {index}"));
    }
}

#[test]
fn rows_past_the_count_get_a_warning_and_padding_does_not() {
    for format in FORMATS {
        let triangles = file(format, &[square(), ("face", CORNERS, vec![vec![3., 0., 1., 2.]; 2])]);
        for whole in [sample(format), triangles] {
            let at = whole.windows(6).position(|it| it == b"face 2").unwrap();
            let model = read("a.ply", [&whole[..at], b"face 1", &whole[at + 6..]].concat());
            assert_eq!(model.triangles(), 1);
            assert!(model.warnings[0].contains("follows the 1 rows of `face`"), "{:?}", model.warnings);
            assert!(read("a.ply", [&whole[..], b"\r\n\n\0\0\0\0"].concat()).warnings.is_empty(), "{format}");
        }
    }
}
