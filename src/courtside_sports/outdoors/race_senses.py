"""What any race senses: who is there, outdoor players, and technique."""

from collections.abc import Mapping
from pathlib import Path

from courtside_core.body.skeleton import Skeleton
from courtside_core.clock import MS, NEVER_NS, SECOND, to_ns
from courtside_core.errors import CourtsideError
from courtside_core.names import PLAYERS, frame_of
from courtside_core.state import Event, Snapshot
from courtside_sports.game import Game
from courtside_sports.outdoors.course import Course
from courtside_sports.outdoors.ghost import Agility, RouteFilter
from courtside_sports.outdoors.globe import Fix
from courtside_sports.outdoors.race import Racer, race_in
from courtside_sports.outdoors.recorded_run import AT_THE_START_M, RecordedRun
from courtside_sports.outdoors.senses import Senses
from courtside_sports.outdoors.settings import LIVE
from courtside_sports.outdoors.technique import Coach, Technique
from courtside_sports.outdoors.words import to_words

_ORDER_PERIOD_NS, _REPEAT_NS, _GHOST_PERIOD_NS = 20 * MS, 200 * MS, 100 * MS
_PRESENCE_PERIOD_NS = SECOND
_WAITS_AT_THE_START_NS = 10 * SECOND  # after a fix there


class RaceSenses(Senses):
    agility: Agility
    technique: Technique

    def __init__(self, game: Game) -> None:
        self._course: Course = game.settings.laid_out
        self.start = self._course.start
        super().__init__(game)
        self._outdoors: dict[int, str] = game.settings.outdoors
        if self._outdoors and not self.start:
            raise CourtsideError(
                f"an outdoor player needs a course on Earth, and '{self._course.name}' is not. "
                "Give course:= a GPX file, or a course file with a start"
            )
        self.live_players = game.settings.live_players
        files = {n: Path(source) for n, source in self._outdoors.items() if source != LIVE}
        self._runs = {player: RecordedRun(path, self._course) for player, path in files.items()}
        self._seen_at_the_start_ns: dict[int, int] = {}
        self._present: set[int] = set()
        self._said: dict[int, str] = {}
        self._clock_ns = self._played_ns = 0
        self._racing: set[int] = set()
        self._set_off(0)

    def order(self, player: int, now_ns: int) -> Mapping[str, float]:
        """What an indoor player's devices say now, if anything."""
        return {}

    def circumstance(self, player: int) -> str | None:
        """For the coach's tips. None while there is no technique to judge."""
        return ""

    def watch(self, world: Snapshot) -> None:
        super().watch(world)
        if race := race_in(world, Racer):
            self._racing = {racer.number for racer in race.racers if racer.status == "racing"}
            if not self._racing and not race.clock_s:
                self._set_off(world.stamp_ns)
            self._clock_ns = to_ns(race.clock_s)

    def see(self, player: int, skeleton: Skeleton) -> None:
        if player in self._racing and self.circumstance(player) is not None:
            self._coaches[player].watch(skeleton)

    def locate(self, player: int, fix: Fix) -> None:
        assert self.start
        x, y = self.start.metres_to(fix.checked().latitude, fix.longitude).tolist()
        if player in self._racing:
            self._filters[player].add(fix.stamp_ns, (x, y), fix.accuracy_m)
        if x * x + y * y <= AT_THE_START_M**2:
            self._seen_at_the_start_ns[player] = fix.stamp_ns

    def commands(self, now_ns: int) -> list[Event]:
        commands = super().commands(now_ns)
        for player, run in self._runs.items():
            for fix in run.fixes(self._played_ns, self._clock_ns):
                self.locate(player, fix)
        self._played_ns = self._clock_ns
        for player in PLAYERS:
            order = (
                self._ghost(player, now_ns)
                if player in self._outdoors
                else self.order(player, now_ns)
            )
            commands += self._attendance(player, now_ns, bool(order))
            words = to_words(order)
            period_ns = _GHOST_PERIOD_NS if player in self._outdoors else _ORDER_PERIOD_NS
            period_ns = _REPEAT_NS if words == self._said.get(player) else period_ns
            if order and self._is_due(("order", player), now_ns, period_ns):
                self._said[player] = words
                commands.append(Event(0, "order", player, part=words))
            commands += self._verdict(player)
        return commands

    def problems(self, now_ns: int) -> list[str]:
        absent = [player for player in self.live_players if player not in self._present]
        return [
            f"player{player} has no fix within {AT_THE_START_M:g} m of the start"
            for player in absent
        ]

    def _set_off(self, now_ns: int) -> None:
        """A recorded run keeps the race's time, and so can pause. A live one keeps the world's."""
        self._filters = {
            player: RouteFilter(self._course, self.agility, now_ns * (player not in self._runs))
            for player in self._outdoors
        }
        self._coaches = {player: Coach(self.technique) for player in PLAYERS}
        self._verdicts: dict[int, Event] = {}

    def _ghost(self, player: int, now_ns: int) -> Mapping[str, float]:
        is_waiting = (
            now_ns - self._seen_at_the_start_ns.get(player, -NEVER_NS) < _WAITS_AT_THE_START_NS
        )
        if player in self._runs:
            return self._filters[player].ghost(self._clock_ns)._asdict()
        if is_waiting or player in self._racing:
            return self._filters[player].ghost(now_ns)._asdict()
        return {}

    def _attendance(self, player: int, now_ns: int, is_here: bool) -> list[Event]:
        """Repeated while a race is awaited, for a referee that has only just started."""
        is_news = is_here != (player in self._present)
        (self._present.add if is_here else self._present.discard)(player)
        is_awaited = is_here and self.match.phase == "waiting"
        if is_news or (is_awaited and self._is_due(player, now_ns, _PRESENCE_PERIOD_NS)):
            return [Event(0, "found" if is_here else "lost", player, frame_of(player, "senses"))]
        return []

    def _verdict(self, player: int) -> list[Event]:
        """The last is said again at the finish, where its second half is shown."""
        if player not in self._racing:
            return [self._verdicts.pop(player)] if player in self._verdicts else []
        if not (verdict := self._coaches[player].verdict(self.circumstance(player) or "")):
            return []
        scores = to_words({"now": verdict.score, "mean": verdict.mean_score})
        advice = f"{verdict.advice}\n{verdict.usual_advice}"
        self._verdicts[player] = Event(0, "technique", player, scores, advice)
        return [self._verdicts[player]]
