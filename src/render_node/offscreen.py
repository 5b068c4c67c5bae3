"""An OpenGL context that needs no display."""

import os

from OpenGL import EGL

from courtside_core.errors import CourtsideError


def open_offscreen_context() -> None:
    os.environ.setdefault("EGL_PLATFORM", "surfaceless")
    wanted = [
        EGL.EGL_SURFACE_TYPE,
        EGL.EGL_PBUFFER_BIT,
        EGL.EGL_RENDERABLE_TYPE,
        EGL.EGL_OPENGL_BIT,
    ]
    version = [EGL.EGL_CONTEXT_MAJOR_VERSION, 3, EGL.EGL_CONTEXT_MINOR_VERSION, 3]
    config, found = EGL.EGLConfig(), EGL.EGLint()
    display = EGL.eglGetDisplay(EGL.EGL_DEFAULT_DISPLAY)
    is_open = (
        EGL.eglInitialize(display, None, None)
        and EGL.eglBindAPI(EGL.EGL_OPENGL_API)
        and EGL.eglChooseConfig(display, [*wanted, EGL.EGL_NONE], config, 1, found)
        and (context := EGL.eglCreateContext(display, config, None, [*version, EGL.EGL_NONE]))
        and EGL.eglMakeCurrent(display, EGL.EGL_NO_SURFACE, EGL.EGL_NO_SURFACE, context)
    )
    if not is_open:
        raise CourtsideError(
            "EGL gave no OpenGL 3.3 context; on Debian, install libegl1 and libgl1-mesa-dri"
        )
