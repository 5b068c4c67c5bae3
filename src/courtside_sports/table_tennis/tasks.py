"""What a study's protocol may ask of its players. trials.py referees it."""

from typing import Literal

from pydantic import Field, model_validator

from courtside_core.documents import Section, check_keys_of_type
from courtside_sports.table_tennis.settings import Shot

_KEYS = {
    "serves": (("shots",), ("balls", "mirror_for_left_handers")),
    "game": (("shots",), ("points", "longest_wait_s")),
}


class Task(Section):
    type: Literal["serves", "game"]
    shots: dict[str, Shot] = Field({}, min_length=1)
    """Served in this order, round and round."""
    gap_s: float = Field(1.2, ge=0.1, le=60)
    balls: int = Field(15, ge=1, le=1000)
    mirror_for_left_handers: bool = False
    points: int = Field(11, ge=1, le=99)
    longest_wait_s: float = Field(6.0, ge=0.1, le=600)
    """For the receiver's button, which a robot does not have."""

    @model_validator(mode="after")
    def _has_its_own_keys(self) -> "Task":
        check_keys_of_type(self, self.type, _KEYS)
        return self

    @property
    def has_opponent(self) -> bool:
        return self.type == "game"

    @property
    def measures(self) -> tuple[str, ...]:
        """The values of a trial that are added up over a block."""
        return ("points",) if self.has_opponent else ("strokes", "good_returns")

    @property
    def most(self) -> int:
        """The largest that any of those sums can be."""
        return self.points if self.has_opponent else self.balls


class Order(Section):
    """What a `block` request carries, as JSON."""

    id: str
    task: Task
    left_handed: bool = False
