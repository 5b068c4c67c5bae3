"""`courtside study report`, on sheets as labs keep them."""

import csv
import io
import re
from html import unescape

import openpyxl
import pytest
from typer.testing import CliRunner

from courtside_cli.commands import app
from courtside_core.errors import CourtsideError
from courtside_study.protocol import load_protocol
from courtside_study.report.dataset import from_sheet

THESIS = load_protocol("thesis")
CLEAN = """\
participant,technology_scene,technology_delay,sickness_before_nausea,sickness_after_nausea
A,7,1,0,2
B,5,2.5,0,0
C,,4,1,3
D,3,,,1
"""


def run(*words):
    return CliRunner().invoke(app, ["study", *map(str, words)], catch_exceptions=False).stdout


def report_on(path, *options):
    run("report", path, *options)
    return path.with_suffix(".report.html").read_text()


def rows_of(html):
    rows = re.findall(r"<tr>(.*?)</tr>", html, re.S)
    return [[unescape(cell) for cell in re.findall(r">([^<]*)</t[dh]>", row)] for row in rows]


def row_of(html, first):
    return next(row[1:] for row in rows_of(html) if row[0] == first)


def saved(tmp_path, text):
    (tmp_path / "lab.csv").write_text(text)
    return tmp_path / "lab.csv"


def as_read(path):
    data = from_sheet(path, THESIS)
    return data.codes, {name: str(values) for name, values in data.numbers.items()}


def test_scores_are_reversed_and_use_what_each_person_answered(tmp_path):
    html = report_on(saved(tmp_path, CLEAN))
    assert row_of(html, "Delay (reversed)")[1:3] == ["3", f"{(7 + 5.5 + 4) / 3:.3f}"]
    items, people, mean, _, alpha, with_all = row_of(html, "Technology")
    assert (items, people, mean) == ("2", "4", f"{(7 + 5.25 + 4 + 3) / 4:.3f}")
    assert (alpha, with_all) == ("\u2013", "2")
    assert row_of(html, "Score")[:2] == ["3", "1.33"], "sickness is after less before"
    assert "synthetic" not in html
    dropped = report_on(tmp_path / "lab.csv", "--drop", "Technology delay")
    assert row_of(dropped, "Technology")[:3] == ["1", "3", "5.000"]


def test_the_sample_is_labelled_and_gets_the_whole_analysis(tmp_path):
    html = report_on(saved(tmp_path, run("sample", "--people", 30)))
    assert "These data are synthetic" in html
    assert row_of(html, "Display")[2] == "< .001"
    firsts = {row[0] for row in rows_of(html)}
    assert {
        "Display \u00d7 Skill \u00d7 Gaming",
        "Beginner \u2212 Advanced",
        "Motivation",
    } <= firsts
    assert html.count("<img") == 11
    assert not re.search(r"\bnan\b", re.sub('src="[^"]*"', "", html))


def test_typed_text_stays_text(tmp_path):
    text = 'participant,comments_other,<b>\n<i>,"\'=1+1 <script>x</script>",1\n'
    html = report_on(saved(tmp_path, text))
    assert row_of(html, "<i>") == ["=1+1 <script>x</script>"]
    assert "were not read: &lt;b&gt;" in html


@pytest.mark.parametrize(
    "text",
    [
        "Participant data\n\n" + CLEAN.replace(",", ";").replace(".", ",") + ";;;;\n",
        CLEAN.replace("_", " ").title().replace("Scene", "Scene (1-7)"),
        CLEAN.replace(",,", ",NA,").replace(
            "A,7,1,0", "A,strongly agree,1 - Strongly disagree,None"
        ),
        CLEAN + "Mean,5,2.5,0.33,1.5\nTotal:,15,#DIV/0!,1,6\n",
    ],
)
def test_a_sheet_as_people_keep_it_reads_like_a_clean_one(tmp_path, text):
    assert as_read(saved(tmp_path, CLEAN)) == as_read(saved(tmp_path, text))


def test_a_workbook_reads_like_a_clean_sheet(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes on each participant"])
    sheet = book.create_sheet("Answers")
    sheet.append(["Spring"])
    for row in csv.reader(io.StringIO(CLEAN)):
        sheet.append([None, *(float(c) if c[:1].isdigit() else c or None for c in row)])
    book.save(tmp_path / "lab.xlsx")
    assert as_read(tmp_path / "lab.xlsx") == as_read(saved(tmp_path, CLEAN))
    book.copy_worksheet(sheet)
    book.save(tmp_path / "lab.xlsx")
    with pytest.raises(CourtsideError, match="'Answers' and 'Answers Copy' each hold the table"):
        as_read(tmp_path / "lab.xlsx")
    (tmp_path / "cut.xlsx").write_bytes((tmp_path / "lab.xlsx").read_bytes()[:3000])
    with pytest.raises(CourtsideError, match="damaged"):
        as_read(tmp_path / "cut.xlsx")


def test_pilots_are_left_out_unless_asked_for(tmp_path):
    path = saved(tmp_path, "participant,pilot,presence_place\nA,yes,1\nB,,7\n")
    assert row_of(report_on(path), "Place")[1:3] == ["1", "7.000"]
    assert row_of(report_on(path, "--pilots"), "Place")[1:3] == ["2", "4.000"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("B,5", "B,99"), "line 3, column technology_scene: 99 is not from 1 to 7"),
        (CLEAN.replace("B,5", "B,2 - Agree"), "line 3, column technology_scene: .* not a number"),
        (CLEAN.replace("C,", "a,"), "line 4, column participant: 'a' has a row already"),
        (CLEAN.replace("C,", ","), "line 4, column participant: is empty"),
        (CLEAN.replace("participant", "name"), "needs the column participant"),
        ("participant,q1,q2\nA,1,2\n", "and others such as"),
        (CLEAN.splitlines()[0], "has no participants"),
    ],
)
def test_a_fault_in_a_sheet_is_named(tmp_path, text, message):
    with pytest.raises(CourtsideError, match=message):
        as_read(saved(tmp_path, text))
