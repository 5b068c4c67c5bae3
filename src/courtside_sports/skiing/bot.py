"""A skier on a trainer, who steers by leaning."""

import math

from courtside_core.body.skeleton import HANDS, HEAD
from courtside_core.clock import SECOND
from courtside_core.pose import Pose
from courtside_core.state import BallState, MatchState, Posture, Snapshot
from courtside_core.vectors import add, sub
from courtside_sports.game import Game
from courtside_sports.outdoors.race import race_in
from courtside_sports.skiing.figure import joints_skiing
from courtside_sports.skiing.leaning import FULL_CROUCH, FULL_LEAN_RAD, FULL_SHIFT_M, SLACK_M
from courtside_sports.skiing.pilot import Pilot
from courtside_sports.skiing.skier import Skier, Stance

_REACTION_S = 0.06
_EYES_M = 1.58


class Bot:
    def __init__(self, game: Game, player: int) -> None:
        daring = game.random(7, player).uniform(0.3, 0.8)
        self._pilot = Pilot(
            game.settings.laid_out, daring, game.activity.STATIONS[player].position[1]
        )
        self._player, self._stamp_ns = player, 0
        self._stance = self._wanted = Stance()

    def see(self, ball: BallState) -> None: ...

    def hear(self, match: MatchState) -> None: ...

    def watch(self, world: Snapshot) -> None:
        if race := race_in(world, Skier):
            skier = race.racers[self._player - 1]
            self._wanted = self._pilot.stance(skier) if skier.status == "racing" else Stance()

    def posture(self, stamp_ns: int) -> Posture:
        share = 1 - math.exp(-abs(stamp_ns - self._stamp_ns) / SECOND / _REACTION_S)
        pairs = zip(self._stance, self._wanted, strict=True)
        self._stance = stance = Stance(*(now + share * (wanted - now) for now, wanted in pairs))
        self._stamp_ns, lean_rad = stamp_ns, stance.edge * FULL_LEAN_RAD
        joints = joints_skiing(stance, lean_rad, stamp_ns % (1000 * SECOND) / SECOND)
        height_m = _EYES_M * (1 - FULL_CROUCH * stance.tuck)
        back = min(4 * stance.plough, 1.0)
        forward_m = (1 - back) * stance.weight_forward * FULL_SHIFT_M
        forward_m -= back * SLACK_M + stance.plough * FULL_SHIFT_M
        eyes = forward_m, height_m * math.tan(lean_rad), height_m
        hand = add(eyes, sub(tuple(joints[HANDS[1]].tolist()), tuple(joints[HEAD].tolist())))
        return Posture(Pose(eyes), Pose(hand), joints=joints)
