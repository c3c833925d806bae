#!/usr/bin/env python3
"""Write `lobes.json`: the radiance of flat principled surfaces under a sun of irradiance 1, by Cycles.

It runs with the Python that `benches/race/setup.sh cycles` installs.
"""

import json
import math
import tempfile
from pathlib import Path
from typing import Any

import bpy

Keys = dict[str, Any]
GOLD = [0.9, 0.6, 0.3]
BLUE = [0.1, 0.2, 0.6]
MATERIALS: list[Keys] = [
    {"color": [1, 1, 1], "metallic": 1, "roughness": 1},
    {"color": GOLD, "metallic": 1, "roughness": 0.45},
    {"color": GOLD, "metallic": 1, "roughness": 0.9},
    {"color": BLUE, "roughness": 0.3},
    {"color": BLUE, "roughness": 0.8, "ior": 2},
    {"color": BLUE, "roughness": 0.5, "metallic": 0.5},
    {"color": BLUE, "roughness": 0.4, "specular_color": [1, 0.5, 0]},
    {"color": BLUE, "roughness": 0.7, "clearcoat": 1, "clearcoat_roughness": 0.3},
    {"color": GOLD, "roughness": 0.6, "metallic": 1, "clearcoat": 0.5, "clearcoat_roughness": 0.4},
    {"color": [1, 1, 1], "roughness": 0.5, "transmission": 1},
    {"color": [1, 1, 1], "roughness": 1, "transmission": 1},
]
# Degrees from the normal, in one plane, of the camera and of the sun.
ANGLES = [(0, 30), (45, -40), (70, -55), (30, 60), (30, -165)]
INPUTS = {
    "color": "Base Color",
    "metallic": "Metallic",
    "roughness": "Roughness",
    "ior": "IOR",
    "transmission": "Transmission Weight",
    "specular_color": "Specular Tint",
    "clearcoat": "Coat Weight",
    "clearcoat_roughness": "Coat Roughness",
}


def add_tile(index: int, keys: Keys) -> None:
    material = bpy.data.materials.new("tile")
    bsdf = material.node_tree.nodes["Principled BSDF"]
    bsdf.distribution = "MULTI_GGX"
    for key, value in keys.items():
        bsdf.inputs[INPUTS[key]].default_value = [*value, 1] if isinstance(value, list) else value
    bpy.ops.mesh.primitive_plane_add(size=1, location=(index - (len(MATERIALS) - 1) / 2, 0, 0))
    bpy.context.object.scale.y = 20
    bpy.context.object.data.materials.append(material)


def render(view: float, light: float) -> list[list[float]]:
    """The colour of each tile."""
    scene = bpy.context.scene
    scene.camera.rotation_euler = (math.radians(view), 0, 0)
    scene.camera.location = (0, -20 * math.sin(math.radians(view)), 20 * math.cos(math.radians(view)))
    scene.objects["Sun"].rotation_euler = (math.radians(light), 0, 0)
    with tempfile.TemporaryDirectory() as folder:
        scene.render.filepath = f"{folder}/tiles.exr"
        bpy.ops.render.render(write_still=True)
        pixels = bpy.data.images.load(scene.render.filepath).pixels[:]
    middles = (4 * (4 * len(MATERIALS) + 4 * index + 1) for index in range(len(MATERIALS)))
    return [[round(channel, 5) for channel in pixels[at : at + 3]] for at in middles]


def main() -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    scene.render.engine = "CYCLES"
    scene.render.resolution_x = 4 * len(MATERIALS)
    scene.render.resolution_y = 4
    scene.render.image_settings.file_format = "OPEN_EXR"
    scene.cycles.samples = 64
    scene.cycles.use_denoising = False
    scene.cycles.filter_width = 0.01
    for index, keys in enumerate(MATERIALS):
        add_tile(index, keys)
    bpy.ops.object.light_add(type="SUN")
    bpy.context.object.data.energy = 1
    bpy.context.object.data.angle = 0
    bpy.ops.object.camera_add()
    scene.camera = bpy.context.object
    scene.camera.data.type = "ORTHO"
    scene.camera.data.ortho_scale = len(MATERIALS)
    rows = [
        json.dumps({"material": keys, "view": view, "sun": light, "radiance": radiance})
        for view, light in ANGLES
        for keys, radiance in zip(MATERIALS, render(view, light), strict=True)
        if any(radiance)
    ]
    Path(__file__).with_name("lobes.json").write_text("[\n" + ",\n".join(rows) + "\n]\n")


if __name__ == "__main__":
    main()
