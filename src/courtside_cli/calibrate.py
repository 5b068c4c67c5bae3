"""`courtside calibrate`: asks for poses, takes each once it is still, and updates the rig."""

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from courtside_cli.lab import Lab, hardware_launch, open_lab
from courtside_core.calibration import procedures
from courtside_core.calibration.fits import mean_pose
from courtside_core.calibration.procedures import Result, Session
from courtside_core.clock import SECOND
from courtside_core.documents import Document, as_key
from courtside_core.errors import CourtsideError
from courtside_core.names import depth_node_of, frame_of
from courtside_core.pose import Pose
from courtside_core.rig import Rig
from courtside_core.rig.camera import BODY_FROM_OPTICAL
from courtside_core.rig.editing import update_rig
from courtside_core.rig.trackers import Sensor
from courtside_core.vectors import Vec3, norm, turn_between
from courtside_ros import images, topics
from courtside_ros.arguments import find_rig

LARGEST_RESIDUAL_M = 0.02
_STILL_NS = 3 * SECOND // 2
_STILL_M, _MOVED_M = 0.012, 0.06
_METRES_PER_RAD = 0.15  # how far a turn moves the edge of a racquet
_PATIENCE_S, _START_S, _POSING_S = 180.0, 60.0, 8


class _Operator(Session):
    """A person at the terminal's prompts."""

    lab: Lab
    number: int

    def hold(self, prompt: str, *sensors: Sensor) -> list[Pose]:
        lab, worn = self.lab, [self._worn(sensor) for sensor in sensors]
        tracks = [lab.samples[frame] for frame, _ in worn]
        if not lab.watch(_START_S, lambda: all(tracks) or self._tracker_trouble()) or not (
            lab.watch(3.0, lambda: all(tracks))
        ):
            raise CourtsideError(self._tracker_trouble() or "nothing came from the tracker")
        print(f"{prompt}, and hold still.", flush=True)
        start = tracks[0][-1][1].parent_from_child

        def recent(index: int) -> list[Pose]:
            """Empty unless it has been still and in view all that time."""
            poses, newest_ns = [], tracks[index][-1][1].stamp_ns
            later_ns = lab.now_ns()
            for _, (stamp_ns, _, _, pose) in reversed(tracks[index]):
                poses.append(pose)
                if later_ns - stamp_ns > SECOND // 2 or _apart_m(pose, poses[0]) > _STILL_M:
                    break
                if newest_ns - stamp_ns >= _STILL_NS:
                    return poses
                later_ns = stamp_ns
            return []

        held: list[list[Pose]] = []

        def is_held() -> bool:
            held[:] = map(recent, range(len(tracks)))
            return all(held) and _apart_m(held[0][0], start) > _MOVED_M

        if not lab.watch(_PATIENCE_S, is_held):
            raise CourtsideError(
                self._tracker_trouble() or "it was never still; nothing was changed"
            )
        print("\a  Taken.", flush=True)
        return [
            tracker_from_station @ mean_pose(poses) @ sensor.offset.pose.inverse()
            for sensor, (_, tracker_from_station), poses in zip(sensors, worn, held, strict=True)
        ]

    def frame_now(self, frame: str, base: str) -> Pose:
        known_ns = self.lab.frames.known_until_ns(frame, base) or 0
        pose = self.lab.frames.pose(frame, known_ns, base)
        if pose is None or known_ns < self.lab.now_ns() - SECOND:
            raise CourtsideError(f"TF does not now join '{frame}' to '{base}'")
        return pose

    def cloud_now(self) -> NDArray[np.float32]:
        print("  Keep still for the camera.", flush=True)
        clouds: list[NDArray[np.float32]] = []
        subscription = self.lab.subscribe(
            topics.RAW_POINTS.of(self.number), lambda cloud: clouds.append(images.from_cloud(cloud))
        )
        if not self.lab.watch(_START_S, lambda: clouds):
            status = self.lab.statuses.get(f"{self.key}_depth")
            raise CourtsideError(status.message if status else "nothing came from the camera")
        self.lab.destroy_subscription(subscription)
        print("\a  Seen.", flush=True)
        return clouds[0][..., :3]

    def _worn(self, sensor: Sensor) -> tuple[str, Pose]:
        """The frame that it drives, and its wearer's station in its tracker."""
        return next(
            (frame_of(number, part), player.station_from_tracker(sensor.tracker).inverse())
            for number, player in self.rig.players.items()
            for part, each in player.sensors.items()
            if each == sensor
        )

    def _tracker_trouble(self) -> str:
        status = self.lab.statuses.get("tracker")
        return status.message if status and status.message != "ok" else ""


