"""Shows a stroke before it is made: a line on the ground, and a few words."""

import math

import numpy as np

from courtside_core.names import frame_of
from courtside_core.scene import Item
from courtside_core.state import Snapshot
from courtside_core.vectors import UP, Vec3, add_scaled
from courtside_sports.golf.caddie import Caddie
from courtside_sports.golf.controls import pointed_speed_m_s
from courtside_sports.golf.course import Course, in_metres
from courtside_sports.golf.props import ribbon
from courtside_sports.golf.state import Play, Turn
from courtside_sports.outdoors.readout import AMBER, WHITE

_SHARES = (np.linspace(0.2, 1, 24) ** 2).tolist()
_LONGEST_HINT_M = 12.0


def aim_aids(
    caddie: Caddie, world: Snapshot, play: Play, eye: Vec3, *, is_pointed: bool
) -> tuple[list[Item], list[str]]:
    """The line goes as far as a pointed swing would, or the last practice swing."""
    turn = play.turn
    lie, speed_m_s = caddie.lie(turn.hole, turn.spot), turn.practised_m_s
    head, station = (world.bodies.get(frame_of(turn.player, p)) for p in ("head", "station"))
    if is_pointed and head and station:
        speed_m_s = pointed_speed_m_s(caddie, turn, station.inverse() @ head)
    distance_m = caddie.distance_m(turn.club, lie, speed_m_s)
    remarks = [f"From the {lie}"] if len(play.path) > 1 else []
    if speed_m_s:
        remarks.append(f"{'Swing' if is_pointed else 'Practice'}: {in_metres(distance_m)}")
    if not is_pointed:
        remarks.append("Ready" if turn.is_ready else "Press, or hold still")
    return _line(caddie.course, turn, distance_m, eye), remarks


def _line(course: Course, turn: Turn, distance_m: float, eye: Vec3) -> list[Item]:
    (x, y), bearing = turn.spot, turn.heading_rad + turn.aim_rad
    length_m = distance_m or min(_LONGEST_HINT_M, math.dist(turn.spot, course.holes[turn.hole].pin))
    points = [
        course.on_ground((x + m * math.cos(bearing), y + m * math.sin(bearing)), 0.015 + m / 1000)
        for m in (share * length_m for share in _SHARES)
    ]
    line = ribbon("aim", np.array(points), eye, AMBER if turn.is_ready else WHITE, 0.45)
    post = np.array([points[-1], add_scaled(points[-1], UP, 0.03 * math.dist(eye, points[-1]))])
    return line + ribbon("aim's end", post, eye, AMBER, 0.9) if distance_m else line
