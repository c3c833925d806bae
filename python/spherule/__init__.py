"""A fast, reproducible CPU path tracer for spheres, molecules and meshes.

>>> picture = spherule.render("4hhb.pdb", size=(960, 540), color_by="chain")
>>> picture.save("haemoglobin.png")

`render` makes a picture, `movie` makes a movie, and a `Figure` joins several things in either.
"""

from ._native import VERSION as __version__

# The `spherule` command starts here too, and should wait neither for NumPy nor for `typing`.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._errors import Error, Warning
    from ._figure import Figure, movie, render
    from ._flags import Flags
    from ._grid import Grid
    from ._picture import Picture
else:
    _MODULES = {
        "Error": "._errors",
        "Figure": "._figure",
        "Flags": "._flags",
        "Grid": "._grid",
        "Picture": "._picture",
        "Warning": "._errors",
        "movie": "._figure",
        "render": "._figure",
    }

    def __getattr__(name: str) -> object:
        import importlib

        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(_MODULES[name], __name__), name)

    def __dir__() -> list[str]:
        return __all__


__all__ = ["Error", "Figure", "Flags", "Grid", "Picture", "Warning", "__version__", "movie", "render"]
