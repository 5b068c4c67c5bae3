"""Chooses how each other person appears: the richest form that is allowed, and is arriving."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from courtside_core.body.skeleton import SURE, TORSO, Skeleton
from courtside_core.names import frame_of
from courtside_core.pose import Floats, Pose
from courtside_core.rig.display import Opponent
from courtside_core.scene import Item
from courtside_core.state import Posture
from courtside_core.vectors import Vec3
from courtside_devices.person_codec import Cloud
from courtside_sports.avatar import LOOKS, avatar
from courtside_sports.figure import GRIP, joints_of, joints_playing
from courtside_sports.hall import contact_shadow
from render_node.following import Sightings
from render_node.surface import Surface


class Presence(NamedTuple):
    """What has lately been heard of a person, in their station."""

    mesh: Surface | None = None
    cloud: Cloud | None = None
    skeleton: Skeleton | None = None


def appearances(
    people: Mapping[int, Presence],
    sightings: Sightings,
    eye: Vec3,
    allowed: Opponent,
    grip: Vec3 = GRIP,
) -> tuple[list[Item], dict[str, tuple[Surface, Pose]]]:
    items, surfaces = [], {}
    for player, presence in people.items() if allowed != "hidden" else ():
        station, frame = sightings.station(player), frame_of(player, "station")
        own = station.inverse()
        head, racquet = (
            (pose := sightings.recent(frame_of(player, part))) and own @ pose
            for part in ("head", "racquet")
        )
        joints = _joints(presence.skeleton, head, racquet, grip)
        forms = {"mesh": (presence.mesh, presence.cloud), "surface": (presence.cloud,)}
        surface = next((form for form in forms.get(allowed, ()) if form is not None), None)
        if surface is not None:
            surfaces[frame] = surface, station
        if joints is not None:
            x, y, _ = joints[TORSO].tolist()
            shadow = contact_shadow(frame_of(player, "shadow"), (x, y, 0.4), 0.0, 0.6)
            items.append(replace(shadow, frame=frame))
            if surface is None:
                distance_m = math.dist(eye, station.apply((x, y, 1.0)))
                name = frame_of(player, "avatar")
                items.append(avatar(name, joints, LOOKS[player], distance_m, head, frame))
    return items, surfaces


def _joints(
    skeleton: Skeleton | None, head: Pose | None, racquet: Pose | None, grip: Vec3
) -> Floats | None:
    guess = None
    if head:
        guess = joints_playing(Posture(head, racquet), grip) if racquet else joints_of(head, None)
    if skeleton is None or skeleton.confidences[TORSO] < SURE:
        return guess
    if guess is None:
        return skeleton.joints
    # What the cameras cannot see, such as legs behind a table, is guessed.
    trust = (skeleton.confidences[:, None] / SURE).clip(max=1.0)
    return trust * skeleton.joints + (1 - trust) * guess
