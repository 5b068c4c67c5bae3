"""referee_node: events in; commands and the match state out."""

from functools import partial
from typing import Any

from rcl_interfaces.msg import SetParametersResult
from std_srvs.srv import Trigger

from courtside_core.clock import FARTHEST_AHEAD_NS, SECOND
from courtside_core.errors import CourtsideError
from courtside_core.state import REQUESTS, Event, MatchState
from courtside_ros import messages, topics
from courtside_ros.main_loop import run_node
from courtside_ros.network import checkpoint_file
from courtside_ros.node import Node


class RefereeNode(Node):
    live_arguments = ("mode",)

    def start(self) -> None:
        super().start()
        self._checkpoint = checkpoint_file()
        self._announced: MatchState | None = None
        self._committed_ns = 0
        self._start_afresh()
        self._commands = self.publisher(topics.COMMANDS)
        self._states = self.publisher(topics.MATCH_STATE)
        self.subscribe(topics.WORLD_EVENTS, self._on_events)
        self.subscribe(topics.JOURNAL, self._on_journal)
        for request in REQUESTS:
            self.create_service(Trigger, topics.match_service(request), partial(self._ask, request))
        self.add_on_set_parameters_callback(self._on_parameters)
        self._announce(self.now_ns())

    def _start_afresh(self) -> None:
        self._rules, self._in_touch, self._called_ns = self.game.rules(), False, 0
        past = self._checkpoint.read_text() if self._checkpoint.exists() else ""
        self._resumption = Event(0, "request", subject="resume", part=past) if past else None

    def _on_journal(self, entry: Any) -> None:
        """Physics that has begun again has no ball, so the point is played again."""
        is_new = self._in_touch and messages.from_time(entry.stamp) > self._called_ns
        if entry.kind == "began" and is_new:
            self._start_afresh()

    def health(self) -> tuple[list[str], dict[str, object]]:
        state = self._rules.state
        problems = [] if self._hears_physics() else ["nothing is coming from physics"]
        return problems, {"phase": state.phase, "score": "-".join(map(str, state.score))}

    def _hears_physics(self) -> bool:
        return self._in_touch and self.now_ns() - self._committed_ns < 3 * SECOND

    def _on_events(self, message: Any) -> None:
        events = [messages.from_event(event) for event in message.events]
        committed_ns = messages.from_time(message.header.stamp)
        if any(event.stamp_ns > committed_ns + FARTHEST_AHEAD_NS for event in events):
            raise CourtsideError("an event is stamped in the future")
        if committed_ns < self._committed_ns:
            raise CourtsideError("the events are older than those already judged")
        self._committed_ns = committed_ns
        self.counts["events"] += len(events)
        # Until a roll call comes back, commands may be getting lost and players may be missed.
        if not self._in_touch:
            if not any(event.kind == "roll_call" for event in events):
                self._send(Event(0, "roll_call"))
                return
            self._in_touch, self._called_ns = True, self._committed_ns
            if self._resumption:
                self._send(self._resumption)
        if any(map(MatchState.from_request, events)):
            self._resumption = None
        for command in self._rules.advance(self._committed_ns, events):
            self._send(command)
        self._announce(self._committed_ns)

    def _ask(self, request: str, _: Any, response: Any) -> Any:
        response.message = self._request(request)
        response.success = not response.message
        return response

    def _on_parameters(self, parameters: list[Any]) -> SetParametersResult:
        refusal = "".join(
            self._request("mode", str(p.value)) for p in parameters if p.name == "mode"
        )
        return SetParametersResult(successful=not refusal, reason=refusal)

    def _request(self, request: str, detail: str = "") -> str:
        """The refusal, if any. It goes round by physics, to get its place among the events."""
        if not self._hears_physics():
            return "physics is not up yet"
        refusal = self._rules.refusal(request, detail)
        if not refusal:
            self._send(Event(0, "request", subject=request, part=detail))
        return refusal or ""

    def _save(self, state: MatchState) -> None:
        try:
            self._checkpoint.with_suffix(".new").write_text(
                state.as_request().part * bool(state.mode)
            )
            self._checkpoint.with_suffix(".new").replace(self._checkpoint)
        except OSError as error:
            self.refuse("the checkpoint", str(error.strerror))

    def _send(self, command: Event) -> None:
        self._commands.publish(messages.to_event(command))

    def _announce(self, stamp_ns: int) -> None:
        state = self._rules.state
        if state != self._announced and not self._resumption:
            if not self._announced or state.as_request() != self._announced.as_request():
                self._save(state)
            self._announced = state
            self._states.publish(messages.to_match_state(stamp_ns, self.game.name, state))


def main() -> None:
    run_node(RefereeNode, "referee")
