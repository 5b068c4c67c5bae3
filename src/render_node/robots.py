"""Finds what a seated robot looks like: in the rig's URDF file, or on /robot_description."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from ament_index_python import get_package_share_path

from courtside_core.errors import CourtsideError
from courtside_core.scene import Item
from courtside_devices.urdf import read_urdf, visuals_of
from courtside_ros import topics
from courtside_ros.node import Node


def watch_robots(node: Node, show: Callable[[list[Item]], None]) -> None:
    players = node.game.rig.players.values()
    files = [player.robot.urdf for player in players if player.robot and player.robot.urdf]
    from_files = [item for path in files for item in read_urdf(path, _package)]
    show(from_files)

    def on_description(message: Any) -> None:
        show(from_files + visuals_of(message.data, Path(), _package))

    if any(p.seat == "external" and not (p.robot and p.robot.urdf) for p in players):
        node.subscribe(topics.ROBOT_DESCRIPTION, on_description)


def _package(name: str) -> Path:
    try:
        return get_package_share_path(name)
    except (KeyError, ValueError):
        raise CourtsideError(f"the package '{name}' is not in a sourced workspace") from None
