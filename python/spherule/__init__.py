"""A fast, reproducible CPU path tracer for spheres, molecules and meshes.

>>> picture = spherule.render("4hhb.pdb", size=(960, 540), color_by="chain")
>>> picture.save("haemoglobin.png")

`render` makes a picture, `movie` makes a movie, `views` makes a data set, and a `Figure` joins several things in each.
"""

from ._native import VERSION as __version__

# The `spherule` command starts here too, and should wait neither for NumPy nor for `typing`.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._errors import Error, Warning
    from ._figure import Figure, movie, render, views
    from ._flags import Flags
    from ._grid import Grid
    from ._picture import Picture
    from ._views import View, Views
else:
    _MODULES = {
        "Error": "._errors",
        "Figure": "._figure",
        "Flags": "._flags",
        "Grid": "._grid",
        "Picture": "._picture",
        "View": "._views",
        "Views": "._views",
        "Warning": "._errors",
        "movie": "._figure",
        "render": "._figure",
        "views": "._figure",
    }

    def __getattr__(name: str) -> object:
        import importlib

        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(_MODULES[name], __name__), name)

    def __dir__() -> list[str]:
        return __all__


__all__ = [
    "Error",
    "Figure",
    "Flags",
    "Grid",
    "Picture",
    "View",
    "Views",
    "Warning",
    "__version__",
    "movie",
    "render",
    "views",
]
