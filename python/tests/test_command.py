"""The wheel's `spherule` is the program."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import spherule
from support import PROGRAM, SCRIPT, SMALL_FLAGS


@pytest.mark.parametrize(
    ("words", "status"),
    [(["--version"], 0), (["render", "--help"], 0), (["info", "cover"], 0), (["info", "missing"], 1), (["-x"], 2)],
)
def test_it_says_and_returns_what_the_program_does(words: list[str], status: int) -> None:
    starts: list[list[str | Path]] = [[PROGRAM], [SCRIPT], [sys.executable, "-m", "spherule"]]
    runs = [subprocess.run([*start, *words], capture_output=True) for start in starts]
    assert {(run.returncode, run.stdout, run.stderr) for run in runs} == {(status, runs[0].stdout, runs[0].stderr)}


def test_it_starts_without_numpy() -> None:
    done = subprocess.run([sys.executable, "-X", "importtime", SCRIPT, "--version"], capture_output=True, text=True)
    assert done.stdout == f"spherule {spherule.__version__}\n"
    assert "numpy" not in done.stderr


def test_a_name_need_not_be_utf8() -> None:
    subprocess.run([SCRIPT, "render", "cover", *SMALL_FLAGS, "-o", b"\xff.png"], check=True)
    assert os.listdir(b".") == [b"\xff.png"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_saves_the_picture_so_far(number: int) -> None:
    words: list[str | Path] = [SCRIPT, "render", "cornell", "--size=32x32", "--samples=1000000"]
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr is not None
        next(line for line in process.stderr if "Mrays/s" in line)
        process.send_signal(number)
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == 128 + number
    assert os.listdir() == ["cornell.partial.png"]


def test_a_reader_that_leaves_ends_it_quietly() -> None:
    read, write = os.pipe()
    os.close(read)
    done = subprocess.run([SCRIPT, "schema"], stdout=write, stderr=subprocess.PIPE)
    os.close(write)
    assert (done.returncode, done.stderr) == (128 + signal.SIGPIPE, b"")


@pytest.mark.parametrize("start", [[SCRIPT], [sys.executable, "-m", "spherule"]])
def test_a_slurm_job_starts_the_command_and_not_python(start: list[str]) -> None:
    words = [*start, "submit", "cover", "--tasks=2", "--dry-run"]
    done = subprocess.run(words, capture_output=True, text=True, check=True)
    assert f"spherule={SCRIPT.resolve()}\n" in done.stdout
