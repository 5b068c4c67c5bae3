"""A treadmill's speed from noisy feet, against the paper's regression on their speed."""

import numpy as np

from bench.reference.outdoors import on_a_treadmill
from courtside_core.body.skeleton import FEET
from courtside_core.clock import SECOND
from courtside_sports.jogging.treadmill import WINDOW_NS, Treadmill

SPEEDS_KM_H = (0, 2, 3.5, 5, 6.5, 8, 10, 12, 14, 16)
PEOPLE = 8


def run(data):
    errors, backward = errors_km_h(0.02)
    truth = np.concatenate([np.full(len(each), speed) for speed, each in backward.items()])
    measured = np.concatenate(list(backward.values()))
    regressed = np.polyval(np.polyfit(measured, truth, 1), measured) - truth
    ours, baseline = (
        np.percentile(np.abs(e), 95) for e in (np.hstack([*errors.values()]), regressed)
    )
    noisier = np.hstack([*errors_km_h(0.04)[0].values()])
    return {
        "ours": ours,
        "baseline": baseline,
        "ratio": ours / baseline,
        "unit": "km/h, 95th percentile of single readings; 2 cm of noise, 0 to 16 km/h",
        "target": "ours <= 0.5",
        "worst reading, km/h": max(np.abs(each).max() for each in errors.values()),
        "mean error by speed, km/h": {speed: each.mean() for speed, each in errors.items()},
        "worst reading by speed, km/h": {s: np.abs(each).max() for s, each in errors.items()},
        "95th percentile with 4 cm of noise, km/h": np.percentile(np.abs(noisier), 95),
    }


def errors_km_h(noise_m, first_seed=1000, people=PEOPLE):
    """By speed, uncalibrated; and the paper's measure, the mean backward speed of the feet."""
    errors, backward = {}, {}
    for speed in SPEEDS_KM_H:
        rows = []
        for seed in range(first_seed, first_seed + people):
            treadmill, random = Treadmill(), np.random.default_rng([seed, round(10 * speed)])
            seen = list(on_a_treadmill(speed / 3.6, 12, random, noise_m))
            for count, skeleton in enumerate(seen):
                treadmill.see(skeleton)
                if count > 120 and count % 15 == 0:
                    recent = [
                        s for s in seen[: count + 1] if skeleton.stamp_ns - s.stamp_ns < WINDOW_NS
                    ]
                    steps = np.diff(
                        [[s.stamp_ns / SECOND, *s.joints[FEET, 0]] for s in recent], axis=0
                    )
                    back = -steps[:, 1:] / steps[:, :1]
                    rows.append(
                        (
                            3.6 * treadmill.speed_m_s(skeleton.stamp_ns) - speed,
                            back[back > 0].mean(),
                        )
                    )
        errors[speed], backward[speed] = np.array(rows).T
    return errors, backward
