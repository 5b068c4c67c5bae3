"""A round, for the console's map and an outdoor golfer's phone."""

from typing import Any

import numpy as np

from courtside_core.state import CHOICE_BUTTONS, MatchState, Snapshot
from courtside_sports.game import Game
from courtside_sports.golf.course import Hole
from courtside_sports.golf.state import play_in
from courtside_sports.outdoors.race import colour_of

_REPORTS = "My ball is here", "It is in the hole", "It is lost"


class Board:
    def __init__(self, game: Game) -> None:
        self._course, self._named = game.settings.links, game.rig.with_names
        self._outdoors = game.settings.live_players
        self.start = self._course.start

    def plan(self) -> dict[str, Any]:
        return _plan_of(self._course.holes[0])

    def standing(self, world: Snapshot, match: MatchState, now_ns: int) -> dict[str, Any]:
        if not (play := play_in(world.condition, len(self._course.holes))):
            return {}
        spots = play.lying | {ball.id: ball.position[:2] for ball in world.balls}
        card = zip(match.sets[::2], match.sets[1::2], strict=True)
        words = match.call.splitlines()[1:] if match.phase == "choice" else []
        if match.phase == "address" and match.turn in self._outdoors:
            words = list(_REPORTS)
        buttons = [
            {"label": self._named(w), "button": b}
            for w, b in zip(words, CHOICE_BUTTONS, strict=False)
        ]
        askers = self._outdoors if match.phase == "choice" else [match.turn]
        return {
            "course": _plan_of(self._course.holes[play.turn.hole]),
            "call": self._named(match.call.partition("\n")[0] if words else match.call),
            "weather": play.weather.summary,
            "goal": {"name": "The ball to play", "spot": play.turn.spot},
            "racers": [
                {
                    "number": n,
                    "name": self._named(f"Player {n}"),
                    "colour": colour_of(n),
                    "spot": spot,
                }
                for n, spot in spots.items()
            ],
            "rows": [
                [f"Hole {n}", f"Par {par}", f"{strokes} strokes"]
                for n, (strokes, par) in enumerate(card, 1)
            ],
            "buttons": dict.fromkeys(askers, buttons),
        }


def _plan_of(hole: Hole) -> dict[str, Any]:
    route = hole.route
    flag = [route.at(route.length_m, side * hole.green.radius_m / 3)[:2] for side in (-1, 1)]
    line = np.round([*route.points[::5], route.points[-1]], 1).tolist()
    return {
        "route": line,
        "width_m": 2 * hole.green.radius_m,
        "marks": [{"kind": "finish", "ends": flag}],
    }
