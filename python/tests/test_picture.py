"""Keywords are flags, and a picture has the command's bytes."""

import datetime
import json
import os
import pickle
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import spherule
from support import SMALL, SMALL_FLAGS, assert_same, cloud, command, drawn, pixels, render


@pytest.mark.parametrize("extension", ["png", "jpg", "ppm", "pfm", "exr"])
def test_a_saved_picture_has_the_bytes_of_the_command(pdb: Path, extension: str) -> None:
    render(pdb, output=f"written.{extension}", color_by="b_factor").save(f"saved.{extension}")
    command("render", pdb, *SMALL_FLAGS, "--color-by=b_factor", "-o", f"command.{extension}")
    assert len({Path(f"{name}.{extension}").read_bytes() for name in ("written", "saved", "command")}) == 1


@pytest.mark.parametrize(
    ("keywords", "flags"),
    [
        ({"hide_water": True, "floor": False, "zoom": None}, "--hide-water"),
        ({"cell": False}, "--no-cell"),
        ({"color_by": "z", "color_bar": False}, "--color-by z --no-color-bar"),
        ({"color_by": "z", "color_range": np.array([-1, 5.5])}, "--color-by z --color-range -1,5.5"),
        ({"view": "-x", "azimuth": np.float32(-12.5)}, "--view -x --azimuth -12.5"),
        ({"cut": (0, -1, 0)}, "--cut 0,-1,0"),
        ({"cut": [(0, -1, 0), "-1,0,0"]}, "--cut 0,-1,0 --cut -1,0,0"),
        ({"elements": ["C", "O"], "chains": "A"}, "--elements C,O --chains A"),
        ({"background": (0.1, 0.2, 0.3), "up": (0, 1, 1)}, "--background 0.1,0.2,0.3 --up 0,1,1"),
        ({"crop": (8, 8, 40, 30), "transparent": True}, "--crop 8,8,40,30 --transparent"),
        ({"color": "gold"}, "--set particles.color=gold"),
        ({"color": (1, 0.5, 0)}, "--set particles.color=1,0.5,0"),
        ({"set": {"camera.vfov": 20, "particles.cell": False}}, "--set camera.vfov=20 --no-cell"),
        ({"set": {"particles.select": {"ranges": {"z": (-np.inf, 7)}}}}, "--set particles.select.ranges.z=[-inf,7]"),
        ({"set": ["camera.vfov=20"], "threads": 1, "tile": (4, 4), "simd": "baseline"}, "--set camera.vfov=20"),
        ({"samples": 64, "noise": 0.05}, "--samples 64 --noise 0.05"),
    ],
)
def test_keywords_are_flags(pdb: Path, keywords: dict[str, Any], flags: str) -> None:
    assert_same(render(pdb, **keywords), drawn(pdb, *flags.split()))


def test_text_stays_text(pdb: Path) -> None:
    label = "a\"\n\\ b='å' \x7f"
    Path("label.toml").write_text('particles.color_label="a\\"\\n\\\\ b=\'å\' \\u007f"')
    expected = drawn(pdb, "--color-by=z", "--set", Path("label.toml").read_text())
    with pytest.warns(spherule.Warning, match="the font lacks"):
        assert_same(render(pdb, color_by="z", set={"particles.color_label": label}), expected)
    assert_same(render(pdb.rename("--odd name.pdb")), drawn("./--odd name.pdb"))


def test_a_picture_is_pixels_radiance_and_a_png() -> None:
    picture = render("cover", exposure=1)
    assert os.listdir() == []
    assert picture.size == (96, 64)
    assert np.asarray(picture).dtype == np.uint8
    assert_same(picture, drawn("cover", "--exposure=1"))
    assert picture._repr_png_() == Path("command.png").read_bytes()
    command("render", "cover", *SMALL_FLAGS, "-o", "a.pfm")
    linear = np.frombuffer(Path("a.pfm").read_bytes()[-96 * 64 * 12 :], "<f4").reshape(64, 96, 3)[::-1]
    assert picture.radiance.dtype == np.float32
    assert_same(picture.radiance, linear)


