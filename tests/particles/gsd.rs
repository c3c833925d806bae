//! GSD files, as the `gsd` package writes them.

use crate::*;

#[test]
fn a_frame_has_the_arrays_of_frame_0_or_the_defaults() {
    let file = File::sample("rods.gsd");
    let [third, first, second] = [2, 0, 1].map(|index| file.frame(index));
    assert_positions(&second, &[[2.0, 3.0, 4.0], [0.0, 1.0, 2.0], [4.0, 4.0, 4.0]]);
    assert_eq!([first.step, second.step, third.step], [0, 100, 200].map(Some));
    assert_eq!([names(&second.types), names(&third.types)], ["ball rod rod", "ball ball"]);
    assert_eq!([column(&second, "vy"), column(&third, "vy")], [&[2.0, 5.0, 8.0][..], &[0.0; 2]]);
    assert_eq!([column(&first, "iz"), column(&second, "iz")], [[0.0; 3], [0.0, 0.0, 2.0]]);
    assert_eq!([column(&first, "quatw"), column(&second, "quatk")], [[1.0; 3], [0.0, 0.0, 1.0]]);
    assert_eq!([column(&second, "shapex"), column(&second, "shapez")], [[3.0, 4.0, 4.0], [3.0, 1.0, 1.0]]);
    assert_eq!([radii(&first), radii(&third)], [&[1.5, 0.5, 0.5][..], &[2.0, 2.5]]);
    assert_eq!(column(&second, "pair_energy"), [1.5, 2.5, 3.5]);
    assert_eq!(third.bonds, [[0, 1]]);
    let cell = third.cell.unwrap();
    assert_near(&cell.edges, &[[10.0, 0.0, 0.0], [10.0, 20.0, 0.0], [3.0, 6.0, 30.0]]);
    assert_near(&[cell.corner], &[[-11.5, -13.0, -15.0]]);
}

#[test]
fn a_frame_that_is_not_all_there_is_left_out() {
    let bytes = fs::read(sample_path("rods.gsd")).unwrap();
    let file = File::new("a", &bytes[..bytes.len() - 5]);
    let mut open = file.open();
    assert_eq!(open.frame_count().unwrap(), 2);
    assert!(open.take_notices()[0].text().contains("frame 2 is cut off"));
    File::new("a", &bytes[..300]).refused("the file ends within");
}

#[test]
fn version_1_pads_its_names() {
    let mut bytes = fs::read(sample_path("rods.gsd")).unwrap();
    let start = u64::from_le_bytes(*bytes[24..].first_chunk().unwrap()) as usize;
    let list = bytes[start..].split(|&byte| byte == 0).take_while(|name| !name.is_empty());
    let padded: Vec<u8> = list.flat_map(|name| [name, &[0; 64][name.len()..]].concat()).collect();
    let place = [bytes.len() as u64, padded.len() as u64 / 64].map(u64::to_le_bytes);
    bytes[24..40].copy_from_slice(place.as_flattened());
    bytes[44..48].copy_from_slice(&[0, 0, 1, 0]);
    bytes.extend(padded);
    assert_eq!(names(&File::new("a", bytes).frame(1).types), "ball rod rod");
}
