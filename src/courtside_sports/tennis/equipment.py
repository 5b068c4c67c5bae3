"""The ground, net, fence and rackets, as the ball kernel sees them."""

from itertools import pairwise

import numpy as np

from courtside_core.ball.court import Court, Hit
from courtside_core.ball.model import Blade, Box
from courtside_core.names import PLAYERS
from courtside_core.pose import Pose
from courtside_sports.tennis import layout
from courtside_sports.tennis.settings import Settings

_FAR_M = 1e4
_NET_STEPS = 7  # as many as the kernel has room for


def make_court(settings: Settings, end: Pose = layout.ENDS[1], *, fenced: bool = True) -> Court:
    """In an end's own frame, in which only the wind differs."""
    given = settings.coefficients
    blade = Blade(
        layout.HEAD_RADIUS, layout.HEAD_THICKNESS, given.strings, given.strings, given.frame
    )
    boxes = [ground(settings), *_net(settings), *(_fence(settings) if fenced else ())]
    air = settings.air.model_copy(update={"wind_m_s": end.turn(settings.air.wind_m_s)})
    return Court(given.ball, air, boxes, [blade] * len(PLAYERS))


def ground(settings: Settings) -> Box:
    surface = getattr(settings.coefficients, settings.surface)
    return Box("court", (-_FAR_M, -_FAR_M, -1.0), (_FAR_M, _FAR_M, 0.0), surface)


def name_of(court: Court, hit: Hit) -> tuple[int, str, str]:
    """The player, surface and part of a hit."""
    if hit.solid >= len(court.boxes):
        part = ("strings", "strings", "frame")[hit.side]
        return PLAYERS[hit.solid - len(court.boxes)], "racquet", part
    match court.boxes[hit.solid].name:
        case "net":
            return 0, "net", "cord" if hit.normal[2] > 0 else "mesh"
        case "post":
            return 0, "net", "post"
        case other:
            return 0, other, ""


def _net(settings: Settings) -> list[Box]:
    given, width, post = settings.coefficients, layout.NET_HALF_WIDTH, layout.POST_WIDTH / 2
    steps = pairwise(np.linspace(-width, width, _NET_STEPS + 1).tolist())
    return [
        Box("net", (-0.002, a, 0.0), (0.002, b, layout.net_height((a + b) / 2)), given.net)
        for a, b in steps
    ] + [
        Box("post", (-post, y - post, 0.0), (post, y + post, layout.POST_HEIGHT), given.post)
        for y in (-width, width)
    ]


def _fence(settings: Settings) -> list[Box]:
    x, y, z = layout.FENCE_X, layout.FENCE_Y, layout.FENCE_HEIGHT
    sides = (x, -y, x + 1, y), (-x - 1, -y, -x, y), (-x, y, x, y + 1), (-x, -y - 1, x, -y)
    return [
        Box("fence", (a, b, 0.0), (c, d, z), settings.coefficients.fence) for a, b, c, d in sides
    ]
