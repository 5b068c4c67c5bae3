"""A bot's share of good returns over a poor link, against the same shots at home."""

from collections import deque

import numpy as np

from courtside_core.clock import MS
from courtside_sports.game import Game
from courtside_sports.rehearsal import Rehearsal
from courtside_sports.table_tennis.bot import LEVELS

STROKES = 2000
ONE_WAY_MS, JITTER_MS, LOSS, RESEND_MS = 40, 10, 0.02, 110
REAL_M_S, HARD_M_S = (3.1, 9.0), (6.0, 11.0)  # the first spans 98% of real amateur shots


class Line:
    """One way of a reliable link: in order, so what follows a lost packet waits for it."""

    def __init__(self, random, is_remote, extra_ms=0):
        self._random, self._is_remote, self._extra_ms = random, is_remote, extra_ms
        self._waiting = deque()

    def send(self, now_ns, item):
        delay_ms = self._extra_ms
        if self._is_remote:
            delay_ms += ONE_WAY_MS + self._random.uniform(-JITTER_MS, JITTER_MS)
            delay_ms += RESEND_MS * (self._random.geometric(1 - LOSS) - 1)
        self._waiting.append((now_ns + delay_ms * MS, item))

    def arrived(self, now_ns):
        while self._waiting and self._waiting[0][0] <= now_ns:
            yield self._waiting.popleft()[1]


class Apart(Rehearsal):
    """The bot's reaction time starts only when the news reaches it, as a person's would."""

    def __init__(self, game, is_remote):
        self._bot, random = game.bot(2), np.random.default_rng(1)
        self._poses = Line(random, is_remote)
        self._balls = Line(random, is_remote, LEVELS[game.settings.level].reaction_ms)
        super().__init__(game, {2: self})

    def deliver(self, sample):
        self._poses.send(self.now_ns, sample)
        for arrived in self._poses.arrived(self.now_ns):
            super().deliver(arrived)

    def see(self, ball):
        self._balls.send(self.now_ns, ball)

    def hear(self, match):
        self._bot.hear(match)

    def posture(self, stamp_ns):
        for ball in self._balls.arrived(stamp_ns):
            self._bot.see(ball)
        return self._bot.posture(stamp_ns)


def percent_returned(is_remote, strokes=STROKES, speeds_m_s=REAL_M_S):
    shot = {"speed_m_s": speeds_m_s, "left_m": (-0.65, 0.65), "topspin_rad_s": (-100, 300)}
    game = Game.load(mode="practice", machine={"interval_s": 2.0, "shots": [shot]})
    play = Apart(game, is_remote)
    play.play(4 * strokes, until=lambda: play.rules.state.streak > strokes)
    return 100 * play.rules.state.score[1] / strokes


def run(data):
    ours, baseline = percent_returned(True), percent_returned(False)
    return {
        "ours": ours,
        "baseline": baseline,
        "ratio": ours / baseline,
        "unit": f"percent of {STROKES} shots",
        "target": "within 5 points",
        "hard shots, over the link": percent_returned(True, STROKES // 4, HARD_M_S),
        "hard shots, at home": percent_returned(False, STROKES // 4, HARD_M_S),
    }
