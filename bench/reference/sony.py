"""Sony AI's published table tennis model, without its learned corrections.

The coefficients are from SonyResearch/ace_perception_physics (BSD-3-Clause), commit 0e6e6029.
"""

import numpy as np

RADIUS_M = 0.02
_DENSITY_RATIO = 1.204 / 81.2
_STEP_S = 0.002

_DRAG_SPEEDS = 2.5, 7.5, 12.5, 17.5
_DRAG_RATIOS = (
    (0.3, 0.7, 0.95, 1.5),
    (0.4, 0.75, 1.1, 1.3),
    (0.4, 0.62, 0.95, 1.3),
    (0.4, 0.5, 0.84, 1.2),
)
_DRAG = (0.55,) * 4, (0.49, 0.55, 0.48, 0.53), (0.47, 0.53, 0.41, 0.48), (0.47, 0.51, 0.37, 0.45)
_MAGNUS_SPEEDS = 2.0, 3.5, 7.5, 10.5, 13.5, 17.0
_MAGNUS = (  # a line up to the knee, the knee in rad/s, then a parabola
    (0.0, 0.08, 150, -1.852e-7, -1.296e-4, 0.09833),
    (-0.0011, 0.31, 200, -1.667e-7, -3.33e-5, 0.1),
    (-0.000775, 0.366, 350, -2e-7, 1.7e-4, 0.05875),
    (-0.000658, 0.375, 440, -2.604e-7, 3.646e-4, -0.0225),
    (-0.00056, 0.383, 550, -3.571e-7, 5.357e-4, -0.08929),
    (-0.000448, 0.371, 650, -1e-7, 2.3e-4, -0.0375),
)


def drag_and_lift(speed: np.ndarray, rate: np.ndarray, *, blend: str = "knots") -> np.ndarray:
    """As coefficients on the cross-section. Between speeds, blend the rows' `knots` or `values`.

    Knots score better, and so serve as the baseline.
    """
    ratio = rate * RADIUS_M / speed

    def drag(*row):
        rises = (
            (row[5 + i] - row[4 + i]) * np.clip((ratio - row[i]) / (row[i + 1] - row[i]), 0, 1)
            for i in range(3)
        )
        return row[4] + sum(rises)

    def magnus(slope, start, knee, *parabola):
        beyond = (parabola[0] * rate + parabola[1]) * rate + parabola[2]
        return np.maximum(0, np.where(rate <= knee, slope * rate + start, beyond))

    def blended(curve, speeds, rows):
        shares = np.array([np.interp(speed, speeds, unit) for unit in np.eye(len(speeds))])
        if blend == "knots":
            return curve(*np.transpose(rows) @ shares)
        return sum(share * curve(*row) for share, row in zip(shares, rows, strict=True))

    drags = blended(drag, _DRAG_SPEEDS, np.hstack([_DRAG_RATIOS, _DRAG]))
    return np.array([drags, blended(magnus, _MAGNUS_SPEEDS, _MAGNUS) * ratio * 8 / 3])


def predict(starts: np.ndarray, t: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each shot's landing x y, and its position at `t`, over an endless table."""
    state, clock_s = starts.copy(), np.zeros(len(t))
    landings, positions = np.full((len(t), 2), np.nan), np.full((len(t), 3), np.nan)
    while (np.isnan(landings[:, 0]) & (clock_s < 5) | np.isnan(positions[:, 0])).any():
        ahead = _stepped(state, _STEP_S)
        lands = (ahead[:, 2] < RADIUS_M) & (state[:, 2] > RADIUS_M)
        shares = np.ones(len(t))
        shares[lands] = (state[lands, 2] - RADIUS_M) / (state[lands, 2] - ahead[lands, 2])
        due = np.isnan(positions[:, 0]) & (t <= clock_s + shares * _STEP_S)
        positions[due] = (state + (ahead - state) * ((t - clock_s) / _STEP_S)[:, None])[due, :3]
        state, clock_s = state + (ahead - state) * shares[:, None], clock_s + shares * _STEP_S
        first = lands & np.isnan(landings[:, 0])
        landings[first] = state[first, :2]
        state[lands] = _bounced(state[lands])
    return landings, positions


def racquet(velocity: np.ndarray, spin: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Rows of velocity and spin after meeting a racquet whose normal is +x."""
    arm = np.array([-RADIUS_M, 0, 0])
    slip = velocity * (0, 1, 1) + np.cross(spin, arm)
    rub = -0.4 * (1 + 0.819 - 0.0098 * np.linalg.norm(slip, axis=1, keepdims=True)) * slip
    velocity_after = velocity + rub
    velocity_after[:, 0] *= -(0.878 - 0.0197 * abs(velocity[:, 0]))
    return velocity_after, (spin + np.cross(arm, rub) * 1.5 / RADIUS_M**2) * (0.805, 1, 1)


def _stepped(state: np.ndarray, step_s: float) -> np.ndarray:
    return state + step_s * _rates(state + step_s / 2 * _rates(state))


def _rates(state: np.ndarray) -> np.ndarray:
    velocity, spin = state[:, 3:6], state[:, 6:]
    speed, rate = np.linalg.norm(velocity, axis=1), np.linalg.norm(spin, axis=1) + 1e-12
    drag, lift = drag_and_lift(speed, rate) * speed * _DENSITY_RATIO * 3 / 8 / RADIUS_M
    push = (lift / rate)[:, None] * np.cross(spin, velocity) - drag[:, None] * velocity
    return np.hstack([velocity, push - (0, 0, 9.81 * (1 - _DENSITY_RATIO)), 0 * spin])


def _bounced(state: np.ndarray) -> np.ndarray:
    x, y, _, vx, vy, vz, wx, wy, wz = state.T
    slip = np.array([vx - RADIUS_M * wy, vy + RADIUS_M * wx])
    restitution = 0.98 - 0.02 * abs(vz)
    jx, jy = -slip * np.minimum(0.4, 0.25 * (1 + restitution) * -vz / (np.hypot(*slip) + 1e-12))
    spin = wx + 1.5 * jy / RADIUS_M, wy - 1.5 * jx / RADIUS_M, wz
    height = np.full_like(x, RADIUS_M + 1e-12)
    return np.column_stack([x, y, height, vx + jx, vy + jy, -restitution * vz, *spin])
