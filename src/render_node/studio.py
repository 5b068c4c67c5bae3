"""Draws a stage through a screen, into any target of one OpenGL context."""

from functools import partial

from courtside_core.rig.display import Display, Stereo
from courtside_core.scene import Pixels
from render_node.gl import Canvas, Size
from render_node.painter import Level, Painter
from render_node.projection import View, eyes_of, view_from
from render_node.staging import Stage, Staging
from render_node.stereo import BETWEEN, LEFT, RIGHT, Composer, Target

_EYE_NAMES = {LEFT: "left", RIGHT: "right", BETWEEN: ""}


def views_of(stage: Stage, display: Display, screen: str) -> list[View]:
    """Left, right, and between them."""
    return [_view_of(stage, display, screen, eye) for eye in (LEFT, RIGHT, BETWEEN)]


def _view_of(stage: Stage, display: Display, screen: str, eye: int) -> View:
    """A camera has one picture for both eyes."""
    if real := stage.view:
        return View(real.arena_from_optical, real.lens.framed(*display.screens[screen].pixels))
    at = eyes_of(stage.head, display.eye_distance_m)[eye]
    return view_from(at, display.screens[screen], stage.station)


class Studio:
    def __init__(self, staging: Staging) -> None:
        self._staging, self._painter, self._composer = staging, Painter(), Composer()
        self._canvases: list[Canvas] = []
        self._loaded: tuple[Stage | None, Level] = None, "low"

    def draw(
        self,
        stage: Stage,
        display: Display,
        screen: str,
        target: Target,
        stereo: Stereo,
        level: Level,
    ) -> None:
        draw_eye = partial(self._draw_eye, stage, display, screen, level)
        self._composer.compose(target, stereo, draw_eye, multisampled=level == "high")

    def draw_view(self, stage: Stage, view: View, target: Target, level: Level) -> None:
        """For an eye that looks through no screen."""

        def draw_eye(_eye: int, size: Size, _anaglyph: bool) -> None:
            self._load(stage, view, size, level)
            self._painter.draw(view, size)

        self._composer.compose(target, "mono", draw_eye, multisampled=level == "high")

    def photograph(
        self, stage: Stage, display: Display, eyes: list[int], level: Level
    ) -> list[Pixels]:
        """Through the front screen, at its own size."""
        self._canvases = self._canvases or [Canvas(display.front.pixels) for _ in eyes]
        for eye, canvas in zip(eyes, self._canvases, strict=True):
            target = Target.of(canvas)._replace(eye=eye)
            self.draw(stage, display, next(iter(display.screens)), target, "two_outputs", level)
        return [canvas.read() for canvas in self._canvases]

    def _draw_eye(
        self,
        stage: Stage,
        display: Display,
        screen: str,
        level: Level,
        eye: int,
        size: Size,
        anaglyph: bool,
    ) -> None:
        if display.swap_eyes and eye != BETWEEN:
            eye = LEFT + RIGHT - eye
        view = _view_of(stage, display, screen, eye)
        if display.test_picture:
            position = view.arena_from_optical.position
            items = self._staging.test_picture(stage, display, screen, _EYE_NAMES[eye])
            self._painter.load(items, {}, position, _pixel_rad(view, size), level)
        else:
            self._load(stage, view, size, level)
        self._painter.draw(view, size, anaglyph)

    def _load(self, stage: Stage, view: View, size: Size, level: Level) -> None:
        if self._loaded[0] is not stage or self._loaded[1] != level:
            eye = view.arena_from_optical.position
            self._painter.load(
                stage.items, stage.clouds, eye, _pixel_rad(view, size), level, stage.view
            )
            self._loaded = stage, level


def _pixel_rad(view: View, size: Size) -> float:
    return view.lens.height / view.lens.fy / size[1]
