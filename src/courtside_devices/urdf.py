"""A robot's visuals, from its URDF. Each rides on its link's TF frame."""

import math
from collections.abc import Callable
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from courtside_core.errors import CourtsideError
from courtside_core.files import parse_file
from courtside_core.pose import Pose
from courtside_core.scene import Colour, Geometry, Item, Paint, Shape
from courtside_core.vectors import Vec3

LARGEST_BYTES = 10_000_000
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
    items, triangles = [], 0
    for link in robot.findall("link"):
        frame = link.get("name", "")
        for index, visual in enumerate(link.findall("visual")):
            try:
                colour = _colour(visual.find("material"), materials)
                shape, size = _shape(visual, colour or _GREY, folder, packages, triangles)
                origin = visual.find("origin")
                roll, pitch, yaw = map(math.degrees, _vector(origin, "rpy", "0 0 0"))
                pose = Pose.from_rpy_deg(_vector(origin, "xyz", "0 0 0"), (roll, pitch, yaw))
            except CourtsideError as error:
                raise CourtsideError(f"link '{frame}': {error}") from None
            triangles += 0 if isinstance(shape, str) else len(shape.triangles)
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
    visual: Element, colour: Colour, folder: Path, packages: Packages, triangles_before: int
) -> tuple[Shape | Geometry, Vec3]:
    part = visual.find("geometry/*")
    if part is None or part.tag not in ("box", "sphere", "cylinder", "mesh"):
        raise CourtsideError("a visual's geometry must be a box, sphere, cylinder or mesh")
    if part.tag == "box":
        return "box", _vector(part, "size")
    if part.tag == "mesh":
        from courtside_devices.meshes import read_mesh  # slow to load, and seldom needed

        name = part.get("filename", "")
        package, _, inside = name.removeprefix("package://").partition("/")
        in_package = name.startswith("package://")
        path = packages(package) / inside if in_package else folder / name.removeprefix("file://")
        scale = _vector(part, "scale", "1 1 1")
        return read_mesh(path, scale, colour, triangles_before), (1.0, 1.0, 1.0)
    across = 2 * _numbers(part, "radius", 1)[0]
    if part.tag == "sphere":
        return "sphere", (across, across, across)
    return "cylinder", (across, across, _numbers(part, "length", 1)[0])
