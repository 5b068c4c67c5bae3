"""A stance from the body alone: lean to turn, crouch to tuck, sit back to plough, and pole."""

import math

from courtside_core.vectors import Vec3
from courtside_sports.skiing.skier import Stance

FULL_LEAN_RAD = math.radians(12)
FULL_CROUCH = 0.3  # of the head's height
SLACK_M, FULL_SHIFT_M = 0.06, 0.15  # fore and aft
IDLE_HAND_M_S, FULL_PUSH_M_S = 0.4, 1.2


def leaning(head: Vec3, upright: Vec3, hand_back_m_s: float) -> Stance:
    edge = math.atan2(head[1] - upright[1], max(head[2], 0.5)) / FULL_LEAN_RAD
    forward_m = head[0] - upright[0]
    return Stance(
        edge,
        tuck=(1 - head[2] / max(upright[2], 0.5)) / FULL_CROUCH,
        plough=(-forward_m - SLACK_M) / FULL_SHIFT_M,
        push=(hand_back_m_s - IDLE_HAND_M_S) / (FULL_PUSH_M_S - IDLE_HAND_M_S),
        weight_forward=forward_m / FULL_SHIFT_M,
        weight_left=edge,
    ).limited()
