#!/usr/bin/env python3
"""Render a race scene with a lean path tracer on Embree 4.

It runs with the Python that `setup.sh embree` installs, and needs g++.
"""

import ctypes
import hashlib
import json
import os
import platform
import shlex
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np

import scene_io
from scene_io import Array, Table

KINDS = ["diffuse", "metal", "glass", "light"]
BUFFERS = ["materials", "spheres", "sphere_materials", "vertices", "triangles", "triangle_materials", "light", "image"]
VECTORS = ["origin", "top_left", "pixel_dx", "pixel_dy", "lens_u", "lens_v", "sky_bottom", "sky_top"]
COUNTS = [
    "sphere_count",
    "vertex_count",
    "triangle_count",
    "width",
    "height",
    "samples",
    "max_depth",
    "seed",
    "threads",
    "packets",
]


class Job(ctypes.Structure):
    _fields_ = (
        [(name, ctypes.c_void_p) for name in BUFFERS]
        + [(name, ctypes.c_float * 3) for name in VECTORS]
        + [(name, ctypes.c_uint32) for name in COUNTS]
        + [(name, ctypes.c_double) for name in ("build_s", "render_s", "rays")]
    )


def compiled_tracer() -> ctypes.CDLL:
    source, prefix = Path(__file__).with_suffix(".cpp"), sys.prefix
    # It is tuned to this CPU, and a home folder may be shared with other machines.
    machine = platform.node()
    library = Path(prefix, f"peer_embree_{hashlib.sha1(source.read_bytes() + machine.encode()).hexdigest()[:12]}.so")
    if not library.exists():
        flags = shlex.split("-O3 -march=native -fno-math-errno -fno-trapping-math -std=c++17 -shared -fPIC -pthread")
        links = [f"-I{prefix}/include", f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib", "-lembree4"]
        subprocess.run(["g++", *flags, source, *links, "-o", library], check=True)
    return ctypes.CDLL(str(library))


def geometry(objects: list[Table]) -> dict[str, Array]:
    """The objects as the flat arrays that Job points to."""
    parts: dict[str, list[Any]] = {name: [] for name in BUFFERS[:-1]}
    for index, item in enumerate(objects):
        material = item["material"]
        color = material.get("color", material.get("emission", [1, 1, 1]))
        parts["materials"].append(
            [[KINDS.index(material["type"]), *color, material.get("fuzz", material.get("ior", 0))]]
        )
        points: Any
        if item["type"] == "sphere":
            points, faces = [[*item["center"], item["radius"]]], None
        elif item["type"] == "quad":
            points, faces = scene_io.quad_corners(item), np.array([[0, 1, 2], [0, 2, 3]])
        else:
            points, faces = scene_io.read_ply(item["file"])
        if faces is None:
            parts["spheres"].append(points)
            parts["sphere_materials"].append(np.full(len(points), index, np.uint32))
        else:
            parts["triangles"].append(faces + sum(map(len, parts["vertices"])))
            parts["vertices"].append(points)
            parts["triangle_materials"].append(np.full(len(faces), index, np.uint32))
        if material["type"] == "light":
            parts["light"] = [[item["corner"], item["u"], item["v"], color]]
    floats = ("materials", "spheres", "vertices", "light")
    return {
        name: np.concatenate(part, dtype=np.float32 if name in floats else np.uint32, casting="unsafe")
        for name, part in parts.items()
        if part
    }


def view(camera: Table, background: Table, width: int, height: int) -> list[Any]:
    origin, distance = np.array(camera["from"], float), camera["focus_distance"]
    forward = camera["to"] - origin
    right = np.cross(forward, camera["up"])
    forward, right = forward / np.linalg.norm(forward), right / np.linalg.norm(right)
    down = np.cross(forward, right)
    pixel = 2 * distance * np.tan(np.radians(camera["vfov"]) / 2) / height
    top_left = origin + forward * distance - (right * width + down * height) * pixel / 2
    lens = camera["aperture"] / 2
    sky = [background.get(key, background.get("color")) for key in ("bottom", "top")]
    return [origin, top_left, right * pixel, down * pixel, right * lens, down * lens, *sky]


def main() -> None:
    parser = scene_io.command_line(__doc__)
    parser.add_argument("--no-packets", action="store_true", help="trace camera rays one by one")
    args = parser.parse_args()
    tracer, scene = compiled_tracer(), scene_io.read_scene(args)
    width, height = scene["image"]["width"], scene["image"]["height"]
    start = time.perf_counter()
    arrays = geometry(scene["objects"]) | {"image": np.zeros((height, width, 3), np.float32)}
    load_s = time.perf_counter() - start
    job = Job(
        *(arrays[name].ctypes.data if name in arrays else None for name in BUFFERS),
        *(tuple(vector) for vector in view(scene["camera"], scene["background"], width, height)),
        *(len(arrays.get(name, ())) for name in ("spheres", "vertices", "triangles")),
        width,
        height,
        scene["render"]["samples"],
        scene["render"]["max_depth"],
        args.seed,
        args.threads or len(os.sched_getaffinity(0)),
        not args.no_packets,
    )
    tracer.render(ctypes.byref(job))
    scene_io.write_pfm(args.out, arrays["image"])
    print(
        json.dumps(
            {"build_s": round(load_s + job.build_s, 4), "render_s": round(job.render_s, 4), "rays": int(job.rays)}
        )
    )


if __name__ == "__main__":
    main()
