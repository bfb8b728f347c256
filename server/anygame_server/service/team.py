"""What makes a server fit to share: keys that its invite stands for, and an address that others reach."""

from __future__ import annotations

import ipaddress
import re
import socket

import psutil

from anygame_sdk.client import secret_files
from anygame_server.service.identity import Keys, kept_keys

_VIRTUAL = re.compile(r"docker|br-|bridge|v(eth|irbr|mnet|box|mware|irtualbox)|lx[cd]|cni", re.IGNORECASE)


def team_keys(*, new_token: bool = False) -> Keys:
    """This user's keys, made on first use. A `new_token` ends every invite that was given out before."""
    return kept_keys(
        secret_files.TEAM_KEYS, "Delete it, and give your team the new invite.", new_token=new_token
    )


def own_hosts() -> list[str]:
    """This machine's IPv4 addresses, the likeliest to be on the team's network first."""
    states = psutil.net_if_stats()
    found = [
        (name, ipaddress.IPv4Address(entry.address))
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if entry.family == socket.AF_INET and (name not in states or states[name].isup)
    ]
    ranked = sorted(
        (bool(_VIRTUAL.match(name)), host.is_link_local, not host.is_private, str(host))
        for name, host in found
        if not host.is_loopback
    )
    return [host for *_, host in ranked]
