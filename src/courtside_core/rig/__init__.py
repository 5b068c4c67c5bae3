"""The rig: one lab's trackers, cameras, screens and seats. docs/rig.md describes each key."""

import re
from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from courtside_core.documents import Section, fault, readable_version
from courtside_core.errors import not_one_of
from courtside_core.names import PLAYERS
from courtside_core.pose import Pose
from courtside_core.rig.camera import Camera
from courtside_core.rig.display import Display
from courtside_core.rig.network import Network
from courtside_core.rig.skeletons import SkeletonSource
from courtside_core.rig.sound import Microphone, Sound
from courtside_core.rig.trackers import Sensor, Tracker
from courtside_core.rig.values import FilePath, Frame, Placement, Word

VERSION = 1
_LATENESS_BETWEEN_HOSTS_MS = 400.0  # a lost packet may have to be sent again twice
Seat = Literal["tracked", "mouse", "bot", "external"]


class Robot(Section):
    base_frame: Frame | None = None
    base: Placement = Placement()
    """The base frame in the player's station."""
    tool_frame: Frame
    blade: Placement = Placement()
    """The racquet's frame in the tool's."""
    urdf: FilePath | None = None
    """What it looks like. Unset, that comes from /robot_description."""


class Player(Section):
    seat: Seat
    name: str = Field("", max_length=60)
    station: Placement | None = None
    origins: dict[str, Placement] = {}
    """Each tracker's own frame, turned z up, in this player's station."""
    dwell: bool | None = None
    """Whether holding the racquet still acts as a button. Unset, it does if there are none."""
    head: Sensor | None = None
    racquet: Sensor | None = None
    hand: Sensor | None = None
    camera: Camera | None = None
    more_cameras: dict[Word, Camera] = Field({}, max_length=3)
    skeletons: list[SkeletonSource] = Field([], max_length=8)
    display: Display | None = None
    sound: Sound | None = None
    microphone: Microphone | None = None
    robot: Robot | None = None

    @model_validator(mode="after")
    def _cameras_exist(self) -> "Player":
        if self.more_cameras and not self.camera:
            raise fault("this is required with more_cameras", "camera")
        for index, source in enumerate(self.skeletons):
            if source.type == "camera" and source.camera not in self.cameras:
                raise fault("the player has no such camera", "skeletons", index, "camera")
        return self

    @property
    def cameras(self) -> dict[str, Camera]:
        """The first has no name."""
        return {"": self.camera, **self.more_cameras} if self.camera else {}

    @property
    def sensors(self) -> dict[str, Sensor]:
        parts = {"racquet": self.racquet, "head": self.head, "hand": self.hand}
        return {part: sensor for part, sensor in parts.items() if sensor}

    def station_from_tracker(self, name: str) -> Pose:
        return self.origins.get(name, Placement()).pose


class PerceptionSettings(Section):
    delay_ms: float = Field(30.0, ge=0.0, le=2000.0)
    position_noise_m: float = Field(0.003, ge=0.0)
    velocity_noise_m_s: float = Field(0.05, ge=0.0)
    spin_noise_rad_s: float = Field(15.0, ge=0.0)


class Rig(Section):
    version: Annotated[int, readable_version("rig", VERSION)] = VERSION
    lateness_limit_ms: float = Field(200.0, ge=0.0, le=2000.0)
    trackers: dict[str, Tracker] = {}
    player1: Player = Player(seat="external")
    player2: Player = Player(seat="external")
    network: Network | None = None
    perception: PerceptionSettings | None = None
    activities: dict[str, dict[str, Any]] = {}

    @model_validator(mode="after")
    def _sensors_exist_once(self) -> "Rig":
        taken = set()
        for number, player in self.players.items():
            for name in player.origins:
                self._tracker(name, f"player{number}", "origins", name)
            for part, sensor in player.sensors.items():
                keys = f"player{number}", part
                self._tracker(sensor.tracker, *keys).check(sensor, *keys)
                if (sensor.tracker, sensor.sensor) in taken:
                    raise fault(f"sensor {sensor.sensor} is already in use", *keys, "sensor")
                taken.add((sensor.tracker, sensor.sensor))
        if all(player.robot and player.robot.base_frame for player in self.players.values()):
            reason = "only one robot can anchor the arena; join the other to it in your own TF"
            raise fault(reason, "player2", "robot", "base_frame")
        return self

    @model_validator(mode="after")
    def _headsets_are_worn(self) -> "Rig":
        for number, player in self.players.items():
            for part, sensor in player.sensors.items():
                if self.trackers[sensor.tracker].type != "openxr":
                    continue
                if sensor.tracker != self.headset_of(number):
                    reason = (
                        f"should be {{tracker: {sensor.tracker}, sensor: head}}, for the {part}"
                    )
                    raise fault(reason, f"player{number}", "head")
                if not (player.display and player.display.window):
                    reason = "a headset needs a display with a window; `display: {}` will do"
                    raise fault(reason, f"player{number}", "display")
        return self

    @model_validator(mode="before")
    @classmethod
    def _wait_longer_between_hosts(cls, given: Any) -> Any:
        network = given.get("network") if isinstance(given, dict) else None
        if isinstance(network, dict) and network.get("hosts"):
            return {"lateness_limit_ms": _LATENESS_BETWEEN_HOSTS_MS} | given
        return given

    def _tracker(self, name: str, *keys: str) -> Tracker:
        if name not in self.trackers:
            choices = not_one_of(name, self.trackers) if self.trackers else ""
            raise fault(f"'{name}' is not under trackers. {choices}", *keys)
        return self.trackers[name]

    def headset_of(self, player: int) -> str:
        """The tracker that is this player's headset, if they wear one."""
        head = self.players[player].head
        is_worn = head and head.sensor == "head" and self.trackers[head.tracker].type == "openxr"
        return head.tracker if head and is_worn else ""

    def filmed_by(self, viewer: int) -> int:
        """Whose camera an augmented view comes from: the viewer's, or else anyone's; 0 if none."""
        return next((n for n in (viewer, *PLAYERS) if n and self.players[n].camera), 0)

    def with_names(self, text: str) -> str:
        """Rules say "player 1"; people should see and hear the name."""
        return re.sub(r"\b[Pp]layer ([12])\b", lambda m: self.players[int(m[1])].name or m[0], text)

    @property
    def players(self) -> dict[int, Player]:
        return dict(zip(PLAYERS, (self.player1, self.player2), strict=True))
