#!/usr/bin/env python3
"""How soon the default command gives a clean figure, against another build: figures.py NEW OLD [WORD...]. Needs numpy.

`time` is how many times sooner NEW finishes the whole command. `error` is the RMS distance, in 8-bit codes, from the
same build's raw picture at 1,024 samples, so blur counts as much as noise. It is taken on a strip across the picture.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import make_scenes
from scene_io import Array

WIDTH = 1920
STRIP = range(500, 524)
# Two estimates of one error differ by about this much.
TOLERANCE = 1.03
FIGURES = {
    "protein": ["protein.ply"],
    "sticks": ["chain.xyz", "--style", "ball-and-stick"],
    "glass": ["chain.xyz", "--set", 'particles.material={ type = "glass" }'],
    "metal": ["particles.ply"],
    "galaxy": ["galaxy.ply"],
    "mesh": ["mesh.ply", "--floor"],
}


def write_inputs(folder: Path, variant: int) -> None:
    """The race's data files, and a coiled chain of atoms."""
    rng = np.random.default_rng(variant)
    for make in (make_scenes.protein, make_scenes.particles, make_scenes.galaxy, make_scenes.mesh):
        make(folder, rng)
    atoms = [np.zeros(3)]
    while len(atoms) < 600:
        # Of a few steps, the one that keeps clear of the rest and near the middle.
        steps = rng.normal(size=(16, 3))
        places = atoms[-1] + 1.45 * steps / np.linalg.norm(steps, axis=1, keepdims=True)
        room = np.linalg.norm(places[:, None] - np.array(atoms[:-1] or [np.full(3, 9.0)]), axis=2).min(axis=1)
        atoms.append(places[np.argmax(np.minimum(room, 2.3) - 0.02 * np.linalg.norm(places, axis=1))])
    rows = (f"{rng.choice(list('CCCNO'))} {x:.3f} {y:.3f} {z:.3f}\n" for x, y, z in atoms)
    (folder / "chain.xyz").write_text(f"{len(atoms)}\n\n{''.join(rows)}")


def render(binary: Path, words: list[str], folder: Path, output: str) -> float:
    """The seconds that it takes."""
    began = time.perf_counter()
    subprocess.run([binary, "render", *words, "--quiet", "-o", output], cwd=folder, check=True)
    return time.perf_counter() - began


def strip(binary: Path, words: list[str], folder: Path) -> Array:
    """The codes of the strip. A crop has the pixels of the whole picture."""
    render(binary, [*words, f"--crop=0,{STRIP.start},{WIDTH},{len(STRIP)}"], folder, "strip.ppm")
    return np.frombuffer((folder / "strip.ppm").read_bytes()[-3 * WIDTH * len(STRIP) :], np.uint8).astype(float)


def measure(binary: Path, words: list[str], folder: Path) -> tuple[float, float]:
    """The seconds of the default command, and the error of its picture."""
    has_filter = b"--degrain" in subprocess.run([binary, "render", "--help"], capture_output=True, check=True).stdout
    truth = strip(binary, [*words, "--samples=1024", "--seed=9", *["--no-degrain"] * has_filter], folder)
    error = float(np.sqrt(np.mean((strip(binary, words, folder) - truth) ** 2)))
    return render(binary, words, folder, "figure.png"), error


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("new", type=Path)
    parser.add_argument("old", type=Path)
    parser.add_argument("words", nargs="*", help=f"only these of {', '.join(FIGURES)}")
    parser.add_argument("--files", type=Path, nargs="+", help="data files, in place of the usual figures")
    parser.add_argument("--variant", type=int, default=0, help="makes other data")
    parser.add_argument("--need", type=float, default=0, help="the least geometric mean of the time ratios")
    args = parser.parse_args()
    if unknown := set(args.words) - set(FIGURES):
        parser.error(f"there is no figure called {min(unknown)}")
    figures = {file.name: [str(file.resolve())] for file in args.files or []}
    ratios = []
    is_clean = True
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if not figures:
            write_inputs(folder, args.variant)
            figures = {word: FIGURES[word] for word in args.words or FIGURES}
        for figure, words in figures.items():
            new_time, new_error = measure(args.new.resolve(), words, folder)
            old_time, old_error = measure(args.old.resolve(), words, folder)
            ratios.append(old_time / new_time)
            is_clean &= new_error <= TOLERANCE * old_error
            times = f"{ratios[-1]:5.2f}x ({new_time:.1f} s, {old_time:.1f} s)"
            print(f"{figure:10} time {times}  error {new_error:.2f}, {old_error:.2f}", flush=True)
    mean = np.exp(np.mean(np.log(ratios)))
    print(f"{mean:.2f}x sooner" + ("" if is_clean else ", but with more error"))
    sys.exit(int(not is_clean or mean < args.need))


if __name__ == "__main__":
    main()
