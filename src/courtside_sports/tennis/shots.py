"""Shots are predicted and fitted in the `arena` frame, on level ground with no fence."""

from courtside_core.ball.court import Court
from courtside_sports.tennis.equipment import ground, make_court
from courtside_sports.tennis.settings import Settings


def shot_court(settings: Settings, *, open_table: bool) -> Court:
    if open_table:
        return Court(settings.coefficients.ball, settings.air, [ground(settings)])
    return make_court(settings, fenced=False)
