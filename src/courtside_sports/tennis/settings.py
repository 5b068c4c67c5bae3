"""What a rig may set under activities.tennis. Described values are launch arguments too."""

from pathlib import Path
from typing import Any, Literal, get_args

from pydantic import Field, field_validator

from courtside_core.ball.model import Air, Ball, Surface
from courtside_core.documents import Document, Section, merged

Response = Literal["friendly", "mixed", "racket", "physical"]
RESPONSES: tuple[Response, ...] = get_args(Response)


class Coefficients(Section):
    ball: Ball
    hard: Surface
    clay: Surface
    grass: Surface
    net: Surface
    post: Surface
    fence: Surface
    strings: Surface
    frame: Surface


class Settings(Section):
    mode: Literal["match", "menu"] = Field("match", description="A match at once, or ask.")
    level: Literal["clumsy", "club", "expert"] = Field("club", description="How well bots play.")
    surface: Literal["hard", "clay", "grass"] = Field("hard", description="The court's surface.")
    best_of: int = Field(3, ge=1, le=5, description="Sets in a match: 1, 3 or 5.")
    response: Response = Field("mixed", description="How the ball leaves a racket.")
    racket_weight: float = Field(
        0.4, ge=0.0, le=1.0, description="The racket's share of a mixed response, from 0 to 1."
    )
    promote_after: int = Field(
        10, ge=0, description="Good hits in a rally after which the racket decides; 0 for never."
    )
    amplification: float = Field(
        2.0, ge=1.0, le=4.0, description="Metres on court for each metre walked, from 1 to 4."
    )
    zone_m: float = Field(
        0.75, ge=0.1, le=20.0, description="The radius in the room beyond which a player steers."
    )
    ball_scale: float = Field(
        2.0, ge=1.0, le=5.0, description="How much larger the ball is drawn, from 1 to 5."
    )
    air: Air = Air()
    coefficients: Coefficients = Field({}, validate_default=True)

    @field_validator("best_of")
    @classmethod
    def _has_a_winner(cls, sets: int) -> int:
        if sets % 2 == 0:
            raise ValueError("should be 1, 3 or 5")
        return sets

    @field_validator("coefficients", mode="before")
    @classmethod
    def _change_the_shipped_ones(cls, changes: Any) -> Any:
        shipped = Document(Path(__file__).with_name("coefficients.yaml")).content
        return merged(shipped, changes) if isinstance(changes, dict) else changes
