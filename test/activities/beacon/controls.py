from activities.beacon.bot import Bot
from courtside_core.pose import Pose
from courtside_core.state import Posture


class Controls(Bot):
    _reach_m = 0.0

    def point(self, pointer):
        self._reach_m = pointer.y

    def posture(self, stamp_ns):
        return Posture(Pose((-0.4, 0.0, 1.6)), Pose((self._reach_m, 0.0, 1.4)))
