"""A whole game in one process, with no ROS and no waiting: for tests, benchmarks and notebooks."""

from collections.abc import Callable, Mapping

from courtside_core.activity import Onlooker, Performer
from courtside_core.body.merging import Merger
from courtside_core.body.skeleton import Skeleton
from courtside_core.clock import SECOND, to_ns
from courtside_core.frames import FrameTree
from courtside_core.names import frame_of
from courtside_core.pose import Transform
from courtside_core.state import TRIGGER, Event
from courtside_core.timeline import Timeline
from courtside_sports.game import Game

_SAMPLE_NS = SECOND // 120
_SAMPLES_PER_STATE = 4


class Rehearsal:
    """Performers are sampled at 120 Hz. They show a skeleton and see the world at 30 Hz."""

    def __init__(self, game: Game, performers: Mapping[int, Performer] | None = None) -> None:
        bots = (number for number, player in game.rig.players.items() if player.seat == "bot")
        self.performers = {n: game.bot(n) for n in bots} if performers is None else performers
        self.now_ns = SECOND
        self.world, self._stand_in = game.world(), game.world()
        self.rules = game.rules()
        self.frames = FrameTree()
        for transform in game.static_transforms():
            self.frames.add(transform, static=True)
        lateness_ns = to_ns(game.rig.lateness_limit_ms / 1000)
        self.timeline = Timeline(self.world, self.frames, lateness_ns, self.now_ns)
        self.events: list[Event] = []
        self.journal: list[Event] = []
        self._pressing = dict.fromkeys(self.performers, False)
        self._mergers = {player: Merger() for player in self.performers}
        self._onlookers = [p for p in self.performers.values() if isinstance(p, Onlooker)]
        self.senses = game.senses() if game.has_senses else None
        self._samples = 0

    def play(self, seconds: float, until: Callable[[], bool] = lambda: False) -> None:
        end_ns = self.now_ns + to_ns(seconds)
        while self.now_ns < end_ns and not until():
            self._step()

    def deliver(self, sample: Transform) -> None:
        """Override this to put a network between the trackers and physics."""
        self.frames.add(sample)

    def _step(self) -> None:
        self.now_ns += _SAMPLE_NS
        self._samples += 1
        for player, performer in self.performers.items():
            head, racquet, pressing, joints = performer.posture(self.now_ns)
            for part, pose in (("head", head), ("racquet", racquet)):
                link = frame_of(player, "station"), frame_of(player, part)
                self.deliver(Transform(self.now_ns, *link, pose))
            if joints is not None and self._samples % _SAMPLES_PER_STATE == 0:
                self._mergers[player].add(Skeleton.acted(self.now_ns, joints))
                skeleton = self._mergers[player].skeleton
                for joint in skeleton.transforms(player):
                    self.deliver(joint)
                if self.senses:
                    self.senses.see(player, skeleton)
            if pressing and not self._pressing[player]:
                self.timeline.submit(Event(self.now_ns, "press", player, str(TRIGGER)))
            self._pressing[player] = pressing
        for command in self.senses.commands(self.now_ns) if self.senses else ():
            self.timeline.submit(command)

        events, journal = self.timeline.advance(self.now_ns)
        self.events += events
        self.journal += journal
        for command in self.rules.advance(self.timeline.committed_ns, events):
            self.timeline.submit(command)
        if events or self._samples % _SAMPLES_PER_STATE == 0:
            gone = [event.ball for event in events if event.ball and event.ball.removed]
            world, _ = self.timeline.foresee(self._stand_in, self.now_ns)
            if self.senses:
                self.senses.watch(world)
                self.senses.hear(self.rules.state)
            for onlooker in self._onlookers:
                onlooker.watch(world)
            for performer in self.performers.values():
                performer.hear(self.rules.state)
                for ball in (*gone, *world.balls):
                    performer.see(ball)
