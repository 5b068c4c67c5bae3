"""The console's pages in a real Chromium, on a running graph. The test's folder keeps pictures."""

import csv
import json
import os
import re
import shutil
import signal

import pytest
from courtside.srv import Command
from playwright.sync_api import expect, sync_playwright
from rcl_interfaces.srv import SetParameters
from rclpy.parameter import Parameter
from rosbags.highlevel import AnyReader
from std_srvs.srv import Trigger

from courtside_ros import topics
from probe import PATIENCE_S, statuses

SHORTENED = """
based_on: thesis
quality: low
factors:
  display:
    tracked: {label: 3D with head tracking}
    3d: {label: 3D, head_tracking: false, delay_ms: 60}
    2d: {label: 2D, head_tracking: false, stereo: false}
tasks:
  serves: {type: serves, balls: 1, gap_s: 0.2, shots: {middle: {left_m: 0, speed_m_s: 5.6}}}
  game: {type: game, points: 1, gap_s: 0.2, shots: {middle: {}}}
"""
TYPED = '=1+1, "<img src=x onerror=alert(1)>" ü'


@pytest.fixture
def open_page():
    """Opens a page in a window of its own. Any script error, or outside request, fails the test."""
    program = next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    )
    faults = []
    expect.set_options(timeout=1000 * PATIENCE_S)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)

        def open_at(url, width=1280):
            page = browser.new_page(viewport={"width": width, "height": 900})
            page.set_default_timeout(1000 * PATIENCE_S)
            page.on("pageerror", faults.append)
            page.on("dialog", faults.append)
            page.on(
                "request", lambda r: re.match("data:|http://127.0.0.1", r.url) or faults.append(r)
            )
            page.goto(url)
            return page

        yield open_at
        browser.close()
    assert not faults


def address(graph, probe, start=1):
    def printed():
        return re.findall(r"Console: (\S+)\n", graph.output)[start - 1 :]

    return probe.wait_for(printed, "the console")[0]


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).last.click()


def confirm(page, reason=""):
    if reason:
        page.get_by_label("Reason").fill(reason)
    press(page, "Confirm")


def choose(page, step, place):
    """That choice of every question, by real clicks but without waiting on each."""
    form = page.locator(f"form#{step}")
    form.wait_for()
    form.locator(f".choices label:nth-child({place})").evaluate_all("a => a.map(l => l.click())")


def hand_in(page, step):
    press(page, "Done")
    page.locator(f"form#{step}").wait_for(state="detached")


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_an_operator_drives_the_game_and_nobody_else_does(courtside, probe, open_page, tmp_path):
    states, diagnostics = probe.collect(topics.MATCH_STATE), probe.collect(topics.DIAGNOSTICS)
    graph = courtside("launch", "table_tennis", "rig:=external", "player2:=bot")
    url = address(graph, probe)
    probe.wait_for(lambda: {"console", "referee"} <= statuses(diagnostics).keys(), "the nodes")
    listeners = lambda: {n.node_name for n in probe.get_subscriptions_info_by_topic("/tf")}  # noqa: E731
    probe.wait_for(lambda: "physics" in listeners(), "physics")
    assert "console" not in listeners()

    page = open_page(url)
    expect(page.locator("#nodes tr", has_text="physics")).to_contain_text("player1/racquet is not")
    page.locator('[id="referee/mode"]').select_option("practice")
    expect(page.locator("#score")).to_have_text(re.compile("0 : [1-9]"))
    page.screenshot(path=tmp_path / "console.png", full_page=True)
    on_the_table = "canvas => [...canvas.getContext('2d').getImageData(500, 200, 1, 1).data]"
    red, _, blue, _ = page.locator("#court").evaluate(on_the_table)
    assert blue > red + 60
    press(page, "Start")
    expect(page.get_by_role("alert")).to_have_text("Not done: play is on")

    page.locator('[id="tracker/player2.delay_ms"]').fill("150")
    page.keyboard.press("Enter")
    latency = page.locator("#players tr", has_text="Tracker latency").locator("td").last
    expect(latency).to_have_text(re.compile(r"^1[5-9]\d"))
    page.locator('[id="tracker/player2.dropout_percent"]').fill("100")
    page.keyboard.press("Enter")
    expect(page.locator("#players tr", has_text="Racquet lost").locator("td").last).to_have_text(
        "2000"
    )
    expect(page.locator("#nodes")).to_contain_text("100 % dropout is being injected")

    press(page, "Record")
    press(page, "Stop recording")
    expect(page.locator("#record")).to_have_text("Record")
    assert list(tmp_path.glob("recordings/*/metadata.yaml"))

    stranger = page.context.browser.new_page()
    stranger.route("**/stranger", lambda route: route.fulfill(content_type="text/html", body=""))
    stranger.goto(url.replace("127.0.0.1", "localhost") + "stranger")
    with stranger.expect_response("**/pause") as reply:
        stranger.set_content(f'<form method=post action="{url}api/match/pause"><button>Go</button>')
        press(stranger, "Go")
    assert reply.value.status == 403
    press(page, "Pause")
    probe.wait_for(lambda: states and states[-1].phase == "paused", "the pause")

    page.close()
    probe.wait_for(lambda: "console" not in listeners(), "the console to stop listening")
    assert graph.interrupt() == 0


