"""Pictures and movies of data."""

import copy
import os
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any, Self, TypeVar, Unpack

from numpy.typing import ArrayLike

from . import _keywords, _looks, _toml
from ._arrays import as_array
from ._data import Description, Frames, Particles, Points, Triangles
from ._display import Display, display
from ._errors import Error
from ._flags import FilePath, Flags
from ._picture import Picture
from ._recognise import recognise
from ._views import Views

_Outcome = TypeVar("_Outcome")
_Source = TypeVar("_Source")


@_keywords.documented
def render(data: Any, output: FilePath | None = None, **flags: Unpack[Flags]) -> Picture:
    """Renders `data`, as `spherule render` would, and writes a file only if `output` names one.

    `data` is a path, a built-in scene's name, an (N, 3) or (N, 4) array, a mapping or data frame of columns, ASE
    `Atoms`, an MDAnalysis `Universe` or `AtomGroup`, a `trimesh.Trimesh`, or a sequence of frames.

    Each flag of the command is a keyword. Numbers with commas between them are a tuple, and `set` is a dict.
    `radius`, `color`, `color_by` and `arrows` also take an array, with an entry for each particle.
    """
    return _Passing(data, **flags).render(output)


@_keywords.documented
def movie(data: Any, output: FilePath | None = None, **flags: Unpack[Flags]) -> Path:
    """Renders every frame of `data` to `output`, an .mp4 file or a pattern such as frame_####.png, and returns that.

    `data` is a path, an (F, N, 3) or (F, N, 4) array, a `Universe` or `AtomGroup`, or a sequence of what `render`
    takes. With `turntable`, one frame is enough. `radius`, `color` and `color_by` may have a row for each frame.
    """
    return _Passing(data, **flags).movie(output)


@_keywords.documented
def views(data: Any, **flags: Unpack[Flags]) -> Views:
    """Builds `data` once, and returns a sequence that renders each of its views when that is asked for.

    Give `orbit`, or as `cameras` a transforms.json or an (N, 4, 4) array of camera-to-world matrices. `frame` chooses
    what all views show, and `frames` and `shard` choose among them. `movie` writes the same views to files.
    """
    return _Passing(data, **flags).views()


