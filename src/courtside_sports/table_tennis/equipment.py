"""The table, net, floor and racquets, as the ball kernel sees them."""

from courtside_core.ball.court import Court, Hit
from courtside_core.ball.model import Blade, Box
from courtside_core.names import PLAYERS
from courtside_core.pose import Pose
from courtside_core.vectors import add
from courtside_sports.table_tennis import layout
from courtside_sports.table_tennis.settings import Settings

_FAR_M = 1e4
_ARENA = Pose()
_BLADE_PARTS = ("red", "black", "rim")


def make_court(
    settings: Settings, court_from_arena: Pose = _ARENA, *, open_table: bool = False
) -> Court:
    """The court is symmetric, so `court_from_arena` may shift it, or turn it end for end."""
    given = settings.coefficients
    length, width, top = layout.HALF_LENGTH, layout.HALF_WIDTH, layout.TABLE_HEIGHT
    net, post, net_top = layout.NET_HALF_WIDTH, layout.POST_WIDTH, top + layout.NET_HEIGHT
    underside = top - layout.TABLE_THICKNESS
    boxes = [
        Box("table", (-length, -width, underside), (length, width, top), given.table),
        Box("net", (-0.001, -net, top), (0.001, net, net_top), given.net),
        Box("post", (-post / 2, net - post, underside), (post / 2, net, net_top), given.post),
        Box("post", (-post / 2, -net, underside), (post / 2, post - net, net_top), given.post),
        Box("floor", (-_FAR_M, -_FAR_M, -1.0), (_FAR_M, _FAR_M, 0.0), given.floor),
    ]
    if open_table:
        boxes = [Box("table", (-_FAR_M, -_FAR_M, top), (_FAR_M, _FAR_M, top), given.table)]
    shift = court_from_arena.position
    boxes = [box._replace(low=add(box.low, shift), high=add(box.high, shift)) for box in boxes]
    size = layout.BLADE_RADIUS, layout.BLADE_THICKNESS
    blades = [
        Blade(*size, given.rubbers[racquet.red], given.rubbers[racquet.black], given.rim)
        for racquet in settings.racquets.values()
    ]
    air = settings.air.model_copy(update={"wind_m_s": court_from_arena.turn(settings.air.wind_m_s)})
    return Court(given.ball, air, boxes, blades)


def name_of(court: Court, hit: Hit) -> tuple[int, str, str]:
    """The player, surface and part of a hit."""
    if hit.solid >= len(court.boxes):
        return PLAYERS[hit.solid - len(court.boxes)], "racquet", _BLADE_PARTS[hit.side]
    upwards = hit.normal[2]
    match court.boxes[hit.solid].name:
        case "table" if upwards > 0:
            return 0, "table", "top" if upwards > 1 - 1e-9 else "edge"
        case "table":
            return 0, "table_side", ""
        case "net":
            return 0, "net", "cord" if upwards > 0 else "mesh"
        case "post":
            return 0, "net", "post"
        case other:
            return 0, other, ""
