"""Cameras, body trackers and words, through the graph to a picture."""

import io
import re

import numpy as np
import PIL.Image
import pytest
from sensor_msgs.msg import CompressedImage
from std_msgs.msg import String
from std_srvs.srv import Trigger
from visualization_msgs.msg import Marker, MarkerArray

from courtside_core.body.skeleton import HANDS, JOINTS, KNEES
from courtside_ros import messages, topics
from courtside_ros.images import from_body_mesh, from_image
from test_bodies import BVH, T_POSE

RIG = """
player1:
  seat: external
  display: {window: false, poster: {topic: /call/compressed}}
  skeletons:
    - {type: azure_kinect, placement: {xyz: [2, 0, 1], rpy_deg: [0, 0, 180]}}
player2:
  seat: bot
  camera: {type: sr4000, placement: {}}
  more_cameras:
    left: {type: sr4000, placement: {xyz: [-1, 2.2, 1.3], rpy_deg: [0, 10, -60]}}
    right: {type: sr4000, placement: {xyz: [-1, -2.2, 1.3], rpy_deg: [0, 10, 60]}}
  skeletons: [{type: bvh, file: a.bvh}]
"""
AZURE = {26: "head", 27: "head"} | {
    number: f"{side}_{part}"
    for side, numbers in (("left", (5, 6, 7, 18, 19, 20)), ("right", (12, 13, 14, 22, 23, 24)))
    for number, part in zip(
        numbers, ("shoulder", "elbow", "hand", "hip", "knee", "foot"), strict=True
    )
}


def azure_markers(*bodies):
    """As that driver would see them from 2 m in front, 1 m up."""
    array = MarkerArray()
    for body, joints in enumerate(bodies, 1):
        for number, name in AZURE.items():
            x, y, z = joints[JOINTS.index(name)]
            array.markers.append(Marker(id=100 * body + number))
            array.markers[-1].pose.position = messages.to_point((y, 1 - z, 2 - x))
    return array


def test_bodies_words_and_a_poster_reach_the_other_player(courtside, probe, tmp_path):
    (tmp_path / "rig.yaml").write_text(RIG)
    (tmp_path / "a.bvh").write_text(BVH.replace("10 90 0 0 0 90 90 0", "0 90 0 0 0 0 0 0"))
    courtside("launch", "table_tennis", "rig:=rig.yaml")
    own, other = (probe.collect(topics.SKELETON.of(player)) for player in (1, 2))
    meshes = probe.collect(topics.BODY_MESH.of(2))
    tracker = probe.speak(topics.Topic("/body_tracking_data", MarkerArray, topics.reliable(5)))
    crowd = azure_markers(np.add(T_POSE, (-1, 2.5, 0)), T_POSE)
    probe.create_timer(0.05, lambda: tracker.publish(crowd))
    probe.wait_for(lambda: len(own) > 5 and len(other) > 5 and len(meshes) > 5, "bodies")
    assert messages.from_skeleton(own[-1]).joints[HANDS] == pytest.approx(T_POSE[HANDS], abs=0.02)
    assert messages.from_skeleton(other[-1]).joints[KNEES, 2] == pytest.approx(0.48, abs=0.03)
    points, triangles = from_body_mesh(meshes[-1])
    assert len(triangles) > 5000
    assert 1.4 < points[:, 2].max() < 1.9

    def checked():
        return re.findall(
            r"player2_depth\w*: \d+\.\d dB", probe.call("/player2/body/check", Trigger).message
        )

    assert len(probe.wait_for(checked, "a check of every camera")) == 3

    images = probe.collect(topics.EYE_IMAGE.of(1, "left"))

    def picture():
        return from_image(probe.wait_for(lambda: images, "a picture")[-1]).astype(int)

    jpeg = io.BytesIO()
    PIL.Image.new("RGB", (64, 48), (0, 255, 0)).save(jpeg, "JPEG")
    call = probe.speak(topics.Topic("/call/compressed", CompressedImage, topics.reliable(5)))
    probe.create_timer(0.2, lambda: call.publish(CompressedImage(data=jpeg.getvalue())))
    probe.wait_for(lambda: (picture()[:, :512, 1] - picture()[:, :512, 0] > 240).sum() > 3000, "it")
    table = picture()[-120:, 300:700].min(axis=2) > 180
    probe.speak(topics.CHAT.of(2)).publish(String(data="Well played, שלום"))
    probe.wait_for(
        lambda: ((picture()[-120:, 300:700].min(axis=2) > 180) & ~table).sum() > 500, "words"
    )
    PIL.Image.fromarray(from_image(images[-1])).save(tmp_path / "seen.png")
