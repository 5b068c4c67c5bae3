"""Reads a joint's motion out of a BVH file."""

import numpy as np
from scipy.spatial.transform import Rotation


def joint_track(path, joint):
    """The frame time in seconds, positions in metres, and rotations."""
    hierarchy, _, motion = path.read_text().partition("MOTION")
    _, period, *rows = motion.strip().splitlines()
    values = np.loadtxt(rows)
    words, column, name = iter(hierarchy.split()), 0, ""
    chain = [(np.zeros((len(values), 3)), Rotation.identity(len(values)))]
    for word in words:
        position, rotation = chain[-1]
        if word in ("ROOT", "JOINT", "End"):
            name = next(words)
        elif word == "}":
            chain.pop()
        elif word == "OFFSET":
            offset = [float(next(words)) for _ in range(3)]
            chain.append((position + rotation.apply(offset), rotation))
        elif word == "CHANNELS":
            for channel in [next(words) for _ in range(int(next(words)))]:
                along = np.outer(values[:, column], np.eye(3)["XYZ".index(channel[0])])
                column += 1
                if channel.endswith("position"):
                    position = position + along
                else:
                    rotation = rotation * Rotation.from_rotvec(along, degrees=True)
            chain[-1] = position, rotation
            if name == joint:
                return float(period.split()[-1]), position / 100, rotation
    raise ValueError(f"{path} has no joint {joint}")
