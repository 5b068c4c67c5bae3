"""The pictures that one eye's frames take turns to be drawn into."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import xr
from OpenGL import GL

from render_node.gl import Canvas
from render_node.headset.runtime import Runtime
from render_node.stereo import Target


class Swapchain:
    def __init__(self, runtime: Runtime, advice: Any) -> None:
        self.size = advice.recommended_image_rect_width, advice.recommended_image_rect_height
        wanted = xr.SwapchainCreateInfo(
            usage_flags=xr.SwapchainUsageFlags.COLOR_ATTACHMENT_BIT
            | xr.SwapchainUsageFlags.SAMPLED_BIT,
            format=GL.GL_SRGB8_ALPHA8,  # the painter's colours are encoded for a display already
            sample_count=1,
            width=self.size[0],
            height=self.size[1],
            face_count=1,
            array_size=1,
            mip_count=1,
        )
        self._handle = xr.create_swapchain(runtime.session, wanted)
        self._images = xr.enumerate_swapchain_images(self._handle, xr.SwapchainImageOpenGLKHR)
        self._canvas = Canvas(self.size)  # for its depth; each image takes the place of its colour
        whole = xr.Rect2Di(xr.Offset2Di(), xr.Extent2Di(*self.size))
        self.picture = xr.SwapchainSubImage(self._handle, whole)

    @contextmanager
    def next_target(self) -> Iterator[Target]:
        index = xr.acquire_swapchain_image(self._handle, xr.SwapchainImageAcquireInfo())
        xr.wait_swapchain_image(self._handle, xr.SwapchainImageWaitInfo(xr.INFINITE_DURATION))
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self._canvas.id)
        GL.glFramebufferTexture(
            GL.GL_FRAMEBUFFER, GL.GL_COLOR_ATTACHMENT0, self._images[index].image, 0
        )
        yield Target.of(self._canvas)
        GL.glFinish()
        xr.release_swapchain_image(self._handle, xr.SwapchainImageReleaseInfo())
