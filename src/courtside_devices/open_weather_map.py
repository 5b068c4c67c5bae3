"""The current weather from OpenWeatherMap. The key appears in no message, log or bag."""

import math
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import urlopen

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from courtside_core.documents import explain
from courtside_core.errors import CourtsideError

URL = "https://api.openweathermap.org/data/2.5/weather"
LARGEST_REPLY_BYTES = 100_000
_PATIENCE_S = 5.0
_HINTS = {401: ": the key is wrong, or not yet active", 429: ": the key has been used too often"}


class _Part(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)


class _Place(_Part):
    lat: float = Field(ge=-90.0, le=90.0)
    lon: float = Field(ge=-180.0, le=180.0)


class _Air(_Part):
    temp: float
    humidity: float
    pressure: float
    grnd_level: float | None = None


class _Wind(_Part):
    speed: float = 0.0
    deg: float = 0.0


class _Reply(_Part):
    coord: _Place
    main: _Air
    wind: _Wind = _Wind()
    clouds: dict[str, float] = {}
    rain: dict[str, float] = {}
    snow: dict[str, float] = {}


def current_weather(
    url: str, key: str, latitude: float, longitude: float
) -> tuple[float, float, dict[str, float]]:
    """The latitude and longitude that it is for, and the readings. It asks to about a kilometre."""
    query = {"lat": f"{latitude:.2f}", "lon": f"{longitude:.2f}", "units": "metric", "appid": key}
    try:
        with urlopen(f"{url}?{urlencode(query)}", timeout=_PATIENCE_S) as response:
            text = response.read(LARGEST_REPLY_BYTES + 1)
    except HTTPError as error:
        raise CourtsideError(f"it answered {error.code}{_HINTS.get(error.code, '')}") from None
    except (OSError, HTTPException, ValueError) as error:
        reason = str(getattr(error, "reason", error)).replace(key, "KEY")
        raise CourtsideError(f"it cannot be reached: {reason:.120}") from None
    if len(text) > LARGEST_REPLY_BYTES:
        raise CourtsideError(f"its reply is larger than the limit of {LARGEST_REPLY_BYTES} bytes")
    try:
        reply = _Reply.model_validate_json(text.replace(key.encode(), b"KEY"))
    except ValidationError as error:
        keys, reason = explain(error)
        where = "".join(f"{each}: " for each in keys)
        raise CourtsideError(f"its reply is not a weather report: {where}{reason}") from None
    comes_from = math.radians(reply.wind.deg)
    readings = {
        "temperature_c": reply.main.temp,
        "humidity": reply.main.humidity / 100,
        "pressure_pa": 100 * (reply.main.grnd_level or reply.main.pressure),
        "cloud": reply.clouds.get("all", 0.0) / 100,
        "precipitation_mm_h": reply.rain.get("1h", 0.0) + reply.snow.get("1h", 0.0),
        "wind_east_m_s": -reply.wind.speed * math.sin(comes_from),
        "wind_north_m_s": -reply.wind.speed * math.cos(comes_from),
    }
    return reply.coord.lat, reply.coord.lon, readings
