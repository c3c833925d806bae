#!/usr/bin/env python3
"""Render the views of a transforms.json with Cycles, for views.py. In OUT, a run of # is the view's number."""

import json
import re
import tempfile
import tomllib
from pathlib import Path

import bpy
import numpy as np
from mathutils import Matrix, Vector

import peer_cycles
import scene_io


def add_model(file: Path) -> None:
    """The model at rest, in its own axes: the importer turns y to z."""
    bpy.ops.import_scene.gltf(filepath=str(file))
    upright = bpy.data.objects.new("upright", None)
    upright.matrix_world = Matrix.Rotation(-np.pi / 2, 4, "X")
    for item in list(bpy.context.scene.objects):
        item.animation_data_clear()
        item.hide_render = item.type == "LIGHT"
        item.parent = item.parent or upright
    bpy.context.scene.collection.objects.link(upright)


def add_sun(sun: scene_io.Table) -> None:
    lamp = bpy.data.lights.new("sun", "SUN")
    lamp.energy, lamp.angle = sun["irradiance"], np.radians(sun["angle"])
    item = peer_cycles.add_object(lamp)
    item.matrix_world = Vector(sun["direction"]).to_track_quat("-Z", "Y").to_matrix().to_4x4()
    item.visible_camera = True


def main() -> None:
    parser = scene_io.command_line(__doc__)
    parser.add_argument("--cameras", type=Path, required=True)
    args = parser.parse_args()
    bpy.ops.wm.read_factory_settings(use_empty=True)
    target = bpy.context.scene
    scene, views = tomllib.loads(args.scene.read_text()), json.loads(args.cameras.read_text())
    scene["render"]["samples"] = args.samples
    add_model(args.scene.parent / scene["mesh"][0]["file"])
    add_sun(scene["light"][0])
    target.world = peer_cycles.new_world(scene["background"])
    lens = bpy.data.cameras.new("camera")
    lens.sensor_fit, lens.clip_start, lens.clip_end = "HORIZONTAL", 1e-4, 1e6
    lens.angle = views["camera_angle_x"]
    target.camera = peer_cycles.add_object(lens)
    peer_cycles.configure(target, scene, args)
    # The scene and its tree are built once for all views.
    target.render.use_persistent_data = True
    if args.out.suffix == ".png":
        target.render.image_settings.file_format, target.render.image_settings.color_depth = "PNG", "8"
        target.view_settings.view_transform = "Standard"

    with tempfile.TemporaryDirectory() as folder:
        for index, view in enumerate(views["frames"]):
            digits = args.out.name.count("#")
            out = args.out.with_name(re.sub("#+", f"{index:0{digits}}", args.out.name))
            target.camera.matrix_world = Matrix(view["transform_matrix"])
            target.render.filepath = str(out if out.suffix == ".png" else Path(folder, f"{index}.exr"))
            bpy.ops.render.render(write_still=True)
            if out.suffix == ".pfm":
                scene_io.write_pfm(out, peer_cycles.read_exr(target.render.filepath))


if __name__ == "__main__":
    main()
