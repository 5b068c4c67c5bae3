"""A robot's visuals, from its URDF. Each rides on its link's TF frame."""

import math
from collections.abc import Callable
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np

from courtside_core.errors import CourtsideError
from courtside_core.files import parse_file
from courtside_core.pose import Pose
from courtside_core.scene import Colour, Geometry, Item, Paint, Shape
from courtside_core.shapes import joined
from courtside_core.vectors import Vec3

LARGEST_BYTES, LARGEST_MESH_BYTES = 10_000_000, 200_000_000
_MESHES = (".stl", ".dae", ".obj", ".ply", ".glb", ".gltf")  # trimesh would unpack any archive
_GREY, _WHITE = (0.72, 0.74, 0.77), (1.0, 1.0, 1.0)

Packages = Callable[[str], Path]  # a ROS package's share folder


def read_urdf(path: Path, packages: Packages) -> list[Item]:
    return parse_file(path, LARGEST_BYTES, lambda urdf: visuals_of(urdf, path.parent, packages))


def visuals_of(urdf: str | bytes, folder: Path, packages: Packages) -> list[Item]:
    if len(urdf) > LARGEST_BYTES:
        raise CourtsideError(f"a URDF may have at most {LARGEST_BYTES} bytes")
    try:
        robot = ElementTree.fromstring(urdf.lstrip())
    except ElementTree.ParseError as error:
        raise CourtsideError(f"the URDF is not XML: {error}") from None
    if robot.tag != "robot" or any("xacro" in str(part.tag) for part in robot.iter()):
        raise CourtsideError("a URDF is a <robot> with no macros; run xacro on it first")
    materials = {m.get("name"): m for m in robot.iter("material") if m.find("color") is not None}
    items = []
    for link in robot.findall("link"):
        frame = link.get("name", "")
        for index, visual in enumerate(link.findall("visual")):
            try:
                colour = _colour(visual.find("material"), materials)
                shape, size = _shape(visual, colour or _GREY, folder, packages)
                origin = visual.find("origin")
                roll, pitch, yaw = map(math.degrees, _vector(origin, "rpy", "0 0 0"))
                pose = Pose.from_rpy_deg(_vector(origin, "xyz", "0 0 0"), (roll, pitch, yaw))
            except CourtsideError as error:
                raise CourtsideError(f"link '{frame}': {error}") from None
            paint = Paint(colour or _GREY if isinstance(shape, str) else _WHITE, gloss=0.15)
            items.append(Item(f"{frame} {index}", shape, size, pose, paint, frame))
    return items


def _numbers(element: Element | None, key: str, count: int, default: str = "") -> list[float]:
    text = default if element is None else element.get(key, default)
    try:
        numbers = [float(word) for word in text.split()]
        if len(numbers) == count and math.hypot(*numbers) < 1e6:
            return numbers
    except ValueError:
        pass
    raise CourtsideError(f"{key} should be {count} finite number(s), not '{text:.60}'")


def _vector(element: Element | None, key: str, default: str = "") -> Vec3:
    x, y, z = _numbers(element, key, 3, default)
    return x, y, z


def _colour(material: Element | None, named: dict[str | None, Element]) -> Colour | None:
    if material is not None and material.find("color") is None:
        material = named.get(material.get("name"))
    if material is None:
        return None
    red, green, blue, _ = _numbers(material.find("color"), "rgba", 4)
    return red, green, blue


def _shape(
    visual: Element, colour: Colour, folder: Path, packages: Packages
) -> tuple[Shape | Geometry, Vec3]:
    part = visual.find("geometry/*")
    if part is None or part.tag not in ("box", "sphere", "cylinder", "mesh"):
        raise CourtsideError("a visual's geometry must be a box, sphere, cylinder or mesh")
    if part.tag == "box":
        return "box", _vector(part, "size")
    if part.tag == "mesh":
        name = part.get("filename", "")
        package, _, inside = name.removeprefix("package://").partition("/")
        in_package = name.startswith("package://")
        path = packages(package) / inside if in_package else folder / name.removeprefix("file://")
        return _mesh(path, _vector(part, "scale", "1 1 1"), colour), (1.0, 1.0, 1.0)
    across = 2 * _numbers(part, "radius", 1)[0]
    if part.tag == "sphere":
        return "sphere", (across, across, across)
    return "cylinder", (across, across, _numbers(part, "length", 1)[0])


def _mesh(path: Path, scale: Vec3, colour: Colour) -> Geometry:
    import trimesh  # slow to load, and most games have no robot

    if not path.is_file() or path.stat().st_size > LARGEST_MESH_BYTES:
        raise CourtsideError(f"{path} is not a file of at most {LARGEST_MESH_BYTES} bytes")
    if path.suffix.lower() not in _MESHES:
        raise CourtsideError(f"cannot read {path}: a mesh should end in {', '.join(_MESHES)}")
    try:
        scene = trimesh.load_scene(path, allow_remote=False)
        if path.suffix.lower() == ".dae" and scene.units:  # COLLADA alone states its unit
            scene = scene.convert_units("meters")
        meshes = [each for each in scene.dump() if isinstance(each, trimesh.Trimesh)]
    except Exception as error:  # each format's reader has errors of its own
        is_guessing = "charset_normalizer" in str(
            error
        )  # which it asks about text that is no UTF-8
        reason = "it is damaged, or its text is not UTF-8" if is_guessing else error
        raise CourtsideError(f"cannot read {path}: {reason}") from None
    parts = []
    for mesh in meshes:
        own = getattr(getattr(mesh.visual, "material", None), "main_color", None)
        mesh.apply_scale(scale)
        # Smooth where a face is near its corner's normal, and sharp elsewhere.
        normals, flat = mesh.vertex_normals[mesh.faces], mesh.face_normals[:, None]
        normals = np.where(np.sum(normals * flat, axis=2, keepdims=True) > 0.9, normals, flat)
        vertices = np.zeros((3 * len(mesh.faces), 11), np.float32)
        vertices[:, :3], vertices[:, 3:6] = mesh.triangles.reshape(-1, 3), normals.reshape(-1, 3)
        vertices[:, 8:] = colour if own is None else own[:3] / 255
        parts.append(Geometry(vertices, np.arange(len(vertices), dtype=np.uint32).reshape(-1, 3)))
    if not any(len(part.triangles) for part in parts):
        raise CourtsideError(f"{path} holds no triangles")
    return joined(parts)
