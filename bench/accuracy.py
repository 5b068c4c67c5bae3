"""Median error at `t` on elite flights, in cm, against Sony's model. The target is to beat it.

`ours` is the shipped kernel and coefficients on whatever flights the data folder holds. They were
fitted to 731 flights, so on those, `cross_validated` is the fair figure.
"""

from pathlib import Path

import numpy as np
from scipy.optimize import least_squares

from bench.reference import refits, sony
from bench.reference.data import measured
from courtside_core.ball.court import Court
from courtside_core.ball.fitting import fit_track
from courtside_core.ball.impact import material_records, rebound
from courtside_core.errors import CourtsideError
from courtside_core.vectors import FORWARD, ZERO
from courtside_sports.shots import load_court
from courtside_sports.table_tennis import Settings

_OURS = refits.FORMS["sony_tables_corrected"]
_RUBBER_FITTED = "restitution", "restitution_slope", "grip", "grip_slope", "twist_kept"


def run(data: Path) -> dict:
    flights = measured(data, "elite_flights")
    ours, baseline = shipped_cm(flights), sony_cm(flights)
    report = {
        "ours": ours["at_t"],
        "baseline": baseline["at_t"],
        "ratio": ours["at_t"] / baseline["at_t"],
        "unit": "cm",
        "landing_ratio": ours["landing"] / baseline["landing"],
        "flights": len(flights),
        "shipped": ours,
        "sony": baseline,
        "cross_validated": {
            name: _summary_cm(*refits.cross_validated(form, flights))
            for name, form in refits.FORMS.items()
        },
        "refitted_to_all": _summary_cm(*refits.errors_m(refits.fitted(_OURS, flights), flights)),
        "drop_from_30_cm": drop_cm(load_court()),
    }
    for name, score in (("amateur_tracks", tracks_mm), ("racquet_contacts", racquet_errors)):
        try:
            report[name] = score(measured(data, name))
        except CourtsideError as error:
            report[name] = str(error)
    return report


def shipped_cm(flights: np.ndarray) -> dict:
    return _summary_cm(*refits.errors_m(load_court(open_table=True), flights))


def sony_cm(flights: np.ndarray) -> dict:
    landings, positions = sony.predict(flights[:, :9], flights[:, 9])
    return _summary_cm(landings - flights[:, 10:12], positions - flights[:, 12:15])


def drop_cm(court: Court) -> float:
    """From the table to the bottom of the ball, as the ITTF measures it."""
    path, hits = court.trace((0.7, 0.0, 0.3 + court.radius_m), ZERO, ZERO, 700)
    return 100 * (path[hits[0].after_ns // 1_000_000 :, 2].max() - court.radius_m)


def tracks_mm(samples: np.ndarray) -> dict:
    """What is left once each flight's start and spin are fitted; no coefficient has seen them."""
    court = load_court()
    tracks = (samples[samples[:, 0] == flight] for flight in np.unique(samples[:, 0]))
    rms_mm = [1000 * fit_track(court, track[:, 1], track[:, 2:]).rms_m for track in tracks]
    median, high = np.percentile(rms_mm, (50, 90))
    return {"flights": len(rms_mm), "median_rms_mm": median, "90th_rms_mm": high}


def racquet_errors(contacts: np.ndarray) -> dict:
    before, after = contacts[:, 1:7], contacts[:, 7:]
    flight, rubber = load_court().flight, Settings().coefficients.rubbers["inverted"]

    def misses(values, rows):
        changed = rubber.model_copy(update=dict(zip(_RUBBER_FITTED, values, strict=True)))
        material = material_records([changed])[0]
        leaving = [rebound(flight, material, r[:3], r[3:], FORWARD, ZERO) for r in before[rows]]
        return np.reshape(leaving, (-1, 6)) - after[rows]

    def left_out(row):
        others, as_speeds = np.delete(rows, row), np.repeat([1, flight["radius_m"]], 3)
        sonys = 0.878, 0.0197, 0.819, 0.0098, 0.805
        fit = least_squares(
            lambda values: (misses(values, others) * as_speeds).ravel(),
            sonys,
            bounds=(0, 1),
            loss="soft_l1",
            f_scale=0.3,
        )
        return misses(fit.x, [row])[0]

    rows = np.arange(len(contacts))
    errors = {
        "shipped": misses([getattr(rubber, name) for name in _RUBBER_FITTED], rows),
        "leave_one_out": np.array([left_out(row) for row in rows]),
        "sony": np.hstack(sony.racquet(before[:, :3], before[:, 3:])) - after,
    }
    medians = {
        k: np.median(np.linalg.norm(v.reshape(-1, 2, 3), axis=2), 0) for k, v in errors.items()
    }
    return {name: {"m_s": speed, "rad_s": spin} for name, (speed, spin) in medians.items()}


def _summary_cm(landing_m: np.ndarray, at_t_m: np.ndarray) -> dict:
    """A ball that never lands counts as a kilometre off."""
    summary = {}
    for name, misses_m in (("landing", landing_m), ("at_t", at_t_m)):
        distances_cm = 100 * np.nan_to_num(np.linalg.norm(misses_m, axis=1), nan=1e3)
        summary[name], summary[f"{name}_90th"] = np.percentile(distances_cm, (50, 90))
    return summary
