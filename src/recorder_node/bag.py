"""Writes already serialised messages to an MCAP rosbag2, with their definitions and QoS."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import yaml
from mcap.records import Channel, Schema
from rclpy.qos import DurabilityPolicy

from courtside_core.paths import unused
from courtside_ros.bag_types import type_name, typestore
from courtside_ros.session import FORMAT_VERSION
from courtside_ros.topics import Topic
from recorder_node.mcap_file import McapFile

COMMIT_PERIOD_S = 0.5
_MOST_WAITING_BYTES = 16_000_000
_FOREVER = {"sec": 9223372036, "nsec": 854775807}


class Bag:
    """Whatever has been committed is a finished bag, which any reader opens."""

    def __init__(self, folder: Path, topics: Iterable[Topic]) -> None:
        """If `folder` exists, the bag goes beside it with a number added."""
        self.folder = unused(folder)
        self._topics = {topic.name: _described(topic) for topic in topics}
        self._channels = {name: number for number, name in enumerate(self._topics, 1)}
        kinds = sorted({topic["type"] for topic in self._topics.values()})
        schemas = [_schema(number, kind) for number, kind in enumerate(kinds, 1)]
        channels = [
            Channel(
                id=self._channels[name],
                topic=name,
                message_encoding="cdr",
                metadata={"offered_qos_profiles": topic["offered_qos_profiles"]},
                schema_id=kinds.index(topic["type"]) + 1,
            )
            for name, topic in self._topics.items()
        ]
        self.folder.mkdir(parents=True)
        self._name = f"{self.folder.name}.mcap"
        self._file = McapFile(self.folder / self._name, schemas, channels)
        self._write_metadata()

    def write(self, topic: str, received_ns: int, data: bytes) -> None:
        self._file.add(self._channels[topic], received_ns, data)
        if self._file.waiting_bytes > _MOST_WAITING_BYTES:
            self.commit()

    def commit(self) -> None:
        """After an error the bag stays as the last commit left it, and is closed."""
        try:
            self._file.commit()
            self._write_metadata()
        except OSError:
            self._file.close()
            raise

    def close(self) -> None:
        self.commit()
        self._file.close()

    def _write_metadata(self) -> None:
        file = self._file

        def extent() -> dict[str, Any]:
            return {
                "starting_time": {"nanoseconds_since_epoch": file.first_ns},
                "duration": {"nanoseconds": file.last_ns - file.first_ns},
                "message_count": file.counts.total(),
            }

        information = {
            "version": 8,
            "storage_identifier": "mcap",
            **extent(),
            "topics_with_message_count": [
                {"topic_metadata": topic, "message_count": file.counts[self._channels[name]]}
                for name, topic in self._topics.items()
            ],
            "compression_format": "",
            "compression_mode": "",
            "relative_file_paths": [self._name],
            "files": [{"path": self._name, **extent()}],
            "custom_data": {"courtside_format": str(FORMAT_VERSION)},
            "ros_distro": "jazzy",
        }
        draft = self.folder / ".metadata.yaml"
        try:
            draft.write_text(_as_yaml({"rosbag2_bagfile_information": information}))
            draft.replace(self.folder / "metadata.yaml")
        finally:
            draft.unlink(missing_ok=True)


def _as_yaml(content: object) -> str:
    return yaml.dump(content, Dumper=yaml.CSafeDumper, sort_keys=False)


def _schema(number: int, kind: str) -> Schema:
    definition, _ = typestore().generate_msgdef(kind, ros_version=2)
    return Schema(id=number, name=kind, encoding="ros2msg", data=definition.encode())


def _described(topic: Topic) -> dict[str, str]:
    """Without the QoS, a player would offer /tf_static as volatile and RViz would refuse it."""
    is_latched = topic.qos.durability == DurabilityPolicy.TRANSIENT_LOCAL
    qos = {  # in rmw's numbering: keep last, reliable, transient local or volatile, automatic
        "history": 1,
        "depth": topic.qos.depth,
        "reliability": 1,
        "durability": 1 if is_latched else 2,
        "deadline": dict(_FOREVER),
        "lifespan": dict(_FOREVER),
        "liveliness": 1,
        "liveliness_lease_duration": dict(_FOREVER),
        "avoid_ros_namespace_conventions": False,
    }
    return {
        "name": topic.name,
        "type": type_name(topic),
        "serialization_format": "cdr",
        "offered_qos_profiles": _as_yaml([qos]),
        "type_description_hash": typestore().hash_rihs01(type_name(topic)),
    }
