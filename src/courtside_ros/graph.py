"""The one description of the graph. `ros2 launch` and `courtside launch` both start this list."""

import atexit
import json
import os
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import IO

from courtside_core.errors import REFUSED, CourtsideError
from courtside_core.names import depth_node_of
from courtside_core.rig.network import Network
from courtside_devices.is900.budget import check_serial_lines
from courtside_ros.arguments import Launch, has_display
from courtside_ros.installation import shared_file
from courtside_ros.network import checkpoint_file, claim_domain, domain, plan_network
from courtside_ros.shared_memory import sweep
from courtside_sports.game import Game, load_activity

RESTART_DELAY_S = 0.1
MOST_RESTARTS = 10
_BUSY_BETWEEN_HOSTS = ("depth_node", "physics_node", "tracker_node")
_NEVER_KEPT_WAITING = ("physics_node", "referee_node", "tracker_node")


@dataclass(frozen=True)
class NodeDescription:
    executable: str
    name: str
    parameters: Mapping[str, str | bool]
    has_window: bool = False

    @property
    def ros_arguments(self) -> list[str]:
        quoted = (f"{n}:={json.dumps(v, ensure_ascii=False)}" for n, v in self.parameters.items())
        return [word for parameter in quoted for word in ("-p", parameter)]

    def ends_the_game(self, exit_status: int) -> bool:
        """A player closed their window, or the node cannot run here."""
        return exit_status == REFUSED or (self.has_window and exit_status == 0)


@dataclass(frozen=True)
class Graph:
    nodes: list[NodeDescription]
    viewer: list[str]
    """The command that starts RViz, if it is wanted."""
    network: Network | None
    environment: dict[str, str]
    summary: str
    claim: IO[str]

    def environment_of(self, node: NodeDescription) -> dict[str, str]:
        has_hosts = bool(self.network and self.network.hosts)
        return plan_network(
            self.network,
            in_packets=has_hosts and node.executable in _BUSY_BETWEEN_HOSTS,
            shares_memory=node.executable not in _NEVER_KEPT_WAITING,
        ).environment


def describe_nodes(launch: Launch) -> list[NodeDescription]:
    """This host's."""
    sites, given = launch.sites, {"activity": launch.activity, **launch.given}
    kinds = filter(sites.is_here, ("physics", "referee", "recorder", "marker", "console"))
    nodes = [NodeDescription(f"{kind}_node", kind, given) for kind in kinds]
    tracked = launch.players_here("tracker").values()
    wanted = {
        "link": sites.hosts,
        "outdoor": launch.game.has_senses and sites.is_here("physics"),
        "tracker": any(p.seat != "external" or (p.display and p.display.window) for p in tracked),
        "sim": any(player.seat == "bot" for player in tracked),
        "skeleton": any(player.skeletons for player in launch.players_here("skeleton").values()),
        "audio": launch.sound_outputs or launch.arguments.wav,
    }
    nodes += [NodeDescription(f"{k}_node", sites.name_here(k), given) for k in wanted if wanted[k]]
    own = []
    for number, player in launch.game.rig.players.items():
        its = given | {"player": str(number)}
        for camera in player.cameras:
            own.append(
                NodeDescription(
                    "depth_node",
                    depth_node_of(number, camera),
                    its | {"camera": camera} if camera else its,
                )
            )
        if player.more_cameras:
            own.append(NodeDescription("fusion_node", f"player{number}_fusion", its))
        if player.microphone and launch.game.words:
            own.append(NodeDescription("voice_node", f"player{number}_voice", its))
        if player.display:
            has_window = launch.has_window(number)
            own.append(NodeDescription("render_node", f"player{number}_render", its, has_window))
    if launch.arguments.spectator or launch.arguments.video:
        own.append(
            NodeDescription(
                "render_node", "spectator", given | {"player": "0"}, launch.has_window(0)
            )
        )
    return nodes + [node for node in own if sites.is_here(node.name)]


def prepare(launch: Launch) -> Graph:
    """Checks everything that can be checked, so that a launch which must fail starts nothing."""
    for output in filter(None, (launch.arguments.record, launch.arguments.video)):
        check_new_output(Path(output).expanduser().absolute())
    if launch.arguments.study or launch.arguments.protocol:
        _check_study(launch)
    check_serial_lines(launch.game.rig)
    if launch.game.has_senses:
        launch.game.senses()  # which reads its GPX files, and needs its extras
    if launch.game.augmented:
        _check_augmented(launch.game)
    return prepare_nodes(describe_nodes(launch), launch.arguments.rviz, launch.sites.opening)


def _check_augmented(game: Game) -> None:
    """Its model file, and the extras."""
    game.scene()
    if any(player.camera and player.camera.marker for player in game.rig.players.values()):
        import_module("courtside_devices.aruco")


def _check_study(launch: Launch) -> None:
    from courtside_study.records import Records

    arguments = launch.arguments
    if not arguments.study:
        raise CourtsideError("protocol:= needs study:=FOLDER, where the data go")
    if arguments.record:
        raise CourtsideError("a study records each block into its own folder; leave out record:=")
    protocol = Records.chosen(Path(arguments.study).expanduser(), arguments.protocol).protocol
    if load_activity(protocol.activity) is not launch.game.activity:
        raise CourtsideError(f"this study is of {protocol.activity}, not {launch.activity}")


def prepare_nodes(nodes: list[NodeDescription], rviz: bool, network: Network | None) -> Graph:
    if (rviz or any(node.has_window for node in nodes)) and not has_display():
        raise CourtsideError("a window is wanted, but there is no display; add headless:=true")
    if rviz and not shutil.which("rviz2"):
        raise CourtsideError("rviz:=true needs rviz2, which comes with a ROS 2 distribution")
    viewer = ["rviz2", "-d", str(shared_file("config/courtside.rviz"))] if rviz else []
    graph = Graph(nodes, viewer, network, *plan_network(network), claim_domain())
    checkpoint_file().unlink(missing_ok=True)
    sweep(domain())  # after a launcher that was itself killed
    atexit.register(sweep, domain())
    return graph


def check_new_output(folder: Path) -> None:
    if os.path.lexists(folder):
        raise CourtsideError(f"{folder} exists already, and a recording never overwrites")
    nearest = next(parent for parent in folder.parents if parent.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise CourtsideError(
            f"cannot record to {folder}: {nearest} is not a folder you can write to"
        )
