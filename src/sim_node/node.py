"""sim_node: bots that reach the graph only as IS-900 bytes, images and skeletons."""

import select
import threading
from collections.abc import Callable
from functools import partial

from sensor_msgs.msg import CameraInfo, Image

from courtside_core.clock import SECOND
from courtside_core.compiled import compiling
from courtside_core.pose import Floats
from courtside_core.rig.camera import Camera
from courtside_devices.is900.emulator import RATE_HZ
from courtside_ros import messages
from courtside_ros.acted_skeleton import ActedSkeleton
from courtside_ros.images import to_camera_info, to_image
from courtside_ros.main_loop import run_node
from courtside_ros.node import Node
from courtside_ros.topics import Topic, reliable
from courtside_sports.figure import capsules, joints_playing
from sim_node.camera import SimulatedCamera
from sim_node.crowd import Crowd
from sim_node.furnishing import furnished_room
from sim_node.person import SimulatedPerson

CAMERA_RATE_HZ = 20
_SAMPLE_NS = SECOND // RATE_HZ


class SimNode(Node):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._people: dict[int, SimulatedPerson] = {}
        self._lock = threading.Lock()

    def start(self) -> None:
        super().start()
        films = []
        for number, player in self.launch.players_here("tracker").items():
            if player.seat == "bot":
                with compiling():
                    self._people[number] = SimulatedPerson(self.game, number, self.now_ns())
                    films += [self._set_up_camera(number, each) for each in player.cameras.values()]
        self._skeletons = {number: ActedSkeleton(self, number) for number in self._people}
        self.keep_informed([person.bot for person in self._people.values()], self._lock)
        for film in films:
            self.create_timer(1 / CAMERA_RATE_HZ, film)

    def work(self, stopping: threading.Event) -> None:
        """A sample is made at its stamp, and not while the last is on its way through the graph."""
        people = {person.line: person for person in self._people.values()}
        sample_ns = self.now_ns()
        while people and not stopping.is_set():
            arrival_ns = min(line.next_arrival_ns for line in people)
            wait_ns = min(arrival_ns, sample_ns + _SAMPLE_NS) - self.now_ns()
            for line in select.select(people, [], [], max(0, wait_ns) / SECOND)[0]:
                people[line].answer(self.now_ns())
            now_ns = self.now_ns()
            for line in people:
                line.deliver(now_ns)
            if now_ns >= sample_ns + _SAMPLE_NS:
                sample_ns = max(sample_ns + _SAMPLE_NS, now_ns - SECOND)
                with self._lock:
                    for person in people.values():
                        person.move(sample_ns)
                for number, person in self._people.items():
                    self._skeletons[number].show(*person.latest)
                self.counts["samples"] += 1

    def close(self) -> None:
        for person in self._people.values():
            person.line.close()

    def _set_up_camera(self, player: int, settings: Camera) -> Callable[[], None]:
        in_view: Callable[[], Floats]
        if room := self.game.augmented:
            camera = SimulatedCamera(room.arena_from_optical, room.lens, furnished_room(room))
            in_view = Crowd(self).capsules
        else:
            camera = SimulatedCamera(settings.station_from_optical)
            in_view = partial(self._capsules_of, player)
        colours = self.publisher(Topic(settings.topics["colour"], Image, reliable(2)))
        depths = self.publisher(Topic(settings.topics["depth"], Image, reliable(2)))
        infos = self.publisher(Topic(settings.topics["info"], CameraInfo, reliable(2)))
        info = to_camera_info(messages.to_header(0), camera.lens)

        def film() -> None:
            stamp_ns = self._people[player].latest[0]
            depth_mm, colour = camera.capture(in_view())
            # As a camera's driver would, by this machine's own clock.
            info.header = messages.to_header(
                stamp_ns - self.clock_offset_ns, f"player{player}/camera_optical"
            )
            infos.publish(info)
            colours.publish(to_image(info.header, colour, "rgb8"))
            depths.publish(to_image(info.header, depth_mm, "16UC1"))
            self.counts["camera frames"] += 1

        film()
        return film

    def _capsules_of(self, player: int) -> Floats:
        posture = self._people[player].latest[1]
        return capsules(posture.head, joints_playing(posture, self.game.grip), player)


def main() -> None:
    run_node(SimNode, "sim")
