#!/usr/bin/env python3
"""Time the installed module: an array against the command on its .npy file, and how soon Ctrl-C is heeded. Linux."""

import argparse
import json
import os
import resource
import signal
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import numpy as np

import spherule


def render_array(path: Path) -> None:
    """Prints the seconds of a render, and the peak of memory beyond the interpreter and its array."""
    points = np.load(path)
    render = spherule.render
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    start = time.perf_counter()
    render(points, size=(640, 360), samples=4, quiet=True).save(path.with_name("module.png"))
    print(json.dumps([time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before]))


def time_module(path: Path) -> tuple[float, int]:
    seconds, kibibytes = json.loads(subprocess.check_output([sys.executable, __file__, "--render", path]))
    return seconds, kibibytes


def time_command(binary: Path, path: Path) -> tuple[float, int]:
    flags = ["--size=640x360", "--samples=4", "--quiet", "-o", str(path.with_name("command.png"))]
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawn(binary, [str(binary), "render", str(path), *flags], os.environ), 0)
    assert status == 0
    return time.perf_counter() - start, usage.ru_maxrss


def time_ctrl_c(path: Path, delay: float) -> float:
    points = np.load(path)
    start = time.perf_counter()
    threading.Timer(delay, os.kill, [os.getpid(), signal.SIGINT]).start()
    try:
        spherule.render(points, samples=100_000, quiet=True)
    except KeyboardInterrupt:
        pass
    return time.perf_counter() - start - delay


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, nargs="?", default=Path(sys.executable).with_name("spherule"))
    parser.add_argument("--points", type=int, default=10_000_000)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--render", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.render:
        return render_array(options.render)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "points.npy"
        np.save(path, np.random.default_rng(1).random((options.points, 3)))
        runs = [(time_module(path), time_command(options.binary, path)) for _ in range(options.runs)]
        assert path.with_name("module.png").read_bytes() == path.with_name("command.png").read_bytes()
        for name, results in zip(["module", "command"], zip(*runs, strict=True), strict=True):
            seconds, kibibytes = min(results)
            print(f"{name:8}{seconds:6.2f} s{kibibytes / 1024:7.0f} MiB")
        # These shares of a run fall in loading, building and tracing.
        for share in (0.05, 0.3, 0.6, 2):
            print(f"Ctrl-C after {share * seconds:.2f} s took {time_ctrl_c(path, share * seconds):.2f} s")


if __name__ == "__main__":
    main()
