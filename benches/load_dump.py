#!/usr/bin/env python3
"""Time loading one large LAMMPS dump in spherule and in OVITO, turn about. Needs `pip install ovito`."""

import argparse
import json
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
from ovito.io import import_file

BLOCK = 100_000


def write_dump(path: Path, atoms: int) -> None:
    """Random atoms at about the density of a metal, with numbers written as LAMMPS writes them."""
    side = (12.0 * atoms) ** (1 / 3)
    random = np.random.default_rng(1)
    with path.open("w") as file:
        file.write(f"ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n{atoms}\nITEM: BOX BOUNDS pp pp pp\n")
        file.write(f"0 {side}\n" * 3 + "ITEM: ATOMS id type x y z\n")
        for first in range(0, atoms, BLOCK):
            count = min(BLOCK, atoms - first)
            ids, types = np.arange(count) + first + 1, random.integers(1, 4, count)
            rows = np.column_stack([ids, types, random.random((count, 3)) * side])
            file.write(("%d %d %g %g %g\n" * count) % tuple(rows.ravel().tolist()))


def time_spherule(binary: Path, dump: Path) -> float:
    """The load time that a tiny render reports. It includes choosing radii and colours."""
    stats = dump.with_name("stats.json")
    options = ["--size", "16x16", "--samples", "1", "--quiet", "--stats-json", str(stats)]
    subprocess.run([binary, "render", dump, "-o", dump.with_name("out.png"), *options], check=True)
    return float(json.loads(stats.read_text())["load_s"])


def time_ovito(dump: Path, atoms: int) -> float:
    start = time.perf_counter()
    data = import_file(str(dump)).compute()
    seconds = time.perf_counter() - start
    assert data.particles.count == atoms
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="a release build of spherule")
    parser.add_argument("--atoms", type=int, default=10_000_000)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        dump = Path(folder) / "atoms.lammpstrj"
        write_dump(dump, options.atoms)
        ours, theirs = [], []
        for run in range(options.runs):
            # OVITO remembers what it has learnt of a file by its name.
            dump = dump.rename(dump.with_name(f"atoms-{chr(ord('a') + run)}.lammpstrj"))
            ours.append(time_spherule(options.binary.resolve(), dump))
            theirs.append(time_ovito(dump, options.atoms))
    print(f"{options.atoms} atoms, best of {options.runs}")
    print(f"spherule {min(ours):.2f} s, OVITO {min(theirs):.2f} s: {min(theirs) / min(ours):.1f} times as fast")


if __name__ == "__main__":
    main()
