"""The one way to open the graph to other hosts."""

from ipaddress import IPv4Address

from pydantic import Field, field_validator, model_validator

from courtside_core.documents import Section, fault


class Network(Section):
    address: IPv4Address | None = None
    """This machine's own, on the network to open."""
    peers: list[IPv4Address] = Field([], max_length=64)
    """Hosts to call on, where multicast does not reach."""
    console_address: IPv4Address | None = None
    """Opens the console there, behind a token. It leaves the graph as it is."""

    @model_validator(mode="after")
    def _peers_can_be_reached(self) -> "Network":
        if self.peers and not self.address:
            raise fault("this is required with peers", "address")
        return self

    @field_validator("address", "console_address")
    @classmethod
    def _is_one_interface(cls, address: IPv4Address | None) -> IPv4Address | None:
        if address and (address.is_unspecified or address.is_multicast or address.is_loopback):
            raise fault("should be this machine's own address on the lab's network")
        return address
