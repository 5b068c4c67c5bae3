"""Who can reach the graph: only this machine, unless the rig or a DDS profile says otherwise."""

import fcntl
import hashlib
import os
import socket
from contextlib import suppress
from ipaddress import IPv4Address
from pathlib import Path
from typing import IO, NamedTuple
from xml.etree import ElementTree

from courtside_core.cache import cache_folder
from courtside_core.documents import as_key
from courtside_core.errors import CourtsideError, not_one_of
from courtside_core.rig.network import ALL_HOSTS, Network, Sites
from courtside_ros.installation import shared_file

_FAST_DDS_PROFILE = "FASTRTPS_DEFAULT_PROFILES_FILE"
_CYCLONE_PROFILE = "CYCLONEDDS_URI"
_LOCATOR = "<locator><udpv4><address>{}</address><port>{}</port></udpv4></locator>"
_INTERFACE = '<NetworkInterface address="{}"/>'
# Fast DDS asks only every 3 s whether a packet was lost, and all that follow one wait for it.
_PROMPT_RESENDING = """
  <data_writer profile_name="prompt" is_default_profile="true">
    <times><heartbeatPeriod><sec>0</sec><nanosec>30000000</nanosec></heartbeatPeriod></times>
    <historyMemoryPolicy>PREALLOCATED_WITH_REALLOC</historyMemoryPolicy>
  </data_writer>"""
# Datagrams that lose a fragment fill the kernel's buffer, which then drops every large one.
_UNFRAGMENTED = """
    <propertiesPolicy><properties>
      <property><name>fastdds.max_message_size</name><value>1360</value></property>
    </properties></propertiesPolicy>"""
_SHARED_MEMORY = "<transport_id>shared_memory</transport_id>"
_MULTICAST_GROUP = "239.255.0.1"


class Reach(NamedTuple):
    environment: dict[str, str]
    """What a process must set before it starts ROS."""
    summary: str


def domain() -> int:
    given = os.environ.get("ROS_DOMAIN_ID", "").strip() or "0"
    if not given.isdecimal() or int(given) > 232:
        raise CourtsideError(f"ROS_DOMAIN_ID should be a number from 0 to 232 (got '{given}')")
    return int(given)


def domain_folder() -> Path:
    """Labs often share home folders between machines, so the host is part of the name."""
    return cache_folder(f"domains/{socket.gethostname()}-{domain()}")


def checkpoint_file() -> Path:
    """Where the referee keeps the score in case it is restarted. Each launch clears it."""
    return domain_folder() / "checkpoint"


def claim_domain() -> IO[str]:
    """Two games on one domain would share every topic. The claim lasts while the file is open."""
    claim = (domain_folder() / "claim").open("w")
    try:
        fcntl.flock(claim, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        claim.close()
        raise CourtsideError(
            f"a game is already running on ROS domain {domain()}; "
            "end it, or choose another with ROS_DOMAIN_ID"
        ) from None
    return claim


def is_game_running() -> bool:
    try:
        claim_domain().close()
    except CourtsideError:
        return True
    return False


def plan_network(
    opened: Network | None = None, *, in_packets: bool = False, shares_memory: bool = True
) -> Reach:
    """With `in_packets`, the process cuts each message into pieces that the network will not.

    Shared memory is quick for pictures, but a reader that freezes there can stall its writers.
    """
    rmw = os.environ.get("RMW_IMPLEMENTATION") or "rmw_fastrtps_cpp"
    heading = f"ROS domain {domain()}, {rmw}"
    if rmw.startswith("rmw_fastrtps"):
        variable, closed = _FAST_DDS_PROFILE, shared_file("config/dds/fastdds_local.xml")
    elif rmw.startswith("rmw_cyclonedds"):
        variable, closed = _CYCLONE_PROFILE, shared_file("config/dds/cyclonedds_local.xml")
    else:
        return Reach({}, f"{heading}: that middleware's own settings decide who can connect")

    profile = os.environ.get(variable) or str(closed)
    if variable == _FAST_DDS_PROFILE:
        _check_profile(profile)
    if profile != str(closed):
        return Reach({}, f"{heading}: your {variable} decides who can connect")
    # Any other discovery range makes ROS add an open transport beside the profile's.
    settings = {"ROS_AUTOMATIC_DISCOVERY_RANGE": "SYSTEM_DEFAULT", "ROS_LOCALHOST_ONLY": ""}
    settings |= {variable: profile, "ROS_STATIC_PEERS": "", "SKIP_DEFAULT_XML": "1"}
    text, who = closed.read_text(), "only this machine"
    if opened and opened.address:
        text, who = _opened(text, opened, in_packets), f"any host that reaches {opened.address}"
    if not shares_memory:
        text = "".join(text.rsplit(_SHARED_MEMORY, 1))  # its use, and not its description
    if text != closed.read_text():
        settings[variable] = str(_saved(text))
    return Reach(settings, f"{heading}: {who} can connect")


def find_sites(network: Network | None, host: str) -> Sites:
    """With no name given, this is the host whose address is this machine's."""
    hosts, host = network.hosts if network else {}, as_key(host)
    if host == ALL_HOSTS or not (host or hosts):
        return Sites(network)
    own = [host] if host else [name for name, address in hosts.items() if _is_own(address)]
    if len(own) != 1 or own[0] not in hosts:
        choices = not_one_of(host, [*hosts, ALL_HOSTS])
        raise CourtsideError(f"host: say which of the rig's network.hosts this is. {choices}")
    return Sites(network, own[0])


def _is_own(address: IPv4Address | None) -> bool:
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as trial, suppress(OSError):
        trial.bind((str(address), 0))
        return True
    return False


def _opened(text: str, network: Network, in_packets: bool) -> str:
    """The closed profile, with one more interface."""
    if not _is_own(network.address):
        raise CourtsideError(
            f"network: {network.address} is not an address of this machine; `ip address` lists them"
        )
    peers = ["127.0.0.1", *network.peers]
    # A peer with no port is tried on the first 40 participants' ports; the group has just one.
    group = _LOCATOR.format(_MULTICAST_GROUP, 7400 + 250 * domain())
    locators = group + "".join(_LOCATOR.format(host, 0) for host in peers)
    for loopback, opened in {
        "<address>127.0.0.1</address>": f"<address>{network.address}</address>",
        "<builtin>": f"<initialPeersList>{locators}</initialPeersList>",
        "</transport_descriptors>": _PROMPT_RESENDING if network.hosts else "",
        "<rtps>": _UNFRAGMENTED if in_packets else "",
        _INTERFACE.format("127.0.0.1"): _INTERFACE.format(network.address),
        '<Peer Address="127.0.0.1"/>': "".join(f'<Peer Address="{p}"/>' for p in network.peers),
    }.items():
        text = text.replace(loopback, loopback + opened)
    return text


def _saved(profile: str) -> Path:
    """In one step, since a node that read half of it would run open."""
    path = domain_folder() / f"{hashlib.sha256(profile.encode()).hexdigest()[:16]}.xml"
    unfinished = path.with_suffix(f".{os.getpid()}")
    unfinished.write_text(profile)
    unfinished.replace(path)
    return path


def _check_profile(path: str) -> None:
    """Given a profile that it cannot read, Fast DDS runs open to every host."""
    try:
        ElementTree.parse(path)
    except (OSError, ElementTree.ParseError) as error:
        raise CourtsideError(f"the DDS profile {path} cannot be read: {error}") from None
