"""Invites to a team's server, and the access that a teammate keeps after joining."""

from __future__ import annotations

import hashlib
import re
import socket
import ssl
from base64 import b32encode
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from anygame_sdk.client import secret_files
from anygame_sdk.client.address import Address
from anygame_sdk.errors import ServerError

#: The name in every server's certificate. Clients trust one certificate, so the address is free to change.
SERVER_NAME = "anygame"
CODE_BYTES = 20  # of a token, and of a certificate's fingerprint

_CODE = "[a-z2-7]{32}"
_INVITE = re.compile(rf"agr1-({_CODE})({_CODE})@([][a-z0-9_.:-]+:[0-9]+)")
_JOINED = "joined-"
_CONNECT_SECONDS = 10


@dataclass(frozen=True)
class Access:
    """What a client needs to use a server."""

    certificate: str  # PEM
    token: str = field(repr=False)

    @classmethod
    def of(cls, fields: dict[str, Any]) -> Access:
        """From a stored file's fields. Raises ValueError or the like if they are damaged."""
        ssl.PEM_cert_to_DER_cert(fields["certificate"])
        if not re.fullmatch(_CODE, fields["token"]):
            raise ValueError("not a token")
        return cls(fields["certificate"], fields["token"])

    def invite(self, address: Address) -> str:
        return f"agr1-{_fingerprint(ssl.PEM_cert_to_DER_cert(self.certificate))}{self.token}@{address}"


def code(data: bytes) -> str:
    """Letters and digits that no shell or chat program changes."""
    return b32encode(data[:CODE_BYTES]).decode().lower()


def redeem(invite: str) -> tuple[Address, Access]:
    """Fetch the server's certificate and check it against the invite. The token is not sent."""
    pasted = "".join(letter for letter in invite.lower() if letter.isprintable() and not letter.isspace())
    match = _INVITE.search(pasted)
    if not match:
        if re.search(r"agr([2-9]|[0-9]{2,})-", pasted):
            raise ServerError("That invite is from a newer anygame. Upgrade anygame.")
        raise ServerError(
            "That is not a whole invite. Copy all that `agr serve --team` printed, from agr1- to the port."
        )
    address = Address.parse(match[3])
    try:
        certificate = certificate_at(address, _CONNECT_SECONDS)
    except (OSError, UnicodeError):
        raise ServerError(
            f"No team's server answers at {address}. Check that `agr serve --team` is running there, that "
            f"you are on the same network, and that its firewall lets port {address.port} in."
        ) from None
    if _fingerprint(certificate) != match[1]:
        raise ServerError(
            f"The server at {address} is not the one that made this invite, or the invite has a typing "
            "mistake. Nothing secret was sent. Ask for the invite again."
        )
    return address, Access(ssl.DER_cert_to_PEM_cert(certificate), match[2])


def remember(address: Address, access: Access) -> None:
    secret_files.store(_file(address), certificate=access.certificate, token=access.token)


def forget(address: Address) -> bool:
    """Whether there was anything to forget."""
    try:
        _file(address).unlink()
    except OSError:
        return False
    return True


def access_to(address: Address) -> Access | None:
    return secret_files.load(_file(address), Access.of, "Run `agr join` with the server's invite again.")


def joined() -> list[Address]:
    """The servers that this user has access to."""
    files = sorted(secret_files.folder().glob(f"{_JOINED}*.json"))
    return [Address.parse(unquote(file.stem.removeprefix(_JOINED))) for file in files]


def _file(address: Address) -> Path:
    return secret_files.folder() / f"{_JOINED}{quote(str(address.canonical), safe='')}.json"


def _fingerprint(certificate: bytes) -> str:
    return code(hashlib.sha256(certificate).digest())


def certificate_at(address: Address, seconds: float) -> bytes:
    """Unverified, as DER: the caller compares it with one that it trusts."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    context.set_alpn_protocols(["h2"])
    with socket.create_connection(address.canonical, seconds) as plain, context.wrap_socket(plain) as tls:
        return tls.getpeercert(binary_form=True) or b""
