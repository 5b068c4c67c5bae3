"""A skier's technique, by the rules of 3D-LIVE's deliverable D3.3, appendix A."""

import numpy as np

from courtside_core.body.skeleton import FEET, HIPS, KNEES, NECK, TORSO
from courtside_core.pose import Floats
from courtside_sports.outdoors.technique import (
    Metrics,
    Rule,
    Technique,
    Tip,
    angle_deg,
    arm_side_deg,
    gauss,
)

_UP, _FROM_THE_FRONT = np.array([0.0, 0.0, 1.0]), np.array([0.0, 1.0, 1.0])


def _measure(joints: Floats) -> Metrics:
    """The trunk's and the legs' leans are sideways, from the vertical."""
    thighs, shins = joints[HIPS] - joints[KNEES], joints[FEET] - joints[KNEES]
    leg_m = np.linalg.norm([thighs, shins], axis=2).sum() / 2
    return {
        "knee": angle_deg(thighs, shins),
        "bending": angle_deg(joints[NECK] - joints[HIPS], -thighs),
        "arm side": arm_side_deg(joints),
        "torso": angle_deg((joints[NECK] - joints[TORSO]) * _FROM_THE_FRONT, _UP),
        "legs lean": angle_deg(thighs.mean(axis=0) * _FROM_THE_FRONT, _UP),
        "knee distance": float(np.linalg.norm(np.subtract(*joints[KNEES])) / (leg_m + 1e-9)),
    }


TECHNIQUE = Technique(
    _measure,
    terms={
        "knee": {"medium": gauss(140, 10), "high": gauss(170, 10)},
        "bending": {"medium": gauss(130, 15), "high": gauss(170, 15)},
        "arm side": {"low": gauss(10, 10), "medium": gauss(40, 10), "high": gauss(70, 10)},
        "torso": {"low": gauss(2, 5), "high": gauss(15, 5)},
        "legs lean": {"low": gauss(2, 5), "high": gauss(6, 5)},
        "knee distance": {"low": gauss(0.2, 0.6), "high": gauss(0.5, 0.6)},
    },
    outcomes={"low": gauss(0.1, 0.1), "high": gauss(0.9, 0.1)},
    rules=[
        Rule(
            {"knee": "medium", "bending": "medium", "arm side": "medium"}
            | {"torso": "low", "legs lean": "high", "knee distance": "high"},
            "high",
        ),
        Rule(
            {"knee": "high", "bending": "high", "arm side": "low or high"}
            | {"torso": "high", "legs lean": "low", "knee distance": "low"},
            "low",
        ),
    ],
    inference="mamdani",
    # Each bound is where the good term gives way to its neighbour.
    tips=[
        Tip("Bend your knees", "knee", most=155),
        Tip("Bend at the waist", "bending", most=150),
        Tip("Hold your arms further out", "arm side", least=25),
        Tip("Bring your arms in", "arm side", most=55),
        Tip("Keep your shoulders level", "torso", most=8.5),
        Tip("Lean your legs into the turns", "legs lean", least=4, summary=max),
        Tip("Keep your knees apart", "knee distance", least=0.35),
    ],
)
