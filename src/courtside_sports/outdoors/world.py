"""The world of any race: who is in it, the clock, the marks, and the stations that ride along.

Besides `launch`, which sets the racer with the ball's id off from the start, it obeys:

line_up    the racers whose numbers are `part` stand at the start
hold       everything stops, until `release`
close      the race is over, and its replay begins
weather    `part` is a Weather's words
order      `part` is name=value words, from the senses of `player`
technique  `subject` is the player's score and its mean; `part` is advice, for now and for later

A racer who crosses a mark is a `contact`, with its `time_s` as the `part`.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Generic

import numpy as np

from courtside_core.activity import Tracker
from courtside_core.clock import MS, NEVER_NS, SECOND
from courtside_core.names import PLAYERS, frame_of
from courtside_core.pose import Floats, Pose
from courtside_core.state import BallState, Event, Snapshot
from courtside_core.vectors import (
    ZERO,
    Vec3,
    add_scaled,
    clamp,
    compose,
    from_rotation_vector,
    scale,
    sub,
)
from courtside_sports.game import Game
from courtside_sports.outdoors.course import Course, Mark
from courtside_sports.outdoors.ghost import Agility, Ghost, chased
from courtside_sports.outdoors.race import Kind, Race, Traces, race_in, to_condition
from courtside_sports.outdoors.weather import Weather
from courtside_sports.outdoors.words import from_words, to_words

STEP_NS = 20 * MS
STEP_S = STEP_NS / SECOND
Worn = tuple[Vec3, Vec3] | None  # a player's head and racquet in their station, if the head is seen

_ORDER_HOLDS_NS = 600 * MS
# A stand-in steps this far past its snapshot, and then only coasts: being late must not cost more.
_FORESIGHT_NS, _COASTING_S = 80 * MS, 0.4
_VIEW_LAG_S = 0.4
_DESK_TILT_RAD = 0.09  # a desk's view looks down, as if at a table


class RaceWorld(ABC, Generic[Kind]):
    racer: type[Kind]
    agility: Agility

    def __init__(self, game: Game) -> None:
        self.course: Course = game.settings.laid_out
        self._outdoors = game.settings.outdoors
        indoors = [player for player in PLAYERS if player not in self._outdoors]
        self.frames = {frame_of(n, part): n for n in indoors for part in ("head", "racquet")}
        self._station_from_arena = {n: game.arena_from_station(n).inverse() for n in indoors}
        self._at_desks = {n for n, player in game.rig.players.items() if player.seat == "mouse"}
        self._numbers = range(1, len(PLAYERS) + game.settings.rivals + 1)
        self.race = Race(list(map(self._at_the_start, self._numbers)), game.settings.usual_weather)
        self._now_ns, self._horizon_ns = 0, NEVER_NS
        self._restored: str | None = None
        self._traces = Traces()

    @abstractmethod
    def _move(self, racer: Kind, worn: Worn) -> list[Event]:
        """One step of an indoor racer, who may have finished."""

    def _judge(self, racer: Kind, mark: Mark) -> str:
        """What to call this crossing."""
        return mark.kind

    def _show(self, racer: Kind, before: float) -> list[Event]:
        """After any racer's step, from that heading: whatever is only seen or heard."""
        return []

    def apply(self, command: Event) -> list[Event]:
        race, number = self.race, command.ball.id if command.ball else command.player
        racer = race.racers[number - 1] if number in self._numbers else None
        if command.kind == "line_up":
            self._traces = Traces()
            self.race = Race(list(map(self._at_the_start, self._numbers)), race.weather)
            for each in self.race.racers:
                each.status = "ready" if str(each.number) in command.part.split() else "absent"
        elif command.kind == "launch" and racer:
            race.racers[number - 1] = fresh = self._at_the_start(number)
            fresh.status, fresh.order, fresh.ordered_ns = "racing", racer.order, racer.ordered_ns
            race.is_running = True
        elif command.kind in ("hold", "release"):
            race.is_running = command.kind == "release"
        elif command.kind == "close":
            self._close(command.stamp_ns)
        elif command.kind == "weather":
            race.weather = Weather.from_words(command.part) or race.weather
        elif command.kind == "order" and racer and (order := from_words(command.part)):
            racer.order, racer.ordered_ns = order, command.stamp_ns
        elif command.kind == "technique" and racer and (scores := from_words(command.subject)):
            is_done = racer.status == "finished"
            racer.technique = scores.get("mean" if is_done else "now")
            racer.advice = command.part.partition("\n")[2 * is_done][:200]
        return []

    def advance(self, until_ns: int, track: Tracker) -> list[Event]:
        race, events = self.race, list[Event]()
        self._now_ns = until_ns
        last_ns = min(until_ns, self._horizon_ns) // STEP_NS * STEP_NS
        if not (race.is_running and race.stamp_ns):
            race.stamp_ns = last_ns
        if last_ns <= race.stamp_ns:
            return []
        stamps = np.arange(race.stamp_ns + STEP_NS, last_ns + 1, STEP_NS)
        tracks = {frame: track(frame, stamps)[:, :3].tolist() for frame in self.frames}
        for row in range(len(stamps)):
            self._traces.note(race)
            race.stamp_ns, race.clock_s = race.stamp_ns + STEP_NS, race.clock_s + STEP_S
            for racer in race.racers:
                if racer.status not in ("absent", "ready"):
                    events += self._step(racer, self._worn(racer.number, tracks, row))
        return events

    def unaffected_until_ns(self, frame: str, seen_ns: int, seen_at: Vec3) -> int:
        """Poses count only at each step."""
        return (seen_ns // STEP_NS + 1) * STEP_NS - 1

    def snapshot(self) -> Snapshot:
        """Bodies are carried on from the last step, so that they move smoothly at any rate."""
        race, bodies = self.race, {}
        ahead_s = clamp((self._now_ns - race.stamp_ns) / SECOND, 0.0, _COASTING_S) * race.is_running
        for racer in race.racers:
            position = add_scaled(racer.position, racer.velocity, ahead_s)
            if racer.status != "absent":
                bodies[f"racer {racer.number}"] = self._on_the_ground(position, racer.heading)
            if racer.number in PLAYERS:
                yaw, pitch, _ = add_scaled((*racer.view, 0.0), (*racer.view_rate, 0.0), ahead_s)
                pitch -= _DESK_TILT_RAD * (racer.number in self._at_desks)
                turn = compose(*map(from_rotation_vector, ((0.0, 0.0, yaw), (0.0, pitch, 0.0))))
                bodies[frame_of(racer.number, "station")] = Pose(position, turn)
        return Snapshot((), bodies, self._now_ns, to_condition(race))

    def restore(self, snapshot: Snapshot) -> None:
        """Given the same again, it keeps the steps that it has taken since."""
        if snapshot.condition == self._restored:
            return
        race, self._restored = race_in(snapshot, self.racer), snapshot.condition
        if race and len(race.racers) == len(self._numbers):
            self.race = race
        self._horizon_ns = self.race.stamp_ns + _FORESIGHT_NS

    def forecast(self, ball: BallState) -> Floats:
        """A racer goes wherever they choose."""
        return np.array([(0.0, *ball.position)])

    def lane_m(self, number: int) -> float:
        """To the left of the route. The players have the middle two."""
        spacing_m = min(1.6, 0.9 * self.course.width_m / len(self._numbers))
        return spacing_m * ((number + 1) // 2 - 0.5) * (1 if number % 2 else -1)

    def _at_the_start(self, number: int) -> Kind:
        racer = self.racer(number)
        self._put(racer, 0.0, self.lane_m(number))
        racer.view, racer.velocity = (racer.heading, self._pitch(racer)), ZERO
        return racer

    def _put(self, racer: Kind, along_m: float, left_m: float) -> None:
        """Moves it there in one step, facing the way that it went."""
        x, y, heading = self.course.route.at(along_m, left_m)
        position = x, y, self.course.terrain.height(x, y)
        racer.velocity = scale(sub(position, racer.position), 1 / STEP_S)
        aside = math.atan2(left_m - racer.left_m, abs(along_m - racer.along_m) + STEP_S)
        racer.heading = heading + aside * (racer.status != "absent")
        racer.position, racer.along_m, racer.left_m = position, along_m, left_m

    def _fresh_order(self, racer: Kind) -> Mapping[str, float]:
        return racer.order if self.race.stamp_ns - racer.ordered_ns < _ORDER_HOLDS_NS else {}

    def _event(self, racer: Kind, kind: str, subject: str = "", part: str = "") -> Event:
        stamp_ns, player = self.race.stamp_ns, racer.number * (racer.number in PLAYERS)
        ball = BallState(stamp_ns, racer.number, racer.position, racer.velocity)
        return Event(stamp_ns, kind, player, subject, part, ball if kind == "contact" else None)

    def _step(self, racer: Kind, worn: Worn) -> list[Event]:
        along_m, heading, events = racer.along_m, racer.heading, []
        if racer.number in self._outdoors:
            self._chase(racer)
        else:
            events += self._move(racer, worn)
        yaw, pitch = racer.view
        turn = math.remainder(racer.heading - yaw, math.tau), self._pitch(racer) - pitch
        racer.view_rate = turn[0] / _VIEW_LAG_S, turn[1] / _VIEW_LAG_S
        racer.view = yaw + STEP_S * racer.view_rate[0], pitch + STEP_S * racer.view_rate[1]
        if racer.status == "racing":
            racer.time_s = self.race.clock_s + racer.penalty_s
            events += self._cross_marks(racer, along_m)
        return events + self._show(racer, heading)

    def _cross_marks(self, racer: Kind, from_m: float) -> list[Event]:
        events = []
        for mark in self.course.marks[racer.marks_passed :]:
            if mark.along_m > racer.along_m:
                break
            racer.marks_passed += 1
            call = self._judge(racer, mark)
            early = (racer.along_m - mark.along_m) / max(racer.along_m - from_m, 1e-9)
            time_s = self.race.clock_s - STEP_S * min(early, 1.0) + racer.penalty_s
            events.append(self._event(racer, "contact", call, to_words({"time_s": time_s})))
            if mark.kind == "finish":
                racer.status, racer.time_s = "finished", time_s
        return events

    def _chase(self, racer: Kind) -> None:
        order, ghost = self._fresh_order(racer), None
        if racer.status == "racing" and tuple(order) == Ghost._fields:
            ghost = Ghost(**order).after((self.race.stamp_ns - STEP_NS - racer.ordered_ns) / SECOND)
            ghost = ghost._replace(left_m=self._outdoor_line_m(racer, ghost.left_m))
        place = racer.along_m, racer.left_m
        racer.pursuit = onwards, sideways = chased(
            ghost, place, racer.pursuit, self.agility, STEP_S
        )
        self._put(racer, racer.along_m + STEP_S * onwards, racer.left_m + STEP_S * sideways)

    def _outdoor_line_m(self, racer: Kind, ghost_m: float) -> float:
        return ghost_m

    def _worn(self, number: int, tracks: Mapping[str, list[Vec3]], row: int) -> Worn:
        if number not in self._station_from_arena:
            return None
        head, racquet = (tracks[frame_of(number, part)][row] for part in ("head", "racquet"))
        into_station = self._station_from_arena[number].apply
        if math.isnan(head[0]):
            return None
        return into_station(head), into_station(head if math.isnan(racquet[0]) else racquet)

    def _pitch(self, racer: Kind) -> float:
        """Half of the slope's, which keeps both the way ahead and the horizon in view."""
        _, rise_x, rise_y = self.course.terrain.ground(*racer.position[:2])
        return -0.5 * math.atan(rise_x * math.cos(racer.heading) + rise_y * math.sin(racer.heading))

    def _on_the_ground(self, position: Vec3, heading: float) -> Pose:
        x, y, z = self.course.terrain.normal(*position[:2])
        tilt = Pose(position, (-y, x, 0.0, 1 + z)).normalised()
        return Pose(position, compose(tilt.orientation, from_rotation_vector((0.0, 0.0, heading))))

    def _close(self, stamp_ns: int) -> None:
        race = self.race
        race.closed_ns, race.traces = stamp_ns, self._traces.ending_with(race)
        for racer in race.entrants:
            racer.status = "finished" if racer.status == "finished" else "retired"
