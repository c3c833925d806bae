"""`radius`, `color`, `color_by` and `arrows` as arrays, which join the data in place of a key."""

from collections.abc import Mapping, Sized
from dataclasses import replace
from typing import Any

import numpy as np

from ._arrays import as_array, components
from ._data import Array, Frames, Particles, Points, Triangles
from ._errors import Error

KEYS = ("radius", "color", "color_by", "arrows")

# The column that `color_by` gets. No data is likely to have one of this name.
_COLUMN = "color_by"


def is_array(key: str, value: Any) -> bool:
    """Whether `value` is for each particle. Three numbers are one colour."""
    if key not in KEYS or isinstance(value, str) or not np.iterable(value) or not isinstance(value, Sized):
        return False
    return key != "color" or len(value) != 3 or not all(isinstance(item, int | float | np.number) for item in value)


def is_stack(source: Particles) -> bool:
    """Whether `source` is one array of several frames."""
    array = source.array if isinstance(source, Points) else None
    return array is not None and array.ndim == (2 if array.dtype.names else 3)


def of_particles(source: Particles, keys: dict[str, Any]) -> Particles:
    """Moves the arrays of `keys` into `source`, and leaves the keys that show them."""
    arrays = {key: as_array(value, key) for key, value in keys.items() if is_array(key, value)}
    if not arrays:
        return source
    if isinstance(source, str | list):
        raise without_data(next(iter(arrays)))
    if "color_by" in arrays:
        label = getattr(keys["color_by"], "name", None)
        keys["color_by"] = "type" if _is_text(arrays["color_by"]) else _COLUMN
        keys.setdefault("color_label", label if isinstance(label, str) else "")
    elif "color" in arrays and keys.get("color_by") is None:
        keys["color_by"] = "file"
    for key in arrays.keys() - {"color_by"}:
        del keys[key]
    if "arrows" in arrays:
        keys["arrows"] = "arrows"

    if isinstance(source, Points):
        stack = source.array
        if stack is None or not is_stack(source):
            return _with_arrays(source, arrays)
        source = Frames(len(stack), lambda index: Points(stack[index]))
    return _with_arrays_in_frames(source, arrays)


def of_mesh(source: str | Triangles, keys: dict[str, Any]) -> str | Triangles:
    """Moves `color` from `keys` into `source` if it is an array, and otherwise into the material."""
    color = keys.pop("color", None)
    if not is_array("color", color):
        if color is not None:
            material = keys.get("material")
            material = {"type": "diffuse"} if material is None else material
            if not isinstance(material, Mapping) or "color" in material:
                raise Error("both color and material colour this mesh\nhelp: give the colour in the material", "Scene")
            keys["material"] = {**material, "color": color}
        return source
    if isinstance(source, str):
        raise without_data("color")
    colors = as_array(color, "color")
    is_of_faces = len(colors) == len(source.faces) != len(source.vertices)
    plain = replace(source, vertex_colors=None, face_colors=None, texture=None)
    return replace(plain, face_colors=colors) if is_of_faces else replace(plain, vertex_colors=colors)


def without_data(key: str) -> Error:
    """The error for an array that has no data in memory to join."""
    return Error(
        f"{key} is an array, which needs data in memory to go with it\n"
        "help: pass it beside an array, columns, Atoms or a Universe, or to Figure.particles with them",
        "Unsupported",
    )


def _with_arrays_in_frames(frames: Frames, arrays: dict[str, Array]) -> Frames:
    """An array with one axis more than it needs has a row for each frame."""
    has_rows = {key for key, array in arrays.items() if key in ("color", "arrows") and not _is_text(array)}
    changing = {key for key, array in arrays.items() if array.ndim > 1 + (key in has_rows)}
    for key in changing:
        if len(arrays[key]) != frames.count:
            raise Error(f"{key} has {len(arrays[key])} frames, and the data has {frames.count}")

    def joined(points: Points, index: int) -> Points:
        return _with_arrays(points, {key: array[index] if key in changing else array for key, array in arrays.items()})

    current = frames.current and joined(frames.current, frames.current_index)
    return replace(frames, read=lambda index: joined(frames.read(index), index), current=current)


def _with_arrays(points: Points, arrays: dict[str, Array]) -> Points:
    points = replace(points, radii=arrays.get("radius", points.radii), colors=arrays.get("color", points.colors))
    if (vectors := arrays.get("arrows")) is not None:
        if vectors.ndim != 2 or vectors.shape[1] not in (2, 3):
            raise Error(f"arrows has the shape {vectors.shape}\nhelp: give two or three numbers for each particle")
        points = replace(points, values=[*points.values, *components("arrows", vectors)])
    values = arrays.get("color_by")
    if values is None:
        return points
    if values.ndim != 1:
        raise Error(f"color_by has the shape {values.shape}\nhelp: give one number or name for each particle")
    if _is_text(values):
        return replace(points, types=values)
    return replace(points, values=[*points.values, (_COLUMN, values)])


def _is_text(array: Array) -> bool:
    return array.dtype.kind in "US"
