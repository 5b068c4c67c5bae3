"""A mesh file of a robot, as geometry to draw."""

from pathlib import Path
from typing import Any

import numpy as np
import trimesh

from courtside_core.errors import CourtsideError
from courtside_core.files import Allowance
from courtside_core.scene import Colour, Geometry
from courtside_core.shapes import joined
from courtside_core.vectors import Vec3

LARGEST_BYTES, MOST_TRIANGLES = 200_000_000, 5_000_000
_KINDS = (".stl", ".dae", ".obj", ".ply", ".glb", ".gltf")  # trimesh would unpack any archive


class _Neighbours(trimesh.resolvers.FilePathResolver):
    """The materials, pictures and buffers that a mesh names."""

    def __init__(self, path: Path) -> None:
        super().__init__(str(path))
        self._allowance = Allowance(LARGEST_BYTES)
        self._allowance.admit([path])
        self.refusal: CourtsideError | None = None
        """Kept, because trimesh goes on without a file that it cannot get."""

    def get(self, name: str) -> Any:
        forms = name.strip(), name.strip().lstrip("/"), Path(name).name
        try:
            self._allowance.admit(Path(self.parent, form) for form in forms if form)
        except CourtsideError as error:
            self.refusal = error
            raise
        return super().get(name)


def read_mesh(path: Path, scale: Vec3, colour: Colour, triangles_before: int) -> Geometry:
    """`triangles_before` is how many the robot has so far."""
    if not path.is_file() or path.stat().st_size > LARGEST_BYTES:
        raise CourtsideError(f"{path} is not a file of at most {LARGEST_BYTES} bytes")
    if path.suffix.lower() not in _KINDS:
        raise CourtsideError(f"cannot read {path}: a mesh should end in {', '.join(_KINDS)}")
    neighbours = _Neighbours(path)
    try:
        scene = trimesh.load_scene(path, resolver=neighbours, allow_remote=False)
        if neighbours.refusal:
            raise neighbours.refusal
        if triangles_before + _triangles_in(scene) > MOST_TRIANGLES:
            raise CourtsideError(f"the robot would pass the limit of {MOST_TRIANGLES:,} triangles")
        if path.suffix.lower() == ".dae" and scene.units:  # COLLADA alone states its unit
            scene = scene.convert_units("meters")
        meshes = [each for each in scene.dump() if isinstance(each, trimesh.Trimesh)]
    except Exception as error:  # each format's reader has errors of its own
        is_not_utf8 = "charset_normalizer" in str(error)  # which trimesh asks about such text
        reason = "it is damaged, or its text is not UTF-8" if is_not_utf8 else error
        raise CourtsideError(f"cannot read {path}: {neighbours.refusal or reason}") from None
    if not any(len(mesh.faces) for mesh in meshes):
        raise CourtsideError(f"{path} holds no triangles")
    return joined([_geometry(mesh, scale, colour) for mesh in meshes])


def _triangles_in(scene: trimesh.Scene) -> int:
    """A file may place one mesh many times."""
    placed = scene.graph.geometry_nodes.items()
    return sum(len(at) * len(getattr(scene.geometry[name], "faces", ())) for name, at in placed)


def _geometry(mesh: trimesh.Trimesh, scale: Vec3, colour: Colour) -> Geometry:
    own = getattr(getattr(mesh.visual, "material", None), "main_color", None)
    mesh.apply_scale(scale)
    # Smooth where a face is near its corner's normal, and sharp elsewhere.
    normals, flat = mesh.vertex_normals[mesh.faces], mesh.face_normals[:, None]
    normals = np.where(np.sum(normals * flat, axis=2, keepdims=True) > 0.9, normals, flat)
    vertices = np.zeros((3 * len(mesh.faces), 11), np.float32)
    vertices[:, :3], vertices[:, 3:6] = mesh.triangles.reshape(-1, 3), normals.reshape(-1, 3)
    vertices[:, 8:] = colour if own is None else own[:3] / 255
    return Geometry(vertices, np.arange(len(vertices), dtype=np.uint32).reshape(-1, 3))
