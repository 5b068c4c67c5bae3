import math
import re

import numpy as np
import pytest

from bench.reference.workbench import drive_the_linkage
from courtside_core import room
from courtside_core.body.skeleton import ELBOWS, HANDS
from courtside_core.errors import CourtsideError
from courtside_core.pose import Pose
from courtside_core.state import Event, Pointer, Posture
from courtside_ros.session import from_session, to_session
from courtside_sports.figure import joints_of
from courtside_sports.game import Game
from courtside_sports.rehearsal import Rehearsal
from courtside_sports.workbench.layout import AUGMENTED, STATIONS

CUBE = np.array([-0.08, -0.7, 0.831])
KNOB = np.add(CUBE, (0.0, 0.0, 0.095))
PENDULUM = """<robot name="pendulum"><link name="base"/><link name="handle"/>
<link name="bob"><collision><origin xyz="0 0.3 0"/><geometry><sphere radius="0.02"/></geometry>
</collision></link>
<joint name="pivot" type="continuous"><origin xyz="0 0 0.5"/><parent link="base"/>
<child link="bob"/><axis xyz="1 0 0"/></joint>
<joint name="grip" type="fixed"><origin xyz="0 0.3 0"/><parent link="bob"/><child link="handle"/>
</joint></robot>"""


class Person:
    """At player 2's station, with a right hand that the test moves, in the arena."""

    def __init__(self, model="four_bar", **settings):
        settings = {"calibration": "none", "dwell_s": 0} | settings
        self.hand, self.is_seen = np.add(KNOB, (-0.3, 0.0, 0.2)), True
        self.play = Rehearsal(Game.load("workbench", model=model, **settings), {2: self})
        self.play.play(0.7)

    def hear(self, match):
        pass

    see = hear

    def posture(self, stamp_ns):
        hand = STATIONS[2].inverse().apply(self.hand.tolist())
        head = Pose((0.2, hand[1] + 0.15, 1.5))
        return Posture(head, head, joints=joints_of(head, hand) if self.is_seen else None)

    def move(self, to, seconds=0.5):
        for self.hand in np.linspace(self.hand, to, round(60 * seconds)):  # noqa: B020
            self.play.play(1 / 60)
        self.play.play(0.3)

    def tell(self, kind, subject, player=2):
        self.play.timeline.submit(Event(0, kind, player, subject))
        self.play.play(0.1)

    def lift_the_cube(self):
        self.move(KNOB)
        self.tell("said", "grab")
        self.move(np.add(KNOB, (0.0, 0.0, 0.3)))

    def at(self, body="cube"):
        return np.array(self.play.world.snapshot().bodies[f"world/{body}"].position)

    @property
    def contacts(self):
        return [event.subject for event in self.play.events if event.kind == "contact"]


def test_a_bot_turns_the_linkage_as_the_closed_form_says():
    play = Rehearsal(Game.load("workbench", seats={1: "bot"}, ends_after=1))
    gaps_m, crank_rad, errors_rad = drive_the_linkage(play, 14).T
    assert np.ptp(np.unwrap(crank_rad)) > 1.9 * math.tau
    assert gaps_m.max() < 0.00025
    assert np.degrees(np.abs(errors_rad).max()) < 0.05
    assert (play.rules.state.phase, play.rules.state.score) == ("over", (1, 0))


def test_a_rough_hand_cannot_tear_the_linkage():
    user, random = Person(), np.random.default_rng(0)
    user.move((-0.45, 0.36, 1.29), 2.0)
    assert user.at("coupler")[1] == pytest.approx(0.36, abs=0.001), "left alone, it stays"
    user.move((-0.17, 0.36, 1.29))
    user.tell("said", "grab")
    for _ in range(12):
        user.hand = np.add((-0.17, 0.36, 1.09), random.uniform(-0.13, 0.13, 3))
        assert drive_the_linkage(user.play, 0.15)[:, 0].max() < 0.00025
    assert "grab" in user.contacts


def test_two_users_each_carry_a_cylinder_in_two_hands():
    play = Rehearsal(Game.load("workbench", seats={1: "bot", 2: "bot"}, model="Two Cylinders"))
    play.play(9)
    bodies = play.world.snapshot().bodies
    assert sum(name.endswith(" grip") for name in bodies) == 4
    for cylinder in (bodies["world/orange_cylinder"], bodies["world/green_cylinder"]):
        assert cylinder.position[2] > 1.05
        assert abs(cylinder.turn((0.0, 0.0, 1.0))[2]) < 0.1, "it stays level"


