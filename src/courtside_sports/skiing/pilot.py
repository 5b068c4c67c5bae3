"""Chooses a stance: to make the gates, for bots and rivals, or to follow a pointer."""

import math
from bisect import bisect
from collections.abc import Sequence

from courtside_core.state import Pointer
from courtside_core.vectors import clamp, norm
from courtside_sports.outdoors.course import Course
from courtside_sports.skiing.skier import FULL_EDGE_RAD, SIDECUT_M, Skier, Stance

_OFF_PISTE_M = 6.0
_POINTER_SLACK = 0.12
_POLING_BELOW_M_S = 4.0


class Pilot:
    def __init__(self, course: Course, daring: float = 1.0, aside_m: float = 0.0) -> None:
        """`daring` is from 0 to 1, and `aside_m` keeps it off the others' line."""
        self._route, self._daring = course.route, daring
        gates = [mark for mark in course.marks if mark.kind == "gate"]
        self._along_m = [0.0, *(gate.along_m for gate in gates), course.route.length_m]
        self._left_m = [aside_m]
        for gate in gates:
            room_m = gate.width_m / 2
            inside_m = math.copysign(min(0.1 * room_m, abs(gate.left_m)), -gate.left_m)
            self._left_m.append(
                gate.left_m + inside_m + clamp(aside_m, -0.2 * room_m, 0.2 * room_m)
            )
        self._left_m.append(aside_m)
        self._fastest_m_s = 40.0
        if len(gates) > 1 and gates[0].left_m:  # as fast as the edges hold in a turn that tight
            radius_m = ((gates[1].along_m - gates[0].along_m) / math.pi) ** 2 / abs(gates[0].left_m)
            self._fastest_m_s = math.sqrt(radius_m * (6.5 + 2.0 * daring))

    def stance(self, skier: Skier) -> Stance:
        speed_m_s = norm(skier.velocity)
        reach_m = 3.0 + 0.33 * speed_m_s
        ahead_m = skier.along_m + reach_m
        edge = _edge_towards(self._route.at(ahead_m, self._line_m(ahead_m)), skier, reach_m)
        excess = (speed_m_s - self._fastest_m_s) / 1.5
        push = float(speed_m_s < _POLING_BELOW_M_S)
        tuck = self._daring * (1 - 1.6 * abs(edge)) * clamp(-excess, 0, 1) * (1 - push)
        return Stance(edge, tuck, excess, push, weight_forward=0.4, weight_left=edge).limited()

    def _line_m(self, along_m: float) -> float:
        after = min(max(bisect(self._along_m, along_m), 1), len(self._along_m) - 1)
        (start_m, end_m), (from_m, to_m) = (
            each[after - 1 : after + 1] for each in (self._along_m, self._left_m)
        )
        share = clamp((along_m - start_m) / (end_m - start_m), 0.0, 1.0)
        return from_m + (to_m - from_m) * (1 - math.cos(math.pi * share)) / 2


def pointed(pointer: Pointer, skier: Skier, course: Course) -> Stance:
    """Across the picture is across the piste, finest in the middle. Up tucks, and down ploughs."""
    reach_m = 4.0 + 0.6 * norm(skier.velocity)
    line_m = -pointer.x * math.sqrt(abs(pointer.x)) * (course.width_m / 2 + _OFF_PISTE_M)
    line_m = clamp(line_m, skier.left_m - reach_m, skier.left_m + reach_m)
    edge = _edge_towards(course.route.at(skier.along_m + reach_m, line_m), skier, reach_m)
    up = 2 * pointer.y
    tuck, plough = up - 2 * _POINTER_SLACK, -up - 2 * _POINTER_SLACK
    return Stance(edge, tuck, plough, weight_forward=0.4 + up, weight_left=edge)


def _edge_towards(spot: Sequence[float], skier: Skier, reach_m: float) -> float:
    """For the arc that meets a spot which is about that far off."""
    heading = math.atan2(spot[1] - skier.position[1], spot[0] - skier.position[0])
    east, north, _ = skier.velocity
    going = math.atan2(north + math.sin(skier.heading), east + math.cos(skier.heading))
    turn = clamp(math.remainder(heading - going, math.tau), -math.pi / 2, math.pi / 2)
    return math.atan(SIDECUT_M * 2 * math.sin(turn) / reach_m) / FULL_EDGE_RAD
