"""The hand-packed hot topics, held to rclpy's own serialiser in both directions."""

import random

import pytest
from courtside import msg
from geometry_msgs.msg import TransformStamped
from nav_msgs.msg import Path
from rclpy.serialization import deserialize_message, serialize_message
from tf2_msgs.msg import TFMessage

from courtside_core.errors import CourtsideError
from courtside_core.pose import Pose, Transform
from courtside_core.state import BallState
from courtside_ros import messages, wire


def numbers(rng, count):
    return tuple(rng.uniform(-9, 9) for _ in range(count))


def random_transforms(rng):
    def name():
        return "".join(rng.choices("ab/_é%", k=rng.randrange(12)))

    return [
        Transform(rng.randrange(2**60), name(), name(), Pose(numbers(rng, 3), numbers(rng, 4)))
        for _ in range(rng.randrange(5))
    ]


def as_message(transforms):
    message = TFMessage()
    for stamp_ns, parent, child, pose in transforms:
        one = TransformStamped(header=messages.to_header(stamp_ns, parent), child_frame_id=child)
        one.transform.translation = messages.to_vector(pose.position)
        one.transform.rotation = messages.to_pose(pose).orientation
        message.transforms.append(one)
    return message


def test_transforms():
    rng = random.Random(1)
    for _ in range(300):
        transforms = random_transforms(rng)
        message = as_message(transforms)
        assert deserialize_message(wire.encode_transforms(transforms), TFMessage) == message
        assert wire.decode_transforms(serialize_message(message)) == transforms


def test_messages_of_one_size_keep_their_own_links_and_poses():
    rng = random.Random(3)
    links = [(f"p{n}"[: 1 + n % 3], f"child{n:02}") for n in range(80)]  # more than are remembered
    for parent, child in rng.choices(links, k=1000):
        sent = [Transform(rng.randrange(2**60), parent, child, Pose(numbers(rng, 3)))]
        assert wire.decode_transforms(serialize_message(as_message(sent))) == sent
        assert deserialize_message(wire.encode_transforms(sent), TFMessage) == as_message(sent)


def test_balls():
    rng = random.Random(2)
    for _ in range(300):
        motion = numbers(rng, 3), numbers(rng, 3), numbers(rng, 3)
        flags = rng.randrange(3), rng.randrange(3), rng.random() < 0.5
        ball = BallState(rng.randrange(2**60), rng.randrange(2**32), *motion, *flags)
        message = messages.to_ball(ball)
        assert deserialize_message(wire.encode_ball(ball), msg.BallState) == message
        message.header.frame_id = "x" * rng.randrange(12)
        assert wire.decode_ball(serialize_message(message)) == ball


def test_paths():
    rows = [(0.0, 1.0, 2.0, 3.0), (0.75, 4.0, 5.0, 6.0), (1.5, 7.0, 8.0, 9.0)]
    path = deserialize_message(wire.encode_path(10**9, rows), Path)
    assert path.header.frame_id == "arena"
    assert rows == [
        (messages.from_time(p.header.stamp) / 1e9 - 1, *messages.from_xyz(p.pose.position))
        for p in path.poses
    ]


def test_a_truncated_message_is_refused():
    data = wire.encode_transforms([Transform(1, "a", "b", Pose())])
    for length in range(len(data)):
        with pytest.raises(CourtsideError):
            wire.decode_transforms(data[:length])