def test_a_word_grabs_only_near_a_handle_and_a_release_is_a_free_fall():
    user = Person("cylinder_and_cube")
    user.tell("said", "grab")
    assert user.contacts == []
    user.lift_the_cube()
    assert user.at() == pytest.approx(np.add(CUBE, (0.0, 0.0, 0.3)), abs=0.01)
    user.tell("said", "release", player=1)
    assert user.contacts == ["grab"]
    user.tell("said", "release")
    user.play.play(0.4)
    released, landed = [event for event in user.play.events if event.kind == "contact"][1:3]
    assert (landed.stamp_ns - released.stamp_ns) / 1e9 == pytest.approx(
        math.sqrt(0.6 / 9.81), abs=0.02
    )


def test_losing_the_skeleton_lowers_what_was_held():
    user = Person()
    user.lift_the_cube()
    for user.is_seen in (False, True):
        user.play.play(0.3)
    assert user.contacts == ["grab"], "a blink is no loss"
    user.is_seen, heights = False, []
    user.play.play(
        3.0, until=lambda: heights.append((user.play.timeline.committed_ns, user.at()[2]))
    )
    stamps_ns, heights_m = np.unique(heights, axis=0).T
    seconds = np.arange(stamps_ns[0], stamps_ns[-1], 5e7)
    assert np.abs(np.diff(np.interp(seconds, stamps_ns, heights_m))).max() / 0.05 < 0.4
    assert user.at() == pytest.approx(CUBE, abs=0.01)
    assert user.contacts[:2] == ["grab", "drop"]


def test_a_still_hand_grabs_and_later_lets_go_once():
    user = Person(dwell_s=0.5)
    user.move(KNOB)
    user.play.play(1.5)
    assert user.contacts == ["grab"], "it must move before it can let go"
    user.move(np.add(KNOB, (0.0, 0.06, 0.0)))
    user.play.play(2.0)
    assert [each for each in user.contacts if each != "room"] == ["grab", "release"]


def test_an_arm_pushes_things_but_one_that_appears_inside_them_does_not():
    user = Person(reach_m=0.02)
    user.is_seen = False
    user.play.play(0.6)
    user.hand, user.is_seen = CUBE.copy(), True
    user.play.play(0.3)
    assert user.at() == pytest.approx(CUBE, abs=0.003)
    user.move(np.add(CUBE, (0.0, -0.25, 0.0)))
    user.move(np.add(CUBE, (0.0, 0.1, 0.0)))
    assert user.at()[1] > CUBE[1] + 0.15
    assert "user" in user.contacts


def test_nothing_is_touched_before_the_psi_pose():
    user = Person(calibration="psi")
    user.lift_the_cube()
    assert (user.play.rules.state.phase, user.contacts) == ("calibrating", [])

    head = Pose((0.0, 0.0, 1.2))
    child = joints_of(head, None)
    child[ELBOWS] = child[np.subtract(ELBOWS, 1)] + [(0, 0.2, 0), (0, -0.2, 0)]
    child[HANDS] = child[ELBOWS] + (0, 0, 0.2)
    user.posture = lambda _: Posture(head, head, joints=child)
    user.play.play(2.2)
    size = next(event.subject for event in user.play.journal if event.kind == "calibrate")
    assert float(size) == pytest.approx((0.8 + 0.36) / 1.46, abs=0.02)
    assert user.play.rules.state.phase == "working"


def test_things_rest_on_the_surveyed_room_and_a_bad_one_is_ignored():
    user = Person()
    for bad in ("1 2 3", "0 0 0 0 0", "nan", "0 0 1 1 9" + "9" * 30, ",".join(["0 0 1 1 1"] * 97)):
        user.tell("room", bad)
    assert user.at() == pytest.approx(CUBE, abs=0.003)
    user.tell("room", room.to_words([room.Block(-300, -900, 300, -500, 600)]))
    user.play.play(0.6)
    assert user.at()[2] == pytest.approx(0.68, abs=0.003)


