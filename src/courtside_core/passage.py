"""A recording is read a passage at a time, so that its length costs no memory."""

from typing import NamedTuple

from courtside_core.frames import FrameTree
from courtside_core.state import Event, MatchState


class Passage(NamedTuple):
    """What was committed after the passage before, and up to `until_ns`."""

    until_ns: int
    events: list[Event]
    journal: list[Event]
    contacts: list[Event]
    """As /ball/contacts has them."""
    matches: list[tuple[int, MatchState]]
    """Each new state, with its stamp."""
    frames: FrameTree
    """From ten seconds before `until_ns` to a second after it, if the recording has that much."""
    is_last: bool = False
    """The recording ends here, or physics does and is then started again."""
