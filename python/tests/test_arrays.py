"""Arrays and columns are drawn as their files are."""

import gc
import tracemalloc
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas
import pytest

import spherule
from support import assert_same, cloud, drawn, render


def of_file(array: Any, *flags: str) -> Any:
    np.save("a.npy", array)
    return drawn("a.npy", *flags)


def of_csv(columns: dict[str, Any], *flags: str) -> Any:
    pandas.DataFrame(columns).to_csv("a.csv", index=False)
    return drawn("a.csv", *flags)


def xyz() -> dict[str, Any]:
    return dict(zip("xyz", cloud().T, strict=True))


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("kind", ["f2", "f4", "f8", "g", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "O", "?"])
def test_any_dtype_and_byte_order(order: str, kind: str) -> None:
    array = (cloud() - 1).clip(0).astype(order + kind)
    assert_same(render(array), of_file(array.astype(float)))


def unaligned(array: Any) -> Any:
    return np.frombuffer(b"\0" + array.tobytes(), float, offset=1).reshape(array.shape)


def mapped(array: Any) -> Any:
    np.save("mapped.npy", array)
    return np.load("mapped.npy", mmap_mode="r")


@pytest.mark.parametrize(
    "view",
    [
        np.asfortranarray,
        unaligned,
        mapped,
        lambda array: array[::-1, ::-1],
        lambda array: np.hstack([array, array])[::3, 1:4],
        lambda array: np.broadcast_to(array[:, :1], array.shape),
        lambda array: array.T,
        lambda array: array[:, :2],
        lambda array: np.column_stack([array, array[:, 0] / 32 + 0.25]),
        lambda array: array.view([("x", float), ("y", float), ("z", float)])[:, 0],
        lambda array: array.view([("y", float), ("z", float), ("x", float)])[:, 0][["x", "y", "z"]],
        lambda array: array.tolist(),
    ],
)
def test_any_layout(view: Callable[[Any], Any]) -> None:
    data = view(cloud())
    plain = np.ascontiguousarray(data)
    if plain.dtype.names:
        plain = np.column_stack([plain[axis] for axis in "xyz"])
    assert_same(render(data), of_file(plain))


def test_float64_far_from_zero_keeps_its_detail() -> None:
    far = render(cloud() + 1e11, radius=1)
    assert_same(far, of_file(cloud() + 1e11, "--radius=1"))
    assert np.abs(far.radiance - render(cloud(), radius=1).radiance).mean() < 0.01


def test_an_array_is_neither_copied_by_python_nor_kept() -> None:
    array = cloud(200_000, 3).astype(">f4")[::-1]
    values = np.arange(len(array))
    render(cloud())
    tracemalloc.start()
    picture = render(array, color_by=values, radius=0.1, samples=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < array.nbytes / 10
    watch = weakref.ref(array)
    del array
    gc.collect()
    assert watch() is None
    assert picture.samples == 1


def test_radius_color_and_color_by_take_arrays() -> None:
    radii = cloud()[:, 0] / 32 + 0.25
    assert_same(render(cloud(), radius=radii), of_csv(xyz() | {"radius": radii}))
    colors = (cloud() * 12).astype(np.uint8)
    expected = of_csv(xyz() | dict(zip(["red", "green", "blue"], colors.T, strict=True)))
    assert_same(render(cloud(), color=colors), expected)
    assert_same(render(cloud(), color=colors / 255), expected)
    assert_same(render(xyz() | {"color": colors}), expected)
    energy = pandas.Series(radii, name="energy")
    assert_same(render(cloud(), color_by=energy), of_csv(xyz() | {"energy": energy}, "--color-by=energy"))
    phases = ["solid", "liquid"] * 100
    assert_same(render(cloud(), color_by=phases), of_csv(xyz() | {"type": phases}, "--color-by=type"))


def test_columns_are_read_as_a_table_is() -> None:
    columns = xyz() | {"type": ["big", "small"] * 100, "energy": cloud()[::-1, 0]}
    table = pandas.DataFrame(columns).astype({"type": "category", "energy": "Float64"})
    table["when"] = pandas.Timestamp("2020-01-01")
    table["tags"] = [[1, 2]] * len(table)
    table["remark"] = [None, "odd"] * 100
    for keywords, flag in [({"types": "big"}, "--types=big"), ({"color_by": "energy"}, "--color-by=energy")]:
        expected = of_csv(columns, flag)
        assert_same(render(columns, **keywords), expected)
        assert_same(render(table, **keywords), expected)
    assert_same(render({"positions": cloud()}), of_file(cloud()))
    assert_same(render(pandas.DataFrame(cloud())), of_file(cloud()))


@pytest.mark.filterwarnings("ignore::spherule.Warning")
def test_missing_values_are_not_numbers() -> None:
    values = np.ma.masked_greater(cloud()[:, 0], 15)
    expected = render(cloud(), color_by=values.filled(np.nan))
    assert_same(render(cloud(), color_by=values), expected)
    assert_same(render(cloud(), color_by=values.tolist()), expected)
    assert_same(render(cloud(), color_by=pandas.array(values.tolist(), "Float64")), expected)
    with pytest.raises(spherule.Error, match="NaN"):
        render(np.ma.masked_greater(cloud(), 15))


def test_a_picture_of_data_may_be_saved_anywhere() -> None:
    render(cloud()).save(Path("figure.png"))
    assert Path("figure.png").exists()
