#!/usr/bin/env python3
"""Write the four race scenes into a folder: make_scenes.py FOLDER [--seed N].

Another seed gives scenes of the same kind with other geometry and views.
"""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from scene_io import Array, Table, Vector

Shape = tuple[str, Table]

SKY = {"type": "gradient", "bottom": [1, 1, 1], "top": [0.5, 0.7, 1]}


def toml_value(value: object) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{k} = {toml_value(v)}" for k, v in value.items()) + " }"
    if isinstance(value, (list, tuple, np.ndarray)):
        return "[" + ", ".join(toml_value(v) for v in value) + "]"
    if isinstance(value, (float, np.floating)):
        return repr(round(float(value), 5))
    return json.dumps(value)


def write_scene(path: Path, objects: list[Shape], **tables: Table) -> None:
    headed = [(f"[{name}]", table) for name, table in tables.items()]
    headed += [(f"[[{kind}]]", table) for kind, table in objects]
    blocks = ["\n".join([head, *(f"{k} = {toml_value(v)}" for k, v in table.items())]) for head, table in headed]
    path.write_text("\n\n".join(blocks) + "\n")


def write_ply(path: Path, columns: Sequence[str], vertices: Array, faces: Array | None = None) -> None:
    header = ["ply", "format binary_little_endian 1.0", f"element vertex {len(vertices)}"]
    header += [f"property float {name}" for name in columns]
    body = vertices.astype("<f4").tobytes()
    if faces is not None:
        header += [f"element face {len(faces)}", "property list uchar int vertex_indices"]
        rows = np.zeros(len(faces), [("count", "u1"), ("indices", "<i4", 3)])
        rows["count"], rows["indices"] = 3, faces
        body += rows.tobytes()
    path.write_bytes("\n".join([*header, "end_header\n"]).encode() + body)


def diffuse(*color: float) -> Table:
    return {"type": "diffuse", "color": list(color)}


def sphere(center: Vector, radius: float, material: Table) -> Shape:
    return "sphere", {"center": center, "radius": radius, "material": material}


def quad(corner: Vector, u: Vector, v: Vector, material: Table) -> Shape:
    return "quad", {"corner": corner, "u": u, "v": v, "material": material}


def block(center: Vector, size: Vector, degrees: float, material: Table) -> list[Shape]:
    """The five visible faces of a box that stands on y = 0."""
    c, s = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    x, y, z = np.array([c, 0, -s]) * size[0], np.array([0.0, size[1], 0]), np.array([s, 0, c]) * size[2]
    o = np.array(center) - x / 2 - z / 2
    faces = [(o, y, x), (o + z, x, y), (o, z, y), (o + x, y, z), (o + y, z, x)]
    return [quad(*face, material) for face in faces]


def cover(folder: Path, rng: np.random.Generator) -> None:
    """About 480 diffuse, metal and glass spheres under a sky, with depth of field."""
    glass: Table = {"type": "glass", "ior": 1.5}
    objects = [
        sphere([0, -1000, 0], 1000, diffuse(0.5, 0.5, 0.5)),
        sphere([0, 1, 0], 1, glass),
        sphere([-4, 1, 0], 1, diffuse(0.4, 0.2, 0.1)),
        sphere([4, 1, 0], 1, {"type": "metal", "color": [0.7, 0.6, 0.5], "fuzz": 0}),
    ]
    for a, b in np.ndindex(22, 22):
        center = np.array([a - 11 + 0.9 * rng.random(), 0.2, b - 11 + 0.9 * rng.random()])
        if np.linalg.norm(center - [4, 0.2, 0]) <= 0.9:
            continue
        matte = diffuse(*(rng.random(3) * rng.random(3)))
        metal: Table = {"type": "metal", "color": rng.uniform(0.5, 1, 3), "fuzz": rng.uniform(0, 0.5)}
        objects.append(sphere(center, 0.2, [matte, metal, glass][rng.choice(3, p=[0.8, 0.15, 0.05])]))
    write_scene(
        folder / "cover.toml",
        objects,
        image={"width": 640, "height": 360},
        render={"samples": 64, "max_depth": 50},
        camera={"from": [13, 2, 3], "to": [0, 0, 0], "vfov": 20, "aperture": 0.1, "focus_distance": 10},
        background=SKY,
    )


