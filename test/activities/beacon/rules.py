from dataclasses import replace

from courtside_core.state import MatchState


class Rules:
    state = MatchState("reaching")

    def advance(self, until_ns, events):
        for event in events:
            if event.kind == "touch" and not self.state.winner:
                score = tuple(n + (p == event.player) for p, n in enumerate(self.state.score, 1))
                self.state = replace(self.state, score=score)
                if max(score) == 3:
                    self.state = replace(self.state, phase="over", winner=event.player)
        return []

    def refusal(self, request, detail=""):
        return "the beacon takes no requests"


def make_rules(game):
    return Rules()
