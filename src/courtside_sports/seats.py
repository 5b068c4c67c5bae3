"""Fits a rig to the seats that were chosen at launch."""

from functools import partial
from pathlib import Path

from courtside_core.errors import CourtsideError
from courtside_core.names import ACTED_SKELETON
from courtside_core.rig import Player, Rig, Seat
from courtside_core.rig.camera import Camera, Marker
from courtside_core.rig.display import Display, Screen
from courtside_core.rig.skeletons import SkeletonSource
from courtside_core.rig.trackers import Sensor, Tracker
from courtside_core.rig.values import Placement

# Not a real monitor but a view: from the eyes below, 76 degrees wide and 13 degrees down.
DESK_EYES = (-0.43, 0.0, 1.62)
_DESK_VIEW = Screen(
    lower_left=(0.445, 0.781, 0.967),
    lower_right=(0.445, -0.781, 0.967),
    upper_left=(0.643, 0.781, 1.823),
    pixels=(1280, 720),
)
DESKTOP = Display(screens={"front": _DESK_VIEW}, stereo="mono")
_BEYOND_THE_NET = Placement(xyz=(2.7, 0.0, 1.6), rpy_deg=(0.0, 12.0, 180.0))


def seated(rig: Rig, seats: dict[int, Seat], simulated_ports: Path, needs_bodies: bool) -> Rig:
    """The rig with only the devices that these seats use, simulated ones included."""
    trackers = dict(rig.trackers)
    players = {}
    for number, player in rig.players.items():
        name = f"player{number}"
        seat = seats.get(number, player.seat)
        kept = Player(seat=seat, name=player.name, station=player.station, display=player.display)
        if seat == "tracked":
            if player.racquet is None:
                raise CourtsideError(f"{name} is tracked, but the rig has no {name}.racquet sensor")
            changes: dict[str, object] = {**dict(player), "seat": seat, "robot": None}
        elif seat == "bot":
            port = simulated_ports / f"{name}.is900"
            trackers[f"simulated_{name}"] = Tracker(type="is900", port=str(port))
            changes = _simulated_devices(name, player)
        elif seat == "mouse":
            own_window = player.seat == "mouse" and player.display and player.display.window
            changes = {"display": player.display if own_window else DESKTOP}
        else:
            changes = {"robot": player.robot, "camera": player.camera}
            changes |= {"more_cameras": player.more_cameras, "skeletons": player.skeletons}
        if needs_bodies and seat in ("bot", "mouse"):
            topic = ACTED_SKELETON.replace("N/", f"{number}/")
            changes["skeletons"] = [SkeletonSource(type="skeleton", topic=topic)]
        hearing = {
            "sound": player.sound,
            "microphone": None if seat == "bot" else player.microphone,
        }
        players[name] = kept.model_copy(update=changes | hearing)
    used = {sensor.tracker for player in players.values() for sensor in player.sensors.values()}
    trackers = {name: tracker for name, tracker in trackers.items() if name in used}
    return rig.model_copy(update={"trackers": trackers, **players})


def with_one_simulated_camera(rig: Rig, marker: Marker) -> Rig:
    """Bots that share a room share a camera, and need none if there is a real one."""
    has_one = any(player.camera and player.seat != "bot" for player in rig.players.values())
    players = {}
    for number, player in rig.players.items():
        if player.seat == "bot" and player.camera:
            camera = player.camera.model_copy(update={"placement": None, "marker": marker})
            changes: dict[str, object] = {"camera": None if has_one else camera, "more_cameras": {}}
            players[f"player{number}"], has_one = player.model_copy(update=changes), True
    return rig.model_copy(update=players)


def for_drawn_figures(rig: Rig) -> Rig:
    """Nobody would see a bot's camera's pictures, and a pointer has no body to be judged."""
    needless: dict[Seat, dict[str, object]] = {
        "bot": {"camera": None, "more_cameras": {}},
        "mouse": {"skeletons": []},
    }
    players = {
        f"player{n}": p.model_copy(update=needless.get(p.seat)) for n, p in rig.players.items()
    }
    return rig.model_copy(update=players)


def _simulated_devices(name: str, player: Player) -> dict[str, object]:
    """Mounted as a lab would: the origin in a ceiling corner, sensors off the points tracked."""
    sensor = partial(Sensor, tracker=f"simulated_{name}")
    return {
        "origins": {f"simulated_{name}": Placement(xyz=(-1.0, 1.0, 2.8))},
        "racquet": sensor(sensor="1", offset=Placement(xyz=(0.0, 0.0, 0.08))),
        "head": sensor(sensor="2", offset=Placement(xyz=(0.05, 0.0, -0.12))),
        "camera": _simulated_camera(f"/{name}/camera", _BEYOND_THE_NET),
        "skeletons": [each for each in player.skeletons if each.type in ("bvh", "camera")],
        "more_cameras": {
            own: _simulated_camera(f"/{name}/camera_{own}", camera.placement)
            for own, camera in player.more_cameras.items()
            if camera.placement
        },
    }


def _simulated_camera(prefix: str, placement: Placement) -> Camera:
    return Camera(
        depth_topic=f"{prefix}/depth/image_raw",
        info_topic=f"{prefix}/depth/camera_info",
        colour_topic=f"{prefix}/color/image_raw",
        placement=placement,
    )
