"""The `spherule` command."""

import os
import signal
import sys

from . import _native


def main(program: str | None = None) -> int:
    """Runs the command as the compiled program would. `program` starts it again, as a Slurm job must."""
    # Python's handler only takes a note for the interpreter, which does not run again until the command has ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # An output file would otherwise get the number of a closed standard stream, and messages with it.
    while (number := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(number, True)
    os.close(number)
    return _native.command(os.path.abspath(program or sys.argv[0]), ["spherule", *sys.argv[1:]])


def _installed_script() -> str | None:
    import importlib.metadata

    files = importlib.metadata.files("spherule") or []
    return next((str(file.locate()) for file in files if file.name in ("spherule", "spherule.exe")), None)


if __name__ == "__main__":
    sys.exit(main(_installed_script()))
