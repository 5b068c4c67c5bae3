"""The one description of the graph. `ros2 launch` and `courtside launch` both start this list."""

import json
import os
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from courtside_core.errors import REFUSED, CourtsideError
from courtside_core.rig.network import Network
from courtside_devices.is900.budget import check_serial_lines
from courtside_ros.arguments import Launch, has_display
from courtside_ros.installation import shared_file
from courtside_ros.network import claim_domain, plan_network
from courtside_sports.game import load_activity

RESTART_DELAY_S = 0.5
MOST_RESTARTS = 10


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


def describe_nodes(launch: Launch) -> list[NodeDescription]:
    given = {"activity": launch.activity, **launch.given}
    players = launch.game.rig.players
    seats = {player.seat for player in players.values()}
    kinds = ["physics", "referee", "recorder", "marker", "console"]
    has_keyboard = any(player.display and player.display.window for player in players.values())
    kinds += ["tracker"] * (seats != {"external"} or has_keyboard) + ["sim"] * ("bot" in seats)
    kinds += ["audio"] * bool(launch.sound_outputs or launch.arguments.wav)
    nodes = [NodeDescription(f"{kind}_node", kind, given) for kind in kinds]
    for number, player in players.items():
        own = given | {"player": str(number)}
        if player.camera:
            nodes.append(NodeDescription("depth_node", f"player{number}_depth", own))
        if player.display:
            has_window = launch.has_window(number)
            nodes.append(NodeDescription("render_node", f"player{number}_render", own, has_window))
    if launch.arguments.spectator or launch.arguments.video:
        own = given | {"player": "0"}
        nodes.append(NodeDescription("render_node", "spectator", own, launch.has_window(0)))
    return nodes


def prepare(launch: Launch) -> Graph:
    """Checks everything that can be checked, so that a launch which must fail starts nothing."""
    for output in filter(None, (launch.arguments.record, launch.arguments.video)):
        check_new_output(Path(output).expanduser().absolute())
    if launch.arguments.study or launch.arguments.protocol:
        _check_study(launch)
    check_serial_lines(launch.game.rig)
    return prepare_nodes(describe_nodes(launch), launch.arguments.rviz, launch.game.rig.network)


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
    return Graph(nodes, viewer, network, *plan_network(network), claim_domain())


def check_new_output(folder: Path) -> None:
    if os.path.lexists(folder):
        raise CourtsideError(f"{folder} exists already, and a recording never overwrites")
    nearest = next(parent for parent in folder.parents if parent.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise CourtsideError(
            f"cannot record to {folder}: {nearest} is not a folder you can write to"
        )
