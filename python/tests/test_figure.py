"""Figures are scene files, and movies are the command's."""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import spherule
from support import SMALL, SMALL_FLAGS, assert_same, cloud, command, drawn, pixels, render

TABLES = """
[materials.gold]
type = "metal"
color = "gold"

[floor]
material = "gold"

[[sphere]]
center = [0, 0, 5]
radius = 2
material = "gold"

[[box]]
min = [5, 5, 0]
max = [7, 7, 2]

[[light]]
type = "point"
position = [9, -9, 20]
"""


def test_a_figure_has_a_method_for_each_table() -> None:
    tables = json.loads(command("schema").stdout)["properties"].keys() - {"render"}
    assert tables | {"settings"} <= set(dir(spherule.Figure))


def test_a_figure_is_its_scene_file(pdb: Path) -> None:
    command("export", pdb, "-o", "a.toml")
    Path("a.toml").write_text(Path("a.toml").read_text() + TABLES)
    figure = spherule.Figure(**SMALL).particles(pdb, style="sticks")
    figure.materials(gold={"type": "metal", "color": "gold"}).floor(material="gold")
    figure.sphere(center=np.array([0, 0, 5]), radius=2, material="gold").box(min=(5, 5, 0), max=(7, 7, 2))
    figure.light(type="point", position=(9, -9, 20)).camera(from_=(30, -30, 20)).settings(seed=3)
    flags = ["--style=sticks", "--set=camera.from=30,-30,20", "--seed=3"]
    assert_same(figure.render(), drawn("a.toml", *flags))
    assert_same(figure.render(zoom=2), drawn("a.toml", *flags, "--zoom=2"))


def test_a_figure_joins_files_arrays_and_meshes(pdb: Path) -> None:
    np.save("a.npy", cloud())
    Path("a.obj").write_text("v 0 0 0\nv 30 0 0\nv 0 0 30\nf 1 2 3\n")
    figure = spherule.Figure(pdb, **SMALL).particles(cloud(), radius=0.5, color="red")
    figure.mesh([[0, 0, 0], [30, 0, 0], [0, 0, 30]], [[0, 1, 2]], material={"type": "glass"})
    more = [
        '--set=particles.1={file="a.npy", radius=0.5, color="red"}',
        '--set=mesh.0={file="a.obj", material={type="glass"}}',
    ]
    assert_same(figure.render(), drawn(pdb, *more))


def test_a_figure_keeps_an_array_as_it_was_given() -> None:
    xyz, radii, corners = cloud(), np.full(200, 0.5), 20 * np.eye(3)
    figure = spherule.Figure(**SMALL).particles(xyz, radius=radii).mesh(corners, [[0, 1, 2]])
    before = figure.render()
    xyz[:100], radii[:], corners[0] = 0, 2, -5
    assert_same(figure.render(), before)


def test_the_colour_of_a_mesh_joins_its_material() -> None:
    def triangle(**keys: Any) -> spherule.Picture:
        return spherule.Figure(**SMALL).mesh(np.eye(3), [[0, 1, 2]], **keys).render()

    assert_same(triangle(color="red", material={"metallic": 1}), triangle(material={"metallic": 1, "color": "red"}))
    with pytest.raises(spherule.Error, match="both color and material"):
        triangle(color="red", material={"color": "blue"})


def test_none_is_no_data() -> None:
    with pytest.raises(spherule.Error, match="None"):
        render(None)


def test_records_may_hold_dates() -> None:
    records = np.zeros(200, [("x", float), ("y", float), ("z", float), ("when", "M8[s]")])
    records["x"], records["y"], records["z"] = cloud().T
    assert_same(render(records, color="red"), render(cloud(), color="red"))


def test_a_face_past_the_vertices_is_refused() -> None:
    with pytest.raises(spherule.Error, match="3"):
        spherule.Figure(**SMALL).mesh(np.eye(3), [[0, 1, 3]]).render()


def one_array_again(frames: Any) -> Iterator[Any]:
    positions = np.empty_like(frames[0])
    for positions[:] in frames:  # noqa: B020
        yield positions


def files(frames: Any) -> list[Path]:
    for index, frame in enumerate(frames):
        np.save(f"{index}.npy", frame)
    return sorted(Path().glob("?.npy"))


@pytest.mark.parametrize("form", [np.asarray, np.asfortranarray, list, one_array_again, files, lambda _: "run.npy"])
def test_frames_in_any_form_are_the_movie_of_their_file(form: Any) -> None:
    frames = cloud(3, 50, 3)
    np.save("run.npy", frames)
    assert spherule.movie(form(frames), "ours_##.png", **SMALL) == Path("ours_##.png")
    command("render", "run.npy", *SMALL_FLAGS, "-o", "theirs_##.png")
    for frame in range(3):
        assert Path(f"ours_0{frame}.png").read_bytes() == Path(f"theirs_0{frame}.png").read_bytes()
    assert_same(render(form(frames), frame=-1), drawn("run.npy", "--frame=2"))


def test_arrays_of_a_movie_hold_for_all_frames_or_for_each() -> None:
    frames = np.zeros((2, 50), [(name, float) for name in ("x", "y", "z", "radius", "heat")])
    positions = cloud(2, 50, 3)
    frames["x"], frames["y"], frames["z"] = positions.transpose(2, 0, 1)
    frames["radius"] = np.linspace(0.5, 1, 50)
    frames["heat"] = cloud(2, 50)
    np.save("run.npy", frames)
    label = {"particles.color_label": "heat"}
    spherule.movie(positions, "ours_#.png", radius=frames["radius"][0], color_by=frames["heat"], set=label, **SMALL)
    command("render", "run.npy", *SMALL_FLAGS, "--color-by=heat", "--frames=..", "-o", "theirs_#.png")
    assert_same(pixels("ours_1.png"), pixels("theirs_1.png"))


def test_a_movie_of_other_data_keeps_no_old_frame() -> None:
    frames = cloud(3, 50, 3)
    spherule.movie(frames, "again_#.png", **SMALL)
    frames[1] = frames[1, :, ::-1].copy()
    spherule.movie(frames, "again_#.png", **SMALL)
    spherule.movie(frames, "fresh_#.png", **SMALL)
    assert_same(pixels("again_1.png"), pixels("fresh_1.png"))


def test_a_range_chooses_frames_of_a_turntable() -> None:
    spherule.movie(cloud(), turntable=6, frames=range(1, 5, 2), **SMALL)
    assert sorted(path.name for path in Path().glob("*.png")) == ["frame_0001.png", "frame_0003.png"]


def test_a_frame_that_raises_ends_the_movie_with_its_exception() -> None:
    class Frames:
        def __len__(self) -> int:
            return 3

        def __getitem__(self, index: int) -> Any:
            return [cloud(), cloud()][index]

    with pytest.raises(IndexError):
        spherule.movie(Frames(), **SMALL)


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs ffmpeg")
def test_a_movie_is_an_mp4_file() -> None:
    assert spherule.movie(cloud(3, 50, 3), "run.mp4", fps=10, **SMALL).read_bytes()[4:8] == b"ftyp"
