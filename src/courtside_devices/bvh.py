"""Reads motion capture from a BVH file."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from courtside_core.body.skeleton import JOINTS, Skeleton, layout_of
from courtside_core.errors import CourtsideError
from courtside_core.files import parse_file
from courtside_core.pose import Floats

LARGEST_BYTES = 100_000_000
_MOST_JOINTS, _MOST_POSES = 500, 20_000_000
# What exporters call the joint at the shoulder, elbow, wrist, hip, knee and ankle; best first.
_NAMES = (
    ("upperarm", "uparm", "arm", "shldr", "humerus", "shoulder"),
    ("elbow", "forearm", "lowerarm", "lowarm", "radius"),
    ("wrist", "hand"),
    ("upleg", "upperleg", "thigh", "femur", "hip"),
    ("knee", "lowerleg", "lowleg", "shin", "calf", "tibia", "leg"),
    ("ankle", "foot"),
)
_Z_UP = np.array([[0, 0, 1], [1, 0, 0], [0, 1, 0]])  # BVH has y up, and a body faces z


class Motion(NamedTuple):
    period_s: float
    joints: dict[str, tuple[Floats, Floats]]
    """Each one's position and rotation matrix in every frame, in the file's axes and units."""

    def skeletons(self) -> Floats:
        """Frames of 15 joints with z up. The unit is whichever makes a leg a leg's size."""
        names = [re.sub(r"^.*:|[^a-z]", "", name.lower()) for name in self.joints]

        def find(side: str, parts: tuple[str, ...]) -> int:
            for part in parts:
                for name in (side + part, side[:1] + part, part + side[:1]):
                    if name in names:
                        return names.index(name)
            raise CourtsideError(f"it has no joint for the {side} {parts[0]}".replace("  ", " "))

        sides = ([find(side, parts) for parts in _NAMES] for side in ("left", "right"))
        crown = [index for index, name in enumerate(names) if name == "headend"]
        layout = layout_of([find("", ("head",)), *crown], *sides)
        points = np.stack([position for position, _ in self.joints.values()], axis=1) @ _Z_UP.T
        frames = np.stack([points[:, layout[joint]].mean(axis=1) for joint in JOINTS], axis=1)
        leg = np.linalg.norm(np.diff(frames[0, 6:9], axis=0), axis=1).sum()
        units_m = np.array([1.0, 0.0254, 0.0254 / 0.45, 0.01, 0.001])  # the third is CMU's
        return frames * units_m[np.argmin(np.abs(np.log(units_m * leg / 0.85 + 1e-12)))]


def read_bvh(path: Path) -> Motion:
    try:
        return parse_file(
            path, LARGEST_BYTES, lambda data: _parse(data.decode("utf-8-sig", "replace"))
        )
    except (ValueError, IndexError, StopIteration) as error:
        raise CourtsideError(
            f"{path} is not BVH: {error or 'its hierarchy is cut short'}"
        ) from None


def read_skeletons(path: Path) -> tuple[float, list[Skeleton]]:
    """The period in seconds, and each frame."""
    motion = read_bvh(path)
    try:
        frames = motion.skeletons()
    except CourtsideError as error:
        raise CourtsideError(f"{path}: {error}") from None
    return motion.period_s, [Skeleton(0, joints, np.ones(len(JOINTS))) for joints in frames]


def _parse(text: str) -> Motion:
    heading = re.search(r"MOTION\s+Frames:?\s*\d+\s+Frame\s+Time:?\s*(\S+)", text, re.IGNORECASE)
    if heading is None or not text[heading.end() :].strip() or not 1e-4 < float(heading[1]) < 10:
        raise ValueError("it needs MOTION, Frames, a Frame Time in seconds, and frames")
    values = np.loadtxt(text[heading.end() :].splitlines(), ndmin=2)
    if not np.isfinite(values).all():
        raise ValueError("a value is not finite")
    if len(values) * text[: heading.start()].upper().count("OFFSET") > _MOST_POSES:
        raise CourtsideError(f"its frames times its joints pass the limit of {_MOST_POSES:,}")
    words, columns = iter(text[: heading.start()].split()), iter(values.T)
    joints: dict[str, tuple[Floats, Floats]] = {}
    chain = [("", np.zeros((len(values), 3)), np.eye(3)[None].repeat(len(values), axis=0))]
    for word in words:
        name, position, rotation = chain[-1]
        if word.upper() in ("ROOT", "JOINT", "END"):
            own = next(words)
            chain.append((f"{name}End" if word.upper() == "END" else own, position, rotation))
            if len(joints) + len(chain) > _MOST_JOINTS:
                raise ValueError(f"it has more than {_MOST_JOINTS} joints")
        elif word == "}":
            chain.pop()
        elif word.upper() == "OFFSET":
            offset = [float(next(words)) for _ in range(3)]
            chain[-1] = name, position + rotation @ offset, rotation
            joints[name] = chain[-1][1:]
        elif word.upper() == "CHANNELS":
            _, origin, axes = chain[-2]
            local = np.einsum("fji,fj->fi", axes, position - origin)
            for channel in [next(words).lower() for _ in range(int(next(words)))]:
                axis, column = "xyz".index(channel[0]), next(columns, None)
                if column is None:
                    raise ValueError("a frame has fewer values than there are channels")
                if channel.endswith("position"):
                    local[:, axis] = column
                else:
                    rotation = rotation @ _turns(axis, np.radians(column))
            chain[-1] = name, origin + np.einsum("fij,fj->fi", axes, local), rotation
            joints[name] = chain[-1][1:]
    if next(columns, None) is not None:
        raise ValueError("a frame has more values than there are channels")
    return Motion(float(heading[1]), joints)


def _turns(axis: int, angles_rad: Floats) -> Floats:
    cross = np.cross(np.eye(3), np.eye(3)[axis])
    sines, cosines = np.sin(angles_rad)[:, None, None], np.cos(angles_rad)[:, None, None]
    return np.eye(3) + sines * cross + (1 - cosines) * cross @ cross
