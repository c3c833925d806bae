"""trimesh's meshes and point clouds."""

from typing import Any

import numpy as np

from ._data import Points, Triangles


def triangles(mesh: Any) -> Triangles:
    """The mesh with its colours or its texture."""
    found = Triangles(np.asarray(mesh.vertices), np.asarray(mesh.faces))
    visual = mesh.visual
    if visual.kind == "vertex":
        found.vertex_colors = np.asarray(visual.vertex_colors)
    elif visual.kind == "face":
        found.face_colors = np.asarray(visual.face_colors)
    elif visual.kind == "texture":
        material = visual.material
        image = getattr(material, "baseColorTexture", None) or getattr(material, "image", None)
        if image is not None and visual.uv is not None:
            found.uvs = np.asarray(visual.uv)
            found.texture = np.asarray(image.convert("RGBA" if "A" in image.getbands() else "RGB"))
        else:
            found.face_colors = np.broadcast_to(material.main_color, (len(mesh.faces), 4))
    return found


def points(cloud: Any) -> Points:
    """The cloud with its colours."""
    return Points(np.asarray(cloud.vertices), colors=np.asarray(cloud.colors) if len(cloud.colors) else None)
