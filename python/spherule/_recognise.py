"""What kind of data an object is. Other packages' classes are known by name, so that none is imported."""

import copy
import os
from collections.abc import Mapping, Sized
from typing import Any

import numpy as np

from . import _ase, _grid, _mdanalysis, _trimesh
from ._arrays import as_array, components
from ._data import Frames, Particles, Points, Triangles
from ._errors import Error

_POSITIONS = ("pos", "position", "positions", "xyz", "points", "coords", "coordinates")
_COLORS = ("color", "colors", "colour", "colours", "rgb", "rgba")


def recognise(data: Any) -> Particles | Triangles:
    """A path, particles, a trajectory or a mesh."""
    if _is_path(data):
        return os.fsdecode(data)
    if isinstance(data, _grid.Grid):
        return _grid.points(data, Points() if data.atoms is None else _atoms_of_grid(data.atoms))
    if _is_a(data, "ase", "Atoms"):
        return _ase.points(data)
    if _is_a(data, "MDAnalysis", "Universe", "GroupBase", "Residue", "Segment"):
        return _mdanalysis.frames(data.atoms)
    if _is_a(data, "MDAnalysis", "ProtoReader", "FrameIteratorBase", "Timestep"):
        raise Error(
            "a trajectory alone does not say what its atoms are\n"
            "help: give the Universe or an AtomGroup, and choose among its frames with `frame` or `frames`"
        )
    if _is_a(data, "trimesh", "Scene"):
        return _trimesh.triangles(data.to_mesh())
    if _is_a(data, "trimesh", "Trimesh"):
        return _trimesh.triangles(data)
    if _is_a(data, "trimesh", "PointCloud"):
        return _trimesh.points(data)
    if isinstance(data, Mapping):
        return _table(data)
    if _is_a(data, "pandas", "DataFrame"):
        is_unnamed = all(isinstance(name, int) for name in data.columns)
        return Points(as_array(data, "the data frame")) if is_unnamed else _table(data)
    if _is_a(data, "polars", "DataFrame"):
        return _table(data.to_dict())
    if isinstance(data, np.ndarray) and any(data.dtype[name].base.kind in "OmM" for name in data.dtype.names or ()):
        return _table({name: data[name] for name in data.dtype.names or ()})
    if hasattr(data, "__array__") and not _holds_frames(data):
        return Points(as_array(data, "the data"))
    if not np.iterable(data):
        raise Error(
            f"cannot draw a {type(data).__name__}\nhelp: give a path, an array, columns, ASE Atoms, "
            "an MDAnalysis Universe or AtomGroup, or a Trimesh"
        )
    return _sequence(data)


def _atoms_of_grid(atoms: Any) -> Points:
    if _is_path(atoms):
        raise Error(
            "a grid's atoms must be in memory\nhelp: add a file with Figure(grid).particles(path)", "Unsupported"
        )
    return _frame(atoms)


def _is_a(data: object, package: str, *names: str) -> bool:
    return any(cls.__name__ in names and cls.__module__.split(".")[0] == package for cls in type(data).__mro__)


def _is_path(data: object) -> bool:
    return isinstance(data, str | bytes | os.PathLike)


def _holds_frames(data: Any) -> bool:
    """Whether it is an array of objects, as frames of different lengths make."""
    return isinstance(data, np.ndarray) and data.dtype == object and data.ndim == 1


def _table(table: Any) -> Points:
    points = Points()
    for key, column in table.items():
        name = str(key)
        array = as_array(column, f"the column {name!r}")
        if array.ndim == 2 and name.lower() in _POSITIONS and array.shape[1] in (2, 3):
            points.columns += zip("xyz", array.T, strict=False)
        elif array.ndim == 2 and name.lower() in _COLORS:
            points.colors = array
        else:
            points.columns += components(name, array)
    return points


def _sequence(data: Any) -> Particles:
    """Rows of numbers, paths, or else frames."""
    is_indexed = isinstance(data, Sized) and hasattr(data, "__getitem__")
    # A generator often yields one object again and again, changed in between.
    items: Any = data if is_indexed else [_snapshot(item) for item in data]
    if len(items) == 0:
        raise Error("the data is empty")
    if _is_row(items[0]):
        return Points(as_array(items, "the data"))
    if _is_path(items[0]) and all(map(_is_path, items)):
        return [os.fsdecode(path) for path in items]
    return Frames(len(items), lambda index: _frame(items[index]))


def _is_row(item: Any) -> bool:
    if isinstance(item, list | tuple):
        return len(item) > 0 and all(map(np.isscalar, item))
    if isinstance(item, np.ndarray):
        return item.ndim == 1 and not item.dtype.names
    return isinstance(item, int | float | np.number)


def _snapshot(item: Any) -> Any:
    return copy.deepcopy(item if _is_row(item) or _is_path(item) else _frame(item))


def _frame(item: Any) -> Points:
    found = item if isinstance(item, Points) else recognise(item)
    if isinstance(found, Frames) and found.current is not None:
        return found.current
    if not isinstance(found, Points):
        raise Error(
            f"a {type(item).__name__} cannot be one of these frames\n"
            "help: give a path for each, or else an array, columns, Atoms or an AtomGroup for each",
            "Unsupported",
        )
    return found
