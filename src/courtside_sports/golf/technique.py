"""A golfer's posture at the address. The ranges are coaching lore, and were not fitted."""

import numpy as np

from courtside_core.body.skeleton import ELBOWS, FEET, HANDS, HIPS, KNEES, NECK, SHOULDERS
from courtside_core.pose import Floats
from courtside_sports.outdoors.technique import (
    Metrics,
    Rule,
    Technique,
    Tip,
    angle_deg,
    ramp,
    trapezoid,
)

# The least and the most that is good, and how far beyond those is wholly bad.
_RANGES = {
    "spine": (25.0, 45.0, 15.0),
    "knee": (15.0, 40.0, 15.0),
    "elbow": (-1.0, 35.0, 25.0),
    "stance": (0.9, 1.6, 0.4),
}


def _measure(joints: Floats) -> Metrics:
    """Degrees from upright or straight, and the feet's spread in widths of the shoulders."""
    feet_m, shoulders_m = (np.linalg.norm(np.subtract(*joints[pair])) for pair in (FEET, SHOULDERS))
    return {
        "spine": angle_deg(joints[NECK] - joints[HIPS].mean(axis=0), np.array([0.0, 0.0, 1.0])),
        "knee": angle_deg(joints[KNEES] - joints[HIPS], joints[FEET] - joints[KNEES]),
        "elbow": angle_deg(joints[ELBOWS] - joints[SHOULDERS], joints[HANDS] - joints[ELBOWS]),
        "stance": float(feet_m / (shoulders_m + 1e-9)),
    }


def is_addressing(joints: Floats) -> bool:
    """Both hands are together, and low."""
    are_together = np.linalg.norm(np.subtract(*joints[HANDS])) < 0.25
    return bool(are_together and joints[HANDS, 2].max() < joints[HIPS, 2].max() + 0.1)


TECHNIQUE = Technique(
    _measure,
    terms={
        name: {
            "low": ramp(least, least - margin),
            "good": trapezoid(least - margin, least, most, most + margin),
            "high": ramp(most, most + margin),
        }
        for name, (least, most, margin) in _RANGES.items()
    },
    outcomes={"low": ramp(1, 0), "high": ramp(0, 1)},
    rules=[
        Rule({name: terms}, outcome)
        for name in _RANGES
        for terms, outcome in (("good", "high"), ("low or high", "low"))
    ],
    inference="sugeno",
    tips=[
        Tip("Bend further from the hips", "spine", least=_RANGES["spine"][0]),
        Tip("Stand taller", "spine", most=_RANGES["spine"][1]),
        Tip("Flex your knees", "knee", least=_RANGES["knee"][0]),
        Tip("Straighten your knees a little", "knee", most=_RANGES["knee"][1]),
        Tip("Let your arms hang straight", "elbow", most=_RANGES["elbow"][1]),
        Tip("Widen your stance", "stance", least=_RANGES["stance"][0], when="full swing"),
        Tip("Narrow your stance", "stance", most=_RANGES["stance"][1]),
    ],
)
