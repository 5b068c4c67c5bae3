"""A headset's views, against the OpenXR specification's own conventions."""

import math

import numpy as np
import pytest
from transforms3d.quaternions import quat2mat

from courtside_core.errors import CourtsideError
from courtside_core.pose import Pose
from courtside_sports.game import Game
from render_node.headset.geometry import from_openxr, view_of, without_roll
from test_rig import RIGS, load

ROOM_FROM_OPENXR = np.array([[0, 0, -1], [-1, 0, 0], [0, 1, 0]])


def test_a_point_lands_where_openxrs_projection_puts_it():
    random = np.random.default_rng(1)
    angles = -0.9, 0.7, 0.8, -0.6
    left, right, up, down = np.tan(angles)
    station = Pose.from_rpy_deg((3.0, -2.0, 0.5), (0.0, 10.0, 140.0))
    for _ in range(20):
        at, turn = random.normal(size=3), random.normal(size=4)
        turn /= np.linalg.norm(turn)
        x, y, z = seen = random.uniform((-1, -1, -5), (1, 1, -1))
        point = station.apply(ROOM_FROM_OPENXR @ (at + quat2mat(np.roll(turn, 1)) @ seen))
        view = view_of(station @ from_openxr(at, turn), angles, (300, 200))
        clip = view.clip_from_arena() @ [*point, 1]
        across = (2 * x / -z - right - left) / (right - left)
        upwards = (2 * y / -z - up - down) / (up - down)
        assert clip[:2] / clip[3] == pytest.approx([across, upwards])


def levelled(*rpy_deg):
    head = Pose.from_rpy_deg((0.2, 0.1, 1.7), rpy_deg)
    return without_roll(head, [head @ Pose((0.0, y, 0.0)) for y in (0.03, -0.03)])


def test_roll_lock_levels_the_eyes_and_keeps_their_gaze():
    left, right = levelled(25, 30, -70)
    assert left.rpy_deg() == right.rpy_deg() == pytest.approx((0, 30, -70), abs=1e-9)
    assert left.position[2] == pytest.approx(right.position[2])
    assert math.dist(left.position, right.position) == pytest.approx(0.06)


def test_roll_lock_does_not_spin_the_picture_of_a_player_who_looks_at_their_feet():
    heads = [Pose.from_rpy_deg((0, 0, 0), (0, pitch, 0)) for pitch in np.arange(60, 110, 0.5)]
    tilt = Pose.from_rpy_deg((0, 0, 0), (0, 0, 3))
    tops = [levelled(*(head @ tilt).rpy_deg())[0].turn((0, 0, 1)) for head in heads]
    assert np.linalg.norm(np.diff(tops, axis=0), axis=1).max() < math.radians(2)


def test_the_shipped_racquet_continues_the_grip_with_its_red_face_on_the_palms_side():
    offset = Game.load("table_tennis", RIGS / "headset.yaml").rig.player1.racquet.offset.pose
    little_finger_to_thumb, out_of_right_palm = (ROOM_FROM_OPENXR @ -np.eye(3)[n] for n in (2, 0))
    assert offset.turn((0, 0, 1)) == pytest.approx(little_finger_to_thumb)
    assert offset.turn((1, 0, 0)) == pytest.approx(out_of_right_palm)


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ("display: {}", "sensor: head"),
        ("head: {tracker: vr, sensor: head}", "needs a display"),
        ("head: {tracker: vr, sensor: visor}, display: {}", "head, left or right"),
    ],
)
def test_a_headset_that_could_not_run_is_refused(tmp_path, keys, said):
    player = f"{{seat: tracked, racquet: {{tracker: vr, sensor: right}}, {keys}}}"
    with pytest.raises(CourtsideError, match=said):
        load(tmp_path, f"trackers: {{vr: {{type: openxr}}}}\nplayer1: {player}")
