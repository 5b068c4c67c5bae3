"""A simulated body at the bench. It goes where its hands must, and knows where the handles are."""

import numpy as np

from courtside_core.body.skeleton import ELBOWS, HANDS, SHOULDERS
from courtside_core.names import frame_of
from courtside_core.pose import Pose
from courtside_core.state import BallState, MatchState, Posture, Snapshot
from courtside_core.vectors import Vec3, add, clamp, lerp
from courtside_sports.figure import joints_of
from courtside_sports.game import Game
from courtside_sports.workbench.mechanism import Mechanism

_AT_EASE = (-0.1, 0.27, 0.88), (-0.1, -0.27, 0.88)  # the left hand and the right, in the station
_STANDING = 0.0, 0.0, 1.64


class Worker:
    def __init__(self, game: Game, player: int) -> None:
        self._player, self._mechanism = player, Mechanism(game.settings)
        self._station_from_arena = game.arena_from_station(player).inverse()
        self._world, self._match = Snapshot(), MatchState()
        self._hands: list[Vec3] = list(_AT_EASE)
        self._head: Vec3 = _STANDING
        self._posing = 0.0

    def see(self, ball: BallState) -> None:
        pass

    def hear(self, match: MatchState) -> None:
        self._match = match

    def watch(self, world: Snapshot) -> None:
        self._world = world

    def _has(self, part: str) -> bool:
        return frame_of(self._player, part) in self._world.bodies

    def _handles(self) -> dict[int, Vec3]:
        """By number, in the station."""
        mechanism = self._mechanism
        return {
            number: (self._station_from_arena @ body @ handle.body_from_handle).position
            for number, handle in enumerate(mechanism.handles)
            if (body := self._world.bodies.get(mechanism.frame(handle.body)))
        }

    def _posture(self, working: list[int], pressing: bool = False) -> Posture:
        """One sample. It leans after the `working` hands, and holds the psi pose until measured."""
        wanted = _STANDING
        if working:
            x, y, z = np.mean([self._hands[n] for n in working], axis=0).tolist()
            y += sum(0.16 if hand else -0.16 for hand in working)
            wanted = clamp(x - 0.25, 0.0, 0.25), y, clamp(z + 0.62, 1.5, _STANDING[2])
        self._head = lerp(self._head, wanted, 0.025)
        is_measured = self._has("right hand") or self._match.phase == "waiting"
        self._posing = clamp(self._posing + (-0.012 if is_measured else 0.012), 0.0, 1.0)
        head = Pose.from_rpy_deg(self._head, (0.0, 60 * (self._head[0] + 0.05), 0.0))
        for idle in {0, 1} - {*working}:
            self._hands[idle] = lerp(
                self._hands[idle], add(_AT_EASE[idle], (*self._head[:2], 0)), 0.04
            )
        joints = joints_of(head, self._hands[1], self._hands[0])
        outwards = joints[SHOULDERS] + [(0.0, 0.29, 0.0), (0.0, -0.29, 0.0)]
        psi = np.vstack([outwards, np.add(outwards, (0.0, 0.0, 0.26))])
        joints[ELBOWS + HANDS] += self._posing * (psi - joints[ELBOWS + HANDS])
        return Posture(head, Pose(tuple(joints[HANDS[1]].tolist())), pressing, joints)
