"""Each player's devices and skeleton, as one order."""

from collections.abc import Mapping, Sequence

from courtside_core.body.skeleton import Skeleton
from courtside_core.clock import MS
from courtside_core.names import PLAYERS
from courtside_sports.game import Game
from courtside_sports.outdoors.race_senses import RaceSenses
from courtside_sports.skiing.devices import BalanceBoard, Body, FootPlates, Gamepad, Imu, Order
from courtside_sports.skiing.skier import AGILITY
from courtside_sports.skiing.technique import TECHNIQUE

_SILENT_NS = 400 * MS


class Senses(RaceSenses):
    agility, technique = AGILITY, TECHNIQUE
    devices = ("gamepad", "imu", "balance_board", "foot_plates")
    """Each overrules those before it, and all of them the skeleton."""

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        ports = zip(PLAYERS, (game.settings.plates1, game.settings.plates2), strict=True)
        self.serial_ports = {(player, "foot_plates"): port for player, port in ports if port}
        self._readers = {n: (Gamepad(), Imu(), BalanceBoard(), FootPlates()) for n in PLAYERS}
        players = game.rig.players.items()
        self._bodies = {n: Body() for n, p in players if p.seat != "mouse" and not p.head}
        self._latest: dict[tuple[int, str], tuple[int, Order]] = {}

    def see(self, player: int, skeleton: Skeleton) -> None:
        super().see(player, skeleton)
        if body := self._bodies.get(player):
            self._latest[player, "body"] = skeleton.stamp_ns, body.see(skeleton)

    def read(self, player: int, device: str, stamp_ns: int, values: Sequence[float]) -> None:
        reader = self._readers[player][self.devices.index(device)]
        self._latest[player, device] = stamp_ns, reader.read(stamp_ns, values)
        if isinstance(reader, FootPlates):
            self.feedback[player, device] = reader.brake

    def problems(self, now_ns: int) -> list[str]:
        return super().problems(now_ns) + [
            f"player{player} must stand still on the {device.replace('_', ' ')}, to be weighed"
            for (player, device), (stamp_ns, said) in self._latest.items()
            if device in self.devices and not said and now_ns - stamp_ns < _SILENT_NS
        ]

    def order(self, player: int, now_ns: int) -> Mapping[str, float]:
        order: Order = {}
        for source in ("body", *self.devices):
            stamp_ns, said = self._latest.get((player, source), (0, {}))
            if now_ns - stamp_ns < _SILENT_NS:
                order |= said
            elif (player, source) in self.feedback:
                self.feedback[player, source] = 0.0
        return order
