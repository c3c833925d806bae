//! Rays through many volumes and many cut-outs.

use crate::{
    Loaded,
    closed_forms::{BLACK, FLOOR, SUN, WHITE, expect, load},
    skies::OUTDOORS,
};
use spherule::{
    SimdLevel, World,
    glam::{DAffine3, DQuat, DVec3, Vec3},
    render::{Film, Planes, Renderer, Tile},
    stage::{Mesh, Part, Placement, Shapes},
};

/// Black balls and boxes that overlap over the origin, among as many that lie aside, and their optical depth there.
fn smoke(count: u32, density: f64) -> (String, f64) {
    let mut text = String::new();
    let mut depth = 0.0;
    for at in 0..count {
        let height = 3.0 + 4.0 * f64::from(at) / f64::from(count);
        let aside = if at % 2 == 0 { 0.3 } else { 2.0 + f64::from(at % 9) };
        let shape =
            if at % 3 == 0 { "center = [0, 0, 0]\nradius = 0.5" } else { "min = [-0.4, 0, -1]\nmax = [1, 0.2, 1]" };
        text += &format!("[[volume]]\n{shape}\ntranslate = [{aside}, {height}, 0]\ndensity = {density}\ncolor = 0\n");
        if at % 2 == 0 {
            depth += density * if at % 3 == 0 { 0.8 } else { 0.2 };
        }
    }
    (text, depth)
}

#[test]
fn any_number_of_volumes_dims_the_view_and_the_light_by_their_depth() {
    let pane = "[[box]]\nmin = [-9, 2, -9]\nmax = [9, 2.1, 9]\nmaterial = { type = 'glass', ior = 1.0001 }\n";
    for count in [3, 16, 17, 600] {
        let (smoke, depth) = smoke(count, 3.0 / f64::from(count));
        let left = (-depth).exp();
        expect(load(true, &[WHITE, &smoke]), left);
        expect(load(false, &[BLACK, FLOOR, SUN, &smoke]), 0.5 * left);
        expect(load(false, &[BLACK, FLOOR, SUN, &smoke, pane]), 0.5 * left);
    }
}

#[test]
fn a_lamp_within_smoke_is_dimmed_only_by_what_lies_before_it() {
    let slabs = (0..40).map(|at| {
        format!("[[volume]]\nmin = [-1, {}, -1]\nmax = [1, {}, 1]\ndensity = 0.1\ncolor = 0\n", at + 2, at + 3)
    });
    let lamp = "[[light]]\ntype = 'point'\nposition = [0, 9.5, 0]\n";
    expect(load(false, &[BLACK, FLOOR, lamp, &slabs.collect::<String>()]), 0.5 / 9.5f64.powi(2) * (-0.75f64).exp());
}

#[test]
fn light_that_is_left_after_thick_smoke_is_not_lost() {
    let (smoke, depth) = smoke(100, 0.3);
    assert!(depth > 5.0);
    expect(
        load(false, &[BLACK, FLOOR, SUN, "irradiance = 1e4\n", &smoke]),
        0.5e4 / std::f64::consts::PI * (-depth).exp(),
    );
}

#[test]
fn white_puffs_keep_all_light() {
    let puffs = (0..300).map(|at| {
        format!(
            "[[volume]]\ncenter = [{}e-1, {}e-1, {}e-1]\nradius = 0.3\ndensity = 0.1\n",
            at % 7 - 3,
            at % 11,
            at % 5 - 2
        )
    });
    expect(load(true, &[WHITE, &puffs.collect::<String>()]), 1.0);
}

/// Level black sheets over the origin, each of which stops a fiftieth of all rays.
fn veils(count: u32) -> String {
    let veil = |at: u32| {
        format!(
            "[[quad]]\ncorner = [-1, {}e-2, -1]\nu = [2, 0, 0]\nv = [0, 0, 2]\n\
             material = {{ type = 'principled', color = 0, ior = 1, opacity = 0.02 }}\n",
            // They come in pairs at one height.
            300 + at / 2 * 7
        )
    };
    (0..count).map(veil).collect()
}

