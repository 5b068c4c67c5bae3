"""The one way to open the graph to other hosts."""

from ipaddress import IPv4Address

from pydantic import Field, field_validator

from courtside_core.documents import Section, fault


class Network(Section):
    address: IPv4Address
    """This machine's own, on the network to open."""
    peers: list[IPv4Address] = Field([], max_length=64)
    """Hosts to call on, where multicast does not reach."""

    @field_validator("address")
    @classmethod
    def _is_one_interface(cls, address: IPv4Address) -> IPv4Address:
        if address.is_unspecified or address.is_multicast or address.is_loopback:
            raise fault("should be this machine's own address on the lab's network")
        return address
