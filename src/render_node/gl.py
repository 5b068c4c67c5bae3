"""The few OpenGL objects that the painter needs. Each wants a current context."""

import ctypes
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from OpenGL import GL
from OpenGL.GL import shaders
from OpenGL.raw.GL.VERSION.GL_2_0 import glVertexAttribPointer

from courtside_core.errors import CourtsideError
from courtside_core.scene import Pixels

SAMPLES = 4
_MAX_ANISOTROPY = 0x84FE


def renderer_name() -> str:
    return GL.glGetString(GL.GL_RENDERER).decode()


class Program(dict[str, int]):
    """Compiled from NAME.vert and NAME.frag. Indexing it gives a uniform's location."""

    def __init__(self, name: str) -> None:
        stages = {".vert": GL.GL_VERTEX_SHADER, ".frag": GL.GL_FRAGMENT_SHADER}
        path = Path(__file__).with_name(name)
        parts = [
            shaders.compileShader(path.with_suffix(s).read_text(), k) for s, k in stages.items()
        ]
        self.id = shaders.compileProgram(*parts, validate=False)

    def __missing__(self, uniform: str) -> int:
        self[uniform] = GL.glGetUniformLocation(self.id, uniform)
        return self[uniform]


class Mesh:
    def __init__(self, stride: int, attributes: list[tuple[int, int, int]]) -> None:
        """Each attribute is a count, an OpenGL type and an offset in bytes."""
        self._array = GL.glGenVertexArrays(1)
        self._vertices, self._indices = GL.glGenBuffers(2)
        self._count = 0
        GL.glBindVertexArray(self._array)
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, self._vertices)
        GL.glBindBuffer(GL.GL_ELEMENT_ARRAY_BUFFER, self._indices)
        for index, (count, kind, offset) in enumerate(attributes):
            GL.glEnableVertexAttribArray(index)
            glVertexAttribPointer(index, count, kind, True, stride, ctypes.c_void_p(offset))

    def fill(self, vertices: NDArray[np.float32], indices: NDArray[np.uint32]) -> None:
        GL.glBindVertexArray(self._array)
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, self._vertices)
        GL.glBufferData(GL.GL_ARRAY_BUFFER, vertices, GL.GL_DYNAMIC_DRAW)
        GL.glBufferData(GL.GL_ELEMENT_ARRAY_BUFFER, indices, GL.GL_DYNAMIC_DRAW)
        self._count = len(indices)

    def draw(self) -> None:
        GL.glBindVertexArray(self._array)
        GL.glDrawElements(GL.GL_TRIANGLES, self._count, GL.GL_UNSIGNED_INT, None)


def make_texture(pixels: Pixels, *, fine: bool) -> int:
    height, width, channels = pixels.shape
    texture = int(GL.glGenTextures(1))
    target, layout = GL.GL_TEXTURE_2D, GL.GL_RGBA if channels == 4 else GL.GL_RGB
    GL.glBindTexture(target, texture)
    GL.glPixelStorei(GL.GL_UNPACK_ALIGNMENT, 1)
    data = np.ascontiguousarray(pixels)
    GL.glTexImage2D(target, 0, GL.GL_RGBA8, width, height, 0, layout, GL.GL_UNSIGNED_BYTE, data)
    GL.glGenerateMipmap(target)
    filtering = GL.GL_LINEAR_MIPMAP_LINEAR if fine else GL.GL_LINEAR_MIPMAP_NEAREST
    GL.glTexParameteri(target, GL.GL_TEXTURE_MIN_FILTER, filtering)
    GL.glTexParameteri(target, GL.GL_TEXTURE_WRAP_S, GL.GL_CLAMP_TO_EDGE)
    GL.glTexParameteri(target, GL.GL_TEXTURE_WRAP_T, GL.GL_CLAMP_TO_EDGE)
    if fine:
        GL.glTexParameterf(target, _MAX_ANISOTROPY, 8.0)
    else:
        GL.glTexParameterf(target, GL.GL_TEXTURE_LOD_BIAS, -0.7)
    return texture


class Canvas:
    """An antialiased picture to draw into and read back."""

    def __init__(self, width: int, height: int) -> None:
        self._size = width, height
        colour, depth = (
            (GL.GL_COLOR_ATTACHMENT0, GL.GL_RGBA8),
            (GL.GL_DEPTH_ATTACHMENT, GL.GL_DEPTH_COMPONENT24),
        )
        self._drawn = self._framebuffer(SAMPLES, [colour, depth])
        self._resolved = self._framebuffer(0, [colour])

    def begin(self) -> None:
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self._drawn)
        GL.glViewport(0, 0, *self._size)
        GL.glClear(GL.GL_COLOR_BUFFER_BIT | GL.GL_DEPTH_BUFFER_BIT)

    def read(self) -> Pixels:
        width, height = self._size
        whole = (0, 0, width, height)
        GL.glBindFramebuffer(GL.GL_DRAW_FRAMEBUFFER, self._resolved)
        GL.glBlitFramebuffer(*whole, *whole, GL.GL_COLOR_BUFFER_BIT, GL.GL_NEAREST)
        GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, self._resolved)
        GL.glPixelStorei(GL.GL_PACK_ALIGNMENT, 1)
        pixels = np.empty((height, width, 3), np.uint8)
        GL.glReadPixels(*whole, GL.GL_RGB, GL.GL_UNSIGNED_BYTE, pixels)
        return pixels[::-1]

    def _framebuffer(self, samples: int, attachments: list[tuple[Any, Any]]) -> int:
        framebuffer = GL.glGenFramebuffers(1)
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, framebuffer)
        for attachment, storage in attachments:
            buffer = GL.glGenRenderbuffers(1)
            GL.glBindRenderbuffer(GL.GL_RENDERBUFFER, buffer)
            GL.glRenderbufferStorageMultisample(GL.GL_RENDERBUFFER, samples, storage, *self._size)
            GL.glFramebufferRenderbuffer(GL.GL_FRAMEBUFFER, attachment, GL.GL_RENDERBUFFER, buffer)
        if GL.glCheckFramebufferStatus(GL.GL_FRAMEBUFFER) != GL.GL_FRAMEBUFFER_COMPLETE:
            raise CourtsideError(
                "OpenGL cannot draw a picture of {} x {} pixels".format(*self._size)
            )
        return framebuffer
