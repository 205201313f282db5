"""Where to listen, and the link that leads there."""

import ipaddress
import re
import socket

import ifaddr

from tracker.errors import Refused
from tracker.remote.web.control import LOCAL_NETWORK, LOOPBACK

# Containers, virtual machines and VPNs have private addresses too, which no phone in the room can reach.
_VIRTUAL = re.compile(
    "docker|br-|bridge|veth|virbr|vmnet|vmware|vbox|virtual|lx[cd]|podman|cni|tun|tap|wg|ppp|zt|tailscale|vpn",
    re.IGNORECASE,
)
_HOME_NETWORKS = [ipaddress.ip_network(name) for name in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")]


def local_addresses() -> list[str]:
    """This machine's addresses on private networks, the likeliest to be the room's first."""
    ranked = []
    for adapter in ifaddr.get_adapters():
        is_virtual = bool(_VIRTUAL.search(adapter.nice_name))
        for address in (found.ip for found in adapter.ips if isinstance(found.ip, str)):
            for rank, network in enumerate(_HOME_NETWORKS):
                if ipaddress.ip_address(address) in network:
                    ranked.append((is_virtual, rank, address))
    return [address for *_, address in sorted(ranked)]


def chosen(address: str) -> str:
    """The local network is one address and not all, so that a public one stays shut."""
    if address != LOCAL_NETWORK:
        return address
    if found := local_addresses():
        return found[0]
    raise Refused("This machine is on no local network. Join the players' Wi-Fi, and try again.")


def link_to(bound: str, port: int, code: str) -> str:
    if ipaddress.ip_address(bound).is_unspecified:
        bound = next(iter(local_addresses()), socket.gethostname())
    return f"http://{f'[{bound}]' if ':' in bound else bound}:{port}/{code}/"


def next_address(current: str) -> str:
    """Round the local addresses, in case the likeliest is not the room's, and back to this machine only."""
    if current == LOOPBACK:
        return chosen(LOCAL_NETWORK)
    found = local_addresses()
    return [*found, LOOPBACK][found.index(current) + 1] if current in found else LOOPBACK
