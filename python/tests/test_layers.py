"""Layers as arrays, and the shadow in the alpha."""

from typing import Any

import numpy as np
import pytest

import spherule

BALL = np.array([[0.0, 0.0, 0.0, 1.0]])
FROM_ABOVE: dict[str, Any] = {
    "camera": {"projection": "orthographic", "from": [0, 0, 5], "to": [0, 0, 0], "up": "y", "height": 3}
}


def test_the_layers_are_those_of_a_sphere() -> None:
    picture = spherule.render(BALL, size=(31, 25), samples=4, layers=True, set=FROM_ABOVE)
    layers = picture.layers
    y, x = (np.mgrid[-12:13, -15:16] * 3 / 25).astype(float)
    inside = x**2 + y**2 < 1
    assert np.array_equal(np.isfinite(layers["depth"]), inside)
    assert np.allclose(layers["depth"][inside], 5 - np.sqrt(1 - x[inside] ** 2 - y[inside] ** 2), atol=1e-4)
    assert np.allclose(layers["normal"][12, 20], [0.6, 0, 0.8], atol=0.05)
    assert np.isclose(layers["Z"][12, 20], 4.2, atol=0.05) and layers["id"][12, 20] > 0
    assert layers["albedo"].shape == (25, 31, 3)
    for layer, names in (("part", picture.part_names), ("material", picture.material_names)):
        assert layers[layer].dtype == np.uint32 and not layers[layer][~inside].any()
        assert {names[int(id_)] for id_ in layers[layer][inside]} == {"particles 0"}


@pytest.mark.parametrize("attribute", ["layers", "part_names", "material_names"])
def test_a_picture_without_layers_says_how_to_get_them(attribute: str) -> None:
    with pytest.raises(spherule.Error, match="layers=True"):
        getattr(spherule.render(BALL, size=(8, 8), samples=1), attribute)


def test_a_floor_leaves_a_black_shadow() -> None:
    pixels = np.asarray(spherule.render(BALL, size=(96, 64), zoom=0.4, floor=True, transparent=True))
    is_shadow = (pixels[..., 3] > 0) & ~pixels[..., :3].any(axis=-1)
    assert is_shadow.mean() > 0.02 and not pixels[0, :, 3].any()
