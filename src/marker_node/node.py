"""marker_node: the whole scene on /markers."""

from builtin_interfaces.msg import Duration
from visualization_msgs.msg import MarkerArray

from courtside_core.clock import MS
from courtside_core.scene import Item
from courtside_ros import topics
from courtside_ros.main_loop import run_node
from courtside_ros.node import Node
from courtside_ros.world_view import WorldView
from marker_node.markers import to_marker

_ACTION_PERIOD_S = 1 / 30
_SCENERY_PERIOD_S = 1.0  # repeated, because RViz subscribes as volatile by default
_ACTION_LIFETIME = Duration(nanosec=300 * MS)


class MarkerNode(Node):
    follows_time_back = True

    def start(self) -> None:
        super().start()
        self._scene = self.game.scene()
        self._scenery = [to_marker(item, Duration()) for item in self._scene.scenery(0)]
        self._view: WorldView | None = None
        self._markers = self.publisher(topics.MARKERS)
        self._action = self.create_steady_timer(_ACTION_PERIOD_S, self._show_action)
        self._action.cancel()
        self.create_steady_timer(_SCENERY_PERIOD_S, self._show_scenery)

    def _show_scenery(self) -> None:
        if self._markers.get_subscription_count():
            self._markers.publish(MarkerArray(markers=self._scenery))
            if self._view is None:
                self._view = WorldView(self)
                self._action.reset()
        elif self._view:
            self._view.close()
            self._view = None
            self._action.cancel()

    def _show_action(self) -> None:
        if self._view:
            things = self._scene.action(self._view.snapshot(self.now_ns()), self._view.match, 0)
            # A landscape that follows the eye is too much to send thirty times a second.
            light = (thing for thing in things if not (isinstance(thing, Item) and thing.encloses))
            markers = [to_marker(thing, _ACTION_LIFETIME) for thing in light]
            self._markers.publish(MarkerArray(markers=markers))
            self.counts["marker arrays"] += 1


def main() -> None:
    run_node(MarkerNode, "marker")
