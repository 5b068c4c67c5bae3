import numpy as np
import pytest
import trimesh

from courtside_core.errors import CourtsideError
from courtside_core.shapes import in_its_frame
from courtside_devices.urdf import read_urdf

URDF = """
<?xml version="1.0"?>
<robot name="arm">
  <material name="orange"><color rgba="1 0.5 0 1"/></material>
  <link name="base"><visual>
    <origin xyz="0 0 0.5" rpy="0 1.5707963 0"/>
    <geometry><cylinder radius="0.1" length="0.8"/></geometry><material name="orange"/>
  </visual></link>
  <link name="tool"><visual><geometry>GEOMETRY</geometry></visual></link>
</robot>
"""


def links(folder, geometry):
    (folder / "arm.urdf").write_text(URDF.replace("GEOMETRY", geometry))
    items = read_urdf(folder / "arm.urdf", lambda package: folder / package)
    return {item.frame: in_its_frame(item).vertices for item in items}


@pytest.mark.parametrize("name", ["package://arm/hand.stl", "arm/hand.dae", "file://arm/hand.obj"])
def test_shapes_and_meshes_are_where_the_urdf_puts_them(tmp_path, name):
    (tmp_path / "arm").mkdir()
    trimesh.creation.box((100, 200, 300)).export(tmp_path / "arm" / name.rpartition("/")[2])
    seen = links(tmp_path, f'<mesh filename="{name}" scale="0.001 -0.001 0.001"/>')
    assert seen["base"][:, :3].max(axis=0) == pytest.approx((0.4, 0.1, 0.6), abs=1e-6)
    assert seen["base"][0, 8:] == pytest.approx((1, 0.5, 0))
    assert seen["tool"][:, :3].max(axis=0) == pytest.approx((0.05, 0.1, 0.15))
    assert (np.sum(seen["tool"][:, :3] * seen["tool"][:, 3:6], axis=1) > 0).all(), "right side out"


@pytest.mark.parametrize(
    ("geometry", "fault"),
    [
        ('<box size="1 2"/>', "link 'tool': size should be 3"),
        ('<sphere radius="nan"/>', "radius"),
        ("<capsule/>", "box, sphere, cylinder or mesh"),
        ('<mesh filename="gone.stl"/>', "gone.stl is not a file"),
        ('<mesh filename="arm.urdf"/>', "cannot read"),
        ("<box", "not XML.*line 8"),
        ('<x:if xmlns:x="http://ros.org/wiki/xacro"/>', "run xacro"),
    ],
)
def test_a_bad_urdf_is_named_with_its_fault(tmp_path, geometry, fault):
    with pytest.raises(CourtsideError, match=f"arm.urdf: .*{fault}"):
        links(tmp_path, geometry)
