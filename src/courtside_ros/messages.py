"""Between Courtside's plain values and ROS messages."""

import math
from typing import Any

import numpy as np
from builtin_interfaces.msg import Time
from courtside import msg
from geometry_msgs import msg as geometry
from std_msgs.msg import Header

from courtside_core.body.skeleton import Skeleton
from courtside_core.clock import SECOND
from courtside_core.errors import CourtsideError
from courtside_core.names import ARENA, PLAYERS, frame_of
from courtside_core.pose import Pose
from courtside_core.state import BallState, Event, MatchState, Snapshot
from courtside_core.vectors import Vec3

_MOST_LETTERS = 5000


def to_time(stamp_ns: int) -> Time:
    return Time(sec=stamp_ns // SECOND, nanosec=stamp_ns % SECOND)


def from_time(stamp: Time) -> int:
    return stamp.sec * SECOND + stamp.nanosec


def to_header(stamp_ns: int, frame: str = ARENA) -> Header:
    return Header(stamp=to_time(stamp_ns), frame_id=frame)


def to_point(point: Vec3) -> geometry.Point:
    return geometry.Point(x=float(point[0]), y=float(point[1]), z=float(point[2]))


def to_vector(vector: Vec3) -> geometry.Vector3:
    return geometry.Vector3(x=float(vector[0]), y=float(vector[1]), z=float(vector[2]))


def from_xyz(xyz: Any) -> Vec3:
    return xyz.x, xyz.y, xyz.z


def to_pose(pose: Pose) -> geometry.Pose:
    x, y, z, w = map(float, pose.orientation)
    orientation = geometry.Quaternion(x=x, y=y, z=z, w=w)
    return geometry.Pose(position=to_point(pose.position), orientation=orientation)


def from_pose(pose: geometry.Pose) -> Pose:
    return Pose(from_xyz(pose.position), (*from_xyz(pose.orientation), pose.orientation.w))


def _motion(ball: BallState) -> dict[str, Any]:
    return {
        "header": to_header(ball.stamp_ns),
        "position": to_point(ball.position),
        "velocity": to_vector(ball.velocity),
        "spin": to_vector(ball.spin),
    }


def to_ball(ball: BallState) -> msg.BallState:
    flags = {"owner": ball.owner, "held_by": ball.held_by, "removed": ball.removed}
    return msg.BallState(id=ball.id, **_motion(ball), **flags)


def from_ball(ball: msg.BallState) -> BallState:
    motion = from_xyz(ball.position), from_xyz(ball.velocity), from_xyz(ball.spin)
    flags = ball.owner, ball.held_by, ball.removed
    return BallState(from_time(ball.header.stamp), ball.id, *motion, *flags).checked()


def to_contact(event: Event, ball: BallState) -> msg.Contact:
    where = {"surface": event.subject, "part": event.part, "player": event.player}
    return msg.Contact(ball=ball.id, **where, **_motion(ball))


def from_contact(contact: msg.Contact) -> Event:
    stamp_ns = from_time(contact.header.stamp)
    motion = from_xyz(contact.position), from_xyz(contact.velocity), from_xyz(contact.spin)
    ball = BallState(stamp_ns, contact.ball, *motion)
    return Event(stamp_ns, "contact", contact.player, contact.surface, contact.part, ball)


def to_event(event: Event) -> msg.Event:
    return msg.Event(
        stamp=to_time(event.stamp_ns),
        kind=event.kind,
        player=event.player,
        subject=event.subject,
        part=event.part,
        ball=[to_ball(event.ball)] if event.ball else [],
    )


def from_event(event: msg.Event) -> Event:
    ball = from_ball(event.ball[0]) if event.ball else None
    return Event(from_time(event.stamp), event.kind, event.player, event.subject, event.part, ball)


def to_world_state(stamp_ns: int, world: Snapshot) -> msg.WorldState:
    bodies = [msg.Body(name=name, pose=to_pose(pose)) for name, pose in world.bodies.items()]
    return msg.WorldState(
        header=to_header(world.stamp_ns or stamp_ns), bodies=bodies, condition=world.condition
    )


def from_world_state(world: msg.WorldState) -> Snapshot:
    bodies = {body.name: from_pose(body.pose) for body in world.bodies}
    if not all(math.isfinite(sum(pose.position + pose.orientation)) for pose in bodies.values()):
        raise CourtsideError("a body's pose must be finite")
    return Snapshot((), bodies, from_time(world.header.stamp), world.condition)


def to_match_state(stamp_ns: int, activity: str, match: MatchState) -> msg.MatchState:
    return msg.MatchState(header=to_header(stamp_ns), activity=activity, **vars(match))


def from_match_state(match: msg.MatchState) -> MatchState:
    if len(match.score) != 2 or len(match.games) != 2 or len(match.sets) % 2:
        raise CourtsideError("a match state needs a score and a count of games for each player")
    if max(match.turn, match.winner) > len(PLAYERS):
        raise CourtsideError("a match state's turn and winner must be 0, 1 or 2")
    if sum(map(len, (match.call, match.title, match.text, *match.choices))) > _MOST_LETTERS:
        raise CourtsideError(f"a match state may hold {_MOST_LETTERS} characters of text")
    tallies = tuple(map(int, match.score)), tuple(map(int, match.games))
    play = match.turn, match.winner, match.streak, match.call, match.mode
    return MatchState(
        match.phase,
        *tallies,
        *play,
        match.title,
        match.text,
        tuple(match.choices),
        tuple(map(int, match.sets)),
    )


def to_skeleton(skeleton: Skeleton, player: int) -> msg.Skeleton:
    return msg.Skeleton(
        header=to_header(skeleton.stamp_ns, frame_of(player, "station")),
        joints=list(map(to_point, skeleton.joints.tolist())),
        confidences=skeleton.confidences.astype(np.float32),
    )


def from_skeleton(skeleton: msg.Skeleton) -> Skeleton:
    joints, stamp_ns = (
        np.array(list(map(from_xyz, skeleton.joints))),
        from_time(skeleton.header.stamp),
    )
    return Skeleton.checked(stamp_ns, joints, np.array(skeleton.confidences, float))
