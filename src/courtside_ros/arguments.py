"""The launch arguments. Every node takes the same ones, as parameters."""

import os
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from pydantic import Field, ValidationError

from courtside_core.documents import Section, explain
from courtside_core.errors import CourtsideError, not_one_of
from courtside_core.rig import Player, Seat
from courtside_core.rig.network import Sites
from courtside_ros.installation import shared_file
from courtside_ros.network import domain_folder, find_sites
from courtside_sports.game import Game, load_activity


class Arguments(Section):
    rig: str = Field("demo", description="A shipped rig's name, or the path of a rig file.")
    player1: Literal[Seat, ""] = Field("", description="Who plays at the -x end.")
    player2: Literal[Seat, ""] = Field("", description="Who plays at the +x end.")
    host: str = Field("", description="Which of the rig's hosts this is, or all; by its address.")
    seed: int = Field(0, ge=0, lt=2**63, description="Fixes the bots' and the machine's choices.")
    headless: bool = Field(False, description="No windows and no sound; images stay on topics.")
    record: str = Field("", description="A new folder to record a bag into from the start.")
    record_people: bool = Field(False, description="Keep real people's point clouds in bags.")
    wav: str = Field("", description="A folder to write what each player hears into.")
    console_port: int = Field(
        8750, ge=0, le=65535, description="If taken or 0, a free one is used."
    )
    study: str = Field("", description="A folder to keep a user study in, run from the console.")
    protocol: str = Field("", description="A new study's protocol: thesis, or a file.")
    rviz: bool = Field(False, description="Also start RViz, with Courtside's layout.")
    spectator: Literal["auto", "free", ""] = Field("", description="Add a spectator's camera.")
    video: str = Field("", description="A new MP4 file to film the spectator's view into.")


@dataclass(frozen=True)
class Launch:
    """One activity with its arguments, checked."""

    activity: str
    given: dict[str, str]
    arguments: Arguments
    game: Game
    sites: Sites = Sites()  # noqa: RUF009 (a tuple)

    def players_here(self, kind: str) -> dict[int, Player]:
        """Those whose node of this kind is on this host."""
        players = self.game.rig.players.items()
        return {n: player for n, player in players if self.sites.is_here(f"player{n}_{kind}")}

    def has_window(self, player: int) -> bool:
        """Player 0 is the spectator."""
        if self.arguments.headless:
            return False
        if not player:
            return bool(self.arguments.spectator)
        display = self.game.rig.players[player].display
        return bool(display and display.window)

    @property
    def sound_outputs(self) -> list[int]:
        """The players with a `sound` section or, if there are none, the first with a window."""
        players = self.players_here("audio").items()
        if self.arguments.headless:
            return []
        watching = [number for number, _ in players if self.has_window(number)]
        return [number for number, player in players if player.sound] or watching[:1]


def described(activity: str) -> dict[str, str]:
    """Each argument's description: the common ones, then the activity's own."""
    settings = load_activity(activity).Settings.model_fields
    descriptions = {}
    for name, field in (*Arguments.model_fields.items(), *settings.items()):
        if field.description:
            is_choice = get_origin(field.annotation) is Literal
            choices = " | ".join(filter(None, get_args(field.annotation))) if is_choice else ""
            from_rig = name.startswith("player") or name not in Arguments.model_fields
            default = "the rig's" if from_rig else str(field.default).lower() or "none"
            descriptions[name] = f"{field.description} {choices}".strip() + f" (default: {default})"
    return descriptions


def resolve(activity: str, given: Mapping[str, Any]) -> Launch:
    """An empty argument counts as one that was not given."""
    known = described(activity)
    for name in given:
        if name not in known:
            raise CourtsideError(f"there is no argument '{name}'. {not_one_of(name, known)}")
    words = {name: str(value) for name, value in given.items() if value != ""}
    try:
        arguments = Arguments.model_validate(
            {name: word for name, word in words.items() if name in Arguments.model_fields}
        )
    except ValidationError as error:
        keys, reason = explain(error)
        raise CourtsideError(f"{keys[0]}: {reason}") from None
    seats = {n: seat for n, seat in enumerate((arguments.player1, arguments.player2), 1) if seat}
    settings: dict[str, Any] = {n: w for n, w in words.items() if n not in Arguments.model_fields}
    game = Game.load(
        activity,
        find_rig(arguments.rig),
        seats=seats,
        seed=arguments.seed,
        simulated_ports=domain_folder(),
        **settings,
    )
    return Launch(activity, words, arguments, game, find_sites(game.rig.network, arguments.host))


def find_rig(name: str) -> Path:
    shipped = {path.stem: path for path in shared_file("config/rigs").glob("*.yaml")}
    if name.lower() in shipped:
        return shipped[name.lower()]
    path = Path(name).expanduser()
    if not path.exists():
        raise CourtsideError(
            f"rig: '{name}' is no file and no shipped rig. {not_one_of(name, shipped)}"
        )
    return path


def has_display() -> bool:
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def new_recording_folder(study: str = "") -> Path:
    """A study keeps its own, so that a withdrawal can delete them."""
    return Path(study, "recordings", time.strftime("%Y-%m-%d_%H-%M-%S"))
