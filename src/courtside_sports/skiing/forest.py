"""The firs beside the piste. Physics and the scene ask the same woods."""

from courtside_core.pose import Floats
from courtside_sports.outdoors.course import Course
from courtside_sports.outdoors.noise import swell
from courtside_sports.outdoors.trees import Woods
from courtside_sports.pictures import fade

VERGE_M = 3.0  # of deep snow, between the piste and the first trees
_ARENA_M = 45.0  # clear, past the finish


def forest(course: Course) -> Woods:
    edge_m = course.width_m / 2 + VERGE_M
    finish_x, finish_y, _ = course.route.at(course.route.length_m + _ARENA_M / 2)

    def density(x: Floats, y: Floats) -> Floats:
        beyond_m = course.route.distance_m(x, y, edge_m + 60) - edge_m
        is_clear = (beyond_m < 0) | ((x - finish_x) ** 2 + (y - finish_y) ** 2 < _ARENA_M**2)
        patches = fade(swell(x, y, 130.0, 5) + 0.15, 0.4)
        return ~is_clear * (0.55 * patches + 0.5 * (1 - fade(beyond_m - 8, 25.0)))

    return Woods(course.terrain, density, "snowy fir")
