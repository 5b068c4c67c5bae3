"""A camera's picture behind everything, and its depth for the items to hide behind."""

import numpy as np
from OpenGL import GL

from courtside_core.augmented import CameraView
from courtside_core.pinhole import Pinhole
from render_node.gl import Mesh, Program

_COLOUR_UNIT, _DEPTH_UNIT = 1, 2


class Backdrop:
    def __init__(self) -> None:
        self._empty = Mesh()
        self._view: CameraView | None = None
        self._textures = dict(zip((_COLOUR_UNIT, _DEPTH_UNIT), GL.glGenTextures(2), strict=True))
        for unit, texture in self._textures.items():
            GL.glActiveTexture(GL.GL_TEXTURE0 + unit)
            GL.glBindTexture(GL.GL_TEXTURE_2D, texture)
            GL.glTexParameteri(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_MIN_FILTER, GL.GL_LINEAR)
            for wrap in (GL.GL_TEXTURE_WRAP_S, GL.GL_TEXTURE_WRAP_T):
                GL.glTexParameteri(GL.GL_TEXTURE_2D, wrap, GL.GL_CLAMP_TO_EDGE)
        compare = GL.GL_TEXTURE_COMPARE_MODE, GL.GL_COMPARE_REF_TO_TEXTURE
        GL.glTexParameteri(GL.GL_TEXTURE_2D, *compare)
        GL.glActiveTexture(GL.GL_TEXTURE0)

    def load(self, view: CameraView) -> None:
        if view is self._view:
            return
        self._view = view
        GL.glPixelStorei(GL.GL_UNPACK_ALIGNMENT, 1)
        endless_mm = view.depth_mm - np.uint16(1)  # unknown wraps round to the furthest
        for unit, storage, layout, kind, pixels in (
            (_COLOUR_UNIT, GL.GL_RGBA8, GL.GL_RGB, GL.GL_UNSIGNED_BYTE, view.colour),
            (
                _DEPTH_UNIT,
                GL.GL_DEPTH_COMPONENT16,
                GL.GL_DEPTH_COMPONENT,
                GL.GL_UNSIGNED_SHORT,
                endless_mm,
            ),
        ):
            GL.glActiveTexture(GL.GL_TEXTURE0 + unit)
            data = np.ascontiguousarray(pixels)
            GL.glTexImage2D(GL.GL_TEXTURE_2D, 0, storage, *view.lens[:2], 0, layout, kind, data)
        GL.glActiveTexture(GL.GL_TEXTURE0)

    def draw(self, program: Program, lens: Pinhole) -> None:
        GL.glUseProgram(program.id)
        self.aim(program, lens)
        GL.glBindVertexArray(self._empty.array)
        GL.glDrawArrays(GL.GL_TRIANGLE_STRIP, 0, 4)

    def aim(self, program: Program, lens: Pinhole) -> None:
        """`lens` is the camera's, framed in the picture that is being drawn."""
        assert self._view
        own = self._view.lens
        zoom = lens.fx / own.fx
        share = zoom * own.width / lens.width, zoom * own.height / lens.height
        GL.glUniform2f(program["real_share"], *share)
        GL.glUniform1i(program["real_colour"], _COLOUR_UNIT)
        GL.glUniform1i(program["real_depth"], _DEPTH_UNIT)
