"""Listens for the other people: their clouds, meshes and skeletons, and what they write."""

from functools import partial
from typing import Any

from std_msgs.msg import String

from courtside_core.clock import SECOND
from courtside_core.names import PLAYERS
from courtside_core.rig.display import Opponent
from courtside_ros import messages, topics
from courtside_ros.cloud_feed import CloudFeed
from courtside_ros.images import from_body_mesh
from courtside_ros.node import Node
from render_node.chat import Chat
from render_node.people import Presence

_STALE_NS = SECOND


class Company:
    def __init__(self, node: Node, viewer: int) -> None:
        self._node, self._is_augmented = node, bool(node.game.augmented)
        self._others = [player for player in PLAYERS if player != viewer or self._is_augmented]
        self._heard: dict[tuple[int, str], tuple[int, Any]] = {}
        self._feeds: list[CloudFeed] = []
        own = viewer and node.publisher(topics.CHAT.of(viewer))
        self.chat = Chat(lambda text: own.publish(String(data=text)) if own else None)
        for player in PLAYERS:
            node.subscribe(topics.CHAT.of(player), partial(self._on_chat, player))
        for player in self._others:
            node.subscribe(topics.SKELETON.of(player), partial(self._on_skeleton, player))

    def want(self, allowed: Opponent) -> None:
        """Pictures of people are asked for only once they may be shown."""
        may_show = allowed in ("mesh", "surface") and not self._is_augmented
        for player in self._others if may_show and not self._feeds else ():
            self._feeds.append(CloudFeed(self._node, player, "", partial(self._on_cloud, player)))
            if self._node.launch.sites.is_here(f"player{player}_fusion"):
                self._node.subscribe(topics.BODY_MESH.of(player), partial(self._on_mesh, player))

    def present(self, now_ns: int) -> dict[int, Presence]:
        fresh = {
            key: form
            for key, (at_ns, form) in self._heard.items()
            if abs(now_ns - at_ns) < _STALE_NS
        }
        return {
            n: Presence(*(fresh.get((n, form)) for form in Presence._fields)) for n in self._others
        }

    def facts(self) -> dict[str, object]:
        return {key: fact for feed in self._feeds for key, fact in feed.facts().items()}

    def _keep(self, player: int, form: str, value: Any) -> None:
        """Replaced and never changed, because another thread reads it."""
        self._heard = self._heard | {(player, form): (self._node.now_ns(), value)}

    def _on_cloud(self, player: int, _stamp_ns: int, cloud: Any) -> None:
        self._keep(player, "cloud", cloud)

    def _on_skeleton(self, player: int, skeleton: Any) -> None:
        self._keep(player, "skeleton", messages.from_skeleton(skeleton))

    def _on_mesh(self, player: int, mesh: Any) -> None:
        self._keep(player, "mesh", from_body_mesh(mesh))

    def _on_chat(self, player: int, message: Any) -> None:
        self.chat.hear(self._node.now_ns(), f"Player {player}", message.data)
