//! A translucent part blends the pictures with and without it.

use crate::{
    Loaded,
    closed_forms::{BLACK, FLOOR, SUN, WHITE, expect, load},
    mean,
};
use spherule::{
    World,
    glam::{DAffine3, DVec3, Vec3},
    render::{Film, Planes, Renderer, Tile},
    stage::{Material, Part, Placement, Principled, Shapes},
};

/// Adds balls that lie on the y axis, each as its height and radius.
fn add(loaded: &mut Loaded, balls: &[[f32; 2]], material: Material, opacity: f32) {
    let stage = &mut loaded.shot.stage;
    let cloud = balls.iter().map(|&[height, radius]| [0.0, height, 0.0, radius]).collect();
    let material = stage.add_material(material);
    stage.parts.push(Part { opacity, ..Part::new(Shapes::Cloud(cloud), material) });
}

fn grey(level: f32) -> Material {
    Material::diffuse(Vec3::splat(level))
}

#[test]
fn only_the_first_layer_shows_and_what_is_inside_is_fully_lit() {
    let mut loaded = load(true, &[BLACK, SUN]);
    add(&mut loaded, &[[0.0, 3.0], [0.0, 2.0]], grey(0.2), 0.3);
    add(&mut loaded, &[[0.0, 1.0]], grey(0.8), 1.0);
    expect(loaded, 0.3 * 0.2 + 0.7 * 0.8);
}

#[test]
fn a_denser_part_shows_through_a_fainter_one() {
    let mut loaded = load(true, &[WHITE]);
    add(&mut loaded, &[[0.0, 3.0]], grey(0.0), 0.25);
    add(&mut loaded, &[[0.0, 1.0]], grey(0.5), 0.75);
    expect(loaded, 0.5 * 0.5 + 0.25);
}

#[test]
fn its_shadow_is_as_faint_as_it_is_also_as_an_instance_and_behind_a_cut_out() {
    let shaded = || {
        let mut loaded = load(false, &[BLACK, FLOOR, SUN]);
        add(&mut loaded, &[[3.0, 1.0], [6.0, 1.0]], grey(0.0), 0.4);
        loaded
    };
    expect(shaded(), 0.5 * 0.6);

    let mut loaded = shaded();
    let stretched = |x| Placement {
        transform: DAffine3::from_translation(DVec3::X * x) * DAffine3::from_scale(DVec3::new(1.0, 1.5, 1.0)),
        ..Placement::default()
    };
    loaded.shot.stage.parts[0].placements = vec![stretched(0.0), stretched(5.0)];
    add(&mut loaded, &[[2.0, 0.2]], Principled { opacity: 0.0.into(), ..Principled::default() }.into(), 1.0);
    expect(loaded, 0.5 * 0.6);
}

#[test]
fn four_samples_blend_it_without_noise_in_colour_and_in_alpha() {
    for alpha in [false, true] {
        let mut loaded = load(true, &[WHITE]);
        loaded.samples = 4;
        add(&mut loaded, &[[0.0, 3.0]], grey(0.0), 0.3);
        let planes = Planes { alpha, ..Planes::default() };
        let film = loaded.render(planes);
        for (x, y) in (0..64).map(|at| (at % 8, at / 8)) {
            let pixel = film.pixel(x, y);
            assert!((pixel.color().x + 1.0 - pixel.alpha() - 0.7).abs() < 1e-6);
        }
    }
}

#[test]
fn tiles_change_no_byte() {
    let mut loaded = load(false, &[WHITE, FLOOR, SUN]);
    loaded.shot.camera = spherule::stage::Camera::looking(DVec3::new(0.0, 4.0, 9.0), DVec3::Y, 40.0);
    add(&mut loaded, &[[1.0, 2.0]], grey(0.3), 0.6);
    add(&mut loaded, &[[1.0, 1.0]], grey(0.8), 1.0);
    let world = World::compile(loaded.shot.stage).unwrap();
    let [one, other] = [Tile::Size(32, 32), Tile::Size(3, 2)].map(|tile| {
        let mut film = Film::new([32, 24], None, tile, Planes::default()).unwrap();
        Renderer::new(&world, &loaded.shot.camera, &loaded.settings).unwrap().render(&mut film, 6);
        film
    });
    assert!(one.colors() == other.colors() && mean(&one) > 0.1);
}
