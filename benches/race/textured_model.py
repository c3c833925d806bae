"""A glTF model with maps of colour, metal, roughness and normals, for views.py."""

import json
import struct
import zlib
from pathlib import Path

import numpy as np

from make_scenes import knot
from scene_io import Array

ALONG, AROUND, TEXELS = 1000, 50, 1024


def png(channels: list[Array]) -> bytes:
    """An RGB picture of three channels from 0 to 1."""
    rows = np.rint(np.stack(channels, 2) * 255).astype(np.uint8).reshape(TEXELS, -1)
    header = struct.pack(">2I5B", TEXELS, TEXELS, 8, 2, 0, 0, 0)
    chunks = [b"IHDR" + header, b"IDAT" + zlib.compress(np.pad(rows, ((0, 0), (1, 0))).tobytes()), b"IEND"]
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def pictures(rng: np.random.Generator) -> list[bytes]:
    """Brass bands on speckled paint."""
    u, v = np.meshgrid(*[np.linspace(0, 2 * np.pi, TEXELS, endpoint=False)] * 2)
    is_brass = np.sin(2 * u + v) > 0.4
    speckles = np.kron(rng.uniform(0.7, 1, (TEXELS // 16, TEXELS // 16)), np.ones((16, 16)))
    color = [np.where(is_brass, brass, paint * speckles) for brass, paint in ((0.95, 0.2), (0.8, 0.5), (0.5, 0.8))]
    metal = [np.ones_like(u), np.where(is_brass, 0.3, 0.6 * speckles), is_brass.astype(float)]
    normal = [0.5 + 0.08 * np.sin(8 * u), 0.5 + 0.08 * np.sin(8 * v), np.full_like(u, 0.99)]
    return [png(color), png(metal), png(normal)]


def write(path: Path, rng: np.random.Generator) -> None:
    """A GLB file of 100,000 smooth triangles."""
    points = knot(ALONG, AROUND, rng.uniform(0, 6))
    along, around = (np.roll(points, -1, axis) - np.roll(points, 1, axis) for axis in (0, 1))
    normals = np.cross(around, along)
    normals /= np.linalg.norm(normals, axis=2, keepdims=True)
    # The seams are repeated, since their UVs differ.
    points, normals = (np.pad(grid, ((0, 1), (0, 1), (0, 0)), "wrap").astype("<f4") for grid in (points, normals))
    uvs = np.stack(np.meshgrid(np.linspace(0, 12, ALONG + 1), np.linspace(0, 1, AROUND + 1), indexing="ij"), 2)
    at = np.arange((ALONG + 1) * (AROUND + 1), dtype="<u4").reshape(ALONG + 1, AROUND + 1)
    corners = np.stack([at[:-1, :-1], at[1:, 1:], at[1:, :-1], at[:-1, :-1], at[:-1, 1:], at[1:, 1:]], 2)

    data, views = b"", []
    for block in [*(array.tobytes() for array in (points, normals, uvs.astype("<f4"), corners)), *pictures(rng)]:
        views.append({"buffer": 0, "byteOffset": len(data), "byteLength": len(block)})
        data += block + bytes(-len(block) % 4)
    vectors = {"componentType": 5126, "count": at.size, "type": "VEC3"}
    maps = {"baseColorTexture": {"index": 0}, "metallicRoughnessTexture": {"index": 1}}
    primitive = {"attributes": {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2}, "indices": 3, "material": 0}
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0, "name": "knot"}],
        "meshes": [{"primitives": [primitive]}],
        "materials": [{"name": "banded", "pbrMetallicRoughness": maps, "normalTexture": {"index": 2}}],
        "textures": [{"source": index} for index in range(3)],
        "images": [{"bufferView": 4 + index, "mimeType": "image/png"} for index in range(3)],
        "accessors": [
            {**vectors, "bufferView": 0, "min": points.min((0, 1)).tolist(), "max": points.max((0, 1)).tolist()},
            {**vectors, "bufferView": 1},
            {**vectors, "bufferView": 2, "type": "VEC2"},
            {"bufferView": 3, "componentType": 5125, "count": corners.size, "type": "SCALAR"},
        ],
        "bufferViews": views,
        "buffers": [{"byteLength": len(data)}],
    }
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    body = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(data), b"BIN") + data
    path.write_bytes(struct.pack("<4s2I", b"glTF", 2, 12 + len(body)) + body)
