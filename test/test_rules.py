"""The ITTF's laws, told as short stories of what the ball touched."""

import pytest

from courtside_core.clock import MS, SECOND
from courtside_core.state import PAUSE_BUTTON, QUIT_BUTTON, TRIGGER, BallState, Event
from courtside_sports.table_tennis.match import Match
from courtside_sports.table_tennis.rally import Rally
from courtside_sports.table_tennis.score import Score

TOSS = BallState(0, 0, (-1.5, 0.0, 0.95), (0.0, 0.0, 2.5))
TOUCHES = {
    "hit1": (1, "racquet", "red", (-1.5, 0.0, 1.0)),
    "hit2": (2, "racquet", "black", (1.5, 0.0, 1.0)),
    "hit1_over_table": (1, "racquet", "red", (-1.0, 0.0, 1.0)),
    "hit1_low": (1, "racquet", "red", (-1.5, 0.0, 0.7)),
    "hit2_over_table": (2, "racquet", "red", (1.0, 0.0, 1.0)),
    "hit2_wide": (2, "racquet", "red", (1.0, 1.1, 1.0)),
    "half1": (0, "table", "top", (-0.7, 0.0, 0.78)),
    "half2": (0, "table", "top", (0.7, 0.0, 0.78)),
    "edge1": (0, "table", "edge", (-1.38, 0.0, 0.77)),
    "side1": (0, "table_side", "", (-0.7, 0.78, 0.75)),
    "net": (0, "net", "cord", (0.0, 0.0, 0.93)),
    "floor": (0, "floor", "", (2.0, 0.0, 0.02)),
}
SERVE = "hit1 half1 half2"


def touch(word, stamp_ns):
    player, surface, part, position = TOUCHES[word]
    return Event(stamp_ns, "contact", player, surface, part, BallState(stamp_ns, 0, position))


def verdict(story, toss=TOSS, step_ms=400, **options):
    rally = Rally(1, toss, **options)
    *early, last = (rally.judge(touch(w, n * step_ms * MS)) for n, w in enumerate(story.split(), 1))
    assert not any(early)
    return last


@pytest.mark.parametrize(
    ("story", "expected"),
    [
        (f"{SERVE} hit2 half1 hit1 half2", None),
        (f"{SERVE} floor", (1, "Not returned")),
        (f"{SERVE} half2", (1, "Double bounce")),
        (f"{SERVE} half1", (1, "Double bounce")),
        ("floor", (2, "Missed serve")),
        ("half1", (2, "Missed serve")),
        ("hit2", (1, "Obstruction")),
        ("hit1_over_table", (2, "Served over the table")),
        ("hit1_low", (2, "Served below the table")),
        ("hit1 half2", (2, "Service fault")),
        ("hit1 half1 half1", (2, "Service fault")),
        ("hit1 half1 floor", (2, "Out")),
        ("hit1 half1 net half2", (0, "Let")),
        ("hit1 half1 net hit2_over_table", (0, "Let")),
        ("hit1 half1 net half1", (2, "Net")),
        ("hit1 half1 net floor", (2, "Out")),
        (f"{SERVE} hit2 net half1 hit1", None),
        (f"{SERVE} hit2 net half2", (1, "Net")),
        (f"{SERVE} hit2 half2", (1, "Own half")),
        (f"{SERVE} hit2 edge1 floor", (2, "Not returned")),
        (f"{SERVE} hit2 side1", (1, "Side of the table")),
        (f"{SERVE} hit2 hit1_over_table", (2, "Volley")),
        (f"{SERVE} hit2 hit1", (1, "Out")),
        (f"{SERVE} hit2 half1 hit1 hit2_wide", (2, "Out")),
        (f"{SERVE} hit2 hit2", (1, "Double hit")),
        (f"{SERVE} hit2 half1 hit2", (1, "Double hit")),
    ],
)
def test_rallies(story, expected):
    assert verdict(story) == expected


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"velocity": (0.0, 0.0, 1.7)}, "Toss under 16 cm"),
        ({"velocity": (0.0, 2.0, 2.5)}, "Toss not vertical"),
        ({"spin": (0.0, 60.0, 0.0)}, "Toss with spin"),
        ({"velocity": (0.0, 0.0, 5.0)}, "Served on the rise"),
        ({"position": (-1.2, 0.0, 0.9)}, "Served over the table"),
    ],
)
def test_illegal_tosses(change, reason):
    assert verdict("hit1", TOSS._replace(**change)) == (2, reason)


