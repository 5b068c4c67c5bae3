"""What golf looks like: the course, the golfers, the balls with their trails, and the dashboard."""

import math
from dataclasses import replace

import numpy as np

from courtside_core.names import PLAYERS, frame_of
from courtside_core.pose import Pose
from courtside_core.scene import Item, Label, Paint
from courtside_core.state import MatchState, Snapshot
from courtside_core.vectors import Vec3, lerp
from courtside_sports.avatar import LOOKS, avatar
from courtside_sports.game import Game
from courtside_sports.golf import props
from courtside_sports.golf.aiming import aim_aids
from courtside_sports.golf.caddie import Caddie
from courtside_sports.golf.dashboard import Dashboard
from courtside_sports.golf.flight import STEP_NS
from courtside_sports.golf.golfer import club_at, joints_holding
from courtside_sports.golf.stance import station_from_ball
from courtside_sports.golf.state import Play, play_in
from courtside_sports.golf.turf import Turf
from courtside_sports.hall import contact_shadow
from courtside_sports.outdoors.controls import has_one_screen_ahead, screen_of
from courtside_sports.outdoors.race import colour_of
from courtside_sports.outdoors.readout import WHITE, Things
from courtside_sports.outdoors.sky import sky
from courtside_sports.pointing import help_lines

_HELP = "Point: aim, and higher is harder     Click or Space: swing     1 to 4: club     P: pause"
_BALL, _SMALLEST_BALL_RAD = Paint(WHITE, gloss=0.3), 0.006
_KHAKI = 0.8, 0.78, 0.7
_TRAIL_SHARES, _SAME_SPOT_M = np.linspace(0, 1, 120) ** 1.5, 0.05


