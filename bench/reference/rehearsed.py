"""The messages that a recorder would get from a game between bots, made faster than real time."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from courtside.msg import Events
from rclpy.serialization import serialize_message
from std_msgs.msg import String

from courtside_core.clock import SECOND
from courtside_core.names import frame_of
from courtside_core.pose import Transform
from courtside_core.state import Event
from courtside_ros import messages, topics, wire
from courtside_ros.session import to_session
from courtside_sports.game import Game
from courtside_sports.rehearsal import Rehearsal
from recorder_node.bag import COMMIT_PERIOD_S, Bag

Message = tuple[str, int, bytes]  # its topic, and when it was received


class _Filmed:
    def __init__(self, game: Game, player: int, samples: list[Transform]) -> None:
        self._bot, self._player, self._samples = game.bot(player), player, samples
        self.see, self.hear = self._bot.see, self._bot.hear
        if hasattr(self._bot, "watch"):
            self.watch = self._bot.watch

    def posture(self, stamp_ns: int):
        posture, station = self._bot.posture(stamp_ns), frame_of(self._player, "station")
        for part in ("head", "racquet"):
            frame = frame_of(self._player, part)
            self._samples.append(Transform(stamp_ns, station, frame, getattr(posture, part)))
        return posture


def rehearsed(game: Game, seconds: float) -> Iterator[Message]:
    samples: list[Transform] = []
    bots = (number for number, player in game.rig.players.items() if player.seat == "bot")
    play = Rehearsal(game, {player: _Filmed(game, player, samples) for player in bots})
    play.journal.append(Event(play.now_ns, "began"))
    play.timeline.submit(Event(0, "roll_call"))
    yield topics.SESSION.name, play.now_ns, serialize_message(String(data=to_session(game, {})))
    match = None
    for tick in range(round(seconds * 120)):
        play.play(1 / SECOND)
        committed_ns, sent = play.timeline.committed_ns, []
        yield topics.TF.name, play.now_ns, wire.encode_transforms(samples)
        for ball in play.world.snapshot().balls if play.events or tick % 4 == 0 else ():
            yield topics.BALL_STATE.name, play.now_ns, wire.encode_ball(ball)
        for event in (event for event in play.events if event.kind == "contact"):
            sent.append((topics.BALL_CONTACTS, messages.to_contact(event, event.ball)))
        sent += [(topics.JOURNAL, messages.to_event(entry)) for entry in play.journal]
        if play.events or tick % 12 == 0:
            events = Events(header=messages.to_header(committed_ns))
            events.events = [messages.to_event(event) for event in play.events]
            sent.append((topics.WORLD_EVENTS, events))
        if match != (match := play.rules.state):
            state = messages.to_match_state(committed_ns, game.name, match)
            sent.append((topics.MATCH_STATE, state))
        yield from ((topic.name, play.now_ns, serialize_message(each)) for topic, each in sent)
        for done in (samples, play.events, play.journal):
            done.clear()


def write_bag(folder: Path, received: Iterable[Message]) -> Path:
    bag, due_ns = Bag(folder, topics.recorded(clouds_of=(1, 2))), 0
    for topic, received_ns, data in received:
        if received_ns >= due_ns:
            due_ns = received_ns + COMMIT_PERIOD_S * SECOND
            bag.commit()
        bag.write(topic, received_ns, data)
    bag.close()
    return bag.folder
