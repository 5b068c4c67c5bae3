"""An expert's recorded stroke as a lesson: the ball that came, a ghost to follow, and a mark."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from courtside_core.clock import SECOND
from courtside_core.errors import CourtsideError
from courtside_core.pose import Pose
from courtside_core.state import BallState
from courtside_core.vectors import FORWARD, dot, lerp, turn_between, turned
from courtside_study.play.strokes import BEFORE, SAMPLE_NS, Stroke, own_from_arena

_COMPARED = slice(BEFORE - 25, BEFORE + 16)
# The error in each part of a stroke that earns half of that part's marks.
_HALF_MARKS = {"path_m": 0.15, "blade_deg": 15.0, "speed_share": 0.3, "timing_s": 0.06}
_ADVICE = {
    "path_m": ("Follow the ghost's path", ""),
    "blade_deg": ("Close the blade", "Open the blade"),
    "speed_share": ("Swing slower", "Swing faster"),
    "timing_s": ("Meet the ball earlier", "Meet the ball later"),
}


class Mark(NamedTuple):
    """Each difference is the pupil's minus the expert's."""

    score: int
    path_m: float
    """The root mean square distance between the swings, each taken from its own contact."""
    blade_deg: float
    """The angle between the faces that struck; positive if the pupil's looked further up."""
    speed_share: float
    timing_s: float
    advice: str


class Lesson:
    def __init__(self, stroke: Stroke, *, mirrored: bool = False) -> None:
        if stroke.incoming is None or np.isnan(stroke.swing[_COMPARED]).any():
            raise CourtsideError(f"stroke {stroke.number} is not whole in its recording")
        self.expert = _mirrored(stroke, stroke.incoming) if mirrored else stroke
        assert self.expert.incoming
        self.shot = self.expert.incoming
        self.flight_ns = stroke.stamp_ns - self.shot.stamp_ns
        self._known = np.flatnonzero(~np.isnan(stroke.swing[:, 0]))

    def ball(self, player: int, stamp_ns: int) -> BallState:
        """In the arena. It is the pupil's own, so no other racquet gets in its way."""
        ball = self.shot._replace(stamp_ns=stamp_ns, id=player, owner=player)
        return ball.moved(own_from_arena(player))

    def ghost(self, player: int, since_launch_ns: int) -> Pose:
        """In the arena. Before and after its swing it holds still."""
        row = BEFORE + (since_launch_ns - self.flight_ns) / SAMPLE_NS
        first = max(0, BEFORE - self.flight_ns // SAMPLE_NS - 1)
        place = float(np.interp(max(row, first), self._known, np.arange(len(self._known))))
        index = min(int(place), len(self._known) - 2)
        start, end = (Pose.from_row(r) for r in self.expert.swing[self._known[index:][:2]].tolist())
        turn = turn_between(start.orientation, end.orientation)
        position = lerp(start.position, end.position, place - index)
        return own_from_arena(player) @ Pose(
            position, turned(start.orientation, turn, place - index)
        )

    def mark(self, pupil: Stroke) -> Mark | None:
        """None if the pupil's racquet was lost during the swing."""
        expert = self.expert
        paths = [
            stroke.swing[_COMPARED, :3] - stroke.swing[BEFORE, :3] for stroke in (pupil, expert)
        ]
        if np.isnan(paths[0]).any() or pupil.incoming is None:
            return None
        faces = _face(pupil), _face(expert)
        between_deg = math.degrees(math.acos(min(dot(*faces), 1.0)))
        errors = {
            "path_m": math.sqrt(np.square(paths[0] - paths[1]).sum(axis=1).mean()),
            "blade_deg": math.copysign(between_deg, faces[0][2] - faces[1][2]),
            "speed_share": (pupil.racquet_speed_m_s - expert.racquet_speed_m_s)
            / max(expert.racquet_speed_m_s, 1.0),
            "timing_s": (pupil.stamp_ns - pupil.incoming.stamp_ns - self.flight_ns) / SECOND,
        }
        shares = {
            part: 1 / (1 + (error / _HALF_MARKS[part]) ** 2) for part, error in errors.items()
        }
        worst = min(shares, key=lambda part: shares[part])
        advice = _ADVICE[worst][errors[worst] < 0] if shares[worst] < 0.8 else "Good"
        if worst == "blade_deg" and advice != "Good" and _is_sideways(faces, between_deg):
            advice = f"Turn the blade to the {'right' if faces[0][1] > faces[1][1] else 'left'}"
        return Mark(round(100 * sum(shares.values()) / len(shares)), **errors, advice=advice)


def _face(stroke: Stroke) -> tuple[float, float, float]:
    """The normal of whichever face sent the ball off."""
    x, y, z = Pose.from_row(stroke.swing[BEFORE].tolist()).turn(FORWARD)
    return (x, y, z) if dot((x, y, z), stroke.outgoing.velocity) > 0 else (-x, -y, -z)


def _is_sideways(faces: tuple[tuple[float, ...], ...], between_deg: float) -> bool:
    tilts_deg = [math.degrees(math.asin(min(max(face[2], -1.0), 1.0))) for face in faces]
    return abs(tilts_deg[0] - tilts_deg[1]) < between_deg * 0.5**0.5


def reflected(ball: BallState) -> BallState:
    """Left for right. Spins and rotations turn the other way in a mirror."""
    (x, y, z), (vx, vy, vz), (wx, wy, wz) = ball.position, ball.velocity, ball.spin
    return ball._replace(position=(x, -y, z), velocity=(vx, -vy, vz), spin=(-wx, wy, -wz))


def _mirrored(stroke: Stroke, incoming: BallState) -> Stroke:
    swing = stroke.swing * (1, -1, 1, -1, 1, -1, 1)
    return replace(
        stroke, incoming=reflected(incoming), outgoing=reflected(stroke.outgoing), swing=swing
    )
