from playwright.sync_api import expect

from courtside_ros import topics
from test_console import address, open_page, press  # noqa: F401

PITCH = "start: {latitude: 48, longitude: 0}\nholes: [{par: 3, line: [[0, 0], [0, 60]]}]"


def test_a_phone_reports_its_ball_and_then_a_bot_swings(courtside, probe, open_page, tmp_path):  # noqa: F811
    (tmp_path / "pitch.yaml").write_text(PITCH)
    arguments = "rig:=external", "course:=pitch.yaml", "outdoor1:=live", "player2:=bot"
    graph, contacts = courtside("launch", "golf", *arguments), probe.collect(topics.BALL_CONTACTS)
    phone = open_page(address(graph, probe) + "phone", width=390)
    phone.context.grant_permissions(["geolocation"])
    phone.context.set_geolocation({"latitude": 48.0005, "longitude": 0, "accuracy": 3})
    press(phone, "Share my position as Player 1")
    expect(phone.locator("#way")).to_have_text("The ball to play is 56 m to the south")
    expect(phone.locator("#buttons")).to_contain_text("It is lost")
    phone.screenshot(path=tmp_path / "phone.png")
    press(phone, "My ball is here")
    stroke = probe.wait_for(lambda: contacts, "the bot's stroke")[0]
    assert (stroke.player, stroke.surface, stroke.part) == (2, "racquet", "wedge")
    assert stroke.velocity.y > 0, "towards the pin"
    assert graph.interrupt() == 0
