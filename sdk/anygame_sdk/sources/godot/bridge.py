"""Our end of the connection to the addon: loopback TCP, open only to whoever has this run's secret.

The addon sends that, and we answer with a second, so that it sends nothing to another holder of the port.
A message is two little-endian 32-bit lengths, a JSON header and a body. link.gd is the other end.
"""

from __future__ import annotations

import json
import secrets
import select
import socket
import struct
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, Self

import numpy as np

from anygame_sdk.errors import CaptureError
from anygame_sdk.frame import Array

VERSION = 1
MAX_HEADER_BYTES = 2 << 20
MAX_BODY_BYTES = 256 << 20

_VARIABLE = "ANYGAME_BRIDGE"
_LENGTHS = struct.Struct("<II")
_SECRET_SECONDS = 5.0
_MESSAGE_SECONDS = 60.0  # for the rest of one that has begun


class BridgeError(CaptureError):
    """The addon sent something that it should not have."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"Godot sent a frame that cannot be read: {cause}.")


class Bridge:
    """One thread receives; any may send, and none waits to."""

    def __init__(self) -> None:
        self._secret, self._answer = (secrets.token_hex(16).encode() for _ in range(2))
        self._listener = socket.create_server(("127.0.0.1", 0))
        port = self._listener.getsockname()[1]
        self.environment = {_VARIABLE: f"{port} {self._secret.decode()} {self._answer.decode()}"}
        self._socket: socket.socket | None = None
        self._sender = ThreadPoolExecutor(1, "anygame-bridge")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._listener.close()
        if self._socket:
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)  # frees the sender
            self._socket.close()
        self._sender.shutdown()

    def accept(self, seconds: float) -> bool:
        """Wait for a caller, and say whether it was the addon. After the addon, nobody else can call."""
        if not select.select([self._listener], [], [], seconds)[0]:
            return False
        caller, _ = self._listener.accept()
        with suppress(OSError, EOFError):
            caller.settimeout(_SECRET_SECONDS)
            if secrets.compare_digest(_read(caller, len(self._secret)).tobytes(), self._secret):
                caller.settimeout(_MESSAGE_SECONDS)
                caller.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                caller.sendall(self._answer)
                self._socket = caller
                self._listener.close()
                return True
        caller.close()
        return False

    def send(self, header: dict[str, Any], body: bytes | bytearray = b"") -> Future[None]:
        return self._sender.submit(self._write, json.dumps(header).encode(), body)

    def receive(self, seconds: float) -> tuple[bytes, Array] | None:
        """A header and a body, or None if none begins in time. Raises EOFError once the game has gone."""
        assert self._socket is not None
        if not select.select([self._socket], [], [], seconds)[0]:
            return None
        try:
            header, body = _LENGTHS.unpack(_read(self._socket, _LENGTHS.size).tobytes())
            if header > MAX_HEADER_BYTES or body > MAX_BODY_BYTES:
                raise BridgeError(
                    f"it is over the limit of {MAX_HEADER_BYTES >> 20} MB of names and "
                    f"{MAX_BODY_BYTES >> 20} MB of pictures"
                )
            return _read(self._socket, header).tobytes(), _read(self._socket, body)
        except OSError:
            raise EOFError from None

    def _write(self, header: bytes, body: bytes | bytearray) -> None:
        assert self._socket is not None
        with suppress(OSError):  # `receive` learns that the game has gone
            self._socket.sendall(_LENGTHS.pack(len(header), len(body)) + header)
            self._socket.sendall(body)


def _read(source: socket.socket, count: int) -> Array:
    data = np.empty(count, np.uint8)
    rest = data.data
    while rest:
        if not (received := source.recv_into(rest)):
            raise EOFError
        rest = rest[received:]
    return data
