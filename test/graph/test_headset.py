"""The real OpenXR path, against Monado's simulated headset and controllers."""

import shutil
import tempfile
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from sensor_msgs.msg import Joy, JoyFeedback

from courtside_core.state import PAUSE_BUTTON
from courtside_ros import topics
from probe import statuses

pytestmark = pytest.mark.skipif(not find_spec("xr"), reason="no pyopenxr")

SIMULATED = {
    "SIMULATED_ENABLE": "1",
    "SIMULATED_LEFT": "wmr",
    "SIMULATED_RIGHT": "wmr",
    "XRT_NO_STDIN": "1",
    "XRT_COMPOSITOR_FORCE_XCB": "1",
    "XRT_COMPOSITOR_SCALE_PERCENTAGE": "50",
}


@pytest.fixture
def monado(start, probe, desktop, monkeypatch):
    with tempfile.TemporaryDirectory() as folder:  # a socket's path must be short
        for name in ("XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"):
            monkeypatch.setenv(name, folder)
        monkeypatch.setenv("DISPLAY", desktop.name)
        prefix = Path(shutil.which("monado-service")).resolve().parents[1]
        monkeypatch.setenv("XR_RUNTIME_JSON", str(prefix / "share/openxr/1/openxr_monado.json"))
        service = start("monado-service", **SIMULATED)
        probe.wait_for(Path(folder, "monado_comp_ipc").exists, "Monado", 20)
        yield service


def blade_columns(desktop):
    """Where each eye sees the red blade, in Monado's own window of both lenses."""
    red, green, blue = desktop.picture()[180:360, :640].astype(int).transpose(2, 0, 1)
    eyes = np.hsplit(red > 4 * np.maximum(green, blue) + 30, 2)
    return all(eye.sum() > 100 for eye in eyes) and [np.nonzero(eye)[1].mean() for eye in eyes]


@pytest.mark.skipif(
    not shutil.which("monado-service"), reason="no monado-service; Debian 13 has it"
)
def test_a_simulated_player_is_tracked_sees_in_stereo_and_feels(courtside, probe, desktop, monado):
    diagnostics, frames = probe.collect(topics.DIAGNOSTICS), probe.collect(topics.TF)
    joys = probe.collect(topics.JOY.of(1))
    game = courtside("launch", "table_tennis", "rig:=headset", "player2:=external")

    def reported(key):
        status = statuses(diagnostics).get("player1_render")
        return {pair.key: pair.value for pair in status.values}.get(key) if status else None

    probe.wait_for(lambda: reported("session") == "focused", "the session")
    assert "Simulated HMD" in reported("headset")
    both = probe.wait_for(lambda: [each for each in frames if len(each.transforms) == 2], "poses")
    places = {each.child_frame_id: each.transform.translation for each in both[-1].transforms}
    head, racquet = places["player1/head"], places["player1/racquet"]
    assert (head.x, head.y, head.z) == pytest.approx((0, 0, 1.6), abs=0.15)
    assert racquet.x > 0.4 and racquet.y < -0.1, "ahead, and on the right"

    left, right = probe.wait_for(lambda: blade_columns(desktop), "the racquet in both lenses")
    assert left - 5 > right > 160, "it is near, and on the right"
    assert probe.set("player1_render", roll_lock=True).successful

    pulse = JoyFeedback(type=JoyFeedback.TYPE_RUMBLE, intensity=0.7)
    probe.speak(topics.HAPTICS.of(1)).publish(pulse)
    probe.wait_for(lambda: reported("pulses per second"), "the runtime to take the pulse")

    # The simulated controllers have buttons, but no finger.
    probe.speak(topics.HEADSET_JOY.of(1)).publish(Joy(axes=[0.5, 1.0], buttons=[0, 1]))
    probe.wait_for(lambda: joys, "the press")
    assert (list(joys[0].axes), joys[0].buttons[PAUSE_BUTTON]) == ([0.5, 1.0], 1)
    assert blade_columns(desktop)

    monado.end()
    assert game.wait(30) != 0
    assert "the headset has failed" in game.output
    assert "Traceback" not in game.output


def test_a_missing_runtime_is_named(courtside, desktop):
    words = "launch", "table_tennis", "rig:=headset", "player2:=external"
    game = courtside(*words, DISPLAY=desktop.name, XR_RUNTIME_JSON="absent.json")
    assert game.wait(120) != 0
    assert "cannot reach an OpenXR runtime" in game.output
    assert "Traceback" not in game.output
