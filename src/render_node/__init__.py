"""Draws one player's head-tracked, off-axis stereo view, in a window or offscreen."""

import os

# PyOpenGL reads these once, at import. EGL's entry points serve a window's context as well.
os.environ["PYOPENGL_PLATFORM"] = "egl"
os.environ.setdefault("PYOPENGL_ERROR_CHECKING", "false")
