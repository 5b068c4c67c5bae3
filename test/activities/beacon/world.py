import numpy as np

from activities.beacon import BEACON
from courtside_core.clock import TICK_NS
from courtside_core.state import Event, Snapshot


class World:
    frames = {"player1/racquet": 1, "player2/racquet": 2}

    def __init__(self, game):
        self._now_ns = None

    def apply(self, command):
        return []

    def advance(self, until_ns, track):
        stamps = np.arange(self._now_ns or until_ns, until_ns + 1, TICK_NS)
        self._now_ns, events = until_ns, []
        for frame, player in self.frames.items():
            near = np.linalg.norm(track(frame, stamps)[:, :3] - BEACON.position, axis=1) < 0.3
            events += [Event(int(t), "touch", player) for t in stamps[1:][near[1:] & ~near[:-1]]]
        return sorted(events)

    def unaffected_until_ns(self, frame, seen_ns, seen_at):
        return seen_ns

    def snapshot(self):
        return Snapshot(bodies={"beacon": BEACON})

    def restore(self, snapshot):
        self._now_ns = None
