"""A finished picture."""

import os
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _native
from ._errors import Error

_LAYERS = np.dtype(
    [
        ("depth", np.float32),
        ("part", np.uint32),
        ("material", np.uint32),
        ("normal", np.float32, 3),
        ("albedo", np.float32, 3),
        ("Z", np.float32),
        ("id", np.uint32),
    ]
)
_NO_LAYERS = "this picture has no layers\nhelp: render it with layers=True"


class Picture:
    """What `render` returns. A notebook shows it by itself.

    `numpy.asarray(picture)` is uint8, height x width x 3, or x 4 if it is transparent, as the PNG holds it.
    """

    def __init__(self, rendering: _native.Rendering) -> None:
        self._rendering = rendering

    @property
    def size(self) -> tuple[int, int]:
        """Its width and height."""
        return self._rendering.size

    @property
    def samples(self) -> int:
        """The `samples` that give this picture again, which `time` leaves open; for data by default, the most."""
        return self._rendering.samples

    @cached_property
    def radiance(self) -> NDArray[np.float32]:
        """The film, linear and unfiltered: float32, height x width x 3."""
        width, height = self.size
        return np.frombuffer(self._rendering.radiance(), np.float32).reshape(height, width, 3)

    @cached_property
    def layers(self) -> dict[str, NDArray[Any]]:
        """With `layers=True`, an array of height x width for each layer of the EXR file, under its name there.

        `depth` and `Z` are float32, `normal` and `albedo` float32 x 3, and `part`, `material` and `id` uint32.
        """
        words = self._rendering.layers()
        if words is None:
            raise Error(_NO_LAYERS, "Scene")
        width, height = self.size
        pixels = np.frombuffer(words, _LAYERS).reshape(height, width)
        return {name: pixels[name].copy() for name in _LAYERS.names or ()}

    @property
    def part_names(self) -> dict[int, str]:
        """The name of each id in `layers["part"]`, where 0 stands for nothing."""
        return self._names[0]

    @property
    def material_names(self) -> dict[int, str]:
        """The same for `layers["material"]`."""
        return self._names[1]

    @cached_property
    def _names(self) -> tuple[dict[int, str], dict[int, str]]:
        names = self._rendering.names()
        if names is None:
            raise Error(_NO_LAYERS, "Scene")
        return names

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a .png, .jpg, .ppm, .pfm or .exr file, with the bytes that the command writes."""
        self._rendering.save(path)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        width, height = self.size
        pixels = np.frombuffer(self._rendering.pixels(), np.uint8).reshape(height, width, -1)
        return np.asarray(pixels, dtype)

    def _repr_png_(self) -> bytes:
        return self._rendering.png()

    def __repr__(self) -> str:
        width, height = self.size
        return f"<spherule.Picture, {width}x{height}, {self.samples} samples>"
