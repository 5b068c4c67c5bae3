"""link_node: the timeline's host answers pings; the others publish their offset from it."""

import time
from functools import partial
from typing import Any

from builtin_interfaces.msg import Duration
from sensor_msgs.msg import TimeReference

from courtside_core.clock import MS, SECOND
from courtside_ros import messages, topics
from courtside_ros.main_loop import run_node
from courtside_ros.node import Node
from link_node.offset import ClockOffset

_PING_PERIOD_S = 0.1
_SILENCE_S = 1.5


class LinkNode(Node):
    keeps_own_clock = True

    def start(self) -> None:
        super().start()
        sites = self.launch.sites
        self._clock_offset, self._published_ns = ClockOffset(), -(2**62)
        self._is_timeline = sites.is_here("physics")
        others = set(sites.hosts) - {sites.host} if self._is_timeline else {sites.of("physics")}
        self._heard_s = dict.fromkeys(others, -_SILENCE_S)
        for host in others:
            if self._is_timeline:
                answer = partial(self._answer, host, self.publisher(topics.PONG.at(host)))
                self.subscribe(topics.PING.at(host), answer)
            else:
                self._pings = self.publisher(topics.PING.at(sites.host))
                self._offsets = self.publisher(topics.CLOCK_OFFSET.at(sites.host))
                self.subscribe(topics.PONG.at(sites.host), partial(self._on_pong, host))
                self.create_timer(_PING_PERIOD_S, self._ping)

    def health(self) -> tuple[list[str], dict[str, object]]:
        silent = [h for h, at_s in self._heard_s.items() if time.monotonic() - at_s > _SILENCE_S]
        problems = [f"nothing is coming from the host '{host}'" for host in silent]
        for problem in problems:
            self.get_logger().warning(problem, throttle_duration_sec=30.0, skip_first=True)
        if self._clock_offset.offset_ns is None:
            return problems, {}
        return problems, {
            "clock offset, ms": round(self._clock_offset.offset_ns / MS, 1),
            "round trip, ms": round(self._clock_offset.round_trip_ns / MS, 1),
        }

    def _ping(self) -> None:
        self._pings.publish(TimeReference(header=messages.to_header(self.now_ns(), "")))

    def _answer(self, host: str, pongs: Any, ping: Any) -> None:
        self._heard_s[host] = time.monotonic()
        pongs.publish(TimeReference(header=ping.header, time_ref=messages.to_time(self.now_ns())))

    def _on_pong(self, host: str, pong: Any) -> None:
        sent_ns, now_ns = messages.from_time(pong.header.stamp), self.now_ns()
        if not 0 <= now_ns - sent_ns < 5 * SECOND:
            return
        self._heard_s[host] = time.monotonic()
        self._clock_offset.add(sent_ns, messages.from_time(pong.time_ref), now_ns)
        offset_ns = self._clock_offset.offset_ns
        if offset_ns is not None and abs(offset_ns - self._published_ns) > MS // 4:
            self._published_ns = offset_ns
            self._offsets.publish(Duration(sec=offset_ns // SECOND, nanosec=offset_ns % SECOND))


def main() -> None:
    run_node(LinkNode, "link")
