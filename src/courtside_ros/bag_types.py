"""Message definitions, for writing and reading bags."""

from functools import cache

from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

from courtside_ros.installation import shared_file
from courtside_ros.topics import Topic


@cache
def typestore() -> Typestore:
    types = get_typestore(Stores.ROS2_JAZZY)
    files = shared_file("msg").glob("*.msg")
    parsed = (get_types_from_msg(path.read_text(), f"courtside/msg/{path.stem}") for path in files)
    types.register({name: fields for one in parsed for name, fields in one.items()})
    return types


def type_name(topic: Topic) -> str:
    return f"{topic.type.__module__.partition('.')[0]}/msg/{topic.type.__name__}"
