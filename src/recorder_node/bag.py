"""Writes already serialised messages to an MCAP rosbag2, with their definitions and QoS."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from rclpy.qos import DurabilityPolicy
from rosbags.interfaces import (
    Qos,
    QosDurability,
    QosHistory,
    QosLiveliness,
    QosReliability,
    QosTime,
)
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin, Writer
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

from courtside_core.paths import unused
from courtside_ros.installation import shared_file
from courtside_ros.topics import Topic

FORMAT_VERSION = 1
_FOREVER = QosTime(9223372036, 854775807)


class Bag:
    def __init__(self, folder: Path, topics: Iterable[Topic]) -> None:
        """If `folder` exists, the bag goes beside it with a number added."""
        self.folder = unused(folder)
        self._writer = Writer(self.folder, version=8, storage_plugin=StoragePlugin.MCAP)
        self._writer.set_compression(CompressionMode.STORAGE, CompressionFormat.ZSTD)
        self._writer.set_custom_data("courtside_format", str(FORMAT_VERSION))
        types = _types()
        self._writer.open()
        self._connections = {
            topic.name: self._writer.add_connection(
                topic.name, _type_name(topic), typestore=types, offered_qos_profiles=[_qos(topic)]
            )
            for topic in topics
        }

    def write(self, topic: str, received_ns: int, data: bytes) -> None:
        self._writer.write(self._connections[topic], received_ns, data)

    def close(self) -> None:
        self._writer.close()


@cache
def _types() -> Typestore:
    types = get_typestore(Stores.ROS2_JAZZY)
    files = shared_file("msg").glob("*.msg")
    parsed = (get_types_from_msg(path.read_text(), f"courtside/msg/{path.stem}") for path in files)
    types.register({name: fields for one in parsed for name, fields in one.items()})
    return types


def _type_name(topic: Topic) -> str:
    return f"{topic.type.__module__.partition('.')[0]}/msg/{topic.type.__name__}"


def _qos(topic: Topic) -> Qos:
    """Without this, a player would offer /tf_static as volatile and RViz would refuse it."""
    is_latched = topic.qos.durability == DurabilityPolicy.TRANSIENT_LOCAL
    return Qos(
        history=QosHistory.KEEP_LAST,
        depth=topic.qos.depth,
        reliability=QosReliability.RELIABLE,
        durability=QosDurability.TRANSIENT_LOCAL if is_latched else QosDurability.VOLATILE,
        deadline=_FOREVER,
        lifespan=_FOREVER,
        liveliness=QosLiveliness.AUTOMATIC,
        liveliness_lease_duration=_FOREVER,
        avoid_ros_namespace_conventions=False,
    )
