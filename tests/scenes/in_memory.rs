//! Data in memory is drawn as a file of it is.

use crate::{Folder, OCTAHEDRON, OCTAHEDRON_FACES, octahedron, open, ply, still};
use spherule::{
    Error, ErrorKind, Rendering,
    data::{Array, Cell, Frames, ParticleData, Points, Triangles},
    load::{self, Loader},
    scene::{Mesh, Particles, Scene},
    stage::Shapes,
};
use std::{ops::ControlFlow, path::Path};

const SMALL: [&str; 3] = ["image.width=96", "image.height=64", "render.samples=2"];

#[track_caller]
fn small(scene: impl Into<Scene>, keys: &[&str]) -> Rendering {
    spherule::render(scene.into().with_overrides(&[&SMALL, keys].concat()).unwrap()).unwrap()
}

#[track_caller]
fn assert_like_file(scene: impl Into<Scene>, name: &str, content: impl AsRef<[u8]>, keys: &[&str]) {
    let folder = Folder::new();
    let found = small(scene, keys);
    let expected = small(open(folder.write(name, content), &[]).unwrap(), keys);
    assert!(found.radiance() == expected.radiance(), "another picture than that of {name}");
    assert!(found.png().unwrap() == expected.png().unwrap(), "another colour bar than that of {name}");
    assert_eq!(found.notices().len(), expected.notices().len(), "{:?} {:?}", found.notices(), expected.notices());
}

#[track_caller]
fn assert_refused(scene: impl Into<Scene>, words: &str) {
    let error = Loader::new(scene.into()).and_then(|mut loader| loader.still()).unwrap_err();
    assert!(error.to_string().contains(words), "{error}");
    assert_eq!(error.kind(), ErrorKind::Data, "{error}");
}

/// Rows of x, y, z and radius along a helix.
fn helix(count: usize) -> Vec<[f64; 4]> {
    let row = |t: f64| [9.0 * t.cos(), 9.0 * t.sin(), t * 40.0 / count as f64, 0.4 + 0.1 * (3.0 * t).sin()];
    (0..count).map(|at| row(0.4 * at as f64)).collect()
}

fn npy(descr: &str, shape: &str, bytes: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': {descr}, 'fortran_order': False, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), bytes].concat()
}

