"""Skiing from foot plates on a serial line, and jogging against a phone, on a running graph."""

import json
import math
import re
import select
import socket
import ssl
from contextlib import closing
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import Request, urlopen

import pytest
from flask import Blueprint
from playwright.sync_api import expect
from sensor_msgs.msg import Joy, Temperature

from bench.reference.outdoors import fix_at
from console_node.server import Server, make_app
from courtside_devices.foot_plates import BAUD, to_line
from courtside_devices.virtual_line import VirtualLine
from courtside_ros import topics
from outdoor_samples import ON_EARTH, REPORT, course_file, weather_service
from probe import statuses
from test_console import address, open_page, press  # noqa: F401

RIG = """
activities:
  skiing:
    course: course.yaml
    rivals: 1
    weather_stations: {mast: {xy: [5, 0]}}
"""


def test_a_skier_on_foot_plates_races_in_measured_weather(courtside, probe, tmp_path):
    course_file(tmp_path, "slope: {length_m: 60, steepness_deg: 35}\nwidth_m: 200\n" + ON_EARTH)
    (tmp_path / "rig.yaml").write_text(RIG)
    line, heard, sent = VirtualLine(tmp_path / "plates", BAUD), bytearray(), [[0] * 9]

    def stand():
        line.send(to_line("P", sent[-1]), 0)
        line.deliver(2**61)
        if select.select([line], [], [], 0)[0]:
            heard.extend(line.read())

    probe.create_timer(0.02, stand)
    states, worlds = probe.collect(topics.MATCH_STATE), probe.collect(topics.WORLD_STATE)
    with weather_service((200, REPORT | {"clouds": {"all": 900}})) as (url, _):
        graph = courtside(
            *("launch", "skiing", "rig:=rig.yaml", "plates1:=plates", "record:=bag"),
            COURTSIDE_OPENWEATHERMAP_KEY="0123secret",
            COURTSIDE_OPENWEATHERMAP_URL=url,
        )
        probe.wait_for(lambda: "OpenWeatherMap: cloud should be" in graph.output, "its refusal")
    mast, pad = probe.speak(topics.TEMPERATURE.at("mast")), probe.speak(topics.GAMEPAD.of(1))

    def is_heeded():
        mast.publish(Temperature(temperature=-11.0))
        pad.publish(Joy(axes=[math.nan, 0.0], buttons=[0]))
        weather = worlds and json.loads(worlds[-1].condition)["weather"]
        return weather and weather[0] == -11 and "/player1/gamepad: value 1" in graph.output

    probe.wait_for(is_heeded, "the weather, and the refusal of the gamepad")
    diagnostics = probe.collect(topics.DIAGNOSTICS)

    def is_recording():
        status = statuses(diagnostics).get("recorder")
        values = {pair.key: pair.value for pair in status.values} if status else {}
        return float(values.get("messages per second", 0)) > 20

    probe.wait_for(is_recording, "the recorder to hear physics")
    sent.append([130] * 6 + [0] * 3)
    probe.wait_for(lambda: states and states[-1].phase in ("race", "over"), "the start")
    sent.append([220] * 3 + [40] * 3 + [0, 0, 20])
    probe.wait_for(lambda: to_line("B", [100]) in heard, "the brake")
    probe.wait_for(lambda: states[-1].phase == "over", "the result")
    assert re.search(r"\d\. Player 1  0:0", states[-1].call)
    assert graph.interrupt() == 0
    line.close()
    assert "0123secret" not in graph.output
    again = courtside("resimulate", "bag", "--check")
    assert again.wait(120) == 0
    assert "6 of 6 recorded contacts came again" in again.output


def test_a_phone_is_led_to_the_start_of_a_run(courtside, probe, open_page, tmp_path):  # noqa: F811
    course = course_file(tmp_path, "route: [[0, 0], [200, 0], [200, 150]]\n" + ON_EARTH)
    graph = courtside("launch", "jogging", "rig:=external", f"course:={course}", "outdoor2:=live")
    fixes = probe.collect(topics.FIX.of(2))
    phone = open_page(address(graph, probe) + "phone", width=390)
    phone.context.grant_permissions(["geolocation"])

    def walk_to(east_m, north_m):
        _, latitude, longitude, _ = fix_at(0, east_m, north_m)
        phone.context.set_geolocation({"latitude": latitude, "longitude": longitude, "accuracy": 9})

    walk_to(-120, 160)
    press(phone, "Share my position as Player 2")
    expect(phone.locator("#way")).to_have_text("The start is 200 m to the south-east")
    phone.screenshot(path=tmp_path / "way.png")
    walk_to(-3, 0)
    expect(phone.locator("#standings")).to_contain_text("Player 2")
    assert probe.wait_for(lambda: fixes, "a fix")[-1].latitude == pytest.approx(47.37, abs=0.01)
    console = open_page(address(graph, probe))
    expect(console.locator("#standings")).to_contain_text("Rival 2")


def test_phones_are_served_over_https_behind_a_token():
    pages, trusting = Blueprint("race", __name__), ssl._create_unverified_context()
    pages.post("/api/fix")(lambda: {"spot": [0, 0]})
    server = Server(make_app([pages], ["127.0.0.1"], "word"), "127.0.0.1", 0, is_encrypted=True)

    def post(token):
        headers = {"Content-Type": "application/json", "Origin": server.url.rstrip("/")}
        with urlopen(
            Request(f"{server.url}api/fix?token={token}", b"{}", headers),
            None,
            60,
            context=trusting,
        ) as reply:
            return json.load(reply)

    with closing(server), socket.create_connection(urlsplit(server.url).netloc.split(":")):
        assert server.url.startswith("https://")
        assert post("word") == {"spot": [0, 0]}  # though another phone has stalled
        with pytest.raises(HTTPError, match="403"):
            post("guess")
