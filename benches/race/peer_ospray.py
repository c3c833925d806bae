#!/usr/bin/env python3
"""Render a race scene with the path tracer of Intel OSPRay 3.2.

It runs with the Python that `setup.sh ospray` installs.
"""

import ctypes
import os
import sys
import time
from ctypes import c_int64, c_void_p
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

import scene_io
from scene_io import Array, Table

# From OSPEnums.h. A scalar type's code plus n - 1 is that of its n-vector.
BOOL, STRING, INT, UINT, FLOAT = 250, 1500, 4000, 4500, 6000
OBJECT_TYPES = {
    name: 0x8000000 + offset
    for name, offset in dict(
        SharedData=100,
        Data=100,
        Camera=101,
        FrameBuffer=102,
        GeometricModel=104,
        Geometry=105,
        Group=106,
        Instance=108,
        Light=109,
        Material=110,
        Renderer=111,
        Texture=112,
        World=116,
    ).items()
}
FB_RGBA32F, FB_COLOR, FB_ACCUM = 3, 1, 4
TEXTURE_RGB32F, PIXELFILTER_BOX, QUANTITY_RADIANCE, TASK_FINISHED = 5, 1, 0, 100000

osp = ctypes.CDLL(str(Path(sys.prefix) / "lib" / "libospray.so"))
shared_arrays: list[Array] = []  # OSPRay reads these in place, so they must stay alive.


class Object(c_void_p):
    """A committed OSPRay object: Object("Light", b"ambient", color=...) calls ospNewLight."""

    def __init__(self, kind: str, *arguments: object, **parameters: Any) -> None:
        create = getattr(osp, "ospNew" + kind)
        create.restype = c_void_p
        super().__init__(create(*arguments))
        self.code: int = OBJECT_TYPES[kind]
        for name, value in parameters.items():
            address: object
            if isinstance(value, Object):
                code, address = value.code, ctypes.byref(value)
            else:
                value = np.asarray(value, np.float32 if isinstance(value, (float, list)) else None)
                value = value.astype(np.int32) if value.dtype == np.int64 else value
                code, address = type_code(value.dtype, value.size), value.ctypes
            osp.ospSetParam(self, name.encode(), code, address)
        osp.ospCommit(self)


def type_code(dtype: np.dtype[Any], length: int) -> int:
    return {"b": BOOL, "i": INT, "u": UINT, "f": FLOAT}[dtype.kind] + length - 1


def share(array: Array, code: int, *sizes: int) -> Object:
    """OSPData over an array, with up to three sizes, fastest first."""
    shared_arrays.append(array)
    layout = [c_int64(n) for size in (*sizes, 1, 1)[:3] for n in (size, 0)]
    return Object("SharedData", array.ctypes, code, *layout, None, None)


def vectors(rows: ArrayLike, dtype: DTypeLike = np.float32) -> Object:
    """OSPData of an array whose last axis holds one vector."""
    array = np.ascontiguousarray(rows, dtype)
    return share(array, type_code(array.dtype, array.shape[-1]), *array.shape[-2::-1])


def objects(items: list[Object]) -> Object:
    return share(np.array([item.value for item in items], np.uintp), items[0].code, len(items))


def new_material(material: Table) -> Object:
    match material["type"]:
        case "diffuse":
            return Object("Material", b"obj", kd=material["color"])
        case "metal":
            roughness = (scene_io.GGX_ALPHA_PER_FUZZ * material["fuzz"]) ** 0.5
            return Object(
                "Material", b"alloy", color=material["color"], edgeColor=material["color"], roughness=roughness
            )
        case "glass":
            return Object("Material", b"glass", eta=float(material["ior"]))
        case other:
            raise ValueError(f"no such material here: {other}")


def spheres(rows: ArrayLike) -> Object:
    rows = np.asarray(rows)
    return Object(
        "Geometry", b"sphere", **{"sphere.position": vectors(rows[:, :3]), "sphere.radius": vectors(rows[:, 3:])}
    )


def mesh(vertices: Array, faces: Array) -> Object:
    return Object("Geometry", b"mesh", index=vectors(faces, np.uint32), **{"vertex.position": vectors(vertices)})


def merged_model(geometry: Object, items: list[Table]) -> Object:
    """One primitive per item. The diffuse ones share a tinted white material, which keeps SIMD lanes together."""
    white = new_material({"type": "diffuse", "color": [1, 1, 1]})
    materials = [item["material"] for item in items]
    return Object(
        "GeometricModel",
        geometry,
        material=objects([white if m["type"] == "diffuse" else new_material(m) for m in materials]),
        color=vectors([[*m["color"], 1] if m["type"] == "diffuse" else [1, 1, 1, 1] for m in materials]),
    )


