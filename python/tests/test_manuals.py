"""Stubs, docstrings, the manual and the notebook keep up with the program."""

import re
import subprocess
import sys
import typing
from pathlib import Path
from typing import Any

import nbformat
import pytest
from nbclient import NotebookClient

import spherule
from spherule import _native
from support import command

ROOT = Path(__file__).parents[2]


def keywords() -> set[str]:
    flags = re.findall(r"^ {2,6}(?:-\w, )?--([a-z-]+)", command("render", "--help").stdout, re.MULTILINE)
    names = {flag.replace("-", "_") for flag in flags} - {"help", "output", "format"}
    return names | {name.removeprefix("no_") for name in names} | {"color"}


def test_the_types_have_every_flag_and_choice() -> None:
    hints = typing.get_type_hints(spherule.Flags)
    assert set(hints) == keywords()
    for flag in _native.flags():
        if flag.choices:
            literal = typing.get_args(hints[flag.name.replace("-", "_")])[0]
            assert [str(choice) for choice in typing.get_args(literal)] == flag.choices


@pytest.mark.parametrize("function", [spherule.render, spherule.movie, spherule.views, spherule.Figure])
def test_the_docstrings_have_every_flag(function: Any) -> None:
    assert set(re.findall(r"^(\w+) : .*\n    \S", function.__doc__, re.MULTILINE)) == keywords() | {"output"}


def test_a_type_checker_sees_the_keywords() -> None:
    Path("user.py").write_text(
        "import spherule\nspherule.render('a', samples=4).save('b')\nspherule.render('a', x=4)\n"
    )
    done = subprocess.run([sys.executable, "-m", "mypy", "--strict", "user.py"], capture_output=True, text=True)
    assert re.findall(r"user.py:(\d): error", done.stdout) == ["3"], done.stdout


def test_the_stub_is_that_of_the_compiled_module() -> None:
    subprocess.run([sys.executable, "-m", "mypy.stubtest", "spherule._native"], check=True)


def test_the_example_notebook_runs_and_shows_its_pictures() -> None:
    notebook = nbformat.read(ROOT / "python/example.ipynb", 4)
    NotebookClient(notebook, timeout=600).execute()
    results = [output for cell in notebook.cells for output in cell.get("outputs", []) if "execution_count" in output]
    assert sum("image/png" in result.data for result in results) == 3


def test_a_notebook_shows_progress_and_previews_and_then_clears_them() -> None:
    updates = []

    class Client(NotebookClient):  # type: ignore[misc]
        def process_message(self, message: Any, *place: Any) -> Any:
            updates.append(message["content"].get("data", {}))
            return super().process_message(message, *place)

    cell = nbformat.v4.new_code_cell(
        "import spherule; spherule.render('cornell', size=(32, 32), time=2, preview=True);"
    )
    Client(nbformat.v4.new_notebook(cells=[cell]), timeout=600).execute()
    assert any("<progress" in data.get("text/html", "") for data in updates)
    assert any("image/png" in data for data in updates)
    assert not any(text for output in cell.outputs for text in output.data.values())
