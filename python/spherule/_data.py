"""Data in the form that the compiled half reads. Its meaning and its checks are the library's."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]


@dataclass
class Cell:
    edges: list[list[float]]
    # None if the data does not say.
    corner: list[float] | None
    periodic: list[bool]
    is_crystal: bool = False


@dataclass
class Lattice:
    values: Array
    origin: list[float]
    # The edges of its cell if it is periodic, and otherwise its steps.
    axes: list[list[float]]
    is_periodic: bool


@dataclass
class Points:
    array: Array | None = None
    # A heading may give a column a meaning, such as x or radius. The name of values gives none.
    columns: list[tuple[str, Array]] = field(default_factory=list)
    values: list[tuple[str, Array]] = field(default_factory=list)
    radii: Array | None = None
    colors: Array | None = None
    elements: Array | None = None
    types: Array | None = None
    residues: Array | None = None
    chains: Array | None = None
    masses: Array | None = None
    bonds: Array | None = None
    all_bonds: Array | None = None
    cell: Cell | None = None
    step: int | None = None
    picoseconds: float | None = None
    in_angstrom: bool = False
    grid: Lattice | None = None


@dataclass
class Frames:
    count: int
    read: Callable[[int], Points]
    # The frame to draw when none is asked for, if that is not the first.
    current: Points | None = None
    current_index: int = 0


# A path, a path for each frame, or data in memory.
Particles = str | list[str] | Points | Frames


@dataclass
class Triangles:
    vertices: Array
    faces: Array
    normals: Array | None = None
    uvs: Array | None = None
    vertex_colors: Array | None = None
    face_colors: Array | None = None
    texture: Array | None = None


@dataclass
class Description:
    """A scene: what the command would open, entries to add with their keys, and overrides."""

    input: str | None = None
    particles: list[tuple[Particles, list[str]]] = field(default_factory=list)
    meshes: list[tuple[str | Triangles, list[str]]] = field(default_factory=list)
    overrides: list[str] = field(default_factory=list)
