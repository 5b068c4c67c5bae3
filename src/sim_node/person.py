"""A bot wearing IS-900 sensors, with the processor and serial line behind them."""

from pathlib import Path

from courtside_core.state import TRIGGER
from courtside_core.vectors import add
from courtside_devices.is900.emulator import Is900Emulator
from courtside_devices.is900.records import Reading
from courtside_devices.virtual_line import VirtualLine
from courtside_sports.game import Game

_JITTER_M = 0.0001


class SimulatedPerson:
    def __init__(self, game: Game, player: int, now_ns: int) -> None:
        self.bot = game.bot(player)
        self.latest = now_ns, self.bot.posture(now_ns)
        wearer = game.rig.players[player]
        name = wearer.sensors["racquet"].tracker
        self._tracker_from_station = wearer.station_from_tracker(name).inverse()
        self._mounts = {
            part: (int(sensor.sensor), sensor.offset.pose.inverse())
            for part, sensor in wearer.sensors.items()
        }
        self._random = game.random(4, player)
        self._processor = Is900Emulator()
        tracker = game.rig.trackers[name]
        self.line = VirtualLine(Path(tracker.port), tracker.baud)

    def answer(self, now_ns: int) -> None:
        self.line.send(self._processor.receive(self.line.read(), now_ns), now_ns)

    def move(self, stamp_ns: int) -> None:
        """Take one sample. If the line is still busy with the last, it is never sent."""
        posture = self.bot.posture(stamp_ns)
        self.latest = stamp_ns, posture
        readings = []
        for part, (station, part_from_sensor) in self._mounts.items():
            pose = self._tracker_from_station @ getattr(posture, part) @ part_from_sensor
            jitter = self._random.normal(0.0, _JITTER_M, 3).tolist()
            pose = pose._replace(position=add(pose.position, jitter))
            readings.append(Reading(station, pose, buttons=posture.pressing << TRIGGER))
        if self.line.busy_until_ns <= stamp_ns:
            self.line.send(self._processor.frame(readings, stamp_ns), stamp_ns)
