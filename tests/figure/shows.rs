//! Several styles of one file, and the focus.

use super::*;
use spherule::internals::figure::{SeenFocus, Sight};

fn seen(frame: &Frame, style: &str, sight: Sight) -> Drawn {
    try_draw_for(frame.clone(), style, None, Occasion { sight, ..Occasion::default() }).unwrap()
}

#[test]
fn each_style_has_its_own_selection_colour_and_material() {
    let shows = "select = 'x < 6'\nradius_scale = 0.5\ncolor = [0, 0, 1]\nshow = [
        { select = 'x < 2', radius = 0.8 },
        { select = 'x > 2', hide = 'x == 5', style = 'sticks', color = [1, 0, 0], material = 'mirror' },
    ]";
    let drawn = draw(&row(9), shows);
    let mut balls = drawn.balls();
    balls.sort_by(|a, b| a.center.x.total_cmp(&b.center.x));
    assert_eq!(Vec::from_iter(balls.iter().map(|ball| ball.center.x)), [0.0, 1.0, 3.0, 4.0]);
    assert_eq!((balls[0].radius, balls[0].color, balls[3].color), (0.4, Rgb::Z, Rgb::X));
    assert_eq!(drawn.sticks().len(), 2);
    assert!(matches!(drawn.material(&drawn.stage.parts[0], 0), Material::Metal { .. }));
    assert!(refusal(&row(9), "select = 'x < 2'\nshow = [{ select = 'x > 5' }]").starts_with("show.0.select:"));
    assert!(refusal(&row(9), "show = [{}, { color_by = 'q' }]").starts_with("show.1.color_by:"));
}

#[test]
fn styles_that_take_the_tables_colours_share_one_scale() {
    let ranges =
        |style: &str| Vec::from_iter(draw(&row(9), style).figure.annotations.legends.iter().map(|it| it.range));
    assert_eq!(ranges("color_by = 'x'\nshow = [{ select = 'x < 3' }, { select = '5 < x < 8' }]"), [[0.0, 7.0]; 2]);
    let own = "show = [{ select = 'x < 3', color_by = 'x' }, { select = 'x > 5', color_by = 'x' }]";
    assert_eq!(ranges(own), [[0.0, 2.0], [6.0, 8.0]]);
    let mut fixed = draw(&row(9), own).figure.fixed;
    fixed.widen(&draw(&row(20), own).figure.fixed);
    let later = try_draw(row(8), own, None, Some(&fixed)).unwrap().figure.annotations.legends;
    assert_eq!([later[0].range, later[1].range], [[0.0, 2.0], [6.0, 19.0]]);
}

#[test]
fn one_cut_goes_through_the_middle_of_all_styles() {
    let drawn = draw(&row(9), "cut = [{ normal = [1, 0, 0] }]\nshow = [{ select = 'x < 6' }, { select = 'x > 6' }]");
    assert_eq!(Vec::from_iter(drawn.balls().iter().map(|ball| ball.center.x)), [0.0, 1.0, 2.0, 3.0, 4.0]);
}

#[test]
fn nothing_is_left_between_the_camera_and_the_focus() {
    let block = Frame { cell: cube(9.0), ..lattice([9; 3], 1.0) };
    let mut random = Pcg64::seed_from_u64(3);
    for (copies, count) in [("", 729), ("repeat = [2, 2, 1]", 2916)] {
        let style = format!("{copies}\ncell = false\nfocus = 'index 364 365 374'");
        let focus = [[4.0, 4.0, 4.0], [5.0, 4.0, 4.0], [5.0, 5.0, 4.0]].map(DVec3::from);
        assert_eq!(seen(&block, &style, Sight::Open).balls().len(), count);
        let parts = [seen(&block, &style, Sight::Framing).figure.focus.unwrap()];
        let framed = parts[0].bounds();
        assert!(framed.center().abs_diff_eq(DVec3::new(4.5, 4.5, 4.0), 1e-6) && framed.size().x < 3.0);
        for _ in 0..8 {
            let eye = focus[0] + (DVec3::from(random.random::<[f64; 3]>()) - 0.5).normalize() * 30.0;
            let balls = seen(&block, &style, Sight::Through(&SeenFocus::new(&parts, eye).unwrap())).balls();
            let (focused, others): (Vec<Ball>, _) = balls.iter().partition(|ball| focus.contains(&ball.center));
            assert_eq!(focused.len(), 3);
            for target in focus {
                let way = (eye - target).normalize();
                let offsets = others.iter().map(|ball| ball.center - target);
                assert!(offsets.clone().all(|offset| offset.dot(way) < 1.0 || offset.cross(way).length() > 0.7));
                assert!(offsets.filter(|offset| offset.dot(way) < -1.5).count() > 100);
            }
        }
    }
    let halved = seen(&row(9), "focus = 'x > 1'\ncut = [{ normal = [1, 0, 0] }]", Sight::Framing);
    assert_eq!(halved.figure.focus.unwrap().bounds().center().x, 3.0);
    assert!(refusal(&row(9), "select = 'x < 2'\nfocus = 'x > 5'").starts_with("focus: none of these"));
}
