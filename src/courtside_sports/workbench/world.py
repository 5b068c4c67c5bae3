"""The mechanism, moved by the users' skeletons.

To the timeline, the whole mechanism is ball 0: it runs from that ball's launch to its removal, and
its grasps and knocks are that ball's contacts.
"""

from contextlib import suppress

import numpy as np

from courtside_core import room
from courtside_core.activity import Tracker
from courtside_core.body.skeleton import JOINTS, joint_frame
from courtside_core.clock import MS, SECOND
from courtside_core.names import PLAYERS, frame_of
from courtside_core.pose import Floats, Pose
from courtside_core.state import ACT_BUTTON, TRIGGER, BallState, Event, Snapshot
from courtside_core.vectors import Vec3
from courtside_sports.game import Game
from courtside_sports.workbench.hand import Hand
from courtside_sports.workbench.layout import BENCH_M
from courtside_sports.workbench.mechanism import Mechanism
from courtside_sports.workbench.simulation import STRIDE_NS, STRIDE_S, Simulation
from courtside_sports.workbench.user import LIMBS, SIDES, User

_BUTTONS = str(ACT_BUTTON), str(TRIGGER)
_KNOCK_M_S = 0.15
_APART_NS = 200 * MS  # a touch sooner than this after the last is the same one
_LONGEST_RUN_NS = 5 * SECOND  # a clock that jumps further is not caught up with


