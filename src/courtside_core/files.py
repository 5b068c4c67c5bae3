"""Reads a file of limited size."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from courtside_core.errors import CourtsideError

Parsed = TypeVar("Parsed")


def parse_file(path: Path, largest_bytes: int, parse: Callable[[bytes], Parsed]) -> Parsed:
    """Every error names the file."""
    try:
        if path.stat().st_size > largest_bytes:
            raise CourtsideError(f"it is larger than the limit of {largest_bytes} bytes")
        if not path.is_file():
            raise CourtsideError("it is not a file")
        return parse(path.read_bytes())
    except OSError as error:
        raise CourtsideError(f"cannot read {path}: {error.strerror}") from None
    except CourtsideError as error:
        raise CourtsideError(f"{path}: {error}") from None
