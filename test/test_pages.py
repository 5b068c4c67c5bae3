"""Whatever someone typed stays text, in HTML and in CSV."""

import csv
import math
from html.parser import HTMLParser

import numpy as np
import pytest
from matplotlib.figure import Figure

from courtside_study.page import Page
from courtside_study.tables import from_cell, write_csv

TYPED = '<script>alert(1)</script> & "><img src=x> $x^$'


class Reader(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.texts.append(data)


def test_typed_text_is_text_in_every_part_of_a_page():
    page, figure = Page(TYPED), Figure()
    figure.subplots().bar([TYPED, "b"], [1, 2])
    for add in (page.section, page.heading, page.text, page.notice):
        add(TYPED)
    page.table([TYPED, "n"], [[TYPED, np.int64(3)], ["b", math.nan], ["c", -0.001]], TYPED)
    page.figure(figure, TYPED)
    read = Reader(page.html())
    assert read.texts.count(TYPED) == 11
    assert {"3", "\u2013", "0.00"} <= set(read.texts)
    assert "script" not in dict(read.tags)
    (picture,) = (attributes for tag, attributes in read.tags if tag == "img")
    assert picture["src"].startswith("data:")
    assert picture["alt"] == TYPED


@pytest.mark.parametrize("typed", ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t1", "'=1", "'a"])
def test_a_formula_is_written_as_text_and_read_back_whole(tmp_path, typed):
    write_csv(tmp_path / "t.csv", ["said", "n", "m"], [[typed, -2.5, math.nan]])
    with (tmp_path / "t.csv").open(encoding="utf-8-sig", newline="") as file:
        _, (said, *numbers) = csv.reader(file)
    assert (said[0], from_cell(said), numbers) == ("'", typed, ["-2.5", ""])
