"""Kilobytes for a frame of one real person, against the least that 3D-LIVE needed."""

import time

import numpy as np

from bench.reference.people import real_people
from courtside_devices.person_codec import LEVELS, decode, encode

THEIRS_KB = 57.0


def run(data):
    people = list(real_people(data))
    levels = {}
    for name, level in LEVELS.items():
        rows = [measure(cloud, camera.station_from_optical, level) for cloud, camera in people]
        worst = {key: max(row[key] for row in rows) for key in rows[0]}
        levels[name] = worst | {"colour, dB": min(row["colour, dB"] for row in rows)}
    ours = levels["high"]["kB"]
    return {
        "ours": ours,
        "baseline": THEIRS_KB,
        "ratio": ours / THEIRS_KB,
        "unit": "kB at the level high; each figure is the worst of the five people",
        "target": "28 kB, 5 mm, 30 dB, and a third of a core at 30 Hz",
        **levels,
    }


def measure(cloud, pose, level):
    times_s = []
    for _ in range(30):
        began_s = time.process_time()
        data = encode(cloud, pose, level)
        back = decode(data)
        times_s.append(time.process_time() - began_s)
    stride = round(len(cloud) / len(back))
    kept = np.ascontiguousarray(cloud[::stride, ::stride])
    is_seen = np.isfinite(kept[..., 0])
    assert (np.isfinite(back[..., 0]) == is_seen).all()
    colours = [each.view(np.uint8)[is_seen][:, 12:15].astype(float) for each in (kept, back)]
    return {
        "kB": len(data) / 1000,
        "points": int(is_seen.sum()),
        "largest error, mm": 1000
        * np.linalg.norm(back[is_seen][:, :3] - kept[is_seen][:, :3], axis=1).max(),
        "colour, dB": 10 * np.log10(255**2 / np.mean(np.subtract(*colours) ** 2)),
        "share of a core at 30 Hz": 30 * np.median(times_s),
    }
