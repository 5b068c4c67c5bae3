"""Plays the body tracker of a bot, or of someone whose body is worked by a pointer."""

from courtside_core.body.skeleton import ACTED_PERIOD_NS, Skeleton
from courtside_core.state import Posture
from courtside_ros import messages, topics
from courtside_ros.node import Node


class ActedSkeleton:
    def __init__(self, node: Node, player: int) -> None:
        self._node, self._player = node, player
        self._publisher = node.publisher(topics.ACTED_SKELETON.of(player))
        self._period = 0

    def show(self, stamp_ns: int, posture: Posture) -> None:
        if posture.joints is not None and stamp_ns // ACTED_PERIOD_NS != self._period:
            self._period = stamp_ns // ACTED_PERIOD_NS
            # As a tracker's driver would, by this machine's own clock.
            seen = Skeleton.acted(stamp_ns - self._node.clock_offset_ns, posture.joints)
            self._publisher.publish(messages.to_skeleton(seen, self._player))