#[test]
fn each_of_many_cut_outs_stops_its_share() {
    for count in [2, 50] {
        let left = 0.98f64.powi(count as i32);
        expect(load(true, &[WHITE, &veils(count)]), left);
        expect(load(false, &[BLACK, FLOOR, SUN, &veils(count)]), 0.5 * left);
    }
}

#[test]
fn an_opaque_shape_casts_its_shadow_before_or_behind_cut_outs() {
    for height in [2, 4, 8] {
        let ball = format!("[[sphere]]\ncenter = [0, {height}, 0]\nradius = 0.2\nmaterial = {{ color = 0 }}\n");
        let mut loaded = load(false, &[BLACK, FLOOR, SUN, &veils(50), &ball]);
        loaded.settings.max_depth = 2;
        expect(loaded, 0.0);
    }
}

#[test]
fn a_map_smoke_and_cut_outs_give_the_same_bytes_however_they_are_rendered() {
    let ball = |at: u32| {
        let opacity = if at.is_multiple_of(3) { 1.0 } else { 0.4 };
        let center = [at % 5, at / 5 % 4, at / 20];
        format!(
            "[[sphere]]\ncenter = {center:?}\nradius = 0.6\nmaterial = {{ type = 'principled', opacity = {opacity} }}\n"
        )
    };
    let suns = (0..9).map(|at| format!("{SUN}direction = [{at}, -4, 1]\nangle = {at}\n"));
    let mut text =
        format!("camera = {{ from = [8, 9, 12], to = [2, 3, 0] }}\n{FLOOR}{}{}", smoke(90, 0.9).0, veils(30));
    text.extend((0..100).map(ball).chain(suns));
    let Loaded { shot, settings, .. } = OUTDOORS.around(Loaded::new(text.parse().unwrap()), DQuat::IDENTITY);
    let world = World::compile(shot.stage).unwrap();
    let ways = [Tile::Rows, Tile::Size(3, 2), Tile::Size(64, 64)].into_iter();
    let films = Vec::from_iter(ways.zip(SimdLevel::available().into_iter().cycle()).map(|(tile, level)| {
        let mut film = Film::new([40, 30], None, tile, Planes::default()).unwrap();
        Renderer::new(&world, &shot.camera, &settings).unwrap().with_simd(level).render(&mut film, 11);
        film.colors()
    }));
    assert!(films.iter().all(|film| *film == films[0]));
}

#[test]
fn a_cut_out_hides_no_instance_in_the_same_plane() {
    let corners = [[-9.0, 0.0, -9.0], [-9.0, 0.0, 27.0], [27.0, 0.0, -9.0]];
    // Too many to be written out; all but the first have no area.
    let triangles = [[0, 1, 2]].into_iter().chain(std::iter::repeat_n([0; 3], 40_000)).collect();
    let sheet = Mesh { positions: corners.map(Vec3::from).into(), triangles, ..Mesh::default() };
    for (opacities, left) in [([0.1, 1.0], 0.0), ([1.0, 0.1], 0.0), ([0.5, 0.5], 0.25)] {
        let mut loaded = load(false, &[BLACK, FLOOR, SUN]);
        let stage = &mut loaded.shot.stage;
        let mut part = Part::new(Shapes::Mesh(sheet.clone()), 0);
        part.placements = Vec::from_iter(opacities.into_iter().zip([0.0, 0.003]).map(|(opacity, shift)| {
            let paint = format!("material = {{ type = 'principled', color = 0, ior = 1, opacity = {opacity} }}");
            let painted = load(false, &[FLOOR, &paint]).shot.stage;
            let material = stage.add_material(painted.materials[painted.quads[0].material as usize].clone());
            let transform = DAffine3::from_translation(DVec3::new(shift, 30.0, 0.0));
            Placement { transform, material: Some(material), ..Placement::default() }
        }));
        stage.parts.push(part);
        loaded.settings.max_depth = 2;
        loaded.samples = 8192;
        expect(loaded, 0.5 * left);
    }
}

#[test]
fn glowing_spheres_that_coincide_give_the_light_of_one() {
    let ball = "[[sphere]]\ncenter = [0, 30, 0]\nradius = 3\nmaterial = { type = 'light', emission = 100 }\n";
    for count in [1, 2, 8, 40] {
        expect(load(false, &[BLACK, FLOOR, &ball.repeat(count)]), 0.5);
    }
}
