from pathlib import Path

import pytest

from courtside_core.errors import CourtsideError
from courtside_core.rig.camera import Camera
from courtside_sports.game import Game


def load(folder, camera):
    (folder / "rig.yaml").write_text(f"player1:\n  seat: external\n  camera: {{{camera}}}")
    return Game.load("table_tennis", folder / "rig.yaml").rig.player1.camera


@pytest.mark.parametrize(
    ("camera", "message"),
    [
        ("depth_topic: /d", "info_topic: this is required for type: images"),
        ("cloud_topic: /c", "cloud_topic: this is for type: cloud, not images"),
        ("type: SR4000", "give either placement"),
        ("type: sr4000, frame: a, modulation_mhz: 20", "14.5, 15, 15.5, 29, 30, 31"),
        ("type: sr4000, frame: a, integration_time_ms: 30", "25.8"),
        ("type: cloud, cloud_topic: /c, volume_max: [-2, 1, 1]", "must exceed volume_min"),
    ],
)
def test_a_bad_camera_is_told_why(tmp_path, camera, message):
    with pytest.raises(CourtsideError, match=f"line 3: player1.camera.*{message}"):
        load(tmp_path, camera)


def test_files_are_found_beside_the_rig(tmp_path):
    assert load(tmp_path, "type: file, file: a.dat, frame: a").file == tmp_path / "a.dat"


def test_the_manual_describes_every_key():
    manual = (Path(__file__).parents[1] / "docs/cameras.md").read_text()
    assert [key for key in Camera.model_fields if f"`{key}`" not in manual] == []
