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

Size = tuple[int, int]
_SAMPLES = 4
_MAX_ANISOTROPY = 0x84FE


def renderer_name() -> str:
    return GL.glGetString(GL.GL_RENDERER).decode()


class Program(dict[str, int]):
    """Compiled from NAME.vert and NAME.frag. Indexing it gives a uniform's location."""

    def __init__(self, name: str, *defined: str) -> None:
        stages = {".vert": GL.GL_VERTEX_SHADER, ".frag": GL.GL_FRAGMENT_SHADER}
        path = Path(__file__).with_name(name)
        heading = "#version 330 core\n" + "".join(f"#define {word}\n" for word in defined if word)
        parts = [
            shaders.compileShader(heading + path.with_suffix(suffix).read_text(), stage)
            for suffix, stage in stages.items()
        ]
        self.id = int(shaders.compileProgram(*parts, validate=False))

    def __missing__(self, uniform: str) -> int:
        self[uniform] = GL.glGetUniformLocation(self.id, uniform)
        return self[uniform]


class Mesh:
    def __init__(self, *counts: int, ends_with_colour: bool = False) -> None:
        """A vertex has attributes of that many floats, and then perhaps four bytes of colour."""
        self.array = int(GL.glGenVertexArrays(1))
        self.count = 0
        self._buffers = GL.glGenBuffers(2)
        GL.glBindVertexArray(self.array)
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, self._buffers[0])
        GL.glBindBuffer(GL.GL_ELEMENT_ARRAY_BUFFER, self._buffers[1])
        attributes = [(count, GL.GL_FLOAT) for count in counts]
        attributes += [(4, GL.GL_UNSIGNED_BYTE)] * ends_with_colour
        stride = 4 * (sum(counts) + ends_with_colour)
        for index, (count, kind) in enumerate(attributes):
            offset = ctypes.c_void_p(4 * sum(counts[:index]))
            GL.glEnableVertexAttribArray(index)
            glVertexAttribPointer(index, count, kind, True, stride, offset)

    def fill(self, vertices: NDArray[np.float32], indices: NDArray[np.uint32]) -> "Mesh":
        GL.glBindVertexArray(self.array)
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, self._buffers[0])
        GL.glBufferData(GL.GL_ARRAY_BUFFER, vertices, GL.GL_DYNAMIC_DRAW)
        GL.glBufferData(GL.GL_ELEMENT_ARRAY_BUFFER, indices, GL.GL_DYNAMIC_DRAW)
        self.count = indices.size
        return self

    def draw(self) -> None:
        GL.glBindVertexArray(self.array)
        GL.glDrawElements(GL.GL_TRIANGLES, self.count, GL.GL_UNSIGNED_INT, None)

    def delete(self) -> None:
        GL.glDeleteVertexArrays(1, [self.array])
        GL.glDeleteBuffers(2, self._buffers)


def make_texture(pixels: Pixels, *, fine: bool, is_soft: bool) -> int:
    """`fine` filters better at a slant, which only a GPU can afford over a whole picture."""
    height, width, channels = pixels.shape
    texture = int(GL.glGenTextures(1))
    target, layout = GL.GL_TEXTURE_2D, GL.GL_RGBA if channels == 4 else GL.GL_RGB
    GL.glBindTexture(target, texture)
    GL.glPixelStorei(GL.GL_UNPACK_ALIGNMENT, 1)
    data = np.ascontiguousarray(pixels)
    GL.glTexImage2D(target, 0, GL.GL_RGBA8, width, height, 0, layout, GL.GL_UNSIGNED_BYTE, data)
    GL.glGenerateMipmap(target)
    if fine or channels == 4:  # text and nets are small, and shimmer most
        filtering = GL.GL_LINEAR_MIPMAP_LINEAR
    else:  # choosing a level takes half of the time
        filtering = GL.GL_LINEAR if is_soft else GL.GL_LINEAR_MIPMAP_NEAREST
    GL.glTexParameteri(target, GL.GL_TEXTURE_MIN_FILTER, filtering)
    GL.glTexParameteri(target, GL.GL_TEXTURE_WRAP_S, GL.GL_CLAMP_TO_EDGE)
    GL.glTexParameteri(target, GL.GL_TEXTURE_WRAP_T, GL.GL_CLAMP_TO_EDGE)
    GL.glTexParameterf(target, GL.GL_TEXTURE_LOD_BIAS, -0.4)
    if fine:
        GL.glTexParameterf(target, _MAX_ANISOTROPY, 8.0)
    return texture


class Canvas:
    """A framebuffer to draw into."""

    def __init__(self, size: Size, *, multisampled: bool = False, pages: int = 1) -> None:
        self.size = size
        self.id = int(GL.glGenFramebuffers(1))
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self.id)
        parts: list[tuple[Any, Any]] = [(GL.GL_DEPTH_ATTACHMENT, GL.GL_DEPTH_COMPONENT24)]
        parts += [(GL.GL_COLOR_ATTACHMENT0 + page, GL.GL_RGBA8) for page in range(pages)]
        self._buffers = GL.glGenRenderbuffers(len(parts))
        for buffer, (attachment, storage) in zip(self._buffers, parts, strict=True):
            GL.glBindRenderbuffer(GL.GL_RENDERBUFFER, buffer)
            samples = _SAMPLES if multisampled else 0
            GL.glRenderbufferStorageMultisample(GL.GL_RENDERBUFFER, samples, storage, *size)
            GL.glFramebufferRenderbuffer(GL.GL_FRAMEBUFFER, attachment, GL.GL_RENDERBUFFER, buffer)
        if GL.glCheckFramebufferStatus(GL.GL_FRAMEBUFFER) != GL.GL_FRAMEBUFFER_COMPLETE:
            raise CourtsideError("OpenGL cannot draw a picture of {} x {} pixels".format(*size))

    def read(self, page: int = 0) -> Pixels:
        width, height = self.size
        GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, self.id)
        GL.glReadBuffer(GL.GL_COLOR_ATTACHMENT0 + page)
        pixels = np.empty((height, width, 4), np.uint8)
        GL.glReadPixels(0, 0, width, height, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, pixels)
        return pixels[::-1, :, :3]

    def delete(self) -> None:
        GL.glDeleteFramebuffers(1, [self.id])
        GL.glDeleteRenderbuffers(len(self._buffers), self._buffers)
