"""Tables of numbers, as spreadsheets save them."""

import math

import pytest

from courtside_core import sheets
from courtside_core.errors import CourtsideError
from courtside_core.sheet_header import LENGTH, SPIN, TEXT
from courtside_core.sheets import Sheet

WANTED = {"x": LENGTH, "wx": SPIN, "name": TEXT}


def read(tmp_path, content):
    path = tmp_path / "sheet.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    sheet = Sheet(path, WANTED, optional=["name"])
    return [*sheet.numbers("x"), *sheet.numbers("wx")]


@pytest.mark.parametrize(
    "content",
    [
        "x,wx\n1.5,-20\n0.25,1200.5\n",
        "x;wx\n1,5;-20\n0,25;1200,5",
        "x;wx\n1,5;-20\n0,25;1.200,5\n",
        'x,wx\n"1,5",-20\n"0,25","1200,5"\n',
        'x,wx\n1.5,\u221220\n.25,"1,200.5"\n',
        "x\twx\r1.5\t-20\r2.5E-01\t1200.5\r",
        "x   wx\n1.5 -20\n0.25   1200.5\n",
        "\ufeff X , W_x \r\n 1.5 , -20 \r\n0.25,1200.5\r\n",
        "sep=;\nShots, Monday;\n;\nx;wx;\n1,5;-20;\n;;\n\n0,25;1200,5;\n;;\n",
        'note,wx,x\n"two\nlines",-20,1.5\n# a remark\nnote,wx,x\n,1200.5,0.25\n',
        "x (mm),ωx [rad/s]\n1500,-20\n250,1200.5\n",
        "x,wx\n(cm),rad/s\n150,-20\n25,1200.5\n",
        "x,wx\n-,-\n1.5,-20\n0.25,1200.5\n",
        "x;wx;who\n1,5;-20;Jörg\n0,25;1200,5;Zoë\n".encode("cp1252"),
    ],
)
def test_every_spelling_gives_the_same_numbers(tmp_path, content):
    assert read(tmp_path, content) == pytest.approx([1.5, 0.25, -20, 1200.5], rel=1e-12)


def test_units_are_converted(tmp_path):
    assert read(tmp_path, "x_in,wx_rpm\n10,60\n") == pytest.approx([0.254, math.tau])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Title\n\nx,wx\n1,2\n\n3,fast\n", "line 6, column wx: 'fast' is not a number"),
        ('x,wx,note\n1,2,"a\nb"\n,4,\n', "line 4, column x: is empty"),
        ("x,wx,who\n,,Ann\n", "line 2, column x: is empty"),
        ("x,wx\n1,inf\n", "line 2, column wx: 'inf' is not a number"),
        ("x,wx\n1,2\n3\n", "line 3, column wx: is missing"),
        ("x,wx\n1,5,2\n", "line 2, column 3: .* decimal commas need semicolons"),
        ("x;wx\n1;2\n3;1,200\n", "line 3, column wx: .* decimals or thousands"),
        ("x;wx\n1,5;1.200\n", "line 2, column wx: .* decimals or thousands"),
        ('x,wx\n1,"2\n', "line 2: .* quotation marks"),
        ("x,wy\n1,2\n", "line 1: the header has no column wx"),
        ("x,X,wx\n1,2,3\n", "columns 1 and 2 have this name"),
        ("x (furlong),wx\n1,2\n", "column x: unknown unit 'furlong'"),
        ("1,2\n", "has no header"),
        ("x,wx\n1,2\n".encode("utf-16"), "save it as CSV in UTF-8"),
    ],
)
def test_a_fault_is_named_by_line_and_column(tmp_path, content, message):
    with pytest.raises(CourtsideError, match=message):
        read(tmp_path, content)


def test_a_file_past_a_limit_is_refused(tmp_path):
    with pytest.raises(CourtsideError, match="limit of 5,000,000 lines"):
        read(tmp_path, b"x,wx\n" + b"\n" * sheets.MOST_LINES)
    with (tmp_path / "sparse.csv").open("wb") as file:
        file.truncate(sheets.LARGEST_BYTES + 1)
    with pytest.raises(CourtsideError, match="limit of 1,000,000,000 bytes"):
        Sheet(tmp_path / "sparse.csv", WANTED)
