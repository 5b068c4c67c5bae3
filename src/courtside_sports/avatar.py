"""A textured person, skinned over a skeleton.

Each part is a tube of elliptical sections along a chain of bones. A section near a joint follows
both bones, by weights that change smoothly, so elbows, knees and the waist bend without a seam.
"""

from functools import cache, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from courtside_core.body.skeleton import (
    ELBOWS,
    FEET,
    HANDS,
    HEAD,
    HIPS,
    KNEES,
    NECK,
    SHOULDERS,
    TORSO,
)
from courtside_core.names import ARENA
from courtside_core.pose import Floats, Pose
from courtside_core.scene import Colour, Geometry, Item, Paint, Pixels
from courtside_core.shapes import joined, sheet
from courtside_core.vectors import (
    FORWARD,
    LEFT,
    UP,
    Vec3,
    across,
    add,
    add_scaled,
    cross,
    dot,
    lerp,
    limited,
    sub,
    unit,
)
from courtside_sports.pictures import Field, fade, metres, noise, to_pixels

HAIR, WHITE = (0.22, 0.14, 0.09), (0.94, 0.94, 0.92)


class Look(NamedTuple):
    shirt: Colour
    shorts: Colour
    skin: Colour
    is_covered: bool = False
    """With long sleeves and trousers."""


LOOKS = {
    0: Look((0.1, 0.14, 0.3), (0.8, 0.78, 0.7), (0.85, 0.64, 0.5), is_covered=True),  # an official
    1: Look((0.16, 0.62, 0.78), (0.14, 0.17, 0.27), (0.93, 0.72, 0.58)),
    2: Look((0.66, 0.14, 0.3), (0.14, 0.17, 0.27), (0.72, 0.5, 0.36)),
}

# Sections, as the place along the chain in bones, and the half depth and half width in metres.
_PROFILES = {
    "trunk": [
        (-0.42, 0, 0), (-0.3, 0.08, 0.12), (0.05, 0.115, 0.168), (0.7, 0.1, 0.145),
        (1.3, 0.118, 0.16), (1.75, 0.105, 0.178), (2.02, 0.07, 0.16), (2.17, 0.05, 0.052),
        (2.6, 0.045, 0.047),
    ],
    "head": [
        (-0.56, 0, 0), (-0.5, 0.045, 0.035), (-0.3, 0.083, 0.062), (0, 0.098, 0.077),
        (0.24, 0.095, 0.078), (0.43, 0.068, 0.058), (0.52, 0.03, 0.027), (0.535, 0, 0),
    ],
    "arm": [
        (-0.17, 0, 0), (-0.1, 0.04, 0.04), (0.1, 0.058, 0.056), (0.5, 0.05, 0.048),
        (1, 0.039, 0.039), (1.3, 0.041, 0.041), (1.88, 0.026, 0.026), (2.08, 0.041, 0.034),
        (2.24, 0.034, 0.028), (2.3, 0, 0),
    ],
    "leg": [
        (-0.18, 0, 0), (-0.08, 0.08, 0.07), (0.15, 0.094, 0.088), (0.6, 0.076, 0.073),
        (1, 0.055, 0.053), (1.3, 0.06, 0.056), (1.85, 0.035, 0.032), (2.08, 0.036, 0.034),
    ],
    "shoe": [
        (-0.38, 0, 0), (-0.3, 0.04, 0.034), (0, 0.052, 0.044), (0.55, 0.036, 0.05),
        (0.9, 0.027, 0.038), (1, 0, 0),
    ],
}  # fmt: skip
_PARTS = ("trunk", "head", *["arm", "leg", "shoe"] * 2)
_STRIPS = list(_PROFILES)
_BONE_M = 0.28  # about; it only sets the slope of the shading
_BLEND = 0.28  # of a bone, on each side of a joint
# Out to each distance: the vertices round a section, and the sections in each step of a profile.
_DETAIL = {3.0: (20, 3), 9.0: (12, 2), float("inf"): (7, 1)}


