"""The console's guard and meters, and the tracker's impairment, each alone."""

import socket
import urllib.request

import numpy as np
import pytest
from flask import Blueprint

from console_node.meter import Meter
from console_node.server import LOCAL_NAMES, LOOPBACK, Server, make_app
from courtside_core.clock import MS, SECOND
from courtside_core.pose import Pose, Transform
from tracker_node.impairment import Impairment

HERE = "http://localhost:8750"


@pytest.fixture
def pages():
    pages = Blueprint("pages", __name__)
    pages.route("/", methods=["GET", "POST"])(lambda: "obeyed")
    return pages


@pytest.mark.parametrize(
    ("request_", "status"),
    [
        ({"json": {}}, 200),
        ({"json": {}, "headers": {"Origin": HERE, "Sec-Fetch-Site": "same-origin"}}, 200),
        ({"json": {}, "headers": {"Origin": "http://localhost:9999"}}, 403),
        ({"json": {}, "headers": {"Origin": "null"}}, 403),
        ({"json": {}, "headers": {"Sec-Fetch-Site": "cross-site"}}, 403),
        ({"json": {}, "base_url": "http://rebound.example:8750"}, 403),
        ({"data": "{}", "content_type": "text/plain"}, 415),
    ],
)
def test_only_the_consoles_own_page_or_a_local_script_drives_it(pages, request_, status):
    reply = make_app([pages], LOCAL_NAMES).test_client().post("/", **{"base_url": HERE} | request_)
    assert reply.status_code == status
    assert "frame-ancestors 'none'" in reply.headers["Content-Security-Policy"]


def test_opened_wider_it_needs_the_token_once(pages):
    browser = make_app([pages], ["localhost"], "abc").test_client()
    for path in ("/", "/?token=abd", "/?token=é", "/static/console.js"):
        assert browser.get(path).status_code == 403
    assert browser.post("/", json={}).status_code == 403
    assert browser.get("/?token=abc").location == "/"
    assert browser.post("/", json={}).text == "obeyed"


def test_a_taken_port_gives_way_to_a_free_one(pages):
    with socket.create_server((LOOPBACK, 0)) as taken:
        port = taken.getsockname()[1]
        server = Server(make_app([pages], LOCAL_NAMES), LOOPBACK, port)
        assert str(port) not in server.url
        assert urllib.request.urlopen(server.url, timeout=10).read() == b"obeyed"
    server.close()
    with pytest.raises(OSError, match="refused"):
        urllib.request.urlopen(server.url, timeout=10)


def tracked_through(impairment, seconds):
    """A meter behind the impairment, on a tracker of 100 Hz."""
    meter = Meter()
    for now_ns in range(SECOND, (1 + seconds) * SECOND + 1, 10 * MS):
        impairment.take(now_ns, [Transform(now_ns, "station", "racquet", Pose())])
        for transform in impairment.release(now_ns):
            meter.note(transform.stamp_ns, now_ns)
    return meter


@pytest.mark.parametrize(("hidden", "seen_ms"), [(False, 300), (True, 0)])
def test_delay_shows_as_latency_unless_hidden_and_is_no_loss(hidden, seen_ms):
    meter = tracked_through(Impairment(np.random.default_rng(0), 300, hidden), 3)
    assert meter.latency_ms(2 * SECOND, 4 * SECOND) == seen_ms
    assert meter.lost_ms(2 * SECOND, 4 * SECOND, 4 * SECOND) == 0


@pytest.mark.parametrize("percent", [0, 25, 100])
def test_dropout_takes_its_share_of_the_time(percent):
    meter = tracked_through(Impairment(np.random.default_rng(0), dropout_percent=percent), 300)
    lost_ms = meter.lost_ms(SECOND, 301 * SECOND, 301 * SECOND)
    assert lost_ms / 3000 == pytest.approx(percent, rel=0.1)


def test_only_the_part_of_a_gap_inside_a_trial_is_its_loss():
    meter = Meter()
    for stamp_ms in (*range(0, 101, 10), *range(400, 901, 10)):
        meter.note(stamp_ms * MS, stamp_ms * MS)
    assert meter.lost_ms(250 * MS, 1000 * MS, 1000 * MS) == 150 + 100
