#!/usr/bin/env python3
"""Pairs of jobs that should cost about the same: cliffs.py BINARY [WORD...]. Needs numpy.

Prints the cost of each awkward job over that of its usual twin, on one thread, and fails if that is above the pair's
limit. With words, it runs only the pairs whose names hold one of them.
"""

import argparse
import gzip
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import chdir
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from numpy.random import Generator

import make_scenes
from make_scenes import toml_value, turned, write_ply
from scene_io import Array, Table, read_pfm, read_ply, write_pfm

# The words after `spherule render`: first of the usual job, then of the awkward one.
Jobs = Iterator[list[str]]
Maker = Callable[[Generator], Jobs]
Cost = Literal["time", "memory"]

SUN = {"direction": [-1, -2, -1]}
BALLS = ["x", "y", "z", "radius"]
# So small a picture that loading and building are all of the cost.
THUMBNAIL = ["--size", "64x36", "--samples", "1"]
# A child starts with the peak memory of the process that made it, so this small one goes between.
METER = """
import os, sys
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(usage.ru_utime, usage.ru_stime, usage.ru_maxrss)
sys.exit(status != 0)
"""


class Pair(NamedTuple):
    make: Maker
    limit: float
    cost: Cost


PAIRS: list[Pair] = []


def pair(limit: float, cost: Cost = "time") -> Callable[[Maker], Maker]:
    def register(make: Maker) -> Maker:
        PAIRS.append(Pair(make, limit, cost))
        return make

    return register


def write(name: str, content: str | bytes) -> str:
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def scene(name: str, **keys: object) -> str:
    return write(f"{name}.toml", "".join(f"{key} = {toml_value(value)}\n" for key, value in keys.items()))


def npy(name: str, array: Array) -> str:
    np.save(name, array)
    return f"{name}.npy"


def xyz(places: Array, cell: float = 0, species: str = "C") -> str:
    comment = f'Lattice="{cell} 0 0 0 {cell} 0 0 0 {cell}" Properties=species:S:1:pos:R:3' if cell else ""
    rows = (f"{species} %.3f %.3f %.3f\n" * len(places)) % tuple(places.ravel().tolist())
    return f"{len(places)}\n{comment}\n{rows}"


def trajectory(rng: Generator, frames: int, atoms: int) -> bytes:
    return "".join(xyz(rng.uniform(-3, 3, (atoms, 3)), species="A") for _ in range(frames)).encode()


def crystal(rng: Generator, side: int) -> Array:
    """A simple cubic lattice whose neighbours are bonded, in a cell of `1.5 * side`."""
    sites: Array = 1.5 * np.indices((side,) * 3).reshape(3, -1).T + rng.normal(0.75, 0.02, (side**3, 3))
    return sites


def short_and_long_movie(rng: Generator, still: Iterable[object] = (), **keys: object) -> Jobs:
    """A few particles that move beside what the keys name, for 3 frames and for 30."""
    file = scene("movie", particles=[{"file": write("run.xyz", trajectory(rng, 30, 200))}, *still], **keys)
    for last in (2, 29):
        yield [file, "--frames", f"0..{last}", "--size", "64x36", "--samples", "4", "-o", f"to{last}/##.png"]


@pair(8)
def turned_pipes(rng: Generator) -> Jobs:
    """One picture, with the model and the camera along the axes or turned together."""
    vertices, faces = make_scenes.pipe_bundle()
    for name, turn in (("along", np.eye(3)), ("across", turned(rng))):
        write_ply(Path(f"{name}.ply"), "xyz", vertices @ turn, faces)
        camera = {"from": np.array([9, 7, 13]) @ turn, "to": [0, 0, 0], "up": turn[1]}
        yield [scene(name, camera=camera, mesh=[{"file": f"{name}.ply"}]), "--size", "320x180", "--samples", "32"]