fn bytes_of(numbers: &[f64]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

#[test]
fn an_array_in_any_layout_is_drawn_as_its_file() {
    // Enough rows for several batches, far enough from zero to need an origin.
    const COUNT: usize = 20_000;
    let rows: Vec<_> = helix(COUNT).iter().map(|&[x, y, z, radius]| [x + 3e9, y, z, radius]).collect();
    let numbers = rows.as_flattened();
    let file = npy("'<f8'", "(20000, 4)", &bytes_of(numbers));
    let backward: Vec<u8> = numbers.iter().rev().flat_map(|number| number.to_be_bytes()).collect();
    let by_columns: Vec<f64> = (0..4).flat_map(|at| rows.iter().map(move |row| row[at])).collect();
    let unaligned = [&[0][..], &bytes_of(numbers)].concat();
    for array in [
        Array::from(rows.clone()),
        Array::from_bytes(backward, ">f8", 32 * COUNT - 8, &[COUNT, 4], &[-32, -8]),
        Array::from_bytes(unaligned, "<f8", 1, &[COUNT, 4], &[32, 8]),
        Array::from(by_columns).reshaped(&[4, COUNT]).unwrap(),
    ] {
        assert_like_file(Points::new(array), "a.npy", &file, &[]);
    }
}

#[test]
fn records_are_read_by_their_names() {
    let descr = "[('y', '<f8'), ('x', '<f8'), ('z', '<f8'), ('heat', '<f8')]";
    let bytes = bytes_of(helix(50).as_flattened());
    let array = Array::from_bytes(bytes.clone(), descr, 0, &[50], &[32]);
    assert_like_file(Points::new(array), "a.npy", npy(descr, "(50,)", &bytes), &["particles.color_by=heat"]);
}

#[test]
fn far_doubles_keep_their_detail() {
    let stage = still(Points::new(vec![[1e12, 0.0, 0.0], [1e12 + 0.25, 0.0, 0.0]]).into()).stage;
    let Shapes::Cloud(spheres) = &stage.parts[0].shapes else { panic!() };
    assert_eq!(spheres[1][0] - spheres[0][0], 0.25);
}

#[test]
fn columns_are_read_as_those_of_a_table() {
    let rows = helix(60);
    let column = |at: usize| rows.iter().map(|row| row[at]).collect::<Vec<_>>();
    let kinds: Vec<_> = (0..60).map(|at| ["sand", "Ångström", "clay"][at % 3]).collect();
    let paints: Vec<_> = (0..60).map(|at| ["#ff8000", "#0040ff"][at % 2]).collect();
    let mut table = String::from("Position X,Position Y,Position Z,diameter,kind,paint\n");
    for (at, [x, y, z, size]) in rows.iter().enumerate() {
        table += &format!("{x},{y},{z},{size},{},{}\n", kinds[at], paints[at]);
    }
    let wide = kinds.iter().flat_map(|kind| kind.chars().chain(['\0'; 8]).take(8));
    let wide: Vec<u8> = wide.flat_map(|letter| u32::from(letter).to_be_bytes()).collect();
    let headings = ["Position X", "Position Y", "Position Z", "diameter"].into_iter().enumerate();
    let points = headings.fold(Points::default(), |points, (at, heading)| points.column(heading, column(at)));
    let points = points.column("kind", Array::from_bytes(wide, ">U8", 0, &[60], &[32])).column("paint", paints);
    for keys in ["color_by=file", "color_by=type", "color_by=diameter", "hide.types=['Ångström']"] {
        assert_like_file(points.clone(), "a.csv", &table, &[&format!("particles.{keys}")]);
    }
}

#[test]
fn stated_radii_colours_and_values_go_before_guesses() {
    let rows = helix(40);
    let colors: Vec<[u8; 3]> = (0..40).map(|at| [6 * at, 255, 0]).collect();
    let mut table = String::from("x,y,z,radius,red,green,blue,heat\n");
    for (at, [x, y, z, _]) in rows.iter().enumerate() {
        table += &format!("{x},{y},{z},1.5,{},255,0,{at}\n", 6 * at);
    }
    let points = Points::new(rows).radii(vec![1.5; 40]).colors(colors).values("heat", Vec::from_iter(0..40));
    assert_like_file(points.clone(), "a.csv", &table, &[]);
    assert_like_file(points, "a.csv", &table, &["particles.color_by=heat"]);
    let dark = still(Points::new(vec![[0.0; 3], [1.0; 3]]).colors(vec![[1_u8, 0, 0], [0, 1, 0]]).into());
    assert_eq!(dark.stage.parts[0].colors, [[1, 0, 0], [0, 1, 0]]);
}

#[test]
fn atoms_bring_their_elements_and_cell() {
    let file = "3\nLattice=\"4 0 0 0 5 0 0 0 6\" Properties=species:S:1:pos:R:3\nO 1 1 1\nH 1.96 1 1\nH 0.76 1.93 1\n";
    let water = Points::new(vec![[1.0, 1.0, 1.0], [1.96, 1.0, 1.0], [0.76, 1.93, 1.0]]).cell(Cell::new([
        [4.0, 0.0, 0.0],
        [0.0, 5.0, 0.0],
        [0.0, 0.0, 6.0],
    ]));
    let keys = ["particles.style=ball-and-stick"];
    assert_like_file(water.clone().elements(["O", "h", "H"]), "a.xyz", file, &keys);
    assert_like_file(water.clone().elements([8, 1, 1]).masses([12.011; 3]), "a.xyz", file, &keys);
    let by_mass = small(water.clone().masses([15.999, 1.008, 1.008]), &keys);
    assert!(by_mass.radiance() == small(water.elements([8, 1, 1]), &keys).radiance());
}

#[test]
fn named_atoms_are_those_of_a_pdb_file() {
    let file = "\
ATOM      1  N   ALA A   1       0.000   0.000   0.000  1.00  0.00
ATOM      2  CA  ALA A   1       1.450   0.000   0.000  1.00  0.00
HETATM    3 CA    CA B   2       5.000   2.000   0.000  1.00  0.00
CONECT    1    3
";
    let atoms = Points::new(vec![[0.0, 0.0, 0.0], [1.45, 0.0, 0.0], [5.0, 2.0, 0.0]])
        .types(["N", "CA", "CA"])
        .residues(["ALA", "ALA", "CA"])
        .chains(["A", "A", "B"])
        .values("residue_number", [1, 1, 2])
        .bonds([[2, 0]])
        .in_angstrom();
    for keys in ["particles.style=ball-and-stick", "particles.color_by=chain"] {
        assert_like_file(atoms.clone(), "a.pdb", file, &[keys]);
        assert_like_file(atoms.clone().elements(["N", "", ""]), "a.pdb", file, &[keys]);
    }
    let sticks = |atoms: Points| {
        let stage = still(Scene::from(atoms).with_overrides(&["particles.style=sticks"]).unwrap()).stage;
        let sticks = stage.parts.iter().filter(|part| !matches!(part.shapes, Shapes::Cloud(_)));
        sticks.map(|part| part.shapes.count()).sum::<usize>()
    };
    assert_eq!(sticks(atoms.clone()), 2 * sticks(atoms.all_bonds([[2, 0]])));
}

#[test]
fn a_stack_a_function_and_files_make_the_movie_of_a_trajectory() {
    let frame = |index: usize| helix(30).iter().map(|&[x, y, z, r]| [x + 3.0 * index as f64, y, z, r]).collect();
    let frames: Vec<Vec<[f64; 4]>> = (0..3).map(frame).collect();
    let numbers = frames.concat().into_flattened();
    let folder = Folder::new();
    let file = open(folder.write("a.npy", npy("'<f8'", "(3, 30, 4)", &bytes_of(&numbers))), &[]).unwrap();
    let write =
        |at: usize| folder.write(&format!("{at}.npy"), npy("'<f8'", "(30, 4)", &bytes_of(frames[at].as_flattened())));
    let files = Particles::from(ParticleData::Files((0..3).map(write).collect()));
    let shots = |scene: Scene| {
        let mut loader = Loader::new(scene).unwrap();
        (0..loader.frame_count().unwrap()).map(|at| format!("{:?}", loader.frame(at).unwrap())).collect::<Vec<_>>()
    };
    let expected = shots(file);
    assert!(expected.len() == 3 && expected[0] != expected[2]);
    assert!(shots(Points::new(Array::from(numbers).reshaped(&[3, 30, 4]).unwrap()).into()) == expected);
    assert!(shots(Frames::new(3, move |at| Ok(Points::new(frame(at)))).into()) == expected);
    assert!(shots(files.into()) == expected);
}

#[test]
fn the_error_of_a_function_comes_back() {
    let frames = Frames::new(2, |_| Err(Error::new("the reader stopped").with_kind(ErrorKind::Cancelled)));
    let error = spherule::render(frames).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Cancelled);
    assert_eq!(error.to_string(), "particles.0.data: frame 0: the reader stopped");
}

