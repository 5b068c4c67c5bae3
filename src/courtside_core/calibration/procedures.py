"""Each procedure asks for some poses, and works out the values for the rig."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from courtside_core.calibration.fits import fit_pivot, fit_plane, fit_rigid, rms
from courtside_core.errors import CourtsideError
from courtside_core.pose import Floats, Pose
from courtside_core.rig import Rig
from courtside_core.rig.display import Screen
from courtside_core.rig.editing import Changes
from courtside_core.rig.trackers import Sensor
from courtside_core.vectors import Vec3, across, add, cross, dot, norm, sub, turn_between

TIP_M = 0.078
_NOSE_TO_EYES_M = 0.015


class Result(NamedTuple):
    changes: Changes
    residual_m: float


class Session(ABC):
    """A player's rig, and someone who holds the probe where they are asked to."""

    def __init__(self, rig: Rig, player: int, probe: str = "racquet", tip_m: float = TIP_M) -> None:
        self.rig, self.key, self.player = rig, f"player{player}", rig.players[player]
        # A robot's seat has no sensors, so it borrows the other player's.
        wearer = player if probe in self.player.sensors else 3 - player
        if probe not in rig.players[wearer].sensors:
            raise CourtsideError(f"calibrating needs a {probe} sensor in the rig, to point with")
        self.probe = rig.players[wearer].sensors[probe]
        self.tip_m = tip_m if probe == "racquet" else 0.0

    @abstractmethod
    def hold(self, prompt: str, *sensors: Sensor) -> list[Pose]:
        """Each sensor in its own tracker's frame, once they have moved and come to rest."""

    @abstractmethod
    def frame_now(self, frame: str, base: str) -> Pose: ...

    @abstractmethod
    def cloud_now(self) -> NDArray[np.float32]:
        """Rows and columns of points in the player's camera's optical frame."""

    def in_station(self, sensor: Sensor, pose: Pose) -> Pose:
        return self.player.station_from_tracker(sensor.tracker) @ pose

    def tip(self, probe: Pose) -> Vec3:
        return (probe @ self.probe.offset.pose).apply((0.0, 0.0, self.tip_m))

    def touch(self, prompt: str) -> Vec3:
        """In the station."""
        (pose,) = self.hold(prompt, self.probe)
        return self.tip(self.in_station(self.probe, pose))


def placed(pose: Pose, *keys: str) -> Changes:
    return {(*keys, "xyz"): pose.position, (*keys, "rpy_deg"): pose.rpy_deg()}


def blade(session: Session) -> Result:
    """Lying on a mug, the blade keeps its centre however it is turned, even over."""
    if session.probe != session.player.racquet:
        raise CourtsideError(f"the probe must be {session.key}'s own racquet")
    prompts = [
        "Centre the blade on top of a mug, red face up",
        "Turn it a third of the way round, still centred",
        "Turn it another third",
        "Turn it over, black face up, still centred",
        "Turn it half way round",
        "Stand the racquet upright, tip at the top",
    ]
    *flat, upright = (session.hold(prompt, session.probe)[0] for prompt in prompts)
    centre, residual_m = fit_pivot(flat)
    # The red face's normal is the one direction in the sensor that always lay along the same line.
    turns = np.array([pose.matrix()[:3, :3] for pose in flat])
    turns[3:] *= -1
    ups, agreements, normals = np.linalg.svd(turns.mean(axis=0))
    if agreements[0] < 0.99:
        raise CourtsideError("the blade did not lie flat, red face up three times and then black")
    if abs(ups[2, 0]) < 0.7:
        raise CourtsideError("the tracker's up axis is not up; correct its `up` in the rig")
    sign = np.sign(ups[2, 0])
    normal, to_tip = tuple(sign * normals[0]), upright.inverse().turn(tuple(sign * ups[:, 0]))
    if abs(dot(normal, to_tip)) > 0.5:
        raise CourtsideError("the racquet was not upright in the last pose")
    offset = Pose.from_axes(tuple(centre), normal, to_tip)
    return Result(placed(offset, session.key, "racquet", "offset"), residual_m)


