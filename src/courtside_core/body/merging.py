"""One steady skeleton from several cameras' noisy, blocked and sometimes mirrored ones."""

import numpy as np

from courtside_core.body.poses import is_psi_pose, is_t_pose
from courtside_core.body.skeleton import (
    ARMS,
    BONES,
    JOINTS,
    LEGS,
    SURE,
    Skeleton,
)
from courtside_core.clock import MS, SECOND
from courtside_core.pose import Floats

_NOISE_M = 0.025  # of a joint seen with full confidence
# How much a joint's speed wanders in a second, in m/s: a hand is quicker than the trunk.
_LIMBS = {"hand": 4.5, "elbow": 2.5, "foot": 8.0, "knee": 3.5}  # the legs are a runner's
_AGILITY = np.array([_LIMBS.get(joint.split("_")[-1], 1.0) for joint in JOINTS])
_OUTLIER_SIGMAS = 3.0
_COAST_S, _FORGET_NS = 0.25, 500 * MS
_SURE_WITHIN_M = 0.08
_POSING_NS = SECOND
_PARENTS, _CHILDREN = np.array(list(BONES)).T
_ADULT_M = np.array(list(BONES.values()))


class Merger:
    """A Kalman filter for each joint. Cameras need not be in step: each view is one update."""

    _places: Floats
    _speeds: Floats
    _doubt: Floats
    """Rows of each place's variance, its covariance with the speed, and the speed's variance."""

    def __init__(self) -> None:
        self.lengths_m: Floats | None = None
        """This person's bones, once they have held a T-pose or a psi pose."""
        self.stamp_ns = 0
        self._posing: list[tuple[int, Floats]] = []
        self._forget()

    def add(self, view: Skeleton) -> None:
        if abs(view.stamp_ns - self.stamp_ns) > _FORGET_NS:
            self._forget()
            self.stamp_ns = view.stamp_ns
        self._predict(max(0, view.stamp_ns - self.stamp_ns) / SECOND)
        self.stamp_ns = max(self.stamp_ns, view.stamp_ns)
        expected = self._places - self._speeds * (self.stamp_ns - view.stamp_ns) / SECOND
        joints, confidences = self._unflipped(view, expected)
        surprise = joints - expected
        noise = (_NOISE_M / confidences.clip(1e-4)) ** 2
        place, both, _ = self._doubt
        # A joint far from where it should be counts for less, and so cannot drag the rest.
        sigmas = np.linalg.norm(surprise, axis=1) / np.sqrt(place + noise)
        spread = place + noise * np.maximum(1.0, sigmas / _OUTLIER_SIGMAS) ** 3
        gains = np.array([place, both]) / spread * (confidences > 0)
        self._places = self._places + gains[0, :, None] * surprise
        self._speeds = self._speeds + gains[1, :, None] * surprise
        self._doubt = self._doubt - np.array([gains[0] * place, gains[0] * both, gains[1] * both])
        self._watch_for_a_pose()

    @property
    def centre(self) -> Floats:
        return np.average(self._places, axis=0, weights=self._confidences)

    @property
    def skeleton(self) -> Skeleton:
        """With limbs of possible lengths. The less certain end of a bone gives way."""
        joints, doubt = self._places.copy(), self._doubt[0]
        known = self.lengths_m
        bounds = (
            (0.5 * _ADULT_M, 1.35 * _ADULT_M) if known is None else (0.96 * known, 1.04 * known)
        )
        for parent, child, shortest_m, longest_m in zip(_PARENTS, _CHILDREN, *bounds, strict=True):
            bone = joints[child] - joints[parent]
            length_m = np.sqrt(bone @ bone) + 1e-9
            excess = bone * (1 - min(max(length_m, shortest_m), longest_m) / length_m)
            share = doubt[child] / (doubt[child] + doubt[parent])
            joints[child] -= share * excess
            joints[parent] += (1 - share) * excess
        return Skeleton(self.stamp_ns, joints, self._confidences)

    @property
    def _confidences(self) -> Floats:
        return 1 / (1 + self._doubt[0] / _SURE_WITHIN_M**2)

    def _forget(self) -> None:
        self._places, self._speeds = np.zeros((2, len(JOINTS), 3))
        self._doubt = np.array([1e4, 0.0, 1.0])[:, None].repeat(len(JOINTS), axis=1)

    def _predict(self, step_s: float) -> None:
        kept = np.exp(-step_s / _COAST_S)  # so that an unseen limb comes to rest
        place, both, speed = self._doubt
        self._places = self._places + step_s * self._speeds
        self._speeds = kept * self._speeds
        carried = [
            place + 2 * step_s * both + step_s**2 * speed,
            kept * (both + step_s * speed),
            kept**2 * speed,
        ]
        self._doubt = carried + np.outer([step_s**3 / 3, step_s**2 / 2, step_s], _AGILITY**2)

    def _unflipped(self, view: Skeleton, expected: Floats) -> tuple[Floats, Floats]:
        """A camera that sees a back takes it for a front. Arms and legs may flip apart."""
        order = np.arange(len(JOINTS))
        for limbs in (ARMS, LEGS):
            swapped = np.reshape(limbs, (-1, 2))[:, ::-1].ravel()
            weights = view.confidences[limbs] * view.confidences[swapped]
            kept, crossed = (
                weights @ np.linalg.norm(view.joints[each] - expected[limbs], axis=1)
                for each in (limbs, swapped)
            )
            if self._doubt[0, limbs[:2]].max() > 1:
                # With nothing to go by, a player faces the table: their left is at greater y.
                kept, crossed = view.joints[limbs[1], 1], view.joints[limbs[0], 1]
            if crossed < kept:
                order[limbs] = swapped
        return view.joints[order], view.confidences[order]

    def _watch_for_a_pose(self) -> None:
        joints = self._places
        is_sure = self._confidences.min() > 2 * SURE
        if not (is_sure and (is_t_pose(joints) or is_psi_pose(joints))):
            self._posing = []
            return
        lengths_m = np.linalg.norm(joints[_CHILDREN] - joints[_PARENTS], axis=1)
        self._posing.append((self.stamp_ns, lengths_m))
        if self.stamp_ns - self._posing[0][0] >= _POSING_NS:
            self.lengths_m = np.median([lengths for _, lengths in self._posing], axis=0)
            self._posing = []
