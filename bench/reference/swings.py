"""Real tennis swings, and what cameras would make of them."""

import numpy as np
from scipy.spatial.transform import Rotation

from courtside_core.body.skeleton import (
    ARMS,
    ELBOWS,
    FEET,
    HANDS,
    HIPS,
    KNEES,
    LEGS,
    NECK,
    Skeleton,
)
from courtside_core.clock import SECOND
from courtside_devices.bvh import read_bvh

NOISE_M, DEPTH_NOISE_M, GUESS_M = 0.015, 0.03, 0.15
_TRUNK_M = 0.17


def joint_track(path, joint):
    """The frame time in seconds, positions in metres, and rotations."""
    motion = read_bvh(path)
    positions, rotations = motion.joints[joint]
    return motion.period_s, positions / 100, Rotation.from_matrix(rotations)


def filmed(frames, period_s, bearing_deg, first, random):
    """Every third frame, as a body tracker 3 m away at that bearing would report it.

    It guesses at joints that the trunk hides, and at a limb that furniture hides for a second in
    every three. A guess drifts, and has low confidence. Now and then left and right are swapped.
    """
    towards = np.array([np.cos(np.radians(bearing_deg)), np.sin(np.radians(bearing_deg)), 0.0])
    limbs = [[a[side], b[side]] for a, b in ((ELBOWS, HANDS), (KNEES, FEET)) for side in (0, 1)]
    drift, blocked, is_flipped = np.zeros((15, 3)), [], False
    for index in range(first, len(frames), 3):
        joints = frames[index]
        if random.random() < 0.03:
            blocked = limbs[random.integers(4)] if random.random() < 1 / 3 else []
        is_flipped = random.random() < (0.8 if is_flipped else 0.01)
        pelvis = joints[HIPS].mean(axis=0)
        behind = joints - (pelvis + joints[NECK]) / 2
        aside = np.cross(behind, towards)[:, 2]
        is_hidden = (
            (behind @ towards < -0.1) & (np.abs(aside) < _TRUNK_M) & (np.abs(behind[:, 2]) < 0.4)
        )
        is_hidden[blocked] = True
        drift = 0.9 * drift + random.normal(0, GUESS_M * np.sqrt(0.19 / 3), (15, 3))
        seen = joints + random.normal(0, NOISE_M, (15, 3)) + drift * is_hidden[:, None]
        seen += random.normal(0, DEPTH_NOISE_M, (15, 1)) * towards
        confidences = np.where(is_hidden, 0.15, 0.9) * random.uniform(0.7, 1.1, 15)
        order = np.arange(15)
        if is_flipped:
            order[ARMS + LEGS] = np.reshape(ARMS + LEGS, (-1, 2))[:, ::-1].ravel()
        yield (
            index,
            Skeleton(round((1 + index * period_s) * SECOND), seen[order], confidences[order]),
        )