@_keywords.documented
class Figure:
    """A scene of several things, framed and lit for you. It begins with `data`, if that is given.

    There is one method for each table of a scene file, which takes that table's keys and returns the figure.
    Flags apply after them, as they do to a file.
    """

    def __init__(self, data: Any = None, **flags: Unpack[Flags]) -> None:
        _keywords.check(flags)
        self._flags: dict[str, Any] = dict(flags)
        self._scene = Description()
        source = None if data is None else recognise(data)
        if source is None or isinstance(source, str):
            self._scene.input = source
            return
        own = [key for key in _looks.KEYS if key == "color" or _looks.is_array(key, self._flags.get(key))]
        keys = {key: self._flags.pop(key, None) for key in own}
        if isinstance(source, Triangles):
            self._add_mesh(source, keys)
        else:
            self._add_particles(source, keys)

    def particles(self, data: Any, **keys: Any) -> Self:
        """Adds particles, with the keys of `[[particles]]`. Some of them take arrays, as in `render`."""
        source = recognise(data)
        return self._add_particles(Points(source.vertices) if isinstance(source, Triangles) else source, keys)

    def mesh(
        self,
        vertices: Any,
        faces: ArrayLike | None = None,
        *,
        normals: ArrayLike | None = None,
        uvs: ArrayLike | None = None,
        texture: ArrayLike | None = None,
        **keys: Any,
    ) -> Self:
        """Adds a mesh, with the keys of `[[mesh]]`: (N, 3) `vertices` and (M, 3) `faces`, or a path or a `Trimesh`.

        `color` is one colour, or an sRGB row for each vertex or face. `texture` is a picture, which `uvs` place.
        """
        if faces is None:
            source = recognise(vertices)
        else:
            source = Triangles(as_array(vertices, "vertices"), as_array(faces, "faces"))
        if not isinstance(source, str | Triangles):
            raise Error("this mesh has no faces\nhelp: give vertices and faces, a path or a Trimesh")
        for name, array in {"normals": normals, "uvs": uvs, "texture": texture}.items():
            if array is not None and isinstance(source, str):
                raise _looks.without_data(name)
            if array is not None:
                setattr(source, name, as_array(array, name))
        return self._add_mesh(source, keys)

    def sphere(self, **keys: Any) -> Self:
        """Adds a `[[sphere]]`. For many, `particles` is faster."""
        return self._append("sphere", keys)

    def quad(self, **keys: Any) -> Self:
        """Adds a `[[quad]]`, a parallelogram."""
        return self._append("quad", keys)

    def box(self, **keys: Any) -> Self:
        """Adds a `[[box]]`."""
        return self._append("box", keys)

    def volume(self, **keys: Any) -> Self:
        """Adds a `[[volume]]` of fog or smoke."""
        return self._append("volume", keys)

    def light(self, **keys: Any) -> Self:
        """Adds a `[[light]]`."""
        return self._append("light", keys)

    def keyframe(self, **keys: Any) -> Self:
        """Adds a `[[keyframe]]` of the camera. Write `from` as `from_`."""
        return self._append("keyframe", keys)

    def camera(self, **keys: Any) -> Self:
        """Sets keys of `[camera]`. Write `from` as `from_`."""
        return self._set("camera", keys)

    def image(self, **keys: Any) -> Self:
        """Sets keys of `[image]`."""
        return self._set("image", keys)

    def settings(self, **keys: Any) -> Self:
        """Sets keys of `[render]`."""
        return self._set("render", keys)

    def background(self, **keys: Any) -> Self:
        """Sets keys of `[background]`."""
        return self._set("background", keys)

    def animation(self, **keys: Any) -> Self:
        """Sets keys of `[animation]`."""
        return self._set("animation", keys)

    def materials(self, **materials: Any) -> Self:
        """Names materials, each a dict, as `[materials]` does."""
        return self._set("materials", {_toml.spell(name): material for name, material in materials.items()})

    def floor(self, **keys: Any) -> Self:
        """Puts a `[floor]` under the subject."""
        self._scene.overrides.append(f"floor+={_toml.spell(keys)}")
        return self

    def render(self, output: FilePath | None = None, **flags: Unpack[Flags]) -> Picture:
        """Renders the picture, as `spherule.render` does. These flags come after the figure's own."""
        keywords = self._joined(output, flags)
        request = _keywords.request(keywords)
        if _has_views(keywords):
            raise Error("these keywords ask for many views\nhelp: call `views`, or `movie` for their files", "Scene")
        if request.is_movie:
            raise Error("these keywords ask for a movie\nhelp: call `movie`, or choose one `frame`", "Scene")
        if keywords.get("shard") is not None:
            raise Error("a shard is not a picture\nhelp: `Figure(data, shard=...).part()` writes its file", "Scene")
        return Picture(self._run(request.picture, keywords, is_movie=False))

    def movie(self, output: FilePath | None = None, **flags: Unpack[Flags]) -> Path:
        """Renders the movie, as `spherule.movie` does. These flags come after the figure's own."""
        keywords = self._joined(output, flags)
        if keywords.get("frames") is None and keywords.get("frame") is None:
            keywords["frames"] = "all"
        return self._run(_keywords.request(keywords).movie, keywords, is_movie=not _has_views(keywords))

    def views(self, **flags: Unpack[Flags]) -> Views:
        """Builds the scene for its views, as `spherule.views` does. These flags come after the figure's own."""
        keywords = self._joined(None, flags)
        if keywords.get("checkpoint") is not None:
            raise Error("views in memory have no checkpoint\nhelp: `movie` writes them to files, and resumes", "Scene")
        built = self._run(_keywords.request(keywords).views, keywords, is_movie=False)
        return Views._of(built, bool(keywords.get("quiet")), bool(keywords.get("preview")))

    def part(self, output: FilePath | None = None, **flags: Unpack[Flags]) -> Path:
        """Renders one `shard` of the picture to a part file for `spherule merge`, and returns its path."""
        keywords = self._joined(output, flags)
        if keywords.get("shard") is None:
            raise Error("a part needs a shard\nhelp: shard=(0, 4) is the first of four", "Scene")
        return self._run(_keywords.request(keywords).part, keywords, is_movie=False)

    def _add_particles(self, source: Particles, keys: dict[str, Any]) -> Self:
        source = _looks.of_particles(source, keys)
        if isinstance(source, Frames) and keys.get("frame") is not None:
            source = replace(source, current=None)
        if isinstance(source, Frames):
            source = replace(source, current=self._kept(source.current))
        elif not _looks.is_stack(source):
            source = self._kept(source)
        self._scene.particles.append((source, _toml.assignments(keys)))
        return self

    def _add_mesh(self, source: str | Triangles, keys: dict[str, Any]) -> Self:
        source = _looks.of_mesh(source, keys)
        self._scene.meshes.append((self._kept(source), _toml.assignments(keys)))
        return self

    def _kept(self, source: _Source) -> _Source:
        """A copy, because the caller may fill the same array again before the figure is drawn."""
        return copy.deepcopy(source)

    def _append(self, table: str, keys: dict[str, Any]) -> Self:
        self._scene.overrides.append(f"{table}+={_toml.spell([_unescaped(keys)])}")
        return self

    def _set(self, table: str, keys: dict[str, Any]) -> Self:
        self._scene.overrides += _toml.assignments(_unescaped(keys), table)
        return self

    def _joined(self, output: FilePath | None, flags: Flags) -> dict[str, Any]:
        """The figure's flags and then `flags`. Both may `set` keys."""
        _keywords.check(flags)
        keywords = {"output": output, **self._flags, **flags}
        for key in _looks.KEYS:
            if _looks.is_array(key, keywords.get(key)):
                raise _looks.without_data(key)
        color = {"particles.color": keywords.pop("color", None)}
        is_array = not isinstance(keywords.get("cameras"), str | bytes | os.PathLike | None)
        if is_array and keywords.get("orbit") is not None:
            raise Error("orbit cannot be used with cameras", "Scene")
        matrices = {"views.matrices": _matrices(keywords.pop("cameras"))} if is_array else None
        sets = (color, matrices, self._flags.get("set"), flags.get("set"))
        keywords["set"] = [keys for keys in sets if keys is not None]
        return keywords

    def _run(
        self, work: Callable[[Description, Display], _Outcome], keywords: dict[str, Any], is_movie: bool
    ) -> _Outcome:
        words = [*self._scene.overrides, *_keywords.overrides(keywords["set"])]
        names_frame = keywords.get("frame") is not None or any(word.startswith("animation.frame=") for word in words)
        particles: list[tuple[Particles, list[str]]] = []
        for source, keys in self._scene.particles:
            if isinstance(source, Frames) and source.current and not (is_movie or names_frame):
                if _needs_other_frames(keywords, [*words, *keys]):
                    particles.append((_with_current(source), [*keys, f"frame={source.current_index}"]))
                    continue
                source = source.current
            particles.append((source, keys))
        with closing(display(bool(keywords.get("quiet")), bool(keywords.get("preview")))) as shown:
            return work(replace(self._scene, particles=particles), shown)