def avatar(
    name: str,
    joints: Floats,
    look: Look,
    distance_m: float,
    head: Pose | None = None,
    frame: str = ARENA,
) -> Item:
    """`head` only turns the head; without it, the head faces as the shoulders do."""
    detail = next(detail for within_m, detail in _DETAIL.items() if distance_m <= within_m)
    rest, places, normals = _rest(*detail)
    bones = np.array(_bones(joints, head), np.float32)
    vertices = rest.vertices.copy()
    vertices[:, :3] = places @ bones.reshape(-1, 3)
    bones[:, 2] /= np.linalg.norm(bones[:, 2], axis=1, keepdims=True) + 1e-9
    vertices[:, 3:6] = normals @ bones[:, :3].reshape(-1, 3)
    shape = Geometry(vertices, rest.triangles, fleeting=True)
    return Item(name, shape, (1, 1, 1), Pose(), _paint(look), frame)


def _bones(joints: Floats, head: Pose | None) -> list[tuple[Vec3, Vec3, Vec3, Vec3]]:
    """Each one's front, its side, the bone itself, and its root."""
    at: list[Vec3] = [tuple(row) for row in joints.tolist()]
    bones = []

    def chain(front: Vec3, *points: Vec3) -> None:
        """Each bone twists as little as it can from the one before."""
        along = unit(sub(points[1], points[0]))
        front = unit(across(front, along))
        for start, end in pairwise(points):
            before, along = along, unit(sub(end, start))
            turn = -dot(front, along) / max(1 + dot(before, along), 1e-3)
            front = unit(add_scaled(add_scaled(front, before, turn), along, turn))
            bones.append((front, cross(along, front), sub(end, start), start))

    pelvis = lerp(at[HIPS[0]], at[HIPS[1]], 0.5)
    spine = unit(sub(at[NECK], pelvis))
    lefts = [unit(sub(at[left], at[right])) for left, right in (HIPS, SHOULDERS)]
    hips_front, chest_front = (cross(left, spine) for left in lefts)
    chain(hips_front, pelvis, at[TORSO])
    chain(chest_front, at[TORSO], at[NECK])
    crown = head.turn(UP) if head else unit(sub(at[HEAD], at[NECK]))
    chain(head.turn(FORWARD) if head else chest_front, at[HEAD], add_scaled(at[HEAD], crown, 0.23))
    for side in (0, 1):
        shoulder, elbow, hand, hip, knee, ankle = (
            at[pair[side]] for pair in (SHOULDERS, ELBOWS, HANDS, HIPS, KNEES, FEET)
        )
        # The trunk has one width, so a broader person's limbs must still start on it.
        shoulder = add(at[NECK], limited(sub(shoulder, at[NECK]), 0.165))
        hip = add(pelvis, limited(sub(hip, pelvis), 0.082))
        chain(add_scaled(chest_front, LEFT, 0.01), shoulder, elbow, hand)
        chain(cross(lefts[0], unit(sub(hip, knee))), hip, knee, ankle)
        heel, toes = add_scaled(ankle, UP, -0.04), unit(cross(lefts[0], UP))
        chain(UP, heel, add_scaled(heel, toes, 0.19))
    return bones


