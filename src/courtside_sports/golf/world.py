"""The golfers' places, the swing of whoever's turn it is, and the balls on their ways."""

import math

import numpy as np

from courtside_core.activity import Tracker
from courtside_core.clock import MS, NEVER_NS, SECOND
from courtside_core.names import PLAYERS, frame_of, opponent_of
from courtside_core.pose import Floats, Pose
from courtside_core.state import ACT_BUTTON, CHOICE_BUTTONS, TRIGGER, BallState, Event, Snapshot
from courtside_core.vectors import FORWARD, Vec3, clamp
from courtside_sports.game import Game
from courtside_sports.golf.caddie import Caddie, club_for, target_of
from courtside_sports.golf.clubs import CLUBS, Swing, gentlest_m_s
from courtside_sports.golf.flight import STEP_NS
from courtside_sports.golf.stance import ONLOOKING, station_from_ball, tilt_of
from courtside_sports.golf.state import WIDEST_AIM_RAD, Play, Stroke, Turn, play_in
from courtside_sports.golf.swing import SwingReader
from courtside_sports.outdoors.weather import Spot, Weather
from courtside_sports.outdoors.words import from_words, to_words

_CLUB_BUTTONS = dict(zip(map(str, CHOICE_BUTTONS), CLUBS, strict=True))
_LOOK_NS, _LONGEST_RUN_NS = 2 * MS, 5 * SECOND
_STROKES_KEPT, _FARTHEST_M = 4, 9000.0


