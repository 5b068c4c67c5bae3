"""Messages of any type, wrong in each of the ways that a faulty driver or script makes them."""

import math
import re
from importlib import import_module

from rclpy.serialization import serialize_message

from courtside_ros.messages import to_time

HOUR_NS = 3600 * 10**9
_MOST = {"int8": 127, "uint8": 255, "int16": 2**15 - 1, "uint16": 2**16 - 1, "uint32": 2**32 - 1}


def type_named(name):
    package, *_, kind = name.split("/")
    return getattr(import_module(f"{package}.msg"), kind)


def nonsense(kind, now_ns):
    """As bytes, because rclpy would refuse to send some."""
    faults = [
        (math.nan, 1, "", now_ns),
        (math.inf, 0, "arena", now_ns),
        (3e38, 2**31 - 1, "x\u202e<b>" * 5000, now_ns),
        (-3e38, 2, "player1/racquet", now_ns),
        (0.0, 0, "", now_ns - HOUR_NS),
        (1.0, 1, "player1/head", now_ns + 24 * HOUR_NS),
    ]
    whole = [serialize_message(each) for each in (kind(), *(_filled(kind, *f) for f in faults))]
    return [*whole, whole[1][: len(whole[1]) // 2 + 2], whole[1][:4] + b"\xff" * 60]


def _filled(kind, *fault):
    message = kind()
    for name, form in kind.get_fields_and_field_types().items():
        if several := re.fullmatch(r"sequence<([\w/]+)(?:, (\d+))?>|([\w/]+)\[(\d+)\]", form):
            count = int(several[2] or several[4] or 3)
            setattr(message, name, [_value(several[1] or several[3], *fault) for _ in range(count)])
        else:
            setattr(message, name, _value(form, *fault))
    return message


def _value(form, number, count, text, stamp_ns):
    if form == "builtin_interfaces/Time":
        return to_time(stamp_ns)
    if "/" in form:
        return _filled(type_named(form), number, count, text, stamp_ns)
    plain = {"double": number, "float": number, "string": text, "boolean": bool(count)}
    return (plain | {"octet": b"\xff"}).get(form, min(count, _MOST.get(form, count)))
