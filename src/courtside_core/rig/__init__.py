"""The rig: one lab's trackers, cameras, screens and seats. docs/rig.md describes each key."""

from typing import Any, Literal

from pydantic import Field, field_validator, model_validator

from courtside_core.documents import Section, fault
from courtside_core.errors import not_one_of
from courtside_core.names import PLAYERS
from courtside_core.rig.camera import Camera
from courtside_core.rig.display import Display
from courtside_core.rig.trackers import Sensor, Tracker
from courtside_core.rig.values import Frame, Placement

VERSION = 1
Seat = Literal["tracked", "mouse", "bot", "external"]


class Robot(Section):
    base_frame: Frame | None = None
    base: Placement = Placement()
    """The base frame in the player's station."""
    tool_frame: Frame
    blade: Placement = Placement()
    """The racquet's frame in the tool's."""


class Player(Section):
    seat: Seat
    station: Placement | None = None
    head: Sensor | None = None
    racquet: Sensor | None = None
    hand: Sensor | None = None
    camera: Camera | None = None
    display: Display | None = None
    robot: Robot | None = None

    @property
    def sensors(self) -> dict[str, Sensor]:
        parts = {"racquet": self.racquet, "head": self.head, "hand": self.hand}
        return {part: sensor for part, sensor in parts.items() if sensor}


class PerceptionSettings(Section):
    delay_ms: float = Field(30.0, ge=0.0, le=2000.0)
    position_noise_m: float = Field(0.003, ge=0.0)
    velocity_noise_m_s: float = Field(0.05, ge=0.0)
    spin_noise_rad_s: float = Field(15.0, ge=0.0)


class Rig(Section):
    version: int = VERSION
    lateness_limit_ms: float = Field(200.0, ge=0.0, le=2000.0)
    trackers: dict[str, Tracker] = {}
    player1: Player = Player(seat="external")
    player2: Player = Player(seat="external")
    perception: PerceptionSettings | None = None
    activities: dict[str, dict[str, Any]] = {}

    @field_validator("version")
    @classmethod
    def _is_readable(cls, version: int) -> int:
        if version != VERSION:
            raise fault(f"this Courtside reads rig version {VERSION}, not {version}")
        return version

    @model_validator(mode="after")
    def _sensors_exist_once(self) -> "Rig":
        taken = set()
        for number, player in self.players.items():
            for part, sensor in player.sensors.items():
                keys = f"player{number}", part
                if sensor.tracker not in self.trackers:
                    choices = not_one_of(sensor.tracker, self.trackers) if self.trackers else ""
                    raise fault(f"'{sensor.tracker}' is not under trackers. {choices}", *keys)
                if (sensor.tracker, sensor.sensor) in taken:
                    raise fault(f"sensor {sensor.sensor} is already in use", *keys, "sensor")
                taken.add((sensor.tracker, sensor.sensor))
        if all(player.robot and player.robot.base_frame for player in self.players.values()):
            reason = "only one robot can anchor the arena; join the other to it in your own TF"
            raise fault(reason, "player2", "robot", "base_frame")
        return self

    @property
    def players(self) -> dict[int, Player]:
        return dict(zip(PLAYERS, (self.player1, self.player2), strict=True))
