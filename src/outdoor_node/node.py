"""outdoor_node: an activity's senses, between their topics and physics."""

import os
import threading
from collections.abc import Callable
from contextlib import closing
from functools import partial
from typing import Any

from courtside.msg import WorldState
from std_msgs.msg import Float32

from courtside_core.errors import CourtsideError
from courtside_core.names import PLAYERS
from courtside_devices import open_weather_map
from courtside_ros import messages, topics, wire
from courtside_ros.main_loop import run_node
from courtside_ros.node import Node
from courtside_sports.outdoors.globe import Place
from courtside_sports.outdoors.settings import WeatherStation
from outdoor_node.readings import DEVICES, FEEDBACK, SERIAL_DRIVERS, WEATHER, from_fix

KEY_VARIABLE, URL_VARIABLE = "COURTSIDE_OPENWEATHERMAP_KEY", "COURTSIDE_OPENWEATHERMAP_URL"
_TICK_S = 0.1
_REDIAL_S = 1.0
_FORECAST_PERIOD_S, _FORECAST_RETRY_S = 600.0, 60.0


class OutdoorNode(Node):
    def start(self) -> None:
        super().start()
        self._lock = threading.Lock()
        self._senses = senses = self.game.senses()
        self._world_bytes = b""
        self._commands = self.publisher(topics.COMMANDS)
        self._feedback = {
            (player, device): self.publisher(FEEDBACK[device].of(player))
            for player in PLAYERS
            for device in FEEDBACK.keys() & senses.devices
        }
        self.subscribe(topics.WORLD_STATE, self._on_world, raw=True)
        self.subscribe(
            topics.EVERY_MATCH_STATE, lambda m: senses.hear(messages.from_match_state(m))
        )
        for player in PLAYERS:
            self.subscribe(topics.SKELETON.of(player), partial(self._on_skeleton, player))
            for device in senses.devices:
                self.subscribe(
                    DEVICES[device][0].of(player), partial(self._on_device, player, device)
                )
        for player in senses.live_players:
            self.subscribe(topics.FIX.of(player), partial(self._on_fix, player))
        for name, station in senses.stations.items():
            for topic, values in WEATHER:
                self.subscribe(topic.at(name), partial(self._on_weather, name, station, values))
        self.create_timer(_TICK_S, self._tick)

    def work(self, stopping: threading.Event) -> None:
        """Whatever may block has a thread of its own."""
        if key := os.environ.get(KEY_VARIABLE, "").strip():
            threading.Thread(target=self._fetch_weather, args=(key, stopping), daemon=True).start()
        drivers = [
            threading.Thread(target=self._drive, args=(*whose, port, stopping))
            for whose, port in self._senses.serial_ports.items()
        ]
        for driver in drivers:
            driver.start()
        stopping.wait()
        for driver in drivers:
            driver.join()

    def health(self) -> tuple[list[str], dict[str, object]]:
        with self._lock:
            return self._senses.problems(self.now_ns()), {"weather": self._senses.weather.summary}

    def _on_world(self, data: bytes) -> None:
        """Only the newest is unpacked, at each tick."""
        self._world_bytes = data

    def _tick(self) -> None:
        with self._lock:
            try:
                if self._world_bytes:
                    world = wire.decode(self._world_bytes, WorldState)
                    self._senses.watch(messages.from_world_state(world))
            except CourtsideError as error:
                self.refuse(topics.WORLD_STATE.name, str(error))
            self._send()
            for whose, value in self._senses.feedback.items():
                self._feedback[whose].publish(Float32(data=value))

    def _on_skeleton(self, player: int, message: Any) -> None:
        with self._lock:
            self._senses.see(player, messages.from_skeleton(message))
            self._send()

    def _on_device(self, player: int, device: str, message: Any) -> None:
        self._read(player, device, DEVICES[device][1](message))

    def _read(self, player: int, device: str, values: list[float]) -> None:
        with self._lock:
            before = self._senses.feedback.get((player, device))
            self._senses.read(player, device, self.now_ns(), values)
            self.counts[f"player{player} {device} readings"] += 1
            self._send()
            if (value := self._senses.feedback.get((player, device))) != before:
                self._feedback[player, device].publish(Float32(data=value))

    def _on_fix(self, player: int, message: Any) -> None:
        if fix := from_fix(message, self.now_ns()):
            with self._lock:
                self._senses.locate(player, fix)
            self.counts[f"player{player} fixes"] += 1

    def _on_weather(
        self, name: str, station: WeatherStation, values: Callable[[Any], Any], message: Any
    ) -> None:
        with self._lock:
            self._senses.observe(name, station, self.now_ns(), values(message))

    def _send(self) -> None:
        for command in self._senses.commands(self.now_ns()):
            self._commands.publish(messages.to_event(command))

    def _drive(self, player: int, device: str, port: str, stopping: threading.Event) -> None:
        while not stopping.is_set():
            try:
                with closing(SERIAL_DRIVERS[device](port)) as driver:
                    while not stopping.is_set():
                        self._exchange(player, device, port, driver)
            except OSError as error:
                self.refuse(port, error.strerror or str(error))
                stopping.wait(_REDIAL_S)

    def _exchange(self, player: int, device: str, port: str, driver: Any) -> None:
        for line in driver.lines():
            try:
                self._read(player, device, driver.reading(line))
                driver.answer(self._senses.feedback[player, device])
            except CourtsideError as error:
                self.refuse(port, str(error))

    def _fetch_weather(self, key: str, stopping: threading.Event) -> None:
        url, wait_s = os.environ.get(URL_VARIABLE) or open_weather_map.URL, 0.0
        if not (start := self._senses.start):
            self.get_logger().warning("OpenWeatherMap is not asked: the course is nowhere on Earth")
        while start and not stopping.wait(wait_s):
            try:
                latitude, longitude, values = open_weather_map.current_weather(
                    url, key, start.latitude, start.longitude
                )
                station = WeatherStation(place=Place(latitude=latitude, longitude=longitude))
                self._on_weather("OpenWeatherMap", station, dict, values)
                wait_s = _FORECAST_PERIOD_S
            except CourtsideError as error:
                self.refuse("OpenWeatherMap", str(error))
                wait_s = _FORECAST_RETRY_S


def main() -> None:
    run_node(OutdoorNode, "outdoor")
