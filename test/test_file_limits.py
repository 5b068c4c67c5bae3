"""Every reader refuses a file that is too large, that never ends, or that unpacks to a huge one."""

import io
import json
import os
import struct
import zipfile

import laspy
import openpyxl
import pytest
import trimesh
from mcap.writer import CompressionType, Writer
from rosbags import rosbag2

from courtside_core.errors import CourtsideError
from courtside_core.rig.camera import Intrinsics
from courtside_core.sheet_header import LENGTH
from courtside_core.sheets import Sheet
from courtside_devices.bvh import read_bvh
from courtside_devices.depth.files import read_frame
from courtside_devices.urdf import read_urdf, visuals_of
from courtside_ros import bag_limits, session, topics
from courtside_ros.bag_types import typestore
from courtside_ros.recording import Recording
from courtside_sports.game import Game
from courtside_sports.outdoors.globe import read_gpx
from courtside_sports.outdoors.relief import HeightMap, Survey
from courtside_sports.workbench.mechanism import Mechanism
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
    monkeypatch.setattr(bag_limits, "LARGEST_CHUNK_BYTES", 99_999)
    for path in (bag.folder, bag.folder / "bag.mcap"):
        with pytest.raises(CourtsideError, match="chunks that unpack to more than the limit"):
            Recording(path)
    with pytest.raises(CourtsideError, match="no MCAP file with a whole message"):
        recover(bag.folder, tmp_path / "recovered")
    os.mkfifo(tmp_path / "pipe.mcap")
    with pytest.raises(CourtsideError, match="is no rosbag2"):
        Recording(tmp_path / "pipe.mcap")
    with pytest.raises(CourtsideError, match="limit of 50000000 bytes"):
        session.from_session(" " * 50_000_001)


def mcap_of(path, sizes, **options):
    with path.open("wb") as file:
        writer = Writer(file, chunk_size=1, **options)
        writer.start("ros2")
        schema = writer.register_schema("std_msgs/msg/String", "ros2msg", b"string data")
        channel = writer.register_channel("/session", "cdr", schema)
        for size in sizes:
            writer.add_message(channel, 1, bytes(size), 1)
        writer.finish()
    return path


@pytest.mark.parametrize("compression", [CompressionType.ZSTD, CompressionType.LZ4])
@pytest.mark.parametrize("is_indexed", [True, False])
def test_a_chunk_is_not_unpacked_past_its_stated_size(tmp_path, compression, is_indexed):
    path = mcap_of(tmp_path / "a.mcap", [9, 3_000_000], compression=compression)
    true, false = (struct.pack("<Q", size) for size in (3_000_031, 500))
    data = path.read_bytes().replace(true, false, 1)  # lz4's own header has the size too
    data = false.join(data.rsplit(true, 1))
    path.write_bytes(data if is_indexed else data[:-28] + bytes(20) + data[-8:])
    with pytest.raises(CourtsideError, match="unpacks to more than the 500 bytes"):
        Recording(path)
    assert recover(path, tmp_path / "recovered")[1] == 1


def test_an_index_may_not_hold_too_much_at_once_or_more_than_its_file(tmp_path, monkeypatch):
    path = mcap_of(tmp_path / "a.mcap", [40_000] * 3, compression=CompressionType.NONE)
    monkeypatch.setattr(bag_limits, "LARGEST_CHUNK_BYTES", 100_000)
    with pytest.raises(CourtsideError, match="chunks that unpack to more than the limit"):
        Recording(path)
    sizes = struct.pack("<QQ", 40_031, 40_031)
    path.write_bytes(path.read_bytes().replace(sizes, struct.pack("<QQ", 10**12, 9)))
    with pytest.raises(CourtsideError, match="index lists more than the file holds"):
        Recording(path)


@pytest.mark.parametrize("mode", ["FILE", "MESSAGE"])
def test_a_bag_that_rosbag2_compressed_is_read_up_to_a_limit(tmp_path, monkeypatch, mode):
    types, name = typestore(), "std_msgs/msg/String"
    text = session.to_session(Game.load(seed=7), {}) + " " * 2_000_000
    writer = rosbag2.Writer(tmp_path / "bag", version=9)
    writer.set_compression(rosbag2.CompressionMode[mode], rosbag2.CompressionFormat.ZSTD)
    with writer:
        connection = writer.add_connection("/session", name, typestore=types)
        writer.write(connection, 1, types.serialize_cdr(types.types[name](text), name))
    assert Recording(tmp_path / "bag").session == text
    monkeypatch.setattr(bag_limits, "LARGEST_CHUNK_BYTES", 1000)
    with pytest.raises(CourtsideError, match="a part that unpacks to more than"):
        Recording(tmp_path / "bag")
    stored = next((tmp_path / "bag").glob("*.db3*"))
    stored.unlink()
    os.mkfifo(stored)
    with pytest.raises(CourtsideError, match="is not a file"):
        Recording(tmp_path / "bag")


