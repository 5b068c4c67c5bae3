"""Random swings that the kernel gets right, against a brute-force search. The target is all.

Balls fly at up to 40 m/s at blades that sweep an arc at up to 20 m/s and 40 rad/s, tracked at
120 Hz. A swinging blade can really catch a ball again, so a second blow is a fault only where the
search, following the ball as it left the first, finds none.
"""

from collections import Counter
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from bench.reference.brute_force import gaps
from courtside_core.ball.court import Court, Hit
from courtside_core.ball.kernel import BLADE_WINDOW_TICKS
from courtside_core.ball.model import Blade
from courtside_core.clock import SECOND, TICK_NS, TICK_S
from courtside_core.frames import FrameTree
from courtside_core.pose import Pose, Transform
from courtside_sports.table_tennis import Settings, layout

FAULTS = ("passed_through", "hit_twice", "hit_thin_air", "hit_at_the_wrong_time")
_SWINGS = 100_000
_POSE_NS = SECOND // 120
_POSES, _TICKS, _MEETING_S = 22, 140, 0.03
_GRAZE_M = 1e-4  # a touch or a miss by less than this may go either way
_BLOW_M_S = 0.01


def run(data: Path) -> dict:
    tally = judge_swings(_SWINGS, seed=1)
    right = _SWINGS - sum(tally[fault] for fault in FAULTS)
    counts = {name: tally[name] for name in FAULTS} | dict(sorted(tally.items()))
    return {"ours": right, "baseline": _SWINGS, "ratio": right / _SWINGS} | counts


def judge_swings(count: int, seed: int) -> Counter[str]:
    given, random = Settings().coefficients, np.random.default_rng(seed)
    size = layout.BLADE_RADIUS, layout.BLADE_THICKNESS
    courts = [
        Court(given.ball, Settings().air, blades=[Blade(*size, rubber, rubber, given.rim)])
        for rubber in given.rubbers.values()
    ]
    tally: Counter[str] = Counter()
    while tally.total() < count:
        court = courts[tally.total() % len(courts)]
        if verdict := _judge(court, Swing(random, court)):
            tally[verdict] += 1
    return tally


class Swing:
    """A blade's poses from time zero, and a ball that comes near it 30 ms after its launch."""

    def __init__(self, random: np.random.Generator, court: Court) -> None:
        def up_to(most: float) -> np.ndarray:
            direction = random.normal(size=3)
            return direction / np.linalg.norm(direction) * most * min(1, random.uniform(0, 1.1))

        self._sizes = court.radius_m, layout.BLADE_RADIUS, layout.BLADE_THICKNESS
        self.launch_ns = BLADE_WINDOW_TICKS * TICK_NS + int(random.integers(_POSE_NS))
        step_s = _POSE_NS / SECOND
        times_s = np.arange(_POSES) * step_s - self.launch_ns / SECOND - _MEETING_S
        turning = up_to(40)
        turned = Rotation.from_rotvec(np.outer(times_s, turning))
        centres = np.cumsum(turned.apply(up_to(20)), axis=0) * step_s
        self._centres = centres - [np.interp(0, times_s, axis) for axis in centres.T]
        self._orientations = turned * Rotation.from_quat(random.normal(size=4))
        self._normals = np.ascontiguousarray(self._orientations.apply([1.0, 0.0, 0.0]))
        self._turns = np.tile(turning * step_s, (_POSES, 1))
        # The tracked path has a corner at each pose, which a tick cuts: by 1.7 mm at the most.
        self.corner_m_s = np.linalg.norm(np.diff(centres[:3], 2, axis=0)) / step_s
        self.slack_m = _GRAZE_M + self.corner_m_s * TICK_S / 4
        velocity, spin = up_to(40), up_to(900)
        drift = court.trace((0, 0, 0), velocity, spin, round(_MEETING_S / TICK_S))[0][-1, :3]
        self.ball = up_to(0.11) - drift, velocity, spin

    def tracked(self) -> np.ndarray:
        """The blade at each tick, as physics takes it from TF."""
        frames = FrameTree(len(self._centres))
        poses = zip(self._centres.tolist(), self._orientations.as_quat().tolist(), strict=True)
        for index, (centre, orientation) in enumerate(poses):
            pose = Pose(tuple(centre), tuple(orientation))
            frames.add(Transform(index * _POSE_NS, "arena", "blade", pose))
        stamps = self.launch_ns + np.arange(-BLADE_WINDOW_TICKS, _TICKS + 1) * TICK_NS
        return frames.track("blade", stamps)[None]

    def gaps(self, path: np.ndarray, after_s: float = 0.0) -> tuple[np.ndarray, np.ndarray]:
        """Times since the launch, and the gaps then, for a ball that starts this path `after_s`."""
        launch_s = self.launch_ns / SECOND
        blade = self._centres, self._normals, self._turns, _POSE_NS / SECOND, self._sizes
        times_s, gaps_m = gaps(path, launch_s + after_s, TICK_S, *blade).T
        return times_s - launch_s, gaps_m


def _judge(court: Court, swing: Swing) -> str | None:
    free = court.trace(*swing.ball, _TICKS)[0]
    times_s, gaps_m = swing.gaps(free)
    if gaps_m[0] < swing.slack_m:
        return None  # launched inside the blade
    path = free.copy()
    hits = court.advance(court.launch(*swing.ball), _TICKS, swing.tracked(), path[1:])
    if not hits:
        if gaps_m.min() < -swing.slack_m:
            return "passed_through"
        return "missed" if gaps_m.min() > -_GRAZE_M else "grazed_unreported"
    if gaps_m.min() > swing.slack_m:
        return "hit_thin_air"
    hit_s = hits[0].after_ns / SECOND
    is_early = np.interp(hit_s, times_s, gaps_m) > swing.slack_m
    if is_early or gaps_m[times_s <= hit_s].min() < -swing.slack_m:
        return "hit_at_the_wrong_time"
    # Between ticks the path is only a chord, so its depth is judged at the ticks.
    if np.interp(np.arange(_TICKS) * TICK_S, *swing.gaps(path)).min() < -swing.slack_m:
        return "passed_through"
    return _judge_rebound(court, swing, hits, path[-1, 3:6])


def _judge_rebound(court: Court, swing: Swing, hits: list[Hit], last_m_s: np.ndarray) -> str:
    """Any later impulse, reported or not, shows in the ball's last velocity."""
    hit, hit_s = hits[0], hits[0].after_ns / SECOND
    leaving = court.trace(hit.position, hit.velocity, hit.spin, _TICKS - hit.after_ns // TICK_NS)[0]
    stamps_s = hit_s + TICK_S * np.arange(len(leaving))
    unstruck = [np.interp(_TICKS * TICK_S, stamps_s, axis) for axis in leaving[:, 3:6].T]
    if len(hits) == 1 and np.linalg.norm(last_m_s - unstruck) < _BLOW_M_S:
        return "hit_once"
    times_s, gaps_m = swing.gaps(leaving, hit_s)
    closing_m_s = -np.diff(gaps_m) / np.diff(times_s)
    is_caught = (closing_m_s > 0) & (gaps_m[1:] < swing.slack_m)
    if not is_caught.any() or closing_m_s[0] > swing.corner_m_s + _BLOW_M_S:
        return "hit_twice"
    return "caught_again_as_one_contact" if len(hits) == 1 else "caught_again_later"
