"""Joining a Ray cluster that is already running. One is never started."""

from __future__ import annotations

import logging
import os
import signal
import socket
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout

from anygame_sdk.client.address import Address
from anygame_sdk.errors import ServerError

_CLIENT = "ray://"
_ANSWER_SECONDS = 5
_FORMS = (
    "On one of its machines, give the HOST:PORT that `ray start --head` prints. "
    "From any other, give ray://HOST:10001."
)


@contextmanager
def joined(address: str) -> Iterator[None]:
    address = address.strip()
    if address != "auto":
        _knock(address)
    os.environ["RAY_ENABLE_AUTO_CONNECT"] = "0"  # or, on losing this cluster, Ray would start another
    import ray

    on_terminate = signal.getsignal(signal.SIGTERM)
    with open(os.devnull, "w") as nowhere, redirect_stdout(nowhere):  # Ray prints a page on each lost worker
        try:
            try:
                ray.init(address, logging_level=logging.CRITICAL, log_to_driver=False)
            except (OSError, RuntimeError, ValueError, ImportError, ray.exceptions.RayError) as error:
                cause = str(error.__cause__ or error).strip().split("\n\n")[0]
                raise ServerError(f"Cannot join the Ray cluster at {address}: {cause}\n{_FORMS}") from None
            signal.signal(signal.SIGTERM, on_terminate)  # Ray's own exits without tidying up
            yield
        finally:
            ray.shutdown()


def _knock(address: str) -> None:
    """Ray would try a dead address for minutes."""
    try:
        host, port = Address.parse(address.removeprefix(_CLIENT))
    except ServerError:
        raise ServerError(f"'{address}' is not a Ray cluster's address. {_FORMS}") from None
    try:
        socket.create_connection((host, port), _ANSWER_SECONDS).close()
    except OSError as error:
        raise ServerError(
            f"No Ray cluster answers at {address}: {error.strerror or error}. {_FORMS}"
        ) from None
