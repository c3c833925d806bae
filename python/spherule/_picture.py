"""A finished picture."""

import os
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _native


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
