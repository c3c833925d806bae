"""Whatever holds numbers or names, as an array that the library reads. Most are views, not copies."""

from collections.abc import Iterator
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

from ._data import Array
from ._errors import Error

# The columns that `speed` and `force` are computed from.
_VECTOR_STEMS = dict.fromkeys(["velocities", "velocity", "velo", "vel"], "v") | dict.fromkeys(["forces", "force"], "f")


def as_array(data: Any, name: str) -> Array:
    """`data` as floats, integers, booleans, text or records, with NaN for what is missing."""
    dtype = getattr(data, "dtype", None)
    if hasattr(data, "to_numpy") and hasattr(dtype, "na_value") and getattr(dtype, "kind", "O") in "biuf":
        data = data.to_numpy(float, na_value=np.nan)
    elif hasattr(data, "factorize") and getattr(dtype, "kind", None) == "O":
        data = _by_distinct_values(data)
    elif isinstance(data, np.ma.MaskedArray) and data.dtype.kind in "biuf" and np.ma.is_masked(data):
        data = np.ma.filled(data.astype(float), np.nan)
    try:
        array = np.asarray(data)
        if array.ndim == 0:
            raise TypeError(f"it is one {type(data).__name__}")
        if array.dtype.kind == "c":
            raise TypeError("its numbers are complex")
        return _plain(array)
    except (TypeError, ValueError) as fault:
        raise Error(f"{name} is not an array of numbers or names: {fault}") from None


def components(name: str, array: Array) -> Iterator[tuple[str, Array]]:
    """The columns of a per-particle array, under the names that they have in extended XYZ."""
    if array.ndim == 1:
        yield name, array
        return
    columns = array.reshape(len(array), np.prod(array.shape[1:], dtype=int)).T
    if len(columns) == 1:
        yield name, columns[0]
    elif len(columns) == 3:
        stem = _VECTOR_STEMS.get(name.lower(), f"{name}_")
        yield from zip((stem + axis for axis in "xyz"), columns, strict=True)
    else:
        yield from ((f"{name}_{number}", column) for number, column in enumerate(columns, 1))


def _by_distinct_values(column: Any) -> Any:
    """A pandas column of objects, each of which is converted only once."""
    try:
        codes, distinct = column.factorize()
    except TypeError:
        return column
    # A missing value has the code -1.
    return _plain(np.append(np.asarray(distinct, object), np.array([None])))[codes]


def _plain(array: Array) -> Array:
    kind = array.dtype.kind
    if fields := array.dtype.fields:
        # A header lists fields by their place, which `records[["z", "x"]]` does not.
        return np.asarray(array[sorted(array.dtype.names or (), key=lambda name: fields[name][1])])
    if kind == "f" and array.itemsize > 8:
        return array.astype(float)
    if kind in "mM":
        return np.asarray((array - np.zeros((), array.dtype)) / np.timedelta64(1, "s"))
    if kind in "OT":
        items = array.ravel().tolist()
        if all(isinstance(item, Real | Decimal | np.bool_) or _is_missing(item) for item in items):
            return np.array([np.nan if _is_missing(item) else item for item in items], float).reshape(array.shape)
        return np.array([_text(item) for item in items], str).reshape(array.shape)
    return array


def _text(item: object) -> str:
    return item.decode(errors="replace") if isinstance(item, bytes) else "" if _is_missing(item) else str(item)


def _is_missing(item: object) -> bool:
    return item is None or type(item).__name__ in ("NAType", "NaTType") or isinstance(item, float) and item != item
