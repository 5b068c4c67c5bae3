"""Two hosts are two network namespaces, joined by a virtual cable and to nothing else."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from conftest import COURTSIDE

VISITOR = Path(__file__).with_name("visitor.py")
ADDRESSES = {"lab": "10.77.0.1", "other": "10.77.0.2"}
STOCK = ["env", "-u", "FASTRTPS_DEFAULT_PROFILES_FILE", "-u", "ROS_AUTOMATIC_DISCOVERY_RANGE"]


@pytest.fixture
def hosts():
    names = {host: f"courtside-{host}-{os.getpid()}" for host in ADDRESSES}

    def ip(words, check=True):
        return subprocess.run(["ip", *words.split()], check=check, timeout=30).returncode

    if not shutil.which("ip") or ip(f"netns add {names['lab']}", check=False):
        pytest.skip("making network namespaces needs iproute2 and root")
    try:
        ip(f"netns add {names['other']}")
        ip(f"-n {names['lab']} link add cable type veth peer name cable netns {names['other']}")
        for host, name in names.items():
            ip(f"-n {name} address add {ADDRESSES[host]}/24 dev cable")
            for link in ("lo", "cable"):
                ip(f"-n {name} link set {link} up")
            ip(f"-n {name} route add default dev cable")
        # Another host shares no memory with this one.
        own_memory = ["sh", "-c", 'mount -t tmpfs none /dev/shm && exec "$@"', "sh"]
        yield (
            ["ip", "netns", "exec", names["lab"], *STOCK],
            ["ip", "netns", "exec", names["other"], *own_memory, *STOCK],
        )
    finally:
        for name in names.values():
            ip(f"netns delete {name}", check=False)


def report(visitor):
    lines = [line for line in visitor.output.splitlines() if line.endswith("}")]
    return json.loads(lines[-1]) if lines else {"greetings": 0, "events": 0, "balls": []}


def test_another_host_gets_nothing_while_local_tools_need_no_settings(hosts, start, probe):
    lab, other = hosts
    peers = {"ROS_STATIC_PEERS": ADDRESSES["other"], "ROS_AUTOMATIC_DISCOVERY_RANGE": "SUBNET"}
    start(*lab, *COURTSIDE, "launch", "table_tennis", "rig:=external", **peers)
    inside = start(*lab, sys.executable, VISITOR, "inside", 1)
    outside = start(
        *other, sys.executable, VISITOR, "outside", 2, ROS_STATIC_PEERS=ADDRESSES["lab"]
    )

    probe.wait_for(lambda: report(inside)["balls"], "the local tool's ball")
    # The two visitors do reach each other, so the cable works and discovery has had its time.
    greeted = report(outside)["greetings"]
    probe.wait_for(
        lambda: report(outside)["greetings"] > greeted + 70, "seven seconds of greetings"
    )
    assert report(inside)["events"] > 0
    assert report(inside)["balls"] == [1]
    assert report(outside)["nodes"] == ["inside", "outside"]
    assert (report(outside)["events"], report(outside)["balls"]) == (0, [])


@pytest.mark.parametrize("peers", [[], [ADDRESSES["other"]]], ids=["multicast", "peer"])
def test_the_rigs_network_section_admits_another_host(hosts, start, probe, tmp_path, peers):
    lab, other = hosts
    network = {"address": ADDRESSES["lab"], "peers": peers}
    rig = {"network": network, "activities": {"table_tennis": {"mode": "free"}}}
    (tmp_path / "rig.yaml").write_text(json.dumps(rig))
    graph = start(*lab, *COURTSIDE, "launch", "table_tennis", "rig:=rig.yaml")
    unicast = {"ROS_STATIC_PEERS": ADDRESSES["lab"]} if peers else {}
    no_multicast = ["ROS_AUTOMATIC_DISCOVERY_RANGE=LOCALHOST"] if peers else []
    inside = start(*lab, sys.executable, VISITOR, "inside", 1)
    outside = start(*other, *no_multicast, sys.executable, VISITOR, "outside", 2, **unicast)
    probe.wait_for(lambda: report(outside)["balls"] == report(inside)["balls"] == [1, 2], "both")
    assert f"any host that reaches {ADDRESSES['lab']} can connect" in graph.output


def test_an_opened_console_admits_another_host_only_with_its_token(hosts, start, probe, tmp_path):
    lab, other = hosts
    (tmp_path / "rig.yaml").write_text(f"network: {{console_address: {ADDRESSES['lab']}}}")
    graph = start(*lab, *COURTSIDE, "launch", "table_tennis", "rig:=rig.yaml")
    printed = probe.wait_for(lambda: re.search(r"(http\S+/)\?token=(\w+)\n", graph.output), "it")
    fetch = "import sys, urllib.request; print(urllib.request.urlopen(sys.argv[1]).read())"
    for query, answer in (("", "403"), (f"?token={printed[2]}", "table_tennis")):
        visit = start(*other, sys.executable, "-c", fetch, f"{printed[1]}api/court{query}")
        visit.wait(60)
        assert answer in visit.output
    assert "only this machine can connect" in graph.output
