"""Generated pictures of wood, brick and landscapes. Each is rows of RGB from 0 to 1."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from courtside_core.scene import Colour, Pixels

Field = NDArray[Any]


def to_pixels(picture: NDArray[np.floating]) -> Pixels:
    return (np.clip(picture, 0, 1) * 255).astype(np.uint8)


def softened(picture: Field, rows: int, columns: int) -> Pixels:
    """Each pixel is the mean of that many rows and columns."""
    return np.asarray(Image.fromarray(to_pixels(picture)).reduce((columns, rows)))


def metres(width_m: float, height_m: float, per_m: int) -> tuple[Field, Field]:
    """Each pixel's place: a row of distances right of the middle, and a column of heights."""
    across = (np.arange(round(width_m * per_m), dtype=np.float32) + 0.5) / per_m - width_m / 2
    up = height_m - (np.arange(round(height_m * per_m), dtype=np.float32) + 0.5) / per_m
    return across[None, :], up[:, None]


def noise(shape: tuple[int, ...], cell_px: tuple[float, float], seed: int) -> Field:
    """Smooth, from -1 to 1, with features of about that many rows and columns."""
    coarse = [max(2, round(size / cell)) for size, cell in zip(shape, cell_px, strict=False)]
    values = np.random.default_rng(seed).uniform(-1, 1, coarse).astype(np.float32)
    return np.asarray(
        Image.fromarray(values).resize((shape[1], shape[0]), Image.Resampling.BICUBIC)
    )


def fade(distance: Field, width: float) -> Field:
    """From 0 to 1, smoothly, as the distance goes from 0 to `width`."""
    share = np.clip(distance / width, 0, 1)
    return share * share * (3 - 2 * share)


def tinted(light: Field, colour: Colour) -> Field:
    return light[..., None] * np.array(colour, np.float32)


def planks(across: Field, along: Field, width_m: float, length_m: float, colour: Colour) -> Field:
    strip, within = np.divmod(across / width_m, 1)
    board, end = np.divmod(along / length_m + _scatter(strip, 1), 1)
    grain = 0.045 * noise(board.shape, (70, 1.6), 1) + 0.03 * noise(board.shape, (140, 6), 2)
    seams = fade(np.minimum(within, 1 - within) * width_m, 0.004) * fade(end * length_m, 0.005)
    tone = _scatter(strip * 31 + board, 2)
    wood = tinted((0.9 + 0.15 * tone + grain) * (0.72 + 0.28 * seams), colour)
    wood[..., 2] *= 0.92 + 0.12 * tone
    return wood


def bricks(across: Field, up: Field, colour: Colour) -> Field:
    course, height = np.divmod(up / 0.075, 1)
    brick, length = np.divmod(across / 0.225 + course % 2 / 2, 1)
    joint_m = np.minimum(
        np.minimum(height, 1 - height) * 0.075, np.minimum(length, 1 - length) * 0.225
    )
    rough = 0.06 * noise(brick.shape, (2, 2), 3) + 0.07 * noise(brick.shape, (12, 18), 4)
    clay = tinted(0.78 + 0.36 * _scatter(course * 57 + brick, 3) + rough, colour)
    clay[..., 1] *= 0.92 + 0.18 * _scatter(course * 57 + brick, 4)
    is_clay = fade(joint_m - 0.002, 0.005)[..., None]
    return clay * is_clay + tinted(1 + rough, (0.66, 0.62, 0.57)) * (1 - is_clay)


def landscape(sky: Colour, horizon: Colour, hills: Colour, seed: int) -> Pixels:
    """A square print: ranges of hills under a low sun, on a white mount."""
    across, up = metres(1.0, 1.0, 256)
    height = fade(up - 0.35 + 0 * across, 0.6)
    picture = tinted(height, sky) + tinted(1 - height, horizon)
    sun = 1 - fade(np.hypot(across - 0.18 * (-1) ** seed, up - 0.62) - 0.085, 0.008)
    picture += tinted(sun, (0.5, 0.45, 0.35))
    for layer, near in enumerate(np.linspace(0.3, 1.0, 4, dtype=np.float32)):
        ridge = 0.66 - 0.42 * near + 0.06 * noise((2, 256), (1, 42), seed * 9 + layer)[:1]
        is_hill = fade(ridge - up, 0.006)[..., None]
        haze = near * np.array(hills) + (1 - near) * np.array(horizon)
        picture = picture * (1 - is_hill) + haze.astype(np.float32) * is_hill
    picture[np.maximum(np.abs(across), np.abs(up - 0.5)) > 0.43] = (0.93, 0.91, 0.86)
    return softened(picture, 2, 2)


def soft_spot() -> Pixels:
    """White, and more see-through towards its edge."""
    across, up = metres(2.0, 2.0, 32)
    return white_with_alpha(1 - fade(np.hypot(across, up - 1) - 0.25, 0.7))


def white_with_alpha(alpha: Field) -> Pixels:
    return to_pixels(np.dstack([np.ones((*alpha.shape, 3)), alpha]))


def _scatter(index: Field, seed: int) -> Field:
    """A fixed random number from 0 to 1 for each whole number."""
    return np.random.default_rng(seed).random(4096, np.float32)[index.astype(int) % 4096]
