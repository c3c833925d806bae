"""What the module raises and warns with."""

from pathlib import Path


class Error(Exception):
    """Bad input, or work that failed. The message says what is wrong, where, and what to do next.

    `kind` is `NotFound`, `Io`, `Scene`, `Data`, `Unsupported`, `Ambiguous`, `Limit` or `Other`.
    `file` and `line` are those at fault, if known.
    """

    __module__ = "spherule"

    def __init__(self, message: str, kind: str = "Data", file: Path | None = None, line: int | None = None) -> None:
        super().__init__(message)
        self.kind = kind
        self.file = file
        self.line = line


class Warning(UserWarning):
    """Something is wrong with the input, or is left out of the picture."""

    __module__ = "spherule"
