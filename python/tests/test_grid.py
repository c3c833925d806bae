"""Grids, against the command on a file of the same numbers."""

from pathlib import Path
from typing import Any

import numpy as np
import pytest
from ase import Atoms

import spherule
from support import SMALL, assert_same, drawn, render

X, Y, Z = np.indices((9, 10, 17)) - np.reshape([4, 4.5, 7], (3, 1, 1, 1))
ORBITAL = (X * np.exp(-(X**2 + Y**2 + Z**2) / 6)).astype("f4")


def test_an_array_is_drawn_as_its_file_in_any_layout() -> None:
    np.save("a.npy", ORBITAL)
    expected = drawn("a.npy", "--iso=0.2")
    for data in ORBITAL, np.asfortranarray(ORBITAL), ORBITAL.astype(float), spherule.Grid(ORBITAL):
        assert_same(render(data, iso=0.2), expected)


def test_a_level_says_that_a_small_array_is_a_grid() -> None:
    assert_same(render(ORBITAL[:, :, 3:12], iso=0.2), render(spherule.Grid(ORBITAL[:, :, 3:12]), iso=0.2))


def test_a_grid_with_atoms_is_drawn_as_its_cube_file() -> None:
    head = "\n\n2 -2 -2 -2\n-9 0.5 0 0\n-10 0.125 0.5 0\n-17 0 0 0.25\n7 0 0 0 0\n8 0 1.25 0 0\n"
    Path("a.cube").write_text(head + "\n".join(map(repr, ORBITAL.ravel().tolist())))
    steps = [[0.5, 0, 0], [0.125, 0.5, 0], [0, 0, 0.25]]
    grid = spherule.Grid(ORBITAL, origin=-2, spacing=steps, atoms=Atoms("NO", [[0, 0, 0], [1.25, 0, 0]]))
    assert_same(render(grid), drawn("a.cube"))


def test_a_grid_fills_the_cell_of_its_atoms() -> None:
    atoms = Atoms("Na", [[1, 1, 1]], cell=[3, 4, 5], pbc=True)
    assert_same(
        render(spherule.Grid(ORBITAL, atoms=atoms)), render(spherule.Grid(ORBITAL, cell=[3, 4, 5], atoms=atoms))
    )


def test_grids_are_frames() -> None:
    spherule.movie([ORBITAL, spherule.Grid(ORBITAL / 2)], "f_#.png", iso=0.2, **SMALL)
    assert len({path.read_bytes() for path in Path().glob("f_*.png")}) == 2


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"values": ORBITAL[0]}, "three axes"),
        ({"values": ORBITAL * np.nan}, "NaN"),
        ({"values": ORBITAL, "spacing": [1, 2]}, "shape"),
        ({"values": ORBITAL, "spacing": 0}, "span a volume"),
        ({"values": ORBITAL, "spacing": 1, "cell": 5}, "both"),
        ({"values": ORBITAL, "atoms": "a.xyz"}, "in memory"),
    ],
)
def test_bad_grids_are_refused(keys: dict[str, Any], words: str) -> None:
    with pytest.raises(spherule.Error, match=words):
        render(spherule.Grid(**keys))
