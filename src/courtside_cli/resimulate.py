"""`courtside resimulate`: a bag's game again, and how it compares."""

from collections import deque
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from courtside_core.clock import SECOND
from courtside_core.documents import as_key, explain, merged
from courtside_core.errors import CourtsideError
from courtside_core.state import Event, MatchState
from courtside_ros import topics
from courtside_ros.arguments import find_rig
from courtside_ros.recording import Recording
from courtside_sports.game import Game
from courtside_sports.resimulation import Resimulation

DIFFERS = 1


def run_resimulation(bag: Path, check: bool, changes: list[str], rig: str, out: Path | None) -> int:
    recording = Recording(bag)
    recording.require(topics.JOURNAL)
    game = _changed(recording.game, changes, rig)
    again = Resimulation(game)
    passages = again.run(recording.passages())
    if out:
        from courtside_cli.reports import write_tables

        write_tables(recording, game, passages, out)
    deque(passages, maxlen=0)

    recorded = again.same + again.missing
    print(f"{again.same} of {recorded} recorded contacts came again, and {again.new} are new.")
    if again.left_out:
        print(f"{again.left_out} more are left out, as their ball's start was not recorded.")
    if again.first_difference:
        was, now = (_described(event, recording.start_ns) for event in again.first_difference)
        print(f"The first to differ:\n  recorded: {was}\n  now:      {now}")
        if not recording.holds(topics.TF):
            print("The bag lacks /tf, so no racquet moved.")
    if again.rules:
        print(f"Score: {_score(again.rules.state)}; recorded: {_score(again.recorded_match)}.")
    else:
        print("The score is not judged again: the bag has no start of a match or of a point.")
    if check and not (recorded or again.new):
        raise CourtsideError(f"{recording.path} has no contact to check")
    return DIFFERS if check and again.first_difference else 0


def _changed(game: Game, changes: list[str], rig: str) -> Game:
    settings = game.settings.model_dump(mode="json")
    if rig:
        other = Game.load(game.activity.__name__, find_rig(rig)).settings
        settings |= other.model_dump(mode="json", include={"coefficients", "air"})
    for change in changes:
        name, is_pair, text = change.partition("=")
        if not is_pair:
            raise CourtsideError(f"--set {change} should be written KEY=VALUE")
        keys = [as_key(key) for key in name.removesuffix(":").split(".")]
        keys = ["coefficients"] * (keys[0] in settings.get("coefficients", ())) + keys
        value: Any = text.strip("[] ").split(",") if text.lstrip().startswith("[") else text
        for key in reversed(keys):
            value = {key: value}
        settings = merged(settings, value)
    try:
        return replace(game, settings=game.activity.Settings.model_validate(settings))
    except ValidationError as error:
        where, reason = explain(error)
        raise CourtsideError(f"{'.'.join(map(str, where))}: {reason}") from None


def _described(contact: Event | None, start_ns: int) -> str:
    if contact is None or contact.ball is None:
        return "none"
    position, velocity = (", ".join(f"{n:.4f}" for n in each) for each in contact.ball[2:4])
    return (
        f"{(contact.stamp_ns - start_ns) / SECOND:.4f} s, {contact.subject} "
        f"at ({position}) m, leaving at ({velocity}) m/s"
    )


def _score(match: MatchState | None) -> str:
    if match is None:
        return "none"
    games = ", games {}-{}".format(*match.games) if any(match.games) else ""
    return "{}-{}".format(*match.score) + games
