"""A study from enrolment to withdrawal, with no graph: the test plays the conductor."""

import csv
import shutil
from collections import Counter
from itertools import pairwise

import pytest

from courtside_core.errors import CourtsideError
from courtside_study.protocol import load_protocol
from courtside_study.records import Records
from courtside_study.schedule import balanced_orders
from courtside_study.study import Newcomer, Study
from courtside_study.views import form_view, overview

PAIR = [Newcomer(player=1), Newcomer(player=2, hand="left", eye_distance_mm=58)]


@pytest.fixture
def study(tmp_path):
    return Study(Records.chosen(tmp_path / "study", ""))


def crashed(study):
    study.records.release()
    return Study(Records.chosen(study.records.folder, ""))


def fill_in(study, code, **chosen):
    step, questions = study.form(code)
    for column, _, _, item, scale, _ in questions:
        usual = f"said {code}" if scale is None else scale.value_of(item.must_be or scale.labels[1])
        study.answer(code, column, chosen.get(column, usual))
    study.hand_in(code, step.name)


def play(study, code, good=1):
    study.start(code)
    (study.records.folder / "recordings" / study.block.id).mkdir(parents=True)
    for _, run in study.block.runs:
        trial = {"strokes": 2, "good_returns": good, "points": 1}
        study.note_trial(run.player, trial, f"recordings/{run.id}")
    study.finish()


def go_on(study, until=""):
    """Everyone does all that they can, up to the step of this name."""
    for _ in range(20):
        for person in study.present():
            stage = study.next_stage(person)
            if stage and stage.step.name != until and not study.waiting_for(person):
                (fill_in if stage.step.ask else play)(study, person.code)


