"""The module as a guest in a process: Ctrl-C, threads, `fork`, panics and the terminal."""

import contextlib
import multiprocessing
import os
import pty
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import spherule
from spherule import _display, _native
from support import assert_same, cloud, python, render

ENDLESS = 1_000_000


def interrupt_once_tracing(monkeypatch: pytest.MonkeyPatch) -> None:
    """Another thread presses Ctrl-C, which it can do only if the render has let go of the interpreter."""
    due = threading.Event()
    monkeypatch.setattr(_display.Display, "progress", lambda _, share, words: due.set() if share > 0 else None)

    def press() -> None:
        due.wait()
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=press, daemon=True).start()


def test_ctrl_c_stops_a_render_and_writes_nothing(monkeypatch: pytest.MonkeyPatch) -> None:
    interrupt_once_tracing(monkeypatch)
    with pytest.raises(KeyboardInterrupt):
        render("cover", samples=ENDLESS, output="a.png")
    assert os.listdir() == []
    assert render("cover").samples == 4


def test_ctrl_c_saves_a_checkpoint(monkeypatch: pytest.MonkeyPatch) -> None:
    interrupt_once_tracing(monkeypatch)
    with pytest.raises(KeyboardInterrupt):
        render("cover", samples=ENDLESS, checkpoint="a.checkpoint")
    assert os.listdir() == ["a.checkpoint"]


def test_ctrl_c_stops_a_movie(monkeypatch: pytest.MonkeyPatch) -> None:
    interrupt_once_tracing(monkeypatch)
    with pytest.raises(KeyboardInterrupt):
        spherule.movie(list(cloud(3, 50, 3)), size=(96, 64), samples=ENDLESS)
    assert not Path("frame_0000.png").exists()


def test_ctrl_c_does_not_wait_for_loading_or_building() -> None:
    """The workers are still busy after the call has ended, on an array that is gone, and Python exits cleanly."""
    python("""
        import os, signal, numpy, spherule
        from spherule import _display

        def press(self, share, words):
            assert words.startswith("loading and building")
            os.kill(os.getpid(), signal.SIGINT)

        points = numpy.random.default_rng(1).random((10_000_000, 3), "f4")
        _display.Display.progress = press
        threads = len(os.listdir("/proc/self/task"))
        try:
            spherule.render(points, threads=1)
        except KeyboardInterrupt:
            del points
            assert len(os.listdir("/proc/self/task")) > threads
        else:
            raise AssertionError("it was not interrupted")
    """)


def small_picture(seed: int) -> Any:
    return np.asarray(render(list(cloud(2, 100, 3)), seed=seed, frame=1, quiet=True))


def test_threads_render_side_by_side() -> None:
    with ThreadPoolExecutor(4) as pool:
        assert_same(list(pool.map(small_picture, range(8))), [small_picture(seed) for seed in range(8)])


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_it_works_after_fork() -> None:
    expected = [small_picture(seed) for seed in range(4)]
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert_same(pool.map_async(small_picture, range(4)).get(300), expected)


def test_a_panic_is_an_error() -> None:
    with pytest.raises(spherule.Error, match="internal error: a test asked for this"):
        _native.panic_on_a_worker()
    assert render("cover").samples == 4


def in_terminal(call: str) -> str:
    ours, theirs = pty.openpty()
    with subprocess.Popen([sys.executable, "-c", f"import spherule; spherule.{call}"], stderr=theirs) as process:
        os.close(theirs)
        shown = b""
        with contextlib.suppress(OSError):
            while more := os.read(ours, 65536):
                shown += more
    os.close(ours)
    assert process.returncode == 0, shown
    return shown.decode()


def test_a_terminal_shows_progress_and_a_log_does_not() -> None:
    shown = in_terminal("render('cornell', size=(32, 32), time=2)")
    assert "Mrays/s" in shown
    assert shown.endswith(" \r")
    assert in_terminal("render('cornell', size=(32, 32), time=1, quiet=True)") == ""
    assert "▀" in in_terminal("render('cornell', size=(32, 32), samples=4, preview=True)")
    assert python("import spherule; spherule.render('cornell', size=(32, 32), time=1)").stderr == ""
