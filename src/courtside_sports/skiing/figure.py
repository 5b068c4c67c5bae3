"""A skier's skeleton, from the stance. It stands on z = 0 and faces +x."""

import math

import numpy as np

from courtside_core.pose import Floats, Pose
from courtside_core.vectors import add, add_scaled, from_rotation_vector, lerp
from courtside_sports.figure import bend
from courtside_sports.skiing.skier import Stance

POLING_HZ = 0.9


def joints_skiing(stance: Stance, lean_rad: float, seconds: float) -> Floats:
    """The legs lean by that much, and the trunk by less."""
    tuck, reach = stance.tuck, stance.push * math.cos(math.tau * POLING_HZ * seconds)
    legs = Pose(orientation=from_rotation_vector((-lean_rad, 0.0, 0.0)))
    pelvis = legs.apply((-0.08 - 0.17 * tuck, 0.0, 0.885 - 0.3 * tuck - 0.1 * abs(lean_rad)))
    stoop = 0.5 + 0.85 * tuck - 0.2 * stance.plough
    trunk = Pose(pelvis, from_rotation_vector((-0.35 * lean_rad, 0.0, 0.0)))
    trunk = trunk @ Pose(orientation=from_rotation_vector((0.0, stoop, 0.0)))
    neck = trunk.apply((0.0, 0.0, 0.5))
    joints = [
        add(neck, (0.06 + 0.07 * tuck, 0.0, 0.2 - 0.05 * tuck)),
        neck,
        lerp(pelvis, neck, 0.5),
    ]
    for side in (1, -1):
        shoulder, hip = trunk.apply((0.0, 0.18 * side, 0.48)), add(pelvis, (0.0, 0.085 * side, 0.0))
        held = lerp((0.22, 0.17 * side, -0.4), (0.33, -0.07 * side, -0.1), tuck)
        hand = add_scaled(add(shoulder, held), (0.3, 0.0, 0.1), reach - 0.35 * stance.push)
        ankle = (0.0, (0.17 + 0.13 * stance.plough) * side, 0.12)
        knee = bend(hip, ankle, 0.425, (1.0, 0.25 * side * (1 - 2 * stance.plough), 0.0))
        joints += [
            shoulder,
            bend(shoulder, hand, 0.275, (-0.5, 0.7 * side, -0.6)),
            hand,
            hip,
            knee,
            ankle,
        ]
    return np.array(joints)
