"""Numbers in an event's text, as name=value words."""

from collections.abc import Mapping
from contextlib import suppress

_LARGEST, _LONGEST = 1e6, 400


def to_words(values: Mapping[str, float]) -> str:
    return " ".join(f"{name}={value:.3f}" for name, value in values.items())


def from_words(words: str) -> dict[str, float]:
    """Anyone may send a command, and one that is malformed says nothing."""
    with suppress(ValueError):
        pairs = (word.split("=") for word in words[:_LONGEST].split())
        values = {name: float(number) for name, number in pairs}
        if all(abs(value) < _LARGEST for value in values.values()):
            return values
    return {}
