"""Who has been measured, and when the mechanism runs. The score counts each user's grasps."""

from courtside_core.activity import Rules
from courtside_core.body.skeleton import joint_frame
from courtside_core.names import PLAYERS
from courtside_core.state import BallState, Event, MatchState
from courtside_core.vectors import ZERO
from courtside_sports.game import Game
from courtside_sports.session import Session
from courtside_sports.workbench.settings import Settings

_SETTLING_S = 0.5
_VERBS = {"grab": "takes", "release": "lets go of", "drop": "loses"}


class Work(Session):
    """Its own phases are `calibrating`, `ready` and `working`."""

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._settings = settings
        self._measured = set(PLAYERS) if settings.calibration == "none" else set()
        self._grasps, self._hands_full = dict.fromkeys(PLAYERS, 0), dict.fromkeys(PLAYERS, 0)

    @property
    def state(self) -> MatchState:
        grasps = tuple(self._grasps.values())
        return MatchState(self._phase, grasps, streak=sum(grasps), call=self._call)

    def _begin(self) -> None:
        present = {player for player in PLAYERS if joint_frame(player, "neck") in self._tracked}
        if present & self._measured:
            self._enter("ready", "", _SETTLING_S)
        elif present:
            self._enter("calibrating", "Hold your arms out, with your forearms up")

    def _forget_score(self) -> None:
        self._grasps, self._hands_full = dict.fromkeys(PLAYERS, 0), dict.fromkeys(PLAYERS, 0)
        self._commands.append(Event(self._now_ns, "tidy"))

    def _fall_due(self) -> None:
        self._command("launch", BallState(self._now_ns, 0, ZERO))
        self._enter("working", "Reach for a handle, and say grab")

    def _may_serve(self) -> bool:
        return False

    def _serve(self, player: int) -> None:
        """The button is the world's: it grabs."""

    def _watch(self, event: Event) -> None:
        player = event.player
        if event.kind == "posed":
            self._measured.add(player)
            self._commands.append(event._replace(kind="calibrate"))
            if self._phase == "calibrating":
                self._begin()
        elif event.kind == "launch":
            self._hands_full = dict.fromkeys(PLAYERS, 0)
        elif event.kind == "contact" and event.subject in _VERBS and self._phase == "working":
            self._call = f"Player {player} {_VERBS[event.subject]} the {event.part}"
            self._grasps[player] += event.subject == "grab" and not self._hands_full[player]
            self._hands_full[player] += 1 if event.subject == "grab" else -1
            finished = sum(self._grasps[n] - bool(self._hands_full[n]) for n in PLAYERS)
            if 0 < self._settings.ends_after <= finished:
                self._stop("over", "The work is done")


def make_rules(game: Game) -> Rules:
    return Work(game.settings)
