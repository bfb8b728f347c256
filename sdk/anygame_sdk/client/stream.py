"""One Live stream, from the client's side: frames go from a pacer, and pictures come back to it."""

from __future__ import annotations

import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from anygame_sdk.client.address import Address
from anygame_sdk.client.pacing import FramePacer
from anygame_sdk.client.spool import TOKEN_BYTES, Spool
from anygame_sdk.client.wire import FrameSender, decode_picture
from anygame_sdk.frame import STORED_PASSES
from anygame_sdk.proto.render_pb2 import LiveOpen, LiveReady, LiveRequest, LiveResponse, Style

if TYPE_CHECKING:
    from anygame_sdk.proto.render_pb2_grpc import RenderStub


class LiveStream:
    def __init__(
        self, stub: RenderStub, address: Address, style: Style, pacer: FramePacer, note: Callable[[str], None]
    ) -> None:
        self.stub, self.address, self.style = stub, address, style
        self.ready: LiveReady | None = None
        self._pacer, self._note = pacer, note
        self._token = secrets.token_bytes(TOKEN_BYTES) if address.is_loopback else b""
        self._frame_spool: Spool | None = None
        self._picture_spool: Spool | None = None
        self._answered = threading.Event()
        opening = LiveOpen(style=style, raw_pictures=address.is_loopback, spool_token=self._token)
        self._responses = stub.Live(self._requests(opening, pacer.stream))

    def __iter__(self) -> Iterator[LiveResponse]:
        """Each response, once it has been acted on."""
        try:
            for response in self._responses:
                if response.HasField("ready"):
                    self._open_spools(response.ready)
                    self.ready = response.ready
                    self._answered.set()
                if response.HasField("picture"):
                    answer = response.picture
                    picture = decode_picture(answer, self._picture_spool)
                    self._pacer.settle(
                        answer.sequence, picture, answer.render_seconds, answer.waited_seconds, answer.has_hud
                    )
                yield response
        finally:
            self._answered.set()  # frees the sender if the server never got ready

    def cancel(self) -> None:
        self._responses.cancel()

    def _open_spools(self, ready: LiveReady) -> None:
        with suppress(OSError):  # loopback may be a tunnel to another machine
            if self._token:
                names = ready.frame_spool, ready.picture_spool
                self._frame_spool, self._picture_spool = (Spool.accept(name, self._token) for name in names)

    def _requests(self, opening: LiveOpen, stream: int) -> Iterator[LiveRequest]:
        """Runs on gRPC's sending thread."""
        yield LiveRequest(open=opening)
        self._answered.wait()
        if self.ready is None:
            return
        if self.ready.frame_spool:
            yield LiveRequest(spools_opened=self._frame_spool is not None)
        sender, skipped_a_frame = FrameSender(self._frame_spool, drawing=self.ready.drawing), False
        while submitted := self._pacer.take(stream):
            request = LiveRequest()
            request.frame.sequence = submitted.sequence
            try:
                sender.encode(submitted.frame, request.frame, STORED_PASSES.keys() & self.ready.passes)
            except Exception as error:
                self._pacer.give_up(submitted)
                if not skipped_a_frame:
                    self._note(f"Frame {submitted.frame.index} cannot be styled: {error}.")
                skipped_a_frame = True
            else:
                yield request
