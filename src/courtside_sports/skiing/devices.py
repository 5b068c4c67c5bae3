"""What each device says of a stance. docs/skiing.md gives their values and units."""

import math
from collections import deque
from collections.abc import Sequence

import numpy as np

from courtside_core.body.skeleton import FEET, HANDS, HEAD, SURE, Skeleton
from courtside_core.clock import MS, SECOND
from courtside_core.errors import CourtsideError
from courtside_core.pose import Floats, Pose
from courtside_core.vectors import GRAVITY_M_S2
from courtside_sports.skiing.leaning import FULL_LEAN_RAD, leaning

Order = dict[str, float]

STILL_NS = 2 * SECOND
EQUIPMENT_KG = 8.0
_LEAST_LOAD_N, _MOST_LOAD_N = 100.0, 10_000.0
_STILL = 0.06  # the spread of the load, as a share of it
_FULL_EDGING_RAD, _FULL_PLOUGH_RAD = math.radians(30), math.radians(15)
_FULL_STOOP_RAD = math.radians(60)
_LONG_SWING_RAD, _LONG_TURN_NS = math.radians(12), 150 * MS
_BRAKE_ON, _BRAKE_OFF = 0.6, 0.45  # the outer foot's share of the weight


class Scales:
    """Weighs whoever stands still for two seconds, and forgets them when they step off."""

    def __init__(self) -> None:
        self.resting_n: Floats | None = None
        self._recent: deque[tuple[int, Floats]] = deque(maxlen=5000)
        self._loaded_ns = 0

    def weigh(self, stamp_ns: int, loads_n: Floats) -> None:
        if loads_n.sum() < _LEAST_LOAD_N:
            self._recent.clear()
            if stamp_ns - self._loaded_ns > STILL_NS:
                self.resting_n = None
            return
        self._loaded_ns = stamp_ns
        if self.resting_n is None:
            self._recent.append((stamp_ns, loads_n))
            if stamp_ns - self._recent[0][0] >= STILL_NS:
                cells = np.array([loads for _, loads in self._recent])
                if cells.std(axis=0).max() + cells.sum(axis=1).std() < _STILL * loads_n.sum():
                    self.resting_n = cells.mean(axis=0)
                while stamp_ns - self._recent[0][0] > STILL_NS // 2:
                    self._recent.popleft()

    def order(self, loads_n: Floats, forward: Sequence[int], left: Sequence[int]) -> Order:
        """`forward` and `left` give each cell's side, as 1, 0 or -1."""
        if self.resting_n is None:
            return {}
        weight_n = self.resting_n.sum()
        shift = loads_n / max(loads_n.sum(), _LEAST_LOAD_N) - self.resting_n / weight_n
        return {
            "mass_kg": weight_n / GRAVITY_M_S2 + EQUIPMENT_KG,
            "pressure": loads_n.sum() / weight_n,
            "weight_forward": 2 * shift @ forward,
            "weight_left": 2 * shift @ left,
        }


class FootPlates:
    def __init__(self) -> None:
        self.brake = 0.0
        self._scales = Scales()
        self._side, self._since_ns = 0.0, 0

    def read(self, stamp_ns: int, values: Sequence[float]) -> Order:
        _check("foot plates", values, [_MOST_LOAD_N] * 6 + [math.pi / 2] * 3)
        loads_n, (left_rad, right_rad, swing_rad) = np.maximum(values[:6], 0.0), values[6:]
        self._scales.weigh(stamp_ns, loads_n)
        order = self._scales.order(loads_n, (1, 1, -1) * 2, (1, -1, 0) * 2)
        if self._scales.resting_n is None:
            self.brake = 0.0
            return order
        feet = loads_n.reshape(2, 3).sum(axis=1) / self._scales.resting_n.sum()
        self._hold_long_turns(stamp_ns, swing_rad, feet[int(swing_rad < 0)])
        return order | {
            "edge": feet @ (left_rad, right_rad) / max(feet.sum(), 0.1) / _FULL_EDGING_RAD,
            "plough": min(-left_rad, right_rad) / _FULL_PLOUGH_RAD,
        }

    def _hold_long_turns(self, stamp_ns: int, swing_rad: float, outer_share: float) -> None:
        """In a short turn the plates come back at once, and must swing freely."""
        is_held = outer_share >= (_BRAKE_OFF if self.brake else _BRAKE_ON)
        side = math.copysign(is_held and abs(swing_rad) >= _LONG_SWING_RAD, swing_rad)
        if side != self._side:
            self._side, self._since_ns = side, stamp_ns
        self.brake = float(bool(side) and stamp_ns - self._since_ns >= _LONG_TURN_NS)