class Scene:
    def __init__(self, game: Game) -> None:
        self._caddie = caddie = Caddie(game.settings)
        self._course, self._turf = caddie.course, Turf(caddie.course)
        self._radius_m = game.settings.coefficients.ball.radius_m
        self._before_any_news = game.world().snapshot()
        self._seats = {number: player.seat for number, player in game.rig.players.items()}
        self._balls_at = {n: station_from_ball(game, n) for n in PLAYERS}
        self._dashboards = {n: Dashboard(screen_of(game, n), n, self._course) for n in PLAYERS}
        self._help = help_lines(game, _HELP)
        self._looking_ahead = [n for n in PLAYERS if has_one_screen_ahead(game, n)]
        self._worn = list(filter(game.rig.headset_of, PLAYERS))
        self._figures = game.drawn_by_scene

    def scenery(self, viewer: int) -> list[Item]:
        """All of it comes and goes with the viewer."""
        return []

    def action(self, world: Snapshot, match: MatchState, viewer: int) -> list[Item | Label]:
        world, play = self._understood(world)
        station = world.bodies.get(frame_of(viewer, "station"))
        eye = station.apply((0.0, 0.0, 1.6)) if station else self.camera(world, match)[0]
        turn, weather, seconds = play.turn, play.weather, world.stamp_ns % 10**12 / 1e9
        hole = self._course.holes[turn.hole]
        things: Things = [*self._balls(world, play, eye), *self._trails(world, play, eye)]
        things += [item for n in PLAYERS for item in self._golfer(n, world, play, eye, viewer)]
        things += props.flag(self._course, hole, weather, eye, seconds)
        heading_rad = turn.heading_rad if viewer in self._looking_ahead else None
        things += self._turf.items(hole, eye, weather, heading_rad)
        things += sky(eye, weather, world.stamp_ns)
        remarks: list[str] = []
        if turn.player and turn.player not in play.walkers:
            is_pointed = self._seats[turn.player] == "mouse"
            line, remarks = aim_aids(self._caddie, world, play, eye, is_pointed=is_pointed)
            things += line
        if dashboard := self._dashboards.get(viewer):
            things += dashboard.things(play, match, remarks if turn.player == viewer else [])
        return things + self._help.get(viewer, [])

    def camera(self, world: Snapshot, match: MatchState) -> tuple[Vec3, Vec3]:
        """Behind the golfer, and then from where a long shot will come to rest."""
        world, play = self._understood(world)
        at = play.turn.facing(self._course.on_ground(play.turn.spot))
        if play.strokes and not play.turn.player:
            stroke = play.strokes[-1]
            flight, after_ns = self._caddie.flight(stroke), world.stamp_ns - stroke.stamp_ns
            if math.dist(flight.end, play.turn.spot) > 40 and after_ns > 250 * STEP_NS:
                rest = play.turn.facing(self._course.on_ground(flight.end))
                eye = self._course.on_ground(rest.apply((9.0, -7.0, 0.0))[:2], 3.0)
                return eye, lerp(flight.at(after_ns)[0], rest.position, 0.6)
        behind = at.apply((-3.8, -1.0, 0.0))[:2]
        return self._course.on_ground(behind, 1.7), at.apply((12.0, 1.5, 0.6))

    def _understood(self, world: Snapshot) -> tuple[Snapshot, Play]:
        play = play_in(world.condition, len(self._course.holes))
        return (world, play) if play else self._understood(self._before_any_news)

    def _balls(self, world: Snapshot, play: Play, eye: Vec3) -> list[Item]:
        places = {f"ball {ball.id}": ball.position for ball in world.balls}
        spots = {f"resting ball {n}": spot for n, spot in play.lying.items()}
        spots |= {"ball to play": play.turn.spot} if play.turn.player else {}
        places |= {
            name: self._course.on_ground(spot, self._radius_m) for name, spot in spots.items()
        }
        items = []
        for name, (x, y, z) in places.items():
            radius_m = max(self._radius_m, _SMALLEST_BALL_RAD / 2 * math.dist(eye, (x, y, z)))
            pose = Pose((x, y, z + radius_m - self._radius_m))
            items.append(Item(name, "sphere", (2 * radius_m,) * 3, pose, _BALL))
            ground_m = self._course.terrain.height(x, y) + 0.006
            items.append(contact_shadow(f"{name} shadow", (x, y, z), ground_m, 2 * radius_m))
        return items

    def _trails(self, world: Snapshot, play: Play, eye: Vec3) -> list[Item]:
        items = []
        for number, stroke in enumerate(play.strokes):
            if math.dist(stroke.start[0][:2], play.turn.spot) < _SAME_SPOT_M:
                rows = self._caddie.flight(stroke).rows
                flown = min(len(rows) - 1, (world.stamp_ns - stroke.stamp_ns) // STEP_NS)
                points = rows[np.unique((max(flown, 0) * _TRAIL_SHARES).round().astype(int)), :3]
                items += props.ribbon(f"trail {number}", points, eye, colour_of(stroke.ball))
        return items

    def _golfer(
        self, player: int, world: Snapshot, play: Play, eye: Vec3, viewer: int
    ) -> list[Item]:
        """One with a mouse is seen by themselves too, since their ball is ahead of them."""
        frame, station = frame_of(player, "racquet"), world.bodies.get(frame_of(player, "station"))
        club, is_pointed = world.bodies.get(frame), self._seats[player] == "mouse"
        is_playing = player == (play.turn.player or (play.strokes and play.strokes[-1].ball))
        if not (station and (club or player in play.walkers)) or (is_pointed and not is_playing):
            return []
        is_own = player == viewer and not is_pointed
        # At a screen, a player sees their real club.
        is_club_shown = club and (not is_own or player in self._worn)
        items = props.club(play.turn.club, frame) if is_club_shown else []
        if is_own or player not in self._figures:
            return items
        ball = station @ self._balls_at[player]
        joints, head = joints_holding(ball.inverse() @ club if club else club_at(0.0))
        look, away_m = LOOKS[player]._replace(shorts=_KHAKI), math.dist(eye, ball.position)
        body = replace(avatar(frame_of(player, "golfer"), joints, look, away_m, head), pose=ball)
        x, y, z = self._course.on_ground(ball.apply((0.0, 0.9, 0.0))[:2], 0.03)
        return [*items, body, contact_shadow(f"{frame} shadow", (x, y, z + 0.3), z, 0.8)]
