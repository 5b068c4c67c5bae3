import math

from courtside_core.pose import Pose
from courtside_core.state import Posture


class Bot:
    def __init__(self, game, player):
        pass

    def hear(self, match):
        pass

    def posture(self, stamp_ns):
        reach_m = 0.6 + 0.3 * math.sin(2 * math.pi * (stamp_ns % 10**9) / 1e9)
        return Posture(Pose((0.0, 0.0, 1.6)), Pose((reach_m, 0.0, 1.4)))
