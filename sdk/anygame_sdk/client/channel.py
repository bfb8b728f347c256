"""The gRPC channel to a server, and its errors in plain words."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager

import grpc

from anygame_sdk.client.address import Address
from anygame_sdk.client.embedded import EmbeddedAddress
from anygame_sdk.client.invites import SERVER_NAME, Access, access_to
from anygame_sdk.client.loopback import loopback_access
from anygame_sdk.errors import ServerError
from anygame_sdk.proto.render_pb2 import Blob
from anygame_sdk.proto.render_pb2_grpc import RenderStub

MAX_MESSAGE_BYTES = 64 << 20

#: For both ends. Pings find a peer that has vanished without closing the connection.
SHARED_OPTIONS = [
    ("grpc.max_receive_message_length", MAX_MESSAGE_BYTES),
    ("grpc.compression_enabled_algorithms_bitset", 1),  # none: the limit above counts compressed bytes
    ("grpc.keepalive_time_ms", 15_000),
    ("grpc.keepalive_timeout_ms", 30_000),
    ("grpc.http2.max_pings_without_data", 0),
]
_OPTIONS = [
    *SHARED_OPTIONS,
    ("grpc.max_send_message_length", MAX_MESSAGE_BYTES),
    ("grpc.ssl_target_name_override", SERVER_NAME),
    ("grpc.enable_http_proxy", 0),
    ("grpc.use_local_subchannel_pool", 1),  # or a new attempt would inherit the last one's back-off
    ("grpc.enable_retries", 0),  # retries keep a copy of what was sent
]
GONE = (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.DEADLINE_EXCEEDED, grpc.StatusCode.CANCELLED)
_TOO_LARGE = re.compile(r"message larger than max", re.IGNORECASE)


class PassingError(ServerError):
    """The server is out of reach or busy, so the same request may work later."""


def open_channel(address: Address, access: Access | None = None) -> grpc.Channel:
    """TLS that trusts one certificate, so neither the token nor a frame can reach another listener."""
    access = access or _access_for(address)
    credentials = grpc.composite_channel_credentials(
        grpc.ssl_channel_credentials(access.certificate.encode()),
        grpc.access_token_call_credentials(access.token),
    )
    return grpc.secure_channel(f"dns:///{address.canonical}", credentials, _OPTIONS)


def _access_for(address: Address) -> Access:
    if isinstance(address, EmbeddedAddress):
        return address.access
    if address.canonical.is_loopback:
        if access := loopback_access(address):
            return access
        raise _no_answer(address)
    if access := access_to(address):
        return access
    raise ServerError(
        f"You have not joined a server at {address}. Run `agr join`, paste the invite that "
        "`agr serve --team` prints there, and use the address that it names."
    )


@contextmanager
def open_stub(address: Address, access: Access | None = None) -> Iterator[RenderStub]:
    """A connection of its own for the block, inside which gRPC's errors become ServerError."""
    with open_channel(address, access) as channel, explained(address):
        yield RenderStub(channel)


def check_server(address: Address, seconds: float = 3, access: Access | None = None) -> None:
    """Raise ServerError, with the cause and the fix, unless the server answers and lets this user in."""
    with open_stub(address, access) as stub:
        stub.FindBlob(Blob(sha256="0" * 64), timeout=seconds)


@contextmanager
def explained(address: Address) -> Iterator[None]:
    try:
        yield
    except grpc.RpcError as error:
        raise _in_plain_words(error.code(), error.details() or "", address) from None


def _no_answer(address: Address) -> PassingError:
    advice = (
        "Check that `agr serve --team` is running there, and that you are on the same network."
        if access_to(address)
        else "Start one with `agr serve`, or check the address. A team's needs `agr join` first."
    )
    return PassingError(f"No server answers at {address}. {advice}")


def _in_plain_words(status: grpc.StatusCode, details: str, address: Address) -> ServerError:
    if status in GONE and "CERTIFICATE_VERIFY_FAILED" in details:
        return ServerError(
            f"The server at {address} is not the one that you joined, so nothing was sent to it. "
            "If its keys were made anew, run `agr join` with its new invite."
        )
    if status in GONE:
        return _no_answer(address)
    if status == grpc.StatusCode.UNIMPLEMENTED:
        return ServerError(f"{address} is not an anygame server of this version. Check the address.")
    if status != grpc.StatusCode.RESOURCE_EXHAUSTED:
        return ServerError(details)
    if _TOO_LARGE.search(details):
        return ServerError(
            f"A message is over the limit of {MAX_MESSAGE_BYTES >> 20} MB. Lower the game's window size."
        )
    return PassingError(details)