@pair(4)
def fan_of_triangles(rng: Generator) -> Jobs:
    """A tilted disc of 20,000 triangles: in rings, or as a fan around its centre."""
    turn = turned(rng)
    for rings, spokes in ((100, 100), (1, 20_000)):
        radius, angle = np.meshgrid(np.linspace(0, 1, rings + 1), np.arange(spokes) * 2 * np.pi / spokes, indexing="ij")
        vertices = np.dstack([radius * np.cos(angle), 0 * angle, radius * np.sin(angle)]).reshape(-1, 3)
        i: Array = np.arange(len(vertices)).reshape(-1, spokes)
        j = np.roll(i, -1, 1)
        faces = np.stack([i[:-1], j[1:], i[1:], i[:-1], j[:-1], j[1:]], 2).reshape(-1, 3)
        write_ply(Path(f"{rings}.ply"), "xyz", vertices @ turn, faces[::2] if rings == 1 else faces)
        yield [f"{rings}.ply", "--samples", "16"]


@pair(4)
def overlapping_spheres(rng: Generator) -> Jobs:
    """A block of 100,000 spheres that touch, or that are ten times as large."""
    places = rng.uniform(0, 46, (100_000, 3))
    for radius in (0.6, 6):
        write_ply(Path(f"{radius}.ply"), BALLS, np.c_[places, np.full(len(places), radius)])
        yield [f"{radius}.ply", "--size", "320x180", "--samples", "16"]


def fog(rng: Generator, fewer: int, **keys: object) -> Jobs:
    for count in (fewer, 10 * fewer):
        puff = {"radius": 4 / count**0.5, "density": count**0.5 / 4}
        puffs = [{"center": center, **puff} for center in rng.uniform(-5, 5, (count, 3))]
        yield [scene(f"fog{count}", volume=puffs, **keys), "--size", "640x360", "--samples", "64"]


@pair(2.5)
def nested_volumes(rng: Generator) -> Jobs:
    """20 shells of fog within each other, and twice as many."""
    for count in (20, 40):
        shells = [{"center": [0, 0, 0], "radius": radius, "density": 1 / count} for radius in rng.uniform(2, 3, count)]
        yield [scene(f"shells{count}", volume=shells), "--size", "320x180", "--samples", "16"]


@pair(2.5)
def many_volumes(rng: Generator) -> Jobs:
    """Ten times as many puffs of fog in the same space, with the same depth of fog."""
    return fog(rng, 100)


@pair(2.5)
def many_volumes_in_the_sun(rng: Generator) -> Jobs:
    """The same, with shadow rays."""
    return fog(rng, 100, light=[SUN])


@pair(2.5)
def very_many_volumes(rng: Generator) -> Jobs:
    """1,000 puffs and 10,000."""
    return fog(rng, 1000)


def lit_protein(rng: Generator, *variants: Table) -> Jobs:
    make_scenes.protein(Path(), rng)
    for keys in variants:
        changes = [word for key, value in keys.items() for word in ("--set", f"{key}={toml_value(value)}")]
        yield ["protein.toml", "--size", "640x360", *changes]


@pair(1.4)
def many_suns(rng: Generator) -> Jobs:
    """16 suns and 64, with the same light in all."""
    suns = [[{"direction": way, "irradiance": 4 / n} for way in rng.normal(size=(n, 3))] for n in (16, 64)]
    return lit_protein(rng, *({"light": light} for light in suns))


@pair(1.4)
def many_points(rng: Generator) -> Jobs:
    """One point light and 1,000, with the same light in all."""
    ways = rng.normal(size=(1000, 3))
    places = np.r_[[[50, 35, 75]], 100 * ways / np.linalg.norm(ways, axis=1, keepdims=True)]
    points = [[{"type": "point", "position": at, "intensity": 1e4 / n} for at in places[:n]] for n in (1, 1000)]
    return lit_protein(rng, *({"light": light} for light in points))


@pair(1.5)
def glass_bead_in_the_sun(rng: Generator) -> Jobs:
    """A picture with a sun, and the same with one small sphere of glass in it."""
    bead = make_scenes.sphere([0, 45, 0], 1, {"type": "glass"})[1]
    return lit_protein(rng, {"light": [SUN]}, {"light": [SUN], "sphere": [bead]})