def read_model(path):
    return Mechanism(Game.load("workbench", model=str(path)).settings)


def mjcf(more):
    body = '<worldbody><body><joint/><geom size="1"/></body></worldbody>'
    return f"<mujoco><!-- MuJoCo allows -- here -->{more}{body}</mujoco>"


def gltf(places):
    files = trimesh.creation.box().scene().export(file_type="gltf", merge_buffers=True)
    document = json.loads(files.pop("model.gltf"))
    document["buffers"][0]["uri"] = "parts/named.stl"
    document |= {"nodes": [{"mesh": 0}] * places, "scenes": [{"nodes": list(range(places))}]}
    return json.dumps(document), *files.values()


_BOX = trimesh.creation.box().export(file_type="stl")
_MESH = '<geometry><mesh filename="parts/named.stl"/></geometry>'
NAMING = {  # a file's text, and what parts/named.stl should hold
    "a.obj": ("mtllib parts/named.stl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", b"newmtl a\n"),
    "a.gltf": gltf(1),
    "mesh.xml": (mjcf('<asset><mesh file="named.stl"/></asset><compiler meshdir="parts"/>'), _BOX),
    "include.xml": (mjcf('<include file="parts/named.stl"/>'), b"<mujoco><option/></mujoco>"),
    "a.urdf": (
        f'<robot name="r"><link name="a"/><link name="b"><collision>{_MESH}</collision></link>'
        '<joint name="j" type="continuous"><parent link="a"/><child link="b"/></joint></robot>',
        _BOX,
    ),
}


@pytest.mark.parametrize("name", NAMING)
def test_a_file_that_a_model_names_has_a_limit(tmp_path, name):
    (text, content), path, named = NAMING[name], tmp_path / name, tmp_path / "parts/named.stl"
    read = read_model if path.suffix in (".xml", ".urdf") else read_mesh
    named.parent.mkdir()
    path.write_text(text)
    named.write_bytes(content)
    assert read(path)
    os.truncate(named, 200_000_001)
    with pytest.raises(CourtsideError, match=f"{name}.*named.stl.* 200000000 bytes"):
        read(path)
    named.unlink()
    os.mkfifo(named)
    with pytest.raises(CourtsideError, match=r"named\.stl is not a file"):
        read(path)


@pytest.mark.parametrize(
    ("more", "fault"),
    [
        ('<include file="a.xml"/>', "includes itself"),
        ('<replicate count="50"><include file="b.xml"/></replicate>', "2,000 copies"),
        ('<asset><texture file="c.png"/></asset>', "unpacking .*c.png"),
        ('<asset><hfield nrow="30000" ncol="30000"/></asset>', "a <hfield> takes it past"),
    ],
)
def test_a_small_model_that_stands_for_a_huge_one_is_refused(tmp_path, more, fault):
    (tmp_path / "a.xml").write_text(mjcf(more))
    (tmp_path / "b.xml").write_text('<mujoco><replicate count="50"><site/></replicate></mujoco>')
    (tmp_path / "c.png").write_bytes(b"\x89PNG" + bytes(12) + struct.pack(">II", 30_000, 30_000))
    with pytest.raises(CourtsideError, match=fault):
        read_model(tmp_path / "a.xml")


def test_a_robots_triangles_count_each_time_that_they_are_placed(tmp_path, monkeypatch):
    monkeypatch.setattr("courtside_devices.meshes.MOST_TRIANGLES", 60)
    text, buffer = gltf(3)
    (tmp_path / "a.gltf").write_text(text)
    (tmp_path / "named.stl").write_bytes(buffer)
    assert len(read_mesh(tmp_path / "a.gltf")[0].shape.triangles) == 36
    visual = '<visual><geometry><mesh filename="a.gltf"/></geometry></visual>'
    with pytest.raises(CourtsideError, match="limit of 60 triangles"):
        visuals_of(f'<robot><link name="a">{visual * 2}</link></robot>', tmp_path, None)
