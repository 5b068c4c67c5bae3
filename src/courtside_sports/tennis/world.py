"""The ball, the four ways in which it leaves a racket, and the stations that carry the players."""

import math
from functools import partial

import numpy as np

from courtside_core.activity import Tracker
from courtside_core.ball import kernel
from courtside_core.ball.court import Hit
from courtside_core.clock import MS, SECOND, TICK_NS, TICK_S, tick_at_or_before
from courtside_core.history import Stamps
from courtside_core.names import PLAYERS, frame_of, opponent_of
from courtside_core.pose import Floats, Pose
from courtside_core.state import BallState, Event, Snapshot
from courtside_core.vectors import ZERO, Vec3, add, lerp
from courtside_sports.ball_world import RACQUETS, BallWorld, LiveBall
from courtside_sports.game import Game
from courtside_sports.tennis import responses
from courtside_sports.tennis.equipment import make_court, name_of
from courtside_sports.tennis.footwork import Footwork, Gait, Stance
from courtside_sports.tennis.gestures import LOOK_EVERY_NS, Gestures
from courtside_sports.tennis.layout import ENDS, end_of
from courtside_sports.tennis.settings import RESPONSES

TOSS_FROM_RACKET, TOSS_M_S = (0.3, 0.0, 1.0), 4.5
TOSSED_M_S = 0.6  # a ball that is slower along the court is a toss
_FOLLOW_THROUGH_NS = 300 * MS  # in which a racket cannot catch up with a ball that it redirected
_LONGEST_STRIDE_NS = 5 * SECOND  # a stand-in's snapshot may be any age
_WINDOW = kernel.BLADE_WINDOW_TICKS
_BODIES = {frame_of(n, part) for n in PLAYERS for part in ("mark", "zone centre", "zone travel")}


