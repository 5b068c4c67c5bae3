"""A person made of capsules, posed from a head and a racquet."""

import math
from dataclasses import replace

import numpy as np

from courtside_core.names import frame_of
from courtside_core.pose import Floats, Pose
from courtside_core.scene import Colour, Geometry, Item, Paint
from courtside_core.shapes import lathe
from courtside_core.state import Posture
from courtside_core.vectors import (
    LEFT,
    UP,
    Vec3,
    across,
    add,
    add_scaled,
    clamp,
    lerp,
    norm,
    sub,
    unit,
)
from courtside_sports.hall import contact_shadow

_SHIRTS = {1: (0.16, 0.62, 0.78), 2: (0.66, 0.14, 0.3)}
_SKINS = {1: (0.93, 0.72, 0.58), 2: (0.72, 0.5, 0.36)}
_HAIR, _SHORTS, _WHITE = (0.22, 0.14, 0.09), (0.14, 0.17, 0.27), (0.94, 0.94, 0.92)
_GLASSES, _LIPS = (0.05, 0.05, 0.07), (0.6, 0.3, 0.27)

_PITCHES = np.radians([90, 55, 25, 0, 0, -25, -55, -90])
_CAPSULE = lathe(np.column_stack([np.cos(_PITCHES), np.repeat([1, -1], 4), _PITCHES]), around=10)

_Capsule = tuple[Vec3, Vec3, float, Colour]


def capsules(posture: Posture, player: int) -> Floats:
    """Rows of both ends, the radius and the colour, in the station's frame."""
    shirt, skin, on_head = _SHIRTS[player], _SKINS[player], posture.head.apply
    grip = posture.racquet.apply((0.0, 0.0, -0.13))
    neck = on_head((-0.1, 0.0, -0.19))
    hips = (neck[0] - 0.16, neck[1] - 0.25 * (grip[1] - neck[1]), neck[2] - 0.5)
    twist = clamp(1.2 * (grip[0] - neck[0] - 0.25), -0.6, 0.6)
    leftwards = (-math.sin(twist), math.cos(twist), 0.0)
    parts: list[_Capsule] = [
        (on_head((-0.075, 0, 0.015)), on_head((-0.06, 0, -0.045)), 0.08, skin),
        (on_head((-0.1, 0, 0.005)), on_head((-0.08, 0, 0.045)), 0.086, _HAIR),
        (on_head((-0.005, 0.05, 0)), on_head((-0.005, -0.05, 0)), 0.021, _GLASSES),
        (on_head((0.008, 0, -0.02)), on_head((0.018, 0, -0.04)), 0.013, skin),
        (on_head((0.008, 0.018, -0.074)), on_head((0.008, -0.018, -0.074)), 0.008, _LIPS),
        (on_head((-0.09, 0, -0.08)), neck, 0.048, skin),
    ]
    for side in np.linspace(-1, 1, 5).tolist():
        top = add_scaled(add_scaled(neck, leftwards, 0.09 * side), UP, -0.11)
        parts.append((top, add_scaled(hips, LEFT, 0.055 * side), 0.108, shirt))
    free_hand = add(lerp(neck, hips, 0.62), (0.33 - 0.15 * twist, 0.3, 0.0))
    for side, hand in ((-1, grip), (1, free_hand)):
        shoulder = add_scaled(add_scaled(neck, leftwards, 0.18 * side), UP, -0.07)
        elbow = _joint(shoulder, hand, 0.3, (-0.4, 0.6 * side, -1.0))
        hip = add(hips, (0.0, 0.085 * side, -0.08))
        ankle = (hip[0] + 0.03, hip[1] + 0.18 * side, 0.1)
        knee = _joint(hip, ankle, 0.42, (1.0, 0.3 * side, 0.0))
        parts += [
            (add_scaled(neck, UP, -0.04), shoulder, 0.055, shirt),
            (shoulder, lerp(shoulder, elbow, 0.45), 0.056, shirt),
            (shoulder, elbow, 0.044, skin),
            (elbow, hand, 0.035, skin),
            (hand, lerp(hand, elbow, 0.1), 0.043, skin),
            (hip, lerp(hip, knee, 0.55), 0.094, _SHORTS),
            (hip, knee, 0.068, skin),
            (knee, ankle, 0.05, skin),
            (add(ankle, (-0.02, 0, -0.01)), add(ankle, (0.14, 0.03 * side, -0.03)), 0.055, _WHITE),
        ]
    return np.array([(*start, *end, radius, *colour) for start, end, radius, colour in parts])


def as_item(posture: Posture, player: int) -> Item:
    parts = capsules(posture, player)
    starts, ends, radii = parts[:, None, :3], parts[:, None, 3:6], parts[:, None, 6:7]
    along = (ends - starts)[:, 0] / np.linalg.norm(ends - starts, axis=2)
    aside = np.cross(along, (0.36, 0.48, 0.8))  # any direction that no limb will lie along exactly
    aside /= np.linalg.norm(aside, axis=1, keepdims=True)
    normals = _CAPSULE.vertices[:, 3:6] @ np.stack([aside, np.cross(along, aside), along], axis=1)
    vertices = np.zeros((*normals.shape[:2], 11), np.float32)
    vertices[..., :3] = np.where(_CAPSULE.vertices[:, 2:3] > 0, ends, starts) + radii * normals
    vertices[..., 3:6], vertices[..., 8:] = normals, parts[:, None, 7:]
    firsts = np.arange(len(parts), dtype=np.uint32) * len(_CAPSULE.vertices)
    triangles = (_CAPSULE.triangles + firsts[:, None, None]).reshape(-1, 3)
    shape = Geometry(vertices.reshape(-1, 11), triangles, fleeting=True)
    return Item(
        frame_of(player, "figure"),
        shape,
        (1, 1, 1),
        Pose(),
        Paint(_WHITE),
        frame_of(player, "station"),
    )


def shadow(head: Vec3, player: int) -> Item:
    """Under a head that is given in the station."""
    item = contact_shadow(frame_of(player, "shadow"), (head[0] - 0.2, head[1], 0.4), 0.0, 0.6)
    return replace(item, frame=frame_of(player, "station"))


def _joint(root: Vec3, tip: Vec3, bone_m: float, bends_towards: Vec3) -> Vec3:
    """The elbow or knee between two bones of one length."""
    span = sub(tip, root)
    bulge_m = math.sqrt(max(0.0, bone_m**2 - norm(span) ** 2 / 4))
    return add_scaled(lerp(root, tip, 0.5), unit(across(bends_towards, unit(span))), bulge_m)