class World:
    def __init__(self, game: Game) -> None:
        settings, players = game.settings, game.rig.players
        self._mechanism = Mechanism(settings)
        self._users = {
            number: User(
                settings.reach_m,
                settings.dwell_s * (player.seat != "mouse"),  # a pointer is often left alone
                None if settings.calibration == "psi" else 1.0,
            )
            for number, player in players.items()
        }
        # With no source named for anyone, the joints come from someone else's TF.
        expected = [number for number, player in players.items() if player.skeletons] or PLAYERS
        self.frames = {joint_frame(n, joint): n for n in expected for joint in JOINTS}
        x, y, top = (
            round(1000 * m) for m in (BENCH_M[0] / 2, BENCH_M[1] / 2, self._mechanism.lift_m)
        )
        self._room = [room.Block(-x, -y, x, y, top)] * bool(top)  # until a camera says otherwise
        self.simulation = self._built()
        self._is_running = False
        self._stamp_ns = 0
        self._touched_ns: dict[tuple[int, str], int] = {}
        self._velocities = 0 * self.simulation.centres()
        self._shown: Snapshot | None = None

    def apply(self, command: Event) -> list[Event]:
        kind, player, subject = command.kind, command.player, command.subject
        user, stamp_ns = self._users.get(player), command.stamp_ns
        if kind == "launch" and command.ball and command.ball.id == 0:
            self._is_running = not command.ball.removed
            return [e for n in PLAYERS for e in self._obey(n, "drop", stamp_ns)]
        if kind == "tidy":
            for each in self._users.values():
                each.empty_hands()
            self.simulation = self._built()
        elif kind == "room" and (blocks := room.from_words(subject)) is not None:
            self._room, before = blocks, self.simulation
            self.simulation = self._built()
            self.simulation.take_over_from(before)
        elif kind == "calibrate" and user:
            with suppress(ValueError):
                user.size = float(subject) if 0.1 < float(subject) < 2.0 else user.size
        elif kind == "said" and user and subject in ("grab", "release"):
            return self._obey(player, subject, stamp_ns)
        elif kind == "press" and user and subject in _BUTTONS:
            return self._obey(player, "grab", stamp_ns) or self._obey(player, "release", stamp_ns)
        return []

    def advance(self, until_ns: int, track: Tracker) -> list[Event]:
        if not 0 <= until_ns - self._stamp_ns <= _LONGEST_RUN_NS:
            self._stamp_ns = until_ns
        first_ns, self._stamp_ns = (self._stamp_ns // STRIDE_NS + 1) * STRIDE_NS, until_ns
        if self._shown or first_ns > until_ns:
            return []
        stamps = np.arange(first_ns, until_ns + 1, STRIDE_NS)
        tracks = [[track(joint_frame(n, joint), stamps) for joint in JOINTS] for n in PLAYERS]
        skeletons = np.moveaxis(np.array(tracks)[..., :3], 2, 0)
        strides = map(self._stride, stamps.tolist(), skeletons)
        return [event for events in strides for event in events]

    def unaffected_until_ns(self, frame: str, seen_ns: int, seen_at: Vec3) -> int:
        return seen_ns

    def snapshot(self) -> Snapshot:
        """A hand is a body once its user is measured. It `nears` a handle, or has a `grip`."""
        if self._shown:
            return self._shown
        mechanism, handles = self._mechanism, self.simulation.handles
        bodies = {mechanism.frame(body): self.simulation.pose(body) for body in mechanism.names}
        for player, user in self._users.items():
            for side, hand in zip(SIDES, user.hands, strict=True):
                if hand.at:
                    bodies[frame_of(player, f"{side} hand")] = Pose(hand.at)
                state, handle = ("nears", hand.near) if hand.held is None else ("grip", hand.held)
                if handle is not None:
                    bodies[frame_of(player, f"{side} {state}")] = Pose(handles[handle])
        return Snapshot((), bodies, self._stamp_ns, room.to_words(self._room))

    def restore(self, snapshot: Snapshot) -> None:
        """A stand-in stays as it is told: the picture that it is drawn into is of the past too."""
        self._shown = snapshot

    def forecast(self, ball: BallState) -> Floats:
        return np.empty((0, 4))

    def _built(self) -> Simulation:
        users = len(PLAYERS)
        return Simulation(self._mechanism, self._room, users * len(LIMBS), users * len(SIDES))

    def _stride(self, stamp_ns: int, skeletons: Floats) -> list[Event]:
        events, handles, limbs = [], self.simulation.handles, []
        for (player, user), joints in zip(self._users.items(), skeletons, strict=True):
            if size := user.measure(joints):
                events.append(Event(stamp_ns, "posed", player, f"{size:.3f}"))
            for hand, at in zip(user.hands, user.hands_at(joints), strict=True):
                events += self._act(player, hand, hand.follow(at, handles), stamp_ns)
            limbs.append(user.limbs(joints))
        if not self._is_running:
            return events
        self.simulation.move_limbs(*map(np.concatenate, zip(*limbs, strict=True)))
        for number, hand in enumerate(h for user in self._users.values() for h in user.hands):
            if pull := hand.pull(handles):
                self.simulation.pull(number, *pull)
        centres, velocities_were = self.simulation.centres(), self._velocities
        self.simulation.stride()
        self._velocities = (self.simulation.centres() - centres) / STRIDE_S
        for body, other in sorted(self.simulation.touching()):
            is_new = stamp_ns - self._touched_ns.get((body, other), 0) > _APART_NS
            self._touched_ns[body, other] = stamp_ns
            fastest_m_s = np.linalg.norm([velocities_were[body], self._velocities[body]], axis=1)
            if is_new and (other == "user" or fastest_m_s.max() > _KNOCK_M_S):
                events.append(self._contact(stamp_ns, 0, other, body))
        return events

    def _obey(self, player: int, wish: str, stamp_ns: int) -> list[Event]:
        hands = self._users[player].hands
        return [event for hand in hands for event in self._act(player, hand, wish, stamp_ns)]

    def _act(self, player: int, hand: Hand, wish: str, stamp_ns: int) -> list[Event]:
        if wish == "grab":
            handle = hand.grab(self.simulation.handles) if self._is_running else None
        else:
            handle = hand.let_go(gently=wish == "drop") if wish else None
        if handle is None:
            return []
        return [self._contact(stamp_ns, player, wish, self._mechanism.handles[handle].body)]

    def _contact(self, stamp_ns: int, player: int, surface: str, body: int) -> Event:
        motion = self.simulation.centres()[body].tolist(), self._velocities[body].tolist()
        ball = BallState(stamp_ns, 0, tuple(motion[0]), tuple(motion[1]))
        return Event(stamp_ns, "contact", player, surface, self._mechanism.names[body], ball)
