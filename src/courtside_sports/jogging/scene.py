"""What jogging looks like."""

from courtside_core.clock import SECOND
from courtside_core.pose import Pose
from courtside_core.scene import Item
from courtside_sports.game import Game
from courtside_sports.jogging.gait import gait_at, joints_moving, strides_hz
from courtside_sports.jogging.town import furnish, gardens, lawns
from courtside_sports.jogging.world import Runner
from courtside_sports.outdoors.builder import Builder
from courtside_sports.outdoors.landscape import Landscape
from courtside_sports.outdoors.scene import RaceScene, person
from courtside_sports.outdoors.world import STEP_NS

_ON_THE_STREET = Pose((0.0, 0.0, 0.04))


class Scene(RaceScene[Runner]):
    racer = Runner
    help = "Up: faster     Down: slower     P: pause     Q: quit"

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.landscape = Landscape(self.course.terrain, lawns, gardens(self.course).meshes, 1100.0)

    def _furnish(self, builder: Builder, from_m: float) -> None:
        furnish(builder, from_m)

    def _remark(self, racer: Runner) -> str:
        left_m = max(self.course.route.length_m - racer.along_m, 0.0)
        return f"{gait_at(racer.pursuit[0]).capitalize()}, {left_m:.0f} m to go"

    def _dress(self, racer: Runner, pose: Pose, away_m: float | None, now_ns: int) -> list[Item]:
        if away_m is None:
            return []
        speed_m_s = racer.pursuit[0]
        stride = racer.strides + strides_hz(speed_m_s) * (now_ns % STEP_NS) / SECOND
        joints = joints_moving(speed_m_s, stride + 0.37 * racer.number)
        return [person(racer, joints, pose @ _ON_THE_STREET, away_m, is_covered=False)]
