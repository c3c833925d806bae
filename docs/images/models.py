"""Writes still-life.glb, the model in the pictures of docs/models.md. Needs numpy and trimesh."""

from typing import Any

import numpy as np
import trimesh
from trimesh.transformations import euler_matrix, translation_matrix

UPRIGHT = euler_matrix(-np.pi / 2, 0, 0)


def material(name: str, color: list[float], roughness: float, metallic: float = 0, **lobes: Any) -> dict[str, Any]:
    base = {"baseColorFactor": [*color, 1], "roughnessFactor": roughness, "metallicFactor": metallic}
    extensions = {f"KHR_materials_{lobe}": keys for lobe, keys in lobes.items()}
    return {"name": name, "pbrMetallicRoughness": base, "extensions": extensions}


def vase() -> trimesh.Trimesh:
    height = np.linspace(0.02, 2.2, 60)
    outside = np.stack([0.42 + 0.24 * np.sin(2.7 * height), height], 1)
    return trimesh.creation.revolve(
        np.concatenate([[[0, 0]], outside, outside[:2:-1] - [0.05, 0], [[0, 0.1]]]), sections=96
    )


def cushion() -> trimesh.Trimesh:
    ball = trimesh.creation.icosphere(5)
    x, y, z = ball.vertices.T
    pleats = 0.75 + 0.05 * np.cos(12 * np.arctan2(y, x)) * (1 - z * z)
    return trimesh.Trimesh(np.stack([x * pleats, y * pleats, 0.3 * z], 1), ball.faces)


# Each with its name, its shape, its place and its material.
THINGS = [
    ("vase", vase(), [0, 0, -0.5], material("Paint", [0.55, 0.04, 0.03], 0.6, clearcoat={"clearcoatFactor": 1})),
    (
        "ring",
        trimesh.creation.torus(0.5, 0.17, 96, 48),
        [1.15, 0.17, 0.55],
        material("Brass.001", [0.95, 0.72, 0.35], 0.4, 1),
    ),
    (
        "cushion",
        cushion(),
        [-1.15, 0.3, 0.5],
        material(
            "Velvet", [0.02, 0.03, 0.2], 1, sheen={"sheenColorFactor": [0.4, 0.6, 1], "sheenRoughnessFactor": 0.4}
        ),
    ),
    ("pearl", trimesh.creation.icosphere(4, 0.3), [-1.15, 0.89, 0.5], material("Pearl", [0.9, 0.87, 0.8], 0.2)),
    ("board", trimesh.creation.box([4.2, 2.8, 0.12]), [0, -0.06, 0.1], material("Slate", [0.3, 0.3, 0.32], 0.7)),
]


def add_materials_and_shot(tree: dict[str, Any]) -> None:
    tree["materials"] = [own for *_, own in THINGS]
    for index, mesh in enumerate(tree["meshes"]):
        mesh["primitives"][0]["material"] = index
    tree["cameras"] = [{"type": "perspective", "perspective": {"yfov": 0.55, "aspectRatio": 1.5, "znear": 0.1}}]
    lamps = [([1, 0.85, 0.7], 5000, [-2.5, 4, 3.5]), ([0.6, 0.75, 1], 1500, [4, 2.5, 2])]
    lights = [{"type": "point", "color": color, "intensity": candela} for color, candela, _ in lamps]
    tree["extensions"] = {"KHR_lights_punctual": {"lights": lights}}
    tree["extensionsUsed"] = ["KHR_lights_punctual", "KHR_materials_clearcoat", "KHR_materials_sheen"]
    nodes = [{"camera": 0, "translation": [0, 2.4, 6], "rotation": [np.sin(-0.135), 0, 0, np.cos(-0.135)]}]
    for index, (*_, place) in enumerate(lamps):
        nodes.append({"translation": place, "extensions": {"KHR_lights_punctual": {"light": index}}})
    tree["scenes"][0]["nodes"] += range(len(tree["nodes"]), len(tree["nodes"]) + len(nodes))
    tree["nodes"] += nodes


scene = trimesh.Scene()
for name, shape, place, _ in THINGS:
    smooth = trimesh.graph.smooth_shade(shape, 0.6, None)
    scene.add_geometry(smooth, name, name, transform=translation_matrix(place) @ UPRIGHT)
scene.export("still-life.glb", include_normals=True, tree_postprocessor=add_materials_and_shot)
