"""console_node: the operator's page and, if there is a study, its pages and its service."""

import json
import threading
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

from courtside.srv import Command
from flask import Blueprint, Flask
from pydantic import ValidationError

from console_node.attention import Attention
from console_node.conductor import Conductor
from console_node.desk import Desk, study_pages
from console_node.operator_pages import operator_pages
from console_node.remote import Remote
from console_node.server import LOCAL_NAMES, LOOPBACK, Server, kept_token, make_app, why_invalid
from courtside_core.errors import CourtsideError
from courtside_ros import topics
from courtside_ros.main_loop import run_node
from courtside_ros.node import Node
from courtside_study.records import Records
from courtside_study.study import Study


class ConsoleNode(Node):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._taken = ExitStack()
        self._desk: Desk | None = None

    def start(self) -> None:
        super().start()
        self._attention, self._remote = (
            Attention(self),
            self._taken.enter_context(closing(Remote())),
        )
        parts = [operator_pages(self.launch, self._attention, self._remote, self._lock)]
        if self.launch.arguments.study:
            self._desk = desk = Desk(self._open_study())
            self._taken.callback(desk.study.records.release)
            self._conductor = Conductor(self, desk, self._attention, self._remote)
            self.create_service(Command, topics.STUDY_SERVICE, self._on_command)
            parts.append(study_pages(desk))
        if self.game.has_board:
            from console_node.race_pages import race_pages

            parts.append(race_pages(self, self._attention))
        self._url = self._serve(make_app(parts, LOCAL_NAMES), LOOPBACK)
        print(f"Console: {self._url}", flush=True)
        if (network := self.game.rig.network) and network.console_address:
            address, token = str(network.console_address), kept_token("console")
            url = self._serve(make_app(parts, [address], token), address)
            print(f"Console, from other machines: {url}?token={token}", flush=True)
        if self.game.has_board and self.game.settings.live_players:
            self._invite_phones(parts[-1])

    def work(self, stopping: threading.Event) -> None:
        if self._desk:
            self._conductor.run(stopping)
        stopping.wait()

    def close(self) -> None:
        self._taken.close()

    def health(self) -> tuple[list[str], dict[str, object]]:
        return [], {"address": self._url, "watching": self._attention.is_watching}

    def _serve(self, app: Flask, address: str) -> str:
        server = Server(app, address, self.launch.arguments.console_port)
        return self._taken.enter_context(closing(server)).url

    def _invite_phones(self, race: Blueprint) -> None:
        """A browser tells its position only to its own machine, or over HTTPS."""
        url = f"{self._url}phone"
        if (network := self.game.rig.network) and network.console_address:
            address, token = str(network.console_address), kept_token("phone")
            port = self.launch.arguments.console_port
            server = Server(
                make_app([race], [address], token),
                address,
                port and (port + 1) % 65536,
                is_encrypted=True,
            )
            url = f"{self._taken.enter_context(closing(server)).url}phone?token={token}"
        print(f"Phone: {url}", flush=True)

    def _open_study(self) -> Study:
        arguments, players = self.launch.arguments, self.game.rig.players
        records = Records.chosen(Path(arguments.study).expanduser().absolute(), arguments.protocol)
        return Study(records, [number for number in players if players[number].seat == "bot"])

    def _lock(self, control: str) -> str:
        return self._desk.lock(control) if self._desk else ""

    def _on_command(self, request: Any, response: Any) -> Any:
        assert self._desk
        try:
            result = self._desk.obey(request.command, json.loads(request.arguments or "{}"))
            response.success, response.message = True, json.dumps(result)
        except ValidationError as error:
            response.message = why_invalid(error)
        except (json.JSONDecodeError, RecursionError) as error:
            response.message = f"the arguments are not JSON: {error}"
        except CourtsideError as error:
            response.message = str(error)
        return response


def main() -> None:
    run_node(ConsoleNode, "console")
