"""Limits on the size of files."""

from collections.abc import Callable, Iterable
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


class Allowance:
    """What a model and the files that it names may come to, where a library will read them."""

    def __init__(self, largest_bytes: int) -> None:
        self._largest_bytes, self._spent_bytes = largest_bytes, 0
        self._counted: set[Path] = set()

    def spend(self, count_bytes: int, on: object) -> None:
        self._spent_bytes += count_bytes
        if self._spent_bytes > self._largest_bytes:
            raise CourtsideError(f"{on} takes it past the limit of {self._largest_bytes} bytes")

    def admit(self, candidates: Iterable[Path]) -> list[Path]:
        """Those that exist, of the places where the library may look for one file."""
        found = sorted({path.resolve() for path in candidates if path.exists()})
        for path in found:
            if not path.is_file():
                raise CourtsideError(f"{path} is not a file")
            if path not in self._counted:
                self._counted.add(path)
                self.spend(path.stat().st_size, path)
        return found
