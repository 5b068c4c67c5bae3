"""The ctypes binding, against a stand-in for libMesaSR."""

import ctypes

import pytest

from courtside_core.errors import CourtsideError
from courtside_core.rig.camera import Camera
from courtside_devices.depth.mesa import Sr4000
from depth_node.cloud import whole_cloud
from depth_samples import build_mesa_stand_in


@pytest.fixture
def library(tmp_path):
    return build_mesa_stand_in(tmp_path)


def sr4000(library, **keys):
    return Sr4000(Camera(type="sr4000", library=library, frame="optical", **keys))


@pytest.mark.parametrize("keys", [{}, {"serial": 0x40001234}, {"address": "127.0.0.1"}])
def test_a_frame_is_in_the_optical_frame_without_its_wrapped_corner(library, keys):
    frame = sr4000(library, **keys).acquire(0.3).as_depth_frame()
    assert whole_cloud(frame)[143, 175, :3] == pytest.approx((0.7, 0.572, 2.0), abs=0.001)
    assert (frame.depth_mm == 0).sum() == (frame.depth_mm[:10, :10] == 0).sum() == 100


def test_the_settings_reach_the_camera_in_its_own_codes(library):
    camera = sr4000(library, modulation_mhz=15)
    assert [camera.acquire(ms).amplitude[50, 50] for ms in (3.0, 25.8)] == [7027, 7255]


def test_it_reopens_with_its_settings_after_unplugging_and_leaks_no_handle(library):
    open_cameras = ctypes.c_int.in_dll(ctypes.CDLL(str(library)), "open_cameras")
    camera, unplugged = sr4000(library), library.with_name("unplugged")
    camera.acquire(3.0)
    unplugged.touch()
    for message in ("failed in SR_Acquire", "no SR4000 answers on USB"):
        with pytest.raises(CourtsideError, match=message):
            camera.acquire(3.0)
    unplugged.unlink()
    assert (camera.acquire(3.0).amplitude[50, 50], open_cameras.value) == (1027, 1)
    camera.close()
    assert open_cameras.value == 0


def test_a_missing_library_is_named_with_the_fix(tmp_path):
    with pytest.raises(CourtsideError, match=r"absent\.so.*Install Mesa's driver"):
        sr4000(tmp_path / "absent.so")
