#!/usr/bin/env python3
"""Write the race's scenes into a folder: make_scenes.py FOLDER [--seed N].

Another seed gives scenes of the same kind with other geometry and views.
"""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from scene_io import Array, Table, Vector, write_pfm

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


def knot(along: int, around: int, phase: float) -> Array:
    """A ridged torus knot, as a closed grid of points."""
    t = np.linspace(0, 2 * np.pi, along, endpoint=False)[:, None, None]
    a = np.linspace(0, 2 * np.pi, around, endpoint=False)[None, :, None]
    path = np.concatenate(
        [(2 + np.cos(5 * t)) * np.cos(2 * t), np.sin(5 * t) + 1.5, (2 + np.cos(5 * t)) * np.sin(2 * t)], 2
    )
    tangent = np.roll(path, -1, 0) - np.roll(path, 1, 0)
    side = np.cross(tangent, [0, 1, 0])
    lift = np.cross(side, tangent)
    side, lift = (v / np.linalg.norm(v, axis=2, keepdims=True) for v in (side, lift))
    ridges = 0.42 + 0.06 * np.sin(9 * a + 60 * t + phase) * np.sin(110 * t)
    points: Array = path + ridges * (np.cos(a) * lift + np.sin(a) * side)
    return points


def mesh(folder: Path, rng: np.random.Generator) -> None:
    """A knot of a million flat-shaded triangles on a floor."""
    along, around = 2500, 200
    vertices = knot(along, around, rng.uniform(0, 6)).reshape(-1, 3)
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


def turned(rng: np.random.Generator) -> Array:
    """A rotation that leaves no axis near where it was."""
    turn: Array = np.eye(3)
    for axis, angle in enumerate(np.radians(rng.uniform(25, 55, 3))):
        c, s = np.cos(angle), np.sin(angle)
        turn = turn @ np.roll(np.array([[1, 0, 0], [0, c, -s], [0, s, c]]), axis, (0, 1))
    return turn


def cloud(folder: Path, name: str, rows: Array, color: Sequence[float], eye: Vector, **tables: Table) -> None:
    write_ply(folder / f"{name}.ply", ["x", "y", "z", "radius"], rows)
    write_scene(
        folder / f"{name}.toml",
        [("particles", {"file": f"{name}.ply", "material": diffuse(*color)})],
        camera={"from": eye, "to": [0, 0, 0], "vfov": 26},
        background={"type": "color", "color": [1, 1, 1]},
        **tables,
    )


def protein(folder: Path, rng: np.random.Generator) -> None:
    """About 10,000 atoms that overlap as those of a protein do, each many pixels wide."""
    sites = (np.indices((19, 19, 19)).reshape(3, -1).T - 9) * 5.2
    lumps = np.sin(sites @ rng.normal(0, 0.09, (3, 6)) + rng.uniform(0, 6, 6)).sum(1)
    steps = rng.normal(size=(len(sites), 8, 3))
    residues = np.cumsum(1.5 * steps / np.linalg.norm(steps, axis=2, keepdims=True), 1) + sites[:, None]
    atoms = residues[np.linalg.norm(sites, axis=1) < 34 + 3 * lumps].reshape(-1, 3) @ turned(rng)
    cloud(
        folder,
        "protein",
        np.c_[atoms, rng.choice([1.7, 1.7, 1.55, 1.52], len(atoms))],
        (0.8, 0.45, 0.15),
        [100, 70, 150],
        image={"width": 960, "height": 540},
        render={"samples": 32, "max_depth": 8},
    )


def galaxy(folder: Path, rng: np.random.Generator) -> None:
    """Half a million bodies of many sizes, in clumps with dense cores."""
    clumps = rng.normal(0, 14, (40, 3)) * [1.6, 0.6, 1]
    which, way = rng.integers(40, size=500_000), rng.normal(size=(500_000, 3))
    reach = rng.uniform(0.5, 3, 40)[which] / np.sqrt(rng.uniform(0, 0.99, 500_000) ** (-2 / 3) - 1)
    bodies = clumps[which] + way * (reach / np.linalg.norm(way, axis=1))[:, None]
    cloud(
        folder,
        "galaxy",
        np.c_[bodies, rng.lognormal(np.log(0.06), 0.5, 500_000)],
        (0.3, 0.5, 0.8),
        [60, 50, 110],
        image={"width": 640, "height": 360},
        render={"samples": 32, "max_depth": 8},
    )


