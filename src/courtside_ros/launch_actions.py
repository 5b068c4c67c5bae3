"""Hands the graph to upstream's launch system."""

import os
import sys
from pathlib import Path
from typing import Any

from launch.actions import (
    DeclareLaunchArgument,
    ExecuteProcess,
    LogInfo,
    OpaqueFunction,
    RegisterEventHandler,
    Shutdown,
)
from launch.event_handlers import OnShutdown
from launch_ros.actions import Node

from courtside_ros.arguments import described, resolve
from courtside_ros.graph import MOST_RESTARTS, RESTART_DELAY_S, NodeDescription, prepare
from courtside_ros.installation import PACKAGE
from launch import LaunchContext, LaunchDescription


def launch_description(activity: str) -> LaunchDescription:
    declarations = [
        DeclareLaunchArgument(name, default_value="", description=description)
        for name, description in described(activity).items()
    ]
    return LaunchDescription([*declarations, OpaqueFunction(function=_start, args=[activity])])


def _start(context: LaunchContext, activity: str) -> list[Any]:
    names = list(described(activity))
    # Inside a lab's own launch file, the other arguments on the command line are that file's.
    if any(Path(word).name == f"{activity}.launch.py" for word in sys.argv):
        names += [word.partition(":=")[0] for word in context.argv if ":=" in word]
    graph = prepare(resolve(activity, {n: context.launch_configurations[n] for n in names}))
    # The nodes start with `env python3`, which must be this Python.
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", os.defpath)])
    release = OnShutdown(on_shutdown=lambda _event, _context: graph.claim.close())
    actions = [LogInfo(msg=graph.summary), RegisterEventHandler(release)]
    actions += [_node(node, graph.environment | {"PATH": path}) for node in graph.nodes]
    if graph.viewer:
        actions.append(ExecuteProcess(cmd=graph.viewer, additional_env=graph.environment))
    return actions


def _node(node: NodeDescription, environment: dict[str, str]) -> Node:
    def on_exit(event: Any, context: LaunchContext) -> Shutdown | None:
        is_last = node.ends_the_game(event.returncode) and not context.is_shutdown
        return Shutdown(reason=f"{node.name} ended") if is_last else None

    return Node(
        package=PACKAGE,
        executable=node.executable,
        name=node.name,
        ros_arguments=node.ros_arguments,
        additional_env=environment,
        output="screen",
        respawn=True,
        respawn_delay=RESTART_DELAY_S,
        respawn_max_retries=MOST_RESTARTS,
        on_exit=on_exit,
    )
