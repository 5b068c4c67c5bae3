"""The operator's page: the live view, each node's health, and the controls."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from itertools import product
from typing import Any

import numpy as np
from flask import Blueprint, abort, current_app, request
from pydantic import StrictBool
from std_srvs.srv import SetBool, Trigger

from console_node.attention import Attention
from console_node.remote import Remote
from courtside_core.documents import Section
from courtside_core.errors import CourtsideError
from courtside_core.names import ARENA, PLAYERS
from courtside_core.scene import Item
from courtside_core.state import REQUESTS
from courtside_ros import topics
from courtside_ros.arguments import Launch
from courtside_ros.graph import describe_nodes
from courtside_sports.game import Game

_ADJUSTABLE = ("referee_node", "render_node", "tracker_node")
_UNIT_CUBE = np.array(list(product((-0.5, 0.5), repeat=3)))
_OR = r", | or | \| "
_CHOICES = re.compile(rf"(?:^|\. )(\w+(?:(?:{_OR})\w+)+)(?:\.$| \(|$)")  # as its last sentence

Lock = Callable[[str], str]  # why the parameter of this name, or "record", may not change now


class _Change(Section):
    node: str
    name: str
    value: Any


class _Recording(Section):
    on: StrictBool


def operator_pages(launch: Launch, attention: Attention, remote: Remote, lock: Lock) -> Blueprint:
    pages, nodes = Blueprint("operator", __name__), describe_nodes(launch)
    adjustable = [n.name for kind in _ADJUSTABLE for n in nodes if n.executable == kind]

    @pages.get("/")
    def page() -> Any:
        return current_app.send_static_file("console.html")

    @pages.get("/api/court")
    @cache
    def court() -> Any:
        return _court(launch.game) | {"has_study": bool(launch.arguments.study)}

    @pages.get("/api/view")
    def view() -> Any:
        return attention.watch().view()

    @pages.get("/api/health")
    def health() -> Any:
        watch = attention.watch()
        return {
            "nodes": watch.health([node.name for node in nodes]),
            "players": watch.recent_quality(),
            "recording": watch.of("recorder").get("recording to", "nothing"),
            "record_lock": lock("record"),
        }

    @pages.get("/api/parameters")
    def parameters() -> Any:
        found, watch = [], attention.watch()
        for node in filter(watch.of, adjustable):
            with suppress(CourtsideError):  # its health says so
                about, values = remote.descriptors(node), remote.values(node)
                if "mode" in values:  # players change it by the menu too
                    values["mode"] = watch.view()["match"]["mode"]
                found += [
                    {"node": node, "value": value, "lock": lock(name), **_control(about[name])}
                    for name, value in values.items()
                ]
        return found

    @pages.post("/api/parameters")
    def change() -> Any:
        wanted = _Change.model_validate(request.json)
        if wanted.node not in adjustable:
            abort(404, f"the nodes with controls are {', '.join(adjustable)}")
        if reason := lock(wanted.name):
            raise CourtsideError(reason)
        remote.set(wanted.node, {wanted.name: wanted.value})
        return {}

    @pages.post(f"/api/match/<any({','.join(REQUESTS)}):wish>")
    def match(wish: str) -> Any:
        return {"message": remote.ask(topics.match_service(wish), Trigger)}

    @pages.post("/api/record")
    def record() -> Any:
        wanted = _Recording.model_validate(request.json)
        if reason := lock("record"):
            raise CourtsideError(reason)
        return {"message": remote.ask(topics.RECORD_SERVICE, SetBool, data=wanted.on)}

    return pages


def _control(about: Any) -> dict[str, Any]:
    spans = [*about.floating_point_range, *about.integer_range]
    listed = _CHOICES.search(about.description)
    return {
        "name": about.name,
        "description": about.description,
        "range": [spans[0].from_value, spans[0].to_value] if spans else None,
        "choices": re.split(_OR, listed[1]) if listed else [],
    }


def _court(game: Game) -> dict[str, Any]:
    items = (item for item in game.scene().scenery(0) if item.frame == ARENA and not item.encloses)
    stations = [game.arena_from_station(player).position for player in PLAYERS]
    boxes = list(map(_box_round, items))
    return {
        "activity": game.name,
        "boxes": boxes,
        "stations": stations,
        "has_board": game.has_board,
    }


def _box_round(item: Item) -> dict[str, Any]:
    """Its two extreme corners in the arena, and its typical colour."""
    points, colour = _UNIT_CUBE, np.array(item.paint.colour)
    if not isinstance(item.shape, str):
        points = item.shape.vertices[:, :3]
        colour = colour * np.median(item.shape.vertices[:, -3:], axis=0)
    placed = (points * item.size) @ item.pose.matrix()[:3, :3].T + item.pose.position
    corners = [placed.min(axis=0).tolist(), placed.max(axis=0).tolist()]
    return {"corners": corners, "colour": colour.tolist()}