@pair(2)
def large_sky_map(rng: Generator) -> Jobs:
    """One sky, in a map of 1,024 and of 4,096 texels around."""
    make_scenes.outdoors(Path(), rng)
    yield ["outdoors.toml"]
    write_pfm(Path("large.pfm"), read_pfm(Path("outdoors.pfm")).repeat(4, 0).repeat(4, 1))
    yield ["outdoors.toml", "--set", "background.file='large.pfm'"]


@pair(1.15)
def single_sided(rng: Generator) -> Jobs:
    """A closed glTF mesh whose material has two sides, or one."""
    make_scenes.mesh(Path(), rng)
    vertices, faces = read_ply(Path("mesh.ply"))
    assert faces is not None
    size = Path("knot.bin").write_bytes(vertices.tobytes() + faces.tobytes())
    for has_two_sides in (True, False):
        model = {
            "asset": {"version": "2.0"},
            "buffers": [{"uri": "knot.bin", "byteLength": size}],
            "bufferViews": [{"buffer": 0, "byteLength": size}],
            "accessors": [
                {"bufferView": 0, "componentType": 5126, "count": len(vertices), "type": "VEC3"},
                {
                    "bufferView": 0,
                    "byteOffset": vertices.nbytes,
                    "componentType": 5125,
                    "count": faces.size,
                    "type": "SCALAR",
                },
            ],
            "materials": [{"doubleSided": has_two_sides}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "material": 0}]}],
            "nodes": [{"mesh": 0}],
            "scenes": [{"nodes": [0]}],
        }
        yield [write("knot.gltf", json.dumps(model)), "--size", "480x270", "--samples", "32"]


@pair(1.15)
def cut_outs(rng: Generator) -> Jobs:
    """A picture, and the same with one small cut-out in it."""
    make_scenes.protein(Path(), rng)
    words = ["protein.toml", "--size", "480x270", "--set", "light.0={direction=[-1,-2,-1]}"]
    yield words
    yield [*words, "--set", "sphere.0={center=[0,45,0],radius=1,material={type='principled',opacity=0.5}}"]


@pair(1.5)
def instances(rng: Generator) -> Jobs:
    """125 copies of a molecule, written out or as instances."""
    make_scenes.protein(Path(), rng)
    atoms, _ = read_ply(Path("protein.ply"))
    shifts = np.c_[np.indices((5, 5, 5)).reshape(3, -1).T * 70.0, np.zeros(125)]
    write_ply(Path("all.ply"), BALLS, (atoms + shifts[:, None]).reshape(-1, 4))
    head = f'{len(atoms)}\nLattice="70 0 0 0 70 0 0 0 70" Properties=species:S:1:pos:R:3:radius:R:1\n'
    write("one.xyz", head + "".join(f"A {x} {y} {z} {r}\n" for x, y, z, r in atoms))
    look = ["--size", "480x270", "--samples", "32", "--no-cell", "--set", "particles.material={type='diffuse'}"]
    yield ["all.ply", *look]
    yield ["one.xyz", "--repeat", "5x5x5", *look]


@pair(1.8)
def still_mesh_in_a_movie(rng: Generator) -> Jobs:
    """A million triangles that stand still."""
    make_scenes.mesh(Path(), rng)
    return short_and_long_movie(rng, mesh=[{"file": "mesh.ply"}])


@pair(1.8)
def still_cloud_in_a_movie(rng: Generator) -> Jobs:
    """A file of one frame with a million particles, which stand still."""
    return short_and_long_movie(rng, [{"file": npy("wall", rng.uniform(-3, 3, (1_000_000, 3)))}])


@pair(1.8)
def still_instances_in_a_movie(rng: Generator) -> Jobs:
    """50,000 copies of a mesh that stand still."""
    write_ply(Path("pipes.ply"), "xyz", *make_scenes.pipe_bundle())
    copies = [{"translate": place, "scale": 0.001} for place in rng.uniform(-3, 3, (50_000, 3))]
    return short_and_long_movie(rng, mesh=[{"file": "pipes.ply", "instances": copies}])


