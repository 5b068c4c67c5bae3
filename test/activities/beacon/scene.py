from activities.beacon import MAGENTA
from courtside_core.scene import Item, Paint


class Scene:
    def __init__(self, game):
        self._paint = Paint(MAGENTA, lit=False)

    def scenery(self, viewer):
        return []

    def action(self, world, match, viewer):
        return [
            Item(n, "sphere", (0.2,) * 3, pose, self._paint) for n, pose in world.bodies.items()
        ]

    def camera(self, world, match):
        return (0.0, -3.0, 2.0), (0.0, 0.0, 1.0)