class World:
    def __init__(self, game: Game) -> None:
        self._caddie, self._forgiveness = Caddie(game.settings), game.settings.forgiveness
        self._course = self._caddie.course
        indoors = [n for n in PLAYERS if n not in game.settings.live_players]
        self.frames = {frame_of(player, "racquet"): player for player in indoors}
        self._at_the_ball = {n: station_from_ball(game, n).inverse() for n in PLAYERS}
        self._untilted = {n: tilt_of(game, n).inverse() for n in PLAYERS}
        self._ball_from_tf = {
            n: self._at_the_ball[n] @ game.arena_from_station(n).inverse() for n in PLAYERS
        }
        players = game.rig.players.items()
        self._may_dwell = [n for n, player in players if player.seat in ("tracked", "external")]
        self._play, self._reader = Play(game.settings.usual_weather), SwingReader()
        self._stations: dict[int, Pose] = {}
        self._stamp_ns, self._is_stand_in = 0, False
        self._address(1, 0, self._course.holes[0].tee[:2], is_first=True)
        self._play.turn.player = 0

    def apply(self, command: Event) -> list[Event]:
        play, kind, player = self._play, command.kind, command.player
        values = from_words(command.subject)
        spot = values.get("x", math.inf), values.get("y", math.inf)
        is_a_spot = player in PLAYERS and math.hypot(*spot) < _FARTHEST_M
        holes = range(len(self._course.holes))
        if kind == "launch" and command.ball:
            return self._launch(command.ball)
        if kind == "weather":
            play.weather = Weather.from_words(command.part) or play.weather
        elif kind == "address" and is_a_spot and values.get("hole") in holes:
            self._address(player, int(values["hole"]), spot, is_first=not values.get("strokes"))
        elif kind == "walk" and is_a_spot:
            play.walkers[player] = spot
        elif kind == "lies" and is_a_spot:
            play.lying[player], play.turn.player = spot, 0
        elif kind == "wait":
            play.turn.player = 0
        elif kind == "technique" and player in PLAYERS and "now" in values:
            play.technique[player] = values["now"], command.part.partition("\n")[0][:80]
        elif player and player == play.turn.player:
            return self._take_turn(command, values)
        return []

    def advance(self, until_ns: int, track: Tracker) -> list[Event]:
        from_ns = self._stamp_ns if 0 <= until_ns - self._stamp_ns <= _LONGEST_RUN_NS else until_ns
        self._stamp_ns = until_ns
        if self._is_stand_in:
            return []
        events = [e for stroke in self._play.strokes for e in self._touches(stroke, from_ns)]
        if player := self._play.turn.player:
            stamps = np.arange((from_ns // _LOOK_NS + 1) * _LOOK_NS, until_ns + 1, _LOOK_NS)
            rows = track(frame_of(player, "racquet"), stamps).tolist()
            for stamp_ns, row in zip(stamps.tolist(), rows, strict=True):
                events += self._look(stamp_ns, row)
        return sorted(events, key=lambda event: event.stamp_ns)

    def unaffected_until_ns(self, frame: str, seen_ns: int, seen_at: Vec3) -> int:
        return seen_ns if self.frames[frame] == self._play.turn.player else NEVER_NS

    def snapshot(self) -> Snapshot:
        stations = self._stations | {
            player: self._play.turn.facing(self._course.on_ground(spot))
            for player, spot in self._play.walkers.items()
        }
        balls = {
            stroke.ball: self._ball(stroke, self._stamp_ns)
            for stroke in self._play.strokes
            if self._stamp_ns <= self._rests_ns(stroke)
        }
        bodies = {frame_of(player, "station"): pose for player, pose in stations.items()}
        return Snapshot(tuple(balls.values()), bodies, self._stamp_ns, self._play.words)

    def restore(self, snapshot: Snapshot) -> None:
        """A stand-in carries the balls on, and judges no swing."""
        self._is_stand_in = True
        if play := play_in(snapshot.condition, len(self._course.holes)):
            self._play = play
            stations = {n: snapshot.bodies.get(frame_of(n, "station")) for n in PLAYERS}
            self._stations |= {player: pose for player, pose in stations.items() if pose}

    def forecast(self, ball: BallState) -> Floats:
        for stroke in reversed(self._play.strokes):
            if stroke.ball == ball.id:
                places = self._caddie.flight(stroke).rows[:, :3]
                ahead_ns = stroke.stamp_ns - ball.stamp_ns + STEP_NS * np.arange(len(places))
                return np.column_stack([ahead_ns / SECOND, places])[ahead_ns >= 0][::5]
        return np.empty((0, 4))

    def _address(self, player: int, number: int, spot: Spot, *, is_first: bool) -> None:
        """The partner watches from behind."""
        play, hole = self._play, self._course.holes[number]
        x, y = target_of(hole, spot)
        heading_rad = math.atan2(y - spot[1], x - spot[0])
        play.turn = Turn(player, number, spot, heading_rad, club_for(hole, spot))
        if is_first and play.path != [spot]:
            play.strokes, play.path = [], []
        if play.path[-1:] != [spot]:
            play.path, play.lying = [*play.path[-20:], spot], {}
        ball = play.turn.facing(self._course.on_ground(spot))
        partner, behind = opponent_of(player), self._course.on_ground(ball.apply(ONLOOKING)[:2])
        self._stations = {
            player: ball @ self._at_the_ball[player],
            partner: play.turn.facing(behind) @ self._untilted[partner],
        }
        self._reader = SwingReader()

    def _take_turn(self, command: Event, values: dict[str, float]) -> list[Event]:
        """A `club` command says what an IMU has read."""
        turn = self._play.turn
        if command.kind == "press" and command.subject in _CLUB_BUTTONS:
            turn.club = _CLUB_BUTTONS[command.subject]
        elif command.kind == "press" and command.subject in (str(ACT_BUTTON), str(TRIGGER)):
            turn.is_ready = True
        elif command.kind == "club":
            swing = Swing(*(values.get(name, 0.0) for name in Swing._fields))
            heard = swing if 0 < swing.speed_m_s < 100 else None
            return self._read(command.stamp_ns, values.get("aim_rad"), "still" in values, heard)
        return []

    def _look(self, stamp_ns: int, row: list[float]) -> list[Event]:
        if not (player := self._play.turn.player):
            return []
        club, reader = self._ball_from_tf[player] @ Pose.from_row(row), self._reader
        swing = reader.add(stamp_ns, club.position, club.turn(FORWARD))
        is_still = reader.is_still and player in self._may_dwell
        return self._read(stamp_ns, reader.aim_rad, is_still, swing)

    def _read(
        self, stamp_ns: int, aim_rad: float | None, is_still: bool, swing: Swing | None
    ) -> list[Event]:
        turn = self._play.turn
        if aim_rad is not None and not turn.is_ready:
            turn.aim_rad = clamp(aim_rad, -WIDEST_AIM_RAD, WIDEST_AIM_RAD)
        turn.is_ready |= is_still
        if swing is None or swing.speed_m_s < gentlest_m_s(turn.club) / 2:
            return []
        words, player = to_words(swing._asdict()), turn.player
        if not turn.is_ready:
            turn.practised_m_s = swing.speed_m_s
            return [Event(stamp_ns, "practice", player, turn.club, words)]
        face, path = ((1 - self._forgiveness) * (rad - turn.aim_rad) for rad in swing[1:])
        stroke = self._caddie.stroke(turn, Swing(swing.speed_m_s, face, path), self._play.weather)
        turn.player, ball = 0, BallState(stamp_ns, player, *stroke.start)
        return [Event(stamp_ns, "swing", player, turn.club, words, ball)]

    def _launch(self, ball: BallState) -> list[Event]:
        """One that is removed in flight leaves no trail."""
        play = self._play
        play.strokes = [
            stroke
            for stroke in play.strokes[1 - _STROKES_KEPT :]
            if stroke.ball != ball.id or self._rests_ns(stroke) < ball.stamp_ns
        ]
        if ball.removed:
            return []
        start = ball.position, ball.velocity, ball.spin
        play.strokes.append(Stroke(ball.id, play.turn.hole, ball.stamp_ns, start, play.weather))
        struck = Event(ball.stamp_ns, "contact", ball.id, "racquet", play.turn.club, ball)
        return [struck] if ball.id in PLAYERS else []

    def _touches(self, stroke: Stroke, from_ns: int) -> list[Event]:
        events, (*bounces, (last, ending)) = [], self._caddie.flight(stroke).touches
        for row, surface, part in (*((*each, "") for each in bounces), (last, ending, "rest")):
            if from_ns < (stamp_ns := stroke.stamp_ns + max(row * STEP_NS, MS)) <= self._stamp_ns:
                ball = self._ball(stroke, stamp_ns)
                events.append(Event(stamp_ns, "contact", 0, surface, part, ball))
                if part and stroke.ball in PLAYERS and surface != "cup":
                    self._play.lying[stroke.ball] = ball.position[:2]
        return events

    def _rests_ns(self, stroke: Stroke) -> int:
        return stroke.stamp_ns + STEP_NS * len(self._caddie.flight(stroke).rows)

    def _ball(self, stroke: Stroke, stamp_ns: int) -> BallState:
        motion = self._caddie.flight(stroke).at(stamp_ns - stroke.stamp_ns)
        return BallState(stamp_ns, stroke.ball, *motion)
