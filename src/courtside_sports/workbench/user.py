"""A user's body as the bench feels it: capsules between their joints, and two hands."""

import math

import numpy as np
from numpy.typing import NDArray

from courtside_core.body.poses import is_psi_pose, span_m
from courtside_core.body.skeleton import (
    ELBOWS,
    FEET,
    HANDS,
    HEAD,
    HIPS,
    KNEES,
    NECK,
    SHOULDERS,
    TORSO,
)
from courtside_core.pose import Floats
from courtside_core.vectors import Vec3, clamp
from courtside_sports.workbench.hand import Hand
from courtside_sports.workbench.simulation import STRIDE_S

SIDES = ("left", "right")
# Both ends, and an adult's radius in metres. The forearms come first; each ends in its hand.
LIMBS = [
    *(
        (upper[side], lower[side], radius_m)
        for upper, lower, radius_m in (
            (ELBOWS, HANDS, 0.04),
            (SHOULDERS, ELBOWS, 0.05),
            ([TORSO] * 2, HIPS, 0.11),
            (HIPS, KNEES, 0.075),
            (KNEES, FEET, 0.055),
        )
        for side in (0, 1)
    ),
    (TORSO, NECK, 0.13),
    (HEAD, HEAD, 0.1),
]
_ENDS, _RADII_M = np.array(LIMBS)[:, :2].astype(int), np.array(LIMBS)[:, 2]
_ADULT_SPAN_M = 1.46
_POSING_STRIDES = round(1.0 / STRIDE_S)


class User:
    def __init__(self, reach_m: float, dwell_s: float, size: float | None) -> None:
        self.size = size
        """Against an adult's. Until it is known, they touch nothing."""
        self._habits = reach_m, dwell_s
        self._spans_m: list[float] = []
        self.empty_hands()

    def empty_hands(self) -> None:
        self.hands = [Hand(*self._habits) for _ in SIDES]

    def measure(self, joints: Floats) -> float | None:
        """Once a stride. Their size, as they complete a second in the psi pose."""
        self._spans_m = [*self._spans_m, span_m(joints)] if is_psi_pose(joints) else []
        if len(self._spans_m) < _POSING_STRIDES:
            return None
        spans_m, self._spans_m = self._spans_m, []
        return clamp(float(np.median(spans_m)) / _ADULT_SPAN_M, 0.4, 1.5)

    def hands_at(self, joints: Floats) -> list[Vec3 | None]:
        rows = joints[HANDS].tolist()
        return [None if self.size is None or math.isnan(x) else (x, y, z) for x, y, z in rows]

    def limbs(self, joints: Floats) -> tuple[Floats, Floats, NDArray[np.bool_]]:
        """Their ends, their radii, and whether each may push. A hand at a handle does not."""
        may_push = np.full(len(LIMBS), self.size is not None)
        may_push[:2] &= [hand.near is None and hand.held is None for hand in self.hands]
        return joints[_ENDS], _RADII_M * (self.size or 1.0), may_push
