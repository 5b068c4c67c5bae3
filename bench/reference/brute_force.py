"""The gap between a ball and a swung disc, looked up every few microseconds.

It shares no code with src/. The disc moves straight and turns steadily from pose to pose.
"""

import numpy as np
from numba import njit

_FINEST_S = 1e-6
_FASTEST_M_S = 150.0  # no gap closes faster, so wide gaps are looked at less often


@njit(cache=True)
def gaps(ball_path, ball_from_s, ball_step_s, centres, normals, turns, pose_step_s, sizes):
    """Rows of time and gap. `turns` are rotation vectors from each pose to the next.

    `sizes` are the ball's radius, the disc's radius and the disc's thickness.
    """
    rows = []
    time_s, end_s = ball_from_s, ball_from_s + (len(ball_path) - 1) * ball_step_s - 1e-12
    while time_s < end_s:
        ticks = (time_s - ball_from_s) / ball_step_s
        tick, pose = int(ticks), int(time_s / pose_step_s)
        share = time_s / pose_step_s - pose
        (nx, ny, nz), (ax, ay, az) = normals[pose], turns[pose]
        angle = np.sqrt(ax * ax + ay * ay + az * az) + 1e-30
        cos, sin = np.cos(angle * share), np.sin(angle * share) / angle
        along = (ax * nx + ay * ny + az * nz) * (1 - cos) / angle**2
        normal = (  # Rodrigues' formula
            nx * cos + (ay * nz - az * ny) * sin + ax * along,
            ny * cos + (az * nx - ax * nz) * sin + ay * along,
            nz * cos + (ax * ny - ay * nx) * sin + az * along,
        )
        height = squared = 0.0
        for axis in range(3):
            offset = _between(ball_path, tick, ticks - tick, axis)
            offset -= _between(centres, pose, share, axis)
            height += offset * normal[axis]
            squared += offset * offset
        beyond_rim = max(0.0, np.sqrt(max(0.0, squared - height**2)) - sizes[1])
        gap = np.hypot(beyond_rim, max(0.0, abs(height) - sizes[2] / 2)) - sizes[0]
        rows.append((time_s, gap))
        time_s += max(_FINEST_S, abs(gap) / _FASTEST_M_S)
    return np.array(rows)


@njit(cache=True)
def _between(rows, row, share, axis):
    return rows[row, axis] * (1 - share) + rows[row + 1, axis] * share