class World(BallWorld):
    def __init__(self, game: Game) -> None:
        super().__init__(make_court(game.settings))
        self.frames = RACQUETS | {frame_of(player, "head"): player for player in PLAYERS}
        self._settings = game.settings
        self._response = game.settings.response
        self._courts = {end: make_court(game.settings, own) for end, own in ENDS.items()}
        self._feet = {p: Footwork(Gait.of(game, p), game.arena_from_station(p)) for p in PLAYERS}
        players = game.rig.players.items()
        self._gestures = {n: Gestures() for n, player in players if player.seat == "tracked"}
        self._stamp_ns = 0
        self._rackets: dict[int, Vec3] = {}
        self._following_through: dict[int, tuple[int, int]] = {}  # by ball: who, and until when
        # Compiles the kernels now, rather than in the first rally.
        responses.friendly(self._court, (-12.0, 0.0, 1.0), (12.0, 0.0, 1.0))

    def apply(self, command: Event) -> list[Event]:
        feet = self._feet.get(command.player)
        if command.kind == "response" and command.subject in RESPONSES:
            self._response = command.subject
        elif command.kind == "place" and feet and (stance := Stance.from_words(command.subject)):
            feet.place(ENDS[stance.end] @ stance.home)
        elif command.kind == "calibrate" and feet and command.player in self._gestures:
            feet.calibrate()
        elif command.kind == "toss" and feet and command.ball:
            racket = self._rackets.get(command.player) or feet.station.apply((0.5, 0.0, 1.0))
            start = add(racket, feet.home.turn(TOSS_FROM_RACKET))
            ball = command.ball._replace(position=start, velocity=(0.0, 0.0, TOSS_M_S))
            return [
                Event(command.stamp_ns, "launch", command.player, "toss", ball=ball),
                *self._put(ball),
            ]
        return super().apply(command)

    def advance(self, until_ns: int, track: Tracker) -> list[Event]:
        if not 0 <= until_ns - self._stamp_ns <= _LONGEST_STRIDE_NS:
            self._stamp_ns = until_ns
        first_ns = min([self._stamp_ns, *(ball.stamp_ns for ball in self._balls.values())])
        first_ns = max(first_ns, until_ns - _LONGEST_STRIDE_NS) - _WINDOW * TICK_NS
        stamps = np.arange(first_ns, until_ns + 1, TICK_NS)
        known = (self._stamp_ns - first_ns) // TICK_NS
        events, rackets = [], {}
        for frame, player in RACQUETS.items():
            heads, racket = track(frame_of(player, "head"), stamps), track(frame, stamps)
            if player in self._gestures:
                events += self._look(player, stamps[known + 1 :], (racket - heads)[known + 1 :])
            rackets[frame] = self._feet[player].follow(heads, racket, known)
            x, y, z = rackets[frame][-1, :3].tolist()
            if not math.isnan(x):
                self._rackets[player] = x, y, z
        self._stamp_ns = until_ns
        events += super().advance(until_ns, partial(_rows_at, rackets, first_ns))
        return sorted(events, key=lambda event: event.stamp_ns)

    def unaffected_until_ns(self, frame: str, seen_ns: int, seen_at: Vec3) -> int:
        """Every tick moves a station, or may complete a gesture."""
        return seen_ns

    def snapshot(self) -> Snapshot:
        """Besides the stations, the bodies carry what a stand-in needs to move them on."""
        bodies = {}
        for player, feet in self._feet.items():
            bodies[frame_of(player, "station")] = feet.station
            bodies[frame_of(player, "mark")] = feet.home
            bodies[frame_of(player, "zone centre")] = Pose(feet.centre)
            bodies[frame_of(player, "zone travel")] = Pose(feet.travel)
        return Snapshot(super().snapshot().balls, bodies, self._stamp_ns, self._response)

    def restore(self, snapshot: Snapshot) -> None:
        super().restore(snapshot)
        bodies = snapshot.bodies
        if snapshot.condition not in RESPONSES or not bodies.keys() >= _BODIES:
            return
        self._stamp_ns, self._response = tick_at_or_before(snapshot.stamp_ns), snapshot.condition
        for player, feet in self._feet.items():
            feet.home = bodies[frame_of(player, "mark")]
            feet.centre = bodies[frame_of(player, "zone centre")].position
            feet.travel = bodies[frame_of(player, "zone travel")].position
            for ball in snapshot.balls:
                if self._own_frame(player).turn(ball.velocity)[0] > TOSSED_M_S:
                    self._following_through[ball.id] = player, ball.stamp_ns + _FOLLOW_THROUGH_NS

    def _name_of(self, hit: Hit) -> tuple[int, str, str]:
        return name_of(self._court, hit)

    def _put(self, ball: BallState) -> list[Event]:
        self._following_through.pop(ball.id, None)
        return super()._put(ball)

    def _fly(self, ball: LiveBall, until_ns: int, blades: Floats, events: list[Event]) -> None:
        """Stops at the end of the tick of a stroke that it has to redirect."""
        if self._response == "physical":
            return super()._fly(ball, until_ns, blades, events)
        player, clear_ns = self._following_through.get(ball.launched.id, (0, 0))
        if (rows := (clear_ns - ball.stamp_ns) // TICK_NS + _WINDOW) > 0 and player:
            blades = blades.copy()
            blades[player - 1, :rows] = np.nan
        trial = self._court.advance(ball.row.copy(), (until_ns - ball.stamp_ns) // TICK_NS, blades)
        stroke = next((hit for hit in trial if self._name_of(hit)[0]), None)
        if stroke is None:
            return super()._fly(ball, until_ns, blades, events)

        player, tick = self._name_of(stroke)[0], stroke.after_ns // TICK_NS
        tick = min(tick, (until_ns - ball.stamp_ns) // TICK_NS - 1)
        super()._fly(ball, ball.stamp_ns + tick * TICK_NS, blades, events)
        is_serve, last_tick = abs(ball.state.velocity[0]) < TOSSED_M_S, list[Event]()
        super()._fly(
            ball, ball.stamp_ns + TICK_NS, np.ascontiguousarray(blades[:, tick:]), last_tick
        )
        now = blades[:, tick + _WINDOW + 1, :3]
        racket_m_s = np.nan_to_num(now - blades[:, tick + 1, :3])[player - 1] / (_WINDOW * TICK_S)
        partner = now[opponent_of(player) - 1]
        position = ball.state.position
        velocity = self._leaving(player, position, _vec3(racket_m_s), _vec3(partner), is_serve)
        ball.row = self._court.launch(position, velocity, ZERO)
        self._following_through[ball.launched.id] = player, ball.stamp_ns + _FOLLOW_THROUGH_NS
        for event in last_tick:
            leaving = event.ball and event.ball._replace(velocity=velocity, spin=ZERO)
            events.append(event._replace(ball=leaving))
        return None

    def _leaving(
        self, player: int, at: Vec3, racket_m_s: Vec3, partner: Vec3, is_serve: bool
    ) -> Vec3:
        determined = responses.racket_determined(racket_m_s)
        if self._response == "racket":
            return determined
        own, home = self._own_frame(player), self._feet[player].home.position
        if math.isnan(partner[0]):
            partner = self._feet[opponent_of(player)].home.position
        side = int(math.copysign(1, own.apply(home)[1])) * is_serve
        court = self._courts[end_of(home[0])]
        helped = own.turn(responses.friendly(court, own.apply(at), own.apply(partner), side))
        return lerp(helped, determined, self._settings.racket_weight * (self._response == "mixed"))

    def _own_frame(self, player: int) -> Pose:
        return ENDS[end_of(self._feet[player].home.position[0])]

    def _look(self, player: int, stamps: Stamps, from_eyes: Floats) -> list[Event]:
        into_room = self._feet[player].room_from_tf.turn
        return [
            Event(int(stamps[row]), "gesture", player, wish)
            for row in np.flatnonzero(stamps % LOOK_EVERY_NS == 0)
            if (wish := self._gestures[player].look(into_room(_vec3(from_eyes[row]))))
        ]


def _rows_at(tracks: dict[str, Floats], first_ns: int, frame: str, stamps: Stamps) -> Floats:
    return tracks[frame].take((stamps - first_ns) // TICK_NS, axis=0, mode="clip")


def _vec3(row: Floats) -> Vec3:
    return float(row[0]), float(row[1]), float(row[2])
