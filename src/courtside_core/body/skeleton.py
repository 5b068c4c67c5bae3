"""A person as 15 joints."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from courtside_core.clock import SECOND
from courtside_core.errors import CourtsideError
from courtside_core.names import frame_of
from courtside_core.pose import Floats, Pose, Transform

_PARTS = ("shoulder", "elbow", "hand", "hip", "knee", "foot")  # a hand is its wrist; a foot, ankle
JOINTS = ("head", "neck", "torso", *(f"{side}_{p}" for side in ("left", "right") for p in _PARTS))
HEAD, NECK, TORSO = range(3)
SHOULDERS, ELBOWS, HANDS, HIPS, KNEES, FEET = ([joint, joint + 6] for joint in range(3, 9))
ARMS, LEGS = SHOULDERS + ELBOWS + HANDS, HIPS + KNEES + FEET
SURE = 0.3  # the confidence from which a joint counts as seen
ACTED_PERIOD_NS = SECOND // 30  # a performer's skeleton comes as often as a camera's

# Each joint that hangs from another, parents first, with an adult's length in metres.
BONES = {
    (TORSO, NECK): 0.25,
    (NECK, HEAD): 0.21,
    **{
        (parents[side], children[side]): length_m
        for parents, children, length_m in (
            ([NECK] * 2, SHOULDERS, 0.18),
            (SHOULDERS, ELBOWS, 0.29),
            (ELBOWS, HANDS, 0.26),
            ([TORSO] * 2, HIPS, 0.27),
            (HIPS, KNEES, 0.43),
            (KNEES, FEET, 0.42),
        )
        for side in (0, 1)
    },
}


def joint_frame(player: int, joint: str) -> str:
    return frame_of(player, f"body/{joint}")


class Skeleton(NamedTuple):
    stamp_ns: int
    joints: Floats
    """Rows of x y z, in the order of `JOINTS`."""
    confidences: Floats
    """From 0, for a joint whose place means nothing, to 1."""

    @classmethod
    def checked(cls, stamp_ns: int, joints: Floats, confidences: Floats) -> "Skeleton":
        """For one that came from outside. Trackers mark a missing joint with NaN."""
        if joints.shape != (len(JOINTS), 3) or confidences.shape != (len(JOINTS),):
            raise CourtsideError(f"a skeleton needs {len(JOINTS)} joints")
        is_known = (np.abs(joints) < 1000).all(axis=1) & (confidences > 0)
        return cls(
            stamp_ns,
            np.where(is_known[:, None], joints, 0.0),
            np.where(is_known, np.minimum(confidences, 1.0), 0.0),
        )

    @classmethod
    def acted(cls, stamp_ns: int, joints: Floats) -> "Skeleton":
        return cls.checked(stamp_ns, joints, np.ones(len(JOINTS)))

    @classmethod
    def from_landmarks(
        cls, stamp_ns: int, points: Floats, confidences: Floats, layout: Mapping[str, Sequence[int]]
    ) -> "Skeleton":
        """Each joint is the mean of the landmarks that the layout gives it."""
        groups = [list(layout[joint]) for joint in JOINTS]
        joints = np.array([points[group].mean(axis=0) for group in groups])
        return cls.checked(stamp_ns, joints, np.array([confidences[g].min() for g in groups]))

    @property
    def centre(self) -> Floats:
        return np.average(self.joints, axis=0, weights=self.confidences + 1e-9)

    def moved(self, new_from_old: Pose) -> "Skeleton":
        matrix = new_from_old.matrix()
        return self._replace(joints=self.joints @ matrix[:3, :3].T + matrix[:3, 3])

    def transforms(self, player: int) -> list[Transform]:
        """The joints that are seen, as frames in the station. They have no rotation."""
        station = frame_of(player, "station")
        return [
            Transform(self.stamp_ns, station, joint_frame(player, name), Pose((x, y, z)))
            for name, (x, y, z), confidence in zip(
                JOINTS, self.joints.tolist(), self.confidences, strict=True
            )
            if confidence >= SURE
        ]


def layout_of(
    head: Sequence[int], left: Sequence[int], right: Sequence[int]
) -> dict[str, list[int]]:
    """From a tracker's numbers for the head, and each side's shoulder, elbow ... ankle."""
    shoulders, hips = [left[0], right[0]], [left[3], right[3]]
    groups = [list(head), shoulders, shoulders + hips, *([number] for number in (*left, *right))]
    return dict(zip(JOINTS, groups, strict=True))
