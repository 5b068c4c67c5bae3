"""Standing, walking, jogging and running: their names, and a skeleton that does each."""

import math
from bisect import bisect

import numpy as np

from courtside_core.pose import Floats
from courtside_core.vectors import Vec3, add, clamp, lerp
from courtside_sports.figure import bend
from courtside_sports.outdoors.ghost import Agility

KM_H = 1 / 3.6
AGILITY = Agility(wander_m_s=0.25, surge_m_s2=0.05, coasting=0.0, most_m_s2=2.0, fastest_m_s=8.0)
_GAITS, _FROM_KM_H = ("standing", "walking", "jogging", "running"), (1.5, 5.5, 7.5)
_ANKLE_M, _BONE_M = 0.08, 0.425


def gait_at(speed_m_s: float) -> str:
    return _GAITS[bisect(_FROM_KM_H, round(speed_m_s / KM_H, 6))]


def strides_hz(speed_m_s: float) -> float:
    """Of two steps each."""
    return float(np.interp(speed_m_s, (0.0, 1.4, 2.1, 6.0), (0.55, 0.92, 1.3, 1.6)))


def joints_moving(speed_m_s: float, stride: float) -> Floats:
    """On the spot, facing +x, that far through a stride. A foot that is down goes with the belt."""
    run, vigour = clamp((speed_m_s - 1.4) / 0.8, 0.0, 1.0), clamp(speed_m_s / 0.8, 0.0, 1.0)
    down = float(np.interp(speed_m_s, (1.4, 2.2, 6.0), (0.6, 0.4, 0.24)))  # share of the stride
    sweep_m = speed_m_s * down / strides_hz(speed_m_s)
    bounce = math.cos(2 * math.tau * (stride - down / 2)) * (0.018 - 0.048 * run) * vigour
    pelvis = (0.0, 0.0, 0.925 - 0.07 * sweep_m + bounce)
    neck = add(pelvis, (0.015 + 0.05 * run, 0.0, 0.5))
    joints = [add(neck, (0.03, 0.0, 0.21)), neck, lerp(pelvis, neck, 0.5)]
    for side, phase in ((1, stride % 1), (-1, (stride + 0.5) % 1)):
        swing = -math.cos(math.tau * phase) * (0.3 + 0.25 * run) * vigour - 0.2 * run
        shoulder = add(neck, (0.03 * swing, 0.18 * side, -0.02))
        elbow = add(shoulder, _hanging(swing, 0.28, 0.04 * side))
        hand = add(elbow, _hanging(swing + 0.25 + 1.35 * run, 0.26, -0.05 * side * run))
        ahead, lift = _foot(phase, down)
        lift_m = lift * vigour * (0.07 + run * (0.06 + 0.05 * speed_m_s))
        hip = add(pelvis, (0.0, 0.085 * side, 0.0))
        ankle = (ahead * sweep_m - 0.06 * run, 0.08 * side, _ANKLE_M + lift_m)
        joints += [shoulder, elbow, hand, hip, bend(hip, ankle, _BONE_M, (1.0, 0.0, 0.2)), ankle]
    return np.array(joints)


def _foot(phase: float, down: float) -> tuple[float, float]:
    """How far ahead it is, in sweeps, and how high, from 0 to 1."""
    if phase < down:
        return 0.5 - phase / down, 0.0
    share = (phase - down) / (1 - down)
    follow_through = 0.7 * (1 - down) / down * share * (1 - share) * (1 - 2 * share)
    return share * share * (3 - 2 * share) - 0.5 - follow_through, math.sin(math.pi * share**0.75)


def _hanging(forward_rad: float, length_m: float, left_m: float) -> Vec3:
    return length_m * math.sin(forward_rad), left_m, -length_m * math.cos(forward_rad)
