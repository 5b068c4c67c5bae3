"""Shots are predicted and fitted in the `table` frame."""

from courtside_core.ball.court import Court
from courtside_sports.table_tennis.equipment import make_court
from courtside_sports.table_tennis.layout import LANDMARKS
from courtside_sports.table_tennis.settings import Settings


def shot_court(settings: Settings, *, open_table: bool) -> Court:
    return make_court(settings, LANDMARKS["table"].inverse(), open_table=open_table)
