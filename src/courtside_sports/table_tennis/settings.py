"""What a rig may set under activities.table_tennis. Described values are launch arguments too."""

from functools import cache
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, field_validator, model_validator

from courtside_core.ball.model import Air, Ball, Surface
from courtside_core.documents import Document, Name, Section, fault, merged
from courtside_core.errors import not_one_of
from courtside_core.state import BALL_LIMITS
from courtside_core.vectors import ZERO, Vec3, norm


class Coefficients(Section):
    ball: Ball
    table: Surface
    net: Surface
    post: Surface
    floor: Surface
    rim: Surface
    rubbers: dict[str, Surface]


@cache
def _shipped_coefficients() -> dict[str, Any]:
    return Document(Path(__file__).with_name("coefficients.yaml")).content


class Racquet(Section):
    red: Name = "inverted"
    black: Name = "inverted"


_SHOT_LIMITS = {
    "depth_m": (0.2, 1.37),
    "left_m": (-0.76, 0.76),
    "from_left_m": (-1.5, 1.5),
    "speed_m_s": (3, 30),
    "topspin_rad_s": (-800, 800),
    "sidespin_rad_s": (-800, 800),
}


class RecordedShot(Section):
    """A ball as it left a racquet. The frame is the arena's, with the receiver at -x."""

    position: Vec3
    velocity: Vec3
    spin: Vec3 = ZERO

    @model_validator(mode="after")
    def _is_possible(self) -> "RecordedShot":
        for key, limit in BALL_LIMITS.items():
            if norm(getattr(self, key)) > limit:
                raise fault(f"must be at most {limit:g}", key)
        return self


class Shot(Section):
    """As the receiver sees it: left is positive, and sidespin curves the ball to their left."""

    depth_m: tuple[float, float] = (0.7, 1.1)
    left_m: tuple[float, float] = (-0.45, 0.45)
    from_left_m: tuple[float, float] = (0.0, 0.0)
    speed_m_s: tuple[float, float] = (5.2, 6.2)
    topspin_rad_s: tuple[float, float] = (0.0, 100.0)
    sidespin_rad_s: tuple[float, float] = (0.0, 0.0)
    recorded: RecordedShot | None = None
    """Repeated exactly, in place of all the above."""

    @field_validator(*_SHOT_LIMITS, mode="before")
    @classmethod
    def _one_number_is_a_range(cls, given: Any) -> Any:
        return given if isinstance(given, list | tuple) else (given, given)

    @model_validator(mode="after")
    def _is_possible(self) -> "Shot":
        for key, (least, most) in _SHOT_LIMITS.items():
            low, high = getattr(self, key)
            if not least <= low <= high <= most:
                raise fault(f"must be a number or [low, high], from {least} to {most}", key)
        return self


class Machine(Section):
    interval_s: float = Field(2.5, ge=0.5, le=600)
    order: Literal["random", "scripted"] = "random"
    shots: list[Shot] = Field([Shot()], min_length=1)


class Settings(Section):
    mode: Literal["match", "practice", "free", "menu"] = Field(
        "match", description="A match, a ball machine, no ball until one is launched, or ask."
    )
    level: Literal["beginner", "club", "expert"] = Field("club", description="How well bots play.")
    best_of: int = Field(1, ge=1, le=99, description="Games in a match; an odd number.")
    serve: Literal["button", "toss"] = Field(
        "button", description="Whether a button tosses the ball, or the tracked free hand does."
    )
    balls: Literal["own", "shared"] = Field(
        "own", description="In practice: a ball for each player, or one between them."
    )
    machine: Machine = Machine()
    air: Air = Air()
    player1: Racquet = Racquet()
    player2: Racquet = Racquet()
    coefficients: Coefficients = Field({}, validate_default=True)

    @field_validator("best_of")
    @classmethod
    def _has_a_winner(cls, games: int) -> int:
        if games % 2 == 0:
            raise ValueError("should be an odd number")
        return games

    @field_validator("coefficients", mode="before")
    @classmethod
    def _change_the_shipped_ones(cls, changes: Any) -> Any:
        return merged(_shipped_coefficients(), changes) if isinstance(changes, dict) else changes

    @model_validator(mode="after")
    def _rubbers_exist(self) -> "Settings":
        known = self.coefficients.rubbers
        for player, racquet in self.racquets.items():
            for face, rubber in racquet:
                if rubber not in known:
                    reason = f"no rubber '{rubber}'. {not_one_of(rubber, known)}"
                    raise fault(reason, f"player{player}", face)
        return self

    @property
    def racquets(self) -> dict[int, Racquet]:
        return {1: self.player1, 2: self.player2}
