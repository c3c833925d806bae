use super::*;
use spherule::{scene::Style, stage::color::from_srgb8};

fn colors_of(drawn: &Drawn) -> Vec<Rgb> {
    drawn.balls().iter().map(|ball| ball.color).collect()
}

fn colors(frame: &Frame, style: &str) -> Vec<Rgb> {
    colors_of(&draw(frame, style))
}

fn viridis(share: f64) -> Rgb {
    from_srgb8(colorous::VIRIDIS.eval_continuous(share).into_array())
}

#[test]
fn elements_have_their_usual_colours() {
    let [nitrogen, oxygen, hydrogen] = colors(&Frame { elements: labels("N O D"), ..row(3) }, "")[..] else { panic!() };
    assert_eq!((nitrogen.max_position(), oxygen.max_position()), (2, 0));
    assert!(hydrogen.min_element() > 0.6);
}

#[test]
fn a_type_has_one_colour_whatever_else_is_in_the_frame() {
    let of = |types: &str| colors(&Frame { types: labels(types), ..row(3) }, "");
    let all = of("1 2 3");
    assert_eq!(of("3 3 1"), [all[2], all[2], all[0]]);

    let named = |types: &str| Frame { types: labels(types), ..row(2) };
    let first = draw(&named("head tail"), "");
    let later = colors_of(&try_draw(named("tail anchor"), "", None, Some(&first.figure.fixed)).unwrap());
    assert_eq!(later[0], colors_of(&first)[1]);
    assert!(!colors_of(&first).contains(&later[1]));
}

#[test]
fn many_names_get_different_colours() {
    let names: String = (0..200).map(|at| format!("t{at} ")).collect();
    let all = colors(&Frame { types: labels(&names), ..row(200) }, "");
    assert!(all.iter().enumerate().all(|(at, color)| !all[..at].contains(color)));
}

#[test]
fn a_complex_is_coloured_by_chain_and_its_ligands_by_element() {
    let frame =
        Frame { elements: labels("C C Fe"), chains: labels("A B B"), residues: labels("GLY GLY HEM"), ..row(3) };
    let chains = colors(&frame, "color_by = 'chain'");
    let elements = colors(&frame, "color_by = 'element'");
    assert_eq!(colors(&frame, ""), [chains[0], chains[1], elements[2]]);
    assert_eq!(colors(&frame, "style = 'sticks'"), elements);
    assert!(
        colors(&Frame { residues: labels("GLY GLY HOH"), elements: labels("C C O"), ..frame.clone() }, "")[2]
            .min_element()
            > 0.5
    );
    assert_eq!(colors(&Frame { chains: labels("A A B"), ..frame }, ""), elements);
}

#[test]
fn a_long_chain_is_coloured_as_one_even_without_a_name() {
    for (count, is_by_element) in [(10_000, true), (10_001, false)] {
        let frame =
            Frame { elements: labels(&"C ".repeat(count)), residues: labels(&"U ".repeat(count)), ..row(count) };
        assert_eq!(colors(&frame, "") == colors(&frame, "color_by = 'element'"), is_by_element);
    }
}

#[test]
fn numbers_follow_the_colour_map() {
    let frame = with_column(row(5), "Energy", &[-2.0, 0.0, 6.0, f32::NAN, f32::INFINITY]);
    let drawn = draw(&frame, "color_by = 'energy'");
    let found = colors_of(&drawn);
    assert_eq!([found[0], found[2], found[4]], [0.0, 1.0, 1.0].map(viridis));
    assert!(found[1].abs_diff_eq(viridis(0.25), 0.01) && found[3].x == found[3].z);
    let legend = drawn.legend().unwrap();
    assert_eq!((legend.label.as_str(), legend.range), ("Energy", [-2.0, 6.0]));

    assert_eq!(colors(&frame, "color_by = 'energy'\ncolor_range = [0, -1]")[..3], [1.0, 0.0, 0.0].map(viridis));
    let range = |style: &str| draw(&frame, style).legend().map(|legend| legend.range);
    assert_eq!(range("color_by = 'energy'\ncolor_map = 'blue-red'"), Some([-6.0, 6.0]));
    assert_eq!(range("color_by = 'energy'\nselect.ranges.x = [0, 1]"), Some([-2.0, 0.0]));
    assert_eq!(range("color_by = 'y'"), Some([-1.0, 1.0]));
    assert_eq!(range("color_by = 'energy'\ncolor_bar = false"), None);
}

