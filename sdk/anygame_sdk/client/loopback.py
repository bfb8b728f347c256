"""Finding this user's access to a server on this machine.

Anyone may be listening on a loopback port, so a server is known by its certificate and not by its address.
"""

from __future__ import annotations

import ssl
from collections.abc import Iterator

from anygame_sdk.client import secret_files
from anygame_sdk.client.address import Address
from anygame_sdk.client.embedded import job_folders, stored_access
from anygame_sdk.client.invites import Access, access_to, certificate_at, joined
from anygame_sdk.errors import ServerError

_GLANCE_SECONDS = 2


def loopback_access(address: Address) -> Access | None:
    """The access that suits the server there. If none answers yet, the likeliest, if this user has any."""
    try:
        certificate = certificate_at(address, _GLANCE_SECONDS)
    except OSError as error:
        if isinstance(error, ssl.SSLError) and error.reason == "WRONG_VERSION_NUMBER":
            raise ServerError(
                f"{address} is not an anygame server of this version, so nothing was sent to it. "
                "Check the address. If it is an older `agr serve`, start that again."
            ) from None
        return next(_known(address.port), None)
    for access in _known(address.port):
        if ssl.PEM_cert_to_DER_cert(access.certificate) == certificate:
            return access
    raise ServerError(
        f"The server at {address} is not yours, and not the one that you joined, so nothing was sent to it. "
        "Start your own with `agr serve --port 0`, or run `agr join` with an invite from its owner's "
        "`agr serve --team`. If it is yours, use the ANYGAME_CONFIG that it was started with."
    )


def _known(port: int) -> Iterator[Access]:
    for name in (secret_files.OWN_KEYS, secret_files.TEAM_KEYS):
        if access := secret_files.load(
            secret_files.folder() / name, Access.of, "Delete it, and start `agr serve` again."
        ):
            yield access
    yield from filter(None, (access_to(it) for it in joined() if it.is_loopback and it.port == port))
    yield from filter(None, map(stored_access, job_folders()))