def table(study, name):
    with (study.records.folder / name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_shipped_protocol_has_the_thesis_in_it():
    protocol = load_protocol("thesis")
    sizes = {name: len(form.items) for name, form in protocol.questionnaires.items()}
    expected = {"sickness": 16, "background": 7, "technology": 18, "presence": 12, "seeing": 2}
    assert expected.items() <= sizes.items()
    assert sum(bool(item.per) for item in protocol.questionnaires["presence"].items.values()) == 5
    shown = [(c.stereo, c.head_tracking) for c in protocol.factors["display"].values()]
    assert shown == [(True, True), (True, False), (False, False)]
    assert (protocol.scales["symptom"].first, protocol.scales["symptom"].last) == (0, 3)


@pytest.mark.parametrize("count", [2, 3, 4, 5, 6])
def test_orders_balance_places_and_neighbours(count):
    orders = balanced_orders(list("abcdef"[:count]))
    places = Counter(pair for order in orders for pair in enumerate(order))
    neighbours = Counter(pair for order in orders for pair in pairwise(order))
    assert (len(places), len(set(places.values()))) == (count**2, 1)
    assert (len(neighbours), len(set(neighbours.values()))) == (count * (count - 1), 1)


def test_pilots_and_withdrawals_do_not_unbalance_the_orders_or_reuse_a_code(study):
    for visit in range(5):
        codes = study.enrol(PAIR, pilot=visit == 1)
        if visit == 2:
            for code in codes:
                study.withdraw(code)
        study.end_visit()
    people = [person for person in study.records.people.values() if not person.pilot]
    assert [person.code for person in people] == ["P01", "P02", "P05", "P06", "P07", "P08"]
    assert len({tuple(person.orders["display"]) for person in people}) == 6
    assert Counter(person.orders["opponent"][0] for person in people) == {"shown": 3, "hidden": 3}


@pytest.mark.parametrize(
    ("people", "robot", "against"), [(PAIR, False, "person"), (PAIR[:1], True, "robot")]
)
def test_whoever_has_an_opponent_fills_every_column(study, people, robot, against):
    study.enrol(people, against_robot=robot)
    go_on(study)
    rows = table(study, "participants.csv")
    assert [row["played_against"] for row in rows] == [against] * len(people)
    assert {column for row in rows for column in row if not row[column]} == {"stopped_by"}
    assert len(table(study, "trials.csv")) == 6 * len(people)
    assert form_view(study, "P01") == {"message": "That is all."}


def test_someone_alone_plays_no_game_and_is_asked_nothing_about_an_opponent(study):
    study.enrol(PAIR[1:])
    go_on(study)
    (row,) = table(study, "participants.csv")
    empty = {column for column in row if not row[column]}
    assert {"game_points_shown", "technology_opponent_look", "seeing_appeal"} <= empty
    assert "presence_involvement_hidden" in empty
    assert row["presence_place"] == "2"
    assert row["sickness_after_burping"] == "1"


def test_a_game_waits_for_both(study):
    study.enrol(PAIR)
    for _ in range(4):
        fill_in(study, "P01")
    for _ in range(4):
        play(study, "P01")
    with pytest.raises(CourtsideError, match="P02 has not reached this game"):
        study.start("P01")


def test_a_crash_loses_no_answer_and_no_trial_and_the_block_is_played_again(study):
    study.enrol(PAIR)
    go_on(study, until="background")
    fill_in(study, "P01")
    study.answer("P02", "background_skill", 4)
    study.start("P01")
    study.note_trial(1, {"strokes": 1, "good_returns": 0}, "")
    study = crashed(study)
    assert form_view(study, "P02")["questions"][-1]["answer"] == 4
    upcoming = next(s for s in overview(study)["present"][0]["stages"] if s["state"] == "next")
    assert (upcoming["title"], upcoming["note"]) == (
        "Serves (practice)",
        "interrupted: the console stopped",
    )
    assert [row["status"] for row in table(study, "trials.csv")] == ["interrupted"]


def test_a_redone_block_keeps_both_attempts_and_counts_the_second(study):
    study.enrol(PAIR[:1])
    go_on(study, until="technology")
    run = study.records.people["P01"].runs[-1]
    study.redo("P01", run.id, "=glasses fell")
    play(study, "P01", good=0)
    rows = [row for row in table(study, "trials.csv") if row["condition"] == run.level]
    assert [(row["attempt"], row["counts"], row["reason"]) for row in rows] == [
        ("1", "0", "'=glasses fell"),
        ("2", "1", ""),
    ]
    assert table(study, "participants.csv")[0][f"serves_good_returns_{run.level}"] == "0"


@pytest.mark.parametrize("crashes", [False, True])
def test_withdrawal_deletes_the_person_and_their_visits_bags_and_nothing_else(
    study, crashes, monkeypatch
):
    folder = study.records.folder
    for _ in range(2):
        study.enrol(PAIR)
        go_on(study)
        (folder / "recordings" / f"orphan{len(study.records.people)}").mkdir()
        study.end_visit()
    (folder / "report.html").write_text("said P01")
    if crashes:
        with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
            patch.setattr(shutil, "rmtree", lambda _: 1 / 0)
            study.withdraw("P01")
        study = crashed(study)
    else:
        study.withdraw("P01")
    mentions = {p.name for p in folder.rglob("*") if p.is_file() and "P01" in p.read_text()}
    assert mentions == {"study.json"}
    trials = table(study, "trials.csv")
    assert {row["bag"] for row in trials if row["participant"] == "P02"} == {""}
    kept = {row["bag"].removeprefix("recordings/") for row in trials} - {""}
    assert len(kept) == 10
    assert study.records.recordings() == kept | {"orphan4"}


def test_a_yes_on_the_readiness_form_ends_the_study_and_keeps_nothing(study):
    study.enrol(PAIR)
    with pytest.raises(CourtsideError, match="needs an answer"):
        study.hand_in("P01", "consent")
    fill_in(study, "P01")
    fill_in(study, "P01", readiness_chest=1)
    assert not (study.records.folder / "participants/P01.json").exists()
    assert form_view(study, "P01") == {"message": "Please speak to the operator."}
    go_on(study)
    assert table(study, "participants.csv")[0]["played_against"] == ""


@pytest.mark.parametrize(
    ("column", "value", "message"),
    [
        ("consent_agrees", 2, "from 0 to 1"),
        ("consent_agrees", "1", "from 0 to 1"),
        ("presence_place", 4, "not being asked"),
    ],
)
def test_an_answer_that_was_not_offered_is_refused(study, column, value, message):
    study.enrol(PAIR)
    with pytest.raises(CourtsideError, match=message):
        study.answer("P01", column, value)


def test_a_folder_has_one_writer_one_protocol_and_nobody_elses_files(study, tmp_path):
    folder, other = study.records.folder, tmp_path / "other.yaml"
    other.write_text("based_on: thesis\nquality: low")
    with pytest.raises(CourtsideError, match="already running"):
        Study(Records.chosen(folder, ""))
    assert Records.chosen(folder, str(other)).protocol.quality == "low"
    study.enrol(PAIR)
    assert Records.chosen(folder, "thesis").people.keys() == {"P01", "P02"}
    with pytest.raises(CourtsideError, match="a protocol that differs"):
        Records.chosen(folder, str(other))
    (tmp_path / "trials.csv").touch()
    with pytest.raises(CourtsideError, match="is no study"):
        Records.chosen(tmp_path, "")


def test_a_lab_swaps_in_its_own_questionnaire(tmp_path):
    own = "Based on: Thesis\nquestionnaires:\n  presence:\n    title: Ours\n    scale: Amount\n"
    (tmp_path / "p.yaml").write_text(own + "    items: {Being there: 'No, really?'}")
    protocol = load_protocol(str(tmp_path / "p.yaml"))
    asked = [(q.column, q.item.text) for q in protocol.questions() if q.step.ask == "presence"]
    assert asked == [("presence_being_there", "No, really?")]
    assert protocol.wording.startswith("Some questionnaires are the lab's own")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("steps:\n- ask: presense", r"line 3: steps.0.ask: .* Did you mean 'presence'"),
        ("steps:\n- ask: consent\n- ask: consent", r"line 4: steps.1: an earlier step"),
        ("steps:\n- {ask: consent, under: display}", r"line 3: steps.0.under: .*'play'"),
        ("steps:\n- ask: seeing", "no step before this is asked plays under 'opponent'"),
        ("tasks:\n  game: {type: game, shots: {a: {}}, balls: 3}", "line 3: .*for type: serves"),
        ("tasks:\n  serves: {type: serves, shots: {a: {speed_m_s: 99}}}", "line 3: .*3 to 30"),
        ("quality: auto", "line 2: quality"),
        ("version: 2", "reads protocol version 1"),
        ("questionnaires:\n  seeing: {title: a, items: {b: c}}", "line 3: .*needs a 'scale'"),
        (
            "questionnaires:\n  seeing: {title: a, scale: text, items: {a_b: c, ab: d}}",
            "rename one",
        ),
        ("analysis: {between: [skill]}", "line 2: analysis.between.0: there is no 'skill'"),
    ],
)
def test_a_fault_in_a_protocol_is_named_by_its_line(tmp_path, text, message):
    (tmp_path / "p.yaml").write_text(f"based_on: thesis\n{text}")
    with pytest.raises(CourtsideError, match=message):
        load_protocol(str(tmp_path / "p.yaml"))
