"""What the tests share. Their truth is the command, on a file of the same data."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

import spherule

SCRIPT = Path(sys.executable).with_name("spherule")
# The compiled program, where there is one to compare with.
PROGRAM = os.environ.get("SPHERULE_PROGRAM", SCRIPT)
SMALL: dict[str, Any] = {"size": (96, 64), "samples": 4}
SMALL_FLAGS = ["--size=96x64", "--samples=4"]

PDB = """\
CRYST1   12.000   12.000   12.000  90.00  90.00  90.00 P 1           1
ATOM      1  N   GLY A   1       2.000   2.000   2.000  1.00 10.00           N
ATOM      2  CA  GLY A   1       3.500   2.000   2.000  1.00 20.00           C
ATOM      3  C   GLY A   1       4.000   3.375   2.000  1.00 30.00           C
ATOM      4  O   GLY A   1       3.250   4.375   2.000  1.00 40.00           O
ATOM      5  SG  CYS B   2       7.000   7.000   6.000  1.00 50.00           S
HETATM    6 FE   HEM B   3       7.000   7.000  10.000  1.00 60.00          FE
HETATM    7  O   HOH B   4       9.000   3.000   8.000  1.00 70.00           O
CONECT    5    6
END
"""


def cloud(*shape: int) -> NDArray[np.float64]:
    """Coordinates that every float type holds exactly."""
    return np.random.default_rng(1).integers(0, 160, shape or (200, 3)) / 8


def command(*words: object) -> subprocess.CompletedProcess[str]:
    done = subprocess.run([PROGRAM, *map(str, words)], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done


def pixels(path: str | Path) -> NDArray[np.uint8]:
    return np.asarray(Image.open(path))


def drawn(*words: object) -> NDArray[np.uint8]:
    """The command's small picture."""
    command("render", *SMALL_FLAGS, *words, "-o", "command.png")
    return pixels("command.png")


def render(data: Any, **flags: Any) -> spherule.Picture:
    return spherule.render(data, **SMALL | flags)


def assert_same(found: Any, expected: Any) -> None:
    assert np.ptp(np.asarray(expected)) > 0
    np.testing.assert_array_equal(np.asarray(found), np.asarray(expected))


def python(source: str, **options: Any) -> subprocess.CompletedProcess[str]:
    """Runs `source` in an interpreter of its own, which must end well."""
    words = [sys.executable, "-c", textwrap.dedent(source)]
    done = subprocess.run(words, capture_output=True, text=True, timeout=300, **options)
    assert done.returncode == 0, done.stderr
    return done
