use crate::support::*;

pub const SAMPLE: &str = "solid a vertex\n facet normal 0 0 1\n outer loop\n vertex 0 0 0\n vertex 1.0E+000 0 0\n \
                          vertex 0 1 0\n endloop\n endfacet\nendsolid a vertex\n";

pub fn binary(header: &[u8], attributes: &[u16]) -> Vec<u8> {
    let mut bytes = header.to_vec();
    bytes.resize(80, b' ');
    bytes.extend((attributes.len() as u32).to_le_bytes());
    for attribute in attributes {
        bytes.extend([0; 12]);
        bytes.extend(TRIANGLE.as_flattened().iter().flat_map(|&value| (value as f32).to_le_bytes()));
        bytes.extend(attribute.to_le_bytes());
    }
    bytes
}

#[test]
fn text_reads_however_it_is_saved() {
    for content in as_saved(&SAMPLE.repeat(3000)) {
        let model = read("a.dat", content);
        assert_eq!((corners(&model), model.warnings), (vec![TRIANGLE; 3000], vec![]));
    }
}

#[test]
fn binary_may_start_with_solid_and_end_with_padding() {
    let clean = binary(b"solid facet vertex", &[0; 5000]);
    let uncounted = [&clean[..80], &[0; 4], &clean[84..]].concat();
    for content in [[&clean[..], b"\n"].concat(), gzip(&clean), uncounted] {
        assert_eq!(corners(&read("a.STL", content)), vec![TRIANGLE; 5000]);
    }
    assert!(read("no extension", clean).parts[0].colors.is_empty());
}

#[test]
fn colours_follow_either_convention() {
    let colors = |header: &[u8], attributes| read("a.stl", binary(header, attributes)).parts.remove(0).colors;
    assert_eq!(colors(b"COLOR=\x01\x02\x03\xff", &[31, 0x8000]), [[255, 0, 0], [1, 2, 3]]);
    assert_eq!(colors(b"COLOR=\x01\x02\x03\xff", &[0]), [[1, 2, 3]]);
    assert_eq!(colors(b"", &[0x8000 | 31]), [[0, 0, 255]]);
}

#[test]
fn faults_are_named() {
    assert_refused("a.stl", &binary(b"solid", &[0; 3])[..200], "promises 3 triangles, and the file holds 2");
    assert_refused("a.stl", SAMPLE.replace("vertex 0 1 0", ""), ":8: this facet has 2 of 3 vertices");
    assert_refused("a.stl", SAMPLE.replace("0 1 0", "0 1"), ":6: expected three coordinates");
    assert_refused("a.stl", &SAMPLE[..SAMPLE.find("endloop").unwrap()], ":2: this facet has no `endfacet`");
}
