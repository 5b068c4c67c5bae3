"""Clubs' gyroscopes, outdoor golfers' fixes and everyone's posture, as commands."""

import math
from collections.abc import Sequence

from courtside_core.body.skeleton import Skeleton
from courtside_core.clock import MS, SECOND, to_ns
from courtside_core.errors import CourtsideError
from courtside_core.names import PLAYERS, frame_of
from courtside_core.state import Event, Snapshot
from courtside_sports.game import Game
from courtside_sports.golf.imu import ImuClub
from courtside_sports.golf.state import Turn, play_in
from courtside_sports.golf.technique import TECHNIQUE, is_addressing
from courtside_sports.outdoors import senses
from courtside_sports.outdoors.globe import Fix
from courtside_sports.outdoors.technique import Coach
from courtside_sports.outdoors.words import to_words

_AIM_PERIOD_NS, _PRESENCE_PERIOD_NS = 50 * MS, SECOND
_SILENT_IMU_NS, _SILENT_PHONE_NS = 2 * SECOND, 600 * SECOND  # a phone sleeps in a pocket
_FASTEST_RAD_S = 200.0
_WANDER_M2_S = 2.0  # how a walker's place grows uncertain
_ON_THE_COURSE_M = 150.0  # from a hole's line; a fix from further off is nobody's business


class Senses(senses.Senses):
    devices = ("gyroscope",)

    def __init__(self, game: Game) -> None:
        self._course = game.settings.links
        self.start = self._course.start
        super().__init__(game)
        self.live_players = game.settings.live_players
        if self.live_players and not self.start:
            raise CourtsideError("an outdoor golfer needs a course file with a start on Earth")
        self._clubs = {player: ImuClub() for player in PLAYERS}
        self._coaches = {player: Coach(TECHNIQUE) for player in PLAYERS}
        self._walkers: dict[int, tuple[int, complex, float]] = {}  # when, where, and its variance
        self._here_until_ns = dict.fromkeys(PLAYERS, 0)
        self._present: set[int] = set()
        self._turn = Turn()
        self._news: list[Event] = []

    def watch(self, world: Snapshot) -> None:
        super().watch(world)
        if play := play_in(world.condition, len(self._course.holes)):
            if play.turn.player not in (0, self._turn.player):
                self._clubs[play.turn.player].square_up()
            self._turn = play.turn

    def see(self, player: int, skeleton: Skeleton) -> None:
        if player == self._turn.player and is_addressing(skeleton.joints):
            coach = self._coaches[player]
            coach.watch(skeleton)
            if verdict := coach.verdict("full swing" if self._turn.club != "putter" else ""):
                scores = to_words({"now": verdict.score, "mean": verdict.mean_score})
                advice = f"{verdict.advice}\n{verdict.usual_advice}"
                self._news.append(Event(0, "technique", player, scores, advice))

    def read(self, player: int, device: str, stamp_ns: int, values: Sequence[float]) -> None:
        """The three rates, and the sensor's own time, which is steadier than that of arrival."""
        x, y, z, seconds = values
        if not math.hypot(x, y, z) < _FASTEST_RAD_S:
            raise CourtsideError(
                f"a club's turning must be finite and below {_FASTEST_RAD_S:g} rad/s"
            )
        self._here_until_ns[player], club = stamp_ns + _SILENT_IMU_NS, self._clubs[player]
        swing = club.add(to_ns(seconds) or stamp_ns, (x, y, z))
        said = swing._asdict() if swing else {}
        if club.reader.aim_rad is not None and self._is_due(player, stamp_ns, _AIM_PERIOD_NS):
            said |= {"aim_rad": club.reader.aim_rad} | (
                {"still": 1} if club.reader.is_still else {}
            )
        if said and player == self._turn.player:
            self._news.append(Event(0, "club", player, to_words(said)))

    def locate(self, player: int, fix: Fix) -> None:
        """By a Kalman filter for someone who may set off in any direction."""
        assert self.start
        seen = complex(*self.start.metres_to(fix.checked().latitude, fix.longitude))
        lines = (hole.route.points @ (1, 1j) for hole in self._course.holes)
        if min(abs(line - seen).min() for line in lines) > _ON_THE_COURSE_M:
            return
        before_ns, spot, variance = self._walkers.get(player, (fix.stamp_ns, seen, 1e12))
        variance += _WANDER_M2_S * (abs(fix.stamp_ns - before_ns) / SECOND) ** 2
        gain = variance / (variance + fix.accuracy_m**2)
        spot += gain * (seen - spot)
        self._walkers[player] = fix.stamp_ns, spot, variance * (1 - gain)
        self._here_until_ns[player] = fix.stamp_ns + _SILENT_PHONE_NS
        self._news.append(self._walk(player))

    def commands(self, now_ns: int) -> list[Event]:
        """Who is where is repeated while play is awaited, for a referee that has just started."""
        news, self._news = self._news, []
        present = {player for player, until_ns in self._here_until_ns.items() if now_ns < until_ns}
        is_awaited = self.match.phase == "waiting" and self._is_due(
            "here", now_ns, _PRESENCE_PERIOD_NS
        )
        attendance = [
            Event(0, "found" if player in present else "lost", player, frame_of(player, "senses"))
            for player in sorted(present ^ self._present | (present if is_awaited else set()))
        ]
        self._present = present
        walks = [self._walk(player) for player in self._walkers if is_awaited]
        return super().commands(now_ns) + walks + news + attendance

    def problems(self, now_ns: int) -> list[str]:
        absent = [player for player in self.live_players if player not in self._present]
        return [f"player{player} has no fix on the course" for player in absent]

    def _walk(self, player: int) -> Event:
        spot = self._walkers[player][1]
        return Event(0, "walk", player, to_words({"x": spot.real, "y": spot.imag}))
