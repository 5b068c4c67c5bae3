import itertools
import random
import select
import socket
import struct
import subprocess
import sys
import time

import numpy as np
import pytest

from courtside_core.clock import MS, SECOND
from courtside_core.errors import CourtsideError
from courtside_core.pose import Pose
from courtside_core.vectors import norm, turn_between
from courtside_devices.is900 import records, udp
from courtside_devices.is900.budget import choose_lists
from courtside_devices.is900.driver import Is900
from courtside_devices.is900.reader import RecordReader
from courtside_devices.is900.records import Reading, RecordFormat
from courtside_devices.tracking import Buttons, Sample
from courtside_devices.virtual_line import VirtualLine
from hardware import SerialIs900

VECTOR = bytes.fromhex(
    "303120 00002041 0000a0c1 00002042 cdcc4c3f 00000000 00000000 9a99193f 0080bb44 21 ff7f 20"
)
VECTOR_LIST = {1: (2, 11, 21, 22, 23, 0)}
POSE = Pose.from_rpy_deg((1.2, -0.7, -1.5), (20, -50, 130))


def plainly(reports):
    """With a sample for each row of an array."""
    for report in reports:
        if isinstance(report, np.ndarray):
            for sensor, stamp_ns, row, quality in report.copy().tolist():
                yield Sample(str(sensor), stamp_ns, Pose.from_row(row.tolist()), quality)
        else:
            yield report


def read(reader, data, cuts=()):
    """Samples, and buttons."""
    pieces = (data[a:b] for a, b in itertools.pairwise([0, *cuts, len(data)]))
    reports = [report for piece in pieces for report in plainly(reader.feed(piece, SECOND))]
    return ([each for each in reports if isinstance(each, kind)] for kind in (Sample, Buttons))


@pytest.mark.parametrize("size", [1, 2, 7, 38, 39, 40, 1000])
def test_the_vector_reads_as_vrpn_read_it_but_with_z_up(size):
    reader = RecordReader(VECTOR_LIST, records.INCH_M)
    found, buttons = read(reader, 3 * VECTOR, range(size, 117, size))
    assert len(found) == 3
    station, _, (position, orientation), _ = found[-1]
    assert position == pytest.approx((0.254, 0.508, -1.016))
    assert orientation == pytest.approx((0, 0, -0.6, 0.8))
    assert (station, reader.time_ms, buttons) == ("1", 1500, [Buttons("1", 0b100001, (1, 0))])


def test_a_record_is_stamped_with_when_its_first_byte_left():
    record = b"01 " + bytes(24) + b"\r\n"
    found, _ = read(RecordReader({1: (2, 4, 1)}, 0.01, byte_ns=1000), 2 * record)
    assert [SECOND - sample.stamp_ns for sample in found] == [58_000, 29_000]


def test_angles_are_yaw_pitch_roll_in_a_world_with_z_down():
    record = b"01 " + struct.pack("<6f", 0, 0, 0, 90, 30, 0) + b"\r\n"
    (reading,), _ = read(RecordReader({1: (2, 4, 1)}, 0.01), record)
    assert reading.pose.turn((1, 0, 0)) == pytest.approx((0, -(0.75**0.5), 0.5)), "east, and up"


def test_packed_values_follow_the_published_formula():
    record = b"01 " + bytes([5, 20, 0, 0, 0, 0]) + bytes(6) + b"\r\n"
    (reading,), _ = read(RecordReader({1: (18, 19, 1)}, 0.01), record)
    assert reading.pose.position[0] == pytest.approx((5 * 4 + 20 * 512) * 3 / 32768)


@pytest.mark.parametrize("stations", [1, 2, 3, 4, 5])
def test_the_chosen_records_fit_the_line_and_carry_the_pose(stations):
    lists = choose_lists({n: n % 2 == 1 for n in range(1, stations + 1)}, 115200, 110)
    frame = b"".join(RecordFormat(n, lists[n], 0.01).pack(Reading(n, POSE, 5.0, 3)) for n in lists)
    assert len(frame) * 110 <= 11520
    found, buttons = read(RecordReader(lists, 0.01), frame)
    assert [each.held for each in buttons] == [3, 0, 3, 0, 3][:stations]
    assert found[-1].pose.position == pytest.approx(POSE.position, abs=2e-4)
    assert norm(turn_between(found[-1].pose.orientation, POSE.orientation)) < 5e-4


def test_a_line_too_slow_for_any_format_is_refused():
    with pytest.raises(CourtsideError, match=r"4 stations at 120 Hz over 38400 baud.*49 Hz"):
        choose_lists({1: True, 2: False, 3: True, 4: False}, 38400, 120)


@pytest.mark.parametrize("seed", range(20))
def test_noise_loses_only_the_records_that_it_touches(seed):
    rng = random.Random(seed)
    lists = choose_lists(dict.fromkeys(range(1, 2 + seed % 4), True), 115200, 110)
    record, data = RecordFormat(1, lists[1], 0.01), b""
    for count in range(30):
        broken = bytearray(record.pack(Reading(1, POSE, buttons=255)))
        broken[rng.randrange(len(broken))] = rng.randrange(256)
        data += broken[: rng.randrange(60)] + rng.randbytes(rng.randrange(50))
        data += record.pack(Reading(1, POSE, buttons=count))
    found, buttons = read(
        RecordReader(lists, 0.01), data + bytes(50), sorted(rng.sample(range(600), 40))
    )
    assert set(range(30)) <= {each.held for each in buttons}
    assert all(reading.pose.is_sound() for reading in found)


