"""Moves a spectator's camera: after the activity's choice of shot, or by hand."""

import math

from courtside_core.clock import SECOND
from courtside_core.pose import Pose
from courtside_core.rig.display import Display, Screen
from courtside_core.vectors import UP, ZERO, Vec3, add_scaled, clamp, lerp, norm, sub

Shot = tuple[Vec3, Vec3]  # where the camera is, and what it looks at

# The camera is a station that moves, with an eye at its origin and this screen before it.
_PICTURE = Screen(
    lower_left=(1.0, 0.8, -0.45),
    lower_right=(1.0, -0.8, -0.45),
    upper_left=(1.0, 0.8, 0.45),
    pixels=(1280, 720),
)
SPECTATOR = Display(screens={"front": _PICTURE}, stereo="mono", opponent="avatar", trail=True)
_SETTLE_S = 0.6
_CUT_M = 8.0  # to a shot that is further from the last than this, a camera cuts


class Director:
    def __init__(self, *, is_free: bool) -> None:
        self.is_free = is_free
        self.shot: Shot | None = None
        self._moved_ns = 0
        self._wanted_at = ZERO

    def camera(self, now_ns: int, wanted: Shot) -> Pose:
        is_cut, self._wanted_at = math.dist(self._wanted_at, wanted[0]) > _CUT_M, wanted[0]
        if self.shot is None or (is_cut and not self.is_free):
            self.shot = wanted
        elif not self.is_free:
            share = 1 - math.exp(-abs(now_ns - self._moved_ns) / SECOND / _SETTLE_S)
            self.shot = lerp(self.shot[0], wanted[0], share), lerp(self.shot[1], wanted[1], share)
        self._moved_ns = now_ns
        yaw, pitch, _ = _bearing(*self.shot)
        return Pose.from_rpy_deg(self.shot[0], (0.0, -math.degrees(pitch), math.degrees(yaw)))

    def orbit(self, right_rad: float, up_rad: float, zoom: float = 1.0) -> None:
        """Takes the camera over, and moves it round what it looks at."""
        if self.shot:
            eye, target = self.shot
            yaw, pitch, distance_m = _bearing(eye, target)
            yaw, pitch = yaw - right_rad, clamp(pitch + up_rad, -1.5, 1.5)
            level = math.cos(yaw) * math.cos(pitch), math.sin(yaw) * math.cos(pitch), 0.0
            ahead, distance_m = add_scaled(level, UP, math.sin(pitch)), distance_m * zoom
            self.shot = add_scaled(target, ahead, -clamp(distance_m, 0.2, 1000.0)), target
            self.is_free = True


def _bearing(eye: Vec3, target: Vec3) -> tuple[float, float, float]:
    x, y, z = sight = sub(target, eye)
    return math.atan2(y, x), math.atan2(z, math.hypot(x, y)), norm(sight)
