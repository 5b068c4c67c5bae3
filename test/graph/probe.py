"""A node that a test listens and speaks through. It waits on conditions, never on the clock."""

import gc
import os
import time
from contextlib import contextmanager

import rclpy
from rcl_interfaces.srv import SetParameters
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.parameter import Parameter
from rclpy.signals import SignalHandlerOptions

from courtside_ros.network import plan_network

PATIENCE_S = 120  # a first start compiles the kernels


class Probe(Node):
    def __init__(self, context):
        super().__init__("probe", context=context)
        self._spinner = SingleThreadedExecutor(context=context)
        self._spinner.add_node(self)
        self._clients_by_name = {}

    def now_ns(self):
        return self.get_clock().now().nanoseconds

    def collect(self, topic):
        """A list that grows while the probe waits."""
        received = []
        self.create_subscription(topic.type, topic.name, received.append, topic.qos)
        return received

    def speak(self, topic, listeners=1):
        publisher = self.create_publisher(topic.type, topic.name, topic.qos)
        self.wait_for(
            lambda: publisher.get_subscription_count() >= listeners, f"{topic.name} heard"
        )
        return publisher

    def wait_for(self, condition, what, patience_s=PATIENCE_S):
        give_up_s = time.monotonic() + patience_s
        while not (result := condition()):
            assert time.monotonic() < give_up_s, f"gave up waiting for: {what}"
            self._spinner.spin_once(timeout_sec=0.05)
        return result

    def call(self, service, kind, *, harmless=False, **request):
        """A `harmless` request is repeated: a killed node's service seems ready for a while."""
        if service not in self._clients_by_name:
            self._clients_by_name[service] = self.create_client(kind, service)
        client, replies, began_s = self._clients_by_name[service], [], time.monotonic()
        self.wait_for(client.service_is_ready, service)

        def answered():
            if not replies or (harmless and len(replies) < time.monotonic() - began_s):
                replies.append(client.call_async(kind.Request(**request)))
            return [reply.result() for reply in replies if reply.done()]

        return self.wait_for(answered, f"a reply from {service}", 60)[0]

    def set(self, node, **value):
        return self.set_each(node, list(value.items()))[0][1]

    def set_each(self, node, settings):
        """Each name and value, with the node's verdict on it."""
        parameters = [Parameter(name, value=value).to_parameter_msg() for name, value in settings]
        service = f"/{node}/set_parameters"
        reply = self.call(service, SetParameters, harmless=True, parameters=parameters)
        return list(zip(settings, reply.results, strict=True))


@contextmanager
def probe():
    os.environ.update(plan_network().environment)
    context = rclpy.Context()
    rclpy.init(args=[], context=context, signal_handler_options=SignalHandlerOptions.NO)
    node = Probe(context)
    gc.collect()
    gc.freeze()  # collecting all that pytest holds would stall a probe that plays a racquet
    try:
        yield node
    finally:
        node.destroy_node()
        context.shutdown()
        gc.unfreeze()


def statuses(diagnostics):
    """The latest from each node, by name."""
    return {status.name: status for array in diagnostics for status in array.status}
