"""What a frame shows, short of its pixels."""

import av
import glfw
import numpy as np
import pytest

from courtside_core.clock import MS, SECOND
from courtside_core.frames import FrameTree, unknown_track
from courtside_core.pose import Pose, Transform
from courtside_core.rig.display import Display
from courtside_core.state import BallState, MatchState, Snapshot
from courtside_sports.game import Game
from render_node.foresight import Foresight
from render_node.inputs import Inputs
from render_node.people import Presence
from render_node.quality import Governor
from render_node.staging import News, Staging
from render_node.video import Video

GAME = Game.load()
CLOUD = {2: Presence(cloud=np.zeros((2, 2, 4), np.float32))}


class Viewer:
    def __init__(self):
        self.staging, self.frames = Staging(GAME, 1), FrameTree()
        for link in GAME.static_transforms():
            self.frames.add(link, static=True)

    def track(self, at_ms, frame, *position):
        self.frames.add(Transform(at_ms * MS, f"{frame[:7]}/station", frame, Pose(position)))

    def look(self, at_ms, balls=(), match=None, clouds=None, **display):
        news = News(at_ms * MS, self.frames, Snapshot(balls), match or MatchState(), clouds or {})
        self.stage = self.staging.stage(at_ms * MS, news, Display(**display))
        return {item.name: (item, pose) for item, pose in self.stage.items}


def test_the_ball_is_drawn_ahead_and_a_correction_fades_in():
    foresight = Foresight(Game.load().world())

    def shown(at_ms, y):
        known = Snapshot((BallState(0, 0, (0.0, y, 2.0), (2.0, 0.0, 0.0)),))
        return (
            foresight.world_at(at_ms * MS, known, lambda _, at: unknown_track(at)).balls[0].position
        )

    assert shown(50, 0.0) == pytest.approx((0.1, 0.0, 2.0 - 9.81 * 0.05**2 / 2), abs=0.002)
    assert 0.0 < shown(60, 0.1)[1] < 0.04
    assert shown(300, 0.1)[1] == pytest.approx(0.1, abs=0.001)
    assert shown(310, 3.0)[1] == pytest.approx(3.0), "a new ball simply appears"


def test_a_lost_racquet_is_faint_with_a_warning_and_then_blends_back():
    viewer = Viewer()

    def racquet(at_ms):
        seen = viewer.look(at_ms)
        item, pose = seen["player1/racquet handle"]
        return item.paint.opacity < 1, "warning 0" in seen, pose.position[1]

    viewer.track(1000, "player1/racquet", 0.5, 0.0, 1.0)
    assert racquet(1100) == (False, False, 0.0)
    assert racquet(5000) == (True, True, 0.0)
    places = []
    for at_ms in range(5010, 5400, 10):
        viewer.track(at_ms, "player1/racquet", 0.5, 1.0, 1.0)
        *signs, y = racquet(at_ms)
        assert not any(signs)
        places.append(y)
    assert 0 <= np.diff([0, *places]).min() < np.diff([0, *places]).max() < 0.2
    assert places[-1] == 1.0


def test_the_opponent_is_a_surface_an_avatar_or_hidden_and_head_tracking_switches_off():
    viewer = Viewer()
    for frame in ("player1/head", "player2/head", "player2/racquet"):
        viewer.track(1000, frame, 0.3, 0.2, 1.5)

    def opponent(**how):
        return "player2/avatar" in viewer.look(1000, **how), bool(viewer.stage.clouds)

    assert opponent(clouds=CLOUD) == (False, True)
    assert opponent() == opponent(clouds=CLOUD, opponent="avatar") == (True, False)
    assert opponent(clouds=CLOUD, opponent="hidden") == (False, False)
    assert viewer.stage.head.position == pytest.approx((-2.07, 0.2, 1.5))
    viewer.look(1000, head_tracking=False)
    assert viewer.stage.head.position == pytest.approx((-2.37, 0.0, 1.6))


def test_the_landing_mark_is_where_the_ball_then_bounces_and_the_trail_is_behind_it():
    viewer, ball = Viewer(), BallState(SECOND, 0, (1.0, 0.1, 1.1), (-5.0, 0.3, 0.5), (0, -90.0, 0))
    for at_ms in range(1000, 1100, 16):
        seen = viewer.look(at_ms, (ball,), trail=True, landing_mark=True)
    world = GAME.world()
    world.restore(Snapshot((ball,)))
    x, y, _ = world.advance(2 * SECOND, lambda _, at: unknown_track(at))[0].ball.position
    assert seen["ball 0 landing"][1].position == pytest.approx((x, y, 0.762), abs=0.002)
    trail, pose = seen["ball 0 trail"]
    assert trail.shape.vertices[-2:, :3].mean(axis=0) + pose.position == pytest.approx(
        ball.position
    )


def test_names_replace_numbers(tmp_path):
    (tmp_path / "rig.yaml").write_text("player2: {seat: bot, name: 'Player 1 \\1 王'}", "utf-8")
    rig = Game.load(rig_file=tmp_path / "rig.yaml").rig
    assert rig.with_names("Player 1 or player 2") == "Player 1 or Player 1 \\1 王"


@pytest.mark.parametrize(
    ("frame_ms", "level"),
    [
        ({"high": 3, "medium": 1}, "high"),
        ({"medium": 25}, "medium"),
        ({"medium": 60, "low": 30}, "low"),
    ],
)
def test_quality_settles_on_what_the_machine_can_draw(frame_ms, level):
    governor = Governor(1 / 60)
    for frame in range(1000):
        governor.note(frame / 60, frame_ms[governor.level] / 1000)
    assert governor.level == level


def test_quality_that_proves_too_slow_is_tried_ever_more_rarely():
    governor, levels = Governor(1 / 60), []
    for frame in range(36_000):
        governor.note(frame / 60, {"high": 0.02, "medium": 0.004}[governor.level])
        levels.append(governor.level)
    assert 0 < levels.count("high") < 0.01 * len(levels)


def test_a_gamepad_and_the_arrow_keys_move_the_pointer_and_press():
    sent = []
    inputs = Inputs(lambda *state: sent.append(state), None, None, None)
    buttons = [button == glfw.GAMEPAD_BUTTON_A for button in range(15)]
    inputs.poll(glfw._GLFWgamepadstate.GLFWgamepadstate(buttons, [1.0, 0.05, 0, 0, 0, 0]))
    (right, up), held = sent[-1]
    assert (right > 0, up, held[0]) == (True, 0, 1)
    inputs.key(glfw.KEY_UP, True)
    inputs.poll(None)
    (same, up), held = sent[-1]
    assert (same, up > 0, held[0]) == (right, True, 0), "an unplugged pad holds nothing down"


def test_a_film_keeps_time_plays_before_it_is_closed_and_never_overwrites(tmp_path):
    (tmp_path / "film.mp4").write_text("precious")
    video = Video(tmp_path / "film.mp4", (64, 48))
    for frame in range(60):
        video.add(SECOND + 50 * MS * frame, np.full((48, 64, 3), 4 * frame, np.uint8))

    def frames():
        with av.open(tmp_path / "film_2.mp4") as film:
            return [(f.time, f.to_ndarray(format="rgb24").mean()) for f in film.decode(video=0)]

    assert len(frames()) >= 39
    video.close()
    assert np.array(frames())[:, 0] == pytest.approx(np.arange(60) * 0.05, abs=0.002)
    assert np.array(frames())[:, 1] == pytest.approx(np.arange(60) * 4, abs=3)
    assert (tmp_path / "film.mp4").read_text() == "precious"
