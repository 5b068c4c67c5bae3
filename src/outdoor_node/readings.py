"""The devices and sensors that an activity may use, and what their messages say."""

import math
from collections.abc import Callable
from typing import Any

from sensor_msgs.msg import NavSatFix, NavSatStatus

from courtside_core.clock import SECOND
from courtside_core.errors import CourtsideError
from courtside_devices.foot_plates import FootPlates
from courtside_ros import messages, topics
from courtside_ros.topics import Topic
from courtside_sports.outdoors.globe import USUAL_ACCURACY_M, Fix

_OLDEST_FIX_NS = 5 * SECOND


def _orientation(imu: Any) -> list[float]:
    if imu.orientation_covariance[0] < 0:
        raise CourtsideError(
            "the IMU gives no orientation; put a filter such as Madgwick's between"
        )
    return [*messages.from_xyz(imu.orientation), imu.orientation.w]


def _rates(imu: Any) -> list[float]:
    """With the last hour of its stamp, in seconds."""
    stamp_ns = messages.from_time(imu.header.stamp) % (3600 * SECOND)
    return [*messages.from_xyz(imu.angular_velocity), stamp_ns / SECOND]


DEVICES: dict[str, tuple[Topic, Callable[[Any], list[float]]]] = {
    "foot_plates": (topics.FOOT_PLATES, lambda joy: list(joy.axes)),
    "balance_board": (topics.BALANCE_BOARD, lambda joy: list(joy.axes)),
    "imu": (topics.IMU, _orientation),
    "gyroscope": (topics.IMU, _rates),
    "gamepad": (topics.GAMEPAD, lambda joy: [*joy.axes[:2], *joy.buttons[:1]]),
}
FEEDBACK = {"foot_plates": topics.BRAKE}
SERIAL_DRIVERS = {"foot_plates": FootPlates}
WEATHER: list[tuple[Topic, Callable[[Any], dict[str, float]]]] = [
    (topics.TEMPERATURE, lambda m: {"temperature_c": m.temperature}),
    (topics.HUMIDITY, lambda m: {"humidity": m.relative_humidity}),
    (topics.PRESSURE, lambda m: {"pressure_pa": m.fluid_pressure}),
    (topics.ILLUMINANCE, lambda m: {"illuminance_lx": m.illuminance}),
    (topics.WIND, lambda m: {"wind_east_m_s": m.vector.x, "wind_north_m_s": m.vector.y}),
    (topics.PRECIPITATION, lambda m: {"precipitation_mm_h": m.data}),
    (topics.CLOUD, lambda m: {"cloud": m.data}),
]


def from_fix(message: Any, now_ns: int) -> Fix | None:
    """None while the receiver has no fix. A stamp by another clock, or by none, counts as now."""
    if message.status.status < NavSatStatus.STATUS_FIX:
        return None
    stamp_ns, accuracy_m = messages.from_time(message.header.stamp), USUAL_ACCURACY_M
    variance = (message.position_covariance[0] + message.position_covariance[4]) / 2
    if message.position_covariance_type != NavSatFix.COVARIANCE_TYPE_UNKNOWN and variance != 0:
        accuracy_m = math.sqrt(variance) if variance > 0 else math.nan
    stamp_ns = stamp_ns if 0 <= now_ns - stamp_ns < _OLDEST_FIX_NS else now_ns
    return Fix(stamp_ns, message.latitude, message.longitude, accuracy_m)
