import wave

import numpy as np
from courtside.msg import BallState
from geometry_msgs.msg import Point, Vector3

from courtside_core.pose import Pose, Transform
from courtside_ros import messages, topics, wire
from probe import statuses

RIG = """
player1: {seat: external, sound: {device: nonesuch}}
activities: {table_tennis: {mode: free}}
"""


def test_with_no_device_strokes_are_felt_and_land_in_the_wav_on_time(courtside, probe, tmp_path):
    """Two balls meet a still blade to the left of player 1's head, the second twice as fast."""
    (tmp_path / "rig.yaml").write_text(RIG)
    graph = courtside("launch", "table_tennis", "rig:=rig.yaml", "wav:=heard")
    contacts, pulses = probe.collect(topics.BALL_CONTACTS), probe.collect(topics.HAPTICS.of(1))
    diagnostics = probe.collect(topics.DIAGNOSTICS)
    blade = Transform(0, "arena", "player1/racquet", Pose((-2.37, 1.0, 1.6)))
    probe.speak(topics.TF_STATIC, 2).publish(wire.encode_transforms([blade]))
    launches = probe.speak(topics.BALL_LAUNCH)
    audio = probe.wait_for(lambda: statuses(diagnostics).get("audio"), "the audio node")
    assert "player1: no sound" in audio.message
    start_ns = next(int(v.value) for v in audio.values if v.key == "player1 wav start, ns")

    def strokes():
        return [messages.from_time(c.header.stamp) for c in contacts if c.surface == "racquet"]

    for count, speed_m_s in enumerate((6.0, 12.0), 1):
        at, velocity = Point(x=-1.9, y=1.0, z=1.61), Vector3(x=-speed_m_s)
        launches.publish(BallState(position=at, velocity=velocity))
        probe.wait_for(lambda count=count: len(pulses) == 2 * count, "a pulse, and its end")
        probe.wait_for(lambda count=count: len(strokes()) == count, "the stroke")
        probe.wait_for(lambda: contacts[-1].surface != "racquet", "the ball to come down")
    assert graph.interrupt() == 0
    assert "Traceback" not in graph.output
    soft, off, hard, _ = (pulse.intensity for pulse in pulses)
    assert off == 0 < soft < hard < 1

    with wave.open(str(tmp_path / "heard/player1.wav")) as wav:
        samples = np.abs(np.frombuffer(wav.readframes(10**8), "<i2").reshape(-1, 2) / 32768)
    peaks = []
    for stamp_ns in strokes():
        due = round(((stamp_ns - start_ns) / 1e9 + 1.0 / 343) * 48_000)
        around = samples[due - 240 : due + 2400]
        assert abs((around[:, 0] > 0.25 * around.max()).argmax() - 240) < 24, "within 0.5 ms"
        assert around[:, 0].max() > 1.3 * around[:, 1].max()
        peaks.append(around.max())
    assert peaks[1] > 1.3 * peaks[0]
