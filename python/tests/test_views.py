"""Views have the pixels and the cameras of the command's."""

import json
import os
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import spherule
from support import SMALL, SMALL_FLAGS, assert_same, cloud, command, pixels


def test_an_orbit_is_that_of_the_command() -> None:
    np.save("a.npy", cloud())
    command("render", "a.npy", *SMALL_FLAGS, "--orbit=3", "-o", "v_#.png", "--write-cameras=t.json")
    file = json.loads(Path("t.json").read_text())
    views = spherule.views(cloud(), orbit=3, **SMALL)
    assert len(views) == 3
    np.testing.assert_array_equal(views.matrices, [frame["transform_matrix"] for frame in file["frames"]])
    for view, frame in zip(views, file["frames"], strict=True):
        assert_same(view, pixels(frame["file_path"]))
        np.testing.assert_array_equal(view.matrix, frame["transform_matrix"])
        np.testing.assert_array_equal(view.intrinsics, [[file["fl_x"], 0, 48], [0, file["fl_y"], 32], [0, 0, 1]])


def test_cameras_come_from_a_file_or_an_array() -> None:
    orbit = spherule.views(cloud(), orbit=4, write_cameras="t.json", **SMALL)
    for cameras in (Path("t.json"), orbit.matrices, orbit.matrices[:, :3].astype(np.float32)):
        views = spherule.views(cloud(), cameras=cameras, **SMALL)
        np.testing.assert_allclose(views.matrices, orbit.matrices, atol=1e-4)
        np.testing.assert_allclose(views.intrinsics, orbit.intrinsics)
        assert np.abs(np.asarray(views[-1], float) - np.asarray(orbit[3])).mean() < 0.5


def test_nothing_is_rendered_or_read_again_until_it_is_asked_for() -> None:
    np.save("a.npy", cloud())
    views = spherule.views("a.npy", orbit=100_000, **SMALL)
    os.remove("a.npy")
    assert np.ptp(np.asarray(views[99_999])) > 0
    assert os.listdir() == []


def test_frames_shards_and_slices_choose_views_of_one_frame() -> None:
    frames = cloud(3, 50, 3)
    whole = spherule.views(frames[2], orbit=8, **SMALL)
    some = spherule.views(frames, frame=2, orbit=8, frames=range(2, 8), shard=(1, 2), **SMALL)
    assert [view.number for view in some] == [view.number for view in whole[3::2]] == [3, 5, 7]
    assert_same(some[1], whole[5])
    spherule.movie(frames, "v_#.png", frame=2, orbit=8, **SMALL)
    assert_same(whole[7], pixels("v_7.png"))


@pytest.mark.parametrize(
    ("flags", "saying"),
    [
        ({}, "no views"),
        ({"cameras": np.eye(4)}, "shape"),
        ({"cameras": np.ones((2, 4, 4))}, "0, 0, 0, 1"),
        ({"cameras": np.full((1, 4, 4), np.nan)}, "matrices"),
        ({"cameras": np.eye(4)[None], "orbit": 2}, "cannot be used"),
        ({"orbit": 2, "checkpoint": "c"}, "no checkpoint"),
    ],
)
def test_bad_views_are_refused(flags: dict[str, Any], saying: str) -> None:
    with pytest.raises(spherule.Error, match=saying):
        spherule.views(cloud(), **flags)


def test_one_picture_has_no_views() -> None:
    with pytest.raises(spherule.Error, match="call `views`"):
        spherule.render(cloud(), cameras=np.eye(4)[None])