def cornell(folder: Path, rng: np.random.Generator) -> None:
    """A closed diffuse room lit by one small area light."""
    white, red, green = diffuse(0.73, 0.73, 0.73), diffuse(0.65, 0.05, 0.05), diffuse(0.12, 0.45, 0.15)
    x, y, z = [2, 0, 0], [0, 2, 0], [0, 0, 2]
    objects = [
        quad([-1, 0, -1], z, x, white),
        quad([-1, 2, -1], x, z, white),
        quad([-1, 0, -1], x, y, white),
        quad([-1, 0, -1], y, z, red),
        quad([1, 0, -1], z, y, green),
        quad([-0.23, 1.99, -0.19], [0.46, 0, 0], [0, 0, 0.38], {"type": "light", "emission": [15, 15, 15]}),
        *block([-0.33, 0, -0.29], [0.6, 1.2, 0.6], rng.uniform(10, 25), white),
        *block([0.33, 0, 0.37], [0.6, 0.6, 0.6], rng.uniform(-25, -10), white),
    ]
    write_scene(
        folder / "cornell.toml",
        objects,
        image={"width": 400, "height": 400},
        render={"samples": 64, "max_depth": 8},
        camera={"from": [0, 1, 3.9], "to": [0, 1, 0], "vfov": 39},
        background={"type": "color", "color": [0, 0, 0]},
    )


def particles(folder: Path, rng: np.random.Generator) -> None:
    """A porous metal of about a million touching atoms, as molecular dynamics makes them."""
    cells = np.indices((80, 80, 80)).reshape(3, -1).T
    fcc = np.array([[0, 0, 0], [0.5, 0.5, 0], [0.5, 0, 0.5], [0, 0.5, 0.5]])
    atoms = (cells[:, None] + fcc).reshape(-1, 3) - 40
    x, y, z = (atoms * 2 * np.pi / 32 + rng.uniform(0, 6, 3)).T
    atoms = atoms[np.sin(x) * np.cos(y) + np.sin(y) * np.cos(z) + np.sin(z) * np.cos(x) > 0]
    atoms = rng.permutation(atoms + rng.normal(0, 0.02, atoms.shape))
    write_ply(folder / "particles.ply", ["x", "y", "z", "radius"], np.c_[atoms, np.full(len(atoms), 0.36)])
    write_scene(
        folder / "particles.toml",
        [("particles", {"file": "particles.ply", "material": diffuse(0.8, 0.62, 0.3)})],
        image={"width": 640, "height": 360},
        render={"samples": 32, "max_depth": 8},
        camera={"from": [125, 80, 150], "to": [0, 0, 0], "vfov": 26},
        background={"type": "color", "color": [1, 1, 1]},
    )


def mesh(folder: Path, rng: np.random.Generator) -> None:
    """A ridged torus knot of a million flat-shaded triangles on a floor."""
    along, around = 2500, 200
    t = np.linspace(0, 2 * np.pi, along, endpoint=False)[:, None, None]
    a = np.linspace(0, 2 * np.pi, around, endpoint=False)[None, :, None]
    path = np.concatenate(
        [(2 + np.cos(5 * t)) * np.cos(2 * t), np.sin(5 * t) + 1.5, (2 + np.cos(5 * t)) * np.sin(2 * t)], 2
    )
    tangent = np.roll(path, -1, 0) - np.roll(path, 1, 0)
    side = np.cross(tangent, [0, 1, 0])
    lift = np.cross(side, tangent)
    side, lift = (v / np.linalg.norm(v, axis=2, keepdims=True) for v in (side, lift))
    ridges = 0.42 + 0.06 * np.sin(9 * a + 60 * t + rng.uniform(0, 6)) * np.sin(110 * t)
    vertices = (path + ridges * (np.cos(a) * lift + np.sin(a) * side)).reshape(-1, 3)
    i: Array = np.arange(along * around).reshape(along, around)
    j, k = np.roll(i, -1, 0), np.roll(i, -1, 1)
    m = np.roll(j, -1, 1)
    write_ply(folder / "mesh.ply", "xyz", vertices, np.stack([i, m, j, i, k, m], 2).reshape(-1, 3))
    write_scene(
        folder / "mesh.toml",
        [
            ("mesh", {"file": "mesh.ply", "smooth": False, "material": diffuse(0.25, 0.5, 0.75)}),
            quad([-30, 0, -30], [0, 0, 60], [60, 0, 0], diffuse(0.6, 0.6, 0.6)),
        ],
        image={"width": 640, "height": 360},
        render={"samples": 32, "max_depth": 8},
        camera={"from": [5.5, 6, 7], "to": [0, 1.1, 0], "vfov": 30},
        background={"type": "color", "color": [1, 1, 1]},
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    for make in (cover, cornell, particles, mesh):
        make(args.folder, np.random.default_rng(args.seed))


if __name__ == "__main__":
    main()