def new_world(scene: Table) -> Object:
    models, lights = [], []
    balls: list[Table] = []
    quads: list[Table] = []
    for item in scene["objects"]:
        material = item["material"]
        if material["type"] == "light":
            lights.append(
                Object(
                    "Light",
                    b"quad",
                    position=item["corner"],
                    edge1=item["u"],
                    edge2=item["v"],
                    color=material["emission"],
                    intensityQuantity=np.uint32(QUANTITY_RADIANCE),
                )
            )
            quads.append(scene_io.light_backing(item))
        elif item["type"] == "file":
            vertices, faces = scene_io.read_ply(item["file"])
            geometry = spheres(vertices) if faces is None else mesh(vertices, faces)
            models.append(Object("GeometricModel", geometry, material=new_material(material)))
        else:
            (balls if item["type"] == "sphere" else quads).append(item)
    if balls:
        models.append(merged_model(spheres([[*ball["center"], ball["radius"]] for ball in balls]), balls))
    if quads:
        corners = np.concatenate([scene_io.quad_corners(quad) for quad in quads])
        models.append(merged_model(mesh(corners, np.arange(len(corners)).reshape(-1, 4)), quads))

    background = scene["background"]
    if background["type"] == "gradient":
        pixels = scene_io.gradient_map(background, (np.arange(32)[::-1] + 0.5) * np.pi / 32)
        texture = Object("Texture", b"texture2d", format=np.uint32(TEXTURE_RGB32F), data=vectors(pixels))
        lights.append(Object("Light", b"hdri", map=texture, up=[0, 1, 0], direction=[0, 0, 1]))
    elif any(background["color"]):
        lights.append(
            Object("Light", b"ambient", color=background["color"], intensityQuantity=np.uint32(QUANTITY_RADIANCE))
        )

    instance = Object("Instance", Object("Group", geometry=objects(models)))
    return Object("World", instance=objects([instance]), light=objects(lights))


def main() -> None:
    args = scene_io.command_line(__doc__).parse_args()
    options = [b"peer_ospray", b"--osp:warn-as-error", b"--osp:error-output=cerr", b"--osp:log-output=cerr"]
    if args.threads:
        options.append(b"--osp:num-threads=%d" % args.threads)
    if osp.ospInit(ctypes.byref(ctypes.c_int(len(options))), (ctypes.c_char_p * len(options))(*options)):
        sys.exit("OSPRay did not start")

    start = time.perf_counter()
    scene = scene_io.read_scene(args)
    world = new_world(scene)
    build_s = time.perf_counter() - start

    view, width, height = scene["camera"], scene["image"]["width"], scene["image"]["height"]
    camera = Object(
        "Camera",
        b"perspective",
        position=view["from"],
        direction=np.subtract(view["to"], view["from"]).tolist(),
        up=view["up"],
        fovy=float(view["vfov"]),
        aspect=width / height,
        apertureRadius=view["aperture"] / 2,
        focusDistance=float(view["focus_distance"]),
    )
    bounces = scene["render"]["max_depth"] - 1
    renderer = Object(
        "Renderer",
        b"pathtracer",
        pixelSamples=scene["render"]["samples"],
        pixelFilter=np.uint32(PIXELFILTER_BOX),
        maxPathLength=bounces,
        maxScatteringEvents=bounces,
        # Shadow rays to a smooth sky cost more time than they save.
        lightSamples=int(any(item["material"]["type"] == "light" for item in scene["objects"])),
    )
    # OSPRay has no seed. But each pixel's place in its one Sobol sequence is a multiple of
    # targetFrames, so announcing more frames than are rendered moves every pixel to other samples.
    frame = Object("FrameBuffer", width, height, FB_RGBA32F, FB_COLOR | FB_ACCUM, targetFrames=2 * args.seed + 1)

    osp.ospRenderFrame.restype = c_void_p
    start = time.perf_counter()
    osp.ospWait(c_void_p(osp.ospRenderFrame(frame, renderer, camera, world)), TASK_FINISHED)
    render_s = time.perf_counter() - start

    osp.ospMapFrameBuffer.restype = ctypes.POINTER(ctypes.c_float)
    pixels = np.ctypeslib.as_array(osp.ospMapFrameBuffer(frame, FB_COLOR), (height, width, 4))
    scene_io.write_pfm(args.out, pixels[::-1])
    scene_io.print_times(build_s, render_s)
    os._exit(0)  # OSPRay's exit handlers crash unless every object was released first.


if __name__ == "__main__":
    main()