@pair(1.8)
def still_spheres_in_a_movie(rng: Generator) -> Jobs:
    """50,000 `[[sphere]]` tables, each with a material of its own."""
    places = rng.uniform(-3, 3, (50_000, 3))
    spheres = [make_scenes.sphere(place, 0.02, make_scenes.diffuse(*rng.random(3)))[1] for place in places]
    return short_and_long_movie(rng, sphere=spheres)


@pair(1.8)
def glowing_mesh_in_a_movie(rng: Generator) -> Jobs:
    """A million lamps that stand still."""
    make_scenes.mesh(Path(), rng)
    return short_and_long_movie(rng, mesh=[{"file": "mesh.ply", "material": {"type": "light", "emission": 1}}])


@pair(3)
def ended_file_in_a_movie(rng: Generator) -> Jobs:
    """100 frames beside half a million particles, from a file of one frame or one that ends after two."""
    run = write("run.xyz", trajectory(rng, 100, 200))
    for frames in (1, 2):
        tables = [{"file": run}, {"file": npy(f"wall{frames}", rng.random((frames, 500_000, 3), np.float32))}]
        yield [scene(f"of{frames}", particles=tables), *THUMBNAIL, "-o", f"of{frames}/##.png"]


@pair(1.8)
def sky_map_in_a_movie(rng: Generator) -> Jobs:
    """A sky of eight million texels."""
    write_pfm(Path("sky.pfm"), rng.random((2048, 4096, 3), np.float32))
    return short_and_long_movie(rng, background={"type": "image", "file": "sky.pfm"})


@pair(1.8)
def pinned_frame_of_a_gzip(rng: Generator) -> Jobs:
    """A movie beside its own last frame, from a plain file and from a gzipped one."""
    text = trajectory(rng, 200, 10_000)
    for name, content in (("long.xyz", text), ("long.xyz.gz", gzip.compress(text, 1))):
        file = scene(name, particles=[{"file": write(name, content)}, {"file": name, "frame": 199}])
        yield [file, "--size", "32x18", "--samples", "1", "-o", f"{name}.frames/###.png"]


@pair(1.8)
def many_pinned_frames(rng: Generator) -> Jobs:
    """The first 50 frames of a gzipped file in one picture, or its last 50."""
    file = write("long.xyz.gz", gzip.compress(trajectory(rng, 200, 10_000), 1))
    for first in (0, 150):
        tables = [{"file": file, "frame": frame} for frame in range(first, first + 50)]
        yield [scene(f"from{first}", particles=tables), *THUMBNAIL]


@pair(1.8)
def topology_of_a_movie(rng: Generator) -> Jobs:
    """A movie of a file that names its atoms, and of the same with its first frame as a gzipped topology."""
    text = trajectory(rng, 50, 10_000)
    words = [write("run.xyz", text), *THUMBNAIL]
    yield [*words, "-o", "own/##.png"]
    yield [*words, "--topology", write("top.xyz.gz", gzip.compress(text, 1)), "-o", "named/##.png"]


def still_and_turntable(words: list[str]) -> Jobs:
    yield [*words, *THUMBNAIL]
    yield [*words, *THUMBNAIL, "--turntable", "120", "--frames", "0..0", "-o", "turn/##.png"]


@pair(1.8)
def turntable_of_instances(rng: Generator) -> Jobs:
    """A still of 216,000 copies of a cell, and one frame of its turntable."""
    return still_and_turntable([write("cell.xyz", xyz(crystal(rng, 5), 7.5)), "--repeat", "60x60x60"])


@pair(1.8)
def turntable_of_turned_instances(rng: Generator) -> Jobs:
    """A still of 5,000 copies of a mesh, each turned its own way, and one frame of its turntable."""
    write_ply(Path("pipes.ply"), "xyz", *make_scenes.pipe_bundle())
    copies = [{"translate": place, "rotate": rng.uniform(0, 360, 3)} for place in rng.uniform(-300, 300, (5000, 3))]
    return still_and_turntable([scene("heap", mesh=[{"file": "pipes.ply", "instances": copies}])])


