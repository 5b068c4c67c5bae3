"""Puts each eye's picture where a kind of stereo display expects it."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

from OpenGL import GL

from courtside_core.rig.display import Stereo
from render_node.gl import Canvas, Mesh, Program, Size

LEFT, RIGHT, BETWEEN = range(3)
Rectangle = tuple[int, int, int, int]  # from the bottom left
DrawEye = Callable[[int, Size, bool], None]  # the eye, its size, and whether it is for an anaglyph

_GRIDS = {"side_by_side": (2, 1), "top_bottom": (1, 2)}


def grid_of(stereo: Stereo) -> Size:
    """How many pictures lie across an output, and how many down."""
    return _GRIDS.get(stereo, (1, 1))


def pane(stereo: Stereo, eye: int, size: Size, aspect: float | None) -> Rectangle:
    """With an `aspect`, the picture keeps that shape, in the middle of its share."""
    across, down = grid_of(stereo)
    share = size[0] / across, size[1] / down
    width, height = share
    if aspect:
        width, height = min(width, height * aspect), min(height, width / aspect)
    x, y = (eye % across + 0.5) * share[0], (down - eye % down - 0.5) * share[1]
    return round(x - width / 2), round(y - height / 2), max(1, round(width)), max(1, round(height))


class Target(NamedTuple):
    framebuffer: int
    size: Size
    buffers: Sequence[int]
    """The one to draw into or, for quad-buffer stereo, the left and the right."""
    aspect: float | None = None
    top_row: int = 0
    """On the monitor, whose even rows are the left eye's."""
    eye: int = LEFT
    """Of two outputs, the one that this is."""

    @classmethod
    def of(cls, canvas: Canvas, pages: int = 1) -> "Target":
        return cls(canvas.id, canvas.size, [GL.GL_COLOR_ATTACHMENT0 + n for n in range(pages)])


class Composer:
    """One for each OpenGL context."""

    def __init__(self) -> None:
        self._samples: Canvas | None = None

    def compose(self, target: Target, stereo: Stereo, draw: DrawEye, *, multisampled: bool) -> None:
        pages = {
            "mono": [[BETWEEN]],
            "two_outputs": [[target.eye]],
            "quad_buffer": [[LEFT], [RIGHT]],
        }.get(stereo, [[LEFT, RIGHT]])
        for buffer, eyes in zip(target.buffers, pages, strict=True):
            samples = self._samples_for(target.size) if multisampled else None
            GL.glFlush()  # the last picture is finished while this one is begun
            GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, target.framebuffer)
            GL.glDrawBuffer(buffer)
            if samples:
                GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, samples.id)
            GL.glClear(GL.GL_COLOR_BUFFER_BIT | GL.GL_DEPTH_BUFFER_BIT)
            for eye in eyes:
                self._draw_eye(target, stereo, eye, draw)
            if samples:
                whole = 0, 0, *target.size
                GL.glBindFramebuffer(GL.GL_DRAW_FRAMEBUFFER, target.framebuffer)
                GL.glBlitFramebuffer(*whole, *whole, GL.GL_COLOR_BUFFER_BIT, GL.GL_NEAREST)

    def _draw_eye(self, target: Target, stereo: Stereo, eye: int, draw: DrawEye) -> None:
        rectangle = pane(stereo, eye, target.size, target.aspect)
        GL.glViewport(*rectangle)
        if stereo not in ("anaglyph", "row_interleaved"):
            draw(eye, rectangle[2:], False)
            return
        GL.glClear(GL.GL_DEPTH_BUFFER_BIT)
        if stereo == "anaglyph":
            GL.glColorMask(eye == LEFT, eye == RIGHT, eye == RIGHT, True)
        else:
            self._block_rows(open_rows=(target.top_row + target.size[1] - 1 + eye) % 2)
        draw(eye, rectangle[2:], stereo == "anaglyph")
        GL.glColorMask(True, True, True, True)

    def _block_rows(self, open_rows: int) -> None:
        """Fills the other eye's rows with the nearest depth, so that nothing is drawn there."""
        program, empty = self._rows
        GL.glColorMask(False, False, False, False)
        GL.glUseProgram(program.id)
        GL.glUniform1i(program["open_rows"], open_rows)
        GL.glBindVertexArray(empty.array)
        GL.glDrawArrays(GL.GL_TRIANGLES, 0, 3)
        GL.glColorMask(True, True, True, True)

    @cached_property
    def _rows(self) -> tuple[Program, Mesh]:
        return Program("rows"), Mesh()

    def _samples_for(self, size: Size) -> Canvas:
        if self._samples is None or self._samples.size != size:
            if self._samples:
                self._samples.delete()
            self._samples = Canvas(size, multisampled=True)
        return self._samples
