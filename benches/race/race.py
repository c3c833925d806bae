#!/usr/bin/env python3
"""Race spherule against its peers, turn by turn in one run. Needs numpy; setup.sh installs the peers.

Each ratio says how many times better spherule is than the peer:
  speed   rendering the same number of samples
  noise   rendering to the same noise (relative variance between two seeds, times seconds)
  start   loading the scene and building its BVH
`bias` is the largest relative difference from the peer's picture among 6 x 6 regions.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np

from scene_io import Array, read_pfm

HERE = Path(__file__).resolve().parent
PEERS_HOME = Path(os.environ.get("RACE_HOME", Path.home() / ".cache/spherule-race"))
SCENES = ["cover", "cornell", "particles", "mesh", "protein", "galaxy", "pipes", "outdoors"]
# The drivers of the others take no sky map.
ONLY_FOR = {"outdoors": ["mitsuba", "cycles"]}
# Above this the two drew different pictures, and no ratio counts. Only embree has the same fuzzy metal.
BIAS_LIMITS = {"embree": 0.015, "mitsuba": 0.03, "ospray": 0.03, "cycles": 0.03}
RATIOS = ["speed", "noise", "start"]


class Run(NamedTuple):
    start_s: float
    render_s: float
    image: Array


class Summary(NamedTuple):
    costs: dict[str, float]
    regions: Array


def render(name: str, scene: Path, options: list[str], binary: Path) -> Run:
    """One run of spherule or a peer."""
    out, stats = scene.with_name("out.pfm"), scene.with_name("stats.json")
    if name == "spherule":
        began = time.perf_counter()
        subprocess.run([binary, "render", scene, "-o", out, "--quiet", "--stats-json", stats, *options], check=True)
        wall, times = time.perf_counter() - began, json.loads(stats.read_text())
        if sum(times[f"{phase}_s"] for phase in ("load", "build", "render", "write")) < 0.9 * wall - 0.1:
            sys.exit(f"the reported times leave out part of the {wall:.2f} s that the run took")
    else:
        command: list[str | Path] = [
            PEERS_HOME / name / "bin/python",
            "-B",
            HERE / f"peer_{name}.py",
            scene,
            out,
            *options,
        ]
        times = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout.splitlines()[-1])
    return Run(times.get("load_s", 0) + times["build_s"], times["render_s"], read_pfm(out).astype(float))


def summary(runs: list[Run]) -> Summary:
    starts, renders, images = zip(*runs, strict=True)
    if np.array_equal(images[0], images[1]):
        sys.exit("two seeds gave the same picture")
    mean = np.mean(images, axis=0)
    variance = np.mean(np.var(images[:2], axis=0, ddof=1) / (np.mean(images[:2], axis=0) ** 2 + 0.01))
    regions = np.array([[cell.mean((0, 1)) for cell in np.array_split(band, 6, 1)] for band in np.array_split(mean, 6)])
    return Summary({"start": min(starts), "speed": min(renders), "noise": variance * min(renders)}, regions)


def need(text: str) -> tuple[str, float]:
    ratio, least = text.split("=")
    if ratio not in RATIOS:
        raise argparse.ArgumentTypeError(f"the ratios are {', '.join(RATIOS)}")
    return ratio, float(least)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--peers", nargs="+", default=["embree"], choices=list(BIAS_LIMITS))
    parser.add_argument("--scenes", nargs="+", default=SCENES, choices=SCENES)
    parser.add_argument("--variant", type=int, default=0, help="the seed of the scenes' geometry")
    parser.add_argument("--rounds", type=int, default=3, choices=range(2, 21), metavar="N")
    parser.add_argument(
        "--need", nargs="+", default=[], type=need, metavar="RATIO=X", help="fail below this, as in speed=3"
    )
    parser.add_argument("--simd", default="auto", help="the instruction set, for spherule alone")
    parser.add_argument("--sky", type=Path, help="a map to use in outdoors")
    for name in ("--threads", "--samples", "--size"):
        parser.add_argument(name)
    args = parser.parse_args()
    options = [
        word
        for name in ("threads", "samples", "size")
        if getattr(args, name)
        for word in (f"--{name}", getattr(args, name))
    ]
    for peer in args.peers:
        if not (PEERS_HOME / peer / "ready").exists():
            sys.exit(f"{peer} is not installed: run {HERE / 'setup.sh'} {peer}")

    short = False
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([sys.executable, "-B", HERE / "make_scenes.py", folder, "--seed", str(args.variant)], check=True)
        if args.sky:
            sky = Path(shutil.copy(args.sky, Path(folder, f"sky{args.sky.suffix}")))
            outdoors = Path(folder, "outdoors.toml")
            outdoors.write_text(outdoors.read_text().replace("outdoors.pfm", sky.name))
        for scene in args.scenes:
            peers = [peer for peer in args.peers if peer in ONLY_FOR.get(scene, args.peers)]
            if not peers:
                print(f"{scene:9} needs {' or '.join(ONLY_FOR[scene])}", flush=True)
                continue
            runs: dict[str, list[Run]] = {name: [] for name in ("spherule", *peers)}
            for seed in range(args.rounds):
                for name, done in runs.items():
                    words = [*options, "--seed", str(seed), *(["--simd", args.simd] if name == "spherule" else [])]
                    done.append(render(name, Path(folder, f"{scene}.toml"), words, args.binary.resolve()))
            ours = summary(runs["spherule"])
            for peer in peers:
                theirs = summary(runs[peer])
                ratios = {key: theirs.costs[key] / max(ours.costs[key], 1e-12) for key in RATIOS}
                bias = np.max(np.abs(ours.regions - theirs.regions) / (theirs.regions + 0.02))
                short |= not (bias <= BIAS_LIMITS[peer] and all(ratios[key] >= least for key, least in args.need))
                figures = "  ".join(f"{key} {ratio:5.2f}x" for key, ratio in ratios.items())
                times = f"{ours.costs['speed']:.2f} s, {theirs.costs['speed']:.2f} s"
                print(f"{scene:9} vs {peer:7}  {figures}  bias {bias:.1%}  ({times})", flush=True)
    sys.exit(int(short))


if __name__ == "__main__":
    main()