#[test]
fn coordinates_are_the_files_own_and_speed_is_computed() {
    let far = Frame { origin: DVec3::X * 5e9, ..row(3) };
    assert_eq!(draw(&far, "color_by = 'X'").legend().unwrap().range, [5e9, 5e9 + 2.0]);
    let moving = [("vx", [2.0, 0.0]), ("vy", [-3.0, 1.0]), ("vz", [6.0, 0.0])];
    let moving = moving.iter().fold(row(2), |frame, (name, values)| with_column(frame, name, values));
    assert_eq!(draw(&moving, "color_by = 'speed'").legend().unwrap().range, [1.0, 7.0]);
    let style: Style = toml::from_str("color_by = 'speed'\nhide.ranges = { type = [0, 1], z = [0, 1] }").unwrap();
    assert_eq!(style.columns(), ["vx", "vy", "vz", "speed", "type"]);
}

#[test]
fn a_movie_keeps_the_range_of_its_reference_frames() {
    let style = "color_by = 'x'";
    let mut fixed = draw(&row(2), style).figure.fixed;
    fixed.widen(&draw(&row(5), style).figure.fixed);
    assert_eq!(try_draw(row(9), style, None, Some(&fixed)).unwrap().legend().unwrap().range, [0.0, 4.0]);
}

#[test]
fn overrides_change_colour_and_material_apart() {
    let frame = Frame { types: labels("1 2 3 4"), ..row(4) };
    let style =
        "color = [0, 0, 1]\n[types]\n2.color = [1, 0, 0]\n3.material = 'm'\n4 = { material = 'm', color = [0, 1, 0] }";
    let drawn = try_draw(frame.clone(), style, Some(Material::default()), None).unwrap();
    assert_eq!(colors_of(&drawn), [Rgb::Z, Rgb::X, Rgb::splat(0.25), Rgb::Y]);
    let is_metal = |at: usize| matches!(drawn.material(&drawn.stage.parts[0], at), Material::Metal { .. });
    assert_eq!([0, 1, 2, 3].map(is_metal), [false, false, true, true]);
    assert_eq!(drawn.stage.materials.len(), 4);
    assert!(draw(&frame, "types.7.radius = 1").figure.notices[0].text().contains("no type `7`"));
}

#[test]
fn a_files_colours_stay_except_under_an_override() {
    let frame = Frame { types: labels("1 2 3"), colors: vec![[1, 2, 3], [4, 5, 6], [7, 8, 9]], ..row(3) };
    let drawn = draw(&frame, "hide.types = [1]\ntypes.3.color = [1, 0, 0]");
    assert_eq!(drawn.stage.parts[0].colors, [[4, 5, 6], [255; 3]]);
    assert!(draw(&frame, "color_by = 'type'").stage.parts[0].colors.is_empty());
}

#[test]
fn keys_that_cannot_act_are_refused() {
    assert!(refusal(&row(2), "color = [1, 1, 1]\ncolor_by = 'x'").starts_with("color_by:"));
    assert!(refusal(&row(2), "color_map = 'magma'").starts_with("color_map:"));
    assert!(refusal(&row(2), "color_by = 'file'").contains("no colours"));
    assert!(refusal(&row(2), "color_by = 'radius'").contains("it has the numbers x, y, z"));
    assert!(refusal(&row(2), "color_by = 'x'\ncolor_range = [1, 1]").contains("`color_range` are the same"));
}
