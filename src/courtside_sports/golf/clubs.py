"""The bag, and how a swing of each club starts the ball."""

import math
from typing import Literal, NamedTuple

from courtside_core.vectors import Vec3, clamp

LENGTH_M = 1.0  # of the one real club, from the hands to the head
GRIP = (0.0, 0.0, -LENGTH_M)
ClubName = Literal["driver", "iron", "wedge", "putter"]
_FACE_SHARE = 0.8  # of the ball's first direction; the rest is the path's
_WORST_RAD = 0.7


class Club(NamedTuple):
    full_swing_m_s: float
    smash: float
    """The ball's speed over the head's."""
    launch_deg: float
    spin_per_m: float
    """Radians of backspin, for each metre that the ball first goes."""


# In the order of the keys 1 to 4. The first three start the ball as the tour's averages do.
CLUBS: dict[ClubName, Club] = {
    "driver": Club(50.4, 1.48, 10.9, 3.77),
    "iron": Club(40.3, 1.33, 16.3, 13.85),
    "wedge": Club(37.1, 1.23, 24.2, 21.37),
    "putter": Club(4.0, 1.6, 0.0, 0.0),
}


class Swing(NamedTuple):
    """At impact. Angles are anticlockwise from above, from the line that was aimed at."""

    speed_m_s: float
    face_rad: float = 0.0
    path_rad: float = 0.0


def gentlest_m_s(name: ClubName) -> float:
    """Twice what counts as a waggle, and hits nothing."""
    return 0.3 if name == "putter" else 3.0


def launch_of(
    club: Club, swing: Swing, aim_rad: float, carries: float = 1.0, spins: float = 1.0
) -> tuple[Vec3, Vec3]:
    """Velocity and spin. A face that is left of the path tilts the spin's axis, and draws."""
    face, path = (clamp(each, -_WORST_RAD, _WORST_RAD) for each in swing[1:])
    speed_m_s = carries * club.smash * swing.speed_m_s * math.cos(face - path)
    heading, launch = aim_rad + path + _FACE_SHARE * (face - path), math.radians(club.launch_deg)
    east, north, level = math.cos(heading), math.sin(heading), speed_m_s * math.cos(launch)
    rate, tilt = spins * club.spin_per_m * speed_m_s, math.atan2(face - path, launch + 0.09)
    back, side = rate * math.cos(tilt), rate * math.sin(tilt)
    velocity = level * east, level * north, speed_m_s * math.sin(launch)
    return velocity, (back * north, -back * east, side)
