"""Antialiasing that a software rasteriser can afford.

Every edge gets a quad with no width. Where the edge is an outline or a crease, the vertex shader
pulls the quad out by one pixel and fades it.
"""

import numpy as np
from numpy.typing import NDArray

from courtside_core.scene import Geometry

ATTRIBUTES = (3, 3, 2, 3, 4, 4, 4)
MOST_TRIANGLES = 5000  # finer meshes have edges too short to look jagged


def fringe_of(geometry: Geometry) -> tuple[NDArray[np.float32], NDArray[np.uint32]]:
    vertices, triangles = geometry.vertices, geometry.triangles
    corners = vertices[triangles, :3].astype(float)
    faces = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    areas = np.linalg.norm(faces, axis=1)
    kept = areas > 1e-12
    faces = np.repeat(faces[kept] / areas[kept, None], 3, axis=0)
    starts, ends = triangles[kept].ravel(), np.roll(triangles[kept], -1, axis=1).ravel()

    points = np.unique(vertices[:, :3].round(5) + 0.0, axis=0, return_inverse=True)[1].ravel()
    pairs = list(zip(points[starts].tolist(), points[ends].tolist(), strict=True))
    by_pair = {pair: index for index, pair in enumerate(pairs)}
    twins = np.array([by_pair.get(pair[::-1], -1) for pair in pairs], int)

    looks = np.hstack([vertices[:, 3:6], vertices[:, 8:]])
    is_open, is_first = twins < 0, np.arange(len(twins)) < twins
    is_smooth = ~is_open & (np.abs(looks[starts] - looks[ends[twins]]).max(axis=1) < 1e-3)
    is_level = ~is_open & (np.sum(faces * faces[twins], axis=1) > 1 - 1e-6)
    # A smooth edge needs one quad, for whichever face is seen. A crease needs one from each face,
    # and the first also shows when both are seen: it pretends that its neighbour faces away.
    always = is_open | (is_first & ~is_smooth)
    next_faces = np.where(always[:, None], -faces, faces[twins])
    wanted = ~(is_level & is_smooth) & (is_first | ~is_smooth)

    direction = vertices[ends, :3] - vertices[starts, :3]
    about_faces = np.column_stack([faces, is_level, next_faces, is_smooth])
    quads = [
        np.column_stack([vertices[end], direction, np.full(len(end), outer), about_faces])
        for end, outer in ((starts, 0), (starts, 1), (ends, 1), (ends, 0))
    ]
    rows = np.stack(quads, axis=1)[wanted]
    indices = 4 * np.arange(len(rows))[:, None] + [0, 1, 2, 0, 2, 3]
    return rows.reshape(-1, sum(ATTRIBUTES)).astype(np.float32), indices.astype(np.uint32)