@cache
def _rest(around: int, between: int) -> tuple[Geometry, Floats, Floats]:
    """The mesh, and the weights that turn bones into its positions and its normals."""
    sheets, places, normals = [], [], []
    counts = [1 if part in ("head", "shoe") else 2 for part in _PARTS]
    for part, count, first in zip(_PARTS, counts, np.cumsum([0, *counts]), strict=False):
        profile = _smoothed(np.array(_PROFILES[part])[::-1], between)
        turn, row = np.meshgrid(np.linspace(-np.pi, np.pi, around + 1), np.arange(len(profile)))
        along, deep, wide = profile[row].transpose(2, 0, 1)
        x, y = deep * np.cos(turn), wide * np.sin(turn)
        narrowing = np.gradient(np.hypot(x, y), axis=0) / np.gradient(along * _BONE_M, axis=0)
        normal = np.dstack([np.cos(turn), np.sin(turn), -narrowing])
        normal /= np.linalg.norm(normal, axis=2, keepdims=True)
        second = fade(along - 1 + _BLEND, 2 * _BLEND) * (count == 2)
        place, slant = np.zeros((*x.shape, sum(counts), 4)), np.zeros((*x.shape, sum(counts), 3))
        for bone, weight in enumerate([1 - second, second][:count]):
            place[:, :, first + bone] = weight[..., None] * np.dstack(
                [x, y, along - bone, 1 + 0 * x]
            )
            slant[:, :, first + bone] = weight[..., None] * normal
        share = (along.max() - along) / np.ptp(along)
        down = (_STRIPS.index(part) + 0.04 + 0.92 * share) / len(_STRIPS)
        sheets.append(sheet(normal, normal, np.dstack([turn / (2 * np.pi) + 0.5, down]), (1, 1, 1)))
        places.append(place.reshape(x.size, -1))
        normals.append(slant.reshape(x.size, -1))
    return joined(sheets), np.vstack(places, dtype="f4"), np.vstack(normals, dtype="f4")


def _smoothed(profile: Floats, between: int) -> Floats:
    steps = np.linspace(0, len(profile) - 1, between * (len(profile) - 1) + 1)
    rows = np.column_stack([np.interp(steps, range(len(profile)), each) for each in profile.T])
    if between > 1:
        rows[1:-1] = (rows[:-2] + 2 * rows[1:-1] + rows[2:]) / 4
    return rows


@cache
def _paint(look: Look) -> Paint:
    return Paint(look.shirt, partial(_clothes, look))


def _clothes(look: Look) -> Pixels:
    """A strip for each part. Across it is the way round, with the front in the middle."""
    shirt, shorts, skin, is_covered = look
    turn, up = metres(2.0, 1.0, 128)  # in half turns
    strips = []
    for part, profile in _PROFILES.items():
        along = profile[0][0] + (profile[-1][0] - profile[0][0]) * (up - 0.04) / 0.92 + 0 * turn
        side = np.abs(turn) + 0 * up
        sleeve, trouser = (1.85, 1.95) if is_covered else (0.55, 0.62)
        collar = 2.1 - 0.3 * np.maximum(0, 1 - side / 0.16)
        layers: dict[str, list[tuple[Field, Colour]]] = {
            "trunk": [
                (collar + 0.05 - along, WHITE),
                (collar - along, shirt),
                (0.05 - np.abs(along - 1.45), shirt if is_covered else WHITE),
                (0.15 - along, shorts),
            ],
            "head": _face(side, along),
            "arm": [(sleeve - along, WHITE), (sleeve - 0.07 - along, shirt)],
            "leg": [(along - 1.75, WHITE), (trouser - along, shorts)],
            "shoe": [(1 + side, WHITE), (0.1 - np.abs(along - 0.2), shirt), (side - 0.7, HAIR)],
        }
        strip = np.zeros((*side.shape, 3)) + skin
        for inside, colour in layers[part]:
            strip += fade(inside, 0.015)[..., None] * (colour - strip)
        strips.append(strip * (1 + 0.025 * noise(side.shape, (2, 2), 6))[..., None])
    return to_pixels(np.vstack(strips))


def _face(side: Field, up: Field) -> list[tuple[Field, Colour]]:
    def oval(across: float, height: float, wide: float, tall: float) -> Field:
        return 0.04 * (1 - np.hypot((side - across) / wide, (up - height) / tall))

    hairline = np.interp(side, [0, 0.25, 0.4, 0.55, 0.7, 1], [0.27, 0.25, 0.08, 0.05, -0.2, -0.28])
    return [
        (up - hairline, HAIR),
        (oval(0.125, 0.025, 0.062, 0.04), WHITE),
        (oval(0.12, 0.025, 0.032, 0.04), (0.12, 0.09, 0.07)),
        (oval(0.13, 0.105, 0.08, 0.02), HAIR),
        (oval(0.0, -0.13, 0.05, 0.02), (0.55, 0.35, 0.27)),
        (oval(0.0, -0.27, 0.11, 0.028), (0.6, 0.28, 0.26)),
    ]
