"""The referee, told of contacts and of nothing else."""

from dataclasses import replace

import pytest

from courtside_core.clock import MS, SECOND
from courtside_core.state import BallState, Event, MatchState
from courtside_sports.game import Game
from courtside_sports.tennis.layout import ENDS
from courtside_sports.tennis.point import Point
from courtside_sports.tennis.score import Score

# As player 1 sees them, serving from the right of the -x end.
CONTACTS = {
    "S": (1, "racquet", "", -12, -1),
    "R": (2, "racquet", "", 12, 2),
    "R_over_net": (2, "racquet", "", -0.2, 0),
    "box": (0, "court", "", 5, 2),
    "box_corner": (0, "court", "", 6.42, 4.13),
    "centre_line": (0, "court", "", 5, -0.02),
    "other_box": (0, "court", "", 5, -0.1),
    "far": (0, "court", "", 6.5, 2),
    "far_line": (0, "court", "", 11.9, -4.13),
    "far_out": (0, "court", "", 11.95, 0),
    "alley": (0, "court", "", 5, 4.2),
    "near": (0, "court", "", -8, 0),
    "near_out": (0, "court", "", -8, 4.2),
    "net": (0, "net", "cord", 0, 0),
    "post": (0, "net", "post", 0, 5),
    "fence": (0, "fence", "", 18, 0),
}


def contact(word, stamp_ns, server=1, end=1, side=-1):
    player, surface, part, x, y = CONTACTS[word]
    ball = BallState(stamp_ns, 0, ENDS[end].apply((x, -side * y, 0.03)))
    return Event(
        stamp_ns, "contact", 3 - player if player and server == 2 else player, surface, part, ball
    )


def judged(story, step_ns=SECOND):
    point = Point(Score())
    verdicts = [point.judge(contact(word, n * step_ns)) for n, word in enumerate(story.split())]
    assert not any(verdicts[:-1])
    return tuple(verdicts[-1]) if any(verdicts) else point.state


STORIES = {
    "": "start",
    "S": "service",
    "S box": "serviceBounced",
    "S box_corner": "serviceBounced",
    "S centre_line": "serviceBounced",
    "S box R": "receiver",
    "S box R near": "receiverBounced",
    "S box R net near": "receiverBounced",
    "S box R post near": "receiverBounced",
    "S box R near S": "server",
    "S box R S": "server",
    "S box R S far_line": "serverBounced",
    "S box R S R": "receiver",
    "S box R S far R": "receiver",
    "S box R S far R_over_net": "receiver",  # it bounced, and spun back
    "near": ("let", "Toss again", 0),
    "R": ("let", "Toss again", 0),
    "S net box": ("let", "Let", 0),
    "S net R": ("let", "Let", 0),
    "S far": ("fault", "Out", 0),
    "S other_box": ("fault", "Out", 0),
    "S alley": ("fault", "Out", 0),
    "S net far": ("fault", "Out", 0),
    "S post": ("fault", "Out", 0),
    "S fence": ("fault", "Out", 0),
    "S net near": ("fault", "Net", 0),
    "S near": ("fault", "Short", 0),
    "S S": ("fault", "Double hit", 0),
    "S R": ("point", "Serve volleyed", 1),
    "S box far": ("point", "Ace", 1),
    "S box fence": ("point", "Ace", 1),
    "S box S": ("point", "Double hit", 2),
    "S box R near_out": ("point", "Out", 1),
    "S box R far": ("point", "Short", 1),
    "S box R net far": ("point", "Net", 1),
    "S box R R": ("point", "Double hit", 1),
    "S box R near near_out": ("point", "Not up", 2),
    "S box R near R": ("point", "Double hit", 1),
    "S box R S far_out": ("point", "Out", 2),
    "S box R S fence": ("point", "Out", 2),
    "S box R S near": ("point", "Short", 2),
    "S box R S S": ("point", "Double hit", 2),
    "S box R S R_over_net": ("point", "Foul shot", 1),
    "S box R S far far": ("point", "Not up", 1),
    "S box R S far S": ("point", "Double hit", 2),
}


@pytest.mark.parametrize("story", STORIES)
def test_every_state_and_fault_of_the_automaton(story):
    assert judged(story) == STORIES[story]


def test_two_touches_in_one_swing_are_one_stroke():
    assert judged("S S box", step_ns=100 * MS) == "serviceBounced"


def after(winners, score=None):
    score = score or Score()
    for winner in winners:
        score = score.after_point(int(winner))
    return score


SIX_ALL = "11112222" * 6


def test_a_game_is_called_through_deuce():
    calls = [after("1221121211"[:n]).called() for n in range(1, 10)]
    assert calls[:5] == [
        "Fifteen love",
        "Fifteen all",
        "Fifteen thirty",
        "Thirty all",
        "Forty thirty",
    ]
    assert calls[5:] == ["Deuce", "Advantage player 1", "Deuce", "Advantage player 1"]
    assert [after("1212122").shown(player) for player in (1, 2)] == ["40", "AD"]
    assert after("1221121211").sets == ((1, 0),)
    assert after("11112").called() == "Fifteen love"  # the server's points come first


