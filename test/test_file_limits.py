"""Every reader refuses a file that is too large, that never ends, or that unpacks to a huge one."""

import io
import os
import zipfile

import laspy
import openpyxl
import pytest

from courtside_core.errors import CourtsideError
from courtside_core.rig.camera import Intrinsics
from courtside_core.sheet_header import LENGTH
from courtside_core.sheets import Sheet
from courtside_devices.bvh import read_bvh
from courtside_devices.depth.files import read_frame
from courtside_devices.urdf import read_urdf, visuals_of
from courtside_ros import recording, session, topics
from courtside_ros.recording import Recording
from courtside_sports.game import Game
from courtside_sports.outdoors.globe import read_gpx
from courtside_sports.outdoors.relief import HeightMap, Survey
from courtside_study.protocol import load_protocol
from courtside_study.records import Records
from depth_node.empty_room import EmptyRoom
from recorder_node.bag import Bag
from recorder_node.recovery import recover


def read_mesh(path):
    visual = f'<visual><geometry><mesh filename="{path.name}"/></geometry></visual>'
    return visuals_of(f'<robot><link name="a">{visual}</link></robot>', path.parent, None)


def read_sheet(path):
    return Sheet(path, {"x": LENGTH})


READERS = {  # with the limit in MB that the manual states
    "rig.yaml": (1, lambda path: Game.load(rig_file=path)),
    "protocol.yaml": (1, lambda path: load_protocol(str(path))),
    "piste.yaml": (1, lambda path: Game.load("skiing", course=str(path))),
    "links.yaml": (1, lambda path: Game.load("golf", course=str(path))),
    "model.xml": (1, lambda path: Game.load("workbench", model=str(path))),
    "motion.bvh": (100, read_bvh),
    "robot.urdf": (10, lambda path: read_urdf(path, None)),
    "mesh.stl": (200, read_mesh),
    "frame.dat": (8, read_frame),
    "frame.pcd": (256, read_frame),
    "frame.png": (64, lambda path: read_frame(path, lens=Intrinsics(fx=1, fy=1, cx=1, cy=1))),
    "room.json": (16, EmptyRoom.load),
    "study.json": (100, lambda path: Records(path.parent)),
    "metadata.yaml": (10, Recording),
    "track.gpx": (20, read_gpx),
    "heights.png": (1000, lambda path: HeightMap(file=path, cell_m=1).grid()),
    "survey.las": (1000, lambda path: Survey(file=path).grid()),
}


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))


@pytest.mark.parametrize("name", READERS)
def test_a_file_past_its_limit_a_pipe_and_a_device_are_refused(tmp_path, name):
    (megabytes, read), path = READERS[name], tmp_path / name
    path.touch()
    os.truncate(path, megabytes * 10**6 + 1)
    with pytest.raises(CourtsideError, match=f"{name}.* {megabytes}000000 bytes"):
        read(path)
    for make in (os.mkfifo, lambda link: link.symlink_to("/dev/zero")):
        path.unlink()
        make(path)
        with pytest.raises(CourtsideError, match=r"not a file|no file"):
            read(path)


def test_a_sheet_may_be_a_pipe_but_not_an_endless_one(tmp_path, monkeypatch):
    monkeypatch.setattr("courtside_core.sheets.LARGEST_BYTES", 1000)
    outlet, inlet = os.pipe()
    os.write(inlet, b"x\n2\n")
    os.close(inlet)
    (tmp_path / "piped.csv").symlink_to(f"/dev/fd/{outlet}")
    assert read_sheet(tmp_path / "piped.csv").numbers("x").tolist() == [2.0]
    os.close(outlet)
    (tmp_path / "endless.csv").symlink_to("/dev/zero")
    with pytest.raises(CourtsideError, match="limit of 1,000 bytes"):
        read_sheet(tmp_path / "endless.csv")
    monkeypatch.setattr("courtside_core.sheets.LARGEST_BYTES", 10**8)
    with pytest.raises(CourtsideError, match="not UTF-8 text"):  # and so, not read to the limit
        read_sheet(tmp_path / "endless.csv")


def workbook_with_a_far_corner():
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["XFD1"] = book.active["A1048576"] = "x"
    book.save(file)
    return file.getvalue()


def archive():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as packed:
        packed.writestr("mesh.stl", "")
    return file.getvalue()


def survey_that_is_cut_short():
    cloud, file = laspy.create(point_format=0, file_version="1.2"), io.BytesIO()
    cloud.x = cloud.y = cloud.z = list(range(9))
    cloud.write(file)
    return file.getvalue()[: -cloud.point_format.size]


def long_motion_of_many_joints():
    joints = "JOINT a { OFFSET 0 0 0 } " * 400
    skeleton = f"ROOT r {{ OFFSET 0 0 0 CHANNELS 1 Xposition {joints} }}"
    return f"{skeleton} MOTION Frames: 1 Frame Time: 0.01\n".encode() + b"0\n" * 60_000


@pytest.mark.parametrize(
    ("name", "make", "read", "fault"),
    [
        ("a.xlsx", workbook_with_a_far_corner, read_sheet, "50,000,000 cells"),
        ("a.zip", archive, read_mesh, "should end in .stl"),
        ("a.stl", lambda: bytes(80) + b"\xff" * 4, read_mesh, "damaged|no triangles"),
        ("a.las", survey_that_is_cut_short, READERS["survey.las"][1], "no room for its 9 points"),
        ("a.bvh", long_motion_of_many_joints, read_bvh, "limit of 20,000,000"),
        ("study.json", lambda: b"[" * 200_000, READERS["study.json"][1], "not JSON"),
        ("heights.pgm", lambda: b"P5 9000 9000 255 ", READERS["heights.png"][1], "70,000,000"),
    ],
)
def test_a_small_file_that_stands_for_a_huge_one_is_refused(tmp_path, name, make, read, fault):
    (tmp_path / name).write_bytes(make())
    with pytest.raises(CourtsideError, match=fault):
        read(tmp_path / name)


def test_a_bags_chunks_and_session_have_limits(tmp_path, monkeypatch):
    bag = Bag(tmp_path / "bag", [topics.SESSION])
    bag.write("/session", 1, bytes(100_000))
    bag.close()
    monkeypatch.setattr(recording, "LARGEST_CHUNK_BYTES", 99_999)
    monkeypatch.setattr("recorder_node.recovery.LARGEST_CHUNK_BYTES", 99_999)
    for path in (bag.folder, bag.folder / "bag.mcap"):
        with pytest.raises(CourtsideError, match="a chunk that unpacks to more than the limit"):
            Recording(path)
    with pytest.raises(CourtsideError, match="no MCAP file with a whole message"):
        recover(bag.folder, tmp_path / "recovered")
    os.mkfifo(tmp_path / "pipe.mcap")
    with pytest.raises(CourtsideError, match="is no rosbag2"):
        Recording(tmp_path / "pipe.mcap")
    with pytest.raises(CourtsideError, match="limit of 50000000 bytes"):
        session.from_session(" " * 50_000_001)