#[test]
fn a_mesh_is_drawn_as_its_file() {
    assert_like_file(Triangles::new(OCTAHEDRON, OCTAHEDRON_FACES), "a.ply", octahedron(), &[]);
    let far = OCTAHEDRON.map(|[x, y, z]| [x + 1e10, y, z]);
    let file = ply(&far, 0.0, &OCTAHEDRON_FACES);
    assert_like_file(Triangles::new(far, OCTAHEDRON_FACES), "a.ply", file, &["mesh.smooth=true"]);
}

#[test]
fn a_mesh_brings_its_polygons_colours_and_texture() {
    let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]];
    let square = Triangles::new(corners, [[0, 1, 2, 3]]);
    let painted = still(square.clone().face_colors([[1.0, 0.5, 0.0]]).vertex_colors([[255_u8, 0, 255, 255]; 4]).into());
    let Shapes::Mesh(mesh) = &painted.stage.parts[0].shapes else { panic!() };
    assert_eq!(mesh.triangles, [[0, 1, 2], [0, 2, 3]]);
    assert_eq!(mesh.colors[3].to_array(), [1.0, 0.0, 1.0]);
    assert_eq!(painted.stage.parts[0].colors, [[255, 128, 0]; 2]);

    let red_over_blue = [[[255_u8, 0, 0]; 2], [[0, 0, 255]; 2]];
    let textured = square.uvs(corners.map(|[u, v, _]| [u, v])).texture(red_over_blue);
    let picture =
        small(textured, &["camera.from=[0.5, 0.5, 3]", "camera.to=[0.5, 0.5, 0]", "camera.vfov=15"]).radiance();
    let [above, below] = [12, 52].map(|y| picture[96 * y + 48]);
    assert!(above[0] > 3.0 * above[2] && below[2] > 3.0 * below[0], "{above:?} {below:?}");
}

