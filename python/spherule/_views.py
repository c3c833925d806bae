"""Many views of one scene, each with its camera."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import overload

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._display import display
from ._picture import Picture


@dataclass(frozen=True, eq=False)
class _Camera:
    number: int
    matrix: NDArray[np.float64]
    intrinsics: NDArray[np.float64]


class View(Picture):
    """A picture, and the camera that took it."""

    number: int
    """Its place among all of the scene's views, which its file would have in its name."""
    matrix: NDArray[np.float64]
    """4 x 4, from the camera's axes to the scene's. The camera looks along its -z, with y up."""
    intrinsics: NDArray[np.float64]
    """3 x 3: `[[fl_x, 0, cx], [0, fl_y, cy], [0, 0, 1]]`, in pixels from the picture's top left corner."""

    def __init__(self, rendering: _native.Rendering, camera: _Camera) -> None:
        super().__init__(rendering)
        self.number = camera.number
        self.matrix = camera.matrix.copy()
        self.intrinsics = camera.intrinsics.copy()


class Views(Sequence[View]):
    """What `views` returns. It holds the built scene, and renders a view each time that one is asked for."""

    def __init__(self, built: _native.Views, cameras: list[_Camera], quiet: bool, preview: bool) -> None:
        self._built = built
        self._cameras = cameras
        self._quiet = quiet
        self._preview = preview

    @classmethod
    def _of(cls, built: _native.Views, quiet: bool, preview: bool) -> "Views":
        cameras = [
            _Camera(number, np.array(matrix), np.array([[fl_x, 0, cx], [0, fl_y, cy], [0, 0, 1]]))
            for number, matrix, (fl_x, fl_y), (cx, cy) in built.cameras()
        ]
        return cls(built, cameras, quiet, preview)

    @property
    def matrices(self) -> NDArray[np.float64]:
        """The `matrix` of each view, N x 4 x 4. Nothing is rendered for it."""
        return np.array([camera.matrix for camera in self._cameras]).reshape(-1, 4, 4)

    @property
    def intrinsics(self) -> NDArray[np.float64]:
        """The `intrinsics` of each view, N x 3 x 3."""
        return np.array([camera.intrinsics for camera in self._cameras]).reshape(-1, 3, 3)

    def __len__(self) -> int:
        return len(self._cameras)

    @overload
    def __getitem__(self, index: int) -> View: ...
    @overload
    def __getitem__(self, index: slice) -> "Views": ...
    def __getitem__(self, index: int | slice) -> "View | Views":
        if isinstance(index, slice):
            return Views(self._built, self._cameras[index], self._quiet, self._preview)
        camera = self._cameras[index]
        with closing(display(self._quiet, self._preview)) as shown:
            return View(self._built.render(camera.number, shown), camera)

    def __repr__(self) -> str:
        return f"<spherule.Views, {len(self)} views>"
