"""The players' text messages, and the line that this one is typing."""

from collections import deque
from collections.abc import Callable

from courtside_core.clock import SECOND

LONGEST = 120
_SHOWN_NS = 15 * SECOND


class Chat:
    def __init__(self, send: Callable[[str], None]) -> None:
        self._send = send
        self._heard: deque[tuple[int, str]] = deque(maxlen=3)
        self.draft: str | None = None

    def hear(self, now_ns: int, speaker: str, text: str) -> None:
        self._heard.append((now_ns, f"{speaker}: {' '.join(text[:LONGEST].split())}"))

    def lines(self, now_ns: int) -> tuple[str, ...]:
        recent = [line for at_ns, line in list(self._heard) if 0 <= now_ns - at_ns < _SHOWN_NS]
        return (*recent, *([] if self.draft is None else [f"> {self.draft}_"]))

    def type(self, character: str) -> None:
        """A slash begins a message."""
        if self.draft is not None:
            self.draft = (self.draft + character)[:LONGEST]
        elif character == "/":
            self.draft = ""

    def erase(self) -> None:
        self.draft = self.draft and self.draft[:-1]

    def finish(self, *, send: bool) -> None:
        if send and self.draft and self.draft.strip():
            self._send(self.draft)
        self.draft = None
