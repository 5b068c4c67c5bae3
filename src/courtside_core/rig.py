"""The rig: one lab's trackers, cameras, screens and seats. docs/rig.md describes each key."""

from typing import Annotated, Any, Literal

from pydantic import Field, field_validator, model_validator

from courtside_core.documents import Name, Section, fault
from courtside_core.errors import not_one_of
from courtside_core.names import PLAYERS
from courtside_core.pose import Pose
from courtside_core.vectors import ZERO, Vec3, dot, norm, sub, unit

VERSION = 1
Seat = Literal["tracked", "mouse", "bot", "external"]
Topic = Annotated[str, Field(pattern=r"^(/[A-Za-z_]\w*)+$")]
Frame = Annotated[str, Field(pattern=r"^[^/\s]\S*$")]


class Placement(Section):
    """A pose as in URDF, but in degrees."""

    xyz: Vec3 = ZERO
    rpy_deg: Vec3 = ZERO

    @property
    def pose(self) -> Pose:
        return Pose.from_rpy_deg(self.xyz, self.rpy_deg)


class Tracker(Section):
    type: Literal["is900"]
    port: str
    baud: int = Field(115200, ge=9600, le=115200)


class Sensor(Section):
    tracker: Name
    sensor: int = Field(ge=1, le=9)
    origin: Placement = Placement()
    """The tracker's own frame, turned z up, in the player's station."""
    offset: Placement = Placement()
    """The tracked frame in the sensor's."""


class Camera(Section):
    depth_topic: Topic
    info_topic: Topic
    colour_topic: Topic | None = None
    placement: Placement
    """In the station, with x along the line of sight and z up."""
    volume_min: Vec3 = (-1.0, -1.6, 0.05)
    volume_max: Vec3 = (1.9, 1.6, 2.4)

    @model_validator(mode="after")
    def _has_a_volume(self) -> "Camera":
        if min(sub(self.volume_max, self.volume_min)) <= 0:
            raise fault("must exceed volume_min on every axis", "volume_max")
        return self

    @property
    def station_from_optical(self) -> Pose:
        return self.placement.pose @ Pose(ZERO, (-0.5, 0.5, -0.5, 0.5))


class Screen(Section):
    """Three corners in the station's frame, as the player sees them."""

    lower_left: Vec3
    lower_right: Vec3
    upper_left: Vec3

    @model_validator(mode="after")
    def _is_a_rectangle(self) -> "Screen":
        if min(norm(self.rightwards), norm(self.upwards)) < 0.01:
            raise fault("the corners must be at least 1 cm apart")
        if abs(dot(unit(self.rightwards), unit(self.upwards))) > 0.05:
            raise fault("the corners must make a right angle at lower_left")
        return self

    @property
    def rightwards(self) -> Vec3:
        return sub(self.lower_right, self.lower_left)

    @property
    def upwards(self) -> Vec3:
        return sub(self.upper_left, self.lower_left)


WALL = Screen(
    lower_left=(1.6, 1.37, 0.15), lower_right=(1.6, -1.37, 0.15), upper_left=(1.6, 1.37, 2.21)
)
_Pixels = Annotated[int, Field(ge=16, le=8192)]


class Display(Section):
    screen: Screen = WALL
    pixels: tuple[_Pixels, _Pixels] = (1024, 768)
    stereo: Literal["mono", "side_by_side"] = "side_by_side"
    window: bool = True
    eye_distance_m: float = Field(0.063, ge=0.0, le=0.1)
    delay_ms: float = Field(15.0, ge=0.0, le=200.0)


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
