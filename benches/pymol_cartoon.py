#!/usr/bin/env python3
"""Draw a structure's cartoon with spherule and with PyMOL's ray tracer, from one view, and time each as a process.

Needs Pillow, and `pymol` on the path. Debian's needs the system's `python3` to come first there.
"""

import argparse
import json
import math
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from PIL import Image, ImageDraw

VFOV = 20.0
# spherule's colours for the first chains, so that only shape and light differ.
CHAIN_COLORS = ["5b9bd5", "f2a154", "62bf9c", "e0646e", "a68ad6", "f0d45c", "7fd3e6", "f2a7c8"]

Vector = list[float]


@dataclass
class View:
    target: Vector
    distance: float
    right: Vector
    up: Vector
    back: Vector


def choose_view(binary: Path, structure: Path, azimuth: float, elevation: float, zoom: float) -> View:
    """A view of the middle of the structure, with z up."""
    info = subprocess.run([binary, "info", structure, "--json"], check=True, capture_output=True)
    low, high = json.loads(info.stdout)["bounds"]
    turn, tilt = math.radians(azimuth), math.radians(elevation)
    height = max(b - a for a, b in zip(low, high, strict=True)) / zoom
    return View(
        target=[(a + b) / 2 for a, b in zip(low, high, strict=True)],
        distance=0.55 * height / math.tan(math.radians(VFOV / 2)),
        right=[math.cos(turn), math.sin(turn), 0],
        up=[-math.sin(turn) * math.sin(tilt), math.cos(turn) * math.sin(tilt), math.cos(tilt)],
        back=[math.sin(turn) * math.cos(tilt), -math.cos(turn) * math.cos(tilt), math.sin(tilt)],
    )


def spherule_command(binary: Path, structure: Path, view: View, size: tuple[int, int], picture: Path) -> list[str]:
    place = [at + view.distance * back for at, back in zip(view.target, view.back, strict=True)]
    camera = f"camera={{from={place},to={view.target},up=[0,0,1],vfov={VFOV}}}"
    options = ["--style", "cartoon", "--size", f"{size[0]}x{size[1]}", "--set", camera, "--quiet"]
    return [str(binary), "render", str(structure), *options, "-o", str(picture)]


def pymol_command(structure: Path, view: View, size: tuple[int, int], picture: Path) -> list[str]:
    """PyMOL's default cartoon and antialiased `ray`, on white, without water."""
    rotation = [value for row in zip(view.right, view.up, view.back, strict=True) for value in row]
    clipping = [0.1 * view.distance, 3 * view.distance]
    script = picture.with_suffix(".py")
    script.write_text(f"""from pymol import cmd, util
cmd.set("pdb_insure_orthogonal", 0)
cmd.load({str(structure)!r}, "all_atoms", state=1, multiplex=0)
cmd.remove("solvent")
cmd.bg_color("white")
chains = cmd.get_chains("polymer")
for chain, color in zip(chains, {CHAIN_COLORS} * len(chains)):
    cmd.color("0x" + color, f"polymer and chain '{{chain}}'")
if len(chains) == 1:
    cmd.spectrum("count", "rainbow", "polymer", byres=1)
util.cbaw("not polymer")
cmd.set("field_of_view", {VFOV})
cmd.set_view({[*rotation, 0, 0, -view.distance, *view.target, *clipping, -VFOV]})
cmd.png({str(picture)!r}, width={size[0]}, height={size[1]}, ray=1)
""")
    return ["pymol", "-cq", str(script)]


def seconds(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def side_by_side(pictures: dict[str, Path], size: tuple[int, int]) -> Image.Image:
    sheet = Image.new("RGB", (len(pictures) * size[0], size[1]), "white")
    for at, (caption, path) in enumerate(pictures.items()):
        picture = Image.open(path).convert("RGBA")
        sheet.paste(picture, (at * size[0], 0), picture)
        ImageDraw.Draw(sheet).text((at * size[0] + 12, 12), caption, fill="black", font_size=size[1] // 36)
    return sheet


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="a release build of spherule")
    parser.add_argument("structure", type=Path, help="a PDB or mmCIF file")
    parser.add_argument("--output", type=Path, default=Path("cartoons.png"))
    parser.add_argument("--size", type=int, nargs=2, default=[1280, 960], metavar=("WIDTH", "HEIGHT"))
    parser.add_argument("--azimuth", type=float, default=35)
    parser.add_argument("--elevation", type=float, default=22)
    parser.add_argument("--zoom", type=float, default=1)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    binary = options.binary.resolve()
    size = (options.size[0], options.size[1])
    view = choose_view(binary, options.structure, options.azimuth, options.elevation, options.zoom)
    with tempfile.TemporaryDirectory() as folder:
        pictures = {name: Path(folder) / f"{name}_cartoon.png" for name in ("spherule", "PyMOL")}
        commands = {
            "spherule": spherule_command(binary, options.structure, view, size, pictures["spherule"]),
            "PyMOL": pymol_command(options.structure, view, size, pictures["PyMOL"]),
        }
        runs = [{name: seconds(command) for name, command in commands.items()} for _ in range(options.runs)]
        best = {name: min(run[name] for run in runs) for name in commands}
        side_by_side({f"{name}, {best[name]:.2f} s": pictures[name] for name in commands}, size).save(options.output)
    print(f"{size[0]}x{size[1]}, best of {options.runs}: " + ", ".join(f"{name} {best[name]:.2f} s" for name in best))


if __name__ == "__main__":
    main()
