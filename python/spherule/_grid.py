"""Numbers throughout a volume."""

from dataclasses import KW_ONLY, dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import as_array
from ._data import Array, Lattice, Points
from ._errors import Error


@dataclass(eq=False)
class Grid:
    """A 3D array to draw an isosurface of. `values[i, j, k]` lies i, j and k steps from `origin`.

    `spacing` is one distance, one for each axis, or a row with the step along each. `cell` takes its place for a
    periodic grid: three lengths, or a row for each edge. `atoms` are drawn with the surface, and can be whatever
    `render` takes from memory. With neither `spacing` nor `cell`, the grid fills their cell, or has steps of 1.
    """

    values: ArrayLike
    _: KW_ONLY
    origin: ArrayLike | None = None
    spacing: ArrayLike | None = None
    cell: ArrayLike | None = None
    atoms: Any = None


def points(grid: Grid, atoms: Points) -> Points:
    """The `atoms` of `grid`, with its values."""
    if grid.spacing is not None and grid.cell is not None:
        raise Error("a grid has both spacing and cell\nhelp: give cell if it is periodic, and otherwise spacing")
    origin, cell = grid.origin, grid.cell
    if grid.spacing is None and cell is None and atoms.cell is not None:
        cell = atoms.cell.edges
        origin = atoms.cell.corner if origin is None else origin
    axes = _vectors(1 if grid.spacing is None else grid.spacing, "spacing") if cell is None else _vectors(cell, "cell")
    corner = np.broadcast_to(_numbers(0 if origin is None else origin, "origin", [(), (3,)]), 3)
    lattice = Lattice(as_array(grid.values, "the grid"), corner.tolist(), axes.tolist(), is_periodic=cell is not None)
    return replace(atoms, grid=lattice)


def _vectors(given: ArrayLike, name: str) -> Array:
    numbers = _numbers(given, name, [(), (3,), (3, 3)])
    return numbers if numbers.ndim == 2 else np.eye(3) * numbers


def _numbers(given: ArrayLike, name: str, shapes: list[tuple[int, ...]]) -> Array:
    try:
        numbers = np.asarray(given, float)
    except (TypeError, ValueError) as fault:
        raise Error(f"the grid's {name} is not numbers: {fault}") from None
    if numbers.shape not in shapes:
        raise Error(f"the grid's {name} has the shape {numbers.shape}\nhelp: give {' or '.join(map(str, shapes[1:]))}")
    return numbers
