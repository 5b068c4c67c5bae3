"""Each player's skeleton, as a speed."""

from collections.abc import Mapping

from courtside_core.body.skeleton import Skeleton
from courtside_core.clock import MS
from courtside_sports.game import Game
from courtside_sports.jogging.gait import AGILITY, KM_H, gait_at
from courtside_sports.jogging.technique import TECHNIQUE
from courtside_sports.jogging.treadmill import Treadmill
from courtside_sports.outdoors.race_senses import RaceSenses

_PERIOD_NS = 200 * MS


class Senses(RaceSenses):
    agility, technique = AGILITY, TECHNIQUE

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        known_m_s = game.settings.calibrate_km_h * KM_H
        players = game.rig.players.items()
        self._treadmills = {
            n: Treadmill(known_m_s * (p.seat in ("tracked", "external") and bool(p.skeletons)))
            for n, p in players
        }
        self._speeds_m_s: dict[int, float | None] = dict.fromkeys(self._treadmills)

    def see(self, player: int, skeleton: Skeleton) -> None:
        super().see(player, skeleton)
        self._treadmills[player].see(skeleton)

    def order(self, player: int, now_ns: int) -> Mapping[str, float]:
        if self._is_due(("belt", player), now_ns, _PERIOD_NS):
            self._speeds_m_s[player] = self._treadmills[player].speed_m_s(now_ns)
        speed_m_s = self._speeds_m_s[player]
        return {} if speed_m_s is None else {"speed_m_s": speed_m_s}

    def problems(self, now_ns: int) -> list[str]:
        return super().problems(now_ns) + [
            f"player{player} must run steadily at the set speed, to calibrate the treadmill"
            for player, treadmill in self._treadmills.items()
            if treadmill.gain is None
        ]

    def circumstance(self, player: int) -> str | None:
        gait = gait_at(self._speeds_m_s[player] or 0.0)
        return gait if gait in ("jogging", "running") else None
