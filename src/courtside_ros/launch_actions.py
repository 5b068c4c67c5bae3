"""Hands the graph to upstream's launch system."""

import os
import sys
from collections.abc import Callable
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

from courtside_ros import replay
from courtside_ros.arguments import described, resolve
from courtside_ros.graph import MOST_RESTARTS, RESTART_DELAY_S, Graph, NodeDescription, prepare
from courtside_ros.installation import PACKAGE
from launch import LaunchContext, LaunchDescription

_Prepare = Callable[[dict[str, str]], Graph]


def launch_description(activity: str) -> LaunchDescription:
    return _describe(activity, described(activity), lambda given: prepare(resolve(activity, given)))


def replay_description() -> LaunchDescription:
    return _describe("replay", replay.described(), replay.prepare)


def _describe(file: str, arguments: dict[str, str], prepared: _Prepare) -> LaunchDescription:
    # Upstream adds a "(default: '')" of its own.
    arguments = {n: said.replace("(default: ", "(if empty: ") for n, said in arguments.items()}
    declarations = [
        DeclareLaunchArgument(name, default_value="", description=description)
        for name, description in arguments.items()
    ]
    start = OpaqueFunction(function=_start, args=[file, list(arguments), prepared])
    return LaunchDescription([*declarations, start])


def _start(context: LaunchContext, file: str, names: list[str], prepared: _Prepare) -> list[Any]:
    # Inside a lab's own launch file, the other arguments on the command line are that file's.
    if any(Path(word).name == f"{file}.launch.py" for word in sys.argv):
        names = names + [word.partition(":=")[0] for word in context.argv if ":=" in word]
    graph = prepared({name: context.launch_configurations[name] for name in names})
    # The nodes start with `env python3`, which must be this Python.
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", os.defpath)])
    release = OnShutdown(on_shutdown=lambda _event, _context: graph.claim.close())
    actions = [LogInfo(msg=graph.summary), RegisterEventHandler(release)]
    actions += [_node(node, graph.environment_of(node) | {"PATH": path}) for node in graph.nodes]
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
