"""ASE, MDAnalysis and trimesh bring all that their files would."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import ase.build
import MDAnalysis
import numpy as np
import pytest
import trimesh
from ase.calculators.singlepoint import SinglePointCalculator
from PIL import Image

import spherule
from support import SMALL, SMALL_FLAGS, assert_same, cloud, command, drawn, pixels, python, render

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:MDAnalysis", "ignore::DeprecationWarning")


def assert_alike(found: Any, expected: Any) -> None:
    """For files that round their numbers."""
    assert np.abs(np.asarray(found, float) - expected).mean() < 0.2


def test_no_package_is_imported() -> None:
    python("""
        import sys, spherule
        assert "numpy" not in sys.modules
        spherule.render({"x": [0, 1], "y": [0, 1], "z": [0, 1]}, size=(8, 8))
        assert not {"ase", "MDAnalysis", "pandas", "trimesh", "IPython", "PIL"} & set(sys.modules)
    """)


@pytest.mark.parametrize("name", ["element", "force", "tags", "dipole_y"])
def test_atoms_bring_elements_cell_arrays_and_results(name: str) -> None:
    atoms = ase.build.bulk("NaCl", "rocksalt", 5.5) * 2
    atoms.set_tags(range(len(atoms)))
    atoms.new_array("dipole", cloud(len(atoms), 3))
    atoms.calc = SinglePointCalculator(atoms, forces=cloud(len(atoms), 3)[::-1])
    atoms.write("a.extxyz")
    found = render(atoms, color_by=name, style="ball-and-stick")
    assert_same(found, drawn("a.extxyz", "--color-by", name, "--style=ball-and-stick"))


def test_forces_from_before_a_move_are_left_out() -> None:
    atoms = ase.build.molecule("H2O")
    atoms.calc = SinglePointCalculator(atoms, forces=np.eye(3))
    atoms.positions[0] += 0.1
    with pytest.raises(spherule.Error, match="force"):
        render(atoms, color_by="force")


@pytest.mark.parametrize("name", ["element", "chain", "residue", "type", "b_factor", "residue_number"])
def test_a_universe_brings_names_bonds_cell_and_numbers(pdb: Path, name: str) -> None:
    found = render(MDAnalysis.Universe(pdb), color_by=name, style="ball-and-stick", hide_water=True)
    assert_same(found, drawn(pdb, "--color-by", name, "--style=ball-and-stick", "--hide-water"))


def test_a_group_keeps_its_own_bonds(pdb: Path) -> None:
    group = MDAnalysis.Universe(pdb).select_atoms("chainID B")
    assert_same(render(group, style="sticks", cell=False), drawn(pdb, "--chains=B", "--style=sticks", "--no-cell"))


def test_elements_are_guessed_from_names_as_in_a_file(pdb: Path) -> None:
    MDAnalysis.Universe(pdb).atoms.write("a.gro")
    assert_alike(render(MDAnalysis.Universe("a.gro")), drawn("a.gro"))


@pytest.fixture
def universe(pdb: Path) -> Any:
    """Three frames, which a.dcd holds too."""
    start = MDAnalysis.Universe(pdb)
    with MDAnalysis.Writer("a.dcd", len(start.atoms)) as writer:
        for _ in range(3):
            start.atoms[:4].translate([1, 0, 0.5])
            writer.write(start.atoms)
    return MDAnalysis.Universe(pdb, "a.dcd")


def test_threads_that_share_a_universe_each_get_their_frame(universe: Any) -> None:
    expected = [render(universe, frame=frame) for frame in range(3)]
    with ThreadPoolExecutor(6) as pool:
        for turn, found in enumerate(pool.map(lambda turn: render(universe, frame=turn % 3), range(24))):
            assert_same(found, expected[turn % 3])
    assert universe.trajectory.frame == 0


def test_a_still_of_a_universe_is_fitted_and_smoothed_among_its_frames(universe: Any) -> None:
    universe.trajectory[2]
    assert_same(render(universe, fit="all", smooth=3), render(universe, fit="all", smooth=3, frame=2))


def test_a_universe_tells_its_time(pdb: Path) -> None:
    atoms = MDAnalysis.Universe(pdb).atoms
    with MDAnalysis.Writer("timed.xtc", len(atoms)) as writer:
        for time in (5, 12.5):
            atoms.universe.trajectory.ts.time = time
            writer.write(atoms)
    timed = MDAnalysis.Universe(pdb, "timed.xtc")
    assert_same(*(render(timed, frame=1, text=text, size=(160, 90)) for text in ("{time}", "12.5 ps")))


def test_an_array_of_arrows_is_drawn_as_columns_of_them(pdb: Path) -> None:
    places = MDAnalysis.Universe(pdb).atoms.positions
    columns = dict(zip(["x", "y", "z", "vx", "vy", "vz"], np.c_[places, places[::-1]].T, strict=True))
    assert_same(render(places, arrows=places[::-1]), render(columns, arrows="velocity"))


def test_arrays_for_each_frame_follow_the_current_one(universe: Any) -> None:
    radii = np.outer([0.3, 0.6, 0.9], np.ones(len(universe.atoms)))
    universe.trajectory[2]
    assert_same(render(universe, radius=radii), render(universe, radius=radii[2]))


def test_changed_velocities_outlast_a_visit_to_another_frame(universe: Any) -> None:
    universe.trajectory.ts.has_velocities = True
    with MDAnalysis.Writer("a.trr", len(universe.atoms)) as writer:
        for _ in range(2):
            writer.write(universe.atoms)
    universe.load_new("a.trr")
    universe.atoms.velocities = velocities = cloud(len(universe.atoms), 3)
    render(universe, frame=1)
    assert_same(universe.atoms.velocities, velocities)


def test_a_trajectory_without_its_atoms_is_refused(universe: Any) -> None:
    for frames in (universe.trajectory, universe.trajectory[::2]):
        with pytest.raises(spherule.Error, match="give the Universe"):
            render(frames)


def test_a_trajectory_is_a_movie_and_is_left_as_it_was(pdb: Path, universe: Any) -> None:
    universe.trajectory[1]
    assert_same(render(universe), drawn("a.dcd", "--topology", pdb, "--frame=1"))
    universe.atoms.translate([0, 1, 0])
    moved = universe.atoms.positions

    assert_same(render(universe, frame=-1), drawn("a.dcd", "--topology", pdb, "--frame=2"))
    spherule.movie(universe, "ours_#.png", **SMALL)
    command("render", "a.dcd", "--topology", pdb, *SMALL_FLAGS, "--frames=..", "-o", "theirs_#.png")
    for frame in range(3):
        assert_same(pixels(f"ours_{frame}.png"), pixels(f"theirs_{frame}.png"))
    assert universe.trajectory.frame == 1
    assert_same(universe.atoms.positions, moved)


def test_a_trimesh_brings_its_colours() -> None:
    ball = trimesh.creation.icosphere(1)
    ball.export("plain.ply")
    assert_alike(render(ball), drawn("plain.ply"))
    ball.visual.vertex_colors = (cloud(len(ball.vertices), 3) * 12).astype(np.uint8)
    ball.export("colored.ply")
    assert_alike(render(ball), drawn("colored.ply"))
    figure = spherule.Figure(**SMALL).mesh(ball.vertices, ball.faces, color=ball.visual.vertex_colors)
    assert_same(figure.render(), render(ball))


def test_a_trimesh_brings_its_texture() -> None:
    Image.fromarray((cloud(4, 4, 3) * 12).astype(np.uint8)).save("texture.png")
    Path("a.mtl").write_text("newmtl a\nKd 1 1 1\nmap_Kd texture.png\n")
    corners = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\n"
    Path("a.obj").write_text(f"mtllib a.mtl\nusemtl a\n{corners}f 1/1 2/2 3/3\n")
    assert np.abs(np.asarray(render(trimesh.load("a.obj")), float) - drawn("a.obj")).mean() < 1
