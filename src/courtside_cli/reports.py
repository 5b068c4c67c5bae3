"""`courtside export`, `analyze` and `recover`: each writes beside a bag, and overwrites nothing."""

import os
from collections.abc import Iterable
from pathlib import Path

from courtside_core.activity import CourtLines
from courtside_core.errors import CourtsideError
from courtside_core.passage import Passage
from courtside_core.paths import unused
from courtside_ros.recording import Recording
from courtside_sports.game import Game
from courtside_study.play.export import TITLES, Export


def write_tables(
    recording: Recording, game: Game, passages: Iterable[Passage], out: Path | None
) -> None:
    out = out or _beside(recording.path, "_csv")
    Export(game.world(), game.lines, _names(game), recording.start_ns).write(passages, out)
    for table in TITLES:
        print(f"{table.capitalize()}: {out / table}.csv")


def write_analysis(bag: Path, out: Path | None) -> None:
    from courtside_study.play.analysis import analyse  # only this needs Matplotlib

    recording = Recording(bag)
    game, out = recording.game, out or _beside(recording.path, suffix=".html")
    if os.path.lexists(out):
        raise CourtsideError(f"{out} exists already, and an analysis never overwrites")
    names, lines = _names(game), court_lines(game)
    title = f"{game.name.replace('_', ' ').capitalize()}: {' and '.join(names.values())}"
    analyse(recording.passages(), lines, names, recording.start_ns, title).save(out)
    print(f"Page: {out}")


def write_recovered(bag: Path) -> None:
    from recorder_node.recovery import recover

    try:
        folder, count = recover(bag, _beside(bag, "_recovered"))
    except OSError as error:
        raise CourtsideError(f"cannot recover {bag}: {error.strerror}") from None
    print(f"Kept {count} messages in {folder}")


def court_lines(game: Game) -> CourtLines:
    if game.lines is None:
        raise CourtsideError(f"{game.name} has no strokes; export gives its contacts and tracks")
    return game.lines


def _names(game: Game) -> dict[int, str]:
    return {n: player.name or f"Player {n}" for n, player in game.rig.players.items()}


def _beside(bag: Path, ending: str = "", suffix: str = "") -> Path:
    bag = bag.resolve()
    return unused(bag.with_name((bag.name if bag.is_dir() else bag.stem) + ending), suffix)
