"""What makes a server fit to share: a certificate and a token, made once and kept."""

from __future__ import annotations

import ipaddress
import re
import secrets
import socket
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any

import psutil
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from anygame_sdk.client import vault
from anygame_sdk.client.invites import CODE_BYTES, SERVER_NAME, Access, code

_FILE = "server.json"
#: Invites pin the certificate, so dates add nothing, and a laptop's wrong clock must not lock it out.
_VALID = datetime(2000, 1, 1, tzinfo=UTC), datetime(2200, 1, 1, tzinfo=UTC)
_VIRTUAL = re.compile(r"docker|br-|bridge|v(eth|irbr|mnet|box|mware|irtualbox)|lx[cd]|cni", re.IGNORECASE)


@dataclass(frozen=True)
class Keys:
    access: Access
    private_key: str = field(repr=False)  # PEM


def team_keys(*, new_token: bool = False) -> Keys:
    """This user's keys, made on first use. A `new_token` ends every invite that was given out before."""
    path = vault.folder() / _FILE
    kept = vault.load(path, _stored, "Delete it, and give your team the new invite.")
    keys = kept or _made()
    if new_token:
        keys = replace(keys, access=replace(keys.access, token=_token()))
    if keys != kept:
        access = keys.access
        vault.store(path, private_key=keys.private_key, certificate=access.certificate, token=access.token)
    return keys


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


def _token() -> str:
    return code(secrets.token_bytes(CODE_BYTES))


def _stored(fields: dict[str, Any]) -> Keys:
    keys = Keys(Access.of(fields), fields["private_key"])
    key = serialization.load_pem_private_key(keys.private_key.encode(), password=None)
    if key.public_key() != x509.load_pem_x509_certificate(keys.access.certificate.encode()).public_key():
        raise ValueError("the key is not the certificate's")
    return keys


def _made() -> Keys:
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, SERVER_NAME)])
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number(), *_VALID)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName(SERVER_NAME)]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private_key = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return Keys(Access(certificate.public_bytes(pem).decode(), _token()), private_key.decode())
