"""A job client's connection, which is made again when it breaks."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import TypeVar

import grpc

from anygame_sdk.client.address import Address
from anygame_sdk.client.channel import GONE, PassingError, open_stub
from anygame_sdk.client.embedded import EmbeddedServer
from anygame_sdk.client.transfer import ANSWER_SECONDS
from anygame_sdk.errors import ServerError
from anygame_sdk.proto.render_pb2 import Blob
from anygame_sdk.proto.render_pb2_grpc import RenderStub

PATIENCE_SECONDS = 600  # long enough for the server's machine to restart
_RETRY_SECONDS = 0.5
_Result = TypeVar("_Result")


class BrokenOffError(Exception):
    """A step's way to ask for another try: the server ended a stream early."""


class Link:
    def __init__(self, server: Address | EmbeddedServer) -> None:
        self.embedded = server if isinstance(server, EmbeddedServer) else None
        self._server = server
        self._has_answered = False

    @property
    def address(self) -> Address:
        return self._server.address if isinstance(self._server, EmbeddedServer) else self._server

    def run(
        self, step: Callable[[RenderStub], _Result], on_lost: Callable[[], None] = lambda: None
    ) -> _Result:
        """Repeat `step` until no break cuts it short. A server that never answered is not waited for."""
        deadline = None
        while True:
            try:
                with open_stub(self.address) as stub:
                    try:
                        stub.FindBlob(Blob(sha256="0" * 64), timeout=ANSWER_SECONDS)
                        self._has_answered, deadline = True, None
                        return step(stub)
                    except grpc.RpcError as error:
                        if error.code() not in GONE or not (self._has_answered or self.embedded):
                            raise
            except BrokenOffError:
                pass
            deadline = deadline or time.monotonic() + PATIENCE_SECONDS
            self._recover(deadline, on_lost)

    def _recover(self, deadline: float, on_lost: Callable[[], None]) -> None:
        if time.monotonic() > deadline:
            raise PassingError(
                f"The server at {self.address} has not answered for {PATIENCE_SECONDS // 60} minutes. "
                "Its jobs go on when `agr serve` is started again."
            )
        if self.embedded is None:
            on_lost()
            time.sleep(_RETRY_SECONDS)
        elif self.embedded.is_borrowed:
            self.embedded.restart()
        else:  # the job itself is the likeliest cause, so it is not tried again
            raise ServerError(f"The embedded server stopped: {self.embedded.last_words()}")
