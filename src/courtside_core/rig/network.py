"""The one way to open the graph to other hosts, and which of them runs each node."""

import re
from ipaddress import IPv4Address
from typing import Annotated, NamedTuple

from pydantic import AfterValidator, Field, model_validator

from courtside_core.documents import Name, Section, fault
from courtside_core.errors import not_one_of
from courtside_core.names import opponent_of
from courtside_core.rig.values import Word

ALL_HOSTS = "all"
_PLACEABLE = re.compile(
    r"physics|referee|recorder|marker|console|spectator"
    r"|player[12](_(tracker|render|audio|voice|skeleton|fusion|depth(_\w+)?))?"
)


def _is_one_interface(address: IPv4Address) -> IPv4Address:
    if address.is_unspecified or address.is_multicast or address.is_loopback:
        raise fault("should be a machine's own address on the lab's network")
    return address


_Address = Annotated[IPv4Address, AfterValidator(_is_one_interface)]


class Network(Section):
    address: _Address | None = None
    """This machine's own, on the network to open."""
    peers: list[IPv4Address] = Field([], max_length=64)
    """Hosts to call on, where multicast does not reach."""
    console_address: _Address | None = None
    """Opens the console there, behind a token. It leaves the graph as it is."""
    hosts: dict[Word, _Address] = Field({}, max_length=16)
    """For a game on several machines, each one's address. The first runs whatever is not placed."""
    place: dict[str, Name] = {}
    """The host of a node, or of all of a player's."""

    @model_validator(mode="after")
    def _names_what_exists(self) -> "Network":
        if self.address and self.hosts:
            raise fault("give either this machine's address, or all the hosts")
        if self.peers and not (self.address or self.hosts):
            raise fault("this is required with peers", "address")
        if ALL_HOSTS in self.hosts:
            raise fault("this name is kept for running everything on one machine", "hosts", "all")
        for node, host in self.place.items():
            if not _PLACEABLE.fullmatch(node):
                raise fault("should be player1, player2, or the name of a node", "place", node)
            if host not in self.hosts:
                raise fault(f"no such host. {not_one_of(host, self.hosts)}", "place", node)
        return self


class Sites(NamedTuple):
    """The hosts of a game, as one of them sees it. With no host, everything is here."""

    network: Network | None = None
    host: str = ""

    @property
    def hosts(self) -> dict[str, IPv4Address]:
        return self.network.hosts if self.network and self.host else {}

    @property
    def opening(self) -> Network | None:
        """This host's address, with the others as its peers."""
        if not (self.network and self.network.hosts):
            return self.network
        if not self.host:
            return None
        others = [address for host, address in self.hosts.items() if host != self.host]
        own = {"address": self.hosts[self.host], "peers": [*self.network.peers, *others]}
        return self.network.model_copy(update=own)

    def of(self, node: str) -> str:
        if not (self.network and self.host):
            return ""
        place, owner = self.network.place, node.partition("_")[0]
        if node.endswith("_fusion") and node not in place:  # a mesh is too large to send
            return self.of(f"player{opponent_of(int(owner[-1]))}_render")
        return place.get(node) or place.get(owner) or next(iter(self.hosts))

    def is_here(self, node: str) -> bool:
        return self.of(node) == self.host

    def name_here(self, kind: str) -> str:
        """For a node that several hosts run."""
        return kind if self.is_here("physics") else f"{kind}_{self.host}"
