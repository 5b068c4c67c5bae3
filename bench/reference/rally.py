"""One moment of a rally between bots, with an opponent of 50,050 triangles."""

import numpy as np

from courtside_core.rig.display import Display, Screen
from courtside_sports.game import Game
from courtside_sports.rehearsal import Rehearsal
from render_node.people import Presence
from render_node.staging import News


def wall(width, height):
    return Display(screens={"front": Screen(**dict(Display().front) | {"pixels": (width, height)})})


def mid_rally():
    game = Game.load(seats={1: "bot", 2: "bot"}, seed=1)
    play = Rehearsal(game)
    play.play(60, until=lambda: play.rules.state.streak >= 4)
    play.play(0.2)
    people = {2: Presence(cloud=opponent())}
    return game, News(play.now_ns, play.frames, play.world.snapshot(), play.rules.state, people)


def opponent():
    """Every point of an SR4000's 176 x 144 frame, on a person-sized shell above the table."""
    down, across = np.meshgrid(np.linspace(0, 1, 144), np.linspace(-1.2, 1.2, 176), indexing="ij")
    radius_m = np.interp(down, [0, 0.08, 0.2, 0.26, 0.34, 1], [0.04, 0.1, 0.09, 0.06, 0.3, 0.22])
    cloud = np.empty((144, 176, 4), np.float32)
    cloud[..., 0], cloud[..., 1] = 0.3 + 0.5 * radius_m * np.cos(across), radius_m * np.sin(across)
    cloud[..., 2] = 1.8 - 1.05 * down
    colours = np.where(down[..., None] < 0.27, (140, 170, 220, 0), (80, 40, 170, 0))
    cloud[..., 3] = colours.astype(np.uint8).view(np.float32)[..., 0]
    return cloud
