"""Each club's carry against the tour's average, from a fit that leaves that club out."""

import numpy as np
from scipy.optimize import least_squares

from courtside_core.ball.batch import predict
from courtside_core.ball.court import Court
from courtside_core.ball.model import Aerodynamics, Air, Ball
from courtside_core.errors import CourtsideError

MPH, RPM, YARD = 0.44704, np.pi / 30, 0.9144
RATIOS = np.array([0.0, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7, 1.0])
SPEEDS_M_S = np.array([15.0, 80.0])
# With the spin ratio W: drag = a + b W + e (v - 50 m/s) / (50 m/s), and lift = c W^d.
PAPER = np.array([0.23, 0.35, 0.4, 0.4, 0.0])
_SIZES = np.array([0.23, 0.35, 0.4, 0.4, 0.23])
SPIN_DECAY_PER_M = 0.0008  # about 4% a second; carries alone cannot settle it
_TRUST = 0.01  # a coefficient's change by its own size costs as much as this error in one carry


def run(data):
    path = data / "golf/tour_averages.csv"
    if not path.is_file():
        raise CourtsideError(f"{path} is missing; name the data folder with --data")
    clubs = np.genfromtxt(path, delimiter=",", names=True, dtype=None, encoding="utf-8")
    left_out = [errors(fitted(np.delete(clubs, n)), clubs[n : n + 1])[0] for n in range(len(clubs))]
    ours, paper = np.abs(left_out).max(), np.abs(errors(PAPER, clubs, spin_decay_per_m=0)).max()
    whole = ball_of(fitted(clubs), SPIN_DECAY_PER_M).aerodynamics
    return {
        "ours": 100 * ours,
        "baseline": 100 * paper,
        "ratio": ours / paper,
        "unit": "%, the worst club; the baseline is 3D-LIVE's coefficients",
        "target": "ours <= 3",
        "left out, %": dict(zip(clubs["club"].tolist(), 100 * np.array(left_out), strict=True)),
        "fitted to all": {
            "a b c d e": str(fitted(clubs).round(3)),
            "drag": str(np.round(whole.drag, 4).tolist()),
            "lift": str(np.round(whole.lift[0], 4).tolist()),
        },
    }


def starts(clubs):
    speed, angle = clubs["ball_speed_mph"] * MPH, np.radians(clubs["launch_deg"])
    rows = np.zeros((len(clubs), 9))
    rows[:, 2], rows[:, 7] = 0.02135, -clubs["spin_rpm"] * RPM
    rows[:, 3], rows[:, 5] = speed * np.cos(angle), speed * np.sin(angle)
    return rows


def ball_of(coefficients, spin_decay_per_m):
    a, b, c, d, e = coefficients
    tables = Aerodynamics(
        speeds_m_s=SPEEDS_M_S.tolist(),
        spin_ratios=RATIOS.tolist(),
        drag=(a + b * RATIOS + e * (SPEEDS_M_S[:, None] / 50 - 1)).clip(0).tolist(),
        lift=[(c * RATIOS**d).tolist()] * len(SPEEDS_M_S),
        spin_decay_per_m=spin_decay_per_m,
    )
    return Ball(radius_m=0.02135, mass_kg=0.04593, inertia=0.4, aerodynamics=tables)


def errors(coefficients, clubs, spin_decay_per_m=SPIN_DECAY_PER_M):
    court = Court(ball_of(coefficients, spin_decay_per_m), Air())
    return predict(court, starts(clubs)).landing_xy[:, 0] / (clubs["carry_yd"] * YARD) - 1


def fitted(clubs):
    def misses(coefficients):
        return np.append(errors(coefficients, clubs), _TRUST * (coefficients - PAPER) / _SIZES)

    return least_squares(misses, PAPER + 0.01, bounds=(0.0, 1.0), diff_step=1e-3).x
