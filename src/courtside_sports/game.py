"""A game: an activity, a rig and a seed, checked once. It makes the activity's five parts."""

import pkgutil
from dataclasses import dataclass, replace
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

import numpy as np
from pydantic import ValidationError

from courtside_core.activity import Controls, CourtLines, Performer, Rules, Scene, World
from courtside_core.augmented import Augmented
from courtside_core.cache import cache_folder
from courtside_core.documents import Document, Section, explain, merged
from courtside_core.errors import CourtsideError, not_one_of
from courtside_core.names import ARENA, frame_of
from courtside_core.pose import Pose, Transform
from courtside_core.rig import Rig, Seat
from courtside_core.sound import Sounds
from courtside_core.vectors import Vec3
from courtside_sports.figure import GRIP
from courtside_sports.seats import for_drawn_figures, seated, with_one_simulated_camera

if TYPE_CHECKING:
    from courtside_sports.outdoors.board import Board
    from courtside_sports.outdoors.senses import Senses

_PACKAGES = {m.name for m in pkgutil.iter_modules([str(Path(__file__).parent)]) if m.ispkg}
ACTIVITIES = sorted(_PACKAGES - {"outdoors"})  # which is what several of them share


def load_activity(name: str) -> ModuleType:
    """A shipped activity by its name, or anyone's by its dotted module path."""
    shipped = name.lower().replace("-", "_")
    if shipped in ACTIVITIES:
        return import_module(f"courtside_sports.{shipped}")
    try:
        if "." in name.strip(".") and hasattr(activity := import_module(name), "STATIONS"):
            return activity
    except ModuleNotFoundError as error:
        reason = f"no module '{error.name}' is installed or on PYTHONPATH"
        raise CourtsideError(f"cannot import the activity '{name}': {reason}") from None
    raise CourtsideError(f"there is no activity '{name}'. {not_one_of(name, ACTIVITIES)}")


@dataclass(frozen=True)
class Game:
    activity: ModuleType
    rig: Rig
    settings: Any
    """An instance of the activity's own `Settings`."""
    seed: int = 0

    @classmethod
    def load(
        cls,
        activity: str = "table_tennis",
        rig_file: Path | None = None,
        *,
        seats: dict[int, Seat] | None = None,
        seed: int = 0,
        simulated_ports: Path | None = None,
        **settings: Any,
    ) -> "Game":
        """`seats` and `settings` override the rig's. With no rig file, both seats are external."""
        module = load_activity(activity)
        rig, from_rig, folder = Rig(), {}, Path()
        if rig_file:
            document = Document(rig_file)
            rig = document.validate(Rig, document.content)
            name = _short_name(module)
            for key in rig.activities.keys() - {name, *ACTIVITIES}:
                reason = f"unknown activity. {not_one_of(key, {name, *ACTIVITIES})}"
                raise document.error_at(("activities", key), reason)
            from_rig, folder = rig.activities.get(name, {}), rig_file.parent
            document.validate(module.Settings, from_rig, ("activities", name))
        try:
            chosen: Section = module.Settings.model_validate(
                merged(from_rig, settings),
                context={"folder": folder, "overridden": settings.keys()},
            )
        except ValidationError as error:
            keys, reason = explain(error)
            raise CourtsideError(f"{'.'.join(map(str, keys))}: {reason}") from None
        ports = simulated_ports or cache_folder("ports")
        outdoors: dict[int, Seat] = dict.fromkeys(getattr(chosen, "outdoors", ()), "external")
        rig = seated(rig, (seats or {}) | outdoors, ports, getattr(module, "NEEDS_BODIES", False))
        if room := getattr(module, "AUGMENTED", None):
            rig = with_one_simulated_camera(rig, room.marker)
        game = cls(module, rig, chosen, seed)
        return replace(game, rig=for_drawn_figures(rig)) if game.drawn_by_scene else game

    @property
    def name(self) -> str:
        return _short_name(self.activity)

    @property
    def lines(self) -> CourtLines | None:
        return getattr(self.activity, "LINES", None)

    @property
    def grip(self) -> Vec3:
        """Where the wrist is, in the racquet's frame."""
        return getattr(self.activity, "GRIP", GRIP)

    @property
    def augmented(self) -> Augmented | None:
        return getattr(self.activity, "AUGMENTED", None)

    @property
    def words(self) -> tuple[str, ...]:
        """The spoken commands that its world obeys."""
        return getattr(self.activity, "WORDS", ())

    @property
    def is_race(self) -> bool:
        """Along a course. Its scene draws the people too, as racers."""
        return hasattr(self.settings, "laid_out")

    @property
    def has_board(self) -> bool:
        """A map of its course, for the console and for phones."""
        return self.is_race or self._has("board")

    @property
    def draws_actors(self) -> bool:
        return getattr(self.activity, "DRAWS_ACTORS", False)

    @property
    def drawn_by_scene(self) -> list[int]:
        """The players whose figures its scene draws, from their racquets or as racers."""
        if not self.draws_actors:
            return list(self.rig.players) * self.is_race
        unseen = {n for n, each in self.rig.players.items() if not (each.camera or each.skeletons)}
        return [
            n
            for n, each in self.rig.players.items()
            if each.seat in ("bot", "mouse") or n in unseen
        ]

    @property
    def has_senses(self) -> bool:
        return self._has("senses")

    def random(self, *purpose: int) -> np.random.Generator:
        """A stream of its own for each purpose, all fixed by the seed."""
        return np.random.default_rng([self.seed, *purpose])

    def arena_from_station(self, player: int) -> Pose:
        placed = self.rig.players[player].station
        return placed.pose if placed else self.activity.STATIONS[player]

    def static_transforms(self) -> list[Transform]:
        links = [(ARENA, frame, pose) for frame, pose in self.activity.LANDMARKS.items()]
        for number, player in self.rig.players.items():
            station = self.arena_from_station(number)
            links.append((ARENA, frame_of(number, "station"), station))
            if robot := player.robot:
                links.append((robot.tool_frame, frame_of(number, "racquet"), robot.blade.pose))
                if robot.base_frame:
                    # The arena hangs from the robot, so that none of its frames changes parent.
                    links.append((robot.base_frame, ARENA, (station @ robot.base.pose).inverse()))
        return [Transform(0, *link) for link in links]

    def world(self) -> World:
        return self._part("world").World(self)

    def rules(self) -> Rules:
        return self._part("rules").make_rules(self)

    def scene(self) -> Scene:
        return self._part("scene").Scene(self)

    def sounds(self) -> Sounds:
        return self._part("sounds").Sounds(self) if self._has("sounds") else Sounds()

    def board(self) -> "Board":
        if self._has("board"):
            return self._part("board").Board(self)
        return import_module("courtside_sports.outdoors.board").Board(self)

    def senses(self) -> "Senses":
        return self._part("senses").Senses(self)

    def bot(self, player: int) -> Performer:
        return self._part("bot").Bot(self, player)

    def controls(self, player: int) -> Controls:
        return self._part("controls").Controls(self, player)

    def _has(self, part: str) -> bool:
        return find_spec(f"{self.activity.__name__}.{part}") is not None

    def _part(self, name: str) -> ModuleType:
        """Imported on demand, so that each node loads only what it runs."""
        return import_module(f"{self.activity.__name__}.{name}")


def _short_name(activity: ModuleType) -> str:
    return activity.__name__.rpartition(".")[2]
