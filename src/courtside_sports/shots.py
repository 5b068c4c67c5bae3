"""A sport's ball and court, for predicting and fitting shots outside a game."""

from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from courtside_core.ball.court import Court
from courtside_core.errors import CourtsideError
from courtside_sports.game import Game


def load_court(
    sport: str = "table_tennis",
    *,
    open_table: bool = False,
    rig: Path | str | None = None,
    **settings: Any,
) -> Court:
    """In a frame whose z = 0 is where shots land. `settings` override the rig's."""
    game = Game.load(sport, Path(rig) if rig else None, **settings)
    module = f"{game.activity.__name__}.shots"
    if find_spec(module) is None:
        raise CourtsideError(f"{game.name} has no shots to predict or fit")
    return import_module(module).shot_court(game.settings, open_table=open_table)
