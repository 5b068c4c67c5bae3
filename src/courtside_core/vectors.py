"""Vectors and rotations as plain tuples. Quaternions are x, y, z, w, as in ROS.

At this size tuples beat arrays, and the compiled kernels can use these same functions.
"""

import math

Vec3 = tuple[float, float, float]
Quat = tuple[float, float, float, float]

ZERO: Vec3 = (0.0, 0.0, 0.0)
FORWARD: Vec3 = (1.0, 0.0, 0.0)
LEFT: Vec3 = (0.0, 1.0, 0.0)
UP: Vec3 = (0.0, 0.0, 1.0)
NO_TURN: Quat = (0.0, 0.0, 0.0, 1.0)
GRAVITY_M_S2 = 9.81


def add(a: Vec3, b: Vec3) -> Vec3:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


def sub(a: Vec3, b: Vec3) -> Vec3:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


def scale(a: Vec3, factor: float) -> Vec3:
    return a[0] * factor, a[1] * factor, a[2] * factor


def add_scaled(a: Vec3, b: Vec3, factor: float) -> Vec3:
    return a[0] + b[0] * factor, a[1] + b[1] * factor, a[2] + b[2] * factor


def dot(a: Vec3, b: Vec3) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a: Vec3, b: Vec3) -> Vec3:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def norm(a: Vec3) -> float:
    return math.sqrt(dot(a, a))


def unit(a: Vec3) -> Vec3:
    """The direction of `a`; zero stays zero."""
    return scale(a, 1.0 / max(norm(a), 1e-30))


def across(a: Vec3, axis: Vec3) -> Vec3:
    """The part of `a` at right angles to the unit vector `axis`."""
    return add_scaled(a, axis, -dot(a, axis))


def limited(a: Vec3, most: float) -> Vec3:
    return a if norm(a) <= most else scale(unit(a), most)


def lerp(a: Vec3, b: Vec3, share: float) -> Vec3:
    return add_scaled(a, sub(b, a), share)


def clamp(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


def compose(a: Quat, b: Quat) -> Quat:
    """The rotation `b`, then `a`."""
    (ax, ay, az, aw), (bx, by, bz, bw) = a, b
    return (
        aw * bx + ax * bw + ay * bz - az * by,
        aw * by - ax * bz + ay * bw + az * bx,
        aw * bz + ax * by - ay * bx + az * bw,
        aw * bw - ax * bx - ay * by - az * bz,
    )


def length(q: Quat) -> float:
    return math.sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3])


def normalised(q: Quat) -> Quat:
    size = length(q)
    return q[0] / size, q[1] / size, q[2] / size, q[3] / size


def is_sound(position: Vec3, orientation: Quat) -> bool:
    """Finite, within reach of Earth's surface, and with a quaternion of about unit length."""
    return norm(position) < 1e7 and abs(length(orientation) - 1.0) < 0.1


def conjugate(q: Quat) -> Quat:
    return -q[0], -q[1], -q[2], q[3]


def rotate(q: Quat, a: Vec3) -> Vec3:
    """a + 2w(v x a) + 2v x (v x a), written out because every pose passes through here."""
    (x, y, z, w), (ax, ay, az) = q, a
    tx, ty, tz = 2.0 * (y * az - z * ay), 2.0 * (z * ax - x * az), 2.0 * (x * ay - y * ax)
    return (
        ax + tx * w + (y * tz - z * ty),
        ay + ty * w + (z * tx - x * tz),
        az + tz * w + (x * ty - y * tx),
    )


def from_rotation_vector(turn_rad: Vec3) -> Quat:
    half = norm(turn_rad) / 2.0
    x, y, z = scale(unit(turn_rad), math.sin(half))
    return x, y, z, math.cos(half)


def turn_between(start: Quat, end: Quat) -> Vec3:
    """The shortest rotation vector from `start` to `end`, in their parent frame."""
    x, y, z, w = compose(end, conjugate(start))
    angle = 2.0 * math.atan2(norm((x, y, z)), abs(w))
    return scale(unit((x, y, z)), math.copysign(angle, w))


def turned(q: Quat, turn_rad: Vec3, share: float) -> Quat:
    return compose(from_rotation_vector(scale(turn_rad, share)), q)