def test_two_simulated_participants_go_through_a_study(courtside, probe, open_page, tmp_path):
    (tmp_path / "short.yaml").write_text(SHORTENED)
    folder, states = tmp_path / "data", probe.collect(topics.MATCH_STATE)
    graph = courtside("study", "data", "--protocol", "short.yaml", "level:=beginner")
    url = address(graph, probe)
    operator = open_page(url)
    operator.get_by_label("Eye distance, mm").last.fill("58")
    operator.get_by_label("Playing hand").last.select_option("left")
    operator.screenshot(path=tmp_path / "enrolment.png")
    press(operator, "Begin the visit")
    columns = {code: operator.locator(f"#{code}") for code in ("P01", "P02")}
    links = {
        code: column.get_by_role("link").get_attribute("href") for code, column in columns.items()
    }
    tablets = {code: open_page(url + link[1:], width=820) for code, link in links.items()}

    for number, tablet in enumerate(tablets.values()):
        for question in ("my questions have been answered", "I agree"):
            tablet.get_by_role("group", name=question).get_by_label("Yes").check()
        tablet.screenshot(path=tmp_path / "consent.png")
        hand_in(tablet, "consent")
        for step, place in (("readiness", 1), ("sickness_before", 1), ("background", 2 + number)):
            choose(tablet, step, place)
            hand_in(tablet, step)

    pause = probe.create_client(Trigger, "/match/pause")

    def ask(command, **arguments):
        given = {"command": command, "arguments": json.dumps(arguments)}
        return probe.call(topics.STUDY_SERVICE, Command, harmless=command == "state", **given)

    def start_and_pause():
        """As a script does it, since a busy browser could miss so short a block."""
        probe.wait_for(lambda: pause.service_is_ready() and states, "the referee")
        assert ask("state").success
        assert ask("start", code="P01").success
        probe.wait_for(lambda: states[-1].phase in ("ready", "trial"), "the block")
        pause.call_async(Trigger.Request())
        probe.wait_for(lambda: states[-1].phase == "paused", "the pause")

    # A crash in the middle of a block.
    start_and_pause()
    (console,) = (pid for pid, command in graph.group().items() if "console_node" in command)
    os.kill(console, signal.SIGKILL)
    if (again := address(graph, probe, start=2)) != url:  # another test holds the usual port
        for page in (operator, *tablets.values()):
            page.goto(page.url.replace(url, again))
    expect(columns["P01"]).to_contain_text("interrupted: the console stopped")
    probe.wait_for(lambda: states[-1].phase == "rest", "the new console to halt the block")

    # A script changes the condition in the middle of another.
    start_and_pause()
    expect(operator.locator('[id="player1_render/stereo"]')).to_be_disabled()
    flat = Parameter("stereo", value=False).to_parameter_msg()
    probe.call("/player1_render/set_parameters", SetParameters, parameters=[flat])
    expect(columns["P01"]).to_contain_text("interrupted: player1_render's stereo changed")

    def play(code):
        column = columns[code]
        done = column.locator("li.done").count()
        press(column, "Start")
        expect(column.locator("li.done")).to_have_count(done + 1)

    for code in ["P01"] * 4 + ["P02"] * 4:
        play(code)
    press(columns["P02"], "Redo")
    confirm(operator, "the glasses slipped")
    expect(columns["P02"]).to_contain_text("redone: the glasses slipped")
    operator.screenshot(path=tmp_path / "visit.png", full_page=True)
    lens = topics.EYE_INFO.of(2, "left")  # with no window, a renderer draws only on demand
    watching = probe.create_subscription(lens.type, lens.name, lambda _: None, lens.qos)
    drawn = operator.locator("#players tr", has_text="Display latency").locator("td").last
    expect(drawn).to_have_text(re.compile(r"\d"))
    play("P02")
    probe.destroy_subscription(watching)
    play("P01")
    play("P01")

    for number, tablet in enumerate(tablets.values()):
        choose(tablet, "technology", 5 + number)
        hand_in(tablet, "technology")
        choose(tablet, "presence", 6)
        tablet.get_by_role("group", name="inside the hall").get_by_label(
            "Agree", exact=True
        ).click()
        press(tablet, "Done")
        expect(tablet.locator(".warning")).to_contain_text("Not answered: 1")
        tablet.screenshot(path=tmp_path / "presence.png", full_page=True)
        hand_in(tablet, "presence")
        choose(tablet, "seeing", 7)
        hand_in(tablet, "seeing")
        tablet.get_by_label("What would you change first?").fill(TYPED)
        hand_in(tablet, "comments")
        choose(tablet, "sickness_after", 1 + number)
        hand_in(tablet, "sickness_after")
        expect(tablet.get_by_text("That is all.")).to_be_visible()
    expect(operator.locator("li.next")).to_have_count(0)
    press(operator, "End the visit")
    expect(operator.get_by_text("Begin the visit")).to_be_visible()

    people = rows(folder / "participants.csv")
    assert [(p["hand"], p["eye_distance_mm"]) for p in people] == [
        ("right", "63.0"),
        ("left", "58.0"),
    ]
    assert {(p["comments_change"], p["presence_place"]) for p in people} == {("'" + TYPED, "")}
    check_trials(folder)

    with operator.expect_popup() as opened:
        operator.get_by_role("link", name="Report", exact=True).click()
    report = opened.value
    expect(report.get_by_text("These data are synthetic")).to_be_visible()
    expect(report.get_by_role("cell", name=TYPED)).to_have_count(2)
    expect(report.get_by_role("cell", name="the glasses slipped")).to_be_visible()
    expect(report.get_by_role("row", name=re.compile("^Technology 18"))).to_contain_text("5.167")
    report.screenshot(path=tmp_path / "report.png", full_page=True)

    press(operator, "Withdraw")
    confirm(operator)
    expect(operator.locator("#study")).to_contain_text("P01 withdrew")
    assert not list(folder.glob("recordings/*"))
    state = ask("state")
    assert json.loads(state.message)["codes"] == ["P02"]
    refusal = ask("stop", reason=" ")
    assert (refusal.success, refusal.message[:7]) == (False, "reason:")
    assert graph.interrupt() == 0


def check_trials(folder):
    """Each row's bag has a ball served at its time, and an injected delay shows in its latency."""
    trials = [row for row in rows(folder / "trials.csv") if row["counts"] == "1"]
    assert len(trials) == 2 * (3 + 2)
    assert any(row["strokes"] != "0" for row in trials)
    assert any(row["frames_per_s"] for row in trials)
    for row in trials:
        with AnyReader([folder / row["bag"]]) as bag:
            heard = [c for c in bag.connections if c.topic == topics.WORLD_EVENTS.name]
            batches = [bag.deserialize(data, c.msgtype) for c, _, data in bag.messages(heard)]
            began_s = bag.start_time / 1e9
        served = [e.stamp for batch in batches for e in batch.events if e.subject == "machine"]
        assert float(row["stamp_s"]) in [round(at.sec + at.nanosec / 1e9, 3) for at in served]
        assert float(row["bag_time_s"]) == pytest.approx(float(row["stamp_s"]) - began_s, abs=1)
        assert float(row["tracker_latency_ms"]) > 60 * (row["condition"] == "3d")
        assert float(row["racquet_lost_ms"]) < 1000 * float(row["duration_s"])
