"""A study's commands, which its pages and its ROS service both offer."""

import threading
from collections.abc import Callable
from typing import Any

from flask import Blueprint, current_app, request
from pydantic import validate_call

from courtside_core.errors import CourtsideError, not_one_of
from courtside_study.study import Reason, Study
from courtside_study.views import View, form_view, overview

_REPORT_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


class Desk:
    """No command waits for another node: `start` and `stop` only tell the conductor."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.changed = threading.Condition()
        """Held by whoever uses the study."""
        self.stop_reason = ""
        self.problem = ""
        commands: list[Callable[..., Any]] = [
            *(self.state, self.form, self.start, self.stop),
            *(study.enrol, study.answer, study.hand_in, study.skip, study.redo),
            *(study.swap_ends, study.withdraw, study.end_visit),
        ]
        self._commands = {command.__name__: validate_call(command) for command in commands}

    def obey(self, command: str, arguments: Any) -> Any:
        if command not in self._commands:
            raise CourtsideError(f"no command '{command}'. {not_one_of(command, self._commands)}")
        if not isinstance(arguments, dict):
            raise CourtsideError("the arguments should be a JSON object")
        with self.changed:
            return self._commands[command](**arguments)

    def state(self) -> View:
        return overview(self.study) | {"problem": self.problem}

    def form(self, code: str) -> View:
        return form_view(self.study, code)

    def start(self, code: str) -> None:
        self.study.start(code)
        self.stop_reason = self.problem = ""
        self.changed.notify()

    def stop(self, reason: Reason) -> None:
        if self.study.block is None:
            raise CourtsideError("no block is being played")
        self.stop_reason = reason

    def lock(self, control: str) -> str:
        if control == "record":
            return "a study records each block by itself"
        if control == "quality":
            return f"the study's protocol fixes the quality at {self.study.protocol.quality}"
        return "a block of the study is being played" if self.study.block else ""


def study_pages(desk: Desk) -> Blueprint:
    pages = Blueprint("study", __name__)

    @pages.post("/api/study/<command>")
    def obey(command: str) -> Any:
        return {"result": desk.obey(command, request.json)}

    @pages.get("/answer/<code>")
    def answer(code: str) -> Any:
        return current_app.send_static_file("answer.html")

    @pages.get("/report")
    def report() -> Any:
        if desk.study.block:
            raise CourtsideError("making the report would disturb the block that is being played")
        try:
            from courtside_study.report.dataset import from_folder
            from courtside_study.report.whole import make_report
        except ModuleNotFoundError:
            raise CourtsideError("the report needs: pip install scipy matplotlib") from None
        with desk.changed:
            data = from_folder(desk.study.records.folder, pilots="pilots" in request.args)
        return make_report(data).html(), {"Content-Security-Policy": _REPORT_POLICY}

    return pages
