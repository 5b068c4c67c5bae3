"""How far a camera sees when nobody is there. It holds no colour, and only coarse distances."""

import os
from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from pydantic import BaseModel, Field, ValidationError

from courtside_core.errors import CourtsideError
from courtside_core.files import parse_file
from courtside_devices.depth.frame import FARTHEST_MM, Millimetres, check_size

FRAMES_TO_LEARN = 20
LARGEST_BYTES = 16_000_000
_BLOCK = 4  # pixels a side
_MARGIN_MM, _MARGIN_SHARE = 30, 0.02
_MOVEMENT_MM, _MOST_MOVING = 300, 0.02


class EmptyRoom(BaseModel):
    version: Literal[1]
    width: int
    height: int
    nearest_mm: list[Annotated[int, Field(ge=0, le=FARTHEST_MM)]]
    """For each block of pixels, in row order."""

    @classmethod
    def learn(cls, depths_mm: list[Millimetres]) -> "EmptyRoom":
        height, width = depths_mm[0].shape
        if any(depth_mm.shape != (height, width) for depth_mm in depths_mm):
            raise CourtsideError("the camera changed its image size while the room was learned")
        blocks = np.sort([_nearest_in_blocks(depth_mm) for depth_mm in depths_mm], axis=0)
        near, far = blocks[len(blocks) // 10], blocks[-1 - len(blocks) // 10]
        if (near == FARTHEST_MM).all():
            raise CourtsideError("the camera measures nothing; is it covered?")
        moving = (far < FARTHEST_MM) & (far - near > _MOVEMENT_MM + 0.1 * near)
        if moving.mean() > _MOST_MOVING:
            raise CourtsideError("something moved; clear the camera's view and try again")
        return cls(version=1, width=width, height=height, nearest_mm=near.ravel().tolist())

    @classmethod
    def load(cls, path: Path) -> "EmptyRoom":
        return parse_file(path, LARGEST_BYTES, cls._parse)

    @classmethod
    def _parse(cls, data: bytes) -> "EmptyRoom":
        try:
            room = cls.model_validate_json(data)
        except ValidationError:
            raise CourtsideError("it is no empty room of version 1; learn it again") from None
        check_size(room.width, room.height)
        if len(room.nearest_mm) != _blocks(room.width) * _blocks(room.height):
            raise CourtsideError("its distances do not match its size; learn it again")
        return room

    def save(self, path: Path) -> None:
        """The room before it stays whole until this one is."""
        draft = path.with_suffix(f".{os.getpid()}")
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            draft.write_text(self.model_dump_json())
            draft.replace(path)
        except OSError as error:
            raise CourtsideError(f"cannot write {path}: {error.strerror}") from None

    @cached_property
    def background_mm(self) -> Millimetres:
        """For each pixel, the depth at which the room begins, allowing for noise."""
        nearest = np.reshape(self.nearest_mm, (_blocks(self.height), -1))
        begins = np.maximum(nearest * (1 - _MARGIN_SHARE) - _MARGIN_MM, 0).astype(np.uint16)
        return begins.repeat(_BLOCK, 0).repeat(_BLOCK, 1)[: self.height, : self.width].copy()


def _blocks(pixels: int) -> int:
    return -(-pixels // _BLOCK)


def _nearest_in_blocks(depth_mm: Millimetres) -> Millimetres:
    nearest = np.where(depth_mm, depth_mm, FARTHEST_MM).astype(np.uint16)
    for axis in (0, 1):
        nearest = np.minimum.reduceat(nearest, range(0, nearest.shape[axis], _BLOCK), axis)
    return nearest