def test_a_pause_keeps_things_where_they_are_and_a_reset_puts_them_back():
    user = Person()
    user.lift_the_cube()
    user.tell("request", "pause")
    user.play.play(0.5)
    assert user.at()[2] > 1.1
    user.tell("request", "reset")
    user.play.play(0.7)
    assert user.at() == pytest.approx(CUBE, abs=0.003)
    assert (user.play.rules.state.phase, user.play.rules.state.score) == ("working", (0, 0))


def test_a_pointer_takes_the_handle_that_it_is_on():
    game = Game.load("workbench", seats={1: "mouse"})
    controls, lens = game.controls(1), AUGMENTED.lens.framed(1280, 720)
    play = Rehearsal(game, {1: controls})

    def point_at(spot):
        x, y, z = AUGMENTED.arena_from_optical.inverse().apply(spot)
        controls.point(Pointer(x / z * lens.fx / 640, -y / z * lens.fy / 360))

    point_at((-0.17, 0.36, 1.29))
    play.play(4)
    play.timeline.submit(Event(0, "press", 1, "0"))
    point_at((-0.17, 0.56, 1.09))
    play.play(1)
    crank = play.world.snapshot().bodies["world/crank"]
    assert crank.turn((0.0, 0.0, 1.0)) == pytest.approx((0, 1, 0), abs=0.1)


def test_a_urdf_pendulum_keeps_its_period_and_its_session_needs_no_file(tmp_path):
    (path := tmp_path / "Pendulum.URDF").write_bytes(b"\xef\xbb\xbf" + PENDULUM.encode())
    (tmp_path / "rig.yaml").write_text("activities: {workbench: {model: Pendulum.URDF}}")
    game = Game.load("workbench", tmp_path / "rig.yaml", calibration="none")
    game = from_session(to_session(game, {}))
    path.unlink()
    user = Person()
    user.play = Rehearsal(game, {2: user})
    user.play.play(2, until=lambda: user.at("handle")[1] < 0)
    launched_ns = next(event.stamp_ns for event in user.play.journal if event.kind == "launch")
    quarter_period_s = 1.8541 * math.sqrt(0.3 / 9.81)  # from level: K(1/2)
    assert (user.play.timeline.committed_ns - launched_ns) / 1e9 == pytest.approx(
        quarter_period_s, abs=0.04
    )


def test_a_floating_urdf_link_lies_on_the_bench_and_has_a_handle(tmp_path):
    floating = PENDULUM.replace("continuous", "floating").replace("handle", "knob")
    (path := tmp_path / "ball.urdf").write_text(floating)
    user = Person(str(path))
    user.play.play(0.6)
    user.move((-0.08, 0.3, 0.8), 1.0)
    user.tell("press", "0")
    assert user.contacts[0] == "room"
    assert "grab" in user.contacts


BALL = '<body><freejoint/><geom size="0.1"/></body>'
COPIED = '<replicate count="50">{}</replicate>'


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("", "empty"),
        ("<mujoco>\n<worldbody>\n</mujoco>", "MISMATCHED_ELEMENT.*Line number=2"),
        ('<mujoco><worldbody>\n<geom sise="1"/></worldbody></mujoco>', "'sise'.*line 2"),
        ('<mujoco><worldbody><body name="arm"><joint/></body></worldbody></mujoco>', "mass.*'arm'"),
        ('<mujoco><worldbody><geom size="1"/></worldbody></mujoco>', "nothing in it can move"),
        ('<mujoco><asset><mesh file="gone.stl"/></asset></mujoco>', "gone.stl"),
        (f"<mujoco><worldbody>{BALL * 65}</worldbody></mujoco>", "65 bodies, and the limit is 64"),
        (f"<mujoco><worldbody>{BALL.replace('0.1', '1e30')}</worldbody></mujoco>", "too large"),
        (PENDULUM.replace('child link="bob"', 'child link="bib"'), "URDF joint parent or child"),
        ("\xff\xfe", "UTF-8"),
        (f"<mujoco><worldbody>{COPIED.format(COPIED.format(BALL))}</worldbody></mujoco>", "copies"),
        pytest.param(" " * 1_000_001, "limit of 1000000 bytes", id="huge"),
    ],
)
def test_a_bad_model_is_named_with_its_fault(tmp_path, text, fault):
    (path := tmp_path / "mine.xml").write_text(text, "latin-1")
    with pytest.raises(CourtsideError, match=f"{re.escape(str(path))}.*{fault}"):
        Game.load("workbench", model=str(path)).scene()
