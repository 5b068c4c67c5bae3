"""Courses, tracks and weather replies for the tests of the outdoor activities."""

import json
import threading
from contextlib import contextmanager
from datetime import datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest
from PIL import Image

from bench.reference.outdoors import fix_at, nobody
from courtside_core.clock import SECOND, to_ns
from courtside_core.state import BallState, Event
from courtside_core.vectors import ZERO

ON_EARTH = "start: {latitude: 47.37, longitude: 13.72}\n"
REPORT = {
    "coord": {"lon": 13.72, "lat": 47.37},
    "main": {"temp": -7.5, "humidity": 80, "pressure": 1021, "grnd_level": 850},
    "wind": {"speed": 4.0, "deg": 270},
    "clouds": {"all": 75},
    "snow": {"1h": 1.5},
}


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


def course_file(folder, text):
    (path := folder / "course.yaml").write_text(text)
    return str(path)


def plane(folder, degrees, more=""):
    """A course straight down 4 km of an even slope."""
    heights = np.tile(3000 - np.tan(np.radians(degrees)) * 50.0 * np.arange(90), (20, 1))
    Image.fromarray(heights.astype(np.float32)).save(folder / "plane.tif")
    ground = "height_map: {file: plane.tif, cell_m: 50}\nroute: [[100, 500], [4100, 500]]\n"
    return course_file(folder, ground + more)


def gpx(rows):
    """From rows of seconds, metres east and north, and a height."""
    points = []
    for seconds, east_m, north_m, height_m in rows:
        _, latitude, longitude, _ = fix_at(0, east_m, north_m)
        time = (datetime(2024, 2, 3, 10) + timedelta(seconds=float(seconds))).isoformat()
        points.append(
            f'<trkpt lat="{latitude:.8f}" lon="{longitude:.8f}">'
            f"<ele>{height_m:.2f}</ele><time>{time}Z</time></trkpt>\n"
        )
    opening = '<?xml version="1.0"?>\n<gpx version="1.1" xmlns="http://www.topografix.com/GPX/1/1">'
    return f"{opening}<trk><trkseg>\n{''.join(points)}</trkseg></trk></gpx>\n"


class Run:
    """A world alone, in which player 1 has set off and is told what to do."""

    def __init__(self, game, racers=(1,)):
        self.world, self.now_ns, self.events = game.world(), SECOND, []
        self.world.advance(self.now_ns, nobody)
        for number in racers:
            self.world.apply(Event(self.now_ns, "launch", ball=BallState(0, number, ZERO)))

    @property
    def racer(self):
        return self.world.race.racers[0]

    def go(self, seconds, order="", until=lambda: False):
        end_ns = self.now_ns + to_ns(seconds)
        while self.now_ns < end_ns and not until():
            self.world.apply(Event(self.now_ns, "order", 1, part=order))
            self.now_ns += SECOND // 10
            self.events += self.world.advance(self.now_ns, nobody)
        return self


@contextmanager
def weather_service(*replies):
    """On loopback. Gives its address and the paths asked for; the last reply is repeated."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, body = replies[min(len(asked), len(replies) - 1)]
            asked.append(self.path)
            self.send_response(status)
            self.end_headers()
            self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

        def log_message(self, *_): ...

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/weather", asked
        finally:
            server.shutdown()
