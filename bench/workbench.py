"""The four-bar linkage's joints against the paper's 0.5 mm; hiding in a real frame."""

import itertools

import numpy as np

from bench.reference.workbench import drive_the_linkage, hiding
from courtside_core.pose import Pose
from courtside_core.rig.camera import Intrinsics
from courtside_devices.depth.files import read_frame
from courtside_sports.game import Game
from courtside_sports.rehearsal import Rehearsal
from depth_node.view import view_of, without_holes

PAPER_MM = 0.5


def run(data):
    play = Rehearsal(Game.load("workbench", seats={1: "bot"}))
    gaps_m, crank_rad, errors_rad = drive_the_linkage(play, 60).T
    ours = 1000 * gaps_m.max()
    return {
        "ours": ours,
        "baseline": PAPER_MM,
        "ratio": ours / PAPER_MM,
        "unit": "mm",
        "target": "ratio <= 0.5",
        "turns of the crank": np.ptp(np.unwrap(crank_rad)) / (2 * np.pi),
        "worst rocker error, deg": np.degrees(np.abs(errors_rad).max()),
        "hiding": among_five_people(data / "depth"),
    }


def five_people(folder):
    """The view, and the depth as it was measured."""
    lens = Intrinsics(fx=525, fy=525, cx=319.5, cy=239.5)
    view = view_of(
        read_frame(folder / "five_people_depth_mm.png", folder / "five_people_color.png", lens)
    )
    return view._replace(depth_mm=without_holes(view.depth_mm)), view.depth_mm


def among_five_people(folder):
    """A beam across the room, at several distances, heights and slants."""
    view, measured_mm = five_people(folder)
    rights, hidden = [], []
    for ahead_m, down_m, turn_deg in itertools.product((2.2, 2.6, 3.0), (-0.3, 0.3), (-20, 20)):
        pose = Pose.from_rpy_deg((0.0, down_m, ahead_m), (10.0, turn_deg, 0.0))
        should, are = hiding(view, measured_mm, pose, (2.4, 0.5, 0.15))
        rights.append(100 * np.mean(should == are))
        hidden.append(100 * should.mean())
    return {
        "right, %": np.mean(rights),
        "worst placing, %": min(rights),
        "hidden, %": np.mean(hidden),
    }
