#!/usr/bin/env python3
"""Render a race scene with Blender's Cycles on the CPU.

It runs with the Python that `setup.sh cycles` installs.
"""

import argparse
import tempfile
import time
from pathlib import Path

import bpy

# isort: split
import bmesh  # Importable only after bpy.
import numpy as np
from mathutils import Matrix
from numpy.typing import ArrayLike

import scene_io
from scene_io import Array, Table, Vector

bpy.utils.expose_bundled_modules()
import OpenImageIO  # noqa: E402 (it comes inside bpy)


def add_node(tree: bpy.types.NodeTree, kind: str, **inputs: object) -> bpy.types.Node:
    """A shader node whose inputs are values or other nodes' outputs."""
    node = tree.nodes.new("ShaderNode" + kind)
    for name, value in inputs.items():
        if isinstance(value, bpy.types.NodeSocket):
            tree.links.new(value, node.inputs[name])
        else:
            node.inputs[name].default_value = value
    return node


def new_material(material: Table) -> bpy.types.Material:
    result = bpy.data.materials.new("material")
    tree = result.node_tree
    tree.nodes.clear()
    color = [*material.get("color", [1, 1, 1]), 1]
    match material["type"]:
        case "diffuse":
            bsdf = add_node(tree, "BsdfDiffuse", Color=color)
        case "metal":
            roughness = (scene_io.GGX_ALPHA_PER_FUZZ * material["fuzz"]) ** 0.5
            bsdf = add_node(tree, "BsdfAnisotropic", Color=color, Roughness=roughness)
            bsdf.distribution = "GGX"
        case "glass":
            bsdf = add_node(tree, "BsdfGlass", Color=color, Roughness=0, IOR=material["ior"])
        case other:
            raise ValueError(f"no such material here: {other}")
    add_node(tree, "OutputMaterial", Surface=bsdf.outputs[0])
    return result


def add_object(
    data: bpy.types.ID, origin: Vector = (0, 0, 0), x: Vector = (1, 0, 0), y: Vector = (0, 1, 0)
) -> bpy.types.Object:
    """Put data in the scene with its own x and y axes along these, which must be perpendicular."""
    x, y = (np.divide(axis, np.linalg.norm(axis)) for axis in (x, y))
    item = bpy.data.objects.new("object", data)
    item.matrix_world = Matrix([*np.column_stack([x, y, np.cross(x, y), origin]).tolist(), [0, 0, 0, 1]])
    bpy.context.scene.collection.objects.link(item)
    return item


def point_cloud(rows: ArrayLike) -> bpy.types.PointCloud:
    rows = np.asarray(rows, np.float32)
    cloud = bpy.data.pointclouds.new("spheres")
    cloud.resize(len(rows))
    cloud.attributes["position"].data.foreach_set("vector", rows[:, :3].ravel())
    cloud.attributes.new("radius", "FLOAT", "POINT").data.foreach_set("value", rows[:, 3].ravel())
    return cloud


def flat_mesh(vertices: Array, faces: Array) -> bpy.types.Mesh:
    mesh = bpy.data.meshes.new("mesh")
    mesh.vertices.add(len(vertices))
    mesh.attributes["position"].data.foreach_set("vector", vertices.ravel())
    mesh.loops.add(faces.size)
    mesh.attributes[".corner_vert"].data.foreach_set("value", faces.ravel())
    mesh.polygons.add(len(faces))
    mesh.polygons.foreach_set("loop_start", np.arange(0, faces.size, faces.shape[1], dtype=np.int32))
    mesh.update()
    mesh.shade_flat()
    return mesh


def add_shape(item: Table) -> None:
    if item["type"] == "quad":
        data = flat_mesh(scene_io.quad_corners(item), np.array([[0, 1, 2, 3]], np.int32))
    elif item["type"] == "file":
        vertices, faces = scene_io.read_ply(item["file"])
        data = point_cloud(vertices) if faces is None else flat_mesh(vertices, faces)
    elif item["material"]["type"] != "glass":
        data = point_cloud([[*item["center"], item["radius"]]])
    else:
        # A ray cannot hit one of Cycles' points from inside, so glass has to be tessellated.
        ball = bmesh.new()
        bmesh.ops.create_icosphere(
            ball, subdivisions=5, radius=item["radius"], matrix=Matrix.Translation(item["center"])
        )
        data = bpy.data.meshes.new("ball")
        ball.to_mesh(data)
        data.shade_smooth()
    data.materials.append(new_material(item["material"]))
    add_object(data)


def add_light(item: Table) -> None:
    """A rectangular area lamp, which Cycles samples better than an emissive mesh. It shines along its -z."""
    u, v, emission = item["u"], item["v"], item["material"]["emission"]
    lamp = bpy.data.lights.new("light", "AREA")
    lamp.shape, lamp.size, lamp.size_y = "RECTANGLE", np.linalg.norm(v), np.linalg.norm(u)
    lamp.color = np.divide(emission, max(emission))
    lamp.energy = max(emission) * np.pi * lamp.size * lamp.size_y
    add_object(lamp, scene_io.quad_corners(item).mean(axis=0), v, u).visible_camera = True
    add_shape(scene_io.light_backing(item))


