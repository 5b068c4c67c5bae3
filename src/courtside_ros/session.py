"""The text on /session: everything that fixes a game, so that a bag needs no other file."""

import json
from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from courtside_core.documents import explain
from courtside_core.errors import CourtsideError
from courtside_core.rig import Rig
from courtside_ros.installation import package_version
from courtside_sports.game import ACTIVITIES, Game, load_activity

FORMAT_VERSION = 1
LARGEST_BYTES = 50_000_000


class _Format(BaseModel):
    format: int
    courtside: str = "?"


class _Session(_Format):
    activity: str = Field(pattern=r"^[A-Za-z]\w*(\.[A-Za-z]\w*)*$")
    seed: int = Field(ge=0)
    arguments: dict[str, str]
    rig: Rig
    settings: dict[str, Any]


def to_session(game: Game, arguments: Mapping[str, str]) -> str:
    """Settings are written out in full, so that new defaults leave an old bag as it was."""
    session = {
        "format": FORMAT_VERSION,
        "courtside": package_version(),
        "activity": game.name if game.name in ACTIVITIES else game.activity.__name__,
        "seed": game.seed,
        "arguments": dict(arguments),
        "rig": game.rig.model_dump(mode="json", exclude_unset=True),
        "settings": game.settings.model_dump(mode="json"),
    }
    return json.dumps(session)


def from_session(text: str) -> Game:
    if len(text) > LARGEST_BYTES:
        raise CourtsideError(f"its /session is larger than the limit of {LARGEST_BYTES} bytes")
    try:
        written = _Format.model_validate_json(text)
        if written.format != FORMAT_VERSION:
            raise CourtsideError(
                f"it was recorded by Courtside {written.courtside} in format {written.format}, "
                f"and this Courtside reads format {FORMAT_VERSION}"
            )
        session = _Session.model_validate(json.loads(text))
        activity = load_activity(session.activity)
        settings = activity.Settings.model_validate(session.settings)
    except ValidationError as error:
        keys, reason = explain(error)
        where = "".join(f".{key}" for key in keys)
        raise CourtsideError(f"its /session{where} is not Courtside's: {reason}") from None
    return Game(activity, session.rig, settings, session.seed)
