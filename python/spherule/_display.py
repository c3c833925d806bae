"""Progress, notes and warnings, where the user is looking."""

import html
import os
import shutil
import sys
import time
import warnings
from typing import Any

from ._errors import Warning

# Seconds before a bar appears, and between its steps.
_DELAY = 0.25
_BAR_WIDTH = 28


class Display:
    """Notes and warnings with no bar, as suits a log."""

    shows_pictures = False

    def __init__(self, quiet: bool) -> None:
        self._quiet = quiet
        self._due = time.monotonic() + _DELAY

    def progress(self, share: float, words: str) -> None:
        if not self._quiet and time.monotonic() >= self._due:
            self._due = time.monotonic() + _DELAY
            self._draw(share, words)

    def note(self, text: str) -> None:
        if not self._quiet and sys.stderr is not None:
            self._make_room()
            print(f"note: {text}", file=sys.stderr)

    def warn(self, text: str) -> None:
        self._make_room()
        warnings.warn(text, Warning, stacklevel=_levels_to_caller())

    def preview(self, png: bytes) -> None:
        """Shows the picture so far, if it `shows_pictures`."""

    def close(self) -> None:
        self._make_room()

    def _draw(self, share: float, words: str) -> None:
        pass

    def _make_room(self) -> None:
        pass


class _Terminal(Display):
    _drawn = 0

    def _draw(self, share: float, words: str) -> None:
        bar = ("#" * int(share * _BAR_WIDTH)).ljust(_BAR_WIDTH, "-")
        line = f"{bar} {words}"[: shutil.get_terminal_size().columns - 1]
        print("\r" + line.ljust(self._drawn), end="", file=sys.stderr, flush=True)
        self._drawn = len(line)

    def _make_room(self) -> None:
        if self._drawn:
            print("\r" + " " * self._drawn, end="\r", file=sys.stderr, flush=True)
            self._drawn = 0


class _Notebook(Display):
    shows_pictures = True

    def __init__(self, quiet: bool) -> None:
        super().__init__(quiet)
        self._outputs: dict[str, Any] = {}

    def preview(self, png: bytes) -> None:
        self._show("preview", {"image/png": png})

    def close(self) -> None:
        for name in self._outputs:
            self._show(name, {"text/html": "", "text/plain": ""})

    def _draw(self, share: float, words: str) -> None:
        bar = f'<progress value="{share:.3f}"></progress> {html.escape(words)}'
        self._show("bar", {"text/html": bar, "text/plain": words})

    def _show(self, name: str, forms: dict[str, Any]) -> None:
        if name in self._outputs:
            self._outputs[name].update(forms, raw=True)
        else:
            self._outputs[name] = sys.modules["IPython.display"].display(forms, raw=True, display_id=True)


def display(quiet: bool, preview: bool) -> Display:
    """The display for this process. In a terminal, a preview takes the place of the bar."""
    shell = sys.modules["IPython"].get_ipython() if "IPython.display" in sys.modules else None
    if hasattr(shell, "kernel"):
        return _Notebook(quiet)
    is_terminal = sys.stderr is not None and sys.stderr.isatty()
    return _Terminal(quiet) if is_terminal and not preview else Display(quiet)


def _levels_to_caller() -> int:
    """The `stacklevel` at which a warning names the user's line."""
    frame = sys._getframe(1)
    level = 1
    while frame.f_back and os.path.dirname(frame.f_code.co_filename) == os.path.dirname(__file__):
        frame = frame.f_back
        level += 1
    return level
