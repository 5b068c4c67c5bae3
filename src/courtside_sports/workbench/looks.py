"""A MuJoCo model's shapes, as a scene's items."""

from typing import Any

import mujoco
import numpy as np

from courtside_core.pose import Pose
from courtside_core.scene import Geometry, Item, Paint, Shape
from courtside_core.shapes import lathe
from courtside_core.vectors import Vec3

_SHOWN_GROUPS = 3  # as in MuJoCo's own viewer
_AS_IT_IS = 1.0, 1.0, 1.0


def items_of(model: Any, body: int) -> list[Item]:
    """In the body's frame. A plane is left out, because it would hide the real bench."""
    items = []
    for shape in (model.geom(n) for n in np.flatnonzero(model.geom_bodyid == body)):
        red, green, blue, opacity = (
            model.mat_rgba[shape.matid[0]] if shape.matid[0] >= 0 else shape.rgba
        ).tolist()
        if (form := _form(model, shape)) and opacity and shape.group[0] < _SHOWN_GROUPS:
            w, x, y, z = shape.quat.tolist()
            pose = Pose(tuple(shape.pos.tolist()), (x, y, z, w))
            paint = Paint((red, green, blue), gloss=0.25, opacity=opacity)
            items.append(Item(f"shape {shape.id}", *form, pose, paint))
    return items


def _form(model: Any, shape: Any) -> tuple[Shape | Geometry, Vec3] | None:
    a, b, c = (2 * shape.size).tolist()
    kind = mujoco.mjtGeom(shape.type[0]).name.removeprefix("mjGEOM_").lower()
    if kind == "mesh":
        return _mesh(model, shape.dataid[0]), _AS_IT_IS
    if kind == "capsule":
        pitch = np.radians([90, 60, 30, 1e-6, -1e-6, -30, -60, -90])
        heights = (a * np.sin(pitch) + b * np.sign(pitch)) / 2
        return lathe(np.column_stack([a * np.cos(pitch) / 2, heights, pitch])), _AS_IT_IS
    forms: dict[str, tuple[Shape, Vec3]] = {
        "sphere": ("sphere", (a, a, a)),
        "ellipsoid": ("sphere", (a, b, c)),
        "cylinder": ("cylinder", (a, a, b)),
        "box": ("box", (a, b, c)),
    }
    return forms.get(kind)


def _mesh(model: Any, mesh: int) -> Geometry:
    faces = slice(model.mesh_faceadr[mesh], model.mesh_faceadr[mesh] + model.mesh_facenum[mesh])
    corners = model.mesh_vert[model.mesh_vertadr[mesh] + model.mesh_face[faces]]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True) + 1e-20
    vertices = np.ones((3 * len(corners), 11), np.float32)
    vertices[:, :3], vertices[:, 3:6] = corners.reshape(-1, 3), normals.repeat(3, axis=0)
    return Geometry(vertices, np.arange(len(vertices), dtype=np.uint32).reshape(-1, 3))
