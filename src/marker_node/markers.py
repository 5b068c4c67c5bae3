"""A scene's items and labels as RViz markers."""

from builtin_interfaces.msg import Duration
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker

from courtside_core.scene import Item, Label
from courtside_ros import messages

_TYPES = {
    "box": Marker.CUBE,
    "panel": Marker.CUBE,
    "sphere": Marker.SPHERE,
    "cylinder": Marker.CYLINDER,
}
_THINNEST_M = 0.0005  # RViz warns of a marker with no thickness
_WALL_OPACITY = 0.15


def to_marker(thing: Item | Label, lifetime: Duration) -> Marker:
    """The stamp is zero and the frame locked, so a marker follows its frame by itself."""
    marker = Marker(
        header=messages.to_header(0, thing.frame),
        ns=thing.name,
        pose=messages.to_pose(thing.pose),
        lifetime=lifetime,
        frame_locked=True,
    )
    if isinstance(thing, Label):
        marker.type, marker.text = Marker.TEXT_VIEW_FACING, thing.text
        size, colour, opacity = (0.0, 0.0, thing.height_m), thing.colour, 1.0
    else:
        if isinstance(thing.shape, str):
            marker.type = _TYPES[thing.shape]
        else:
            corners = thing.shape.vertices[thing.shape.triangles.ravel()].tolist()
            marker.type = Marker.TRIANGLE_LIST
            marker.points = [messages.to_point(corner) for corner in corners]
            marker.colors = [ColorRGBA(r=r, g=g, b=b, a=1.0) for *_, r, g, b in corners]
        size = (max(thing.size[0], _THINNEST_M), *thing.size[1:])
        colour, opacity = (
            thing.paint.colour,
            _WALL_OPACITY if thing.encloses else thing.paint.opacity,
        )
    red, green, blue = map(float, colour)
    marker.scale = messages.to_vector(size)
    marker.color = ColorRGBA(r=red, g=green, b=blue, a=float(opacity))
    return marker
