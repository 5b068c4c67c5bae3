"""depth_node: a camera's frames in, the player's cloud out."""

import threading
from typing import TYPE_CHECKING

import numpy as np

from courtside_core.augmented import CameraView
from courtside_core.compiled import compiling
from courtside_core.errors import CourtsideError, one_line
from courtside_core.names import frame_of
from courtside_core.pinhole import Lens, Pinhole
from courtside_core.pose import Pose
from courtside_core.rig.camera import Camera
from courtside_devices.depth.frame import DepthFrame, from_depth_image
from courtside_ros import images, messages, topics
from courtside_ros.main_loop import run_node
from courtside_ros.node import Node
from courtside_ros.tf_listener import TfListener
from depth_node.cloud import player_cloud, whole_cloud
from depth_node.room_keeper import RoomKeeper
from depth_node.ros_sources import CloudSource, ImageSource
from depth_node.sources import Capture, FileSource, Source, Sr4000Source
from depth_node.stream import Stream
from depth_node.surveyor import Surveyor
from depth_node.view import view_of, without_holes

if TYPE_CHECKING:
    from depth_node.locating import Locator


class DepthNode(Node):
    _tf: TfListener | None = None
    _locator: "Locator | None" = None
    _points = 0
    _fault = ""

    def start(self) -> None:
        super().start()
        player, name = self.own_player(), self.own_camera()
        camera = self.game.rig.players[player].cameras.get(name)
        if camera is None:
            raise CourtsideError(f"the rig gives player{player} no camera {name}".strip())
        self._camera, self._station = camera, frame_of(player, "station")
        self._clouds = self.publisher(topics.POINTS.of(player).by(name))
        self._raw_clouds = self.publisher(topics.RAW_POINTS.of(player).by(name))
        self._optical = frame_of(player, f"camera_{name}_optical" if name else "camera_optical")
        self._stream = Stream(self, player, name) if self.launch.sites.hosts else None
        self._keeper = RoomKeeper(self, player, name, camera)
        self._views = None if name else self.publisher(topics.VIEW.of(player))
        self._arena_from_station = self.game.arena_from_station(player)
        surveys = self.game.augmented and not name and player == self.game.rig.filmed_by(0)
        self._surveyor = Surveyor(self) if surveys else None
        if camera.marker:
            from depth_node.locating import Locator  # OpenCV is an extra

            self._locator = Locator(camera.marker)
        is_on_tf = not (camera.placement or camera.marker)
        with compiling():
            _warm_up(camera)
            if is_on_tf or camera.colour_info_topic:
                self._tf = TfListener(self, moving=is_on_tf)
        self._source = self._open_source(camera)

    def work(self, stopping: threading.Event) -> None:
        self._source.run(stopping)

    def health(self) -> tuple[list[str], dict[str, object]]:
        keeper = self._keeper
        problems = list(filter(None, [*self._source.problems(), self._fault, keeper.problem]))
        room = keeper.path if keeper.room else "not learned"
        return problems, {"points": self._points, "empty room": room}

    def _open_source(self, camera: Camera) -> Source:
        if camera.type == "images":
            return ImageSource(self, camera, self._on_capture, self._tf)
        kind = {"cloud": CloudSource, "sr4000": Sr4000Source, "file": FileSource}[camera.type]
        return kind(self, camera, self._on_capture)

    def _on_capture(self, capture: Capture) -> None:
        self.counts["depth frames"] += 1
        try:
            self._use(capture)
            self._fault = ""
        except CourtsideError as error:
            # Not `refuse`, whose warning would outlast the fault by seconds.
            self._fault = f"refused a frame: {one_line(str(error))}"
            self.counts["refusals"] += 1
            self.get_logger().warning(self._fault, throttle_duration_sec=10.0)

    @property
    def _is_watched(self) -> bool:
        return bool(self._views and self._views.get_subscription_count())

    def _use(self, capture: Capture) -> None:
        wants_player = self._clouds.get_subscription_count() or (
            self._stream and self._stream.is_due
        )
        wants_raw = self._raw_clouds.get_subscription_count()
        wants_view = self._is_watched or (self._surveyor and self._surveyor.is_due)
        if not (wants_player or wants_raw or wants_view or self._keeper.is_learning):
            return
        frame = capture.decode()
        self._keeper.see(frame.depth_mm)
        if wants_raw:
            header = messages.to_header(capture.stamp_ns, self._optical)
            self._raw_clouds.publish(images.to_cloud(header, whole_cloud(frame)))
        lacks_colour = self._camera.colour_topic and frame.colour is None  # the source says why
        wants_view = wants_view and not lacks_colour
        if not (wants_player or wants_view) or (lacks_colour and self._locator):
            return
        view = view_of(frame) if wants_view or self._locator else None
        pose = self._pose(capture, frame, view)
        by_driver = self._camera.type in ("images", "cloud")  # and so by this machine's own clock
        stamp_ns = capture.stamp_ns + by_driver * self.clock_offset_ns
        if view:
            self._augment(view._replace(stamp_ns=stamp_ns), self._arena_from_station @ pose)
        if wants_player:
            self._publish(stamp_ns, frame, pose)

    def _augment(self, view: CameraView, arena_from_depth: Pose) -> None:
        view = view._replace(arena_from_optical=arena_from_depth @ view.arena_from_optical)
        if self._views and self._is_watched:
            whole = view._replace(depth_mm=without_holes(view.depth_mm))
            self._views.publish(images.to_camera_view(whole))
        if self._surveyor and self._surveyor.is_due:
            self._surveyor.look(view)

    def _publish(self, stamp_ns: int, frame: DepthFrame, pose: Pose) -> None:
        room_mm = self._keeper.background_mm(frame.depth_mm.shape)
        cloud = player_cloud(frame, self._camera, pose, room_mm)
        header = messages.to_header(stamp_ns, self._station)
        if self._clouds.get_subscription_count():
            self._clouds.publish(images.to_cloud(header, cloud))
        if self._stream and self._stream.is_due:
            self._stream.send(header, cloud, pose)
        self._points = cloud.shape[0] * cloud.shape[1]
        self.counts["clouds"] += 1

    def _pose(self, capture: Capture, frame: DepthFrame, view: CameraView | None) -> Pose:
        """Of the optical frame, in the station."""
        if self._locator and view:
            return self._arena_from_station.inverse() @ self._locator.arena_from_optical(view)
        if self._camera.placement or self._tf is None:
            return self._camera.station_from_optical
        with self._tf.lock:
            pose = self._tf.frames.pose(capture.frame_id, capture.stamp_ns, self._station)
        if pose is None:
            raise CourtsideError(
                f"TF does not join '{capture.frame_id}' to '{self._station}'; "
                "publish that link, or give the camera a placement"
            )
        return pose @ frame.source_from_optical


def _warm_up(camera: Camera) -> None:
    """Compiles only the kernels that this camera can need."""
    lens = Lens(Pinhole(4, 4, 1.0, 1.0, 0.0, 0.0))
    frame = from_depth_image(np.ones((4, 4)), lens, np.zeros((4, 4, 3), np.uint8))
    player_cloud(frame, camera, Pose(), None)
    if camera.colour_info_topic:
        player_cloud(frame._replace(colour_camera=(lens, Pose())), camera, Pose(), None)


def main() -> None:
    run_node(DepthNode, "depth")
