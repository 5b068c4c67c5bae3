import json
import math
import random
import select
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from courtside_core.errors import CourtsideError
from courtside_core.pose import Pose
from courtside_devices.tracking import Buttons
from courtside_devices.vrpn.client import VrpnClient
from courtside_devices.vrpn.protocol import Analog, Located, Pressed, StreamReader
from courtside_devices.vrpn.server import VrpnServer
from hardware import Vrpn

CAPTURE = Path(__file__).parents[2] / "shared/data/vrpn/server_to_client.bin"
POSE = Pose.from_rpy_deg((1.0, 2.0, -0.5), (10, 20, 30))


@pytest.mark.skipif(not CAPTURE.exists(), reason="the real server's capture is not here")
@pytest.mark.parametrize("size", [1, 5, 24, 87, 1460, 100_000])
def test_the_real_servers_capture_decodes_in_any_pieces(size):
    data, reader = CAPTURE.read_bytes(), StreamReader()
    found = [m for at in range(0, len(data), size) for m in reader.feed(data[at : at + size])]
    assert reader.senders == ["Head0", "Isense900", "Wand0"]
    poses = [m for m in found if isinstance(m, Located)]
    heads = [m for m in poses if m.sender == "Head0"]
    assert (len(heads), len(poses)) == (120, 360)
    for i, head in enumerate(heads):
        half = math.radians(i) / 2
        assert head.time_ns == 1_700_000_000 * 10**9 + 8_333_000 * i
        assert head.pose.position == pytest.approx((1 + 0.01 * i, 2, -0.5))
        assert head.pose.orientation == pytest.approx((0, 0, math.sin(half), math.cos(half)))
    last = [m.pose for m in poses if (m.sender, m.sensor) == ("Isense900", 1)][-1]
    assert [*last.position, *last.orientation] == pytest.approx(
        [1, 0.25, 0.119, 0.5, -0.5, 0.5, 0.5]
    )
    changes = [m.states for m in found if isinstance(m, Pressed) and len(m.states) == 1]
    assert changes[:2] == [{5: True}, {5: False}]
    assert Analog("Wand0", (1.0, -0.5)) in found


def a_stream():
    server = VrpnServer()
    with socket.create_connection(("127.0.0.1", server.port)) as client:
        for count in range(10):
            server.locate("Racquet", 10**9 + count, POSE, count % 2)
            server.press("Wand", 5, count % 2 == 0)
        server.close()
        return client.makefile("rb").read()


def test_corrupt_bytes_give_messages_or_one_kind_of_error():
    clean, rng, broken = a_stream(), random.Random(1), 0
    assert len(StreamReader().feed(clean)) == 20
    for _ in range(1500):
        data = bytearray(clean)
        for _ in range(rng.randrange(1, 6)):
            at = rng.randrange(len(data))
            data[at : at + rng.randrange(3)] = rng.randbytes(rng.randrange(3))
        try:
            assert len(StreamReader().feed(bytes(data))) <= 20
        except CourtsideError:
            broken += 1
    assert 0 < broken < 1500


def test_something_else_on_the_port_is_named():
    with pytest.raises(CourtsideError, match=r"no VRPN.*HTTP"):
        StreamReader().feed(b"HTTP/1.1 400")


def test_a_port_that_accepts_but_never_greets_is_not_connected(monkeypatch):
    monkeypatch.setattr("courtside_devices.vrpn.client._PATIENCE_S", 0.05)
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(TimeoutError):
        VrpnClient(*silent.getsockname())


def reports_from(client, count):
    reports = []
    while len(reports) < count:
        assert select.select([client], [], [], 30)[0]
        reports += client.read(time.time_ns)
    return reports


def test_the_client_maps_the_servers_clock_and_notices_its_end():
    def poses_at(_):
        device.server.press("Wand", 5, True)
        return {"Racquet": POSE}

    device = Vrpn(poses_at)
    with device:
        began_ns = time.time_ns()
        client = VrpnClient("127.0.0.1", device.port)
        *_, one, other = reports_from(client, 20)
    buttons, sample = (one, other) if isinstance(one, Buttons) else (other, one)
    assert (buttons, sample.sensor, sample.pose) == (Buttons("Wand", 1 << 5), "Racquet", POSE)
    assert began_ns < sample.stamp_ns <= time.time_ns()
    assert client.facts() == {"senders": "Racquet, Wand"}
    with pytest.raises((CourtsideError, ConnectionResetError)):
        reports_from(client, 10**6)
    client.close()


REAL_CLIENT = """
import json, os, sys, motioncapture
tracker = motioncapture.connect("vrpn", {"hostname": f"tcp://127.0.0.1:{sys.argv[1]}"})
while len(tracker.rigidBodies) < 2:
    tracker.waitForNextFrame()
row = lambda b: [*map(float, b.position), b.rotation.x, b.rotation.y, b.rotation.z, b.rotation.w]
print(json.dumps({name: row(body) for name, body in tracker.rigidBodies.items()}), flush=True)
os._exit(0)
"""


def test_vrpns_own_client_reads_our_server_as_we_do():
    pytest.importorskip("motioncapture")
    with Vrpn(lambda _: {"Racquet": POSE, "Glasses": POSE.inverse()}) as device:
        command = [sys.executable, "-c", REAL_CLIENT, str(device.port)]
        said = subprocess.run(command, capture_output=True, text=True, timeout=60, check=True)
        client = VrpnClient("127.0.0.1", device.port)
        ours = {sample.sensor: sample.pose for sample in reports_from(client, 4)}
        client.close()
    theirs = json.loads(said.stdout.splitlines()[-1])
    assert theirs.keys() == ours.keys() == {"Racquet", "Glasses"}
    for name, (position, orientation) in ours.items():
        assert theirs[name] == pytest.approx([*position, *orientation], abs=1e-6)