class _Passing(Figure):
    """A figure that is drawn at once, and so needs no copy of its data."""

    def __init__(self, data: Any, **flags: Unpack[Flags]) -> None:
        if data is None:
            raise Error("the data is None\nhelp: give a path, an array, columns, Atoms, a Universe or a Trimesh")
        super().__init__(data, **flags)

    def _kept(self, source: _Source) -> _Source:
        return source


def _matrices(cameras: Any) -> Any:
    """The rows of each camera's matrix, as lists."""
    matrices = as_array(cameras, "cameras")
    if matrices.shape[1:] not in ((3, 4), (4, 4)) or not len(matrices):
        raise Error(f"cameras has the shape {matrices.shape}\nhelp: give (N, 4, 4) matrices, or a path", "Scene")
    return [[*rows, [0, 0, 0, 1]][:4] for rows in matrices.tolist()]


def _has_views(keywords: dict[str, Any]) -> bool:
    has_matrices = any(word.startswith("views.matrices=") for word in _keywords.overrides(keywords["set"]))
    return has_matrices or keywords.get("orbit") is not None or keywords.get("cameras") is not None


def _needs_other_frames(keywords: dict[str, Any], assignments: list[str]) -> bool:
    assigned = {word.partition("=")[0].rpartition(".")[2].strip() for word in assignments}
    return any(keywords.get(key) is not None or key in assigned for key in ("fit", "smooth"))


def _with_current(frames: Frames) -> Frames:
    """`frames`, with what the user has changed in the current one."""
    current = frames.current
    return replace(frames, read=lambda at: current if current and at == frames.current_index else frames.read(at))


def _unescaped(keys: dict[str, Any]) -> dict[str, Any]:
    return {key.removesuffix("_"): value for key, value in keys.items()}
