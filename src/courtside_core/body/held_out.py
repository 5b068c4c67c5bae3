"""Judges a fusion: how like each camera's picture is the mesh that the others make?"""

import numpy as np
from numpy.typing import NDArray

from courtside_core.body.fusion import Floats32, fused
from courtside_core.compiled import kernel
from courtside_core.errors import CourtsideError
from courtside_core.pose import Floats, Pose


def held_out_psnr_db(clouds: list[Floats32], index: int, cloud_from_optical: Pose) -> float:
    """Over the pixels where the camera or the mesh shows the person; the rest of each is black."""
    truth, matrix = clouds[index], cloud_from_optical.inverse().matrix()
    is_seen = np.isfinite(truth[..., 0])
    if is_seen.sum() < 100:
        raise CourtsideError("a camera sees nobody")

    def projected(points: Floats32) -> tuple[Floats, Floats]:
        optical = points[:, :3] @ matrix[:3, :3].T + matrix[:3, 3]
        x, y = (optical[:, :2] / optical[:, 2:]).T
        return np.column_stack([x, y, x * x, x * y, y * y, 1 + 0 * x]), optical[:, 2]

    # A cloud carries no lens, but its own points say which direction each pixel looks in.
    lens = np.linalg.lstsq(projected(truth[is_seen])[0], np.argwhere(is_seen), rcond=None)[0]
    points, triangles = fused(clouds[:index] + clouds[index + 1 :])
    directions, depths_m = projected(points)
    corners = np.column_stack([directions @ lens, depths_m, points.view(np.uint8)[:, 12:15]])
    picture = np.zeros((*is_seen.shape, 4))
    _rasterise(corners, triangles, picture)
    seen = truth.view(np.uint8)[..., 12:15] * is_seen[..., None]
    errors = (picture[..., 1:] - seen)[is_seen | (picture[..., 0] > 0)]
    return float(10 * np.log10(255**2 / np.mean(errors**2)))


@kernel
def _rasterise(corners: Floats, triangles: NDArray[np.uint32], picture: Floats) -> None:
    """A corner is its row, column, depth and colour. A pixel is its depth and colour."""
    height, width = picture.shape[:2]
    for index in range(len(triangles)):
        a, b, c = (
            corners[triangles[index, 0]],
            corners[triangles[index, 1]],
            corners[triangles[index, 2]],
        )
        area = (b[0] - a[0]) * (c[1] - a[1]) - (c[0] - a[0]) * (b[1] - a[1])
        top, left = max(0, int(min(a[0], b[0], c[0]))), max(0, int(min(a[1], b[1], c[1])))
        for row in range(top, min(height, int(max(a[0], b[0], c[0])) + 1)):
            for column in range(left, min(width, int(max(a[1], b[1], c[1])) + 1)):
                of_b = ((row - a[0]) * (c[1] - a[1]) - (c[0] - a[0]) * (column - a[1])) / area
                of_c = ((b[0] - a[0]) * (column - a[1]) - (row - a[0]) * (b[1] - a[1])) / area
                of_a, pixel = 1 - of_b - of_c, picture[row, column]
                depth_m = of_a * a[2] + of_b * b[2] + of_c * c[2]
                if min(of_a, of_b, of_c) >= 0 and (pixel[0] == 0 or depth_m < pixel[0]):
                    for part in range(4):
                        pixel[part] = of_a * a[2 + part] + of_b * b[2 + part] + of_c * c[2 + part]
