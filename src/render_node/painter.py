"""Draws placed items, and people's surfaces, for one eye at a time."""

from collections.abc import Callable, Iterable, Mapping
from ctypes import CFUNCTYPE, c_int, c_uint, c_void_p, cast
from functools import cache, lru_cache
from typing import Any, Literal, NamedTuple

import numpy as np
from OpenGL import EGL, GL

from courtside_core.augmented import CameraView
from courtside_core.pose import Floats, Pose
from courtside_core.scene import Geometry, Item, Paint, Pixels
from courtside_core.shapes import geometry_of
from courtside_core.vectors import Vec3, norm, sub
from render_node import fringe
from render_node.backdrop import Backdrop
from render_node.gl import Mesh, Program, Size, make_texture
from render_node.projection import View
from render_node.surface import Surface, lit_surface

Level = Literal["low", "medium", "high"]
Placed = tuple[Item, Pose]  # in the arena

_MOST_KEPT = 512  # meshes, and textures
_THINNEST_M = 1e-5
_MOST_POINTS_AT_LOW = 10_000
_ROW_BYTES = 80


class _Draw(NamedTuple):
    variant: tuple[str, str]
    texture: int
    array: int
    corners: int
    row: int


class Painter:
    def __init__(self) -> None:
        self._program = cache(Program)
        self._textures: dict[tuple[object, bool], tuple[Callable[[], Pixels], int]] = {}
        self._meshes: dict[Geometry | str, tuple[Geometry, Mesh, Mesh | None]] = {}
        self._surfaces: dict[str, tuple[Surface, Level, Mesh]] = {}
        self._placed_surfaces: list[tuple[Mesh, Any]] = []
        self._backdrop, self._is_augmented = cache(Backdrop), False
        self._passes: tuple[list[_Draw], ...] = ()
        # PyOpenGL's wrappers would take most of a frame's Python time in the inner loop.
        self._set_item = _bare(b"glUniform4fv", c_int, c_int, c_void_p)
        self._bind_texture = _bare(b"glBindTexture", c_uint, c_uint)
        self._bind_array = _bare(b"glBindVertexArray", c_uint)
        self._draw_elements = _bare(b"glDrawElements", c_uint, c_int, c_uint, c_void_p)
        GL.glEnable(GL.GL_DEPTH_TEST)
        GL.glBlendFunc(GL.GL_SRC_ALPHA, GL.GL_ONE_MINUS_SRC_ALPHA)

    def load(
        self,
        items: Iterable[Placed],
        clouds: Mapping[str, tuple[Surface, Pose]],
        eye: Vec3,
        pixel_rad: float,
        level: Level,
        real: CameraView | None = None,
    ) -> None:
        """Take one frame's content. See-through items are drawn in the order given."""
        self._make_room()
        self._is_augmented = real is not None
        if real:
            self._backdrop().load(real)
        solid, edges, see_through = self._passes = [], [], []
        rows: list[float] = []
        for row, (item, pose) in enumerate(items):
            paint, size = item.paint, item.size
            mesh, outline = self._mesh(item)
            texture = self._texture(item, level == "high") if paint.picture else 0
            if paint.opacity == 1 and outline and level == "medium":
                variant = "FRINGE", "" if texture else "NO_PICTURE"
                edges.append(_Draw(variant, texture, outline.array, outline.count, row))
                if item.shape == "sphere":  # the fringe would make a ball a pixel too wide
                    size = _less(size, pixel_rad * norm(sub(pose.position, eye)))
            draw = _Draw(("", _shading(paint)), texture, mesh.array, mesh.count, row)
            (solid if paint.opacity == 1 else see_through).append(draw)
            rows += (
                *pose.position,
                paint.lit,
                *pose.orientation,
                size[0] or _THINNEST_M,
                *size[1:],
            )
            rows += (paint.gloss, *paint.tint, paint.opacity)
            rows += (*paint.haze.colour, 1 / paint.haze.sight_m)
        edges.sort(key=lambda draw: draw.variant)
        self._rows = np.array(rows, np.float32)
        self._placed_surfaces = [
            (self._surface(name, cloud, level), pose.matrix())
            for name, (cloud, pose) in clouds.items()
        ]

    def draw(self, view: View, size: Size, anaglyph: bool = False) -> None:
        clip_from_arena, mode = view.clip_from_arena(), "ANAGLYPH" if anaglyph else ""
        GL.glEnable(GL.GL_CULL_FACE)
        matrix, first_row = clip_from_arena.astype(np.float32), self._rows.ctypes.data
        aimed: set[tuple[str, str]] = set()
        if backdrop := self._is_augmented and self._backdrop():
            backdrop.draw(self._program("backdrop", mode), view.lens)

        def draw_all(draws: list[_Draw]) -> None:
            in_use, location = None, -1
            for variant, texture, array, count, row in draws:
                if variant != in_use:
                    program = self._program("item", *variant, mode, "AUGMENTED" if backdrop else "")
                    GL.glUseProgram(program.id)
                    in_use, location = variant, program["item"]
                    if variant not in aimed:
                        aimed.add(variant)
                        GL.glUniformMatrix4fv(program["clip_from_arena"], 1, True, matrix)
                        GL.glUniform3f(program["eye"], *view.arena_from_optical.position)
                        GL.glUniform2f(program["pixel_size"], 2 / size[0], 2 / size[1])
                        if backdrop:
                            backdrop.aim(program, view.lens)
                if texture:
                    self._bind_texture(GL.GL_TEXTURE_2D, texture)
                self._set_item(location, 5, first_row + row * _ROW_BYTES)
                self._bind_array(array)
                self._draw_elements(GL.GL_TRIANGLES, count, GL.GL_UNSIGNED_INT, None)

        solid, edges, see_through = self._passes
        draw_all(solid)
        GL.glFlush()  # another core fills those pixels while this one places a person's vertices
        self._draw_surfaces(clip_from_arena, mode)
        GL.glEnable(GL.GL_BLEND)
        GL.glDepthMask(False)
        GL.glDisable(GL.GL_CULL_FACE)
        draw_all(edges)
        GL.glEnable(GL.GL_CULL_FACE)
        draw_all(see_through)
        GL.glDepthMask(True)
        GL.glDisable(GL.GL_BLEND)

    def _draw_surfaces(self, clip_from_arena: Floats, mode: str) -> None:
        for mesh, arena_from_cloud in self._placed_surfaces:
            program = self._program("surface", mode)
            GL.glUseProgram(program.id)
            matrix = (clip_from_arena @ arena_from_cloud).astype(np.float32)
            GL.glUniformMatrix4fv(program["clip_from_cloud"], 1, True, matrix)
            mesh.draw()

    def _mesh(self, item: Item) -> tuple[Mesh, Mesh | None]:
        geometry = geometry_of(item)
        key = item.name if geometry.fleeting else geometry
        loaded, mesh, outline = self._meshes.pop(key, None) or (None, Mesh(3, 3, 2, 3), None)
        if loaded is not geometry:
            mesh.fill(geometry.vertices, geometry.triangles)
            if not geometry.fleeting and len(geometry.triangles) <= fringe.MOST_TRIANGLES:
                outline = Mesh(*fringe.ATTRIBUTES).fill(*fringe.fringe_of(geometry))
        self._meshes[key] = geometry, mesh, outline
        return mesh, outline

    def _texture(self, item: Item, fine: bool) -> int:
        picture = item.paint.picture
        assert picture
        key = item.name if item.paint.is_live else picture, fine
        loaded, texture = self._textures.pop(key, (None, 0))
        if loaded is not picture:
            GL.glDeleteTextures([texture])
            pixels = picture() if item.paint.is_live else _pixels(picture)
            texture = make_texture(pixels, fine=fine, is_soft=item.paint.is_soft)
        self._textures[key] = picture, texture
        return texture

    def _surface(self, name: str, cloud: Surface, level: Level) -> Mesh:
        *loaded, mesh = self._surfaces.get(name) or (None, None, Mesh(3, ends_with_colour=True))
        if loaded[0] is not cloud or loaded[1] != level:
            if isinstance(cloud, tuple):
                mesh.fill(*cloud)
            else:
                is_too_fine = level == "low" and cloud[..., 0].size > _MOST_POINTS_AT_LOW
                mesh.fill(*lit_surface(cloud[::2, ::2] if is_too_fine else cloud))
            self._surfaces[name] = cloud, level, mesh
        return mesh

    def _make_room(self) -> None:
        """Each use moves an entry to the end, so the first are the stalest."""
        while len(self._textures) > _MOST_KEPT:
            GL.glDeleteTextures([self._textures.pop(next(iter(self._textures)))[1]])
        while len(self._meshes) > _MOST_KEPT:
            for mesh in filter(None, self._meshes.pop(next(iter(self._meshes)))[1:]):
                mesh.delete()


def _shading(paint: Paint) -> str:
    if paint.picture is None:
        return "NO_PICTURE"
    is_plain = not (paint.lit or paint.tints or paint.gloss) and paint.opacity == 1
    return "PICTURE_ONLY" if is_plain else ""


def _less(size: Vec3, by_m: float) -> Vec3:
    x, y, z = (max(each - by_m, _THINNEST_M) for each in size)
    return x, y, z


@lru_cache(maxsize=64)
def _pixels(picture: Callable[[], Pixels]) -> Pixels:
    """Made once, however many windows and levels use it."""
    return picture()


def _bare(name: bytes, *arguments: Any) -> Callable[..., None]:
    return cast(EGL.eglGetProcAddress(name), CFUNCTYPE(None, *arguments))