@pair(1.8)
def turntable_of_a_mesh(rng: Generator) -> Jobs:
    """A still of a million triangles, and one frame of its turntable."""
    make_scenes.mesh(Path(), rng)
    return still_and_turntable(["mesh.ply"])


def whole_and_cut(rng: Generator, normal: list[float]) -> Jobs:
    words = [write("cell.xyz", xyz(crystal(rng, 20), 30)), "--repeat", "40x40x40", *THUMBNAIL]
    yield words
    yield [*words, "--set", f"particles.cut=[{{normal={normal},point=[590,590,590]}}]"]


@pair(1.5, "memory")
def repeat_with_a_cut(rng: Generator) -> Jobs:
    """64,000 copies of 8,000 atoms, whole or cut along a lattice plane."""
    return whole_and_cut(rng, [1, 1, 1])


@pair(6, "memory")
def repeat_with_a_skew_cut(rng: Generator) -> Jobs:
    """The same, cut so that no two copies lose the same atoms."""
    return whole_and_cut(rng, [1, 0.7071, 0.3183])


def with_and_without(places: Array, stray: float, words: list[str], cell: float = 0) -> Jobs:
    for name, atoms in (("near", places), ("far", np.r_[places, np.full((1, 3), stray)])):
        yield [write(f"{name}.xyz", xyz(atoms, cell)), *words, *THUMBNAIL]


@pair(1.5)
def bonds_with_a_far_particle(rng: Generator) -> Jobs:
    """The bonds of 216,000 atoms, and of the same with one that has flown far off."""
    return with_and_without(crystal(rng, 60), 1e12, ["--style", "ball-and-stick"])


@pair(1.5)
def periodic_bonds_with_a_far_particle(rng: Generator) -> Jobs:
    """The same, with the bonds that join copies of the cell."""
    return with_and_without(crystal(rng, 60), 1e5, ["--style", "ball-and-stick", "--repeat", "2x2x2"], 90)


@pair(1.5)
def far_particle(rng: Generator) -> Jobs:
    """A million points, and the same with one far off."""
    places = rng.random((1_000_000, 3), np.float32)
    yield [npy("near", places), *THUMBNAIL]
    places[0] = 1e9
    yield [npy("far", places), *THUMBNAIL]


def twin_arrays(usual: Array, awkward: Array) -> Jobs:
    for name, array in (("usual", usual), ("awkward", awkward)):
        yield [npy(name, array), *THUMBNAIL]


@pair(1.5)
def fortran_order(rng: Generator) -> Jobs:
    """Two million points in f32 row by row, and in big-endian f64 column by column."""
    places = rng.random((2_000_000, 3), np.float32)
    return twin_arrays(places, np.asfortranarray(places, ">f8"))


@pair(1.8)
def shuffled_points(rng: Generator) -> Jobs:
    """A lattice in its order, and shuffled."""
    places = crystal(rng, 120).astype(np.float32)
    return twin_arrays(places, rng.permutation(places))


@pair(1.5)
def tiny_units(rng: Generator) -> Jobs:
    """A million points in ångström, and in metres."""
    places = crystal(rng, 100)
    return twin_arrays(places, places * 1e-10)


@pair(1.5)
def coincident_points(rng: Generator) -> Jobs:
    """A million points, and the same with most of them in one place."""
    places = rng.random((1_000_000, 3), np.float32)
    return twin_arrays(places, np.where(rng.random((len(places), 1)) < 0.6, np.float32(0.5), places))


@pair(2)
def dense_cores(rng: Generator) -> Jobs:
    """A million points spread evenly, and in clumps that span five orders of magnitude."""
    places = rng.normal(size=(1_000_000, 3))
    return twin_arrays(places, places * 10 ** rng.uniform(-5, 0, (len(places), 1)))


@pair(2.5)
def many_types(rng: Generator) -> Jobs:
    """300,000 particles of 3 types, and of 30,000."""
    rows = [f" {x:.3f} {y:.3f} {z:.3f}\n" for x, y, z in rng.uniform(0, 100, (300_000, 3))]
    for count in (3, 30_000):
        text = "".join(f"t{at % count:05}{row}" for at, row in enumerate(rows))
        yield [write(f"{count}.xyz", f"{len(rows)}\n\n{text}"), *THUMBNAIL]


