"""The graph that shows a recorded game: viewers alone, on the bag's clock."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

import rclpy
from pydantic import Field, ValidationError
from rclpy.node import Node

from courtside_core.documents import Section, explain
from courtside_core.errors import CourtsideError
from courtside_core.names import PLAYERS
from courtside_core.rig import Player, Rig
from courtside_core.rig.display import Display
from courtside_core.rig.sound import Sound
from courtside_ros import topics
from courtside_ros.arguments import Arguments, Launch, find_rig
from courtside_ros.graph import Graph, NodeDescription, check_new_output, prepare_nodes
from courtside_ros.recording import Recording
from courtside_ros.session import from_session
from courtside_sports.game import Game
from courtside_sports.seats import DESKTOP

View = Literal["auto", "free", "player1", "player2"]
_SIMULATED_TIME = ("--ros-args", "-p", "use_sim_time:=true")


class ReplayArguments(Section):
    bag: str = Field("", description="The bag that will be played, to be ready before it starts.")
    view: View = Field("auto", description="auto or free (a spectator), player1 or player2.")
    rig: str = Field("", description="A rig whose screens and sound to use, instead of a window.")
    headless: bool = Field(False, description="No windows and no sound; images stay on topics.")
    wav: str = Field("", description="A folder to write what each player heard into.")
    video: str = Field("", description="A new MP4 file to film the spectator's view into.")
    rviz: bool = Field(False, description="Also start RViz, with Courtside's layout.")

    @property
    def player(self) -> int:
        """Whose eyes; 0 for a spectator's."""
        return int(self.view[-1]) if self.view.startswith("player") else 0


def described() -> dict[str, str]:
    return {name: str(field.description) for name, field in ReplayArguments.model_fields.items()}


def prepare(given: Mapping[str, Any]) -> Graph:
    """With no bag, the nodes wait to hear from one which game it holds."""
    words, arguments = _checked(given)
    if arguments.video:
        if arguments.player:
            raise CourtsideError("video: only a spectator's view is filmed")
        check_new_output(Path(arguments.video).expanduser().absolute())
    session = Recording(Path(arguments.bag)).session if arguments.bag else None
    rig = resolve(session, words).game.rig if session else _lab(arguments) or Rig()
    source = str(Path(arguments.bag).expanduser().absolute()) if session else topics.SESSION.name
    shared: dict[str, str | bool] = {**words, "replay": source, "use_sim_time": True}
    eyes = f"player{arguments.player}_render" if arguments.player else "spectator"
    own = shared | {"player": str(arguments.player)}
    nodes = [
        NodeDescription("marker_node", "marker", shared),
        NodeDescription("render_node", eyes, own, has_window=not arguments.headless),
    ]
    if arguments.wav or not arguments.headless:
        nodes.append(NodeDescription("audio_node", "audio", shared))
    graph = prepare_nodes(nodes, arguments.rviz, rig.network)
    return replace(graph, viewer=graph.viewer and [*graph.viewer, *_SIMULATED_TIME])


def resolve(session: str, given: Mapping[str, Any]) -> Launch:
    """A bag says what happened. It opens no network here, and names no monitor or device."""
    words, arguments = _checked(given)
    game, lab = from_session(session), _lab(arguments)
    changes: dict[str, object] = {"network": lab and lab.network}
    for number, player in game.rig.players.items():
        is_heard = number == (arguments.player or PLAYERS[0])
        own = lab.players[number] if lab else Player(seat="external")
        display = own.display or _in_a_window(player.display or DESKTOP)
        sound = (own.sound or Sound()) if is_heard else None
        changes[f"player{number}"] = player.model_copy(update={"display": display, "sound": sound})
    game = replace(game, rig=game.rig.model_copy(update=changes))
    common = arguments.model_dump(include={"headless", "wav", "video"})
    common |= {} if arguments.player else {"spectator": arguments.view}
    return Launch(game.name, words, Arguments.model_validate(common), game)


def session_from(source: str, node: Node) -> str:
    if source != topics.SESSION.name:
        return Recording(Path(source)).session
    heard: list[Any] = []
    name, kind, qos = topics.SESSION
    listening = node.create_subscription(kind, name, heard.append, qos)
    node.get_logger().info("waiting for a bag to be played")
    while not heard:
        rclpy.spin_once(node, timeout_sec=0.1)
    node.destroy_subscription(listening)
    return heard[0].data


def _checked(given: Mapping[str, Any]) -> tuple[dict[str, str], ReplayArguments]:
    words = {name: str(value) for name, value in given.items() if value not in ("", None)}
    try:
        return words, ReplayArguments.model_validate(words)
    except ValidationError as error:
        keys, reason = explain(error)
        raise CourtsideError(f"{keys[0]}: {reason}") from None


def _lab(arguments: ReplayArguments) -> Rig | None:
    return Game.load(rig_file=find_rig(arguments.rig)).rig if arguments.rig else None


def _in_a_window(display: Display) -> Display:
    screen = display.front.model_copy(update={"monitor": None, "right_monitor": None})
    return Display(screens={"front": screen}, stereo="mono", head_tracking=display.head_tracking)
