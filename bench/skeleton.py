"""The mean joint error of three merged cameras, against the best single one, on real swings."""

import numpy as np

from bench.reference.swings import filmed
from courtside_core.body.merging import Merger
from courtside_core.body.skeleton import SHOULDERS
from courtside_core.errors import CourtsideError
from courtside_devices.bvh import read_bvh

TUNED_ON = "forehands.bvh"
BEARINGS_DEG = (0, 120, 240)


def run(data):
    results = {path.name: measure(path) for path in sorted((data / "swings").glob("*.bvh"))}
    unseen = [result for name, result in results.items() if name != TUNED_ON]
    if not unseen:
        raise CourtsideError(f"{data / 'swings'} holds no BVH file other than {TUNED_ON}")
    worst = max(unseen, key=lambda result: result["ratio"])
    return {**worst, "unit": "mm", "target": "ratio <= 0.5", "tuned on": TUNED_ON, **results}


def measure(path, most_frames=None):
    motion, random = read_bvh(path), np.random.default_rng(0)
    frames = facing_the_table(motion.skeletons()[:most_frames])
    cameras = [
        list(filmed(frames, motion.period_s, bearing, first, random))
        for first, bearing in enumerate(BEARINGS_DEG)
    ]

    def error_mm(views):
        return 1000 * np.mean([np.linalg.norm(v.joints - frames[i], axis=1) for i, v in views])

    def merged(views):
        merger = Merger()
        for index, view in sorted(views, key=lambda each: each[0]):
            merger.add(view)
            yield index, merger.skeleton

    ours = error_mm(merged(view for camera in cameras for view in camera))
    best = min(map(error_mm, cameras))
    best_filtered = min(error_mm(merged(camera)) for camera in cameras)
    return {
        "ours": ours,
        "baseline": best,
        "ratio": ours / best,
        "best camera, filtered": best_filtered,
    }


def facing_the_table(frames):
    x, y, _ = np.subtract(*frames[0, SHOULDERS])
    return frames @ np.array([[y, x, 0], [-x, y, 0], [0, 0, np.hypot(x, y)]]) / np.hypot(x, y)
