"""How the weather looks: the sky, the light, the haze, and what falls."""

import math
from functools import cache, lru_cache, partial

import numpy as np

from courtside_core.clock import SECOND
from courtside_core.pose import Floats, Pose
from courtside_core.scene import Colour, Geometry, Haze, Item, Paint, Pixels
from courtside_core.shapes import sheet
from courtside_core.vectors import Vec3, clamp, lerp, scale, unit
from courtside_sports.outdoors.noise import swell
from courtside_sports.outdoors.weather import Weather
from courtside_sports.pictures import fade, tinted, to_pixels

TO_SUN = unit((0.35, -0.75, 0.56))
_SUNLIGHT, _SKYLIGHT = np.array([0.52, 0.44, 0.29]), np.array([0.64, 0.7, 0.82])
_RADIUS_M = 4600.0
_LOWEST_RAD = -0.5
_MOST_DROPS, _SHOWER_M = 2400, 16.0  # in a cube of that side, about the eye


def sunlit(colours: Floats, normals: Floats) -> Floats:
    """Warm towards the sun, and blue in the shade."""
    facing = np.maximum(normals @ TO_SUN, 0.0)[..., None]
    return colours * np.minimum(_SKYLIGHT + facing * _SUNLIGHT, 1.05)


@lru_cache(maxsize=8)
def ground_paint(weather: Weather) -> Paint:
    """For whatever is `sunlit`."""
    eighths = _eighths(weather)
    tint = scale(lerp((1.0, 1.0, 1.0), (0.9, 0.89, 0.88), _gloom(eighths)), _daylight(weather))
    sight_m = 3200 / (1 + 2 * _gloom(eighths) + 2 * weather.snow_mm_h + 0.4 * weather.rain_mm_h)
    haze = Haze(scale(_horizon(eighths), _daylight(weather)), max(sight_m, 60.0))
    return Paint(tint, lit=False, haze=haze)


def sky(eye: Vec3, weather: Weather, stamp_ns: int) -> list[Item]:
    """List it after the ground, which then spares its pixels."""
    light = _daylight(weather)
    picture = _picture_for(_eighths(weather))
    paint = Paint((light,) * 3, picture, tints=light < 1, lit=False, is_soft=True)
    dome = Item("sky", _dome(), (_RADIUS_M,) * 3, Pose(eye), paint, encloses=True)
    return [*_shower(eye, weather, stamp_ns), dome]


def _eighths(weather: Weather) -> int:
    return round(8 * weather.cloud)


def _gloom(eighths: int) -> float:
    return clamp((eighths - 4) / 4, 0.0, 1.0)


def _daylight(weather: Weather) -> float:
    """Eyes adapt, so only dusk is darker, and night is still fit to play in."""
    return clamp(0.25 * math.log10(weather.illuminance_lx + 1), 0.5, 1.0)


def _horizon(eighths: int) -> Colour:
    return lerp((0.72, 0.83, 0.95), (0.78, 0.8, 0.83), _gloom(eighths))


@cache
def _picture_for(eighths: int) -> "partial[Pixels]":
    return partial(_picture, eighths)


def _directions(columns: int, rows: int) -> Floats:
    """From the zenith down, with more rows near the horizon."""
    pitch = _LOWEST_RAD + (np.pi / 2 - _LOWEST_RAD) * np.linspace(1, 0, rows) ** 1.5
    yaw, pitch = np.meshgrid(np.linspace(np.pi, -np.pi, columns), pitch)
    return np.dstack([np.cos(yaw) * np.cos(pitch), np.sin(yaw) * np.cos(pitch), np.sin(pitch)])


@cache
def _dome() -> Geometry:
    ways = _directions(25, 13)
    places = np.dstack(np.meshgrid(np.linspace(0, 1, 25), np.linspace(0, 1, 13)))
    dome = sheet(ways, -ways, places, (1.0, 1.0, 1.0))
    return Geometry(dome.vertices, dome.triangles, fleeting=True)


def _picture(eighths: int) -> Pixels:
    ways, gloom = _directions(768, 192), _gloom(eighths)
    up = np.maximum(ways[..., 2], 0.0)
    high = 1 - np.exp(-3.5 * up)
    picture = tinted(high, (0.2, 0.45, 0.86)) + tinted(1 - high, _horizon(eighths))
    from_sun = np.arccos((ways @ TO_SUN).clip(-1, 1))
    glare = 1 - fade(from_sun - 0.03, 0.025) + 0.45 * np.exp(-from_sun / 0.16)
    picture = np.minimum(picture + tinted(glare, (1.0, 0.85, 0.55)), 1.0)
    picture += gloom**2 * (_horizon(eighths) - picture)

    x, y = ways[..., 0] / (up + 0.22), ways[..., 1] / (up + 0.22)  # on a level layer
    depth = swell(x, y, 0.7, 11, octaves=5) + 0.13 * (eighths - 4.2) + 0.45 * (eighths == 8)
    cover = (fade(depth, 0.22) * fade(up, 0.09 + 0.5 * gloom**2))[..., None] * (eighths > 0)
    cloud = tinted(1 - 0.1 * gloom - 0.2 * fade(depth - 0.15, 0.9), (0.98, 0.99, 1.0))
    return to_pixels(picture + cover * (cloud - picture))


def _shower(eye: Vec3, weather: Weather, stamp_ns: int) -> list[Item]:
    """Drops that keep their places in the air as the eye moves through them."""
    count = round(_MOST_DROPS * min(math.sqrt(weather.precipitation_mm_h / 4), 1.0))
    if not count:
        return []
    is_snow = weather.snow_mm_h > 0
    velocity = np.add(weather.wind_m_s, (0.0, 0.0, -1.2 if is_snow else -7.0))
    seconds = stamp_ns % (3600 * SECOND) / SECOND
    drops = (_drops()[:count] + velocity * seconds - eye) % _SHOWER_M - _SHOWER_M / 2
    drops = drops[np.linalg.norm(drops, axis=1) > 2.2]
    along = np.array(unit(tuple(velocity.tolist()))) * (0.035 if is_snow else 0.45)
    across = np.cross(drops, along)
    across *= (0.018 if is_snow else 0.006) / (np.linalg.norm(across, axis=1, keepdims=True) + 1e-9)
    vertices = np.ones((len(drops), 3, 11), np.float32)
    vertices[..., :3] = np.stack([drops + across, drops - across, drops - along], axis=1)
    triangles = np.arange(3 * len(drops), dtype=np.uint32).reshape(-1, 3)
    shape = Geometry(vertices.reshape(-1, 11), triangles, fleeting=True)
    paint = Paint((1.0, 1.0, 1.0) if is_snow else (0.74, 0.79, 0.86), lit=False)
    return [Item("shower", shape, (1, 1, 1), Pose(eye), paint, encloses=True)]


@cache
def _drops() -> Floats:
    return np.random.default_rng(3).uniform(0, _SHOWER_M, (_MOST_DROPS, 3))
