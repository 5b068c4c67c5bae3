import os
import re
import signal
from functools import partial
from pathlib import Path

import pytest

from bench.recovery import never_fell
from courtside_ros import messages, topics
from probe import statuses

ONE_DISPLAY = "{player1: {seat: bot, display: {window: false}}, player2: {seat: bot}}"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["tabel_tennis"], "Did you mean 'table_tennis'?"),
        (["table_tennis", "playr1:=bot"], "Did you mean 'player1'?"),
        (["table_tennis", "player1:=robot"], "player1: should be 'tracked', 'mouse', 'bot'"),
        (["table_tennis", "player1:=tracked"], "the rig has no player1.racquet sensor"),
        (["table_tennis", "best_of:=4"], "best_of: should be an odd number"),
        (["table_tennis", "rig=demo"], "NAME:=VALUE"),
        (["table_tennis", "rig:=dmeo"], "Did you mean 'demo'?"),
        (["table_tennis", "rig:=desktop"], "there is no display"),
        (["table_tennis", "record:=."], "never overwrites"),
    ],
)
def test_a_bad_argument_gives_one_line_and_starts_nothing(courtside, words, message):
    command = courtside("launch", *words)
    assert command.wait(60) == 2
    assert len(command.output.splitlines()) == 1
    assert message in command.output


def test_an_unreadable_dds_profile_is_refused_rather_than_run_open(courtside):
    command = courtside("launch", "table_tennis", FASTRTPS_DEFAULT_PROFILES_FILE="/no/such.xml")
    assert command.wait(60) == 2
    assert "/no/such.xml cannot be read" in command.output


def test_a_missing_module_prints_its_fix(courtside, tmp_path):
    (tmp_path / "pydantic.py").write_text("raise ModuleNotFoundError(name='pydantic')")
    command = courtside("launch", "table_tennis", PYTHONPATH=str(tmp_path))
    assert command.wait(60) == 2
    assert "'pydantic' is missing" in command.output
    assert "pip install -r requirements.txt" in command.output


def test_one_game_a_domain_and_its_nodes_restart_but_never_outlive_it(courtside, probe):
    events = probe.collect(topics.WORLD_EVENTS)
    graph = courtside("launch", "table_tennis", "rig:=external")
    probe.wait_for(lambda: events, "physics")

    second = courtside("launch", "table_tennis", "rig:=external")
    assert second.wait(60) == 2
    assert "already running" in second.output

    (physics,) = (pid for pid, command in graph.group().items() if "physics_node" in command)
    os.kill(physics, signal.SIGKILL)
    probe.wait_for(lambda: not Path(f"/proc/{physics}").exists(), "physics to die")
    died_s = probe.now_ns() // 10**9
    probe.wait_for(lambda: events[-1].header.stamp.sec > died_s, "physics to come back")

    graph.kill()
    probe.wait_for(lambda: not graph.group(), "the nodes to follow the launcher")


def test_play_and_the_score_survive_the_freezing_and_the_death_of_nodes(courtside, probe, tmp_path):
    (tmp_path / "rig.yaml").write_text(ONE_DISPLAY)
    states = probe.collect(topics.EVERY_MATCH_STATE)
    reports, contacts = probe.collect(topics.DIAGNOSTICS), probe.collect(topics.BALL_CONTACTS)
    arguments = "rig:=rig.yaml", "level:=beginner", "best_of:=99", "record:=bag"
    graph = courtside("launch", "table_tennis", *arguments)
    probe.wait_for(lambda: states and sum(states[-1].score), "a point")
    nodes = {n: pid for pid, c in graph.group().items() for n in re.findall(r"__node:=(\w+)", c)}
    assert len(nodes) == 10

    mapped = {name: Path(f"/proc/{pid}/maps").read_text() for name, pid in nodes.items()}
    assert {n for n in nodes if "fastrtps_port" not in mapped[n]} == {
        "physics",
        "referee",
        "tracker",
    }
    for frozen in ("player1_render", "recorder"):
        os.kill(nodes[frozen], signal.SIGSTOP)
    del contacts[:]
    probe.wait_for(lambda: sum(contact.player > 0 for contact in contacts) > 3, "strokes")
    for frozen in ("player1_render", "recorder"):
        os.kill(nodes[frozen], signal.SIGCONT)

    def plays_after(when_ns):
        latest = states[-1]
        return latest.phase == "rally" and messages.from_time(latest.header.stamp) > when_ns

    segments, essential = set(), ("physics", "referee", "tracker", "sim")
    for names in (*({name} for name in essential), nodes.keys() - essential):
        probe.wait_for(lambda: states[-1].streak == 1, f"a rally before {names} die")
        since, score = len(states), tuple(states[-1].score)
        for name in names:
            maps = Path(f"/proc/{nodes[name]}/maps").read_text()
            segments |= {*re.findall(r"/dev/shm/fastrtps_\w{16}", maps)}
            os.kill(nodes[name], signal.SIGKILL)
        probe.wait_for(lambda n=names: n <= {*re.findall(r"(\w+) ended", graph.output)}, "restarts")
        if names <= {"physics", "referee"}:
            probe.wait_for(partial(plays_after, probe.now_ns()), "play to go on")
            assert {tuple(state.score) for state in states[since:]} == {score}
        del reports[:]
        probe.wait_for(lambda n=names: n <= statuses(reports).keys(), f"{names} to report")
    del contacts[:]
    probe.wait_for(lambda: sum(contact.player > 0 for contact in contacts) > 1, "a return")
    assert never_fell(states)
    assert graph.interrupt() == 0
    probes = Path("/proc/self/maps").read_text()
    assert segments and not [s for s in segments if Path(s).exists() and s not in probes]

    ended_ns = probe.now_ns()
    courtside("launch", "table_tennis", "rig:=external", "mode:=match")
    probe.wait_for(lambda: messages.from_time(states[-1].header.stamp) > ended_ns, "a new game")
    assert not any(states[-1].score)
