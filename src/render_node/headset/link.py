"""A headset's side of the graph: raw poses and buttons go out, and pulses come in."""

import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any

import xr
from sensor_msgs.msg import Joy, JoyFeedback

from courtside_core.names import frame_of
from courtside_core.pose import Transform
from courtside_core.state import BUTTONS
from courtside_ros import messages, topics, wire
from courtside_ros.node import Node
from render_node.headset.controllers import HANDS, Controllers
from render_node.headset.runtime import Runtime


class Link:
    """It runs on the thread that spins, so that a slow frame never holds up a stroke."""

    def __init__(self, node: Node, player: int, runtime: Runtime, stack: ExitStack) -> None:
        self._node, self._runtime, self._controllers = node, runtime, Controllers(runtime)
        self._room = frame_of(player, "headset_room")
        self._spaces = {"head": runtime.head, **self._controllers.grips}
        self._poses = node.publisher(topics.HEADSET_POSES.of(player))
        self._joy = node.publisher(topics.HEADSET_JOY.of(player))
        self._pressed: object = None
        self._lock, self._is_open = threading.Lock(), True
        stack.callback(self._close)

        rig = node.game.rig
        racquet, tracker = rig.players[player].racquet, rig.headset_of(player)
        node.create_steady_timer(1 / rig.trackers[tracker].rate_hz, self._guarded(self._sample))
        if racquet and racquet.tracker == tracker and racquet.sensor in HANDS:
            self._hand = racquet.sensor
            node.subscribe(topics.HAPTICS.of(player), self._guarded(self._on_pulse))

    def _guarded(self, callback: Callable[..., None]) -> Callable[..., None]:
        def while_running(*message: Any) -> None:
            # A session may stop at any moment. The thread that draws hears of it, and says why.
            with self._lock, suppress(xr.XrException):
                if self._is_open and self._runtime.is_running:
                    callback(*message)

        return while_running

    def _sample(self) -> None:
        pressed = held, (right, forward) = self._controllers.read()
        stamp_ns, now = self._node.now_ns(), self._runtime.now()
        seen = [
            Transform(stamp_ns, self._room, sensor, pose)
            for sensor, space in self._spaces.items()
            if (pose := self._runtime.locate(space, now))
        ]
        self._poses.publish(wire.encode_transforms(seen))
        if pressed != self._pressed:
            self._pressed = pressed
            buttons = [held >> bit & 1 for bit in range(BUTTONS)]
            header = messages.to_header(stamp_ns, self._room)
            self._joy.publish(Joy(header=header, axes=[-right, forward], buttons=buttons))

    def _on_pulse(self, pulse: Any) -> None:
        if pulse.type == JoyFeedback.TYPE_RUMBLE:
            self._controllers.vibrate(self._hand, pulse.intensity)
            self._node.counts["pulses"] += pulse.intensity > 0

    def _close(self) -> None:
        with self._lock:
            self._is_open = False
