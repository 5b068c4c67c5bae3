import numpy as np

from courtside_core.room import from_words
from courtside_ros import topics
from courtside_ros.images import from_image


def test_a_bot_takes_the_linkage_in_the_picture_of_a_camera_that_found_its_marker(courtside, probe):
    contacts, journal, tf = map(probe.collect, (topics.BALL_CONTACTS, topics.JOURNAL, topics.TF))
    graph = courtside("launch", "workbench", "player2:=external", "calibration:=none")
    probe.wait_for(lambda: any(each.surface == "grab" for each in contacts), "a grasp")
    assert "world/crank" in {link.child_frame_id for message in tf for link in message.transforms}

    def has_found_the_carton():
        rooms = (from_words(entry.subject) for entry in journal if entry.kind == "room")
        return any(abs(block.top - 1110) < 20 for room in rooms for block in room)

    def shows_the_coupler_and_the_wall():
        red, green, _ = np.moveaxis(from_image(pictures[-1]).astype(int), 2, 0)
        return (green > 2 * red + 20).sum() > 1000 and (red > green + 30).mean() > 0.3

    probe.wait_for(has_found_the_carton, "the room")
    pictures = probe.collect(topics.EYE_IMAGE.of(1, "left"))
    probe.wait_for(lambda: pictures and shows_the_coupler_and_the_wall(), "the picture")
    assert graph.interrupt() == 0