#[test]
fn overrides_address_each_of_several_entries() {
    let entries = vec![Points::new(helix(5)).into(), Points::new(helix(7)).into()];
    let scene = load::automatic(entries, vec![Triangles::new(OCTAHEDRON, OCTAHEDRON_FACES).into()]).unwrap();
    let scene = scene.with_overrides(&["particles.1.radius=2", "mesh.scale=3"]).unwrap();
    assert_eq!(scene.to_toml().unwrap_err().kind(), ErrorKind::Unsupported);
    let parts = still(scene.clone()).stage.parts;
    assert_eq!(parts.iter().map(|part| part.shapes.count()).collect::<Vec<_>>(), [8, 5, 7]);
    assert_eq!(parts[0].bounds().max.x, 3.0);
    assert!(matches!(&parts[2].shapes, Shapes::Cloud(spheres) if spheres[0][3] == 2.0));

    let replaced = scene.clone().with_overrides(&["particles.0.file=a.xyz"]).unwrap();
    assert!(replaced.particles[0] == Particles::new("a.xyz") && replaced.particles[1] == scene.particles[1]);
    let both = Mesh { file: "a.ply".into(), ..scene.meshes[0].clone() };
    assert_eq!(Scene { meshes: vec![both], ..scene }.validate().unwrap_err().kind(), ErrorKind::Scene);
}

