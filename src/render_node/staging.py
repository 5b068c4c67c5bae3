"""Works out what one frame shows: the head, and everything placed in the arena."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple

from courtside_core import menu
from courtside_core.augmented import CameraView
from courtside_core.clock import MS
from courtside_core.frames import FrameTree
from courtside_core.names import ARENA, PLAYERS, frame_of
from courtside_core.pose import Pose
from courtside_core.rig.display import Display
from courtside_core.scene import Item, Label
from courtside_core.state import MatchState, Snapshot
from courtside_core.vectors import FORWARD, Vec3, dot
from courtside_sports.game import Game
from render_node import panels
from render_node.ball_aids import BallAids
from render_node.batching import batched
from render_node.director import Director
from render_node.following import GONE_NS, Follower, Sightings
from render_node.foresight import Foresight
from render_node.lettering import as_panel
from render_node.painter import Placed
from render_node.people import Presence, appearances
from render_node.surface import Surface

_RACQUETS = {frame_of(player, "racquet") for player in PLAYERS}
_WORN = [frame_of(player, part) for player in PLAYERS for part in ("head", "racquet")]


class News(NamedTuple):
    """The latest that the graph has said."""

    now_ns: int
    frames: FrameTree
    world: Snapshot
    match: MatchState
    people: Mapping[int, Presence] = {}
    chat: tuple[str, ...] = ()
    posters: Sequence[Item] = ()
    view: CameraView | None = None


class Stage(NamedTuple):
    station: Pose
    head: Pose
    items: list[Placed]
    clouds: dict[str, tuple[Surface, Pose]]
    view: CameraView | None = None
    """The real picture that it is drawn into, if any."""


class Staging:
    def __init__(self, game: Game, player: int, director: Director | None = None) -> None:
        """A spectator is player 0, and has a director."""
        self._game, self._player, self._director = game, player, director
        self._scene = game.scene()
        self._scenery = batched(self._scene.scenery(player))
        self._others = [n for n in PLAYERS if n not in (player, *game.drawn_by_scene)]
        self._robots: list[Item] = []
        world = game.world()
        is_spread = game.rig.network and game.rig.network.hosts
        lateness_ms = game.rig.lateness_limit_ms if is_spread else 0
        self._foresight, self._aids, self._follower = (
            Foresight(world),
            BallAids(world),
            Follower(round(lateness_ms * MS)),
        )
        self._lettered = lru_cache(maxsize=256)(self._letter)

    def show_robots(self, links: Iterable[Item]) -> None:
        self._robots = batched(links)

    def stage(self, seen_ns: int, news: News, display: Display) -> Stage:
        world = self._foresight.world_at(
            seen_ns, news.world, partial(news.frames.track, predict=True)
        )
        sightings = Sightings(
            partial(self._follower.sight, news.frames, now_ns=news.now_ns, seen_ns=seen_ns),
            world.bodies,
        )
        bodies = {frame: seen.pose for frame in _WORN if (seen := sightings[frame])}
        bodies |= self._aids.follow(world.balls, seen_ns)
        world = replace(world, bodies={**world.bodies, **bodies})
        station, head = self._viewpoint(seen_ns, world, news.match, sightings, display)

        things = self._scene.action(world, news.match, self._player)
        people, clouds = appearances(
            self._people(news), sightings, head.position, display.opponent, self._game.grip
        )
        things = [*things, *people, *self._ball_aids(world, things, head.position, display)]
        if self._player:
            things += self._panels(station, news.match, sightings)
            things += [*panels.chat(news.chat, self._player), *news.posters]
        items = [self._lettered(each) if isinstance(each, Label) else each for each in things]
        placed = _placed([*items, *self._robots, *self._scenery], sightings)
        # Along the line of sight and not by distance, so that text is in front of its whole plate.
        ahead = station.turn(FORWARD)
        placed.sort(key=lambda p: -dot(p[1].position, ahead) if p[0].paint.opacity < 1 else 0.0)
        return Stage(station, head, placed, clouds)

    def test_picture(self, stage: Stage, display: Display, screen: str, eye: str) -> list[Placed]:
        things = panels.test_picture(screen, display.screens[screen], self._player, eye)
        items = (as_panel(thing) if isinstance(thing, Label) else thing for thing in things)
        return [(item, stage.station @ item.pose) for item in items]

    def _letter(self, label: Label) -> Item:
        return as_panel(replace(label, text=self._game.rig.with_names(label.text)))

    def _people(self, news: News) -> Mapping[int, Presence]:
        return {n: news.people.get(n, Presence()) for n in self._others}

    def _viewpoint(
        self,
        seen_ns: int,
        world: Snapshot,
        match: MatchState,
        sightings: Sightings,
        display: Display,
    ) -> tuple[Pose, Pose]:
        """The station and the head."""
        if self._director:
            camera = self._director.camera(seen_ns, self._scene.camera(world, match))
            return camera, camera
        station = sightings.station(self._player)
        is_followed = display.head_tracking or self._game.rig.players[self._player].seat == "mouse"
        head = is_followed and sightings[frame_of(self._player, "head")]
        return station, head.pose if head else station @ Pose(menu.STANDING_EYES)

    def _ball_aids(
        self, world: Snapshot, things: list[Item | Label], eye: Vec3, display: Display
    ) -> list[Item]:
        if not (display.trail or display.landing_mark):
            return []
        across_m = {thing.name: thing.size[0] for thing in things if isinstance(thing, Item)}
        items = []
        for ball in world.balls:
            if size_m := across_m.get(f"ball {ball.id}"):
                items += self._aids.trail(ball, size_m, eye) if display.trail else []
                items += self._aids.landing_mark(ball, size_m) if display.landing_mark else []
        return items

    def _panels(self, station: Pose, match: MatchState, sightings: Sightings) -> panels.Things:
        player, things = self._player, []
        worn = {part: sightings[frame_of(player, part)] for part in ("racquet", "head")}
        expected = self._game.rig.players[player].sensors
        lost = [p for p, seen in worn.items() if (seen.lost_for_ns if seen else p in expected)]
        for row, part in enumerate(lost):
            things += panels.warning(f"The tracker cannot see your {part}", player, row)
        if match.title:
            own, pointed = station.inverse(), None
            if racquet := worn["racquet"]:
                eyes = own.apply(worn["head"].pose.position) if worn["head"] else menu.STANDING_EYES
                blade = own.apply(racquet.pose.position)
                pointed = menu.pointed_choice(eyes, blade, len(match.choices))
                if pointed is not None and (spot := menu.pointed_spot(eyes, blade)):
                    things.append(panels.cursor(spot, player))
            things += panels.menu_panel(match, player, pointed)
        return things


def _placed(items: list[Item], sightings: Sightings) -> list[Placed]:
    placed = []
    for item in items:
        if item.frame == ARENA:
            placed.append((item, item.pose))
        elif seen := sightings[item.frame]:
            if seen.lost_for_ns and item.frame in _RACQUETS:
                faint = replace(item.paint, opacity=0.3 * item.paint.opacity)
                placed.append((replace(item, paint=faint), seen.pose @ item.pose))
            elif seen.lost_for_ns < GONE_NS:
                placed.append((item, seen.pose @ item.pose))
    return placed