def station(session: Session) -> Result:
    spots = [
        "where the player stands",
        "about a metre from there, straight towards the screen",
        "about a metre to the player's left",
        "about a metre to the player's right",
        "about half a metre behind the player",
    ]
    holds = [session.hold(f"Touch the floor {spot}", session.probe)[0] for spot in spots]
    points = np.array([session.tip(pose) for pose in holds])
    centre, normal = fit_plane(points)
    stand, front, left, right, _ = map(tuple, points)
    up = tuple(normal * np.sign(normal[2]))
    forwards = across(sub(front, stand), up)
    if up[2] < 0.9:
        raise CourtsideError("that floor is far from level; correct the tracker's `up` in the rig")
    if not 0.3 < norm(forwards) < 3.0:
        raise CourtsideError(
            f"the first two points are {norm(forwards):.2f} m apart; check the tracker's `units`"
        )
    if dot(cross(forwards, sub(left, right)), up) < 0:
        raise CourtsideError(
            "left and right are swapped, or the tracker is upside down or mirrored"
        )
    origin = add(tuple(centre), across(sub(stand, tuple(centre)), up))
    pose = Pose.from_axes(origin, forwards, up).inverse()
    changes = placed(pose, session.key, "origins", session.probe.tracker)
    return Result(changes, rms((points - centre) @ normal))


def screen(session: Session, screen_name: str) -> Result:
    names = "lower left", "lower right", "upper left", "upper right"
    corners = np.array([session.touch(f"Touch the picture's {name} corner") for name in names])
    width_m = float(np.linalg.norm(corners[[1, 3]] - corners[[0, 2]], axis=1).mean())
    height_m = float(np.linalg.norm(corners[[2, 3]] - corners[[0, 1]], axis=1).mean())
    ideal: Floats = np.array([(x, y, 0.0) for y in (0, height_m) for x in (0, width_m)])
    pose, residual_m = fit_rigid(corners, ideal)
    if pose.inverse().apply((0.0, 0.0, 1.5))[2] < 0:
        raise CourtsideError("that screen faces away from the player; are left and right swapped?")
    keys = list(Screen.model_fields)[:3]
    at = session.key, "display", "screens", screen_name
    fitted = zip(keys, ideal, strict=False)
    return Result({(*at, key): pose.apply(tuple(corner)) for key, corner in fitted}, residual_m)


def head(session: Session) -> Result:
    marker = session.player.head
    if marker is None:
        raise CourtsideError(f"{session.key} has no head sensor")
    markers, noses = [], []
    for look in ("straight at the screen, head level", "to the left", "to the right", "down"):
        prompt = f"Rest the racquet's tip on the bridge of your nose, and look {look}"
        probe, worn = session.hold(prompt, session.probe, marker)
        markers.append(session.in_station(marker, worn))
        tip = session.tip(session.in_station(session.probe, probe))
        noses.append(markers[-1].inverse().apply(tip))
    nose, level = np.mean(noses, axis=0), markers[0].inverse().orientation
    if np.linalg.norm(nose) > 0.5:
        raise CourtsideError("the tip was over half a metre from the head's sensor")
    if norm(turn_between(markers[1].orientation, markers[2].orientation)) < 0.3:
        raise CourtsideError("the head hardly turned, so nothing checks the result")
    eyes = Pose(tuple(nose), level) @ Pose((-_NOSE_TO_EYES_M, 0.0, 0.0))
    return Result(placed(eyes, session.key, "head", "offset"), rms(noses - nose))


def robot(session: Session) -> Result:
    arm = session.player.robot
    if arm is None or arm.base_frame is None:
        raise CourtsideError(f"the rig gives {session.key} no robot with a base_frame")
    touched: list[Vec3] = []
    reported = []
    for count in range(1, 6):
        moved = "Move the robot well away, stop it" if touched else "Stop the robot"
        prompt = f"{moved}, and touch the origin of {arm.tool_frame} ({count} of 5)"
        touched.append(session.touch(prompt))
        reported.append(session.frame_now(arm.tool_frame, arm.base_frame).position)
    pose, residual_m = fit_rigid(np.array(touched), np.array(reported))
    return Result(placed(pose, session.key, "robot", "base"), residual_m)
