"""Simulated seconds per CPU second, against MuJoCo at the same 1 ms step. The target is 50 times.

Both fly the same seeded shots for a second each, over a table with its net, posts and floor, on
one core. Neither returns to Python during a shot. The same kernel must stay within 0.1 mm of SciPy.
"""

import time
from pathlib import Path

import numpy as np

from bench.reference.integration import exact_shot
from courtside_core.ball.batch import predict
from courtside_core.clock import TICK_S
from courtside_sports.shots import load_court
from courtside_sports.table_tennis import Settings

SECONDS = 1.0
_SHOTS, _ROUNDS = 200, 7


def run(data: Path) -> dict:
    court, starts = load_court(), random_shots(_SHOTS, seed=1)
    engines = (lambda: predict(court, starts, SECONDS)), _mujoco(court, starts)
    cpu_s = np.array([[_cpu_s(engine) for engine in engines] for _ in range(_ROUNDS + 1)])[1:]
    ours, baseline = _SHOTS * SECONDS / np.median(cpu_s, axis=0)
    errors_mm = errors_against_scipy_mm(starts)
    return {
        "ours": ours,
        "baseline": baseline,
        "ratio": ours / baseline,
        "unit": "simulated seconds per CPU second",
        "median_error_mm": np.median(errors_mm),
        "largest_error_mm": errors_mm.max(),
        "target_met": ours / baseline >= 50 and errors_mm.max() <= 0.1,
    }


def random_shots(count: int, seed: int) -> np.ndarray:
    """From pushes to smashes at 25 m/s, with up to 700 rad/s of spin."""
    low = -2.0, -0.7, 0.1, 3.0, -1.5, -2.0, -200, -600, -300
    high = -1.0, 0.7, 0.5, 25.0, 1.5, 3.0, 200, 600, 300
    return np.random.default_rng(seed).uniform(low, high, (count, 9))


def errors_against_scipy_mm(starts: np.ndarray) -> np.ndarray:
    """On the open table, the larger of each shot's errors: where it lands, and after a second."""
    ours = predict(load_court(open_table=True), starts, SECONDS)
    ends, landings = map(
        np.array, zip(*(exact_shot(Settings(), s, SECONDS) for s in starts), strict=True)
    )
    at_end = np.linalg.norm(ours.position - ends[:, :3], axis=1)
    return 1000 * np.fmax(at_end, np.linalg.norm(ours.landing_xy - landings[:, 1:], axis=1))


def _cpu_s(engine) -> float:
    began_s = time.process_time()
    engine()
    return time.process_time() - began_s


def _mujoco(court, starts):
    import mujoco

    def geom(box):
        if box.name == "floor":
            return f'<geom type="plane" pos="0 0 {box.high[2]}" size="0 0 1"/>'
        corners = np.array([box.low, box.high])
        centre, half = corners.mean(axis=0), np.ptp(corners, axis=0) / 2
        return '<geom type="box" pos="{} {} {}" size="{} {} {}"/>'.format(*centre, *half)

    # The fluid coefficients are DeepMind's for table tennis; the contacts are set to bounce.
    model = mujoco.MjModel.from_xml_string(f"""
        <mujoco>
          <option timestep="{TICK_S}" density="1.204" viscosity="1.8e-5"/>
          <default><geom solref="-100000 -20" friction="0.25"/></default>
          <worldbody>
            {"".join(map(geom, court.boxes))}
            <body>
              <freejoint/>
              <geom size="0.02" mass="0.0027" fluidshape="ellipsoid" fluidcoef="0.235 0.25 0 1 1"/>
            </body>
          </worldbody>
        </mujoco>""")
    state = mujoco.MjData(model)

    def fly():
        for start in starts:
            mujoco.mj_resetData(model, state)
            state.qpos[:3], state.qvel[:] = start[:3], start[3:]
            mujoco.mj_step(model, state, nstep=round(SECONDS / TICK_S))

    return fly
