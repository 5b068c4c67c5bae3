"""A sensor on a player: it turns samples into poses in their station, or refuses them."""

from collections import Counter

from courtside_core.clock import MS
from courtside_core.names import frame_of
from courtside_core.pose import Pose, Transform, as_transform
from courtside_core.rig import Player
from courtside_core.rig.trackers import Tracker
from courtside_core.vectors import scale
from courtside_devices.tracking import Sample
from tracker_node.guard import Guard


class Mount:
    def __init__(self, number: int, player: Player, part: str, tracker: Tracker) -> None:
        sensor = player.sensors[part]
        self.player, self.frame = number, frame_of(number, part)
        self.station_from_tracker = player.station_from_tracker(sensor.tracker)
        self.stamp_ns = 0
        self.quality: float | None = None
        self.rejected: Counter[str] = Counter()
        self.last_rejected = 0, ""
        self._station, self._guard = frame_of(number, "station"), Guard()
        self._least_quality, self._delay_ns = tracker.least_quality, round(tracker.delay_ms * MS)
        self._unit_m, turn = tracker.unit_m, tracker.z_up_from_own
        # World and sensor are turned alike, so a level sensor stays level.
        self._station_from_world = self.station_from_tracker @ turn
        offset = turn.inverse() @ sensor.offset.pose
        self._sensor_from_part = None if offset == Pose() else offset

    def place(self, sample: Sample) -> Transform | str:
        """The sample in its station, or why it cannot be used."""
        _, stamp_ns, sensed, self.quality = sample
        if self.quality is not None and self.quality <= self._least_quality:
            return "the device reports poor tracking"
        if (pose := sensed.if_sound()) is None:
            return "a pose was not finite, or had no rotation"
        if self._unit_m != 1.0:
            pose = Pose(scale(pose.position, self._unit_m), pose.orientation)
        pose = self._station_from_world @ pose
        if self._sensor_from_part:
            pose @= self._sensor_from_part
        stamp_ns -= self._delay_ns
        if not self._guard.passes(stamp_ns, pose):
            return "it jumped further than a hand can"
        self.stamp_ns = stamp_ns
        return as_transform((stamp_ns, self._station, self.frame, pose))