def test_a_set_needs_two_clear_games_and_a_match_two_sets():
    assert after("11112222" * 5 + "1111").sets == ((6, 5),)
    assert after("11112222" * 5 + "1111" * 2).sets == ((7, 5), (0, 0))
    won = after("1" * 24 + "2" * 24 + "1" * 24)
    assert (won.sets, won.winner) == (((6, 0), (0, 6), (6, 0)), 1)
    past = MatchState("serve", games=(2, 3), mode="match", sets=(7, 6, 4, 6))
    assert Score.of(MatchState.from_request(past.as_request()), 3).sets == ((7, 6), (4, 6), (2, 3))


def test_ends_change_after_odd_games_of_each_set():
    assert [after("1111" * n).end(1) for n in range(9)] == [1, 2, 2, 1, 1, 2, 2, 1, 1]


def test_a_tie_break():
    scores = [after(SIX_ALL + ("12" * 7)[:n]) for n in range(14)]
    assert "".join(str(score.server) for score in scores) == "12211221122112"
    assert "".join(str(score.end(1)) for score in scores) == "11111122222211"
    assert [scores[n].called() for n in (3, 12)] == ["2, 1, player 1", "6 all"]
    assert scores[13].is_tie_break  # 7-6 is not enough
    won = after("1", scores[13])
    assert (won.sets, won.server, won.end(1)) == (((7, 6), (0, 0)), 2, 2)


class Chair:
    def __init__(self, **settings):
        self.rules, self.now_ns, self.commands = Game.load("tennis", **settings).rules(), 0, []
        for player in (1, 2):
            self.tell(Event(0, "found", player, f"player{player}/racquet"))
        self.wait()

    def tell(self, event):
        self.now_ns += SECOND // 2
        self.commands += self.rules.advance(self.now_ns, [event._replace(stamp_ns=self.now_ns)])
        return self.rules.state.call

    def wait(self):
        self.now_ns += 5 * SECOND
        self.commands += self.rules.advance(self.now_ns, [])

    def begin(self, story):
        score = Score.of(self.rules.state, 3)
        self.tell(Event(0, "launch", ball=BallState(0, 0, (0, 0, 2))))
        for word in story.split():
            self.tell(contact(word, 0, score.server, score.end(score.server), score.side))

    def play(self, story):
        self.begin(story)
        call = self.rules.state.call
        self.wait()
        return call


def test_two_serves_and_a_let_between_them():
    chair = Chair()
    assert chair.play("S far") == "Fault"
    assert chair.play("S net box") == "Let"
    assert chair.rules.state.call == "Second service"
    assert chair.play("S S") == "Double fault. Love fifteen"
    assert chair.play("S other_box") == "Fault"


def test_a_lost_racket_is_a_let_with_two_serves():
    chair = Chair()
    chair.play("S far")
    chair.begin("S box R")
    assert chair.tell(Event(0, "lost", 2, "player2/racquet")).startswith("Let")
    chair.tell(Event(0, "found", 2, "player2/racquet"))
    chair.wait()
    assert (chair.play("S far"), chair.rules.state.score) == ("Fault", (0, 0))


def test_a_match_is_refereed_through_a_tie_break_and_survives_a_restart():
    chair = Chair(best_of=1)
    calls = [chair.play("S box far") for _ in range(48 + 12)]
    assert calls[3] == "Ace. Game, player 1, 1 to 0. Change ends"
    assert calls[47] == "Ace. Game, player 2, 6 to 6. Tie-break"
    assert calls[53] == "Ace. 3 all. Change ends"
    again = Chair(best_of=1)
    again.tell(chair.rules.state.as_request())
    again.wait()
    assert again.rules.state == replace(chair.rules.state, streak=0)
    again.play("S box far")
    assert again.play("S box R near near") == "Not up. Game, set and match, player 1"
    assert (again.rules.state.games, again.rules.state.winner) == ((7, 6), 1)


@pytest.mark.parametrize(
    ("pairs", "last", "text"), [(4, "", "mixed ball"), (4, "R", "racket ball")]
)
def test_ten_good_hits_promote_until_the_point_ends(pairs, last, text):
    chair = Chair()
    chair.begin("S box " + "R S " * pairs + last)
    assert chair.rules.state.text == text
    assert [c.subject for c in chair.commands if c.kind == "response"][-1] == text.split()[0]
    chair.tell(contact("fence", 0))
    chair.wait()
    assert chair.rules.state.text == "mixed ball"


def test_commands_by_button_or_gesture_wait_for_a_serve():
    chair = Chair()
    chair.play("S box far")
    assert chair.tell(Event(0, "press", 2, "4")) == "Level: racket ball"
    assert chair.tell(Event(0, "gesture", 2, "level")) == "Level: physical ball"
    chair.tell(Event(0, "press", 2, "3"))
    assert chair.commands[-1][1:3] == ("calibrate", 2)
    chair.tell(Event(0, "gesture", 2, "serve"))
    assert chair.rules.state.phase == "serve"
    chair.tell(Event(0, "gesture", 1, "reset"))
    assert chair.rules.state.score == (1, 0)
    chair.tell(Event(0, "gesture", 1, "reset"))
    assert chair.rules.state.score == (0, 0)
    chair.wait()
    chair.tell(Event(0, "gesture", 1, "serve"))
    assert chair.commands[-1][1:3] == ("toss", 1)
    chair.tell(Event(0, "gesture", 1, "level"))
    assert chair.rules.state.text == "physical ball"
