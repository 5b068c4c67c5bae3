"""Calls the other nodes' services and parameters, from any thread."""

import threading
from collections.abc import Mapping
from typing import Any

import rclpy.node
from rcl_interfaces.msg import ParameterType
from rcl_interfaces.srv import (
    DescribeParameters,
    GetParameters,
    ListParameters,
    SetParametersAtomically,
)
from rclpy.executors import SingleThreadedExecutor
from rclpy.parameter import Parameter, parameter_value_to_python

from courtside_core.errors import CourtsideError, not_one_of

_PATIENCE_S = 5.0
_KINDS = {
    ParameterType.PARAMETER_BOOL: bool,
    ParameterType.PARAMETER_INTEGER: int,
    ParameterType.PARAMETER_DOUBLE: float,
    ParameterType.PARAMETER_STRING: str,
}


class Remote:
    """A hidden node of its own: each client would slow every message that its executor handles."""

    def __init__(self) -> None:
        self._node = rclpy.node.Node(
            "_console_remote",
            use_global_arguments=False,
            enable_rosout=False,
            start_parameter_services=False,
        )
        self._clients: dict[str, Any] = {}
        self._descriptors: dict[str, dict[str, Any]] = {}
        self._lock = threading.Lock()
        self._closing = threading.Event()
        self._bell = self._node.create_guard_condition(lambda: None)
        self._spinner = threading.Thread(target=self._spin)
        self._spinner.start()

    def close(self) -> None:
        self._closing.set()
        self._bell.trigger()
        self._spinner.join()
        with self._lock:
            self._node.destroy_node()

    def call(self, service: str, kind: Any, patience_s: float = _PATIENCE_S, **fields: Any) -> Any:
        answered = threading.Event()
        for _ in range(round(patience_s / 0.05)):
            with self._lock:
                if self._closing.is_set():
                    raise CourtsideError("the console is closing")
                if service not in self._clients:
                    self._clients[service] = self._node.create_client(kind, service)
                if (client := self._clients[service]).service_is_ready():
                    reply = client.call_async(kind.Request(**fields))
                    break
            self._closing.wait(0.05)
        else:
            raise CourtsideError(f"nothing offers {service}")
        reply.add_done_callback(lambda _: answered.set())
        if not answered.wait(patience_s):
            client.remove_pending_request(reply)
            raise CourtsideError(f"{service} did not answer")
        return reply.result()

    def ask(self, service: str, kind: Any, **fields: Any) -> str:
        """For a service that replies with success and a message."""
        reply = self.call(service, kind, **fields)
        if not reply.success:
            raise CourtsideError(reply.message)
        return reply.message

    def descriptors(self, node: str) -> dict[str, Any]:
        """Of the parameters that may change during play."""
        if node not in self._descriptors:
            names = self.call(f"/{node}/list_parameters", ListParameters).result.names
            found = self.call(f"/{node}/describe_parameters", DescribeParameters, names=names)
            self._descriptors[node] = {
                about.name: about
                for about in found.descriptors
                if about.description and about.type in _KINDS and not about.read_only
            }
        return self._descriptors[node]

    def values(self, node: str) -> dict[str, Any]:
        names = list(self.descriptors(node))
        values = self.call(f"/{node}/get_parameters", GetParameters, names=names).values
        return dict(zip(names, map(parameter_value_to_python, values), strict=False))

    def set(self, node: str, values: Mapping[str, Any]) -> None:
        parameters = [self._parameter(node, *pair) for pair in values.items()]
        service = f"/{node}/set_parameters_atomically"
        result = self.call(service, SetParametersAtomically, parameters=parameters).result
        if not result.successful:
            raise CourtsideError(f"{node}: {result.reason}")

    def _parameter(self, node: str, name: str, value: Any) -> Any:
        known = self.descriptors(node)
        if name not in known:
            raise CourtsideError(
                f"{node} has no live parameter '{name}'. {not_one_of(name, known)}"
            )
        kind = _KINDS[known[name].type]
        value = float(value) if kind is float and type(value) is int else value
        if type(value) is not kind:
            raise CourtsideError(f"{node}: {name} takes a {kind.__name__} (got {value!r:.60})")
        return Parameter(name, value=value).to_parameter_msg()

    def _spin(self) -> None:
        executor = SingleThreadedExecutor()
        executor.add_node(self._node)
        while not self._closing.is_set():
            executor.spin_once()
