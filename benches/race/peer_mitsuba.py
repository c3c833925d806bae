#!/usr/bin/env python3
"""Render a race scene with Mitsuba 3's LLVM variant, which outruns its scalar one on all four.

It runs with the Python that `setup.sh mitsuba` installs, and needs LLVM 19 (it aborts with LLVM 15).
"""

import tempfile
import time
from pathlib import Path
from typing import Any

import drjit as dr
import mitsuba as mi
import numpy as np

import scene_io
from scene_io import Array, Table


def rgb(color: float | list[float]) -> Table:
    return {"type": "rgb", "value": color}


def surface(material: Table) -> Table:
    """The entries that give a shape this material."""
    match material["type"]:
        case "diffuse":
            return {"bsdf": {"type": "diffuse", "reflectance": rgb(material["color"])}}
        case "metal":
            bsdf: Table = {"type": "conductor", "material": "none", "specular_reflectance": rgb(material["color"])}
            if material["fuzz"] > 0:
                alpha = scene_io.GGX_ALPHA_PER_FUZZ * material["fuzz"]
                bsdf |= {"type": "roughconductor", "distribution": "ggx", "alpha": alpha}
            return {"bsdf": bsdf}
        case "glass":
            return {"bsdf": {"type": "dielectric", "int_ior": material["ior"], "ext_ior": 1.0}}
        case "light":
            black = {"type": "diffuse", "reflectance": rgb(0.0)}
            return {"bsdf": black, "emitter": {"type": "area", "radiance": rgb(material["emission"])}}
        case other:
            raise ValueError(f"no such material here: {other}")


def triangle_mesh(vertices: Array, faces: Array, entries: Table) -> Any:
    properties = mi.Properties()
    for name, entry in entries.items():
        properties[name] = mi.load_dict(entry)
    mesh = mi.Mesh("mesh", len(vertices), len(faces), properties)
    buffers = mi.traverse(mesh)
    buffers["vertex_positions"] = vertices.ravel()
    buffers["faces"] = faces.astype(np.uint32).ravel()
    buffers.update()
    return mesh


def sphere_cloud(rows: Array, entries: Table) -> Any:
    """Spheres as round curve segments of almost no length, which render faster than `ellipsoids`."""
    with tempfile.TemporaryDirectory() as folder:
        placeholder = Path(folder) / "curve.txt"  # The shape can only be made from a file.
        placeholder.write_text("0 0 0 1\n1 0 0 1\n")
        curves = mi.load_dict({"type": "linearcurve", "filename": str(placeholder), **entries})
    ends = np.repeat(rows, 2, axis=0)
    ends[1::2, 0] += 3e-4 * rows[:, 3]
    buffers = mi.traverse(curves)
    buffers["control_point_count"] = len(ends)
    buffers["control_points"] = ends.ravel()
    buffers["segment_indices"] = np.arange(0, len(ends), 2, dtype=np.uint32)
    buffers.update()
    return curves


def shape(item: Table) -> Any:
    entries = surface(item["material"])
    if item["type"] == "sphere":
        return {"type": "sphere", "center": item["center"], "radius": item["radius"], **entries}
    faces: Array | None
    if item["type"] == "quad":
        vertices, faces = scene_io.quad_corners(item), np.array([[0, 1, 2], [0, 2, 3]])
    else:
        vertices, faces = scene_io.read_ply(item["file"])
    if faces is None:
        return sphere_cloud(vertices, entries)
    if item["material"]["type"] in ("diffuse", "metal"):
        entries["bsdf"] = {"type": "twosided", "bsdf": entries["bsdf"]}
    return triangle_mesh(vertices, faces, entries)


def environment(background: Table) -> Table:
    if background["type"] == "image":
        behind = mi.ScalarTransform4f().rotate([0, 1, 0], 180)  # Its maps have their middle at +z.
        return {"sky": {"type": "envmap", "filename": str(background["file"]), "to_world": behind}}
    if background["type"] == "gradient":
        pixels = scene_io.gradient_map(background, np.linspace(0, np.pi, 32))
        return {"sky": {"type": "envmap", "bitmap": mi.Bitmap(pixels)}}
    if any(background["color"]):
        return {"sky": {"type": "constant", "radiance": rgb(background["color"])}}
    return {}


def sensor(scene: Table) -> Table:
    camera = scene["camera"]
    lens: Table = {"type": "perspective"}
    if camera["aperture"] > 0:
        lens = {
            "type": "thinlens",
            "aperture_radius": camera["aperture"] / 2,
            "focus_distance": camera["focus_distance"],
        }
    return {
        **lens,
        "fov": camera["vfov"],
        "fov_axis": "y",
        "to_world": mi.ScalarTransform4f().look_at(camera["from"], camera["to"], camera["up"]),
        "film": {"type": "hdrfilm", **scene["image"], "rfilter": {"type": "box"}},
        # Its least noisy sampler per second. It rounds the count up to fill a grid: 32 becomes 35.
        "sampler": {"type": "multijitter", "sample_count": scene["render"]["samples"]},
    }


def main() -> None:
    args = scene_io.command_line(__doc__).parse_args()
    mi.set_variant("llvm_ad_rgb")
    mi.set_log_level(mi.LogLevel.Error)  # Warnings leave colour codes on the next line of stdout.
    if args.threads:
        dr.set_thread_count(args.threads)

    start = time.perf_counter()
    scene = scene_io.read_scene(args)
    world = mi.load_dict(
        {
            "type": "scene",
            "integrator": {"type": "path", "max_depth": scene["render"]["max_depth"]},
            "sensor": sensor(scene),
            **environment(scene["background"]),
            **{f"shape{i}": shape(item) for i, item in enumerate(scene["objects"])},
        }
    )
    build_s = time.perf_counter() - start

    with dr.scoped_set_flag(dr.JitFlag.KernelHistory):
        image = np.array(mi.render(world, seed=args.seed))
    # Count only the kernels' running time: neither tracing nor compiling them.
    render_s = sum(kernel["execution_time"] for kernel in dr.kernel_history()) / 1000

    scene_io.write_pfm(args.out, image)
    scene_io.print_times(build_s, render_s)


if __name__ == "__main__":
    main()
