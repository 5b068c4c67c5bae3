import pytest

from courtside_core import menu
from courtside_core.clock import SECOND
from courtside_core.state import (
    ACT_BUTTON,
    CHOICE_BUTTONS,
    DWELL,
    PAUSE_BUTTON,
    QUIT_BUTTON,
    Event,
    MatchState,
)
from courtside_sports.game import Game


class Players:
    def __init__(self, mode):
        self.rules, self.now_ns, self.commands = Game.load(mode=mode).rules(), 0, []
        for player in (1, 2):
            self.send("found", player, f"player{player}/racquet")

    def send(self, *event):
        self.now_ns += 2 * SECOND
        self.commands = self.rules.advance(self.now_ns + SECOND, [Event(self.now_ns, *event)])
        return self.rules.state

    def press(self, button):
        return self.send("press", 1, str(button))

    def choose(self, words):
        return self.press(CHOICE_BUTTONS[self.rules.state.choices.index(words)])


def test_from_the_menu_through_the_tutorial_to_a_match_and_out():
    players = Players("menu")
    assert players.rules.state.choices == ("Match", "Practice", "Tutorial", "Exit")
    assert players.press(DWELL).phase == "menu", "standing still by chance chooses nothing"
    titles = [players.choose("Tutorial").title] + [players.choose("Next").title for _ in range(3)]
    assert [title[-8:] for title in titles] == [f"({page} of 4)" for page in (1, 2, 3, 4)]
    assert players.choose("Back").title == titles[2]
    players.choose("Next")
    assert players.choose("Done").phase == "menu"

    state = players.press(ACT_BUTTON)
    assert (state.mode, state.phase, state.choices) == ("match", "serve", ())
    assert players.press(PAUSE_BUTTON).title == "Paused"
    assert players.choose("Resume").phase == "serve"
    assert players.press(QUIT_BUTTON).choices == ("Play again", "Menu")
    players.choose("Menu")
    assert players.choose("Exit").phase == "exit"


def test_a_change_of_mode_clears_the_balls_and_keeps_the_players():
    players = Players("practice")
    assert players.rules.state.streak
    assert players.send("request", 0, "mode", "match").phase == "serve"
    assert {command.ball.id for command in players.commands if command.ball.removed} == {1, 2}
    assert "practice" in players.rules.refusal("mode", "practise")
    assert players.send("request", 0, "mode", "practise").mode == "match"


@pytest.mark.parametrize(("z", "row"), [(1.21, 0), (0.98, 2), (0.87, None), (1.4, None)])
def test_the_line_from_the_eyes_through_the_blade_picks_a_row(z, row):
    eyes = (0.25, 0.3, 1.7)
    assert menu.pointed_choice(eyes, (0.55, 0.3, 1.7 + (z - 1.7) / 4), 3) == row
    assert menu.pointed_choice(eyes, (-0.05, 0.3, 1.7 - (z - 1.7) / 4), 3) is None


@pytest.mark.parametrize("phase", ["rally", "paused", "over"])
def test_new_rules_take_up_a_score(phase):
    past, players = MatchState(phase, (9, 4), (0, 0), mode="match"), Players("menu")
    state = players.send(*past.as_request()[1:])
    assert (state.mode, state.score) == ("match", (9, 4))
    assert state.phase == ("serve" if phase == "rally" else phase)
    assert players.send("request", 0, "resume", "match serve -1 x").score == (9, 4)
