"""Touch the beacon three times to win. There is no ball, so no node may assume one."""

from courtside_core.documents import Section
from courtside_core.pose import Pose

STATIONS = {1: Pose((-1.0, 0.0, 0.0)), 2: Pose((1.0, 0.0, 0.0), (0.0, 0.0, 1.0, 0.0))}
LANDMARKS = {}
BEACON = Pose((0.0, 0.0, 1.4))
MAGENTA = (1.0, 0.0, 1.0)


class Settings(Section):
    pass
