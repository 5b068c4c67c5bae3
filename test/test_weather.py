"""The weather's sources, and what it does."""

import numpy as np
import pytest

from courtside_core.clock import SECOND
from courtside_core.errors import CourtsideError
from courtside_devices.open_weather_map import current_weather
from courtside_sports.outdoors.sky import ground_paint, sky
from courtside_sports.outdoors.weather import STALE_NS, Observations, Weather
from outdoor_samples import REPORT, weather_service

KEY = "0123secret"


@pytest.mark.parametrize(
    ("celsius", "humidity", "pascals", "tabled"),
    [(15, 0, 101_325, 1.225), (2, 0, 79_495, 1.0065), (30, 1, 101_325, 1.146)],
)
def test_air_density_matches_the_tables(celsius, humidity, pascals, tabled):
    assert Weather(celsius, humidity, pascals).air_density_kg_m3 == pytest.approx(tabled, abs=1e-3)


def test_readings_are_fused_by_the_inverse_square_of_their_distance():
    heard = Observations(Weather(cloud=0.1))
    heard.add("near", 0, (100.0, 0.0), {"temperature_c": 10.0})
    heard.add("far", SECOND, (0.0, -200.0), {"temperature_c": 0.0, "humidity": 0.9})
    fused = heard.at((0.0, 0.0), SECOND)
    assert (fused.temperature_c, fused.humidity, fused.cloud) == pytest.approx((8.0, 0.9, 0.1))
    assert heard.at((100.0, 0.0), SECOND).temperature_c == pytest.approx(10.0, abs=0.001)
    assert heard.at((0.0, 0.0), STALE_NS).temperature_c == 0.0


@pytest.mark.parametrize("celsius", [float("nan"), float("inf"), 288.15])
def test_an_impossible_reading_is_refused_and_changes_nothing(celsius):
    heard = Observations(Weather())
    with pytest.raises(CourtsideError, match="temperature_c should be from -90 to 60"):
        heard.add("mast", 0, (0.0, 0.0), {"cloud": 1.0, "temperature_c": celsius})
    assert heard.at((0.0, 0.0), 0) == Weather()
    assert Weather.from_words(Weather(celsius).words) is None


def test_openweathermap_gives_the_wind_by_where_it_comes_from():
    with weather_service((200, REPORT)) as (url, asked):
        latitude, longitude, readings = current_weather(url, KEY, 47.37123, 13.72456)
    assert asked == [f"/weather?lat=47.37&lon=13.72&units=metric&appid={KEY}"]
    assert (latitude, longitude) == (47.37, 13.72)
    assert Weather(**readings)[:7] == pytest.approx((-7.5, 0.8, 85_000, 0.75, 1.5, 4.0, 0.0))


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ((401, {"cod": 401}), "401: the key is wrong"),
        ((200, f"<html>no {KEY}</html>".encode()), "not a weather report: Invalid JSON"),
        ((200, b""), "not a weather report"),
        ((200, REPORT | {"main": {"temp": "mild"}}), "main: temp: should be a valid number"),
        ((200, REPORT | {"wind": {"deg": float("nan")}}), "wind: deg: should be a finite"),
        ((200, b" " * 100_001), "larger than the limit"),
    ],
    ids=range(6),
)
def test_a_broken_reply_is_refused_without_showing_the_key(reply, reason):
    with weather_service(reply) as (url, _), pytest.raises(CourtsideError, match=reason) as refusal:
        current_weather(url, KEY, 47.0, 13.0)
    assert KEY not in str(refusal.value)


def test_the_weather_shows():
    def looks(outlook):
        *showers, dome = sky((0.0, 0.0, 0.0), weather := Weather.of(outlook), SECOND)
        red, _, blue = dome.paint.picture()[:60].mean(axis=(0, 1))
        drops = [np.ptp(s.shape.vertices[:3, 2]) for s in showers]
        return blue - red, ground_paint(weather).haze.sight_m, drops

    sun, rain, snow = map(looks, ("sun", "rain", "snow"))
    assert sun[0] > 60 > 20 > rain[0]
    assert sun[1] > 2 * rain[1] > 2 * snow[1]
    assert not sun[2]
    assert rain[2][0] > 5 * snow[2][0]
