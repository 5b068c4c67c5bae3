"""The map of a course, and the page that makes a phone an outdoor player's receiver."""

from functools import cache
from typing import Any

import numpy as np
from flask import Blueprint, abort, current_app, request
from pydantic import Field
from sensor_msgs.msg import NavSatFix, NavSatStatus

from console_node.attention import Attention
from courtside_core.documents import Section
from courtside_core.state import Event
from courtside_ros import messages, topics
from courtside_ros.node import Node
from courtside_sports.outdoors.globe import Place

_RADIUS_IN_SIGMAS = 2.45  # a browser's accuracy is the radius that holds 95% of its fixes


class _Position(Place):
    player: int
    accuracy_m: float = Field(gt=0.0, lt=1e5)


class _Press(Section):
    player: int
    button: int


def race_pages(node: Node, attention: Attention) -> Blueprint:
    """It changes nothing but what a live player says, so a phone may have it without the rest."""
    pages, settings, rig = Blueprint("race", __name__), node.game.settings, node.game.rig
    board, commands = node.game.board(), node.publisher(topics.COMMANDS)
    receivers = {n: node.publisher(topics.FIX.of(n)) for n in settings.live_players}

    @pages.get("/phone")
    def phone() -> Any:
        if not receivers:
            abort(404, "nobody is outdoors; launch with outdoor2:=live")
        return current_app.send_static_file("phone.html")

    @pages.get("/api/course")
    @cache
    def plan() -> Any:
        return board.plan() | {"outdoors": {n: rig.with_names(f"Player {n}") for n in receivers}}

    @pages.get("/api/race")
    def standing() -> Any:
        world, match = attention.watch().latest()
        call = rig.with_names(match.call or match.title)
        bare = {"phase": match.phase, "call": call, "weather": "", "racers": []}
        return bare | board.standing(world, match, node.now_ns())

    @pages.post("/api/press")
    def press() -> Any:
        given = _Press.model_validate(request.json)
        offered = standing().get("buttons", {}).get(given.player, [])
        if given.player not in receivers or all(given.button != b["button"] for b in offered):
            abort(409, "that is not being asked now")
        commands.publish(messages.to_event(Event(0, "press", given.player, str(given.button))))
        return {}

    @pages.post("/api/fix")
    def fix() -> Any:
        given = _Position.model_validate(request.json)
        if given.player not in receivers or not board.start:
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
        return {"spot": board.start.metres_to(given.latitude, given.longitude).tolist()}

    return pages
