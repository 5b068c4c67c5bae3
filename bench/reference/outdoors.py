"""Simulated people outdoors and on a treadmill, and sensors as poor as real ones."""

import math

import numpy as np
import pymap3d

from courtside_core.body.merging import Merger
from courtside_core.body.skeleton import FEET, HIPS, KNEES, Skeleton
from courtside_core.clock import MS, SECOND, to_ns
from courtside_core.frames import unknown_track
from courtside_core.state import BallState, Event
from courtside_core.vectors import FORWARD, ZERO
from courtside_sports.figure import bend
from courtside_sports.jogging.gait import joints_moving, strides_hz
from courtside_sports.outdoors.globe import Fix
from courtside_sports.outdoors.race import Racer, race_in

START = 47.37, 13.72
TICK_NS = 100 * MS
DOWNHILL = """
slope: {length_m: 1300, steepness_deg: 24, bends_m: 40, seed: 3}
width_m: 30
start: {latitude: 47.37, longitude: 13.72}
"""


def nobody(frame, stamps):
    return unknown_track(stamps)


def fix_at(stamp_ns, east_m, north_m, accuracy_m=5.0):
    latitude, longitude, _ = pymap3d.enu2geodetic(east_m, north_m, 0.0, *START, 0.0)
    return Fix(stamp_ns, float(latitude), float(longitude), accuracy_m)


def descent(route, random, top_m_s=28.0):
    """x, y and speed at each tick. It surges up to the top speed, brakes, and weaves by metres."""
    rows, along_m, speed_m_s, wanted_m_s = [], 0.0, 0.0, top_m_s
    weave_m, period_s, step_s = random.uniform(2, 5), random.uniform(6, 10), TICK_NS / SECOND
    while along_m < route.length_m - 30:
        seconds = len(rows) * step_s
        left_m = weave_m * math.sin(math.tau * seconds / period_s) * speed_m_s / top_m_s
        rows.append((*route.at(along_m, left_m)[:2], speed_m_s))
        if seconds > 12 and random.random() < step_s / 6:
            wanted_m_s = top_m_s * random.choice([0.45, 0.7, 0.85, 1.0, 1.0])
        speed_m_s += step_s * np.clip(0.7 * (wanted_m_s - speed_m_s), -4.0, 3.0)
        along_m += step_s * speed_m_s
    return np.array(rows)


def followed(game, truth, random, gap_share=0.15, noise_m=5.0):
    """Player 1's avatar and the last fix, at each tick. Some fixes come after 2, 3 or 4 s."""
    world, senses, start_ns = game.world(), game.senses(), 100 * SECOND
    world.advance(start_ns, nobody)
    senses.watch(world.snapshot())
    world.apply(Event(start_ns, "launch", ball=BallState(start_ns, 1, ZERO)))
    avatar, shown, due_ns = [], [], start_ns
    for tick, spot in enumerate(truth[:, :2]):
        now_ns = start_ns + tick * TICK_NS
        world.advance(now_ns, nobody)
        senses.watch(snapshot := world.snapshot())
        if now_ns >= due_ns:
            last = spot + random.normal(0, noise_m, 2)
            senses.locate(1, fix_at(now_ns, *last, noise_m))
            due_ns += SECOND * (random.integers(2, 5) if random.random() < gap_share else 1)
        for command in senses.commands(now_ns):
            world.apply(command._replace(stamp_ns=now_ns))
        avatar.append(race_in(snapshot, Racer).racers[0].position[:2])
        shown.append(last)
    return np.array(avatar), np.array(shown)


def on_a_treadmill(speed_m_s, seconds, random, noise_m=0.02, merged=True):
    """Skeletons at 30 Hz, a twentieth of them lost, of someone whose feet are not the bots'.

    Each person has a cadence and a time on the belt of their own, and no two strides are alike.
    """
    cadence_hz = strides_hz(speed_m_s) * random.uniform(0.88, 1.12)
    down = np.interp(speed_m_s, (1.2, 2.0, 2.4, 5.5), (0.63, 0.57, 0.4, 0.27))
    down *= random.uniform(0.92, 1.08)
    landings = np.cumsum(random.normal(1, 0.03, round(2 * seconds) + 9) / cadence_hz) - 3
    feet = [
        _foot(landings + n / cadence_hz / 2, down / cadence_hz, speed_m_s, random) for n in (0, 1)
    ]
    merger = Merger()
    for time_s in np.arange(0, seconds, 1 / 30):
        if random.random() > 0.05:
            joints = joints_moving(speed_m_s, cadence_hz * (time_s - landings[0]))
            joints[FEET, 0] = [foot(time_s) for foot in feet]
            joints[FEET, 2] += np.maximum(
                np.abs(joints[FEET, 0]) - 0.35, 0
            )  # a leg is only so long
            joints[KNEES] = [
                bend(*ends, 0.425, FORWARD) for ends in zip(joints[HIPS], joints[FEET], strict=True)
            ]
            noisy = joints + random.normal(0, noise_m, joints.shape)
            merger.add(seen := Skeleton.acted(SECOND + to_ns(time_s), noisy))
            yield merger.skeleton if merged else seen


def _foot(landings_s, down_s, speed_m_s, random):
    """It lands and lifts at the belt's speed, and swings between along a cubic."""
    from scipy.interpolate import CubicHermiteSpline

    ahead_m = 0.4 * speed_m_s * down_s + random.normal(0, 0.015, len(landings_s)) * (speed_m_s > 0)
    times_s = np.column_stack([landings_s, landings_s + down_s]).ravel()
    places_m = np.column_stack([ahead_m, ahead_m - speed_m_s * down_s]).ravel()
    return CubicHermiteSpline(times_s, places_m, np.full(len(times_s), -speed_m_s))
