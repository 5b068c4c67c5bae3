"""The things of golf: a club, the flag, a hole's stakes, and a ball's trail."""

import math

import numpy as np

from courtside_core.pose import Floats, Pose
from courtside_core.scene import Colour, Geometry, Item, Paint, Shape
from courtside_core.shapes import in_its_frame, joined, sheet
from courtside_core.vectors import FORWARD, UP, Vec3, add, add_scaled, from_rotation_vector
from courtside_sports.golf.clubs import LENGTH_M, ClubName
from courtside_sports.golf.course import Course, Hole
from courtside_sports.golf.flight import CUP_RADIUS_M
from courtside_sports.golf.golfer import AT_ADDRESS
from courtside_sports.outdoors.sky import sunlit
from courtside_sports.outdoors.weather import Weather

_STEEL, _BLACK = Paint((0.78, 0.8, 0.84), gloss=0.5), Paint((0.08, 0.08, 0.1), gloss=0.4)
_WHITE, _PIN = Paint((0.97, 0.97, 0.95)), Paint((1.0, 0.95, 0.6), lit=False)
_HEADS: dict[ClubName, Vec3] = {
    "driver": (0.11, 0.12, 0.06),
    "iron": (0.018, 0.09, 0.05),
    "wedge": (0.028, 0.085, 0.055),
    "putter": (0.03, 0.115, 0.026),
}
_PIN_M, _STAKE_EVERY_M = 2.3, 30.0


def club(name: ClubName, frame: str) -> list[Item]:
    size, level = _HEADS[name], AT_ADDRESS.inverse().orientation
    head = Pose(orientation=level) @ Pose((-size[0] / 2, 0.0, size[2] / 3))
    heel = Pose(orientation=level).apply((-0.01, 0.02, 0.0))
    shaft, grip = (Pose(add(heel, (0.0, 0.0, -share * LENGTH_M))) for share in (0.5, 0.98))
    is_wood = name == "driver"
    shape: Shape = "sphere" if is_wood else "box"
    return [
        Item(f"{frame} head", shape, size, head, _BLACK if is_wood else _STEEL, frame),
        Item(f"{frame} shaft", "cylinder", (0.012, 0.012, LENGTH_M), shaft, _STEEL, frame),
        Item(f"{frame} grip", "cylinder", (0.024, 0.024, 0.27), grip, _BLACK, frame),
    ]


def flag(course: Course, hole: Hole, weather: Weather, eye: Vec3, seconds: float) -> list[Item]:
    """It flies downwind, and is larger than life from far off, or it would be lost."""
    foot = course.on_ground(hole.pin)
    away_m = math.dist(eye, foot)
    tall_m, thick_m = _PIN_M * max(1.0, away_m / 70) ** 0.8, max(0.016, 0.0016 * away_m)
    east, north, _ = weather.wind_m_s
    across_the_view = math.atan2(eye[1] - foot[1], eye[0] - foot[0]) + math.pi / 2
    bearing = math.atan2(north, east) if math.hypot(east, north) > 1 else across_the_view
    out, down = np.meshgrid(np.linspace(0, 0.3, 7), (0.0, -0.2))
    wave = 0.1 * out * np.sin(22 * out - 5 * seconds)
    shades = (0.9 + 0.1 * np.cos(22 * out - 5 * seconds))[..., None] * (0.95, 0.14, 0.12)
    cloth = _two_sided(np.dstack([out, wave, down - 0.3 * out**2]), shades)
    top = Pose(add_scaled(foot, UP, tall_m), from_rotation_vector((0.0, 0.0, bearing)))
    rim = Pose.from_axes(foot, course.terrain.normal(*hole.pin), FORWARD)
    cup_m, middle = 2 * CUP_RADIUS_M, Pose(add_scaled(foot, UP, tall_m / 2))
    return [
        Item("flag", cloth, (tall_m,) * 3, top, Paint((1.0, 1.0, 1.0), lit=False)),
        Item("pin", "cylinder", (thick_m, thick_m, tall_m), middle, _PIN),
        Item("cup", "sphere", (0.03, cup_m, cup_m), rim, Paint((0.04, 0.05, 0.03), lit=False)),
    ]


def markers(course: Course, hole: Hole) -> Geometry:
    """Two on the tee, and white stakes along the bounds."""
    places = [(1.0, side * 2.6, (0.16, 0.16, 0.16), Paint((0.95, 0.8, 0.15))) for side in (1, -1)]
    places += [
        (along_m, side * hole.bounds_m, (0.12, 0.12, 2.0), _WHITE)
        for along_m in np.arange(0, hole.route.length_m, _STAKE_EVERY_M).tolist()
        for side in (1, -1)
    ]
    boxes = []
    for along_m, left_m, size, paint in places:
        foot = Pose(course.on_ground(hole.route.at(along_m, left_m)[:2], 0.04))
        boxes.append(in_its_frame(Item("marker", "box", size, foot, paint)))
    shape = joined(boxes)
    shape.vertices[:, 8:] = sunlit(*(shape.vertices[:, at : at + 3].astype(float) for at in (8, 3)))
    return shape


def ribbon(
    name: str, points: Floats, eye: Vec3, colour: Colour, opacity: float = 0.8
) -> list[Item]:
    """A line that faces the eye, and is about as wide in the picture wherever it is."""
    if len(points) < 2:
        return []
    sight = points - eye
    side = np.cross(np.gradient(points, axis=0), sight)
    half_m = 0.004 + 0.0016 * np.linalg.norm(sight, axis=1, keepdims=True)
    side *= half_m / np.linalg.norm(side, axis=1, keepdims=True).clip(1e-9)
    shape = _two_sided(np.stack([points + side, points - side], axis=1), np.ones(3))
    return [Item(name, shape, (1, 1, 1), Pose(), Paint(colour, lit=False, opacity=opacity))]


def _two_sided(points: Floats, colours: Floats) -> Geometry:
    front = sheet(points, np.array(UP), np.zeros(2), colours)
    return Geometry(front.vertices, np.vstack([front.triangles, front.triangles[:, ::-1]]), True)