#[test]
fn bad_particles_are_refused() {
    let two = || Points::new(vec![[0.0; 3], [1.0; 3]]);
    assert_refused(
        Points::new([[0.0, 0.0, f32::NAN]]),
        "particles.0.data: row 0 has the x, y, z and radius [0.0, 0.0, NaN",
    );
    assert_refused(Points::new(Vec::<[f32; 3]>::new()), "no particles");
    assert_refused(Points::new([1.0, 2.0, 3.0]), "found numbers of shape (3)");
    assert_refused(Points::default().column("a", [1]), "columns for x, y and z");
    assert_refused(Points::default().column("x", [1, 2]).column("y", [1]), "expected 2 values for `y`");
    assert_refused(Points::default().column("x", ["a"]).column("y", [1]), "row 0 of `x`");
    assert_refused(two().radii([1.0; 3]), "expected 2 values for `radius`");
    assert_refused(two().radii([1.0, -1.0]), "row 1");
    assert_refused(two().colors([[0.0, f64::NAN, 0.0]; 2]), "row 0 has the colour");
    assert_refused(two().colors(["#ffffff", "#ff"]), "row 1 of `color`");
    assert_refused(two().bonds([[0, 2]]), "row 0 of `bonds` names 2, and there are 2 particles");
    assert_refused(two().bonds([[0, -1]]), "names -1");
    assert_refused(two().cell(Cell::new([[f64::NAN; 3]; 3])), "the cell");
    for (dtype, offset, strides) in
        [("<f4", 1, &[12, 4][..]), ("<f4", 0, &[-12, 4]), ("<f8", 0, &[12, 4]), ("<f4", 0, &[4])]
    {
        assert_refused(Points::new(Array::from_bytes([0; 24], dtype, offset, &[2, 3], strides)), "do not fit");
    }
    assert_refused(Points::new(Array::from_bytes([0; 96], "<c16", 0, &[2, 3], &[48, 16])), "<c16");
    let endless = Points::new(Array::from_bytes([0; 4], "<f4", 0, &[1 << 40, 3], &[0, 0]));
    assert_eq!(spherule::render(endless).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn bad_meshes_are_refused() {
    let mesh = || Triangles::new(OCTAHEDRON, OCTAHEDRON_FACES);
    assert_refused(Triangles::new(OCTAHEDRON, [[0, 1, 2], [0, 1, 6]]), "mesh.0.data: row 1 of `faces` names 6");
    assert_refused(Triangles::new(OCTAHEDRON, [[0.0, 1.0, 2.5]]), "names 2.5");
    assert_refused(Triangles::new(OCTAHEDRON, [0, 1, 2]), "shape (N, 3) for `faces`");
    assert_refused(Triangles::new(OCTAHEDRON, Vec::<[u32; 3]>::new()), "no faces");
    assert_refused(mesh().normals([[0.0; 3]; 5]), "shape (6, 3) for `normals`");
    assert_refused(mesh().face_colors([[0.0; 3]; 6]), "shape (8, 3) for `face_colors`");
    assert_refused(mesh().vertex_colors([[f32::NAN; 3]; 6]), "holds NaN");
    assert_refused(mesh().texture([[0_u8; 2]; 2]), "needs `uvs`");
    assert_refused(mesh().uvs([[0.0; 2]; 6]).texture(Vec::<[u8; 2]>::new()), "2x0");
}

#[test]
fn one_call_writes_the_bytes_of_the_command() {
    let folder = Folder::new();
    let input = folder.write("a.npy", npy("'<f8'", "(50, 4)", &bytes_of(helix(50).as_flattened())));
    let keys = ["particles.color_by=z", "image.crop=[8, 4, 88, 56]"];
    let picture = small(Points::new(helix(50)), &keys);
    for name in ["a.png", "a.jpg", "a.exr", "a.pfm", "a.ppm"] {
        let [ours, theirs] = ["ours", "theirs"].map(|whose| input.with_file_name(format!("{whose}-{name}")));
        picture.save(&ours).unwrap();
        let sets = SMALL.iter().chain(&keys).flat_map(|key| ["--set", key]);
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_spherule"));
        assert!(
            command.args(["render", "-q"]).arg(&input).args(sets).arg("-o").arg(&theirs).status().unwrap().success()
        );
        assert!(std::fs::read(ours).unwrap() == std::fs::read(theirs).unwrap(), "{name}");
    }
    let read = |name: &str| std::fs::read(input.with_file_name(name)).unwrap();
    assert_eq!((picture.size(), picture.channels()), ([88, 56], 3));
    assert!(picture.png().unwrap() == read("theirs-a.png"));
    assert!(read("theirs-a.ppm").ends_with(&picture.pixels().unwrap()));
    let upward: Vec<f32> = picture.radiance().rchunks(88).flatten().flatten().copied().collect();
    assert!(read("theirs-a.pfm").ends_with(bytemuck::cast_slice(&upward)));
}

#[test]
fn a_picture_is_never_saved_over_its_input() {
    let folder = Folder::new();
    let sky = folder.write("sky.png", small(Scene::default(), &[]).png().unwrap());
    let picture = small(
        Scene::default(),
        &["background.type=image", &spherule::scene::assignment("background.file", sky.to_str().unwrap())],
    );
    assert_eq!(picture.save(&sky).unwrap_err().kind(), ErrorKind::Io);
    assert_eq!(picture.save(sky.with_extension("gif")).unwrap_err().kind(), ErrorKind::Unsupported);
}

#[test]
fn a_watcher_sees_progress_and_can_cancel() {
    let scene = open(Path::new("normals"), &SMALL).unwrap();
    let most = std::sync::Mutex::new(0.0_f64);
    let watch = |progress: spherule::Progress| {
        let mut most = most.lock().unwrap();
        *most = most.max(progress.done);
        ControlFlow::Continue(())
    };
    spherule::render_with(scene.clone(), watch).unwrap();
    assert_eq!(*most.lock().unwrap(), 1.0);
    let stop = |progress: spherule::Progress| {
        if progress.rays > 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    assert_eq!(spherule::render_with(scene, stop).unwrap_err().kind(), ErrorKind::Cancelled);
}

#[test]
fn finished_frames_are_kept_only_while_the_data_stays() {
    use spherule::internals::job::{self, Job, Options};
    let folder = Folder::new();
    let options = Options { output: folder.0.path().join("frame_#.png"), ..Options::default() };
    let movie = |moved: f64| {
        // The framing and the other frames stay, so only the content of frame 1 tells the movies apart.
        let frame = move |at: usize| {
            let x = if at == 1 { moved } else { 0.0 };
            Ok(Points::new([[-5.0, -5.0, -5.0, 1.0], [5.0, 5.0, 5.0, 1.0], [x, 0.0, 0.0, 1.0]]))
        };
        let loader = Loader::new(Scene::from(Frames::new(5, frame)).with_overrides(&SMALL).unwrap()).unwrap();
        let job = Job::new(&options, &(), std::time::Instant::now()).unwrap();
        let rendered = job.movie(loader, job::Frames::ALL).unwrap().rendered;
        (rendered, std::fs::read(folder.0.path().join("frame_1.png")).unwrap())
    };
    let (rendered, first) = movie(1.0);
    assert_eq!(rendered, 5);
    assert_eq!(movie(1.0).0, 0);
    assert!(movie(2.0).1 != first);
}
