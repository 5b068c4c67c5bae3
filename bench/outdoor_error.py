"""How far an outdoor skier's avatar is from the skier, against showing the last fix."""

import tempfile
from pathlib import Path

import numpy as np

from bench.reference.outdoors import DOWNHILL, descent, followed
from courtside_sports.game import Game

RUNS = 30


def run(data):
    with tempfile.TemporaryDirectory() as folder:
        (course := Path(folder, "downhill.yaml")).write_text(DOWNHILL)
        game = Game.load("skiing", course=str(course), outdoor1="live", rivals=0)
        ours, last, most_m_s2 = errors_m(game, 28.0, 0.15)
        others = {
            "with no gaps": errors_m(game, 28.0, 0.0),
            "with half of the fixes after a gap": errors_m(game, 28.0, 0.5),
            "at up to 14 m/s": errors_m(game, 14.0, 0.15),
        }
    return {
        "ours": ours.mean(),
        "baseline": last.mean(),
        "ratio": ours.mean() / last.mean(),
        "unit": "m, mean; 1 Hz, 5 m of noise each way, 15% of fixes after 2 to 4 s, to 28 m/s",
        "target": "ratio <= 0.5",
        "ratio of root mean squares": np.linalg.norm(ours) / np.linalg.norm(last),
        "95th percentiles, m": np.percentile([ours, last], 95, axis=1),
        "greatest acceleration, m/s2": most_m_s2,
    } | {f"ratio {name}": a.mean() / b.mean() for name, (a, b, _) in others.items()}


def errors_m(game, top_m_s, gap_share, seeds=range(1000, 1000 + RUNS)):
    errors, most_m_s2 = [], 0.0
    for seed in seeds:
        random = np.random.default_rng(seed)
        truth = descent(game.settings.laid_out.route, random, top_m_s)
        avatar, last = followed(game, truth, random, gap_share)
        errors.append(np.linalg.norm([avatar, last] - truth[:, :2], axis=2))
        speeds_m_s = np.linalg.norm(np.diff(avatar, axis=0), axis=1) / 0.1
        most_m_s2 = max(most_m_s2, np.abs(np.diff(speeds_m_s)).max() / 0.1)
    return *np.hstack(errors), most_m_s2
