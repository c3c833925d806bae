use spherule::{
    glam::Vec4,
    output::{Legend, Overlay},
    scene::ColorMap,
    stage::color::from_srgb8,
};

fn legend(label: &str, range: [f64; 2]) -> Legend {
    Legend { label: label.to_owned(), range, map: ColorMap::Viridis, classes: Vec::new() }
}

/// The overlay on a transparent picture, row by row.
fn painted(legends: &[Legend], width: u32, height: u32) -> Vec<Vec<Vec4>> {
    let painted = Overlay::default().paint(legends, [width, height]);
    let mut rows = vec![vec![Vec4::ZERO; width as usize]; height as usize];
    (0..).zip(&mut rows).for_each(|(y, row)| painted.blend(0, y, row));
    rows
}

#[test]
fn the_bar_runs_upward_at_the_right_edge_and_scales_with_the_picture() {
    for (width, height) in [(640, 360), (1920, 1080), (800, 800)] {
        let rows = painted(&[legend("energy", [0.0, 1.0])], width, height);
        let height_of = |share: f64| {
            let color = from_srgb8(colorous::VIRIDIS.eval_continuous(share).into_array()).extend(1.0);
            let row = rows.iter().position(|row| row.iter().any(|pixel| pixel.abs_diff_eq(color, 0.012)));
            row.unwrap() as f32 / height as f32
        };
        for (share, expected) in [(0.99, 0.294), (0.5, 0.5), (0.02, 0.70)] {
            assert!((height_of(share) - expected).abs() < 0.02, "{share}: {}", height_of(share));
        }
        assert!(rows.iter().all(|row| row[..row.len() * 7 / 8].iter().all(|&pixel| pixel == Vec4::ZERO)));
    }
}

#[test]
fn label_and_numbers_are_drawn_and_equal_legends_once() {
    let one = |label: &str, range: [f64; 2]| painted(&[legend(label, range)], 320, 180);
    assert!(one("σ (GPa)", [0.0, 1.0]) != one("τ (GPa)", [0.0, 1.0]));
    assert!(one("x", [1.0, 2.0]) != one("x", [2.0, 3.0]));
    assert!(painted(&[legend("x", [0.0, 1.0]), legend("x", [0.0, 1.0])], 320, 180) == one("x", [0.0, 1.0]));
}

#[test]
fn odd_legends_and_sizes_give_valid_pixels() {
    let ranges = [[0.0, 0.0], [5.0, -5.0], [-1e308, 1e308], [0.0, 1e-320], [1.0, 1.0 + f64::EPSILON], [f64::NAN, 1.0]];
    for (range, label) in ranges.into_iter().zip(["", "\n\0", &"long ".repeat(9999), "日本語", " ", "x"]) {
        for (width, height) in [(1, 1), (300, 2), (200, 200)] {
            let pixels = painted(&[legend(label, range)], width, height).concat();
            assert!(pixels.iter().all(|pixel| pixel.is_finite() && pixel.max_element() == pixel.w && pixel.w <= 1.0));
        }
    }
}
