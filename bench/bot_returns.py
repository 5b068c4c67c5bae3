"""The share of real amateur shots that the bots return legally. The expert's target is 0.95."""

from collections import Counter
from pathlib import Path

import numpy as np

from bench.reference.data import measured
from courtside_core.state import BallState, Event
from courtside_sports.game import Game
from courtside_sports.rehearsal import Rehearsal
from courtside_sports.table_tennis.layout import LANDMARKS, OWN_FRAME, side_of

TARGET = 0.95
GOOD_RETURN = ["table 1", "racquet 1", "table 2"]


def story(events: list[Event]) -> list[str]:
    contacts = (event for event in events if event.kind == "contact" and event.subject != "net")
    return [f"{e.subject} {e.player or side_of(e.ball.position[0])}" for e in contacts]


def outcomes(level: str, shots: np.ndarray) -> Counter[str]:
    """Each shot is a row of a start state in the table's frame. The bot is given no warning."""
    play = Rehearsal(Game.load(seats={1: "bot"}, mode="free", level=level))
    tally: Counter[str] = Counter()
    for row in shots.tolist():
        ball = BallState(0, 0, tuple(row[:3]), tuple(row[3:6]), tuple(row[6:9]))
        ball = ball.moved(LANDMARKS["table"] @ OWN_FRAME[1 if ball.velocity[0] < 0 else 2])
        play.events.clear()
        play.timeline.submit(Event(0, "launch", ball=ball))
        play.play(
            4.0, until=lambda: story(play.events) not in ([], GOOD_RETURN[:1], GOOD_RETURN[:2])
        )
        told = story(play.events)
        if told[:1] == GOOD_RETURN[:1]:
            tally["returned" if told == GOOD_RETURN else ", ".join(told[1:])] += 1
        play.timeline.submit(Event(0, "launch", ball=ball._replace(removed=True)))
        play.play(0.7)
    return tally


def run(data: Path) -> dict:
    shots = measured(data, "amateur_rallies")
    tallies = {"expert": outcomes("expert", shots)}
    tallies |= {level: outcomes(level, shots[::10]) for level in ("club", "beginner")}
    shares = {level: tally["returned"] / tally.total() for level, tally in tallies.items()}
    return {
        "ours": shares["expert"],
        "baseline": TARGET,
        "ratio": shares["expert"] / TARGET,
        "shots_on_its_half": tallies["expert"].total(),
        "club_on_every_tenth": shares["club"],
        "beginner_on_every_tenth": shares["beginner"],
    }
