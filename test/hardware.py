"""Emulated devices that run by themselves in a thread, until they are unplugged."""

import select
import threading
import time

from courtside_core.rig import Player
from courtside_core.rig.trackers import Tracker
from courtside_devices.is900.emulator import Is900Emulator
from courtside_devices.tracking import Sample
from courtside_devices.virtual_line import VirtualLine
from courtside_devices.vrpn.server import VrpnServer
from tracker_node.mounts import Mounts

PERIOD_NS = 1_000_000_000 // 120


class Device:
    def __enter__(self):
        self._unplugged = threading.Event()
        self._thread = threading.Thread(target=self._run)
        self.open()
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._unplugged.set()
        self._thread.join()
        self.close()

    def _run(self):
        """It catches up after a stall, so a busy machine leaves no gap in the stamps."""
        due_ns = time.time_ns()
        while not self._unplugged.wait(0.001):
            while due_ns <= time.time_ns():
                self.sample(due_ns)
                due_ns += PERIOD_NS
            self.idle(time.time_ns())

    def idle(self, now_ns):
        pass


class SerialIs900(Device):
    def __init__(self, port, readings_at, **options):
        self._port, self._readings_at, self._options = port, readings_at, options

    def open(self):
        self._line, self._processor = (
            VirtualLine(self._port, 115200),
            Is900Emulator(**self._options),
        )

    def sample(self, stamp_ns):
        self._line.send(self._processor.frame(self._readings_at(stamp_ns), stamp_ns), stamp_ns)

    def idle(self, now_ns):
        if select.select([self._line], [], [], 0)[0]:
            self._line.send(self._processor.receive(self._line.read(), now_ns), now_ns)
        self._line.deliver(now_ns)

    def close(self):
        self._line.close()


class Vrpn(Device):
    """Its clock is an hour behind."""

    def __init__(self, poses_at, port=0):
        self.poses_at, self.port = poses_at, port

    def open(self):
        self.server = VrpnServer(self.port)
        self.port = self.server.port

    def sample(self, stamp_ns):
        for sender, pose in self.poses_at(stamp_ns).items():
            self.server.locate(sender, stamp_ns - 3600 * 10**9, pose)

    def close(self):
        self.server.close()


def worn(**settings):
    """Player 1's racquet, as the sensor `Racquet`."""
    player = Player(seat="tracked", racquet={"tracker": "mocap", "sensor": "Racquet"})
    return Mounts("mocap", Tracker(type="vrpn", **settings), {1: player})


class Guard:
    def __init__(self):
        self._mounts = worn()

    def passes(self, stamp_ns, pose):
        samples = self._mounts.numbered([Sample("Racquet", stamp_ns, pose)])
        return bool(self._mounts.place(samples, stamp_ns)[0])
