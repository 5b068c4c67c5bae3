"""Draws placed items, and a person's surface, for one eye at a time."""

import math
from collections import OrderedDict
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import get_args

import numpy as np
from numpy.typing import NDArray
from OpenGL import GL

from courtside_core.pose import Pose
from courtside_core.scene import Item, Pixels, Shape
from render_node import shapes
from render_node.gl import Mesh, Program, make_texture
from render_node.projection import View
from render_node.surface import Cloud, triangulate

_MOST_TEXTURES = 256
_WHITE = (1.0, 1.0, 1.0)


class Painter:
    def __init__(self, *, fine: bool) -> None:
        """`fine` filters pictures better, which only a GPU can afford on every frame."""
        self._fine = fine
        self._item_program, self._surface_program = Program("item"), Program("surface")
        self._textures: OrderedDict[Callable[[], Pixels], int] = OrderedDict()
        self._meshes = {}
        for shape in get_args(Shape):
            corners = shapes.triangles(shape)
            vertices, indices = np.unique(corners, axis=0, return_inverse=True)
            mesh = Mesh(32, [(3, GL.GL_FLOAT, 0), (3, GL.GL_FLOAT, 12), (2, GL.GL_FLOAT, 24)])
            mesh.fill(vertices, indices.ravel().astype(np.uint32))
            self._meshes[shape] = mesh
        self._surface = Mesh(16, [(3, GL.GL_FLOAT, 0), (4, GL.GL_UNSIGNED_BYTE, 12)])
        GL.glEnable(GL.GL_DEPTH_TEST)
        GL.glEnable(GL.GL_CULL_FACE)
        GL.glBlendFunc(GL.GL_SRC_ALPHA, GL.GL_ONE_MINUS_SRC_ALPHA)

    def prepare(self, items: Iterable[Item]) -> None:
        """Make their pictures now, rather than in the first frame."""
        for item in items:
            self._texture(item.paint.picture or _blank)

    def set_surface(self, cloud: Cloud) -> None:
        self._surface.fill(cloud, triangulate(cloud))

    def draw(self, view: View, items: list[tuple[Item, Pose]], surface_at: Pose | None) -> None:
        """Each item comes with its pose in the arena."""
        eye, clip_from_arena = view.arena_from_optical.position, view.clip_from_arena()
        if surface_at:
            GL.glUseProgram(self._surface_program.id)
            clip_from_cloud = (clip_from_arena @ surface_at.matrix()).astype(np.float32)
            GL.glUniformMatrix4fv(
                self._surface_program["clip_from_cloud"], 1, True, clip_from_cloud
            )
            self._surface.draw()

        program = self._item_program
        GL.glUseProgram(program.id)
        GL.glUniformMatrix4fv(
            program["clip_from_arena"], 1, True, clip_from_arena.astype(np.float32)
        )
        GL.glUniform3f(program["eye"], *eye)
        # Near things first, to spare the pixels behind them; then what is see-through, far first.
        by_distance = sorted(items, key=lambda placed: math.dist(placed[1].position, eye))
        solid = (placed for placed in by_distance if placed[0].paint.opacity == 1)
        for item, pose in sorted(solid, key=lambda placed: placed[0].encloses):
            self._draw_item(item, pose)
        GL.glEnable(GL.GL_BLEND)
        GL.glDepthMask(False)
        for item, pose in reversed(by_distance):
            if item.paint.opacity < 1:
                self._draw_item(item, pose)
        GL.glDepthMask(True)
        GL.glDisable(GL.GL_BLEND)

    def _draw_item(self, item: Item, pose: Pose) -> None:
        program, paint = self._item_program, item.paint
        colour = _WHITE if paint.picture and not paint.tints else paint.colour
        GL.glBindTexture(GL.GL_TEXTURE_2D, self._texture(paint.picture or _blank))
        GL.glUniformMatrix4fv(program["arena_from_item"], 1, True, _matrix(pose))
        GL.glUniform3f(program["size"], *item.size)
        GL.glUniform4f(program["colour"], *colour, paint.opacity)
        GL.glUniform2f(program["lit_and_gloss"], paint.lit, paint.gloss)
        self._meshes[item.shape].draw()

    def _texture(self, picture: Callable[[], Pixels]) -> int:
        if picture not in self._textures:
            self._textures[picture] = make_texture(picture(), fine=self._fine)
            if len(self._textures) > _MOST_TEXTURES:
                GL.glDeleteTextures([self._textures.popitem(last=False)[1]])
        self._textures.move_to_end(picture)
        return self._textures[picture]


def _blank() -> Pixels:
    return np.full((1, 1, 3), 255, np.uint8)


@lru_cache(maxsize=512)
def _matrix(pose: Pose) -> NDArray[np.float32]:
    return pose.matrix().astype(np.float32)
