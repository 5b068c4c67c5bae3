"""What a player listens through, and speaks into. docs/sound.md describes the first."""

from typing import Literal

from pydantic import Field

from courtside_core.documents import Section


class Microphone(Section):
    device: str | None = None
    """Part of an input's name. Unset, the system's default."""


class Sound(Section):
    device: str | None = None
    """Part of an output's name. Unset, the system's default."""
    through: Literal["headphones", "speakers"] = "headphones"
    volume: float = Field(1.0, ge=0.0, le=4.0)
    delay_ms: float = Field(0.0, ge=0.0, le=300.0)
    """What the output adds without telling the computer, as a Bluetooth link does."""
    speech: bool = True
    voice: str = Field("en", pattern=r"^\w[\w+-]*$")
