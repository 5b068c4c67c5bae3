"""A runner's technique, by the rules of 3D-LIVE's deliverable D3.3, appendix A."""

import numpy as np

from courtside_core.body.skeleton import ELBOWS, FEET, HANDS, HIPS, KNEES, NECK, SHOULDERS, TORSO
from courtside_core.pose import Floats
from courtside_sports.outdoors.technique import (
    Metrics,
    Rule,
    Technique,
    Tip,
    angle_deg,
    arm_side_deg,
    ramp,
    trapezoid,
    triangle,
)

_UP = np.array([0.0, 0.0, 1.0])


def _measure(joints: Floats) -> Metrics:
    """Elbows and knees are at 0 when straight."""
    return {
        "hips": abs(90 - angle_deg(np.subtract(*joints[HIPS]), _UP)),
        "elbow": angle_deg(joints[ELBOWS] - joints[SHOULDERS], joints[HANDS] - joints[ELBOWS]),
        "arm side": arm_side_deg(joints),
        "knee": angle_deg(joints[KNEES] - joints[HIPS], joints[FEET] - joints[KNEES]),
        "lean": angle_deg(joints[NECK] - joints[TORSO], _UP),
    }


_VERDICTS = {
    "hips": {"low": "high", "high": "low"},
    "elbow": {"low": "low", "medium": "high", "high": "low"},
    "arm side": {"low": "high", "high": "low"},
    "lean": {"low": "high", "high": "low"},
    "knee": {"low": "low", "high": "high"},
}

TECHNIQUE = Technique(
    _measure,
    terms={
        "hips": {"low": ramp(20, 0), "high": trapezoid(0, 20, 90, 90)},
        "elbow": {"low": ramp(90, 0), "medium": triangle(0, 90, 180), "high": ramp(90, 180)},
        "arm side": {"low": trapezoid(0, 0, 35, 80), "high": trapezoid(35, 80, 180, 180)},
        "knee": {"low": ramp(75, 0), "high": trapezoid(0, 25, 180, 180)},
        "lean": {"low": ramp(25, 0), "high": trapezoid(0, 25, 180, 180)},
    },
    outcomes={"low": ramp(1, 0), "high": ramp(0, 1)},
    rules=[
        Rule({metric: term}, outcome)
        for metric, outcomes in _VERDICTS.items()
        for term, outcome in outcomes.items()
    ],
    inference="sugeno",
    tips=[
        Tip("Keep your hips level", "hips", most=10),
        Tip("Bend your elbows to a right angle", "elbow", least=60, most=120),
        Tip("Keep your arms close to your body", "arm side", most=57.5),
        Tip("Run upright", "lean", most=12.5),
        Tip("Keep your feet nearer the ground", "knee", most=75, summary=max, when="jogging"),
        Tip("Lift your knees", "knee", least=45, summary=max, when="running"),
    ],
)