def pipe_bundle() -> tuple[Array, Array]:
    """The vertices and faces of 64 pipes along x, as CAD programs export them: in long, thin triangles."""
    angle = np.linspace(0, 2 * np.pi, 32, endpoint=False)
    centers = (np.indices((8, 8)).reshape(2, -1).T - 3.5) * 0.3
    rings = centers[:, None] + 0.08 * np.c_[np.cos(angle), np.sin(angle)]
    vertices = np.stack([np.dstack([np.full((64, 32), end), rings]) for end in (-5, 5)], 2).reshape(-1, 3)
    i: Array = np.arange(len(vertices)).reshape(64, 32, 2)
    j = np.roll(i, -1, 1)
    faces = np.stack([i[..., 0], j[..., 0], j[..., 1], i[..., 0], j[..., 1], i[..., 1]], 2).reshape(-1, 3)
    return vertices, faces


def pipes(folder: Path, rng: np.random.Generator) -> None:
    """A bundle of pipes that follows no axis."""
    vertices, faces = pipe_bundle()
    write_ply(folder / "pipes.ply", "xyz", vertices @ turned(rng), faces)
    write_scene(
        folder / "pipes.toml",
        [("mesh", {"file": "pipes.ply", "smooth": False, "material": diffuse(0.55, 0.35, 0.2)})],
        image={"width": 240, "height": 135},
        render={"samples": 16, "max_depth": 4},
        camera={"from": [9, 7, 13], "to": [0, 0, 0], "vfov": 30},
        background={"type": "color", "color": [1, 1, 1]},
    )


def outdoors(folder: Path, rng: np.random.Generator) -> None:
    """Blocks and balls under a sky map in which a few texels of sun give most of the light."""
    down, around = (np.indices((512, 1024)) + 0.5) * np.pi / 512
    height = np.cos(down)[..., None]
    trees = 0.12 + 0.05 * np.sin(around[..., None] * rng.integers(3, 40, 5) + rng.uniform(0, 6, 5)).sum(
        2, keepdims=True
    )
    sky = np.where(height > trees, np.array([0.25, 0.4, 0.8]) + np.exp(-4 * np.abs(height)) * 0.8, [0.05, 0.07, 0.02])
    at = rng.uniform(0.7, 1.1), rng.uniform(3.6, 4.4)
    off = np.hypot(down - at[0], (around - at[1]) * np.sin(at[0]))[..., None]
    sky += (30_000 * np.exp(-((off / 0.007) ** 2)) + 3 * np.exp(-off / 0.1)) * [1, 0.9, 0.75]
    write_pfm(folder / "outdoors.pfm", sky)
    objects = [quad([-30, 0, -30], [0, 0, 60], [60, 0, 0], diffuse(0.2, 0.2, 0.2))]
    for x, z in np.ndindex(3, 3):
        color, place = diffuse(*rng.uniform(0.1, 0.4, 3)), np.array([x - 1, 0, z - 1]) * 1.6
        if (x + z) % 2:
            objects.append(sphere(place + np.array([0, 0.45, 0]), 0.45, color))
        else:
            objects += block(place, [0.7, 0.7, 0.7], rng.uniform(0, 90), color)
    write_scene(
        folder / "outdoors.toml",
        objects,
        image={"width": 640, "height": 360},
        render={"samples": 64, "max_depth": 8},
        camera={"from": [2, 8, 7], "to": [0, 0, 0], "vfov": 28},
        background={"type": "image", "file": "outdoors.pfm"},
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    for make in (cover, cornell, particles, mesh, protein, galaxy, pipes, outdoors):
        make(args.folder, np.random.default_rng(args.seed))


if __name__ == "__main__":
    main()
