#!/usr/bin/env python3
"""Render the scenes in this folder with Mitsuba 3.9, which `benches/race/setup.sh mitsuba` installs.

references.py           writes sky.exr, tiles.png and each NAME.pfm, at 32,768 samples in a pixel
references.py BINARY    times both renderers on each scene, at 512x512 with 32 samples
"""

import json
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path
from typing import Any

import drjit as dr
import mitsuba as mi
import numpy as np

HERE = Path(__file__).resolve().parent
Table = dict[str, Any]


def write_inputs() -> None:
    sky = np.linspace([0.2, 0.3, 0.6], [0.3, 0.25, 0.2], 64)[:, None].repeat(128, 1)
    sky[17, 100] = [1500, 1300, 1000]
    mi.Bitmap(sky.astype(np.float32)).write(str(HERE / "sky.exr"))
    mi.Bitmap(np.random.default_rng(0).integers(20, 240, (6, 8, 3), np.uint8)).write(str(HERE / "tiles.png"))


def rgb(color: list[float]) -> Table:
    return {"type": "rgb", "value": color}


def environment(background: Table) -> Table:
    if background["type"] == "color":
        return {"sky": {"type": "constant", "radiance": rgb(background["color"])}} if any(background["color"]) else {}
    # Mitsuba puts texels on the poles and its seam at -z, so it gets the same light on a finer grid of its own.
    texels = np.array(mi.Bitmap(str(HERE / background["file"])))
    height, width, _ = texels.shape
    across, down = (np.arange(8 * width) + 0.5) / 8 + width / 2, np.linspace(0, height, 8 * height + 1)
    texels = np.apply_along_axis(lambda row: np.interp(across, np.arange(width) + 0.5, row, period=width), 1, texels)
    texels = np.apply_along_axis(lambda column: np.interp(down, np.arange(height) + 0.5, column), 0, texels)
    return {"sky": {"type": "envmap", "bitmap": mi.Bitmap(np.ascontiguousarray(texels, np.float32))}}


def surface(material: Table) -> Table:
    if material["type"] == "light":
        black = {"type": "diffuse", "reflectance": rgb([0, 0, 0])}
        return {"bsdf": black, "emitter": {"type": "area", "radiance": rgb(material["emission"])}}
    color = material["color"]
    if "transmission" in material:
        indices = {"int_ior": material["ior"], "ext_ior": 1.0}
        return {
            "bsdf": {"type": "roughdielectric", "distribution": "ggx", "alpha": material["roughness"] ** 2, **indices}
        }
    if "metallic" in material:
        return {
            "bsdf": {
                "type": "principled",
                "base_color": rgb(color),
                "metallic": 1.0,
                "roughness": material["roughness"],
            }
        }
    if isinstance(color, dict):
        downward = mi.ScalarTransform3f().scale([color["repeat"][0], -color["repeat"][1]])
        texture = {"type": "bitmap", "filename": str(HERE / color["file"]), "to_uv": downward}
    else:
        texture = rgb(color)
    return {"bsdf": {"type": "twosided", "bsdf": {"type": "diffuse", "reflectance": texture}}}


def shapes(scene: Table) -> list[Table]:
    found = []
    for quad in scene.get("quad", []):
        corner, u, v = (np.array(quad[key], float) for key in ("corner", "u", "v"))
        matrix = np.eye(4)
        matrix[:3] = np.transpose([u / 2, v / 2, np.cross(u, v), corner + (u + v) / 2])
        found.append({"type": "rectangle", "to_world": mi.ScalarTransform4f(matrix), **surface(quad["material"])})
    for ball in scene.get("sphere", []):
        found.append(
            {"type": "sphere", "center": ball["center"], "radius": ball["radius"], **surface(ball["material"])}
        )
    for mesh in scene.get("mesh", []):
        found.append(
            {"type": "obj", "filename": str(HERE / mesh["file"]), "face_normals": True, **surface(mesh["material"])}
        )
    for fog in scene.get("volume", []):
        medium = {"type": "homogeneous", "sigma_t": fog["density"], "albedo": rgb(fog["color"])}
        boundary = {"type": "sphere", "center": fog["center"], "radius": fog["radius"]}
        found.append({**boundary, "bsdf": {"type": "null"}, "interior": medium})
    return found


def render(path: Path, side: int, samples: int) -> tuple[Any, float]:
    """The picture, and the seconds that Mitsuba's kernels ran."""
    scene = tomllib.loads(path.read_text())
    camera = scene["camera"]
    sensor = {
        "type": "perspective",
        "fov": camera["vfov"],
        "to_world": mi.ScalarTransform4f().look_at(camera["from"], camera["to"], [0, 1, 0]),
        "film": {"type": "hdrfilm", "width": side, "height": side, "rfilter": {"type": "box"}},
    }
    integrator = {"type": "volpath" if "volume" in scene else "path", "max_depth": scene["render"]["max_depth"]}
    parts = {f"shape{index}": shape for index, shape in enumerate(shapes(scene))}
    world = mi.load_dict(
        {"type": "scene", "integrator": integrator, "sensor": sensor, **environment(scene["background"]), **parts}
    )
    with dr.scoped_set_flag(dr.JitFlag.KernelHistory):
        picture = np.array(mi.render(world, spp=samples))
    return picture, sum(kernel["execution_time"] for kernel in dr.kernel_history()) / 1000


def own_seconds(binary: str, path: Path) -> float:
    with tempfile.TemporaryDirectory() as folder:
        options = ["--size", "512x512", "--samples", "32", "--quiet", "--stats-json", f"{folder}/stats.json"]
        subprocess.run([binary, "render", path, "-o", f"{folder}/out.pfm", *options], check=True)
        return float(json.loads(Path(folder, "stats.json").read_text())["render_s"])


def main() -> None:
    mi.set_variant("llvm_ad_rgb")
    if len(sys.argv) == 1:
        write_inputs()
    for path in sorted(HERE.glob("*.toml")):
        if len(sys.argv) == 1:
            picture, _ = render(path, 32, 32768)
            path.with_suffix(".pfm").write_bytes(b"PF\n32 32\n-1.0\n" + picture[::-1].astype("<f4").tobytes())
        else:
            ours = min(own_seconds(sys.argv[1], path) for _ in range(2))
            theirs = min(render(path, 512, 32)[1] for _ in range(2))
            print(f"{path.stem:14} {theirs / ours:5.1f}x  ({ours:.2f} s, {theirs:.2f} s)", flush=True)


if __name__ == "__main__":
    main()
