"""The map of a race, and the page that makes a phone an outdoor player's receiver."""

import json
from functools import cache
from typing import Any

import numpy as np
from flask import Blueprint, abort, current_app, request
from pydantic import Field
from sensor_msgs.msg import NavSatFix, NavSatStatus

from console_node.attention import Attention
from courtside_ros import messages, topics
from courtside_ros.node import Node
from courtside_sports.outdoors.course import Course
from courtside_sports.outdoors.globe import Place
from courtside_sports.outdoors.race import Racer, clock_text, colour_of, race_in

_MOST_POINTS = 1000
_RADIUS_IN_SIGMAS = 2.45  # a browser's accuracy is the radius that holds 95% of its fixes


class _Position(Place):
    player: int
    accuracy_m: float = Field(gt=0.0, lt=1e5)


def race_pages(node: Node, attention: Attention) -> Blueprint:
    """It changes nothing but a live player's fix, so a phone may have it without the rest."""
    pages, settings, rig = Blueprint("race", __name__), node.game.settings, node.game.rig
    course: Course = settings.laid_out
    receivers = {n: node.publisher(topics.FIX.of(n)) for n in settings.live_players}

    @pages.get("/phone")
    def phone() -> Any:
        if not receivers:
            abort(404, "nobody is outdoors; launch with outdoor2:=live")
        return current_app.send_static_file("phone.html")

    @pages.get("/api/course")
    @cache
    def plan() -> Any:
        route = course.route
        along_m = np.linspace(0, route.length_m, min(_MOST_POINTS, len(route.points))).tolist()
        marks = [
            {"kind": kind, "ends": [route.at(at_m, left_m + s * width_m / 2)[:2] for s in (-1, 1)]}
            for at_m, kind, _, left_m, width_m in course.marks
        ]
        return {
            "route": np.round([route.at(m)[:2] for m in along_m], 1).tolist(),
            "width_m": course.width_m,
            "marks": marks,
            "outdoors": {n: rig.with_names(f"Player {n}") for n in receivers},
        }

    @pages.get("/api/race")
    def standing() -> Any:
        world, match = attention.watch().latest()
        call = rig.with_names(match.call or match.title)
        if not (race := race_in(world, Racer)):
            return {"phase": match.phase, "call": call, "weather": "", "racers": []}
        spots, whole = race.spots(node.now_ns()), json.loads(world.condition)["racers"]
        racers = [
            whole[race.racers.index(racer)]
            | {"name": rig.with_names(racer.name), "colour": colour_of(racer.number)}
            | {"time": clock_text(racer.time_s), "spot": spots.get(racer.number, (0, 0))}
            for racer in race.entrants
        ]
        return {
            "phase": match.phase,
            "call": call,
            "weather": race.weather.summary,
            "racers": racers,
        }

    @pages.post("/api/fix")
    def fix() -> Any:
        given = _Position.model_validate(request.json)
        if given.player not in receivers or not course.start:
            abort(404, f"player {given.player} is not outdoors")
        variance = (given.accuracy_m / _RADIUS_IN_SIGMAS) ** 2
        message = NavSatFix(
            header=messages.to_header(node.now_ns(), "phone"),
            status=NavSatStatus(status=NavSatStatus.STATUS_FIX),
            latitude=given.latitude,
            longitude=given.longitude,
            altitude=np.nan,
            position_covariance=(variance * np.eye(3)).ravel(),
            position_covariance_type=NavSatFix.COVARIANCE_TYPE_APPROXIMATED,
        )
        receivers[given.player].publish(message)
        return {"spot": course.start.metres_to(given.latitude, given.longitude).tolist()}

    return pages
