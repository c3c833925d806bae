//! CSV and plain columns.

use crate::*;

const POINTS: [[f64; 3]; 2] = [[1.5, -2.0, 3.0], [4.0, 5.25, 6.0]];

#[test]
fn headings_quotes_and_gaps() {
    let frame = File::sample("beads.csv").frame(0);
    assert_positions(&frame, &[[1.5, -2.25, 3.0], [2.0, 3.5, -4000.75], [7.0, 8.0, 9.0]]);
    assert_eq!((radii(&frame), names(&frame.types)), (vec![0.5, 0.25, 1.5], "big, red small small".into()));
    assert_eq!(frame.column_names, ["id", "radius", "mass"]);
    assert!(column(&frame, "mass")[1].is_nan());
}

#[test]
fn every_way_of_saving_gives_the_same_spheres() {
    for text in [
        "x,y,z,r\n1.5,-2,3,0.5\n4,5.25,6,1",
        "1.5 -2 3 0.5\n4 5.25 6 1\n",
        "X;Y;Z;RADIUS\n1,5;-2;3;0,5\n;;;\n4;5,25;6;1\n",
        "1,5\t-2\t3\t0,5\n4\t5,25\t6\t1\n",
        "1,5 -2,0 3,0 0,5\n4,0 5,25 6,0 1,0\n",
        "sep=;\nRun 3 of 10 at 300 K\n\nx;y;z;r;\n1.5;-2;3;0.5;\n4;5.25;6;1;\n",
        "# made by x and y\n# columns: d z y x\n# ---\n1 3 -2 1.5 # first\n# more\n2 6 5.25 4\n",
        "\"\",\"x\",\"y\",\"z\",\"r\"\n\"1\",\"1,5\",-2,3,\"0,5\"\n\"2\",4,\"5,25\",6,1\n",
        "\"Points:0\",\"Points:1\",\"Points:2\",\"Radius\"\n1.5, \u{2212}2, 3, 0.5\n4, 5.25, 6, 1\nTotal,5.5,3.25,9\n",
        "x [m]\ty [m]\tz [m]\tnote\tdiameter_m\n1.5\t-2\t3\t\t1\n4\t5.25\t6\ta b\t2\n",
        "x\ty\tz\tr\n1.5\t\t-2\t3\t0.5\n4\t5.25\t\t6\t1\n",
        "pos_x|pos_y|pos_z|rad\nm|m|m|m\n1.5|-2|3|0.5\n4|5.25|6|1\n",
        ",0,1,2,3\n0,1.5,-2,3,0.5\n1,4,5.25,6,1\n",
    ] {
        let frame = File::new("a.txt", text).try_frame(0).unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!(radii(&frame), [0.5, 1.0], "{text}");
        assert_positions(&frame, &POINTS);
    }
}

#[test]
fn r_is_red_beside_g_and_b() {
    for (text, radii_found) in [
        ("x,y,z,r,g,b\n1.5,-2,3,255,0,51\n4,5.25,6,0,0,0\n", &[][..]),
        ("x,y,z,r,R,G,B\n1.5,-2,3,7,1,0,0.2\n4,5.25,6,8,0,0,0\n", &[7.0, 8.0]),
        ("1.5 -2 3 255 0 51\n4 5.25 6 0 0 0\n", &[]),
        ("1.5 -2 3 0.5 255 0 51\n4 5.25 6 1 0 0 0\n", &[0.5, 1.0]),
        ("2\n1.5 -2 3 900 255 0 51\n4 5.25 6 800 0 0 0\n", &[]),
    ] {
        let frame = File::new("a.xyz", text).frame(0);
        assert_positions(&frame, &POINTS);
        assert_eq!((&radii(&frame)[..], &frame.colors[..]), (radii_found, &[[255, 0, 51], [0; 3]][..]), "{text}");
    }
}

#[test]
fn map_coordinates_keep_their_detail() {
    let points = [[665_187.522_077, 5_648_349.895_035, 241.7], [665_180.366_089, 5_648_347.104_624, 244.8]];
    assert_positions(
        &File::new("scan.xyz", points.map(|[x, y, z]| format!("{x} {y} {z}\n")).concat()).frame(0),
        &points,
    );
}

#[test]
fn a_guess_about_columns_is_told() {
    for (text, words) in [("x,y,zed\n1,2,3\n", "z = 0"), ("1 2 3 4 5\n", "x y z column_4 column_5")] {
        let file = File::new("a.csv", text);
        let mut table = file.open();
        table.frame(0, &Wanted::default()).unwrap();
        assert!(table.take_notices()[0].text().contains(words));
    }
}

#[test]
fn damaged_and_ambiguous_rows_are_refused_with_their_line() {
    let counted: String = (1..10).map(|id| format!("{id} 0.5 0.5 {id}.5\n")).collect();
    for (text, line, words) in [
        ("x,y,z\n#N/A,2,3\n4,5,6\n", 2, "`#N/A`"),
        ("x,y,z\n1,,\n4,5,6\n", 2, "found nothing"),
        ("1.5 oops\n4 5 6\n7 8 9\n", 1, "oops"),
        ("x,y,z\n1,2,3\n4,5\n", 3, "found 2"),
        ("x,y,z\n1,5,2,5,3,5\n", 2, "found 6"),
        ("x;y;z\n1,5;2,5;3\n1.234;5;6\n", 3, "one decimal mark"),
        ("x,y,z\n\"1,234\",2,3\n", 2, "decimals or thousands"),
        ("name,x,y,z\n\"a\nb\",1,2,3\nc,4,5,6\n", 2, "quote"),
        ("x,y,z,x\n1,2,3,4\n", 1, "two columns are named x"),
        ("id,u,v,w\n1,2,3,4\n", 1, "headings for x, y and z"),
        ("3\n1 2 3\n4 5 6\n", 1, "states 3 particles"),
        (&counted, 1, "could be an id or x"),
    ] {
        assert_eq!(File::new("a.csv", text).refused(words).line(), Some(line), "{text}");
    }
}

#[test]
fn row_numbers_need_no_heading() {
    let points: Vec<[f64; 3]> = (0..9).map(|at| [f64::from(at) + 0.5, 2.0, 3.0]).collect();
    let pandas: String = (0..9).map(|at| format!("{at}  {at}.5  2.0  3.0\n")).collect();
    let r: String = (0..9).map(|at| format!("\"{}\" {at}.5 2 3\n", at + 1)).collect();
    assert_positions(&File::new("a.txt", format!("   x  y  z\n{pandas}")).frame(0), &points);
    assert_positions(&File::new("a.txt", format!("\"x\" \"y\" \"z\"\n{r}")).frame(0), &points);
    File::new("a.txt", format!("x y z\n{}", "1 2 3 4\n".repeat(9))).refused("found 4");
}

#[test]
fn colours_in_hexadecimal() {
    for text in ["x,y,z,color\n1,2,3,#ff0033\n4,5,6,#000100ff\n", "x y z fill\n1 2 3 #FF0033\n4 5 6 #000100\n"] {
        assert_eq!(File::new("a.csv", text).frame(0).colors, [[255, 0, 51], [0, 1, 0]]);
    }
}

#[test]
fn other_formats_with_rows_of_numbers_are_named() {
    File::new("a.off", "OFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n").refused("OFF mesh");
}
