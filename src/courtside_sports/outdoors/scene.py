"""What any race looks like: the land, the arches, the racers' names and the dashboard."""

import math
from abc import ABC, abstractmethod
from dataclasses import replace
from functools import lru_cache
from typing import Generic

import numpy as np

from courtside_core.names import PLAYERS, frame_of
from courtside_core.pose import Floats, Pose
from courtside_core.scene import Geometry, Item, Label, Paint
from courtside_core.state import MatchState, Snapshot
from courtside_core.vectors import UP, Vec3, add_scaled, from_rotation_vector, norm, sub
from courtside_sports.avatar import LOOKS, Look, avatar
from courtside_sports.game import Game
from courtside_sports.hall import contact_shadow
from courtside_sports.outdoors.arches import arch, results_board
from courtside_sports.outdoors.builder import Builder
from courtside_sports.outdoors.controls import has_one_screen_ahead, screen_of
from courtside_sports.outdoors.course import Course
from courtside_sports.outdoors.dashboard import Dashboard
from courtside_sports.outdoors.landscape import Landscape
from courtside_sports.outdoors.race import Kind, Race, colour_of, race_in
from courtside_sports.outdoors.readout import Things
from courtside_sports.outdoors.route import LEAD_M
from courtside_sports.outdoors.sky import ground_paint, sky
from courtside_sports.pointing import help_lines

STRETCH_M = 40.0
_SIGHT_M, _READABLE_M = 240.0, 120.0
_CROWDING_M = 0.9  # a racer this near the viewer would fill the picture, or hide a menu
_DETAIL_LOST = 2.5  # racers are several, and seen from behind


