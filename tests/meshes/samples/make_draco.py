#!/usr/bin/env python3
"""Writes the Draco samples beside this file with the reference encoder. Needs numpy and DracoPy.

Each is the roof y = 1 - |x| over a square of side 2, with UVs (x, z) and a seam in the normals along its ridge.
"""

from pathlib import Path

import DracoPy
import numpy as np


def roof(squares: int, level: int) -> bytes:
    x, z = (it.ravel() for it in np.meshgrid(np.linspace(0, 1, squares + 1), np.linspace(-1, 1, squares + 1)))
    first = np.arange(squares * (squares + 1)).reshape(squares, -1)[:, :-1].reshape(-1, 1)
    faces = (first + np.array([0, squares + 1, 1, 1, squares + 1, squares + 2])).reshape(-1, 3)
    east = np.stack([x, 1 - x, z], axis=1)
    points = np.concatenate([east, east * [-1, 1, 1] + 0.0])
    normals = np.repeat([[1, 1, 0], [-1, 1, 0]], len(east), axis=0) / np.sqrt(2)
    faces = np.concatenate([faces, faces[:, ::-1] + len(east)])
    options = {"tex_coord": points[:, [0, 2]], "normals": normals, "create_metadata": level == 0}
    bits = {"tex_coord_quantization_bits": 10, "normal_quantization_bits": 8}
    return bytes(DracoPy.encode(points, faces, compression_level=level, **options, **bits))


# The encoder codes by valence only from a thousand triangles on.
for name, squares, level in [("sequential", 2, 0), ("edgebreaker", 2, 5), ("valence", 16, 10)]:
    (Path(__file__).parent / f"{name}.drc").write_bytes(roof(squares, level))
