"""What the race's scripts share: the drivers' command line, and reading scenes, PLY and PFM."""

import argparse
import json
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Table = dict[str, Any]
Array = NDArray[Any]
Vector = Sequence[float] | Array

# The GGX width whose lobe is about as wide as that of a unit of metal `fuzz`.
GGX_ALPHA_PER_FUZZ = 0.4


def command_line(description: str | None) -> argparse.ArgumentParser:
    """A parser of the arguments that every driver takes."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scene", type=Path, metavar="SCENE.toml")
    parser.add_argument("out", type=Path, metavar="OUT.pfm")
    parser.add_argument("--samples", type=int, help="samples per pixel (default: the scene's)")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--threads", type=int, default=0, help="0 uses every core")
    parser.add_argument("--size", type=lambda text: [int(n) for n in text.split("x")], metavar="WxH")
    return parser


def read_scene(args: argparse.Namespace) -> Table:
    """The scene's tables, with overrides and defaults filled in and every shape listed under `objects`."""
    scene = tomllib.loads(args.scene.read_text())
    if args.samples:
        scene["render"]["samples"] = args.samples
    if args.size:
        scene["image"]["width"], scene["image"]["height"] = args.size
    camera = scene["camera"]
    camera.setdefault("up", [0, 1, 0])
    camera.setdefault("aperture", 0)
    camera.setdefault("focus_distance", float(np.linalg.norm(np.subtract(camera["to"], camera["from"]))))
    kinds = {"sphere": "sphere", "quad": "quad", "particles": "file", "mesh": "file"}
    scene["objects"] = [{"type": kind, **item} for table, kind in kinds.items() for item in scene.get(table, [])]
    for item in scene["objects"]:
        if item["type"] == "file":
            item["file"] = args.scene.parent / item["file"]
    if "file" in scene["background"]:
        scene["background"]["file"] = args.scene.parent / scene["background"]["file"]
    return scene


def read_ply(path: Path) -> tuple[Array, Array | None]:
    """A PLY as make_scenes.py writes it: (rows of x, y, z[, radius], triangles or None)."""
    counts: dict[str, int] = {}
    columns = 0
    with open(path, "rb") as file:
        for line in file:
            match line.decode().split():
                case ["format", name, _] if name != "binary_little_endian":
                    raise ValueError(f"{path}: only binary little-endian PLY is read")
                case ["element", name, count]:
                    counts[name] = int(count)
                case ["property", "float", _]:
                    columns += 1
                case ["end_header"]:
                    break
        vertices = np.fromfile(file, "<f4", counts["vertex"] * columns).reshape(-1, columns)
        if "face" not in counts:
            return vertices, None
        faces = np.fromfile(file, [("count", "u1"), ("indices", "<i4", 3)], counts["face"])
        return vertices, np.ascontiguousarray(faces["indices"])


def quad_corners(quad: Table) -> Array:
    """The four corners, counter-clockwise around cross(u, v)."""
    corner, u, v = (np.array(quad[key], np.float32) for key in ("corner", "u", "v"))
    return np.array([corner, corner + u, corner + u + v, corner + v])


def light_backing(light: Table) -> Table:
    """A black quad just behind a light, for renderers whose area lights let rays through."""
    normal = np.cross(light["u"], light["v"])
    corner = light["corner"] - 1e-3 * normal / np.linalg.norm(normal)
    return {**light, "corner": corner, "material": {"type": "diffuse", "color": [0, 0, 0]}}


def gradient_map(background: Table, polar_angles: Array) -> Array:
    """A latitude-longitude map of a gradient background, with one row per angle from +y."""
    t = 0.5 * (np.cos(polar_angles) + 1)[:, None, None]
    column: Array = (1 - t) * background["bottom"] + t * background["top"]
    return np.repeat(column, 2 * len(polar_angles), axis=1).astype(np.float32)


def read_pfm(path: Path) -> Array:
    """Little-endian linear RGB, with its top row first."""
    _, size, _, pixels = path.read_bytes().split(b"\n", 3)
    width, height = map(int, size.split())
    return np.frombuffer(pixels, "<f4").reshape(height, width, 3)[::-1]


def write_pfm(path: Path, image: Array) -> None:
    """Write linear RGB, given with its top row first."""
    height, width, _ = image.shape
    path.write_bytes(f"PF\n{width} {height}\n-1.0\n".encode() + image[::-1, :, :3].astype("<f4").tobytes())


def print_times(build_s: float, render_s: float) -> None:
    print(json.dumps({"build_s": round(build_s, 4), "render_s": round(render_s, 4)}), flush=True)
