"""The menu and the tutorial, around whichever of an activity's modes is being played."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

from courtside_core.activity import Rules
from courtside_core.errors import not_one_of
from courtside_core.state import ACT_BUTTON, CHOICE_BUTTONS, QUIT_BUTTON, TRIGGER, Event, MatchState

Page = tuple[str, str]  # a title and its text
_STOPPED = {"paused": ("Paused", "Resume"), "over": ("Match over", "Play again")}
# With nothing pointed at, the usual button takes the first choice.
_ROWS = {str(ACT_BUTTON): 0, str(TRIGGER): 0} | {str(b): n for n, b in enumerate(CHOICE_BUTTONS)}


class Lobby:
    """Its own phases are `menu`, `tutorial` and `exit`. A request for a `mode` works in any."""

    def __init__(
        self,
        title: str,
        modes: Mapping[str, Callable[[], Rules]],
        offered: Sequence[str],
        tutorial: Sequence[Page],
        mode: str,
        blocks: Callable[[Event], Rules | None] = lambda _: None,
    ) -> None:
        """`blocks` makes the rules that a study's `block` request asks for, if it is sound."""
        self._blocks = blocks
        self._title, self._modes, self._offered, self._tutorial = title, modes, offered, tutorial
        self._found: dict[str, Event] = {}
        self._playing: Rules | None = None
        self._page = 0
        self._enter(mode, 0)

    @property
    def state(self) -> MatchState:
        choices = tuple(self._choices())
        if self._playing:
            state = self._playing.state
            title, text = "", state.text
            if choices:
                title, text = state.title or _STOPPED[state.phase][0], state.call
            return replace(state, mode=self._mode, title=title, text=text, choices=choices)
        title, text = self._title, "Point at a choice, and press."
        if self._mode == "tutorial":
            title, text = self._tutorial[self._page]
            title = f"{title} ({self._page + 1} of {len(self._tutorial)})"
        return MatchState(self._mode, mode=self._mode, title=title, text=text, choices=choices)

    def advance(self, until_ns: int, events: Iterable[Event]) -> list[Event]:
        commands = []
        for event in events:
            if event.kind == "found":
                self._found[event.subject] = event
            elif event.kind == "lost":
                self._found.pop(event.subject, None)
            commands += self._pass_on(event.stamp_ns)
            is_order = (event.kind, event.subject) == ("request", "block")
            if is_order and (block := self._blocks(event)):
                commands += self._enter("study", event.stamp_ns, block)
                continue
            if (past := MatchState.from_request(event)) and not self.refusal("mode", past.mode):
                commands += self._enter(past.mode, event.stamp_ns)
                commands += self._pass_on(event.stamp_ns, event)
                continue
            wish = self._wish(event)
            commands += (
                self._grant(wish, event.stamp_ns) if wish else self._pass_on(event.stamp_ns, event)
            )
        return commands + self._pass_on(until_ns)

    def refusal(self, request: str, detail: str = "") -> str | None:
        if request == "mode":
            known = [*self._modes, "menu", "tutorial"]
            return None if detail in known else f"no such mode. {not_one_of(detail, known)}"
        if self._playing:
            return self._playing.refusal(request)
        return None if request == "start" else "the players are in the menu"

    def _choices(self) -> dict[str, str]:
        """Each one's words, and the wish that it stands for."""
        if self._playing:
            stopped = _STOPPED.get(self._playing.state.phase)
            return {stopped[1]: "start", "Menu": "menu"} if stopped else {}
        if self._mode == "tutorial":
            is_last = self._page == len(self._tutorial) - 1
            return {"Done" if is_last else "Next": "next", "Back": "back", "Menu": "menu"}
        names = (*self._offered, "tutorial", "exit") if self._mode == "menu" else ()
        return {name.capitalize(): name for name in names}

    def _wish(self, event: Event) -> str | None:
        if event.kind == "request" and not self.refusal(event.subject, event.part):
            if event.subject == "mode":
                return event.part
            return None if self._playing else self._offered[0]
        if event.kind != "press":
            return None
        wishes = list(self._choices().values())
        if event.subject == str(QUIT_BUTTON) and wishes:
            return "menu"
        row = _ROWS.get(event.subject, len(wishes))
        return wishes[row] if row < len(wishes) else None

    def _grant(self, wish: str, now_ns: int) -> list[Event]:
        if wish == "start":
            return self._pass_on(now_ns, Event(now_ns, "request", subject="start"))
        if wish in ("next", "back"):
            self._page += 1 if wish == "next" else -1
            return [] if 0 <= self._page < len(self._tutorial) else self._enter("menu", now_ns)
        return self._enter(wish, now_ns)

    def _enter(self, mode: str, now_ns: int, block: Rules | None = None) -> list[Event]:
        clearing = self._pass_on(now_ns, Event(now_ns, "request", subject="quit"))
        self._mode, self._page = mode, 0
        self._playing = self._modes[mode]() if mode in self._modes else block
        present = (event._replace(stamp_ns=now_ns) for event in self._found.values())
        return clearing + self._pass_on(now_ns, *present)

    def _pass_on(self, until_ns: int, *events: Event) -> list[Event]:
        return self._playing.advance(until_ns, events) if self._playing else []