def _apart_m(a: Pose, b: Pose) -> float:
    turn_rad = norm(turn_between(a.orientation, b.orientation))
    return math.dist(a.position, b.position) + _METRES_PER_RAD * turn_rad


def run_calibration(
    what: str, rig_name: str, player: int, screen: str | None, probe: str, tip_m: float
) -> None:
    path, launch = _own_copy(rig_name), hardware_launch(rig_name)
    rig = (document := Document(path)).validate(Rig, document.content)
    operator = _Operator(rig, player, probe, tip_m)
    if operator.probe.tracker not in launch.game.rig.trackers:
        raise CourtsideError(f"the player who has the {probe} sensor must have seat: tracked")
    procedure = _procedure(what, operator, screen)
    with open_lab(launch, ("tracker", "depth") if what == "camera" else ("tracker",)) as lab:
        operator.lab, operator.number = lab, player
        result = procedure(operator)
    _conclude(path, result)


def calibrate_cameras(rig_name: str, player: int) -> None:
    """Needs no tracker: the cameras all look at one person."""
    path, launch = _own_copy(rig_name), hardware_launch(rig_name)
    cameras = launch.game.rig.players[player].cameras
    if len(cameras) < 2 or not all(camera.placement for camera in cameras.values()):
        raise CourtsideError(f"player{player} needs more_cameras, each with a rough placement")
    from courtside_core.calibration.camera_pairs import corrections  # Open3D is slow to load

    latest: dict[str, Any] = {}
    with open_lab(launch, ("depth",)) as lab:
        for name in cameras:
            lab.subscribe(topics.POINTS.of(player).by(name), partial(latest.__setitem__, name))
        if not lab.watch(_START_S, lambda: len(latest) == len(cameras)):
            silent = (depth_node_of(player, name) for name in cameras if name not in latest)
            raise CourtsideError(f"nothing came from {', '.join(silent)}")
        print(f"Within {_POSING_S} s, stand at the station with arms and legs spread.", flush=True)
        lab.watch(_POSING_S)
    moves, residual_m = corrections({name: images.from_cloud(latest[name]) for name in cameras})
    changes: dict[tuple[str, ...], Vec3] = {}
    for name, move in moves.items():
        pose = move @ cameras[name].station_from_optical @ BODY_FROM_OPTICAL.inverse()
        changes |= procedures.placed(pose, f"player{player}", "more_cameras", name, "placement")
    _conclude(path, Result(changes, residual_m))


def _own_copy(rig_name: str) -> Path:
    path = find_rig(rig_name)
    if path != Path(rig_name).expanduser():
        raise CourtsideError(f"calibrate a copy of a shipped rig: cp {path} my_rig.yaml")
    return path


def _conclude(path: Path, result: Result) -> None:
    changes, residual_m = result
    print(f"Residual: {1000 * residual_m:.1f} mm")
    for keys, values in changes.items():
        print(f"{'.'.join(keys)}: [{', '.join(f'{value:.4f}' for value in values)}]")
    if not residual_m <= LARGEST_RESIDUAL_M:
        raise CourtsideError(
            f"the poses disagree by more than {1000 * LARGEST_RESIDUAL_M:.0f} mm, "
            "so the rig is unchanged"
        )
    update_rig(path, changes)
    print(f"Updated {path}")


def _procedure(what: str, session: Session, screen: str | None) -> Callable[[Session], Result]:
    if what == "camera":
        if session.player.camera is None:
            raise CourtsideError(f"the rig gives {session.key} no camera")
        from courtside_core.calibration.camera import camera  # Open3D is large and slow to load

        return camera
    if what == "screen":
        names = session.player.display.screens if session.player.display else ["front"]
        return lambda session: procedures.screen(session, as_key(screen or next(iter(names))))
    return getattr(procedures, what)