def test_two_touches_in_one_stroke_are_legal():
    assert verdict(f"{SERVE} hit2 hit2 half1", TOSS._replace(stamp_ns=-SECOND), step_ms=60) is None


def test_expedited_the_receiver_wins_with_the_thirteenth_return():
    story = f"{SERVE} hit2 half1" + " hit1 half2 hit2 half1" * 12
    assert verdict(story) is None
    assert verdict(story, expedited=True) == (2, "Thirteen returns")


def servers(score, winners):
    order = ""
    for winner in winners:
        order += str(score.server)
        score = score.after_point(int(winner))
        score = score.next_game() if score.game_winner and not score.winner else score
    return order, score


def test_two_serves_each_then_one_each_from_deuce_and_two_points_clear():
    order, score = servers(Score(), "12" * 12 + "2")
    assert order == "1122" * 5 + "12121"
    assert (score.points, score.winner) == ((12, 13), 0)
    assert score.after_point(2).winner == 2


def test_best_of_three_and_the_first_server_alternates():
    order, score = servers(Score(best_of=3), "1" * 11 + "2" * 11 + "1" * 11)
    assert order[::11] == "121"
    assert (score.games, score.winner) == ((2, 1), 1)


def test_expedite_alternates_service_for_the_rest_of_the_match_but_not_after_18_points():
    assert servers(Score(3, points=(9, 0)).expedite(), "11" + "2222")[0] == "12" + "2121"
    assert not Score(points=(9, 9)).expedite().expedited


class Table:
    """A match, with a world that does as it is told."""

    def __init__(self):
        self.match, self.now_ns, self.commands = Match(best_of=1), 0, []
        for player in (1, 2):
            self.tell("found", player, f"player{player}/racquet")
        self.wait(2)

    def tell(self, kind, player=0, subject=""):
        self.happen(Event(self.now_ns, kind, player, str(subject)))

    def happen(self, *events):
        commands = self.match.advance(self.now_ns, events)
        self.commands += commands
        for command in commands:
            self.happen(command._replace(ball=command.ball._replace(stamp_ns=command.stamp_ns)))

    def wait(self, seconds):
        self.now_ns += round(seconds * SECOND)
        self.happen()

    def rally(self, story):
        self.tell("press", self.match.state.turn, TRIGGER)
        for word in story.split():
            self.wait(0.4)
            self.happen(touch(word, self.now_ns))


def test_a_match_runs_to_eleven_and_a_button_starts_the_next():
    table = Table()
    table.tell("press", 2, TRIGGER)
    assert not table.commands, "only the server's button tosses"
    while not table.match.state.winner:
        table.rally(f"{SERVE} floor" if table.match.state.turn == 1 else "floor")
        table.wait(2)
    assert (table.match.state.phase, table.match.state.score) == ("over", (11, 0))
    table.tell("press", 2, TRIGGER)
    table.wait(2)
    assert (table.match.state.phase, table.match.state.score) == ("serve", (0, 0))


@pytest.mark.parametrize("player", [1, 2])
def test_either_player_can_pause_resume_and_quit(player):
    table = Table()
    table.rally(SERVE)
    table.tell("press", player, PAUSE_BUTTON)
    assert table.commands[-1].ball.removed
    table.wait(60)
    assert table.match.state.phase == "paused"
    table.tell("press", player, PAUSE_BUTTON)
    table.wait(2)
    assert (table.match.state.phase, table.match.state.score) == ("serve", (0, 0))
    table.tell("press", player, QUIT_BUTTON)
    assert (table.match.state.phase, table.match.state.winner) == ("over", 0)


def test_losing_a_racquet_in_a_rally_is_a_let():
    table = Table()
    table.rally(SERVE)
    table.tell("lost", 2, "player2/racquet")
    table.happen(touch("floor", table.now_ns))
    table.wait(10)
    assert table.match.state.phase == "waiting"
    table.tell("found", 2, "player2/racquet")
    table.wait(2)
    assert (table.match.state.phase, table.match.state.score) == ("serve", (0, 0))


def test_a_ball_that_comes_to_rest_ends_the_rally():
    table = Table()
    table.rally("hit1 half1 net")
    table.wait(10)
    assert table.match.state.score == (0, 1)
