#!/usr/bin/env python3
"""How soon a Draco glTF file is loaded, against the reference decoder: draco.py BINARY. Needs numpy and DracoPy.

spherule's time is all of `spherule info`, from the start of the process. DracoPy's is that of `DracoPy.decode` on each
stream, in a running Python with the streams in memory.
"""

import argparse
import json
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import DracoPy
import numpy as np

EXTENSION = "KHR_draco_mesh_compression"
# By Draco's number for the kind of attribute.
ATTRIBUTES = {0: ("POSITION", "VEC3"), 1: ("NORMAL", "VEC3"), 3: ("TEXCOORD_0", "VEC2")}
# The number of primitives, the squares along each side of one, and Draco's level of compression.
FILES = {"one": (1, 708, 7), "many": (100, 71, 7), "sequential": (1, 708, 0)}


def terrain(side: int, level: int, rng: np.random.Generator) -> bytes:
    """A stream of rough hills with normals and UVs, quantised as glTF tools do by default."""
    u, v = (it.ravel() for it in np.meshgrid(*[np.linspace(0, 1, side + 1)] * 2))
    height = 0.1 * np.sin(9 * u + rng.uniform(0, 6)) * np.cos(7 * v) + rng.normal(0, 0.1 / side, u.shape)
    along_v, along_u = np.gradient(height.reshape(side + 1, -1), 1 / side)
    normals = np.stack([-along_u.ravel(), np.ones_like(u), -along_v.ravel()], axis=1)
    first = np.arange(side * (side + 1)).reshape(side, -1)[:, :-1].reshape(-1, 1)
    stream = DracoPy.encode(
        np.stack([u, height, v], axis=1) + rng.uniform(0, 5, 3),
        (first + np.array([0, side + 1, 1, 1, side + 1, side + 2])).reshape(-1, 3),
        normals=normals / np.linalg.norm(normals, axis=1, keepdims=True),
        tex_coord=np.stack([u, v], axis=1),
        compression_level=level,
        quantization_bits=14,
        normal_quantization_bits=10,
        tex_coord_quantization_bits=12,
    )
    return bytes(stream)


def glb(streams: list[bytes]) -> bytes:
    """One mesh, with a primitive for each stream."""
    data = b""
    views: list[object] = []
    accessors: list[object] = []
    primitives = []
    for stream in streams:
        mesh = DracoPy.decode(stream)
        attributes, ids = {}, {}
        for attribute in mesh.attributes:
            name, kind = ATTRIBUTES[attribute["attribute_type"]]
            attributes[name] = len(accessors)
            ids[name] = attribute["unique_id"]
            accessors.append({"componentType": 5126, "type": kind, "count": len(mesh.points)})
        draco = {"bufferView": len(views), "attributes": ids}
        primitives.append({"attributes": attributes, "indices": len(accessors), "extensions": {EXTENSION: draco}})
        accessors.append({"componentType": 5125, "type": "SCALAR", "count": mesh.faces.size})
        views.append({"buffer": 0, "byteOffset": len(data), "byteLength": len(stream)})
        data += stream + bytes(-len(stream) % 4)
    root = {
        "asset": {"version": "2.0"},
        "extensionsUsed": [EXTENSION],
        "extensionsRequired": [EXTENSION],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": primitives}],
        "accessors": accessors,
        "bufferViews": views,
        "buffers": [{"byteLength": len(data)}],
    }
    text = json.dumps(root).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(data), b"BIN\0") + data
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def load_with_spherule(binary: Path, path: Path) -> int:
    return int(json.loads(subprocess.check_output([binary, "info", path, "--json"]))["triangles"])


def load_with_reference(streams: list[bytes]) -> int:
    return sum(len(DracoPy.decode(stream).faces) for stream in streams)


def timed(load: Callable[[], int]) -> tuple[float, int]:
    """The seconds that it takes, and the triangles that it finds."""
    start = time.perf_counter()
    triangles = load()
    return time.perf_counter() - start, triangles


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--rounds", type=int, default=5, help="the fastest of this many runs counts")
    parser.add_argument("--need", type=float, default=1, help="fail below this ratio")
    options = parser.parse_args()
    rng = np.random.default_rng(0)
    ratios = []
    print(f"{'file':12}{'triangles':>10}{'spherule':>11}{'DracoPy':>11}{'ratio':>7}")
    with tempfile.TemporaryDirectory() as folder:
        for name, (count, side, level) in FILES.items():
            streams = [terrain(side, level, rng) for _ in range(count)]
            path = Path(folder) / f"{name}.glb"
            path.write_bytes(glb(streams))
            loads = [partial(load_with_spherule, options.binary, path), partial(load_with_reference, streams)]
            rounds = [[timed(load) for load in loads] for _ in range(options.rounds)]
            (ours, triangles), (theirs, expected) = map(min, zip(*rounds, strict=True))
            if triangles != expected:
                sys.exit(f"{name}: {triangles} triangles, expected {expected}")
            ratios.append(theirs / ours)
            print(f"{name:12}{triangles:10}{ours * 1e3:8.0f} ms{theirs * 1e3:8.0f} ms{ratios[-1]:7.2f}")
    return int(min(ratios) < options.need)


if __name__ == "__main__":
    sys.exit(main())
