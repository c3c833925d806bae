"""The keywords' types, for editors and type checkers. A test holds them to the flags of `spherule render`."""

import datetime
import os
from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypedDict

from numpy.typing import ArrayLike

FilePath = str | os.PathLike[str]
Duration = str | float | datetime.timedelta
Numbers = str | ArrayLike
Names = str | int | Sequence[str | int]


class Flags(TypedDict, total=False):
    """The keywords of `render`, `movie` and `Figure`. None leaves one out."""

    preview: bool | None
    quiet: bool | None
    stats_json: FilePath | None
    frame: int | None
    topology: FilePath | None
    assembly: str | int | None
    set: Mapping[str, Any] | str | Sequence[str] | None

    size: Numbers | None
    crop: Numbers | None
    samples: int | None
    max_depth: int | None
    seed: int | None
    integrator: Literal["path", "normals", "ao"] | None
    clamp: float | None
    exposure: float | None
    tone_map: Literal["none", "filmic", "agx", "neutral"] | None
    transfer: Literal["srgb", "gamma2", "linear"] | None
    bit_depth: Literal[8, 16] | None
    quality: int | None
    transparent: bool | None
    layers: bool | None
    degrain: bool | None
    no_degrain: bool | None
    denoise: bool | None

    view: str | None
    azimuth: float | None
    elevation: float | None
    zoom: float | None
    projection: Literal["perspective", "orthographic", "angular"] | None
    up: Numbers | None
    turntable: int | None
    background: Numbers | None
    env: FilePath | None
    env_rotation: float | None
    env_strength: float | None
    floor: bool | None
    animation: str | int | None
    variant: str | int | None

    style: Literal["spheres", "ball-and-stick", "sticks", "cartoon", "surface", "polyhedra", "arrows"] | None
    show: str | Sequence[str] | None
    select: str | Sequence[str] | None
    hide: str | Sequence[str] | None
    focus: str | None
    color: str | ArrayLike | None
    color_by: str | ArrayLike | None
    color_map: str | None
    color_range: Numbers | None
    color_bar: bool | None
    no_color_bar: bool | None
    radius: float | ArrayLike | None
    radius_scale: float | None
    opacity: float | None
    iso: float | None
    types: Names | None
    elements: Names | None
    chains: Names | None
    hide_water: bool | None
    cut: Numbers | None
    cell: bool | None
    no_cell: bool | None
    repeat: Numbers | None

    legend: bool | None
    axes: bool | None
    scale_bar: bool | None
    text: str | Sequence[str] | None
    text_corner: Literal["top-left", "top-right", "bottom-left", "bottom-right"] | None
    label: str | None
    outline: bool | None
    dpi: float | None
    font_size: float | None

    whole: bool | None
    no_whole: bool | None
    center: str | None
    fit: str | None
    smooth: int | None
    arrows: str | ArrayLike | None

    orbit: int | None
    cameras: FilePath | ArrayLike | None
    write_cameras: FilePath | None

    frames: str | range | None
    fps: float | None
    checkpoint: FilePath | None
    checkpoint_every: Duration | None
    time: Duration | None
    noise: float | None
    shard: str | tuple[int, int] | None

    threads: int | None
    tile: Numbers | None
    simd: str | None
