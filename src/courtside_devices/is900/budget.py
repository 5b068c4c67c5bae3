"""Chooses the richest records that a serial line can carry at the rate wanted."""

from collections.abc import Mapping

from courtside_core.errors import CourtsideError
from courtside_core.rig import Rig
from courtside_devices.is900 import records
from courtside_devices.virtual_line import BITS_PER_BYTE

Lists = dict[int, tuple[int, ...]]

_FULLEST = 0.95
# What every station sends, then what a wand adds; best first.
_CHOICES = (
    ((records.POSITION, records.QUATERNION, records.TIME), (records.BUTTONS, records.STICK)),
    ((records.POSITION, records.ANGLES, records.TIME), (records.BUTTONS,)),
    ((records.POSITION, records.ANGLES), (records.BUTTONS,)),
    ((records.PACKED_POSITION, records.PACKED_ANGLES, records.TIME), (records.BUTTONS,)),
    ((records.PACKED_POSITION, records.PACKED_ANGLES), (records.BUTTONS,)),
)


def lists_for(rig: Rig, name: str) -> Lists:
    is_wand = {
        int(sensor.sensor): part == "racquet"
        for player in rig.players.values()
        for part, sensor in player.sensors.items()
        if sensor.tracker == name
    }
    try:
        return choose_lists(is_wand, rig.trackers[name].baud, rig.trackers[name].rate_hz)
    except CourtsideError as error:
        raise CourtsideError(f"trackers.{name}: {error}") from None


def check_serial_lines(rig: Rig) -> None:
    for name, tracker in rig.trackers.items():
        if tracker.type == "is900":
            lists_for(rig, name)


def choose_lists(is_wand: Mapping[int, bool], baud: int, rate_hz: float) -> Lists:
    """Each station's output list."""
    for pose, controls in _CHOICES:
        lists = {
            station: (*pose, *(controls if wand else ()), records.QUALITY, records.LINE_END)
            for station, wand in is_wand.items()
        }
        fastest_hz = (
            _FULLEST * baud / BITS_PER_BYTE / sum(map(records.record_bytes, lists.values()))
        )
        if fastest_hz >= rate_hz:
            return lists
    raise CourtsideError(
        f"no record format carries {len(lists)} stations at {rate_hz:g} Hz over {baud} baud; "
        f"the smallest reaches {int(fastest_hz)} Hz. Raise the baud rate, or use a second port"
    )
