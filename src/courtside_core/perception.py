"""The ball as an imperfect observer gets it: late, and with noise."""

from collections import deque

import numpy as np

from courtside_core.clock import MS
from courtside_core.rig import PerceptionSettings
from courtside_core.state import BallState


class Perception:
    def __init__(self, settings: PerceptionSettings, random: np.random.Generator) -> None:
        self._delay_ns = round(settings.delay_ms * MS)
        self._noise = np.array(
            [
                [settings.position_noise_m],
                [settings.velocity_noise_m_s],
                [settings.spin_noise_rad_s],
            ]
        )
        self._random = random
        self._on_the_way: deque[BallState] = deque(maxlen=10_000)

    def show(self, ball: BallState) -> None:
        self._on_the_way.append(ball)

    def noticed_by(self, now_ns: int) -> list[BallState]:
        """Each state comes out once, with the stamp at which it was true."""
        noticed = []
        while self._on_the_way and self._on_the_way[0].stamp_ns + self._delay_ns <= now_ns:
            ball = self._on_the_way.popleft()
            seen = self._random.normal([ball.position, ball.velocity, ball.spin], self._noise)
            position, velocity, spin = map(tuple, seen.tolist())
            noticed.append(ball._replace(position=position, velocity=velocity, spin=spin))
        return noticed
