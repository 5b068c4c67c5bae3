"""Every topic, with its type and quality of service. docs/topics.md is checked against this."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from builtin_interfaces.msg import Duration
from courtside.msg import (
    BallState,
    BodyMesh,
    CameraView,
    Contact,
    Event,
    Events,
    MatchState,
    Skeleton,
    WorldState,
)
from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import Vector3Stamped
from nav_msgs.msg import Path
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import (
    CameraInfo,
    CompressedImage,
    FluidPressure,
    Illuminance,
    Image,
    Imu,
    Joy,
    JoyFeedback,
    NavSatFix,
    PointCloud2,
    RelativeHumidity,
    Temperature,
    TimeReference,
)
from std_msgs.msg import Float32, String
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import MarkerArray

from courtside_core import names
from courtside_core.names import PLAYERS, depth_node_of
from courtside_core.rig.camera import Camera


def reliable(depth: int) -> QoSProfile:
    return QoSProfile(depth=depth)


def latched(depth: int) -> QoSProfile:
    return QoSProfile(depth=depth, durability=DurabilityPolicy.TRANSIENT_LOCAL)


def best_effort(depth: int) -> QoSProfile:
    """As a subscription, this matches a driver's publisher whatever its settings."""
    return QoSProfile(depth=depth, reliability=ReliabilityPolicy.BEST_EFFORT)


class Topic(NamedTuple):
    name: str
    type: Any
    qos: QoSProfile

    def of(self, player: int, eye: str = "") -> "Topic":
        return self._replace(name=self.name.replace("N/", f"{player}/").replace("EYE", eye))

    def by(self, camera: str) -> "Topic":
        """For one of a player's `more_cameras`."""
        return (
            self._replace(name=self.name.replace("/depth/", f"/depth_{camera}/"))
            if camera
            else self
        )

    def at(self, place: str) -> "Topic":
        """A host, or a weather station."""
        return self._replace(name=self.name.replace("HOST", place).replace("STATION", place))