def readable(picture: Path) -> Path:
    """Blender reads no PFM, so it gets an EXR copy."""
    if picture.suffix != ".pfm":
        return picture
    copy = picture.with_suffix(".exr")
    OpenImageIO.ImageBuf(scene_io.read_pfm(picture).copy()).write(str(copy))
    return copy


def new_world(background: Table) -> bpy.types.World:
    world = bpy.data.worlds.new("world")
    tree = world.node_tree
    tree.nodes.clear()
    if background["type"] == "image":
        direction = add_node(tree, "TexCoord").outputs["Generated"]
        upright = add_node(tree, "Mapping", Vector=direction, Rotation=(np.pi / 2, 0, -np.pi / 2))
        picture = add_node(tree, "TexEnvironment", Vector=upright.outputs[0])
        picture.image = bpy.data.images.load(str(readable(background["file"])))
        color = picture.outputs[0]
    elif background["type"] == "gradient":
        direction = add_node(tree, "TexCoord").outputs["Generated"]
        blend = add_node(tree, "VectorMath", Vector=add_node(tree, "SeparateXYZ", Vector=direction).outputs["Y"])
        blend.operation = "MULTIPLY_ADD"
        blend.inputs[1].default_value = np.subtract(background["top"], background["bottom"]) / 2
        blend.inputs[2].default_value = np.add(background["top"], background["bottom"]) / 2
        color = blend.outputs[0]
    else:
        color = [*background["color"], 1]
    add_node(tree, "OutputWorld", Surface=add_node(tree, "Background", Color=color).outputs[0])
    # Shadow rays to a smooth sky cost more time than they save.
    world.cycles.sampling_method = "AUTOMATIC" if background["type"] == "image" else "NONE"
    return world


def add_camera(view: Table) -> bpy.types.Object:
    camera = bpy.data.cameras.new("camera")
    camera.sensor_fit, camera.clip_start, camera.clip_end = "VERTICAL", 1e-3, 1e6
    camera.lens = camera.sensor_height / 2 / np.tan(np.radians(view["vfov"]) / 2)
    if view["aperture"] > 0:
        camera.dof.use_dof, camera.dof.focus_distance = True, view["focus_distance"]
        camera.dof.aperture_fstop = camera.lens / 1000 / view["aperture"]
    forward = np.subtract(view["to"], view["from"])
    right = np.cross(forward, view["up"])
    return add_object(camera, view["from"], right, np.cross(right, forward))


def configure(target: bpy.types.Scene, scene: Table, args: argparse.Namespace) -> None:
    render, cycles = target.render, target.cycles
    render.engine = "CYCLES"
    render.resolution_x, render.resolution_y = scene["image"]["width"], scene["image"]["height"]
    render.image_settings.file_format, render.image_settings.color_depth = "OPEN_EXR", "32"
    if args.threads:
        render.threads_mode, render.threads = "FIXED", args.threads
    cycles.samples, cycles.seed = scene["render"]["samples"], args.seed
    cycles.pixel_filter_type = "BOX"
    cycles.use_denoising = cycles.use_adaptive_sampling = False
    cycles.sample_clamp_direct = cycles.sample_clamp_indirect = cycles.blur_glossy = 0
    # Zero bounces is direct light, a path of two segments.
    bounces = scene["render"]["max_depth"] - 2
    cycles.max_bounces = cycles.diffuse_bounces = cycles.glossy_bounces = cycles.transmission_bounces = bounces
    # On these scenes both are faster than the defaults, and no noisier.
    cycles.sampling_pattern, cycles.use_light_tree = "TABULATED_SOBOL", False


def read_exr(path: str) -> Array:
    pixels: Array = OpenImageIO.ImageBuf(path).get_pixels()
    return pixels


def seconds(clock: str) -> float:
    """Seconds in [HH:]MM:SS.ss."""
    return sum(float(part) * 60.0**i for i, part in enumerate(reversed(clock.split(":"))))


def main() -> None:
    args = scene_io.command_line(__doc__).parse_args()
    bpy.ops.wm.read_factory_settings(use_empty=True)
    target = bpy.context.scene

    start = time.perf_counter()
    scene = scene_io.read_scene(args)
    for item in scene["objects"]:
        (add_light if item["material"]["type"] == "light" else add_shape)(item)
    target.world, target.camera = new_world(scene["background"]), add_camera(scene["camera"])
    configure(target, scene, args)
    load_s = time.perf_counter() - start

    with tempfile.TemporaryDirectory() as folder:
        target.render.filepath = str(Path(folder) / "image.exr")
        bpy.ops.render.render(write_still=True)
        image = OpenImageIO.ImageBuf(target.render.filepath)
        scene_io.write_pfm(args.out, image.get_pixels())
        # Cycles records in the file how long it took to build its scene and to render it.
        sync_s, render_s = (
            seconds(image.spec()[f"cycles.ViewLayer.{step}_time"]) for step in ("synchronization", "render")
        )
    scene_io.print_times(load_s + sync_s, render_s)


if __name__ == "__main__":
    main()
