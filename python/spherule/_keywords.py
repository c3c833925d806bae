"""Keywords as the words of a command line, which the program's own parser then reads."""

import datetime
import difflib
import inspect
import os
import re
import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, TypeVar

import numpy as np

from . import _native, _toml
from ._errors import Error

_FLAGS = {flag.name.replace("-", "_"): flag for flag in _native.flags()}
# `color_bar=False` for `--no-color-bar`.
_OPPOSITES = {name[3:]: name for name in _FLAGS if name.startswith("no_")}
# A list repeats these flags, and is one value of any other.
_REPEATED = ("set", "text", "show", "select", "hide")
_COLOR_HELP = "One colour for all, as a name, #rrggbb or linear R,G,B; or an sRGB row or #rrggbb for each"
_KEYWORDS = {*_FLAGS, *_OPPOSITES, "color"}

_Documented = TypeVar("_Documented", bound=Callable[..., Any])


def check(keywords: Iterable[str]) -> None:
    """Refuses a keyword that is no flag."""
    for keyword in keywords:
        if keyword not in _KEYWORDS:
            nearest = difflib.get_close_matches(keyword, _KEYWORDS, 1)
            advice = f"did you mean {nearest[0]!r}?" if nearest else "`help(spherule.render)` lists them"
            raise TypeError(f"there is no keyword {keyword!r}; {advice}")


def request(keywords: Mapping[str, Any]) -> _native.Request:
    """What `spherule render` makes of the flags that `keywords` stand for."""
    words = [word for keyword, value in keywords.items() if value is not None for word in _words(keyword, value)]
    try:
        return _native.Request(words)
    except Error as error:
        message = re.sub(r"--([a-z-]+)(?: <[^>]*>)?", lambda flag: flag[1].replace("-", "_"), str(error))
        raise Error(message, error.kind) from None


def overrides(value: Any) -> list[str]:
    """The `KEY=VALUE` words of the keyword `set`."""
    return _texts("set", value)


def documented(function: _Documented) -> _Documented:
    """Adds every keyword, with its flag's help, to a docstring."""
    entries = {}
    for keyword, flag in _FLAGS.items():
        form = " | ".join(flag.choices) or flag.value_name or "bool"
        entries[f"{keyword} : {form}"] = re.sub(r"--([a-z-]+)", lambda it: f"`{it[1].replace('-', '_')}`", flag.help)
    for keyword, opposite in _OPPOSITES.items():
        entries.setdefault(f"{keyword} : bool", f"False is `{opposite}`")
    entries["color : COLOR"] = _COLOR_HELP
    lines = [f"{head}\n{textwrap.indent(textwrap.fill(text, 96), '    ')}" for head, text in entries.items()]
    function.__doc__ = "\n".join([inspect.cleandoc(function.__doc__ or ""), "\nKeywords\n--------", *lines])
    return function


def _words(keyword: str, value: Any) -> Iterator[str]:
    flag = _FLAGS.get(keyword)
    if flag is None or flag.value_name is None:
        if not isinstance(value, int | np.bool_ | np.integer):
            raise Error(f"{keyword} is True or False, not {value!r}", "Scene")
        switch = flag if value else _FLAGS.get(_OPPOSITES.get(keyword, ""))
        if switch:
            yield f"--{switch.name}"
        return
    for text in _texts(keyword, value):
        yield f"--{flag.name}={text}"


def _texts(keyword: str, value: Any) -> list[str]:
    """The flag's value, for each time that it is given."""
    if isinstance(value, str | bytes | os.PathLike):
        return [os.fsdecode(value)]
    if keyword == "set" and isinstance(value, Mapping):
        return _toml.assignments(value)
    if keyword == "frames" and isinstance(value, range):
        if not value or value.step < 0:
            raise Error(f"frames={value!r} is empty or runs backwards", "Scene")
        return [f"{value[0]}..{value[-1]}:{value.step}"]
    if isinstance(value, datetime.timedelta):
        return [str(value.total_seconds())]
    if not np.iterable(value):
        return [str(value.item() if isinstance(value, np.generic) else value)]
    items = [text for item in value for text in _texts(keyword, item)]
    if not items and keyword not in (*_REPEATED, "cut"):
        raise Error(f"{keyword} is empty\nhelp: None leaves a keyword out", "Scene")
    if keyword in _REPEATED or keyword == "cut" and all(map(np.iterable, value)):
        return items
    return [("/" if keyword == "shard" else ",").join(items)]
