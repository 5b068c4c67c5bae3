"""Errors that a user can put right."""

from collections.abc import Iterable
from difflib import get_close_matches

REFUSED = 2  # the exit status after such an error; starting again would not help


class CourtsideError(Exception):
    """Shown as one message, with no traceback."""


def not_one_of(word: str, choices: Iterable[str]) -> str:
    """The end of a message about an unknown word: the nearest choice, then all of them."""
    choices = sorted(choices)
    nearest = get_close_matches(word, choices, n=1)
    hint = f"Did you mean '{nearest[0]}'? " if nearest else ""
    return f"{hint}The choices are: {', '.join(choices)}."


def one_line(reason: str, most: int = 240) -> str:
    """Fit for a log, whatever input it quotes."""
    if len(reason) > most:
        reason = f"{reason[: most // 2]}...{reason[-most // 2 :]}"
    return "".join(letter if letter.isprintable() else "?" for letter in reason)
