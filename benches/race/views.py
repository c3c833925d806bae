#!/usr/bin/env python3
"""Time 100 views of a textured model at 512x512 beside Cycles at equal noise, each as one process. Needs numpy.

Noise is the relative variance between two seeds, in six views. Cycles gets the most samples that leave it no cleaner
than spherule. Both then write all views as PNG files, with no noise filter, and the whole processes are timed.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import textured_model
from make_scenes import write_scene
from race import BIAS_LIMITS, HERE, PEERS_HOME, Run, Summary, summary
from scene_io import read_pfm

TRIAL_VIEWS = 6


class Renderer:
    """A command that renders the views in a file."""

    def __init__(self, name: str, *command: str | Path) -> None:
        self.name, self.command = name, command

    def seconds(self, cameras: Path, pattern: str, samples: int, seed: int) -> float:
        out = cameras.with_name(f"{self.name}-{samples}-{seed}-{pattern}")
        options: list[str | Path] = [out, "--cameras", cameras, "--samples", str(samples), "--seed", str(seed)]
        began = time.perf_counter()
        subprocess.run([*self.command, *options], check=True, stdout=subprocess.DEVNULL)
        return time.perf_counter() - began

    def trial(self, cameras: Path, samples: int) -> Summary:
        """With a time of 1, its cost in `noise` is the variance."""
        runs = []
        for seed in range(2):
            self.seconds(cameras, "#.pfm", samples, seed)
            files = sorted(cameras.parent.glob(f"{self.name}-{samples}-{seed}-?.pfm"))
            runs.append(Run(0, 1, np.concatenate([read_pfm(file) for file in files]).astype(float)))
        return summary(runs)


def samples_for(noise: float, peer: Renderer, cameras: Path, start: int) -> tuple[int, Summary]:
    """The samples that give the peer this noise, by the power law through two counts, and the second's trial."""
    first = peer.trial(cameras, start).costs["noise"]
    other = round(start * first / noise)
    other += other == start
    second = peer.trial(cameras, other)
    power = np.clip(np.log(first / second.costs["noise"]) / np.log(other / start), 1, 1.5)
    return max(int(other * (second.costs["noise"] / noise) ** (1 / power)), 1), second


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--model", type=Path, help="a glTF file (default: a knot with three maps)")
    parser.add_argument("--variant", type=int, default=0, help="the seed of the knot")
    parser.add_argument("--views", type=int, default=100)
    parser.add_argument("--samples", type=int, default=16, help="spherule's")
    parser.add_argument("--need", type=float, default=0, help="fail below this ratio")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as name:
        scene, few, cameras = (Path(name, file) for file in ("scene.toml", "few.json", "all.json"))
        model = args.model.resolve() if args.model else Path(name, "knot.glb")
        if not args.model:
            textured_model.write(model, np.random.default_rng(args.variant))
        sun = {"type": "sun", "direction": [-0.4, -0.8, -0.45], "irradiance": 2, "angle": 10}
        write_scene(
            scene,
            [("mesh", {"file": str(model), "double_sided": True}), ("light", sun)],
            image={"width": 512, "height": 512},
            render={"max_depth": 12},
            background={"type": "gradient", "bottom": [0.25, 0.25, 0.25], "top": [0.5, 0.6, 0.75]},
        )
        command: list[str | Path] = [args.binary.resolve(), "render", scene, "--quiet"]
        for count, file in ((TRIAL_VIEWS, few), (args.views, cameras)):
            orbit: list[str | Path] = ["--orbit", str(count), "--write-cameras", file, "--samples", "1"]
            subprocess.run([*command, *orbit, "-o", file.with_name(f"{file.stem}-###.ppm")], check=True)
        ours = Renderer("spherule", *command, "-o")
        cycles = Renderer("cycles", PEERS_HOME / "cycles/bin/python", "-B", HERE / "peer_cycles_views.py", scene)

        own = ours.trial(few, args.samples)
        samples, theirs = samples_for(own.costs["noise"], cycles, few, args.samples)
        bias = np.max(np.abs(own.regions - theirs.regions) / (theirs.regions + 0.02))
        own_s, their_s = (
            ours.seconds(cameras, "###.png", args.samples, 0),
            cycles.seconds(cameras, "###.png", samples, 0),
        )
    print(
        f"{model.name}: {args.views} views {their_s / own_s:.1f}x sooner  bias {bias:.1%}  "
        f"({own_s:.1f} s at {args.samples} samples, Cycles {their_s:.1f} s at {samples})"
    )
    sys.exit(int(bias > BIAS_LIMITS["cycles"] or their_s / own_s < args.need))


if __name__ == "__main__":
    main()
