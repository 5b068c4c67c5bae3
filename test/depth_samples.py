"""Made-up depth frames, and writers for their files that share no code with the readers."""

import io
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

REAL = Path(__file__).resolve().parents[2] / "shared/data/depth"
needs_real_frames = pytest.mark.skipif(not REAL.is_dir(), reason=f"{REAL} is absent")


def sr4000_blocks():
    """z, x, y, amplitude and confidence of a leaning wall, with x left and y up."""
    rows, columns = np.indices((144, 176))
    z = 2.0 + 0.002 * columns
    x, y = z * (87.5 - columns) / 250, z * (71.5 - rows) / 250
    return [z.round(4), x.round(4), y.round(4), 500 + 10 * rows, np.full_like(rows, 7)]


def dat(blocks):
    file = io.BytesIO()
    headings = "Calibrated Distance", "xVector", "yVector", "Amplitude", "Confidence map"
    for heading, block in zip(headings, blocks, strict=False):
        np.savetxt(file, block, "%g", "\t", header=heading, comments="% ")
    return file.getvalue() + b"% additional data / time stamp [ms]\n1234" + b"\tnan" * 175 + b"\n"


def coloured_wall(height=6, width=8):
    """Records as PCL has them, with a hole in the first corner."""
    rows, columns = np.indices((height, width))
    points = np.zeros((height, width), [(name, "<f4") for name in ("x", "y", "z", "rgb")])
    points["z"] = 1.5 + 0.01 * rows
    points["x"], points["y"] = points["z"] * (columns - 3) / 100, points["z"] * (rows - 2) / 100
    points["rgb"] = (200 * 65536 + 256 * rows + columns).astype("<u4").view("<f4")
    points[0, 0] = np.nan, np.nan, np.nan, 0
    return points


def pcd(points, encoding):
    height, width = points.shape
    header = (
        "# .PCD v0.7\nVERSION 0.7\nFIELDS x y z rgb\nSIZE 4 4 4 4\nTYPE F F F F\nCOUNT 1 1 1 1\n"
        f"WIDTH {width}\nHEIGHT {height}\nPOINTS {points.size}\nDATA {encoding}\n"
    ).encode()
    if encoding == "ascii":
        lines = (" ".join(f"{value:.9g}" for value in point) for point in points.ravel().tolist())
        return header + "\n".join(lines).encode() + b"\n"
    if encoding == "binary":
        return header + points.tobytes()
    planes = b"".join(points[name].tobytes() for name in points.dtype.names)
    packed = _lzf(planes)
    return header + struct.pack("<II", len(packed), len(planes)) + packed


def _lzf(plain):
    """Each four bytes are a literal, or a reference to the same four just before them."""
    words = [plain[start : start + 4] for start in range(0, len(plain), 4)]
    pairs = zip([b"", *words], words, strict=False)
    return b"".join(b"\x40\x03" if word == before else b"\x03" + word for before, word in pairs)


def png(pixels):
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "PNG")
    return file.getvalue()


def corruptions(data, count):
    """Cut short, or with bytes overwritten, dropped or added; half of them in the header."""
    random = np.random.default_rng(4)
    for index in range(count):
        at = random.integers(len(data) if index % 2 else min(len(data), 160))
        alphabet = list(b"0123456789-.e \n%") if random.random() < 0.5 else range(256)
        noise = bytes(random.choice(alphabet, random.integers(1, 6)).tolist())
        head, tail = data[:at], data[at + len(noise) :]
        yield (head, head + noise + tail, head + tail, head + noise + data[at:])[random.integers(4)]


def build_mesa_stand_in(folder):
    """Its camera is unplugged while `folder` holds a file named `unplugged`."""
    library, source = folder / "libmesasr.so", Path(__file__).with_name("mesa_stand_in.c")
    flags = "-shared", "-fPIC", f'-DUNPLUGGED="{folder}/unplugged"'
    subprocess.run(["gcc", *flags, "-o", library, source], check=True, timeout=60)
    return library
