"""The 95th percentile error 30 ms ahead, on real swings, against the thesis's predictor."""

import numpy as np
from scipy.spatial.transform import Rotation

from bench.reference.swings import joint_track
from courtside_core.clock import to_ns
from courtside_core.errors import CourtsideError
from courtside_core.frames import FrameTree
from courtside_core.pose import Pose, Transform

TUNED_ON = "forehands.bvh"
AHEAD_S, FAST_M_S = 0.03, 2.0
NOISE_M, NOISE_DEG = 0.0015, 0.25
SEEDS = 5


def run(data):
    files = sorted((data / "swings").glob("*.bvh"))
    unseen = [path for path in files if path.name != TUNED_ON]
    if not unseen:
        raise CourtsideError(f"{data / 'swings'} holds no BVH file other than {TUNED_ON}")
    errors = {path.name: measure(path) for path in files}
    result = summary(np.hstack([errors[path.name] for path in unseen]))
    by_file = {name: summary(each) for name, each in errors.items()}
    return {**result, "unit": "mm", "target": "ratio <= 0.75", "tuned on": TUNED_ON, **by_file}


def summary(errors):
    ours, baseline, ours_deg, baseline_deg = np.percentile(errors, 95, axis=1)
    turns = {"ours, degrees": ours_deg, "baseline, degrees": baseline_deg}
    return {"ours": ours, "baseline": baseline, "ratio": ours / baseline, **turns}


def measure(path):
    """Rows of errors: ours and the thesis's in millimetres, then both in degrees."""
    period_s, positions, rotations = joint_track(path, "RightWrist")
    ahead = round(AHEAD_S / period_s)
    speeds = np.linalg.norm(np.gradient(positions, period_s, axis=0), axis=1)
    fast = np.flatnonzero(speeds[:-ahead] > FAST_M_S)
    fast, errors = fast[fast >= 2], []
    for seed in range(SEEDS):
        random = np.random.default_rng(seed)
        seen = positions + random.normal(0, NOISE_M, positions.shape)
        wobble = Rotation.from_rotvec(random.normal(0, NOISE_DEG, seen.shape), degrees=True)
        turned = wobble * rotations
        ours = predicted(seen, turned, period_s, ahead)[fast]
        turns = (turned[1:] * turned[:-1].inv()).as_rotvec()
        places = ours[:, :3], seen[fast] + ahead * thesis_step(np.diff(seen, axis=0), fast)
        attitudes = (
            Rotation.from_quat(ours[:, 3:]),
            Rotation.from_rotvec(ahead * thesis_step(turns, fast)) * turned[fast],
        )
        errors.append(
            [1000 * np.linalg.norm(each - positions[fast + ahead], axis=1) for each in places]
            + [np.degrees((each * rotations[fast + ahead].inv()).magnitude()) for each in attitudes]
        )
    return np.hstack(errors)


def predicted(positions, rotations, period_s, ahead):
    """Through the frame tree, one sample at a time, as a renderer does."""
    frames, period_ns, rows = FrameTree(), to_ns(period_s), []
    for index, pose in enumerate(map(Pose, map(tuple, positions), map(tuple, rotations.as_quat()))):
        frames.add(Transform(index * period_ns, "arena", "hand", pose))
        rows.append(np.hstack(frames.pose("hand", (index + ahead) * period_ns)))
    return np.array(rows)


def thesis_step(steps, frames):
    """Equations 4.41 to 4.48 of Li (2012), on the steps that end at those frames."""
    last, before = steps[frames - 1], steps[frames - 2]
    return np.where(last * before > 0, 2 * last - before, (last + before) / 2)
