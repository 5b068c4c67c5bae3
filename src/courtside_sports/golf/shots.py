"""Shots are predicted and fitted in the `arena` frame, on an endless level fairway."""

from courtside_core.ball.court import Court
from courtside_core.ball.model import Box, Surface
from courtside_sports.golf.flight import air_in
from courtside_sports.golf.settings import Settings

_FAR_M = 2e4


def shot_court(settings: Settings, *, open_table: bool) -> Court:
    turf = Surface(**settings.coefficients.fairway.model_dump(include={*Surface.model_fields}))
    ground = Box("fairway", (-_FAR_M, -_FAR_M, -1.0), (_FAR_M, _FAR_M, 0.0), turf)
    return Court(settings.coefficients.ball, air_in(settings.usual_weather), [ground])
