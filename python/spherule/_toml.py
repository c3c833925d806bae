"""Python's values as a scene file spells them."""

import json
import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from ._errors import Error


def assignments(keys: Mapping[str, Any], table: str = "") -> list[str]:
    """A `KEY=VALUE` override for each of `keys` that is not None."""
    prefix = f"{table}." if table else ""
    return [f"{prefix}{key}={spell(value)}" for key, value in keys.items() if value is not None]


def spell(value: Any) -> str:
    """`value` in TOML."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return repr(value)
    if isinstance(value, str | bytes | os.PathLike):
        # JSON's escapes are TOML's, which has one more control character.
        return json.dumps(os.fsdecode(value), ensure_ascii=False).replace("\x7f", "\\u007f")
    if isinstance(value, Mapping):
        pairs = (f"{spell(str(key))} = {spell(item)}" for key, item in value.items() if item is not None)
        return "{" + ", ".join(pairs) + "}"
    if np.iterable(value):
        return "[" + ", ".join(map(spell, value)) + "]"
    raise Error(f"a scene cannot hold {value!r}\nhelp: give numbers, text, lists and dicts", "Scene")
