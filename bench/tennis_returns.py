"""A clumsy tennis bot's share of good returns under each response. Friendly's target is 0.99."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from courtside_core.state import BallState, Event, MatchState
from courtside_sports.game import Game
from courtside_sports.rehearsal import Rehearsal
from courtside_sports.tennis.equipment import make_court
from courtside_sports.tennis.footwork import Stance
from courtside_sports.tennis.layout import ENDS, LINES
from courtside_sports.tennis.responses import over_the_net
from courtside_sports.tennis.score import Score

TARGET = 0.99
FEEDS = 200


@dataclass
class Drill:
    """Rules that judge nothing."""

    state: MatchState

    def advance(self, until_ns, events):
        return []


def good_returns(response: str, feeds: int, seed: int = 0) -> float:
    """Every response gets the same balls, from the far baseline to anywhere in the back court."""
    game = Game.load("tennis", seats={1: "bot"}, level="clumsy", response=response, seed=seed)
    play, random, court = Rehearsal(game), np.random.default_rng(seed), make_court(game.settings)
    play.rules, good = Drill(MatchState()), 0

    def contacts():
        return [e for e in play.events if e.kind == "contact" and e.subject != "net"]

    for _ in range(feeds):
        from_y, x, y, pace_m_s = random.uniform((-3, 5, -3.5, 13), (3, 10, 3.5, 17)).tolist()
        start = -12.0, from_y, 1.0
        velocity, _ = over_the_net(court, start, (x, y), pace_m_s, 0.3)
        ball = BallState(0, 0, start, velocity).moved(ENDS[2])
        play.events.clear()
        play.rules.state = MatchState("rally", text=f"{response} ball")
        play.timeline.submit(Event(0, "place", 1, Stance.of(Score(), 1).as_words()))
        play.timeline.submit(Event(0, "launch", ball=ball))
        play.play(10.0, until=lambda: len(contacts()) >= 3)
        if [each.subject for each in contacts()[:3]] == ["court", "racquet", "court"]:
            landing = contacts()[2].ball.position
            good += landing[0] > 0 and LINES.enclose(landing)
        play.rules.state = MatchState("point")
        play.timeline.submit(Event(0, "launch", ball=ball._replace(removed=True)))
        play.play(1.0)
    return good / feeds


def run(data: Path) -> dict:
    shares = {
        r: good_returns(r, FEEDS, seed=7) for r in ("physical", "racket", "mixed", "friendly")
    }
    ours = shares["friendly"]
    return {"ours": ours, "baseline": TARGET, "ratio": ours / TARGET, "feeds": FEEDS, **shares}