def test_the_line_is_no_faster_than_its_baud_rate(tmp_path):
    line = VirtualLine(tmp_path / "port", 9600)
    for _ in range(3):
        line.send(bytes(320), 0)
    assert (line.next_arrival_ns, line.busy_until_ns) == pytest.approx((SECOND / 3, SECOND), abs=3)
    line.close()


def drain(driver, count):
    reports = []
    while len(reports) < count:
        assert select.select([driver], [], [], 30)[0]
        reports += plainly(driver.read(time.time_ns))
    return reports


@pytest.mark.parametrize("knows_quality", [True, False])
def test_the_driver_sets_up_four_stations_far_from_the_origin(tmp_path, knows_quality):
    far = POSE._replace(position=(3.4, -3.2, -1.5))
    lists = choose_lists({1: True, 2: False, 3: True, 4: False}, 115200, 120)
    sent = [Reading(n, far, buttons=4, quality=0.6) for n in lists]
    with SerialIs900(tmp_path / "port", lambda _: sent, knows_quality=knows_quality):
        driver = Is900(str(tmp_path / "port"), 115200, lists, dict.fromkeys(lists, (2, -2, -1)))
        reports = drain(driver, 80)
        driver.close()
    samples = [report for report in reports if isinstance(report, Sample)]
    assert {sample.sensor for sample in samples} == {"1", "2", "3", "4"}
    assert samples[-1].pose.position == pytest.approx(far.position, abs=2e-4)
    assert samples[-1].quality == pytest.approx(0.6 if knows_quality else np.nan, nan_ok=True)
    assert Buttons("3", 4) in reports


def test_bytes_that_come_during_a_stall_do_not_make_later_stamps_early(tmp_path):
    def stalled():
        now_ns = time.time_ns()
        assert select.select([driver], [], [], 30)[0]
        deadline_s = time.monotonic() + 30
        while len(sent_ns) < 12 + began and time.monotonic() < deadline_s:
            select.select([], [], [], 0.01)
        return now_ns

    def readings(stamp_ns):
        sent_ns.append(stamp_ns)
        return [Reading(1, POSE._replace(position=(len(sent_ns) / 100, 0, 0)))]

    sent_ns, lists = [], choose_lists({1: False}, 115200, 120)
    with SerialIs900(tmp_path / "port", readings):
        driver = Is900(str(tmp_path / "port"), 115200, lists, {})
        assert select.select([driver], [], [], 30)[0]
        began = len(sent_ns)
        driver.read(stalled)
        sample = drain(driver, 30)[-1]
        driver.close()
    assert sample.stamp_ns > sent_ns[round(100 * sample.pose.position[0]) - 1] - MS


def test_a_port_with_no_tracker_on_it_is_named(tmp_path):
    line = VirtualLine(tmp_path / "port", 115200)
    with pytest.raises(CourtsideError, match=r"silent.*baud rate"):
        Is900(str(tmp_path / "port"), 115200, VECTOR_LIST, {})
    line.close()


def test_a_udp_packet_has_the_published_layout():
    body = bytes([0, 2, 255, 0b100001, 255, 127, 0, 0, 0, 0, 0, 0])
    body += struct.pack("<7f", 90, 0, 0, 1, 2, 3, 1.5)
    packet = bytes([0xFF, 1, 9, sum(body) % 256]) + body
    reading = udp.unpack(packet)
    assert reading.pose.position == (1, -2, -3)
    assert reading.pose.turn((1, 0, 0)) == pytest.approx((0, -1, 0))
    assert reading[2:] == (1500, 0b100001, (1, 0), 1)
    assert udp.pack(reading, 9)[4:16] == packet[4:16]

    rng = random.Random(0)
    for _ in range(2000):
        changed, at = bytearray(packet), rng.choice([0, 1, *range(3, 44)])
        changed[at] ^= rng.randrange(1, 256)
        assert udp.unpack(bytes(changed)) is None
        noise = rng.randbytes(rng.choice([0, 3, 40, 40, 41]))
        reading = udp.unpack(bytes([0xFF, 1, 0, sum(noise) % 256]) + noise)
        assert reading is None or reading.pose.is_sound()


def test_the_udp_listener_takes_packets_from_its_tracker_alone():
    listener = udp.Is900Listener("127.0.0.1", 0)
    with socket.fromfd(listener.fileno(), socket.AF_INET, socket.SOCK_DGRAM) as same:
        address = same.getsockname()
    assert address[0] == "127.0.0.1"
    for station, host in enumerate(("127.0.0.2", "127.0.0.1"), 1):
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as sender:
            sender.bind((host, 0))
            sender.sendto(udp.pack(Reading(station, POSE, 1000.0)), address)
    sample, _ = drain(listener, 2)
    assert sample.sensor == "2"
    assert abs(sample.stamp_ns - time.time_ns()) < 30_000 * MS
    assert listener.facts() == {"senders": "127.0.0.1, 127.0.0.2", "packets refused": 1}
    listener.close()


def test_the_port_of_a_line_that_crashed_leads_to_nobody_elses(tmp_path):
    crash = (
        "import os, pathlib, sys; from courtside_devices.virtual_line import VirtualLine;"
        "VirtualLine(pathlib.Path(sys.argv[1]), 9600); os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", crash, tmp_path / "crashed"], check=True, timeout=60)
    other = VirtualLine(tmp_path / "other", 9600)  # which is given the terminal that fell free
    assert (tmp_path / "other").exists() and not (tmp_path / "crashed").exists()
    other.close()