SESSION = Topic("/session", String, latched(1))
CLOCK = Topic("/clock", Clock, reliable(1))
TF = Topic("/tf", TFMessage, reliable(100))
EVERY_TF = TF._replace(qos=reliable(1000))  # physics and its bag must agree, even after a stall
LATEST_TF = TF._replace(qos=best_effort(100))  # a lost pose holds up none that follow
TF_STATIC = Topic("/tf_static", TFMessage, latched(100))
BALL_STATE = Topic("/ball/state", BallState, reliable(100))
LATEST_BALL_STATE = BALL_STATE._replace(qos=best_effort(100))
BALL_LAUNCH = Topic("/ball/launch", BallState, reliable(1000))
BALL_CONTACTS = Topic("/ball/contacts", Contact, reliable(1000))
BALL_PATH = Topic("/ball/path", Path, reliable(5))
BALL_PERCEIVED = Topic("/ball/perceived", BallState, reliable(100))
WORLD_STATE = Topic("/world/state", WorldState, reliable(10))
WORLD_EVENTS = Topic("/world/events", Events, reliable(1000))
COMMANDS = Topic("/physics/commands", Event, reliable(1000))
JOURNAL = Topic("/physics/journal", Event, latched(1000))
MATCH_STATE = Topic("/match/state", MatchState, latched(1))
EVERY_MATCH_STATE = MATCH_STATE._replace(qos=latched(100))
"""For readers. With room for one, a bad message could push out the last good one unread."""
SPEECH = Topic("/speech", String, reliable(10))
MARKERS = Topic("/markers", MarkerArray, reliable(10))
DIAGNOSTICS = Topic("/diagnostics", DiagnosticArray, reliable(20))
JOY = Topic("/playerN/joy", Joy, reliable(100))
HAPTICS = Topic("/playerN/haptics", JoyFeedback, reliable(10))
WINDOW_INPUT = Topic("/playerN/window_input", Joy, reliable(100))
HEADSET_POSES = Topic("/playerN/headset/poses", TFMessage, reliable(100))
HEADSET_JOY = Topic("/playerN/headset/joy", Joy, reliable(100))
POINTS = Topic("/playerN/depth/points", PointCloud2, reliable(2))
RAW_POINTS = Topic("/playerN/depth/raw_points", PointCloud2, reliable(1))
VIEW = Topic("/playerN/depth/view", CameraView, reliable(1))
STREAM = Topic("/playerN/depth/compressed", CompressedImage, best_effort(1))
STREAM_LEVEL = Topic("/playerN/depth/wanted_level", String, best_effort(4))
BODY_MESH = Topic("/playerN/body/mesh", BodyMesh, reliable(1))
SKELETON = Topic("/playerN/body/skeleton", Skeleton, reliable(10))
ACTED_SKELETON = Topic(names.ACTED_SKELETON, Skeleton, reliable(10))
CHAT = Topic("/playerN/chat", String, reliable(10))
FIX = Topic("/playerN/fix", NavSatFix, best_effort(10))
FOOT_PLATES = Topic("/playerN/foot_plates", Joy, best_effort(10))
BALANCE_BOARD = Topic("/playerN/balance_board", Joy, best_effort(10))
IMU = Topic("/playerN/imu", Imu, best_effort(10))
GAMEPAD = Topic("/playerN/gamepad", Joy, best_effort(10))
BRAKE = Topic("/playerN/brake", Float32, reliable(1))
TEMPERATURE = Topic("/weather/STATION/temperature", Temperature, best_effort(1))
HUMIDITY = Topic("/weather/STATION/humidity", RelativeHumidity, best_effort(1))
PRESSURE = Topic("/weather/STATION/pressure", FluidPressure, best_effort(1))
ILLUMINANCE = Topic("/weather/STATION/illuminance", Illuminance, best_effort(1))
WIND = Topic("/weather/STATION/wind", Vector3Stamped, best_effort(1))
PRECIPITATION = Topic("/weather/STATION/precipitation", Float32, best_effort(1))
CLOUD = Topic("/weather/STATION/cloud", Float32, best_effort(1))
PING = Topic("/hosts/HOST/ping", TimeReference, best_effort(10))
PONG = Topic("/hosts/HOST/pong", TimeReference, best_effort(10))
CLOCK_OFFSET = Topic("/hosts/HOST/clock_offset", Duration, latched(1))
EYE_IMAGE = Topic("/playerN/stereo/EYE/image_raw", Image, reliable(2))
EYE_INFO = Topic("/playerN/stereo/EYE/camera_info", CameraInfo, reliable(2))
SPECTATOR_IMAGE = Topic("/spectator/image_raw", Image, reliable(2))
SPECTATOR_INFO = Topic("/spectator/camera_info", CameraInfo, reliable(2))
ROBOT_DESCRIPTION = Topic("/robot_description", String, latched(1))

ON_THE_TIMELINE = (BallState, BodyMesh, Contact, Events, Skeleton, WorldState)
"""These tell of the past or the present, unless one launches a ball."""
EYES = ("left", "right")
RECORD_SERVICE = "/recorder/record"
STUDY_SERVICE = "/study/command"


def recorded(clouds_of: Iterable[int] = ()) -> list[Topic]:
    """Without clouds, this is config/topics.txt."""
    return [
        *(SESSION, EVERY_TF, TF_STATIC, BALL_STATE, BALL_LAUNCH, BALL_CONTACTS, BALL_PERCEIVED),
        *(WORLD_STATE, WORLD_EVENTS, JOURNAL, EVERY_MATCH_STATE, DIAGNOSTICS),
        ROBOT_DESCRIPTION,
        *map(JOY.of, PLAYERS),
        *map(POINTS.of, clouds_of),
    ]


def match_service(request: str) -> str:
    return f"/match/{request}"


def depth_service(player: int, request: str, camera: str = "") -> str:
    return f"/{depth_node_of(player, camera).replace('_', '/', 1)}/{request}"


def camera_inputs(camera: Camera) -> dict[str, Topic]:
    """What a camera's ROS driver must publish, by role. An SR4000 or a file needs nothing."""
    kinds = {"depth": Image, "colour": Image, "cloud": PointCloud2}
    return {
        role: Topic(name, kinds.get(role, CameraInfo), best_effort(1))
        for role, name in camera.topics.items()
    }