class BalanceBoard:
    def __init__(self) -> None:
        self._scales = Scales()

    def read(self, stamp_ns: int, values: Sequence[float]) -> Order:
        _check("balance board", values, [_MOST_LOAD_N] * 4)
        self._scales.weigh(stamp_ns, loads_n := np.maximum(values, 0.0))
        order = self._scales.order(loads_n, (1, 1, -1, -1), (1, -1, 1, -1))
        forward = order.get("weight_forward", 0.0)
        stance = {"edge": order.get("weight_left", 0.0), "tuck": forward, "plough": -0.3 - forward}
        return order and order | stance


class Imu:
    """On the chest, with x forward and z up while its wearer stands straight."""

    def read(self, stamp_ns: int, values: Sequence[float]) -> Order:
        turn = Pose.from_row((0.0, 0.0, 0.0, *values))
        if not turn.is_sound():
            raise CourtsideError("the IMU needs an orientation, as a unit quaternion")
        roll, stoop, _ = map(math.radians, turn.normalised().rpy_deg())
        edge, tuck = -roll / (2 * FULL_LEAN_RAD), stoop / _FULL_STOOP_RAD
        balance = {"weight_forward": 3 * tuck, "weight_left": edge}
        return {"edge": edge, "tuck": tuck, "plough": -0.3 - 5 * tuck} | balance


class Gamepad:
    def read(self, stamp_ns: int, values: Sequence[float]) -> Order:
        _check("gamepad's left stick and first button", values, [1.0] * 3)
        left, up, push = values
        balance = {"weight_forward": 0.4 + up, "weight_left": left}
        return {"edge": left, "tuck": up, "plough": -up, "push": push} | balance


class Body:
    """A skeleton, for a player who wears no tracker."""

    def __init__(self) -> None:
        self._upright: tuple[float, float, float] | None = None
        self._hands = 0, 0.0

    def see(self, skeleton: Skeleton) -> Order:
        joints, is_seen = skeleton.joints, skeleton.confidences >= SURE
        if not is_seen[[HEAD, *FEET]].all():
            self._upright = None
            return {}
        x, y, z = (joints[HEAD] - joints[FEET].mean(axis=0)).tolist()
        if self._upright is None or z > self._upright[2]:
            self._upright = x, 0.0, z
        (before_ns, before_m), ahead_m = self._hands, joints[HANDS, 0].mean() - joints[HEAD, 0]
        self._hands = skeleton.stamp_ns, ahead_m
        back_m_s = (before_m - ahead_m) * SECOND / max(skeleton.stamp_ns - before_ns, 20 * MS)
        stance = leaning((x, y, z), self._upright, back_m_s * is_seen[HANDS].all())
        return stance._asdict()


def _check(device: str, values: Sequence[float], limits: Sequence[float]) -> None:
    if len(values) != len(limits):
        raise CourtsideError(f"the {device} should give {len(limits)} values, not {len(values)}")
    for index, (value, limit) in enumerate(zip(values, limits, strict=True)):
        if not abs(value) <= limit:
            raise CourtsideError(
                f"value {index + 1} of the {device} is {value:g}; the limit is {limit:.4g}"
            )