@pair(2)
def many_parts(rng: Generator) -> Jobs:
    """An OBJ file of 200,000 triangles as one object, and as 20,000 objects with a material each."""
    corners = rng.uniform(0, 100, (200_000, 1, 3)) + rng.random((200_000, 3, 3))
    vertices = ("v %.3f %.3f %.3f\n" * 600_000) % tuple(corners.ravel().tolist())
    write("all.mtl", "".join(f"newmtl m{at}\nKd {at / 20_000} 0.5 0.5\n" for at in range(20_000)))
    for size in (200_000, 10):
        heads = {at: f"o part{at}\nusemtl m{at // size}\n" for at in range(0, 200_000, size)}
        faces = "".join(f"{heads.get(at, '')}f {3 * at + 1} {3 * at + 2} {3 * at + 3}\n" for at in range(200_000))
        yield [write(f"{size}.obj", f"mtllib all.mtl\n{vertices}{faces}"), *THUMBNAIL]


@pair(2.5)
def many_files(rng: Generator) -> Jobs:
    """500,000 particles in one file, and in 500 files."""
    places = rng.uniform(0, 100, (500_000, 3))
    for count in (1, 500):
        files = [write(f"{count}_{at}.xyz", xyz(some)) for at, some in enumerate(np.split(places, count))]
        yield [scene(f"in{count}", particles=[{"file": file} for file in files]), *THUMBNAIL]


@pair(2.5)
def many_materials(rng: Generator) -> Jobs:
    """50,000 `[[sphere]]` tables that name one material, or each one of 50,000."""
    materials = {f"m{at}": {"type": "principled", "ior": 1.2 + at / 1e5} for at in range(50_000)}
    places = rng.uniform(0, 100, (50_000, 3))
    for count in (1, 50_000):
        spheres = [{"center": place, "radius": 1, "material": f"m{at % count}"} for at, place in enumerate(places)]
        yield [scene(f"of{count}", materials=materials, sphere=spheres), *THUMBNAIL]


@pair(1.8)
def late_frames(rng: Generator) -> Jobs:
    """A movie's last 100 frames, in an empty folder or after 1,900 others."""
    words = [write("run.xyz", trajectory(rng, 2000, 20)), "--size", "16x9", "--samples", "1"]
    Path("full").mkdir()
    for frame in range(1900):
        write(f"full/{frame:04}.png", "")
    for folder in ("empty", "full"):
        yield [*words, "--frames", "1900..", "-o", f"{folder}/####.png"]


def measure(binary: Path, words: list[str], cost: Cost) -> float:
    """CPU seconds, or the peak of memory in MB."""
    command: list[str | Path] = [binary, "render", *words, "--quiet", "--threads", "1"]
    run = subprocess.run([sys.executable, "-S", "-c", METER, *command], capture_output=True, text=True, check=False)
    if run.returncode:
        sys.exit(f"spherule render {' '.join(words)}\n{run.stderr}")
    user, system, kilobytes = map(float, run.stdout.split())
    return user + system if cost == "time" else kilobytes / 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=lambda text: Path(text).resolve())
    parser.add_argument("words", nargs="*", default=[""])
    parser.add_argument("--variant", type=int, default=0, help="the seed of the data")
    args = parser.parse_args()
    steep = []
    for make, limit, cost in PAIRS:
        if not any(word in make.__name__ for word in args.words):
            continue
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            usual, awkward = (measure(args.binary, words, cost) for words in make(np.random.default_rng(args.variant)))
        costs = f"{usual:.2f} s, {awkward:.2f} s" if cost == "time" else f"{usual:.0f} MB, {awkward:.0f} MB"
        print(f"{make.__name__:36} {awkward / usual:6.2f}x, limit {limit:<4}  ({costs})", flush=True)
        if awkward / usual > limit:
            steep.append(f"{make.__name__} {awkward / usual:.1f}x")
    print(", ".join(steep) or "no cliff")
    sys.exit(bool(steep))


if __name__ == "__main__":
    main()