class RaceScene(ABC, Generic[Kind]):
    racer: type[Kind]
    help: str
    landscape: Landscape

    def __init__(self, game: Game) -> None:
        self.course: Course = game.settings.laid_out
        self._before_any_news = game.world().snapshot()
        route = self.course.route
        self._dashboards = {n: Dashboard(screen_of(game, n), n, route) for n in PLAYERS}
        self._help = help_lines(game, self.help)
        for player, things in self._help.items():
            hand, ink = frame_of(player, "racquet"), Paint((1.0, 0.45, 0.1), lit=False)
            things.append(Item("pointer", "sphere", (0.012,) * 3, Pose(), ink, hand))
        self._look_only_ahead = {n for n in PLAYERS if has_one_screen_ahead(game, n)}
        self._starts_m = np.arange(-LEAD_M, route.length_m + LEAD_M, STRETCH_M)
        self._middles = np.array([route.at(m + STRETCH_M / 2)[:2] for m in self._starts_m.tolist()])
        self._stretch = lru_cache(maxsize=128)(self._build_stretch)

    @abstractmethod
    def _furnish(self, builder: Builder, from_m: float) -> None:
        """Whatever stands beside the next STRETCH_M of the route."""

    @abstractmethod
    def _dress(self, racer: Kind, pose: Pose, away_m: float | None, now_ns: int) -> list[Item]:
        """A racer at that distance. Viewers have none, and see only their own equipment."""

    @abstractmethod
    def _remark(self, racer: Kind) -> str:
        """A line for the dashboard."""

    def _warning(self, racer: Kind) -> str:
        return ""

    def scenery(self, viewer: int) -> list[Item]:
        """All of it comes and goes with the viewer."""
        return []

    def action(self, world: Snapshot, match: MatchState, viewer: int) -> list[Item | Label]:
        world, race = self._understood(world)
        station = world.bodies.get(frame_of(viewer, "station"))
        eye = station.apply((0.0, 0.0, 1.6)) if station else self._shot(world, race)[0]
        things = Things()
        for racer in race.entrants:
            pose = world.bodies.get(f"racer {racer.number}")
            room_m = _CROWDING_M * (3 if match.title else 1) * (racer.number != viewer)
            if pose and room_m <= math.dist(eye[:2], pose.position[:2]) < _SIGHT_M:
                things += self._racer(racer, pose, eye, viewer, world.stamp_ns)
        paint = ground_paint(race.weather)
        near = np.linalg.norm(self._middles - eye[:2], axis=1)
        for row in sorted(np.flatnonzero(near < _SIGHT_M).tolist(), key=near.__getitem__):
            shape, labels = self._stretch(float(self._starts_m[row]))
            things.append(Item(f"stretch {row}", shape, (1, 1, 1), Pose(), paint, encloses=True))
            things += labels * bool(near[row] < _READABLE_M)
        heading = race.racers[viewer - 1].view[0] if viewer in self._look_only_ahead else None
        things += self.landscape.items(eye, race.weather, heading)
        things += sky(eye, race.weather, world.stamp_ns)
        if not viewer:
            return things + results_board(self.course, match)
        if match.mode == "race":
            own, dashboard = race.racers[viewer - 1], self._dashboards[viewer]
            things += dashboard.things(race, match, self._remark(own), world.stamp_ns)
            if warning := self._warning(own):
                things += dashboard.banner("warning", warning, 0.2, 0.08, (1.0, 0.4, 0.3))
        return things + self._help.get(viewer, [])

    def camera(self, world: Snapshot, match: MatchState) -> tuple[Vec3, Vec3]:
        return self._shot(*self._understood(world))

    def _understood(self, world: Snapshot) -> tuple[Snapshot, Race[Kind]]:
        race = race_in(world, self.racer)
        return (world, race) if race else self._understood(self._before_any_news)

    def _shot(self, world: Snapshot, race: Race[Kind]) -> tuple[Vec3, Vec3]:
        """Behind the leading player who is still out, and at last facing the results."""
        if race.traces:
            length_m = self.course.route.length_m
            return self.course.above(length_m + 24, 2.0, 3.0), self.course.above(length_m, 0.0, 4.0)
        out = (r for r in race.entrants if r.number in PLAYERS and r.status != "finished")
        racer = next(out, race.racers[0])
        along_m = racer.along_m + 0.45 * norm(racer.velocity)  # a director's camera trails
        behind = self.course.above(along_m - 8.5, racer.left_m - 1.5, 2.6)
        return behind, self.course.above(along_m + 4, racer.left_m, 0.9)

    def _racer(self, racer: Kind, pose: Pose, eye: Vec3, viewer: int, now_ns: int) -> Things:
        if racer.number == viewer:
            return [*self._dress(racer, pose, None, now_ns)]
        to_eye = sub(eye, pose.position)
        away_m = math.hypot(*to_eye[:2])
        shadow = contact_shadow(f"{racer.name} shadow", (0.0, 0.0, 0.5), 0.09, 0.9)
        things: Things = [
            *self._dress(racer, pose, away_m, now_ns),
            replace(shadow, pose=pose @ shadow.pose),
        ]
        if 3 < away_m < _READABLE_M / 2:
            facing = from_rotation_vector((0.0, 0.0, math.atan2(to_eye[1], to_eye[0])))
            tall_m = round(0.08 + 0.014 * away_m, 2)
            above = Pose(add_scaled(pose.position, UP, 1.9 + tall_m), facing)
            size, paint = (0.0, 3.6 * tall_m, tall_m), Paint(colour_of(racer.number), lit=False)
            things.append(Item(f"{racer.name} tag", "panel", size, above, paint))
            before = above @ Pose((0.002 * away_m, 0.0, 0.0))
            things.append(
                Label(f"{racer.name} name", racer.name, tall_m, before, widest_m=3.4 * tall_m)
            )
        return things

    def _build_stretch(self, from_m: float) -> tuple[Geometry, Things]:
        builder, labels = Builder(self.course), Things()
        self._furnish(builder, from_m)
        for mark in self.course.marks:
            if mark.kind != "gate" and from_m <= mark.along_m < from_m + STRETCH_M:
                labels.append(arch(builder, mark))
        return builder.geometry(), labels


def person(racer: Kind, joints: Floats, pose: Pose, away_m: float, *, is_covered: bool) -> Item:
    _, shorts, skin, _ = LOOKS[racer.number % len(LOOKS) or 1]
    look = Look(colour_of(racer.number), shorts, skin, is_covered)
    return replace(avatar(racer.name, joints, look, _DETAIL_LOST * away_m), pose=pose)
