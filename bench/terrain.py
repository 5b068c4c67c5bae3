"""A skier's stereo frame on a height map of ten times the area, against the smaller one."""

import os
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

import numpy as np
from PIL import Image

import render_node  # noqa: F401 (it chooses PyOpenGL's platform)
from bench.reference.rally import wall
from courtside_sports.game import Game
from courtside_sports.rehearsal import Rehearsal
from render_node.gl import renderer_name
from render_node.offscreen import open_offscreen_context
from render_node.staging import News, Staging
from render_node.stereo import LEFT, RIGHT
from render_node.studio import Studio

SIDES = {"small": 600, "ten times": 1900, "a hundred times": 6000}  # in cells of 2 m
FRAMES = 300
_COURSE = """
height_map: {{file: {side}.tif, cell_m: 2}}
route: [[100, {side}], [{end_m}, {side}]]
width_m: 30
gates: {{spacing_m: 30}}
"""


def run(data):
    open_offscreen_context()
    with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, XDG_CACHE_HOME=folder):
        skiers = {name: skier_on(side, Path(folder)) for name, side in SIDES.items()}
        times_ms = np.array([[next(each) for each in skiers.values()] for _ in range(FRAMES)])
    small, large, largest = times_ms[10:].mean(axis=0)
    return {
        "ours": large,
        "baseline": small,
        "ratio": large / small,
        "unit": "ms for physics and 2 x 640 x 480, read back; the mean, skiing into new blocks",
        "target": "ratio <= 1.2",
        "renderer": renderer_name(),
        "ratio with a hundred times the area": largest / small,
        "99th percentiles, ms": np.percentile(times_ms[10:], 99, axis=0),
    }


def skier_on(side, folder):
    """Each frame's time. The route's length grows with the map's side."""
    x, y = 2.0 * np.arange(side), 2.0 * (np.arange(side)[:, None] - side / 2)
    heights = np.float32(3000 - 0.25 * x) + np.float32(40 * (1 - np.cos(y / 150)))
    Image.fromarray(heights).save(folder / f"{side}.tif")
    course = folder / f"{side}.yaml"
    course.write_text(_COURSE.format(side=side, end_m=1.4 * side))
    (rig := folder / "rig.yaml").write_text("player1: {seat: bot, display: {}}")
    game, display = Game.load("skiing", rig, course=str(course)), wall(640, 480)
    play, staging = Rehearsal(game), Staging(game, 1)
    studio = Studio(staging)
    play.play(10)
    while True:
        began_s = time.perf_counter()
        play.play(1 / 30)
        news = News(play.now_ns, play.frames, play.world.snapshot(), play.rules.state)
        studio.photograph(
            staging.stage(play.now_ns, news, display), display, [LEFT, RIGHT], "medium"
        )
        yield 1000 * (time.perf_counter() - began_s)
