"""The poses that a person holds to be measured. Joints are rows of x y z, with z up."""

import numpy as np

from courtside_core.body.skeleton import ELBOWS, HANDS, HIPS, SHOULDERS
from courtside_core.pose import Floats

_LEVEL_M = 0.13


def is_t_pose(joints: Floats) -> bool:
    """Both arms straight out to the sides."""
    arms = joints[[*ELBOWS, *HANDS]] - joints[SHOULDERS * 2]
    return bool(
        np.abs(arms[:, 2]).max() < _LEVEL_M
        and np.linalg.norm(np.subtract(*joints[HANDS])) > 0.88 * span_m(joints)
        and joints[SHOULDERS, 2].min() > joints[HIPS, 2].max() + 0.2
    )


def is_psi_pose(joints: Floats) -> bool:
    """Upper arms out to the sides, and forearms up."""
    forearms = joints[HANDS] - joints[ELBOWS]
    return bool(
        np.abs(joints[ELBOWS, 2] - joints[SHOULDERS, 2]).max() < _LEVEL_M
        and (forearms[:, 2] > 0.8 * np.linalg.norm(forearms, axis=1)).all()
        and np.linalg.norm(np.subtract(*joints[ELBOWS])) > 0.5 * span_m(joints)
    )


def span_m(joints: Floats) -> float:
    """From hand to hand, along the arms."""
    chain = joints[[HANDS[0], ELBOWS[0], *SHOULDERS, ELBOWS[1], HANDS[1]]]
    return float(np.linalg.norm(np.diff(chain, axis=0), axis=1).sum())
