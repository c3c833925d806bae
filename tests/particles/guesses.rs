//! Columns by their place, units and the scale of colours, and the keys that override them.

use crate::*;

fn table(row: impl Fn(usize) -> String) -> File {
    File::new("a.txt", (0..10).map(row).collect::<String>())
}

#[test]
fn a_type_or_an_id_before_the_coordinates() {
    let points: Vec<[f64; 3]> = (0..10).map(|at| [0.5, 0.25, 0.75].map(|part| f64::from(at) + part)).collect();
    let place = |at: usize| format!("{at}.5 {at}.25 {at}.75\n");
    for file in
        [table(|at| format!("{} {}", at % 2 + 1, place(at))), table(|at| format!("{at} {} {}", at % 2 + 1, place(at)))]
    {
        let mut open = file.open();
        let frame = open.frame(0, &Wanted::default()).unwrap();
        assert_positions(&frame, &points);
        assert!(names(&frame.types).starts_with("1 2 1") && !frame.has_radius);
        assert!(open.take_notices()[0].to_string().ends_with("type x y z (`columns` overrides this)"));
    }
    let shuffled = table(|at| format!("{} {}", at * 7 % 10, place(at)));
    shuffled.refused("could be an id or x");
    assert_positions(&shuffled.told("columns = { x = 2, y = 3, z = 4 }").unwrap(), &points);
    table(|at| format!("{} {at}.5 {at}.25 0.5\n", at % 2)).refused("could be type x y z or x y z radius");
}

#[test]
fn columns_can_be_told() {
    let file = File::new("a.csv", "id,u,v,w,size\n1,2,3,4,5\n");
    let frame = file.told("columns = { x = 'u', y = 'V', z = 4, diameter = 'size' }").unwrap();
    assert_eq!((positions(&frame), radii(&frame)), (vec![DVec3::new(2.0, 3.0, 4.0)], vec![2.5]));
    for (keys, words) in
        [("x = 'q', y = 2", "the file lacks"), ("x = 2", "no column for y"), ("x = 2, y = 'u'", "two meanings")]
    {
        assert!(file.told(&format!("columns = {{ {keys} }}")).unwrap_err().to_string().contains(words), "{keys}");
    }
    let numbered = File::new("a.xyz", "2\n\n1 0 0 0\n6 1.1 0 0\n");
    assert_eq!(names(&numbered.told("columns.type = 1").unwrap().types), "1 6");
    assert_eq!(names(&File::new("a.xyz", "1\n\n1 0 0 0\n").told("columns.element = 1").unwrap().elements), "H");
    assert!(File::sample("ions.gro").told("columns.x = 1").is_err());
}

#[test]
fn a_late_negative_value_shows_a_fourth_column_to_be_no_radius() {
    let frame = File::new("a.txt", format!("{}4.5 5 6 -1\n", "1.5 2 3 0.5\n".repeat(300))).frame(0);
    assert_eq!((frame.has_radius, frame.spheres[0][3], column(&frame, "column_4")[300]), (false, 0.0, -1.0));
}

#[test]
fn lengths_are_brought_to_the_unit_of_x() {
    for text in [
        "x (m),y (m),z (cm),radius (mm)\n1,2,300,500\n",
        "x_m,y_m,z_cm,diameter_mm\n1,2,300,1000\n",
        "x [m] y [m] z [cm] radius [mm]\n1 2 300 500\n",
        "x,y,z,radius\nm,m,cm,mm\n1,2,300,500\n",
    ] {
        let frame = File::new("a.csv", text).frame(0);
        assert_positions(&frame, &[[1.0, 2.0, 3.0]]);
        assert_eq!(radii(&frame), [0.5], "{text}");
    }
    File::new("a.csv", "x (px),y (px),z (um)\n1,2,3\n").refused("a pixel's size");
}

#[test]
fn one_odd_channel_does_not_darken_the_rest() {
    let file = |first: &str, rest: &str| {
        File::new("a.csv", format!("x,y,z,r,g,b\n0,0,0,{first}\n{}", format!("1,1,1,{rest}\n").repeat(9)))
    };
    for (first, rest) in
        [("1.0000002,0,0", "1,0.2,0"), ("255,0,0", "1,0.2,0"), ("256,0,0", "255,51,0"), ("65535,0,0", "65535,13107,0")]
    {
        assert_eq!(file(first, rest).frame(0).colors[..2], [[255, 0, 0], [255, 51, 0]], "{first}");
    }
    let percent = file("100,0,0", "100,20,0");
    assert!(percent.frame(0).color_scale.unwrap().is_doubtful);
    assert_eq!(percent.told("color_max = 100").unwrap().colors[1], [255, 51, 0]);
}