def test_a_time_limit_tells_its_samples() -> None:
    picture = render("cornell", time=datetime.timedelta(milliseconds=50), samples=None, stats_json="stats.json")
    assert json.loads(Path("stats.json").read_text())["samples"] == picture.samples
    assert_same(picture, render("cornell", samples=picture.samples))


def test_a_checkpoint_goes_on_and_shards_merge() -> None:
    render(cloud(), samples=2, checkpoint="a.checkpoint")
    assert_same(render(cloud(), checkpoint="a.checkpoint"), render(cloud()))
    with pytest.raises(spherule.Error, match="belongs to"):
        render(2 * cloud()[1:], checkpoint="a.checkpoint")
    parts = [spherule.Figure(cloud(), **SMALL).part(shard=(index, 2)) for index in range(2)]
    command("merge", *parts, "-o", "merged.png")
    assert_same(pixels("merged.png"), render(cloud()))


@pytest.mark.parametrize(
    ("data", "keywords", "words"),
    [
        ("cover", {"max_depth": 0}, "for 'max_depth'"),
        ("cover", {"size": 100}, "width and a height"),
        ("cover", {"transparent": "no"}, "True or False"),
        ("cover", {"set": {"camera.vfof": 1}}, "vfov"),
        ("cover", {"set": {"camera.vfov": object()}}, "cannot hold"),
        ("cover", {"turntable": 4}, "movie"),
        ("cover", {"shard": (0, 2)}, "part"),
        ("cover", {"radius": [1, 2]}, "data in memory"),
        ("covr", {}, "cover"),
        ([[0, 0, np.nan]], {}, "NaN"),
        ([[0, 0, 0], [1, 1]], {}, "not an array"),
        ([], {}, "empty"),
        (np.zeros((0, 3)), {}, "no "),
        (np.eye(3) * 1j, {}, "complex"),
        (np.eye(3), {"radius": [1, 2]}, "radi"),
        (np.eye(3), {"color_by": [1, 2]}, "color_by"),
        (np.eye(3), {"types": []}, "empty"),
        (np.zeros(7), {}, "shape"),
        (3, {}, "cannot draw"),
    ],
)
def test_bad_input_is_an_error_that_names_it(data: Any, keywords: dict[str, Any], words: str) -> None:
    with pytest.raises(spherule.Error, match=words):
        render(data, **keywords)


def test_an_unknown_keyword_is_a_type_error() -> None:
    with pytest.raises(TypeError, match="did you mean 'samples'"):
        render("cover", sampels=4)


def test_an_error_has_a_kind_and_a_place_and_crosses_processes() -> None:
    with pytest.raises(spherule.Error) as missing:
        render("missing.pdb")
    assert missing.value.kind == "NotFound"
    Path("a.xyz").write_text("2\n\nC 0 0 0\nC 0 x 0\n")
    with pytest.raises(spherule.Error) as bad:
        render("a.xyz")
    error = pickle.loads(pickle.dumps(bad.value))
    assert (error.file, error.line, str(error)) == (Path("a.xyz"), 4, str(bad.value))


def test_an_input_is_never_overwritten(pdb: Path) -> None:
    os.symlink(pdb, "link.png")
    before = pdb.read_bytes()
    with pytest.raises(spherule.Error):
        render(pdb).save("link.png")
    with pytest.raises(spherule.Error):
        render(pdb, output="link.png")
    assert pdb.read_bytes() == before


def test_warnings_are_pythons_and_quiet_hides_notes(capsys: pytest.CaptureFixture[str]) -> None:
    Path("cut.xyz").write_text("1\n\nC 0 0 0\n2\n\nC 0 0 0\n")
    with pytest.warns(spherule.Warning, match="cut off") as caught:
        spherule.movie("cut.xyz", quiet=True, **SMALL)
    assert caught[0].filename == __file__
    render(cloud(), quiet=True)
    assert capsys.readouterr().err == ""
    render(cloud())
    assert capsys.readouterr().err.startswith("note: ")
