"""Two sites in network namespaces, with a poor link between them and clocks 3 s apart."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from conftest import COURTSIDE

ADDRESSES = {"north": "10.78.0.1", "south": "10.78.0.2"}
RIG = {
    "network": {"hosts": ADDRESSES, "place": {"player2": "south"}},
    "player1": {"seat": "bot", "display": {"window": False}},
    "player2": {"seat": "bot", "display": {"window": False}},
    "activities": {"table_tennis": {"level": "beginner"}},
}
# By default libfaketime would stretch the waits by which Python's threads take turns.
AHEAD = "env FAKETIME_FORCE_MONOTONIC_FIX=0 faketime -m --exclude-monotonic -f +3".split()  # noqa: SIM905
HEAD_START = 8  # points each, to keep the game short
# A plug that waited for room would stop reading, and it and wirefilter would wait for each other.
DROPPING = """import fcntl, os, sys
fcntl.fcntl(1, fcntl.F_SETPIPE_SZ, 2**20)
os.set_blocking(1, False)
os.execvp(sys.argv[1], sys.argv[1:])"""
WITNESS = Path(__file__).with_name("witness.py")


class Site:
    def __init__(self, name, folder):
        self.name, self.namespace = name, f"courtside-{name}-{os.getpid()}"
        self.inside = ["ip", "netns", "exec", self.namespace]
        (folder / name).mkdir()
        apart = f'hostname {name} && mount --bind "{folder / name}" /dev/shm && exec "$@"'
        self.machine = [*self.inside, "unshare", "--uts", "sh", "-c", apart, "sh"]

    def run(self, words, check=True):
        return subprocess.run([*self.inside, *words.split()], check=check, timeout=30).returncode


@pytest.fixture
def sites(start, probe, tmp_path):
    north, south = both = [Site(name, tmp_path) for name in ADDRESSES]
    tools = ("ip", "wirefilter", "vde_plug", "nft", "faketime", "unshare")
    if not all(map(shutil.which, tools)) or subprocess.call(
        ["ip", "netns", "add", north.namespace]
    ):
        pytest.skip(f"needs root and {', '.join(tools)}")
    try:
        subprocess.check_call(["ip", "netns", "add", south.namespace])
        plugs = [
            [*s.inside, sys.executable, "-c", DROPPING, "vde_plug", "tap://wire"] for s in both
        ]
        start("dpipe", *plugs[0], "=", "wirefilter", "-d", "40+10", "-l", 2, "=", *plugs[1])
        for site in both:
            probe.wait_for(lambda site=site: not site.run("ip -o link show wire", False), "a tap")
            site.run(f"ip address add {ADDRESSES[site.name]}/24 dev wire")
            site.run("ip link set lo up")
            site.run("ip link set wire up")
        yield both
    finally:
        for site in both:
            subprocess.call(["ip", "netns", "delete", site.namespace])


def test_two_sites_finish_a_game_with_one_score_across_a_cut(sites, start, probe, tmp_path):
    north, south = sites
    (tmp_path / "rig.yaml").write_text(json.dumps(RIG))
    witnesses = {}
    for site, clock in ((south, AHEAD), (north, [])):
        start(*site.machine, *clock, *COURTSIDE, "launch", "table_tennis", "rig:=rig.yaml")
        witnesses[site] = start(*site.machine, sys.executable, WITNESS, "rig.yaml", HEAD_START)

    def report(site):
        time.sleep(0.2)  # a report comes twice a second, and reading it costs the game CPU
        lines = [line for line in witnesses[site].output.splitlines() if line.endswith("}")]
        return json.loads(lines[-1]) if lines else {"score": [0, 0], "phase": "", "facts": {}}

    def fact(site, node, key):
        return report(site)["facts"].get(node, {}).get(key, "")

    probe.wait_for(lambda: sum(report(south)["score"]) > 2 * HEAD_START, "a point", 240)
    assert float(fact(south, "link_south", "clock offset, ms")) == pytest.approx(-3000, abs=25)
    assert 55 < float(fact(south, "link_south", "round trip, ms")) < 200
    for site, viewer, other in ((north, 1, 2), (south, 2, 1)):
        stream = site, f"player{viewer}_render", f"player{other}_depth kB per second"
        probe.wait_for(lambda stream=stream: float(fact(*stream) or 0) > 2, "the opponent")

    south.run("nft add table inet cut")
    for hook, side in (("input", "iifname"), ("output", "oifname")):
        south.run(f"nft add chain inet cut {hook} {{ type filter hook {hook} priority 0 ; }}")
        south.run(f"nft add rule inet cut {hook} {side} wire drop")
    cut_s = time.monotonic()
    probe.wait_for(lambda: report(north)["phase"] == "waiting", "play to stop")
    before = report(north)["score"]
    probe.wait_for(lambda: "south" in fact(north, "link", ""), "the warning")
    probe.wait_for(lambda: time.monotonic() > cut_s + 5, "the cut to last 5 s")
    assert report(north)["score"] == before
    south.run("nft delete table inet cut")
    probe.wait_for(lambda: report(south)["phase"] == report(north)["phase"] == "rally", "play")
    print(f"play was back {time.monotonic() - cut_s - 5:.1f} s after the link")
    assert sum(report(south)["score"]) >= sum(before)

    probe.wait_for(lambda: report(north)["phase"] == report(south)["phase"] == "over", "it", 400)
    assert report(north)["score"] == report(south)["score"]
    assert max(report(south)["score"]) >= 11
    counters = subprocess.check_output([*north.inside, "cat", "/proc/net/snmp"], text=True)
    ip = dict(zip(*map(str.split, counters.splitlines()[:2]), strict=True))
    assert int(ip["ReasmReqds"]) < 0.02 * int(ip["InReceives"]), "pictures need no IP fragments"
    print(report(north)["calls"], report(north)["facts"]["physics"])
